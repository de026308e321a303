"""What a study file says. `protocol_checks` says how its keys must agree.

Each key's docstring is its entry in docs/reference.md.
"""

from datetime import time
from typing import Annotated, Final, Literal, Self

from babel.numbers import is_currency
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from dialogues.engine.context import AmountMethod
from dialogues.instruments import INSTRUMENTS
from dialogues.opening.consent import ADULT_FROM, Ages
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


def _known_currency(code: str) -> str:
    if not is_currency(code.strip().upper()):
        raise ValueError(f'{quoted(code)} is not the three-letter code of a currency, like "KES"')
    return code.strip().upper()


def _whole_cents(amount: float) -> float:
    if round(amount, 2) != amount:
        raise ValueError("it may have up to two decimals. Write thousands with no separator, like 5000")
    return amount


_Instrument = Annotated[str, ANY_CASE, AfterValidator(_known_instrument)]
_Method = Annotated[AmountMethod, ANY_CASE]
_Channel = Annotated[Literal["sms", "whatsapp", "telegram", "web"], ANY_CASE]
_Age = Annotated[int, Field(le=120), NUMBER]
_Price = Annotated[float, Field(ge=0), NUMBER]
_Money = Annotated[float, Field(ge=0, le=10**12), NUMBER, AfterValidator(_whole_cents)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _keys_in_any_case(cls, value: object) -> object:
        return with_plain_keys(value)


class Round(Section):
    """Both days are part of the window, in her own time zone."""

    id: Name
    """The round's name in the exports, which must not change once it has begun."""
    opens: Day
    """Its first day, such as `2030-03-01`, in the respondent's time zone."""
    closes: Day
    """Its last day; a round may last 366 days."""
    schedule: Annotated[Schedule, ANY_CASE] = "once"
    """Each person's visits: `once`, `twice` or `three_recalls`."""
    instrument: _Instrument | None = None
    """The round's instrument, if it is not the study's."""


class Amounts(Section):
    telegram: _Method = "cubes"
    """How Telegram asks amounts: `cubes`, `brief` or `paper`."""
    whatsapp: _Method = "cubes"
    """The same for WhatsApp."""
    sms: _Method = "brief"
    """The same for SMS."""
    web: _Method = "cubes"
    """The same for the web link."""
    enumerator: _Method = "brief"
    """The same for enumerators: `brief` can be read out on a call, and `cubes` needs a real set, face to face."""


class Sending(Section):
    channel: _Channel = "sms"
    """`sms`, `whatsapp`, `telegram` or `web` (a personal link), for people who have none in the roster."""
    quiet_from: Clock = time(20)
    """When invitations and reminders stop for the night, in the respondent's time zone."""
    quiet_until: Clock = time(8)
    """When they start again."""
    blackout: Annotated[tuple[Day, ...], LISTED] = ()
    """Whole days without any, such as `[2030-03-08]`."""
    per_minute: Annotated[int, Field(gt=0), NUMBER] = 60
    """The most invitations in a minute."""
    reminders: Annotated[int, Field(ge=0, le=10), NUMBER] = 2
    """The most reminders for one visit, up to 10."""
    reminder_hours: Annotated[float, Field(gt=0, le=24 * 30), NUMBER] = 24
    """The least time between them."""
    fall_back_to_sms: bool = True
    """Invites by SMS when the respondent's own channel fails."""


class Prices(Section):
    """What the programme pays in one country."""

    sms_sent: _Price = 0
    """The price of an SMS segment that you send."""
    sms_received: _Price = 0
    """The price of one that you receive."""
    whatsapp_message: _Price = 0
    """The price of a WhatsApp message, either way, such as Twilio's fee."""
    whatsapp_reply: _Price = 0
    """What Meta charges besides for each message of yours within the 24-hour window, beyond the free ones."""
    whatsapp_template: _Price = 0
    """What a WhatsApp invitation costs besides."""


class Incentive(Section):
    """The airtime that one country's respondents get for a finished interview."""

    amount: Annotated[_Money, Field(gt=0)]
    """What each finished visit pays; with no rounds, each person is paid once."""
    currency: Annotated[str, AfterValidator(_known_currency)]
    """The currency of the amount and the budget, such as `"KES"`."""
    budget: _Money
    """The most that is promised in the whole study, after which interviews go on without airtime."""
    automatic: bool = True
    """Pays through Africa's Talking where it is set up; with `false`, only from an exported list."""

    @property
    def cents(self) -> int:
        return round(self.amount * 100)

    @property
    def budget_cents(self) -> int:
        return round(self.budget * 100)


class Routes(Section):
    """The providers that carry one country's invitations."""

    sms: Annotated[str | None, ANY_CASE] = None
    """The provider for SMS: `twilio`, `africastalking`, `android` or `generic`."""
    whatsapp: Annotated[str | None, ANY_CASE] = None
    """The provider for WhatsApp: `twilio` or `meta`."""


class Dates(Section):
    opens: Day | None = None
    closes: Day | None = None


class Local(Section):
    """What differs in one country."""

    consent: dict[Language, Name] = {}
    """Its consent text, such as `consent.fr = "Nous..."`; in a language left out, the study's holds."""
    contact: Name | None = None
    """Its contact details."""
    channel: _Channel | None = None
    """Its channel, for people who have none in the roster."""
    rounds: dict[str, Dates] = {}
    """Its dates, by the round's id: `rounds.baseline = { opens = 2030-04-01, closes = 2030-04-14 }`."""

    def dated(self, round: Round) -> Round:
        dates = self.rounds.get(round.id)
        return round.model_copy(update=dates.model_dump(exclude_none=True)) if dates else round


class Study(Section):
    version: Literal[1]
    """The file's format, which is `1`."""
    name: Name
    """The name that invitations and the report show."""
    organisation: Name = ""
    """Who runs the study, for the consent texts that the browser drafts."""
    instrument: _Instrument = "gdqs"
    """The questionnaire: `gdqs`, `calcium` or `mesa`."""
    languages: Annotated[tuple[Language, ...], LISTED] = ("en", "fr")
    """The languages offered, in each of which your own texts are needed."""
    countries: dict[Country, Zone] = {}
    """Under `[countries]`, each country's time zone: `KE = "Africa/Nairobi"`."""
    feedback: bool = False
    """Tells the respondent about her diet at the end, which can change her later answers."""
    consent: dict[Language, Name] = {}
    """Under `[consent]`, your text in each language, of up to 3,000 characters: `en = "We are..."`."""
    contact: Name = ""
    """Whom respondents can ask, such as a name and a number, which is shown with the consent text and the help."""
    min_age: _Age = ADULT_FROM
    """The youngest age for the GDQS, from 15; under 18, a guardian consents and the respondent assents."""
    max_age: _Age | None = None
    """The oldest age for the GDQS, if there is a limit."""
    amounts: Amounts = Amounts()
    """How amounts are asked on each channel."""
    questions: Annotated[tuple[Annotated[OwnQuestion, QUESTION], ...], LISTED] = ()
    """One for each of up to 30 questions of your own."""
    rounds: Annotated[tuple[Round, ...], LISTED] = ()
    """One for each round."""
    sending: Sending = Sending()
    """When and how people are invited."""
    export_columns: Annotated[tuple[Name, ...], LISTED] = ()
    """The roster's own columns that exports, the API's results and the webhook may carry."""
    currency: str = "USD"
    """The currency of the prices."""
    prices: dict[Country, Prices] = {}
    """One for each country, such as `[prices.KE]`, for the forecast of cost."""
    whatsapp_free_replies: Annotated[int, Field(ge=0), NUMBER] = 1000
    """How many WhatsApp replies a month Meta does not charge for."""
    incentives: dict[Country, Incentive] = {}
    """One for each country in which people on the roster get airtime, such as `[incentives.KE]`."""
    providers: dict[Country, Routes] = {}
    """One for each country, such as `[providers.KE]`, where a channel has several providers."""
    by_country: dict[Country, Local] = {}
    """One for each country that differs from the rest of the study, such as `[by_country.SN]`."""

    def in_country(self, country: str | None) -> Self:
        """The study as it applies there. All that concerns one person goes by this."""
        if (local := self.by_country.get(country or "")) is None:
            return self
        changes = {
            "consent": self.consent | local.consent,
            "contact": local.contact or self.contact,
            "sending": self.sending.model_copy(update={"channel": local.channel or self.sending.channel}),
            "rounds": tuple(map(local.dated, self.rounds)),
            "by_country": {},
        }
        return self.model_copy(update=changes)

    @property
    def in_each_country(self) -> dict[str | None, Self]:
        """If the study lists no countries, None stands for all that do not differ."""
        countries: list[str | None] = [*self.countries] or [None, *self.by_country]
        return {country: self.in_country(country) for country in countries}

    @property
    def overall_rounds(self) -> list[Round]:
        """Each round, from its first day in any country to its last."""
        return [
            same[0].model_copy(update={"opens": min(r.opens for r in same), "closes": max(r.closes for r in same)})
            for same in zip(*(local.rounds for local in self.in_each_country.values()), strict=True)
        ]

    @property
    def ages(self) -> Ages:
        return Ages(self.min_age, self.max_age)

    def instrument_in(self, round: Round) -> str:
        return round.instrument or self.instrument

    @property
    def instruments(self) -> list[str]:
        return list(dict.fromkeys(map(self.instrument_in, self.rounds))) or [self.instrument]
