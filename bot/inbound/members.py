"""Whether a roster member is due for an interview now."""

from datetime import datetime

from sqlalchemy import Connection

from bot.conversation.arrival import Arrival
from bot.conversation.cases import LiveCase
from bot.invitations.routing import is_handed_link
from bot.runtime import Runtime
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.state import State
from study.notes import PAUSED, read_notes
from study.roster.people import Respondent
from study.rounds.case import Case, Visit, is_outside_ages
from study.rounds.events import ParticipationEvent
from study.rounds.plan import Plan
from study.rounds.reading import read_cases
from study.rounds.round_plan import RoundPlan
from study.rounds.tracking import track
from study.rounds.writing import write_contacts


async def interview_due(bot: Runtime, arrival: Arrival, person: Respondent) -> State | str | None:
    """The new interview, or else the key of the text that says why there is none, or None for silence."""
    live = await _live_case(bot, arrival, person)
    if live is None or live.case.objection == "opted_out":
        return None
    study = bot.config.study
    instruments = [study.instrument_in(round) for round in study.rounds] if study else []
    ages = study.ages if study else bot.context.options.ages
    if all(is_outside_ages(person, each, ages) for each in instruments or [bot.context.options.instrument]):
        return ages.ending
    if live.case.is_screened_out or bot.config.is_shut:
        return "ending.ineligible" if live.case.is_screened_out else "reception.nothing_due"
    if not instruments:
        enrolment = Enrolment(respondent_id=person.id, age=person.age)
        return await bot.cases.new_interview(arrival, live.case, enrolment, bot.context.options.instrument)
    if live.case.objection:
        return ages.ending if live.case.objection == "ineligible" else "ending.refused"
    plan = bot.config.plan(live.case, arrival.now)
    if (due := await _open_visit(bot, plan)) is None:
        is_over = not any(row.next_at for row in plan.contacts())
        return "reception.nothing_left" if is_over else "reception.nothing_due"
    round_plan, visit = due
    elsewhere = round_plan.under_way and round_plan.under_way.address
    if elsewhere in live.addresses and elsewhere != str(arrival.conversation.address):
        is_usable = elsewhere in live.conversations and live.conversations[elsewhere].is_live
        if is_usable and arrival.command != "restart":
            return "reception.elsewhere"
    if plan.has_new_contacts:
        await bot.records.run(write_contacts, [], plan.contacts())
    row = visit.contact
    enrolment = Enrolment(respondent_id=person.id, round=row.round, visit=row.visit, contact_id=row.id, age=person.age)
    return await bot.cases.new_interview(arrival, live.case, enrolment, plan.study.instrument_in(round_plan.round))


async def is_due(bot: Runtime, arrival: Arrival, person: Respondent) -> bool:
    if not bot.config.has_rounds:
        return True
    live = await _live_case(bot, arrival, person)
    return live is not None and await has_open_visit(bot, live.case, arrival.now)


async def has_open_visit(bot: Runtime, case: Case, now: datetime) -> bool:
    return not case.objection and await _open_visit(bot, bot.config.plan(case, now)) is not None


async def _live_case(bot: Runtime, arrival: Arrival, person: Respondent) -> LiveCase | None:
    """Reads the person's case. A START first takes back their opt-out and refusal, at whichever address given."""
    cases = await bot.records.run(_read_case, person.id, arrival.now if arrival.command == "start" else None)
    return await bot.cases.find(cases[0], arrival.conversation) if cases else None


async def _open_visit(bot: Runtime, plan: Plan) -> tuple[RoundPlan, Visit] | None:
    """The open visit, if any. One with an invitation or an interview comes before one that is merely due."""
    is_paused = PAUSED in await bot.records.run(read_notes)
    # Nobody tells a person who is handed a link which day was drawn, so any day that counts will do.
    any_day = is_handed_link(bot.providers, plan.study, bot.settings, plan.case.person)
    round_plans = (each for each in plan.round_plans if not each.is_by_phone)
    visits = ((each, each.open_visit(unasked=not is_paused, any_day=any_day)) for each in round_plans)
    return min(((each, visit) for each, visit in visits if visit), key=lambda due: not due[1].is_touched, default=None)


def _read_case(connection: Connection, id: str, started_at: datetime | None) -> list[Case]:
    if started_at:
        events = [ParticipationEvent(kind=kind, at=started_at, respondent_id=id) for kind in ("start", "return")]
        track(connection, events)
    return read_cases(connection, [id])
