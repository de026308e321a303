"""What a study file says. docs/study-file.md explains each key, and `protocol_checks` how they must agree."""

from datetime import time
from typing import Annotated, Final, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from dialogues.engine.context import AmountMethod
from dialogues.instruments import INSTRUMENTS
from dialogues.own_questions.definition import OwnQuestion
from spreadsheets.errors import quoted
from study.names import did_you_mean
from study.spelling import (
    ANY_CASE,
    LISTED,
    NUMBER,
    QUESTION,
    Clock,
    Country,
    Day,
    Language,
    Name,
    Zone,
    with_plain_keys,
)

VERSION: Final = 1

Schedule = Literal["once", "twice", "three_recalls"]
VISITS: Final[dict[Schedule, int]] = {"once": 1, "twice": 2, "three_recalls": 3}


def _known_instrument(name: str) -> str:
    if name not in INSTRUMENTS:
        raise ValueError(f"{quoted(name)} is not one of: {', '.join(INSTRUMENTS)}{did_you_mean(name, INSTRUMENTS)}")
    return name


_Instrument = Annotated[str, ANY_CASE, AfterValidator(_known_instrument)]
_Method = Annotated[AmountMethod, ANY_CASE]
_Price = Annotated[float, Field(ge=0), NUMBER]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _keys_in_any_case(cls, value: object) -> object:
        return with_plain_keys(value)


class Round(Section):
    """Both days are part of the window, in her own time zone."""

    id: Name
    opens: Day
    closes: Day
    schedule: Annotated[Schedule, ANY_CASE] = "once"
    instrument: _Instrument | None = None


class Amounts(Section):
    telegram: _Method = "cubes"
    whatsapp: _Method = "cubes"
    sms: _Method = "brief"
    enumerator: _Method = "cubes"


class Sending(Section):
    channel: Annotated[Literal["sms", "whatsapp", "telegram"], ANY_CASE] = "sms"
    quiet_from: Clock = time(20)
    quiet_until: Clock = time(8)
    blackout: Annotated[tuple[Day, ...], LISTED] = ()
    per_minute: Annotated[int, Field(gt=0), NUMBER] = 60
    reminders: Annotated[int, Field(ge=0, le=10), NUMBER] = 2
    reminder_hours: Annotated[float, Field(gt=0, le=24 * 30), NUMBER] = 24
    fall_back_to_sms: bool = True


class Prices(Section):
    """What the programme pays in one country."""

    sms_sent: _Price = 0
    sms_received: _Price = 0
    whatsapp_message: _Price = 0
    whatsapp_template: _Price = 0


class Routes(Section):
    """The providers that carry one country's invitations."""

    sms: Annotated[str | None, ANY_CASE] = None
    whatsapp: Annotated[str | None, ANY_CASE] = None


class Study(Section):
    version: Literal[1]
    name: Name
    instrument: _Instrument = "gdqs"
    languages: Annotated[tuple[Language, ...], LISTED] = ("en", "fr")
    # Each country's code, and its time zone.
    countries: dict[Country, Zone] = {}
    feedback: bool = False
    consent: dict[Language, Name] = {}
    amounts: Amounts = Amounts()
    questions: Annotated[tuple[Annotated[OwnQuestion, QUESTION], ...], LISTED] = ()
    rounds: Annotated[tuple[Round, ...], LISTED] = ()
    sending: Sending = Sending()
    # The roster's own columns that exports, the API's results and the webhook may carry.
    export_columns: Annotated[tuple[Name, ...], LISTED] = ()
    currency: str = "USD"
    prices: dict[Country, Prices] = {}
    providers: dict[Country, Routes] = {}

    def instrument_in(self, round: Round) -> str:
        return round.instrument or self.instrument
