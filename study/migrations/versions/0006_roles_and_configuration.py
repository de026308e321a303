"""Roles and the audit trail. Every login from before could do everything, and so becomes an administrator."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("logins", sa.Column("role", sa.Text(), nullable=False, server_default="analyst"))
    op.add_column("logins", sa.Column("scope", sa.Text(), nullable=False, server_default="{}"))
    op.execute("UPDATE logins SET role = 'administrator'")
    op.create_table(
        "audit",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
    )
    op.create_index("audit_by_time", "audit", ["at", "id"])
    counted = "status examined instrument question round recalled_day language channel country enumerator_id"
    op.drop_index("interviews_for_counting", "interviews")
    op.create_index("interviews_for_counting", "interviews", [*counted.split(), "respondent_id", "id"])
