"""What the bot adds to a chat between a respondent and staff, and how the chat hands back to the interview."""

import uuid
from dataclasses import replace
from datetime import datetime

from bot.config.configuration import Configuration
from bot.conversation.model import Conversation
from bot.conversation.parts import StaffChat
from dialogues.engine.messages import Message, Option
from dialogues.engine.question import lines
from dialogues.wording.voice import Voice
from study.inbox import InboxEntry, Kind

BACK_TOKEN = "back"


def entry_in(conversation: Conversation, chat: StaffChat, kind: Kind, text: str, now: datetime) -> InboxEntry:
    about = {"thread": chat.thread, "address": str(conversation.address), "respondent_id": chat.respondent_id}
    return InboxEntry.model_validate(about | {"id": uuid.uuid4().hex, "at": now, "kind": kind, "text": text})


def take_over(conversation: Conversation, chat: StaffChat, now: datetime) -> None:
    """From now the respondent's messages are for staff, so no question may be sent again or wait for a YES."""
    if conversation.open_staff_chat is not chat:
        chat.began_at, chat.reminded_at = now, None
    chat.is_open, chat.at = True, now
    conversation.staff_chat, conversation.erasure = chat, None
    if conversation.replies:
        conversation.replies.again()


def has_survey_waiting(conversation: Conversation, config: Configuration) -> bool:
    """Whether there is an interview to go on with, or one to begin."""
    state = conversation.state
    if conversation.is_live or any(not state or each.at > state.updated_at for each in conversation.invitations):
        return True
    return state.status == "expired" if state else not config.has_rounds


def with_way_back(voice: Voice, text: str) -> Message:
    back = Option(1, voice.say("staff.back"))
    return Message(lines(text, voice.say("staff.way_back")), (back,), listed=False, token=BACK_TOKEN)


def with_open_question(conversation: Conversation, text: str, now: datetime) -> Message:
    """The text, followed by the interview's open question if there is one. That question is then not sent by itself."""
    if not (conversation.is_live and (replies := conversation.current_replies(now))):
        return Message(text)
    replies.again()
    question = replies.messages[-1]
    return replace(question, text=lines(text, question.text))
