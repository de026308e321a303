"""The columns of the tables with one row for an interview: `interviews`, and `mesa`, which `dietchat mesa` reads."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC
from typing import get_args

from catalog.catalogue import Catalogue
from dialogues.engine.enrolment import Mode
from dialogues.engine.messages import Channel
from dialogues.engine.state import Status
from dialogues.instruments import INSTRUMENTS
from dialogues.recall.instrument import Recall
from dialogues.record import Record, RecordedFood
from scoring.dqq import Eaten, Indicators, indicators_of, is_small
from scoring.mesa import CLASS_NAMES, ITEMS
from scoring.tables import CATEGORIES, GROUPS, REPORTED_GROUPS
from spreadsheets.columns import Column, column, joined, labelled, within
from study.results import Result

STATUSES = labelled(get_args(Status), incomplete="Could not remember the day", declined="Refused, or not eligible")
# Stata and SPSS files number the codes in this order, so a new one goes last.
CHANNELS = labelled(
    ("telegram", "whatsapp", "sms", "terminal", "api", "api_sms", "api_pictures", "enumerator", *get_args(Channel)),
    sms="SMS",
    whatsapp="WhatsApp",
    api="API, as text",
    api_sms="API, as SMS",
    api_pictures="API, with pictures",
    web="Web link",
)
RISKS = labelled(("high", "moderate", "low"), high="High (under 15)", low="Low (23 or more)")
GROUP_NAMES = labelled(GROUPS)
DERIVED = "derived from an open recall"


@dataclass(frozen=True)
class Interview:
    """A result, with what several of its columns need."""

    result: Result
    record: Record
    indicators: Indicators | None

    @classmethod
    def of(cls, result: Result, sweeteners: Collection[str]) -> "Interview":
        return cls(result, result.record, _derived_indicators(result.record, sweeteners))


def _time(name: str, label: str, attribute: str | None = None) -> Column:
    return within(attribute or name, column(name, f"{label}, in UTC", "time", lambda time: time.astimezone(UTC)))[0]


def _category(group: str) -> Column:
    points, sign = GROUPS[group].points, "+" if GROUPS[group].submetric == "plus" else "-"
    label = f"{GROUP_NAMES[group]}: GDQS{sign} category. Points: {', '.join(map(str, points))}"
    return column(group, label, labelled(CATEGORIES[: len(points)]), lambda score: score.categories[group])


def _agreement(name: str, label: str) -> list[Column]:
    return within(
        f"record.{name}",
        column(f"{name}_agreed", f"The {label} was given", "yes_no", "agreed"),
        column(f"{name}_version", f"Version of the text of the {label}", get="version"),
        _time(f"{name}_at", f"Time of the {label}", "at"),
    )


def _age(row: Interview) -> int | None:
    return row.record.age or (row.result.respondent.age if row.result.respondent else None)


AGE = column("age", "Age as she gave it, or else in the roster", "integer", _age)
ID = column("id", "Interview id", get="record.id")
WHOSE = within(
    "record.enrolment",
    column("respondent_id", "Respondent's id in the roster"),
    column("round", "Round"),
    column("visit", "Visit within the round", "integer"),
)
RECALLED_DAY = column("recalled_day", "The day that she described", "date", "record.recalled_day")

GDQS = [
    *within(
        "record.score",
        column("gdqs", "Global Diet Quality Score (0-49), after any review", "number"),
        column("gdqs_plus", "GDQS+, the 16 healthy groups (0-32)", "number"),
        column("gdqs_minus", "GDQS-, the 9 unhealthy groups (0-17); higher is better", "number"),
        column("risk", "Risk of poor diet outcomes", RISKS),
    ),
    *within("result.original_score", column("gdqs_original", "GDQS before any review", "number", "gdqs")),
    column("gdqs_low", "Lowest GDQS that her answers allow", "number", "result.gdqs_low"),
    column("gdqs_high", "Highest GDQS that her answers allow", "number", "result.gdqs_high"),
    *within("record.score", *map(_category, REPORTED_GROUPS)),
    *within(
        lambda row: row.record if is_whole_recall(row.record) else None,
        column("mixed_dishes", "Mixed dishes eaten, for the oil rule", "integer"),
        column("oil_used", "Liquid oil was poured, cooked with or deep fried in at home", "yes_no"),
        column(
            "unplaced_foods",
            "Foods that nobody could place in a group, and are not scored",
            "integer",
            lambda record: sum(food.basis == "unplaced" for food in record.foods),
        ),
        column(
            "forgotten_occasions",
            "Meals and snacks that she could not remember",
            "integer",
            lambda record: sum(answer == "forgotten" for answer in record.occasions.values()),
        ),
    ),
    *within(
        "indicators",
        column("mddw", f"MDD-W: at least 5 of 10 food groups, {DERIVED}", "yes_no"),
        column("mddw_groups", f"MDD-W food groups (0-10), {DERIVED}", "integer"),
        column("gdr", f"Global Dietary Recommendations score (0-18), {DERIVED}", "integer"),
        column("ncd_protect", f"NCD-Protect (0-9), {DERIVED}", "integer"),
        column("ncd_risk", f"NCD-Risk (0-9), {DERIVED}", "integer"),
        column(
            "indicators_from", "Source of MDD-W, GDR and NCD scores, which is not the DQQ", get=lambda _: "open_recall"
        ),
    ),
]
FOODS_TYPED = column(
    "foods", "Foods as typed", get=lambda row: joined(food.words for food in row.record.foods if food.dish_id is None)
)
QUALITY = within(
    "result",
    _time("revised_at", "Last change by review"),
    column("flagged", "It has a quality flag", "yes_no", lambda result: bool(result.flags)),
    column("flags", "Its quality flags", get=lambda result: joined(result.flags)),
)
CONSENT = within(
    "record",
    column("consent", "Consent", labelled(("given", "refused", "under_age"), under_age="Outside the study's ages")),
    column("consent_version", "Version of the consent text", get="consent_wording"),
    _time("consent_at", "Time of consent"),
    column("screened_out", "Question whose answer made the person ineligible"),
)
MINORS = [*_agreement("guardian", "guardian's consent"), *_agreement("assent", "child's assent")]
VERSIONS = within(
    "record",
    column("catalogue_version", "Version of the food catalogue"),
    column("wording_version", "Version of the questions' wording"),
)
ADDRESS = column("address", "Channel and number, or chat id, that she wrote from", get="result.address")


def _about() -> list[Column]:
    """A function, so that an instrument that is listed after this module is loaded has its label too."""
    return [
        ID,
        *WHOSE,
        *within(
            "record",
            column("instrument", "Instrument", {id: each.name for id, each in INSTRUMENTS.items()}),
            column("status", "Status of the interview", STATUSES),
            column("channel", "Channel", CHANNELS),
            column("mode", "Who typed the answers", labelled(get_args(Mode), self="The respondent")),
            *within("enrolment", column("enumerator", "Enumerator who took the interview", get="enumerator_id")),
            column("language", "Language of the interview"),
            column("country", "Country"),
            column("timezone", "Her time zone"),
        ),
        RECALLED_DAY,
        *within(
            "record",
            _time("started_at", "Start"),
            _time("finished_at", "End"),
            column("turns", "Messages from her", "integer"),
            column("question", "Question at which an unfinished interview stands"),
        ),
    ]


def builtin_columns(instruments: Collection[str], *, with_minors: bool = False) -> list[Column]:
    """The built-in columns that a study with these instruments can fill."""
    used = [each for id, each in INSTRUMENTS.items() if id in instruments]
    return [
        *_about(),
        AGE,
        *(GDQS if "gdqs" in instruments else ()),
        *within("record", *(column for each in used for column in each.columns)),
        *([FOODS_TYPED] if any(isinstance(each, Recall) for each in used) else ()),
        *QUALITY,
        *CONSENT,
        *(MINORS if with_minors or any(each.takes_minors for each in used) else ()),
        *VERSIONS,
    ]


def _mesa_item(item: str) -> Column:
    occasion = item.rpartition("_")[0].replace("_", " ").capitalize()
    return column(item, f"{occasion}: had {CLASS_NAMES[ITEMS[item]]} food", "yes_no", lambda day: day.items[item])


MESA = [
    ID,
    *WHOSE,
    RECALLED_DAY,
    AGE,
    *within(
        "record.mesa",
        *map(_mesa_item, ITEMS),
        column("foods", "MESA foods eaten, each counted once an occasion", "integer", "food_count"),
    ),
]


def counted_group(food: RecordedFood, sweeteners: Collection[str]) -> int | None:
    """Sugar in tea is no sweet to the DQQ, though it is to the GDQS."""
    return None if food.food_id in sweeteners else food.dqq


def is_whole_recall(record: Record) -> bool:
    return record.instrument == "gdqs" and record.status == "finished"


def _derived_indicators(record: Record, sweeteners: Collection[str]) -> Indicators | None:
    if not is_whole_recall(record):
        return None
    small = {amount.group for amount in record.amounts if is_small(amount.group, amount.category, amount.grams)}
    return indicators_of(
        Eaten(counted_group(food, sweeteners), bool(food.deep_fried), food.group in small) for food in record.foods
    )


def sweeteners_in(catalogue: Catalogue) -> set[str]:
    return {food.id for food in catalogue.foods.values() if "sweetener" in food.tags}
