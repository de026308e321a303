"""What a respondent's link shows at present. It only reads, so a link preview changes nothing."""

import hashlib
from dataclasses import replace
from datetime import datetime

from bot.conversation.model import Conversation
from bot.erasure.requests import confirmation, open_request
from bot.inbound.members import has_open_visit
from bot.runtime import Runtime
from bot.support.airtime import airtime_earned
from bot.support.staff_chat import with_way_back
from bot.web.link.screens import EXITS, Action, Field, Screen, interview_screen, menu_screen, notice_screen
from dialogues.engine.messages import Message, Text
from dialogues.engine.state import State
from dialogues.engine.turn import LATE_CORRECTIONS, needs_new_interview
from dialogues.wording.voice import Voice
from study.roster.people import Respondent
from study.rounds.case import Case
from study.rounds.reading import read_cases


def turn_of(conversation: Conversation, now: datetime) -> str:
    """Names the page on show. It changes with each message taken, and whenever the page changes without one."""
    state = _under_way(conversation, now)
    facts = (
        conversation.seen[-1:],
        state and state.id,
        not open_request(conversation, now),
        not conversation.open_staff_chat,
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


async def screen_of(bot: Runtime, person: Respondent, conversation: Conversation, now: datetime) -> Screen:
    """Only an interview under way shows anything that the respondent has said."""
    if request := open_request(conversation, now):
        voice = bot.context.voice(request.language, "web")
        return menu_screen(voice, confirmation(voice, request))
    if (chat := conversation.open_staff_chat) and not conversation.stopped:
        voice = bot.context.voice(chat.language, "web")
        screen = menu_screen(voice, with_way_back(voice, voice.say("staff.asked")))
        footer = (voice.say("page.no_reply"), *_contact(bot, person, voice))
        return replace(screen, field=Field(is_main=True, is_long=True), actions=EXITS, footer=footer)
    if state := _under_way(conversation, now):
        replies = conversation.current_replies(now)
        return interview_screen(bot.context, state, replies.messages[-1] if replies else Message(""), EXITS)
    return await _with_footer(
        bot, person, conversation.state, await _between_interviews(bot, person, conversation, now)
    )


async def withdrawn_screen(bot: Runtime, person: Respondent, asked: str | None) -> Screen:
    """In the language of the person's interviews or roster row, or else in the one that the browser `asked` for."""
    cases = await bot.records.run(read_cases, [person.id])
    screen = notice_screen(bot.context, (cases[0].language if cases else None) or asked, "page.withdrawn")
    return replace(screen, footer=_contact(bot, person, screen.voice))


async def _with_footer(bot: Runtime, person: Respondent, last: State | None, screen: Screen) -> Screen:
    """Between interviews the page has no text field for questions, so it gives the airtime due and a contact."""
    airtime = await bot.records.run(airtime_earned, bot.config, screen.voice, person, last)
    return replace(screen, footer=(*airtime, *_contact(bot, person, screen.voice)))


def _contact(bot: Runtime, person: Respondent, voice: Voice) -> tuple[str, ...]:
    contact = bot.context.options.in_country(bot.config.place_of(person).country).contact
    return (voice.say("study.contact", contact=contact),) if contact else ()


async def _between_interviews(bot: Runtime, person: Respondent, conversation: Conversation, now: datetime) -> Screen:
    await bot.config.reread_study()
    cases, context, state = await bot.records.run(read_cases, [person.id]), bot.context, conversation.state
    live = await bot.cases.find(cases[0] if cases else Case(person, now), conversation)
    case = live.case
    language = case.language or (state.language if state and state.language_chosen else None)
    if case.objection == "ineligible":
        key = "ending.ineligible" if case.is_screened_out else context.options.ages.ending
        # One wrong tap must not shut the respondent out of the study.
        may_undo = state and state.screened_out and state.screened_at and now <= state.screened_at + LATE_CORRECTIONS
        actions: tuple[Action, ...] = ("back", "erase") if may_undo else ("erase",)
        return notice_screen(context, language, key, *actions)
    if conversation.stopped or case.objection:
        key = "ending.refused" if case.objection == "refused" else "command.stopped"
        return notice_screen(context, language, key, "rejoin", "erase")
    if not await _is_due(bot, case, state, now):
        if state and state.is_finished:
            return notice_screen(context, language, "ending.already_finished", *EXITS)
        return notice_screen(
            context, language, "page.later" if _opens_later(bot, case, now) else "ending.closed", *EXITS
        )
    if bot.config.has_rounds and any(_under_way(each, now) for each in live.conversations.values()):
        return notice_screen(context, language, "reception.elsewhere", "restart", *EXITS)
    return notice_screen(context, language, "page.welcome", "begin", *EXITS)


async def _is_due(bot: Runtime, case: Case, last: State | None, now: datetime) -> bool:
    if bot.config.has_rounds:
        return await has_open_visit(bot, case, now)
    return not bot.config.is_shut and (last is None or needs_new_interview(bot.context, last, Text("hi"), now))


def _opens_later(bot: Runtime, case: Case, now: datetime) -> bool:
    """Whether a pause, or a day still to come, is all that keeps the link shut."""
    if not bot.config.has_rounds:
        return bot.config.is_shut
    round_plans = (each for each in bot.config.plan(case, now).round_plans if now < each.ends_at)
    return any(each.ahead and not (each.is_by_phone or each.is_ineligible) for each in round_plans)


def _under_way(conversation: Conversation, now: datetime) -> State | None:
    state = conversation.state if conversation.is_live else None
    return state if state and not (state.expires_at and state.expires_at <= now) else None
