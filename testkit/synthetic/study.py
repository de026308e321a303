"""Fills a database with an invented study, for exports, reports and the dashboard."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from random import Random
from typing import Any

from sqlalchemy import Engine, Table

from dialogues.engine.enrolment import Enrolment
from dialogues.own_questions.definition import OwnQuestion
from dialogues.record import Record
from study.protocol import Round, Study
from study.saving import ENROLMENT
from study.tables import addresses, contacts, interviews, respondents, transcripts
from testkit.synthetic.answers import Person, interview_of, transcript_of

Row = dict[str, Any]
# Country, site, the phone's prefix, and how much better than usual people eat there.
SITES = (
    ("KE", "Kisumu", "+2547", 0.05),
    ("SN", "Thiès", "+22177", 0.0),
    ("KE", "Kitui", "+2547", -0.1),
    ("SN", "Kédougou", "+22177", -0.15),
)
LANGUAGES = {"KE": ("en", "sw"), "SN": ("fr",)}
ROUNDS = (
    Round(id="baseline", opens=date(2026, 2, 2), closes=date(2026, 2, 22)),
    Round(id="midline", opens=date(2026, 6, 1), closes=date(2026, 6, 21)),
    Round(id="endline", opens=date(2026, 10, 5), closes=date(2026, 10, 25)),
)
QUESTIONS = (
    OwnQuestion(id="usual_day", text={"en": "Was yesterday a usual day?", "fr": "Hier était-il un jour habituel ?"}),
    OwnQuestion(
        id="household_size", kind="number", text={"en": "How many live with you?", "fr": "Combien chez vous ?"}
    ),
)
CLUSTERS_IN_STRATUM, PEOPLE_AT_ONCE, GAIN_A_ROUND = 6, 500, 0.08
OUTCOMES = {"finished": 76, "dropped": 7, "declined": 2, "stopped": 1, "silent": 11, "failed": 3}
CONTACT_STATUS = {"dropped": "missed", "silent": "missed", "declined": "refused", "stopped": "opted_out"}


def simulate_study(
    database: Engine,
    people: int = 200,
    *,
    seed: int = 0,
    instrument: str = "gdqs",
    with_transcripts: bool = False,
) -> Study:
    """Each person has about 2.5 interviews, 2.25 of them finished. The arm `programme` eats better each round."""
    study = Study(
        version=1,
        name="Simulated study",
        instrument=instrument,
        languages=("en", "fr", "sw"),
        countries={"KE": "Africa/Nairobi", "SN": "Africa/Dakar"},
        questions=QUESTIONS,
        rounds=ROUNDS,
    )
    random = Random(seed)
    for first in range(0, people, PEOPLE_AT_ONCE):
        batch: dict[Table, list[Row]] = defaultdict(list)
        for number in range(first, min(first + PEOPLE_AT_ONCE, people)):
            for table, row in _rows_of(random, study, number, with_transcripts):
                batch[table].append(row)
        with database.begin() as connection:
            for table, rows in batch.items():
                connection.execute(table.insert(), rows)
    return study


def _rows_of(random: Random, study: Study, number: int, with_transcripts: bool) -> Iterator[tuple[Table, Row]]:
    row, quality = _respondent(random, study, number)
    yield respondents, row | {"columns": json.dumps(row["columns"], ensure_ascii=False)}
    channel = "whatsapp" if row["channel"] == "enumerator" else row["channel"]
    for index, round in enumerate(study.rounds):
        gain = GAIN_A_ROUND * index * (row["columns"]["arm"] == "programme")
        person = Person(row["country"], row["timezone"], row["language"], channel, quality + gain)
        (outcome,) = random.choices(list(OUTCOMES), list(OUTCOMES.values()))
        contact = _contact(random, row, round, outcome)
        if outcome not in ("silent", "failed"):
            enrolment = Enrolment(
                contact_id=contact["id"],
                age=row["age"],
                **{name: contact[name] for name in ("respondent_id", "round", "visit", "enumerator_id")},
            )
            start = contact["invited_at"] + timedelta(seconds=random.randrange(60, 7200))
            record = interview_of(random, study, person, enrolment, start, outcome)
            contact |= {"interview_id": record.id, "started_at": start, "finished_at": record.finished_at}
            yield interviews, _interview(record)
            if not enrolment.enumerator_id:
                yield addresses, {"interview_id": record.id, "address": f"{channel}:{row['phone']}"}
            if with_transcripts:
                yield from ((transcripts, line) for line in transcript_of(record))
        yield contacts, contact
        if outcome == "stopped":
            break


def _respondent(random: Random, study: Study, number: int) -> tuple[Row, float]:
    """Her row of the roster, and how well she eats."""
    rest, place = divmod(number, len(SITES))
    country, site, prefix, advantage = SITES[place]
    rest, is_rural = divmod(rest, 2)
    stratum, village = f"{site} {'rural' if is_rural else 'urban'}", rest % CLUSTERS_IN_STRATUM
    cluster = f"{place + 1:02}{is_rural}{village}"
    (channel,) = random.choices(("whatsapp", "sms", "enumerator"), (45, 30, 25))
    added = datetime(2026, 1, 12, 9, tzinfo=UTC)
    row = {
        "id": f"{number + 1:06}",
        "phone": f"{prefix}{number:0{8 if country == 'KE' else 7}}",
        "channel": channel,
        "language": random.choice(LANGUAGES[country]),
        "country": country,
        "timezone": study.countries[country],
        "age": random.randint(18, 49) if study.instrument == "gdqs" else random.randint(9, 14),
        "site": site,
        "enumerator_id": f"E{place + 1}{random.randint(1, 2)}" if channel == "enumerator" else None,
        "join_code": f"{random.getrandbits(64):016X}",
        "columns": {
            "stratum": stratum,
            "cluster": cluster,
            "weight": f"{random.uniform(0.6, 1.4) * (1.5 if is_rural else 0.8):.3f}",
            "arm": "programme" if village % 2 else "comparison",
            "sex": "female" if study.instrument == "gdqs" else random.choice(("female", "male")),
        },
        "added_at": added,
        "updated_at": added,
    }
    return row, 0.45 + advantage - 0.08 * is_rural + Random(cluster).gauss(0, 0.06) + random.gauss(0, 0.2)


def _contact(random: Random, respondent: Row, round: Round, outcome: str) -> Row:
    due = round.opens + timedelta(days=random.randrange((round.closes - round.opens).days))
    invited = datetime.combine(due, time(8), UTC) + timedelta(minutes=random.randrange(360))
    is_phoned = respondent["channel"] == "enumerator"
    tries = 2 if outcome == "silent" else int(random.random() < 0.25)
    return {
        "id": f"{round.id}:1:{respondent['id']}",
        "respondent_id": respondent["id"],
        "round": round.id,
        "visit": 1,
        "status": "not_reached" if is_phoned and outcome == "failed" else CONTACT_STATUS.get(outcome, outcome),
        "due_on": due,
        "channel": respondent["channel"],
        "enumerator_id": respondent["enumerator_id"],
        "reminders": 0 if is_phoned else tries,
        "calls": tries + 1 if is_phoned else 0,
        "invited_at": invited,
        "delivered_at": None if is_phoned or outcome == "failed" else invited + timedelta(seconds=5),
        **dict.fromkeys(("interview_id", "started_at", "finished_at")),
    }


def _interview(record: Record) -> Row:
    return {
        **{name: getattr(record, name) for name in Record.model_fields.keys() & interviews.c.keys()},
        **{name: getattr(record.enrolment, name) for name in ENROLMENT},
        "gdqs": record.score.gdqs if record.score else None,
        "record": record.model_dump_json(),
    }
