"""The audit trail: who changed what, and who downloaded identities."""

import uuid
from datetime import datetime

from sqlalchemy import Connection, insert

from study.tables import audit


def record(connection: Connection, author: str, action: str, subject: str, now: datetime) -> None:
    row = {"id": uuid.uuid4().hex, "at": now, "author": author, "action": action, "subject": subject}
    connection.execute(insert(audit), row)
