"""In a study with a roster: finds out who is writing, and lets them into an interview or says why not."""

import logging
from collections.abc import Sequence
from datetime import datetime

from bot.conversation import notices
from bot.conversation.arrival import Arrival
from bot.conversation.model import Change, Conversation
from bot.conversation.parts import AdmissionState
from bot.errors import OverLimit
from bot.inbound.members import interview_due, is_due
from bot.providers.messages import PAID_CHANNELS, Address
from bot.runtime import Runtime
from dialogues.engine.messages import Message, Tap, Text
from dialogues.engine.turn import LATE_CORRECTIONS
from dialogues.wording.voice import Voice
from study.roster.codes import code_in
from study.roster.lookup import link, people_at
from study.roster.people import Respondent
from study.rounds.timing import SHORT_BREAK

log = logging.getLogger(__name__)

# Per address and day.
MOST_WRONG_CODES = 5
# Per address and day. Beyond these the bot is silent, so that two bots cannot keep each other talking.
MOST_NOTICES, MOST_QUESTIONS = 3, 10
# Stands in for the message: it answers no question, and keeps a join code out of the transcript.
_NO_ANSWER = Text("/start")


def must_identify(arrival: Arrival) -> bool:
    """Whether the sender may be someone other than the last interview's respondent. Runs on every turn."""
    state, admission, text, now = arrival.conversation.state, arrival.conversation.admission, arrival.text, arrival.now
    if state is None or (admission and admission.asked_who):
        return True
    is_shared = admission is not None and admission.is_shared
    if state.is_live:
        # After a break, a shared phone may be in other hands.
        return (is_shared and now > state.updated_at + SHORT_BREAK) or bool(
            text.startswith("/start ") and code_in(text)
        )
    if state.status == "stopped":
        # An opt-out may be held by a blank interview, to which nobody was admitted.
        return state.enrolment is None or is_shared or code_in(text) is not None
    if (admission and admission.awaits_reply) or code_in(text):
        return True
    if not (is_shared or (state.enrolment and state.enrolment.round)):
        return False
    return now > state.updated_at + LATE_CORRECTIONS or arrival.command == "greeting"


async def admit_member(bot: Runtime, arrival: Arrival) -> Change | None:
    """Identifies the sender on the roster. None passes the message on to `arrival.interview`, which may be replaced."""
    if not await bot.roster.has_roster():
        is_new = arrival.interview is not arrival.conversation.state
        is_early = bot.config.is_paused and bot.config.study and is_new
        return await _send_notice(bot, arrival, [], "reception.nothing_due") if is_early else None
    await bot.config.reread_study()
    admission, code = _admission_of(arrival), code_in(arrival.text)
    joined = await _join(bot, arrival, code) if code else None
    people = await bot.records.run(people_at, str(arrival.conversation.address))
    admission.is_shared = len(people) > 1
    if joined:
        admission.turned_away, admission.notices, admission.unplaced = False, 0, None
        arrival.said, arrival.command = _NO_ANSWER, "start"
        return await _let_in(bot, arrival, joined, "reception.joined")
    if admission.is_shared:
        return await _find_out_who(bot, arrival, people)
    if people:
        return await _let_in(bot, arrival, people[0])
    admission.asked_who = []
    if code:
        return await _send_notice(bot, arrival, [], "reception.wrong_code")
    was_told, admission.turned_away = admission.turned_away, True
    return Change() if was_told else await _send_notice(bot, arrival, [], "reception.stranger")


async def _join(bot: Runtime, arrival: Arrival, code: str) -> Respondent | None:
    admission = _admission_of(arrival)
    if admission.wrong_codes >= MOST_WRONG_CODES:
        return None
    person = await bot.records.run(link, code, str(arrival.conversation.address), arrival.now)
    admission.wrong_codes += person is None
    return person


async def _let_in(bot: Runtime, arrival: Arrival, person: Respondent, *first: str) -> Change | None:
    admission, state = _admission_of(arrival), arrival.under_way
    admission.asked_who = []
    if state and state.token:
        if state.enrolment and state.enrolment.respondent_id != person.id:
            return await _send_notice(bot, arrival, [person], *first, "reception.in_use")
    elif isinstance(outcome := await interview_due(bot, arrival, person), str):
        return await _send_notice(bot, arrival, [person], *first, outcome)
    elif (state := outcome) is None:
        return Change()
    admission.clear()
    arrival.interview = state
    return None


