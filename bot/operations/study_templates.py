"""The ready-made studies."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from typing import Final

from babel.languages import get_official_languages
from babel.numbers import get_territory_currencies
from jinja2 import StrictUndefined, Template

from bot.config.places import main_zone, named_country
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.files import writing
from dialogues.engine.context import Context
from study.protocol import Schedule


@dataclass(frozen=True)
class Design:
    name: str
    instrument: str
    schedule: Schedule
    about_rounds: str
    days: int = 14
    rounds: int = 1


DESIGNS: Final[Mapping[str, Design]] = {
    "rounds": Design("Diet quality study", "gdqs", "once", "In each round she is asked once.", rounds=3),
    "recalls": Design(
        "Three recalls",
        "gdqs",
        "three_recalls",
        "Three unannounced recalls, never on days in a row: two of a weekday, and one of a weekend day.",
        days=28,
    ),
    "calcium": Design(
        "Calcium study",
        "calcium",
        "twice",
        "She answers twice, one to two weeks apart. Give each child's age in the roster.",
        days=28,
    ),
    "mesa": Design("School meal survey", "mesa", "once", "Each child is asked once. Give her age in the roster."),
}

_MONTHS_APART = 3
_CONSENT = {
    "en": "[ORGANISATION] asks what you eat, for research. It is your choice. We keep your answers and number.",
    "fr": "[ORGANISATION] étudie ce que vous mangez. C'est votre choix. Nous gardons vos réponses et votre numéro.",
}
_USUAL_DAY = {"en": "Did you eat as usual yesterday?", "fr": "Hier, avez-vous mangé comme d'habitude ?"}
_USUAL_WEEK = {
    "en": "Did you eat as usual in the past 7 days?",
    "fr": "Ces 7 derniers jours, avez-vous mangé comme d'habitude ?",
}
_PREGNANT = {"en": "Are you pregnant?", "fr": "Attendez-vous un enfant ?"}
_MONTHS = {"en": "For how many months?", "fr": "Depuis combien de mois ?"}


def write_study_file(settings: Settings, path: Path, design: str, countries: Sequence[str] = ()) -> None:
    """Never replaces a file."""
    codes = [named_country(name) for each in countries or filter(None, [settings.country]) for name in each.split(",")]
    text = study_text(DESIGNS[design], codes, datetime.now().astimezone().date())
    if path.exists():
        raise UserError(f"{path} already exists. Edit it, or move it away to start again.")
    with writing(path), path.open("x", encoding="utf-8") as output:
        output.write(text)


def study_text(design: Design, countries: Sequence[str], today: date) -> str:
    """The text of a study file whose first round opens on the first of next month."""
    starts = [_first_of_month(today, 1 + _MONTHS_APART * number) for number in range(design.rounds)]
    weekly = design.instrument == "calcium"
    source = (files("bot.operations") / "study.toml.jinja").read_text(encoding="utf-8")
    template: Template = Template(source, trim_blocks=True, undefined=StrictUndefined)
    return template.render(
        asdict(design),
        languages=_languages(countries),
        countries={country: main_zone(country) or "UTC" for country in countries},
        windows=[(start, start + timedelta(design.days - 1)) for start in starts],
        currencies={country: get_territory_currencies(country) for country in countries or ["KE"]},
        consent=_CONSENT,
        question_id="usual_week" if weekly else "usual_day",
        question=_USUAL_WEEK if weekly else _USUAL_DAY,
        pregnant=_PREGNANT,
        months=_MONTHS,
    )


def design_of(instrument: str) -> Design:
    return next((design for design in DESIGNS.values() if design.instrument == instrument), DESIGNS["rounds"])


def consent_text(context: Context, language: str, instrument: str, organisation: str) -> str:
    """The organisation's name, and the interview's own account of the survey, which is the same in every language."""
    built_in = context.voice(language, "web", (instrument,)).say("consent.purpose")
    return f"{organisation}: {built_in}"


def _languages(countries: Sequence[str]) -> list[str]:
    """Only the countries' official languages, if any, since a needless language costs everyone a question."""
    official = {language for country in countries for language in get_official_languages(country, de_facto=True)}
    return [language for language in _CONSENT if language in official] or list(_CONSENT)


def _first_of_month(today: date, months_on: int) -> date:
    years, month = divmod(today.month - 1 + months_on, 12)
    return date(today.year + years, month + 1, 1)
