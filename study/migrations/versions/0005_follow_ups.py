"""Wrong numbers, appointments and notes, in the log of calls."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("calls", sa.Column("is_counted", sa.Boolean(), nullable=False, server_default="1"))
    op.add_column("calls", sa.Column("phone", sa.Text()))
    op.add_column("calls", sa.Column("agreed_at", sa.DateTime(timezone=True)))
    op.add_column("calls", sa.Column("note", sa.Text()))
