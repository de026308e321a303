"""An invitation at a supervisor's request, and what a supervisor is told of each person's next message."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, select

from bot.conversation.cases import LiveCase
from bot.invitations.inviting import Inviter, Obstacle
from bot.invitations.routing import is_handed_link
from bot.invitations.scheduler import count_this_minute
from bot.runtime import Runtime
from study.enumerators.calls import HAS_WRONG_NUMBER
from study.notes import PAUSED, read_notes
from study.rounds.case import Case
from study.rounds.pilot import PILOT
from study.rounds.plan import Plan
from study.rounds.reading import read_cases
from study.rounds.round_plan import RoundPlan
from study.rounds.writing import write_contacts
from study.tables import respondents

# Why no message at all may go to the person.
Exclusion = Literal["withdrawn", "opted_out", "refused", "ineligible", "phoned", "relayed", "paused"]
NotDue = Literal["rounds_over", "done", "already", "blackout", "too_soon"]
# The known reasons for having no address to write to.
NoAddress = Literal["handed_link", "wrong_number"]
Outcome = Literal["sent", "pilot_sent", "unknown", "no_rounds", "per_minute", NoAddress, Exclusion, NotDue, Obstacle]
Waiting = Literal["opening", "planned_day", "reminder_gap", "silence", "turn", "no_reminders"]


@dataclass(frozen=True)
class Outlook:
    """The next message, if one is planned, and why it waits or why there is none. `offer` is what may be sent now."""

    why: Outcome | Waiting
    kind: Literal["invitation", "reminder", "nudge"] | None = None
    at: datetime | None = None
    round: str | None = None
    offer: Literal["invitation", "pilot"] | None = None


async def send_now(bot: Runtime, respondent_id: str) -> Outcome:
    """Queues the invitation, whatever the planned day and the hour. Every other rule holds."""
    await bot.config.reread_study()
    if not bot.config.has_rounds:
        return "no_rounds"
    # A second request sees the first one's invitation only if the contact was stored before either read the case.
    if (notes := await bot.records.run(_prepare, bot, respondent_id)) is None:
        return "unknown"
    if not (cases := await bot.records.run(read_cases, [respondent_id])):
        return "unknown"
    live = await bot.cases.find(cases[0])
    plan = bot.config.plan(live.case, bot.clock())
    if isinstance(chosen := _exclusion(plan, notes) or _to_invite(plan), str):
        return chosen
    if await count_this_minute(bot, "sent", 0, plan.now) >= plan.study.sending.per_minute:
        return "per_minute"
    if obstacle := await Inviter(bot, live, chosen, chosen.ahead[0], notes).send_now():
        return await _explained(bot, plan, obstacle)
    await count_this_minute(bot, "sent", 1, plan.now)
    return "pilot_sent" if chosen.round.id == PILOT else "sent"


async def outlook_of(bot: Runtime, case: Case, notes: Mapping[str, str]) -> Outlook:
    if not bot.config.has_rounds:
        return Outlook("no_rounds")
    live = await bot.cases.find(case)
    plan = bot.config.plan(live.case, bot.clock())
    if exclusion := _exclusion(plan, notes):
        return Outlook(exclusion)
    chosen, steps = _to_invite(plan), [(each.step, each) for each in plan.round_plans if each.step]
    offer: Literal["invitation", "pilot"] | None = None
    if not isinstance(chosen, str):
        offer = "pilot" if chosen.round.id == PILOT else "invitation"
    if not steps:
        return Outlook("no_reminders" if chosen == "already" else chosen if isinstance(chosen, str) else "too_soon")
    step, round_plan = min(steps, key=lambda pair: pair[0].at)
    if step.nudges and _has_only_the_link(bot, live, plan):
        return Outlook("already")
    if step.nudges:
        return Outlook("silence", "nudge", max(step.at, plan.now), round_plan.round.id)
    obstacle, is_due = await Inviter(bot, live, round_plan, step.visit, notes).obstacle(), step.at <= plan.now
    if obstacle in ("no_address", "needs_template"):
        return Outlook(await _explained(bot, plan, obstacle))
    why: Obstacle | Waiting = "reminder_gap" if step.visit.is_touched else "planned_day"
    if is_due:
        why = obstacle or "turn"
    elif plan.hours.today(plan.now) < round_plan.round.opens:
        why = "opening"
    # The scheduler has noted when it will try again.
    at = max(plan.now, step.visit.contact.next_at or plan.now) if is_due else step.at
    return Outlook(why, "reminder" if step.visit.has_heard else "invitation", at, round_plan.round.id, offer)


def _prepare(connection: Connection, bot: Runtime, respondent_id: str) -> dict[str, str] | None:
    """Stores the contacts that are missing, and returns the study's notes. None for an unknown person."""
    notes = read_notes(connection)
    for case in read_cases(connection, [respondent_id]):
        plan = bot.config.plan(case, bot.clock())
        chosen = _exclusion(plan, notes) or _to_invite(plan)
        ahead = [] if isinstance(chosen, str) else [chosen.ahead[0].contact]
        write_contacts(connection, [], [*plan.contacts(), *ahead])
        return notes
    return None


def _exclusion(plan: Plan, notes: Mapping[str, str]) -> Exclusion | None:
    person, objection = plan.case.person, plan.case.objection
    if not person.active:
        return "withdrawn"
    if objection in ("opted_out", "refused", "ineligible"):
        return objection
    if plan.round_plans and all(each.is_ineligible for each in plan.round_plans):
        return "ineligible"
    if person.channel in ("enumerator", "api"):
        return "phoned" if person.channel == "enumerator" else "relayed"
    return "paused" if PAUSED in notes else None


def _to_invite(plan: Plan) -> RoundPlan | NotDue | Exclusion:
    """The round whose next visit may be announced now: one that is open, or else a pilot."""
    today = plan.hours.today(plan.now)
    current = [each for each in plan.round_plans if each.round.opens <= today <= each.round.closes]
    found = [_not_due(each) or each for each in current or filter(None, [plan.new_pilot()])]
    if "already" in found:
        return "already"
    return next((each for each in found if not isinstance(each, str)), found[0] if found else "rounds_over")


def _not_due(round_plan: RoundPlan) -> NotDue | Exclusion | None:
    today = round_plan.hours.today(round_plan.now)
    if round_plan.is_ineligible:
        return "ineligible"
    if not round_plan.ahead:
        return "done"
    if round_plan.ahead[0].has_heard:
        return "already"
    if today in round_plan.study.sending.blackout:
        return "blackout"
    return None if round_plan.takes(today) else "too_soon"


def _has_only_the_link(bot: Runtime, live: LiveCase, plan: Plan) -> bool:
    has_chat = any(each.heard_at and each.address.channel != "web" for each in live.conversations.values())
    return not has_chat and is_handed_link(bot.providers, plan.study, bot.settings, plan.case.person)


async def _explained(bot: Runtime, plan: Plan, obstacle: Obstacle) -> Outcome:
    """The obstacle, or the reason behind it if there is no address."""
    if obstacle != "no_address":
        return obstacle
    query = select(respondents.c.id).where(respondents.c.id == plan.case.person.id, HAS_WRONG_NUMBER)
    if await bot.records.run(lambda connection: connection.scalar(query)):
        return "wrong_number"
    return "handed_link" if is_handed_link(bot.providers, plan.study, bot.settings, plan.case.person) else obstacle
