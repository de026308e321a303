"""The stage that answers a question about airtime, and takes to the inbox what is meant for staff."""

import uuid
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection

from bot.conversation.arrival import Arrival
from bot.conversation.model import Change
from bot.conversation.parts import StaffChat
from bot.errors import OverLimit
from bot.outbound.limits import DAY
from bot.runtime import Runtime
from bot.support.airtime import airtime_news
from bot.support.reading import Topic, gives_phone_number, request_in
from bot.support.staff_chat import (
    BACK_TOKEN,
    entry_in,
    has_survey_waiting,
    take_over,
    with_open_question,
    with_way_back,
)
from dialogues.engine.messages import Attachment, Edit, Message, Tap, Text, Ticks
from dialogues.reading.phrases import tidied, words_of
from study.roster.lookup import holders
from study.roster.people import Respondent, find_respondent

# Per address and day, so that two bots cannot keep each other talking.
MOST_ANSWERS = 10
# How often someone who writes to staff is told where the message went.
REMIND_AFTER = timedelta(hours=1)
# English commands work in every language.
_RESUME = Text("continue")


async def answer_support_request(bot: Runtime, arrival: Arrival) -> Change | None:
    """None passes the message on, usually with no I/O."""
    conversation = arrival.conversation
    if conversation.enumerator:
        return None
    chat = conversation.open_staff_chat
    if conversation.staff_chat and _is_back_button(bot, arrival, conversation.staff_chat):
        arrival.said, arrival.command = _RESUME, "resume"
    if chat and (arrival.incoming.missed_at or arrival.now) < chat.began_at.replace(microsecond=0):
        # It was sent before the chat, and so was meant for the interview.
        return None
    if chat and _goes_back(bot, arrival):
        chat.is_open = False
        return None
    if chat:
        return _pass_on(bot, arrival, chat)
    if arrival.command or conversation.stopped:
        return None
    request = request_in(bot.context, arrival.interview, arrival.text, may_be_answer=conversation.is_live)
    request = request or _number_for_staff(arrival)
    if request is None or not await bot.limits.may_answer(conversation):
        return None
    _require_room(arrival)
    topic, found_in = request
    people = await _who_may_be_writing(bot, arrival)
    language = _language(arrival, people) or found_in
    if topic == "person":
        return _begin_chat(bot, arrival, people, language)
    if conversation.airtime_answers.add(int(arrival.now.timestamp() // DAY)) > MOST_ANSWERS:
        return None if conversation.is_live else Change()
    return await _tell_of_airtime(bot, arrival, people, language)


def _number_for_staff(arrival: Arrival) -> tuple[Topic, str] | None:
    """A phone number sent after an interview goes to staff, who may need it to pay.

    While a shared phone is asked who is writing, the digits may be an id instead.
    """
    state, admission = arrival.conversation.state, arrival.conversation.admission
    if state and state.is_finished and not (admission and admission.asked_who):
        return ("person", state.language) if gives_phone_number(arrival.text, state.country) else None
    return None


def _is_back_button(bot: Runtime, arrival: Arrival, chat: StaffChat) -> bool:
    label = bot.context.voice(chat.language, arrival.conversation.address.channel).say("staff.back")
    return arrival.said == Tap(BACK_TOKEN, 1) or words_of(arrival.text) == words_of(label)


def _goes_back(bot: Runtime, arrival: Arrival) -> bool:
    """A button of the interview is plainly an answer. Typed words are not, however much they look like one."""
    conversation = arrival.conversation
    # An invitation asks for a greeting.
    if arrival.command == "greeting" and not conversation.is_live:
        return has_survey_waiting(conversation, bot.config)
    return isinstance(arrival.said, Tap | Ticks) or arrival.command in ("resume", "start")


def _begin_chat(bot: Runtime, arrival: Arrival, people: list[Respondent], language: str) -> Change:
    conversation, now = arrival.conversation, arrival.now
    earlier, person = conversation.staff_chat, people[0].id if len(people) == 1 else None
    thread = earlier.thread if earlier and earlier.respondent_id == person else uuid.uuid4().hex
    chat = StaffChat(thread=thread, respondent_id=person, language=language, began_at=now, at=now)
    take_over(conversation, chat, now)
    voice = bot.context.voice(language, conversation.address.channel)
    told = arrival.notice(with_way_back(voice, voice.say("staff.asked")))
    return replace(told, events=(entry_in(conversation, chat, "message", tidied(arrival.text), now),))


def _pass_on(bot: Runtime, arrival: Arrival, chat: StaffChat) -> Change:
    _require_room(arrival)
    conversation, said, now = arrival.conversation, arrival.said, arrival.now
    text = tidied(said.text) if isinstance(said, Text | Edit) else ""
    entry = entry_in(conversation, chat, "attachment" if isinstance(said, Attachment) else "message", text, now)
    chat.at, voice = now, bot.context.voice(chat.language, conversation.address.channel)
    # Where replies go back in the response, as on the web page, silence would look like a fault.
    if chat.reminded_at and now < chat.reminded_at + REMIND_AFTER and bot.providers.for_address(conversation.address):
        return Change((entry,))
    chat.reminded_at = now
    return replace(arrival.notice(with_way_back(voice, voice.say("staff.passed_on"))), events=(entry,))


async def _tell_of_airtime(bot: Runtime, arrival: Arrival, people: list[Respondent], language: str) -> Change:
    conversation = arrival.conversation
    voice = bot.context.voice(language, conversation.address.channel)
    if await bot.roster.has_roster():
        text = await bot.records.run(airtime_news, bot.config, voice, people, conversation.state)
    else:
        text = voice.say("airtime.none")
    # On a shared phone, the open question may be another person's.
    return arrival.notice(
        Message(text) if arrival.needs_admission else with_open_question(conversation, text, arrival.now)
    )


def _require_room(arrival: Arrival) -> None:
    if arrival.limit:
        raise OverLimit(arrival.limit)


async def _who_may_be_writing(bot: Runtime, arrival: Arrival) -> list[Respondent]:
    if not await bot.roster.has_roster():
        return []
    enrolment = None if arrival.needs_admission else arrival.interview.enrolment
    id = enrolment.respondent_id if enrolment else None
    return await bot.records.run(_people, id, str(arrival.conversation.address))


def _people(connection: Connection, id: str | None, address: str) -> list[Respondent]:
    ids = [id] if id else holders(connection, address)
    return [person for each in ids if (person := find_respondent(connection, each))]


def _language(arrival: Arrival, people: list[Respondent]) -> str | None:
    if arrival.interview.language_chosen:
        return arrival.interview.language
    return people[0].language if len(people) == 1 else None
