"""Airtime that is promised, owed or paid, and messages between respondents and staff."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "payments",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("respondent_id", sa.Text()),
        sa.Column("interview_id", sa.Text()),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("cents", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("phone", sa.Text()),
        sa.Column("reference", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("settled_by", sa.Text()),
    )
    op.create_index("payments_for_budget", "payments", ["country", "currency", "cents"])
    op.create_index("payments_by_state", "payments", ["state", "at"])
    op.create_index("payments_by_respondent", "payments", ["respondent_id"])
    op.create_index("payments_by_reference", "payments", ["reference"])
    op.create_table(
        "inbox",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("respondent_id", sa.Text()),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.create_index("inbox_by_thread", "inbox", ["thread", "at"])