async def _find_out_who(bot: Runtime, arrival: Arrival, people: list[Respondent]) -> Change | None:
    """Asks a shared phone who is writing, and holds the first message until the answer comes."""
    admission, ids, said = _admission_of(arrival), [person.id for person in people], arrival.said
    # A message that was fetched late may have been sent before the question.
    sent_at, asked_at = arrival.conversation.heard_at or arrival.now, admission.asked_at or arrival.now
    if (
        admission.asked_who == ids
        and sent_at >= asked_at.replace(microsecond=0)
        and (number := notices.chosen(said, people))
    ):
        arrival.said, arrival.command = admission.unplaced or _NO_ANSWER, admission.asked_after
        admission.asked_who, admission.unplaced = [], None
        if number > len(people):
            return await _send_notice(bot, arrival, people, "reception.stranger")
        return await _let_in(bot, arrival, people[number - 1])
    is_wanted = arrival.under_way or arrival.command == "start" or len(people) > notices.MOST_LISTED
    if not (is_wanted or any([await is_due(bot, arrival, person) for person in people])):
        admission.asked_who = []
        return await _send_notice(bot, arrival, people, "reception.nothing_due")
    if not admission.asked_who:
        admission.asked_after, admission.unplaced = arrival.command, said if isinstance(said, Text | Tap) else None
    admission.asked_who, admission.asked_at = ids, arrival.now
    return await _ask_who(bot, arrival, people)


async def _send_notice(bot: Runtime, arrival: Arrival, people: Sequence[Respondent], *keys: str) -> Change:
    """Sends the notice with these wording keys, unless the sender only said thanks or has had too many today."""
    admission, voices, said = _admission_of(arrival), _voices(bot, arrival, people), arrival.said
    thanks = (voice.wording.words("thanks") for voice in voices)
    if people and isinstance(said, Text) and any(each.is_all_of(said.text) for each in thanks):
        return Change()
    admission.notices += 1
    return await _reply(bot, arrival, notices.notice(voices, *keys)) if admission.notices <= MOST_NOTICES else Change()


async def _ask_who(bot: Runtime, arrival: Arrival, people: Sequence[Respondent]) -> Change:
    admission, question = _admission_of(arrival), notices.who_is_writing(_voices(bot, arrival, people), people)
    admission.questions += 1
    return await _reply(bot, arrival, question) if admission.questions <= MOST_QUESTIONS else Change()


async def _reply(bot: Runtime, arrival: Arrival, message: Message) -> Change:
    address = arrival.conversation.address
    if not arrival.under_way and (limit := await bot.limits.barring_limit(address, arrival.now)):
        raise OverLimit(limit)
    return arrival.notice(message)


def _voices(bot: Runtime, arrival: Arrival, people: Sequence[Respondent]) -> list[Voice]:
    state = arrival.conversation.state
    spoken = {state.enrolment.respondent_id: state.language} if state and state.enrolment else {}
    languages = [spoken.get(person.id, person.language) for person in people] or [None]
    return notices.voices(bot.context, arrival.conversation.address.channel, languages)


def _admission_of(arrival: Arrival) -> AdmissionState:
    admission = arrival.conversation.admission = arrival.conversation.admission or AdmissionState()
    admission.start_day(arrival.now)
    return admission


def is_admitted(conversation: Conversation) -> bool:
    state = conversation.state
    return bool(conversation.enumerator or conversation.is_live or (state and state.enrolment))


async def may_reply_to_stranger(bot: Runtime, address: Address, now: datetime) -> bool:
    """Paid replies to people who are not on the roster get only a small share of the day's cap."""
    if address.channel not in PAID_CHANNELS or not await bot.roster.has_roster():
        return True
    if await bot.records.run_if_reachable(people_at, str(address)) or await bot.limits.spend_on_stranger(now):
        return True
    log.warning("A stranger gets no reply: strangers have had their share of DIETCHAT_PAID_MESSAGES_PER_DAY.")
    return False
