"""The SQL tables. A change here needs a migration in `migrations/versions`."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    null,
)

metadata = MetaData()

# The status of a row that only holds the opt-out of someone who was asked nothing. It counts as no interview.
BLANK = "blank"


class UtcTime(TypeDecorator[datetime]):
    """A time that is written and read in UTC. SQLite keeps no zone, and PostgreSQL answers in the server's."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


# `record` is the whole record as versioned JSON. The other columns repeat parts of it, for queries.
interviews = Table(
    "interviews",
    metadata,
    Column("id", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("turns", Integer, nullable=False),
    Column("channel", Text, nullable=False),
    Column("language", Text),
    Column("country", Text),
    Column("recalled_day", Date),
    Column("started_at", UtcTime, nullable=False),
    Column("updated_at", UtcTime, nullable=False),
    Column("question", Text),
    Column("gdqs", Float),
    Column("record", Text, nullable=False),
    Column("instrument", Text, nullable=False, server_default="gdqs"),
    Column("mode", Text, nullable=False, server_default="self"),
    Column("respondent_id", Text),
    Column("round", Text),
    Column("contact_id", Text),
    Column("enumerator_id", Text),
    # Any change of the row clears this, and review then examines the interview again.
    Column("examined", Boolean, nullable=False, server_default="0"),
    # The row's place in the order in which other systems read results. Any change clears it, so the row goes last.
    Column("published", BigInteger, onupdate=null()),
    # The dashboard counts from this alone, without reading any record.
    Index(
        "interviews_for_counting",
        *("status", "examined", "instrument", "question", "round", "recalled_day"),
        *("language", "channel", "country", "enumerator_id", "respondent_id", "id"),
    ),
    Index("interviews_as_published", "status", "published", "examined", "respondent_id", "round", "recalled_day"),
    Index("interviews_by_start", "started_at", "id"),
    Index("interviews_by_respondent", "respondent_id"),
)

# Interviews taken in the terminal to try dietchat out. They stop counting as results once there is a study.
practice = Table("practice", metadata, Column("interview_id", Text, primary_key=True))

# Each WhatsApp user id's number, masked, in case the conversation store loses it. `name` is a hash of the user id.
whatsapp_users = Table(
    "whatsapp_users", metadata, Column("name", Text, primary_key=True), Column("masked_number", Text, nullable=False)
)

transcripts = Table(
    "transcripts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("interview_id", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("kind", Text, nullable=False),
    Column("said", Text, nullable=False),
    Column("replies", Text, nullable=False),
    Index("transcripts_by_interview", "interview_id", "turn"),
)

# Numbers and chat ids stand apart from answers: here, and in the roster's tables.
addresses = Table(
    "addresses",
    metadata,
    Column("interview_id", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Index("addresses_by_address", "address"),
)

undelivered = Table(
    "undelivered",
    metadata,
    Column("id", Text, primary_key=True),
    Column("interview_id", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("kind", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("resent_at", UtcTime),
)

# The furthest receipt of each message.
deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("interview_id", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("status", Text, nullable=False),
)

# The roster. `columns` is a JSON object of the other columns' texts: stratum, weight, arm and the rest.
# Someone who is not `active` was withdrawn: their answers stay, and they are invited no more.
respondents = Table(
    "respondents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("phone", Text),
    Column("channel", Text),
    Column("language", Text),
    Column("country", Text),
    Column("timezone", Text),
    Column("age", Integer),
    Column("site", Text),
    Column("enumerator_id", Text),
    Column("active", Boolean, nullable=False, server_default="1"),
    Column("join_code", Text, nullable=False),
    Column("columns", Text, nullable=False),
    Column("added_at", UtcTime, nullable=False),
    Column("updated_at", UtcTime, nullable=False),
    Index("respondents_by_phone", "phone"),
    Index("respondents_by_enumerator", "enumerator_id", "active"),
    Index("respondents_by_change", "updated_at"),
    Index("respondents_by_code", "join_code", unique=True),
)

# Each import of a file that changed the roster.
roster_imports = Table(
    "roster_imports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("file", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("undone", Boolean, nullable=False),
)

# `change` is a JSON object with each changed column's value before and after. Someone who was added has none.
roster_changes = Table(
    "roster_changes",
    metadata,
    Column("import_id", Text, primary_key=True),
    Column("respondent_id", Text, primary_key=True),
    Column("change", Text),
    Index("roster_changes_by_respondent", "respondent_id"),
)

# Addresses from which a respondent has joined with a code.
links = Table(
    "links",
    metadata,
    Column("address", Text, primary_key=True),
    Column("respondent_id", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Index("links_by_respondent", "respondent_id"),
)

# A row for each person and each visit of a round, answered or not. `status` is a ContactStatus.
contacts = Table(
    "contacts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("respondent_id", Text, nullable=False),
    Column("round", Text, nullable=False),
    Column("visit", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("due_on", Date),
    Column("next_at", UtcTime),
    Column("channel", Text),
    Column("enumerator_id", Text),
    Column("interview_id", Text),
    Column("reminders", Integer, nullable=False, server_default="0"),
    Column("calls", Integer, nullable=False, server_default="0"),
    Column("invited_at", UtcTime),
    Column("delivered_at", UtcTime),
    Column("started_at", UtcTime),
    Column("finished_at", UtcTime),
    Index("contacts_by_respondent", "respondent_id"),
    Index("contacts_by_time", "next_at"),
)

# Invitations, reminders and nudges. Their rows in `deliveries` and `undelivered` have the same id, and the
# contact's id in place of an interview's.
invitations = Table(
    "invitations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("contact_id", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Index("invitations_by_contact", "contact_id"),
)

# When each respondent last opted out or in, or refused or gave consent. `kind` is a ParticipationKind.
participation_events = Table(
    "wishes",
    metadata,
    Column("respondent_id", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
)

# `address` is set while the enumerator may work. The code is kept as a hash, and is valid until `invited_until`.
enumerators = Table(
    "enumerators",
    metadata,
    Column("id", Text, primary_key=True),
    Column("language", Text, nullable=False),
    Column("code_hash", Text, nullable=False),
    Column("invited_until", UtcTime),
    Column("address", Text),
    Column("joined_at", UtcTime),
)

# The log of enumerators' calls and notes, which `enumerators/calls.py` explains. A note may hold names.
calls = Table(
    "calls",
    metadata,
    Column("id", Text, primary_key=True),
    Column("respondent_id", Text, nullable=False),
    Column("contact_id", Text),
    Column("enumerator_id", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("is_counted", Boolean, nullable=False, server_default="1"),
    Column("phone", Text),
    Column("agreed_at", UtcTime),
    Column("note", Text),
    Index("calls_by_respondent", "respondent_id"),
)

# Small facts by name, such as whether the study is paused, and its WhatsApp templates.
study_notes = Table(
    "study_notes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# An interview as review has left it. Where no amount fits its foods, there is no `gdqs`, only the range.
# Instruments other than the GDQS have neither.
revisions = Table(
    "revisions",
    metadata,
    Column("interview_id", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Column("gdqs", Float),
    Column("gdqs_low", Float),
    Column("gdqs_high", Float),
    Column("record", Text, nullable=False),
)

flags = Table(
    "flags",
    metadata,
    Column("interview_id", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("detail", Text, nullable=False),
)

# Interviews that share a fingerprint told the same day, and came from the same person, phone or enumerator.
fingerprints = Table(
    "fingerprints",
    metadata,
    Column("interview_id", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Index("fingerprints_by_value", "fingerprint", "interview_id"),
)

# The foods that review may classify. `term` is the words, normalised, and `decision_id` the decision applied.
queued_foods = Table(
    "queued_foods",
    metadata,
    Column("interview_id", Text, primary_key=True),
    Column("term", Text, primary_key=True),
    Column("country", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("placed_as", Text, nullable=False),
    Column("decision_id", Text),
    Index("queued_foods_by_term", "term", "country"),
)

# Rows are never deleted. An empty `country` means everywhere, and a null `ruling` undoes the decision before.
decisions = Table(
    "decisions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Column("author", Text, nullable=False),
    Column("term", Text, nullable=False),
    Column("country", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("ruling", Text),
    Column("superseded", Boolean, nullable=False),
    Index("decisions_by_term", "term", "country"),
)

# Where each decision left an interview's score.
score_changes = Table(
    "score_changes",
    metadata,
    Column("interview_id", Text, primary_key=True),
    Column("decision_id", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Column("gdqs_low", Float),
    Column("gdqs_high", Float),
)

# `content` is compressed JSON. With a `base`, it holds only the foods that differ from that version.
catalogues = Table(
    "catalogues",
    metadata,
    Column("version", Text, primary_key=True),
    Column("base", Text),
    Column("content", LargeBinary, nullable=False),
)

# What the webhook has to tell, or has told. `digest` is a hash of the answers and scores.
# `status` is waiting, sent or failed.
announcements = Table(
    "announcements",
    metadata,
    Column("id", Text, primary_key=True),
    Column("interview_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("status", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("next_at", UtcTime, nullable=False),
    Column("reason", Text),
    Index("announcements_by_interview", "interview_id"),
    Index("announcements_by_time", "status", "next_at"),
)

# The hashes that each erasure leaves. None is ever changed or deleted.
erasures = Table(
    "erasures",
    metadata,
    Column("id", Text, primary_key=True),
    Column("mark", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Index("erasures_by_mark", "mark"),
)

# `subject` has the person's id and addresses as JSON, until the conversation store is cleared too.
pending_erasures = Table(
    "pending_erasures",
    metadata,
    Column("id", Text, primary_key=True),
    Column("subject", Text, nullable=False),
)

# A row for each visit's airtime, from the promise on. `state` is explained in `payments/states.py`, and `cents` are
# hundredths of the currency. `at` is when the state was reached, or for a promise when it lapses. `reference` is the
# gateway's id. An erasure leaves what was spent, without the person.
payments = Table(
    "payments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("respondent_id", Text),
    Column("interview_id", Text),
    Column("country", Text, nullable=False),
    Column("currency", Text, nullable=False),
    Column("cents", BigInteger, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("phone", Text),
    Column("reference", Text),
    Column("reason", Text),
    Column("settled_by", Text),
    Index("payments_for_budget", "country", "currency", "cents"),
    Index("payments_by_state", "state", "at"),
    Index("payments_by_respondent", "respondent_id"),
    Index("payments_by_reference", "reference"),
)

# Messages between respondents and staff. `author` is the staff member's login.
inbox = Table(
    "inbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("thread", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("respondent_id", Text),
    Column("at", UtcTime, nullable=False),
    Column("kind", Text, nullable=False),
    Column("author", Text),
    Column("text", Text, nullable=False),
    Index("inbox_by_thread", "thread", "at"),
)

# Every version of the study file, the workbook and each translation, as `versions.py` explains.
file_versions = Table(
    "file_versions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("author", Text),
    Column("suffix", Text),
    Column("content", LargeBinary, nullable=False),
)

# The providers' settings and the public URL, as saved from the browser. They hold secrets, so no backup has them.
saved_settings = Table(
    "saved_settings", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False)
)

# Who may open the dashboard. `secret` signs that user's cookies, and `scope` is a Scope as JSON.
logins = Table(
    "logins",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password_hash", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("role", Text, nullable=False, server_default="analyst"),
    Column("scope", Text, nullable=False, server_default="{}"),
)

# Who changed what, and who downloaded identities. `author` is a login, or empty for the command line.
audit = Table(
    "audit",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Column("author", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Index("audit_by_time", "at", "id"),
)
