"""Describes a study in plain words, and warns of what in it may be a mistake."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta
from itertools import combinations
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.config.places import main_zone, zones_of
from bot.config.settings import Settings
from bot.config.study_file import PLACEHOLDERS, load_study
from bot.errors import UserError
from bot.invitations.routing import Route, routes, routing_faults
from bot.operations.incentive_check import incentive_warnings, incentives_in
from bot.providers.registry import Providers
from dialogues.instruments import INSTRUMENTS
from dialogues.wording.gsm import is_gsm, segments
from study.export.interviews import builtin_columns
from study.names import country_name, language_name
from study.protocol import Round, Schedule, Study

_SCHEDULES: Mapping[Schedule, str] = {
    "once": "once",
    "twice": "twice, one to two weeks apart",
    "three_recalls": "three times unannounced, for two weekdays and one weekend day",
}
_PLACEHOLDER = re.compile(r"\[[A-Z][A-Z ]+\]")
_DECIDED_BY_STUDY = ("languages", "feedback", "amounts_telegram", "amounts_whatsapp", "amounts_sms")
_FAIR_SEGMENTS = 2


def check_study(settings: Settings, path: Path | None = None) -> tuple[Study, list[Route], list[str]]:
    """The study, how each country is invited, and warnings. Raises UserError if invitations could not go as asked."""
    if (study := load_study(settings, path)) is None:
        raise UserError("There is no study.toml here, and DIETCHAT_STUDY is not set. To write one: dietchat study init")
    providers = Providers(settings)
    if faults := list(routing_faults(providers, study, settings)):
        raise UserError("\n  ".join(["The study's invitations cannot go as it asks:", *faults]))
    warnings = warnings_on(study, settings, datetime.now().astimezone().date())
    return study, list(routes(providers, study, settings)), list(warnings)


def summary(study: Study, by_country: Iterable[Route]) -> Iterator[str]:
    sending = study.sending
    places = [f"{country_name(code)} ({zone})" for code, zone in study.countries.items()]
    yield study.name
    yield f"Languages: {', '.join(map(language_name, study.languages))}."
    yield f"Countries: {', '.join(places) or 'any'}."
    yield f"Consent: {'your own' if study.consent else 'the built-in'} text."
    yield from (_round(study, round) for round in study.rounds)
    if not study.rounds:
        given = INSTRUMENTS[study.instrument].description
        yield f"No rounds, so nobody is invited. Whoever takes part is given {given}."
    if "gdqs" in (study.instrument, *map(study.instrument_in, study.rounds)):
        yield f"Amounts: {', '.join(f'{method} by {way}' for way, method in study.amounts)}."
    yield f"Feedback on her diet: {'on' if study.feedback else 'off'}."
    yield from incentives_in(study)
    yield f"Your own questions: {', '.join(question.id for question in study.questions) or 'none'}."
    yield f"Roster columns in the exports, besides the design's: {', '.join(study.export_columns) or 'none'}."
    if study.rounds:
        yield f"Invitations: by {sending.channel} unless the roster says otherwise. Reminders: {sending.reminders}."
        yield from (f"  {route}" for route in by_country)
        yield f"Quiet: from {sending.quiet_from:%H:%M} to {sending.quiet_until:%H:%M}, her time."
        yield f"Blackout dates: {', '.join(map(_day, sorted(sending.blackout))) or 'none'}."
        yield f"Prices: {f'in {study.currency}, for ' + ', '.join(study.prices) if study.prices else 'not given'}."


def warnings_on(study: Study, settings: Settings, today: date) -> Iterator[str]:
    for key, text in _own_texts(study):
        if placeholders := _PLACEHOLDER.findall(text):
            effect = "so dietchat serve will not start" if _unfilled(text) else "which people would read"
            yield f"{key} still holds {' and '.join(placeholders)}, {effect}. Put in your own words."
        if cost := _sms_cost(text):
            yield f"{key} {cost}"
    taken = {column.name for column in builtin_columns(INSTRUMENTS)}
    for id in (question.id for question in study.questions if question.id in taken):
        yield f"Question {id}: the exports already have a column {id}, so its answers will be in question_{id}."
    if not study.consent:
        yield "There is no [consent], so people read the built-in text, which does not say who you are."
    for name in _DECIDED_BY_STUDY:
        if name in settings.model_fields_set:
            yield f"DIETCHAT_{name.upper()} is ignored, as the study file decides that."
    for country, zone in study.countries.items():
        own = [_offsets(each, today.year) for each in zones_of(country)]
        if own and _offsets(zone, today.year) not in own:
            yield f"Clocks in {country_name(country)} differ from those of {zone}. Its zone is {main_zone(country)}."
    yield from _on_rounds(study, settings, today)
    if study.incentives:
        yield from incentive_warnings(study, Providers(settings).airtime is not None)


def require_own_words(study: Study) -> None:
    """Refuses texts that still hold the template's placeholders. Other words in brackets may be meant."""
    faults = [
        f"{key} still holds {' and '.join(left)}." for key, text in _own_texts(study) if (left := _unfilled(text))
    ]
    if faults:
        raise UserError(f"The study file is not ready. {' '.join(faults)} Put in your own words.")


def _unfilled(text: str) -> list[str]:
    return [placeholder for placeholder in PLACEHOLDERS if placeholder in text.upper()]


def _offsets(zone: str, year: int) -> list[timedelta | None]:
    return [datetime(year, month, 15, tzinfo=ZoneInfo(zone)).utcoffset() for month in range(1, 13)]


def _on_rounds(study: Study, settings: Settings, today: date) -> Iterator[str]:
    if study.sending.channel == "web" and not settings.public_url:
        yield "With no DIETCHAT_PUBLIC_URL no link is sent, and those from dietchat roster links work only here."
    if study.feedback and (len(study.rounds) > 1 or any(round.schedule != "once" for round in study.rounds)):
        yield "Feedback is on, and people are asked more than once. It can change their later answers."
    if study.sending.quiet_from <= study.sending.quiet_until:
        yield "The quiet hours do not start in the evening, so messages may go out until midnight."
    if study.rounds and all(round.closes < today for round in study.rounds):
        yield "Every round has closed, so nobody will be invited."
    for one, other in combinations(study.rounds, 2):
        overlap = one.opens <= other.closes and other.opens <= one.closes
        if overlap and study.instrument_in(one) == study.instrument_in(other):
            yield f"Rounds {one.id} and {other.id} overlap, and have the same instrument."


def _round(study: Study, round: Round) -> str:
    what = f"{INSTRUMENTS[study.instrument_in(round)].description}, {_SCHEDULES[round.schedule]}"
    return f"Round {round.id}, {_day(round.opens)} to {_day(round.closes)}: {what}."


def _day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%B %Y}"


def _own_texts(study: Study) -> Iterator[tuple[str, str]]:
    groups = {"consent": study.consent}
    for question in study.questions:
        groups[f"Question {question.id}: text"] = question.text
        groups |= {f"Question {question.id}: choices.{id}": texts for id, texts in question.choices.items()}
    for key, texts in groups.items():
        yield from ((f"{key}.{language}", texts[language]) for language in study.languages if language in texts)


def _sms_cost(text: str) -> str | None:
    if costly := list(dict.fromkeys(character for character in text if not is_gsm(character))):
        shown = ", ".join(map(repr, costly[:8]))
        return f"holds {shown}. By SMS that makes a segment 70 characters, not 160, and so costs about twice as much."
    if (count := segments(text)) > _FAIR_SEGMENTS:
        return f"takes {count} SMS segments, and each is paid for."
    return None
