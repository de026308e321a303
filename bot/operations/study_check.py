"""Describes a study in plain words, and warns of what in it may be a mistake."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import combinations
from pathlib import Path
from zoneinfo import ZoneInfo

from babel.numbers import get_territory_currencies

from bot.config.places import main_zone, place_of, zones_of
from bot.config.settings import Settings
from bot.config.study_faults import place
from bot.config.study_file import load_study, own_texts, texts_of, unfilled
from bot.config.study_sync import effects_on_stored, require_harmless
from bot.errors import UserError
from bot.invitations.routing import Route, routes, routing_faults, routing_warnings, url_for_phones
from bot.operations.storage import existing
from bot.providers.registry import Providers
from dialogues.engine.incentive import money
from dialogues.instruments import INSTRUMENTS
from dialogues.opening.consent import ADULT_FROM
from dialogues.own_questions.definition import ROSTER, Range, in_words, is_met, roster_columns_in, rules_of
from dialogues.wording.gsm import is_gsm, segments
from spreadsheets.errors import quoted
from spreadsheets.header import column_key
from study.database import DatabaseUnavailable
from study.effects import Effect
from study.export.interviews import builtin_columns
from study.names import country_name, did_you_mean, language_name
from study.protocol import Round, Schedule, Study
from study.roster.people import FIELDS, Respondent, cells_of, read_roster
from study.tables import file_versions, respondents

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
    people, warnings = roster_for_checks(settings)
    require_harmless(_effects_if_stored(settings, study))
    if faults := list(routing_faults(providers, study, settings, people)):
        raise UserError("\n  ".join(["The study's invitations cannot go as it asks:", *faults]))
    if faults := list(_unknown_columns(study, people)):
        raise UserError("\n".join(faults))
    if not people and (keys := sorted(roster_columns_in(study.questions))):
        warnings.append(
            f"With no roster, these columns in only_if are unchecked, and hold for nobody: {', '.join(keys)}."
        )
    warnings += warnings_on(study, settings, datetime.now().astimezone().date(), people)
    return study, routes(providers, study, settings, people), warnings


def roster_for_checks(settings: Settings) -> tuple[list[Respondent], list[str]]:
    """The people, or a warning that they could not be read."""
    try:
        with existing(settings, respondents) as connection:
            return read_roster(connection) if connection else [], []
    except DatabaseUnavailable as error:
        return [], [f"The study was not checked against its roster. {error}"]


def _effects_if_stored(settings: Settings, study: Study) -> list[Effect]:
    with suppress(DatabaseUnavailable), existing(settings, file_versions) as connection:
        if connection:
            return effects_on_stored(connection, settings, study, datetime.now().astimezone().date())
    return []


def _unknown_columns(study: Study, people: Sequence[Respondent]) -> Iterator[str]:
    known = dict.fromkeys([*FIELDS, *map(column_key, dict.fromkeys(key for each in people for key in each.columns))])
    for question in study.questions if people else ():
        for key in sorted(roster_columns_in([question]) - known.keys()):
            hint = did_you_mean(key, known) or f". It has: {', '.join(known)}"
            yield f"Question {question.id}: only_if: the roster has no column {quoted(key)}{hint}"


def require_own_words(study: Study) -> None:
    if faults := [f"{key} still holds {left}." for key, text in _named_texts(study) if (left := unfilled(text))]:
        raise UserError(f"The study file is not ready. {' '.join(faults)} Put in your own words.")


def summary(study: Study, by_country: Iterable[Route]) -> Iterator[str]:
    sending = study.sending
    places = [f"{country_name(code)} ({zone})" for code, zone in study.countries.items()]
    yield study.name
    yield f"Languages: {', '.join(map(language_name, study.languages))}."
    yield f"Countries: {', '.join(places) or 'any'}."
    yield f"Consent: {'your own' if study.consent else 'the built-in'} text."
    if study.contact:
        yield f"Contact: {study.contact}"
    yield from (_describe_round(study, round) for round in study.rounds)
    if not study.rounds:
        given = INSTRUMENTS[study.instrument].description
        yield f"No rounds, so nobody is invited. Whoever takes part is given {given}."
    if "gdqs" in (study.instrument, *map(study.instrument_in, study.rounds)):
        minors = " Under 18, a guardian is asked as well." if study.min_age < ADULT_FROM else ""
        yield f"Ages for the GDQS: {study.ages}.{minors}"
        yield f"Amounts: {', '.join(f'{method} by {way}' for way, method in study.amounts)}."
    yield f"Feedback on her diet: {'on' if study.feedback else 'off'}."
    yield from _describe_airtime(study)
    yield f"Your own questions: {', '.join(question.id for question in study.questions) or 'none'}."
    yield from (f"  {each.id}: {rules}." for each in study.questions if (rules := "; ".join(rules_of(each))))
    yield f"Roster columns in the exports, besides the design's: {', '.join(study.export_columns) or 'none'}."
    if study.rounds:
        yield f"Invitations: by {sending.channel} unless the roster says otherwise. Reminders: {sending.reminders}."
        yield from (f"  {route}" for route in by_country)
        yield f"Quiet: from {sending.quiet_from:%H:%M} to {sending.quiet_until:%H:%M}, her time."
        yield f"Blackout dates: {', '.join(map(_day, sorted(sending.blackout))) or 'none'}."
        yield f"Prices: {f'in {study.currency}, for ' + ', '.join(study.prices) if study.prices else 'not given'}."
    for country in study.by_country:
        yield from _describe_country(study, country)


def _describe_country(study: Study, country: str) -> Iterator[str]:
    own, local = study.by_country[country], study.in_country(country)
    yield f"In {country_name(country)}:"
    if own.consent:
        yield f"  Consent: its own text in {', '.join(map(language_name, own.consent))}."
    if own.contact:
        yield f"  Contact: {own.contact}"
    if own.channel:
        yield f"  Invitations: by {own.channel}."
    yield from (f"  {_describe_round(local, round)}" for round in local.rounds if round.id in own.rounds)


def _describe_round(study: Study, round: Round) -> str:
    what = f"{INSTRUMENTS[study.instrument_in(round)].description}, {_SCHEDULES[round.schedule]}"
    return f"Round {round.id}, {_day(round.opens)} to {_day(round.closes)}: {what}."


def _day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%B %Y}"


def _describe_airtime(study: Study) -> Iterator[str]:
    if not study.incentives:
        yield "Airtime: none."
    each_time = "for each finished visit" if study.rounds else "once for each person, as there are no rounds"
    for country, each in study.incentives.items():
        yield (
            f"Airtime in {country_name(country)}: {money(each.cents, each.currency)} {each_time}. The budget of"
            f" {money(each.budget_cents, each.currency)} covers {each.budget_cents // each.cents:,} interviews."
        )


def warnings_on(study: Study, settings: Settings, today: date, people: Sequence[Respondent] = ()) -> Iterator[str]:
    """`people` is the roster, if there is one."""
    providers = Providers(settings)
    channels = _channels_in_use(study, settings, providers, people)
    yield from _text_warnings(study, channels)
    yield from _consent_warnings(study)
    yield from _question_warnings(study)
    yield from _condition_warnings(study, settings, people)
    yield from _setting_warnings(study, settings, {channel for each in channels.values() for channel in each})
    yield from routing_warnings(providers, study, settings, people)
    yield from _zone_warnings(study, today)
    yield from _round_warnings(study, today)
    if study.incentives:
        yield from _airtime_warnings(study, providers.airtime is not None)


def _channels_in_use(
    study: Study, settings: Settings, providers: Providers, people: Sequence[Respondent]
) -> dict[str | None, set[str]]:
    """The channels that interviews will take in each country."""
    chosen: dict[str | None, set[str]] = {}
    for person in (person for person in people if person.active):
        country = place_of(person, study, settings.place).country
        chosen.setdefault(country, set()).add(person.channel or study.in_country(country).sending.channel)
    for country, local in study.in_each_country.items():
        # A country's people may be still to come.
        if country or not people:
            chosen.setdefault(country, {local.sending.channel})
    if not study.rounds and providers.channels:
        # Nobody is invited, so people write on whatever is set up.
        return {country: {*providers.channels, *own & {"web"}} for country, own in chosen.items()}
    # Until any provider is set up, the study file is taken at its word.
    falls_back = study.sending.fall_back_to_sms and ("sms" in providers.channels or not providers.channels)
    return {
        country: own | {"sms"} if falls_back and own & {"whatsapp", "telegram"} else own
        for country, own in chosen.items()
    }


def _text_warnings(study: Study, channels: Mapping[str | None, set[str]]) -> Iterator[str]:
    by_sms = {
        text for country, own in channels.items() if "sms" in own for _, text in texts_of(study.in_country(country))
    }
    for key, text in _named_texts(study):
        if placeholders := _PLACEHOLDER.findall(text):
            effect = "so the bot will not start" if unfilled(text) else "which people would read"
            yield f"{key} still holds {' and '.join(placeholders)}, {effect}. Put in your own words."
        if text in by_sms and (cost := _sms_cost(text)):
            yield f"{key} {cost}"


def _consent_warnings(study: Study) -> Iterator[str]:
    lacking = [country for country, local in study.in_each_country.items() if not local.consent]
    if lacking:
        is_everywhere = len(lacking) == len(study.in_each_country)
        where = "" if is_everywhere else " for " + ", ".join(country or "other countries" for country in lacking)
        yield f"There is no [consent]{where}, so people read the built-in text, which does not say who you are."
    for country, local in study.by_country.items():
        if local.consent and (others := [each for each in study.languages if each not in local.consent]):
            yield f"by_country.{country} has no consent text in {', '.join(others)}, so the study's is shown."


def _question_warnings(study: Study) -> Iterator[str]:
    taken = {column.name for column in builtin_columns(INSTRUMENTS)}
    for id in (question.id for question in study.questions if question.id in taken and question.kind != "several"):
        yield f"Question {id}: the exports already have a column {id}, so its answers will be in question_{id}."
    for question in study.questions:
        if question.eligible_if and not question.rounds and len(study.rounds) > 1:
            yield f"Question {question.id} screens people in every round. To screen only once, give it rounds."


def _condition_warnings(study: Study, settings: Settings, people: Sequence[Respondent]) -> Iterator[str]:
    if not (people and roster_columns_in(study.questions)):
        return
    rows = [cells_of(person, place_of(person, study, settings.place).country) for person in people]
    for question in study.questions:
        for key in sorted(roster_columns_in([question])):
            wanted, cells = question.only_if[ROSTER + key], {row.get(key, "") for row in rows}
            for each in [wanted] if isinstance(wanted, Range) else [(value,) for value in wanted]:
                if not is_met(each, cells):
                    yield f"Question {question.id}: only_if: nobody on the roster has {in_words(each)} under {key}."


def _setting_warnings(study: Study, settings: Settings, channels: set[str]) -> Iterator[str]:
    for name in _DECIDED_BY_STUDY:
        if name in settings.model_fields_set:
            yield f"DIETCHAT_{name.upper()} is ignored, as the study file decides that."
    if "web" in channels and not settings.public_url:
        yield "With no DIETCHAT_PUBLIC_URL no link is sent, and links that you hand out work only on this computer."
    elif "web" in channels and not url_for_phones(settings):
        yield "No link is sent, as DIETCHAT_PUBLIC_URL names this computer or a private network."
    if not study.ages.is_any_adult and all(INSTRUMENTS[each].takes_minors for each in study.instruments):
        yield "min_age and max_age are ignored, as they apply only to the GDQS."


def _zone_warnings(study: Study, today: date) -> Iterator[str]:
    for country, zone in study.countries.items():
        own = [_offsets(each, today.year) for each in zones_of(country)]
        if own and _offsets(zone, today.year) not in own:
            yield f"Clocks in {country_name(country)} differ from those of {zone}. Its zone is {main_zone(country)}."


def _offsets(zone: str, year: int) -> list[timedelta | None]:
    return [datetime(year, month, 15, tzinfo=ZoneInfo(zone)).utcoffset() for month in range(1, 13)]


def _round_warnings(study: Study, today: date) -> Iterator[str]:
    if study.feedback and (len(study.rounds) > 1 or any(round.schedule != "once" for round in study.rounds)):
        yield "Feedback is on, and people are asked more than once. It can change their later answers."
    if study.sending.quiet_from <= study.sending.quiet_until:
        yield "The quiet hours do not start in the evening, so messages may go out until midnight."
    found = {country: list(_date_warnings(local, today)) for country, local in study.in_each_country.items()}
    for text in dict.fromkeys(text for texts in found.values() for text in texts):
        where = [country_name(each) if each else "Other countries" for each, texts in found.items() if text in texts]
        yield text if len(where) == len(found) else f"{', '.join(where)}: {text}"


def _date_warnings(study: Study, today: date) -> Iterator[str]:
    if study.rounds and all(round.closes < today for round in study.rounds):
        yield "Every round has closed, so nobody will be invited."
    for one, other in combinations(study.rounds, 2):
        overlap = one.opens <= other.closes and other.opens <= one.closes
        if overlap and study.instrument_in(one) == study.instrument_in(other):
            yield f"Rounds {one.id} and {other.id} overlap, and have the same instrument."


def _airtime_warnings(study: Study, has_gateway: bool) -> Iterator[str]:
    for country, each in study.incentives.items():
        if (usual := get_territory_currencies(country)) and each.currency not in usual:
            yield f"Airtime in {country_name(country)} is in {each.currency}, but its currency is {usual[0]}."
    if others := [code for code in study.countries if code not in study.incentives]:
        yield f"People in {', '.join(map(country_name, others))} get no airtime, and are promised none."
    if not has_gateway and any(each.automatic for each in study.incentives.values()):
        yield (
            "Africa's Talking is not set up, so no airtime is sent by itself. Set DIETCHAT_AFRICASTALKING_USERNAME and"
            " DIETCHAT_AFRICASTALKING_API_KEY, or pay from a list. For the list: dietchat payments export"
        )


def _named_texts(study: Study) -> Iterator[tuple[str, str]]:
    for keys, text in own_texts(study):
        match keys:
            case "questions", int(at), *rest:
                yield f"Question {study.questions[at].id}: {place(rest)}", text
            case _:
                yield place(keys), text


def _sms_cost(text: str) -> str | None:
    if costly := list(dict.fromkeys(character for character in text if not is_gsm(character))):
        shown = ", ".join(map(repr, costly[:8]))
        return f"holds {shown}. By SMS that makes a segment 70 characters, not 160, and so costs about twice as much."
    if (count := segments(text)) > _FAIR_SEGMENTS:
        return f"takes {count} SMS segments, and each is paid for."
    return None
