"""Staff's side of the inbox: replying within the channel's rules, and closing a thread."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from bot.conversation.model import Change, Conversation
from bot.conversation.parts import StaffChat
from bot.conversation.replies import Replies
from bot.providers.messages import Address
from bot.runtime import Runtime
from bot.store.archive import archive_waiting
from bot.store.records import in_thread
from bot.support.staff_chat import entry_in, has_survey_waiting, take_over, with_open_question, with_way_back
from dialogues.engine.messages import Message
from dialogues.reading.phrases import tidied
from study.inbox import InboxEntry, Kind, Thread, read_thread
from study.rounds.reading import read_cases
from study.rounds.timing import WHATSAPP_WINDOW
from study.saving import save_events

# With the bot's own lines, a reply fits one message on every channel.
LONGEST_REPLY = 800


class NotDone(Exception):
    """The thread's page has a text for each reason."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


async def current_thread(bot: Runtime, id: str) -> Thread | None:
    """The thread with all that has been written so far. None if there is none, as after an erasure."""
    await archive_waiting(bot.store, bot.database)
    return await bot.records.run(read_thread, id)


async def obstacle_to_reply(bot: Runtime, thread: Thread) -> str | None:
    return await _obstacle(bot, thread, await bot.conversations.load(thread.address), bot.clock())


async def reply(bot: Runtime, thread: Thread, seen: str, author: str, typed: str) -> None:
    """Queues the reply. The respondent's next messages then come to the inbox."""
    if not (text := tidied(typed.replace("\r\n", "\n"))) or len(text) > LONGEST_REPLY:
        raise NotDone("too_long" if text else "empty")

    def send(conversation: Conversation, chat: StaffChat, entry: InboxEntry, obstacle: str | None) -> Change:
        if obstacle:
            raise NotDone(obstacle)
        take_over(conversation, chat, entry.at)
        voice = bot.context.voice(chat.language, conversation.address.channel)
        said = voice.say("staff.reply", text=text)
        message = with_way_back(voice, said) if has_survey_waiting(conversation, bot.config) else Message(said)
        replies = Replies(turn=entry.id, interview_id="", at=entry.at, messages=(message,))
        return Change(outgoing=replies.outgoing(conversation.address, conversation.base_url, entry.at))

    await _commit_entry(bot, thread, seen, "reply", author, text, send)


async def close(bot: Runtime, thread: Thread, seen: str, author: str) -> None:
    """Ends the chat. An interview that was waiting gets its question again, now or when the respondent next writes."""

    def hand_back(conversation: Conversation, chat: StaffChat, entry: InboxEntry, obstacle: str | None) -> Change:
        if conversation.open_staff_chat is not chat:
            return Change()
        chat.is_open = False
        if not (conversation.is_live and conversation.replies):
            return Change()
        if obstacle:
            conversation.replies.unseen = True
            return Change()
        text = bot.context.voice(chat.language, conversation.address.channel).say("staff.closed")
        return conversation.notice(with_open_question(conversation, text, entry.at), entry.at)

    await _commit_entry(bot, thread, seen, "closed", author, "", hand_back)


async def _commit_entry(
    bot: Runtime,
    thread: Thread,
    seen: str,
    kind: Kind,
    author: str,
    text: str,
    act: Callable[[Conversation, StaffChat, InboxEntry, str | None], Change],
) -> None:
    """Commits an entry together with what `act` does. `seen` is the number of entries that the author has read."""
    if seen != str(len(thread.entries)):
        raise NotDone("changed")
    entries: list[InboxEntry] = []

    async def decide(conversation: Conversation, now: datetime) -> Change | None:
        obstacle, chat = await _obstacle(bot, thread, conversation, now), conversation.staff_chat
        # A form that is sent twice acts once.
        if not conversation.first_sight(f"inbox:{thread.id}:{seen}"):
            raise NotDone("changed")
        if chat is None or chat.thread != thread.id:
            language = conversation.state.language if conversation.state else ""
            about = {"thread": thread.id, "respondent_id": thread.respondent_id, "language": language}
            chat = StaffChat.model_validate(about | {"began_at": now, "at": now})
        entries[:] = [entry_in(conversation, chat, kind, text, now).model_copy(update={"author": author})]
        change = replace(act(conversation, chat, entries[0], obstacle), events=tuple(entries))
        # With no stored conversation there is nothing to hand back, and none is made.
        return change if conversation.heard_at else None

    await bot.conversations.change(thread.address, decide, Address.parse(thread.address))
    await in_thread(save_events, bot.database, entries)


async def _obstacle(bot: Runtime, thread: Thread, conversation: Conversation | None, now: datetime) -> str | None:
    address = Address.parse(thread.address)
    cases = await bot.records.run(read_cases, [thread.respondent_id or ""])
    if (conversation and conversation.stopped) or any(case.objection == "opted_out" for case in cases):
        return "stopped"
    if bot.providers.for_address(address) is None:
        return "no_channel"
    if conversation is None or conversation.heard_at is None or conversation.enumerator:
        return "too_old"
    if address.channel == "whatsapp" and now >= conversation.heard_at + WHATSAPP_WINDOW:
        return "window_closed"
    return await bot.limits.barring_limit(address, now)
