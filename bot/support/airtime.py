"""Tells a respondent where their airtime stands, from the payments table."""

from collections.abc import Iterator, Mapping, Sequence
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from bot.config.configuration import Configuration
from bot.conversation import notices
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.incentive import money
from dialogues.engine.question import lines
from dialogues.engine.state import State
from dialogues.wording.voice import Voice
from study.payments.budget import has_room
from study.payments.reading import Payment, read_payments
from study.payments.states import NO_PHONE, payment_id
from study.roster.people import Respondent
from study.rounds.reading import read_cases
from study.tables import payments

_TEXTS: Mapping[str, str] = {"paid": "paid", "uncertain": "delayed", "failed": "delayed"}
_IS_EARNED = payments.c.state != "promised"


def airtime_news(
    connection: Connection, config: Configuration, voice: Voice, people: Sequence[Respondent], state: State | None
) -> str:
    """`people` are those who may be asking, and `state` the last interview here, which SQL may not have yet."""
    has_incentives = bool(config.study and config.study.incentives)
    if len(people) > notices.MOST_LISTED:
        # So many people on one number are not a household, so none may learn of the others' payments.
        return voice.say("answer.cost" if has_incentives else "airtime.none")
    parts: list[str] = []
    for person in people:
        if news := list(_news(connection, config, voice, person, state)):
            who = voice.echo(notices.name_among(person, people))
            parts += [voice.say("invitation.for", who=who), *news] if len(people) > 1 else news
    return lines(*parts) or voice.say("airtime.none_due" if has_incentives else "airtime.none")


def airtime_earned(
    connection: Connection, config: Configuration, voice: Voice, person: Respondent, state: State | None
) -> list[str]:
    """The last payment made, and all that is still owed."""
    earned = read_payments(connection, payments.c.respondent_id == person.id, _IS_EARNED)
    last_paid = [each for each in earned if each.state == "paid"][-1:]
    shown = (*last_paid, *(each for each in earned if each.state != "paid"))
    news = [_line(voice, payment, config.place_of(person).timezone) for payment in shown]
    enrolment = _enrolment_of(person, state) if state and state.is_finished else None
    if enrolment and enrolment.promise and payment_id(person.id, enrolment.contact_id) not in {p.id for p in earned}:
        news.append(voice.say("airtime.coming", amount=enrolment.promise))
    return list(dict.fromkeys(news))


def _news(
    connection: Connection, config: Configuration, voice: Voice, person: Respondent, state: State | None
) -> Iterator[str]:
    country = config.place_of(person).country
    incentive, enrolment = config.incentive_in(country), _enrolment_of(person, state)
    yield from (earned := airtime_earned(connection, config, voice, person, state))
    if state and enrolment and (state.is_live or state.is_finished):
        is_this = payments.c.id == payment_id(person.id, enrolment.contact_id)
        if enrolment.promise and state.is_live and not read_payments(connection, is_this, _IS_EARNED):
            yield voice.say("airtime.offer", amount=enrolment.promise)
    elif incentive and not earned and person.active:
        is_eligible = not any(case.is_ineligible for case in read_cases(connection, [person.id]))
        if is_eligible and has_room(connection, country or "", incentive):
            yield voice.say("airtime.while_funds_last", amount=money(incentive.cents, incentive.currency))


def _enrolment_of(person: Respondent, state: State | None) -> Enrolment | None:
    return state.enrolment if state and state.enrolment and state.enrolment.respondent_id == person.id else None


def _line(voice: Voice, payment: Payment, timezone: str) -> str:
    text = "no_number" if payment.reason == NO_PHONE else _TEXTS.get(payment.state, "coming")
    day = payment.at.astimezone(ZoneInfo(timezone)).date()
    return voice.say(f"airtime.{text}", amount=money(payment.cents, payment.currency), day=day)
