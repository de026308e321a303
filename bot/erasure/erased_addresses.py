"""An erased address is not listened to until it sends START."""

from datetime import datetime

from bot.conversation import notices as texts
from bot.conversation.cases import Roll
from bot.conversation.model import Conversation
from bot.conversation.repository import Change
from bot.erasure.eraser import note_for
from bot.erasure.speaking import command_of, reply, text_of
from bot.providers.messages import Incoming
from bot.store.base import Store
from study.privacy.marks import Erasures, mark, opt_in, read_erasures
from study.roster.codes import code_in
from study.roster.people import has_roster


class Silence:
    """It costs an interview under way nothing, and any other address one look at the store."""

    def __init__(self, roll: Roll, store: Store) -> None:
        self._roll = roll
        self._store = store

    async def bars(self, conversation: Conversation, incoming: Incoming, now: datetime) -> bool:
        """Also an earlier message that Twilio's list offers again, as her conversation no longer knows it."""
        address, sent_at = str(conversation.address), incoming.missed_at or now
        if conversation.desk or (conversation.state and not incoming.missed_at) or not await self._is_listed(address):
            return False
        listed = await self._roll.sql(read_erasures, [mark("address", address)])
        if all(sent_at > erasure.at for erasure in listed) and self._is_start(conversation, incoming, now):
            return False
        is_barred = Erasures(listed).covers("address", address, sent_at)
        # It is never committed, but tells a relaying system that she has opted out.
        conversation.stopped_elsewhere |= is_barred
        return is_barred

    async def lift(self, conversation: Conversation, incoming: Incoming, now: datetime) -> Change | None:
        """None leaves her START to begin an interview, where no roster or a new code lets it."""
        address = str(conversation.address)
        if not (self._is_start(conversation, incoming, now) and await self._is_listed(address)):
            return None
        has_returned = await self._roll.sql(opt_in, address)
        if not has_returned or code_in(text_of(incoming.input)) or not await self._roll.sql(has_roster):
            return None
        voices = texts.voices(self._roll.context, conversation.address.channel, [None])
        return reply(conversation, texts.notice(voices, "privacy.returned"), now)

    async def _is_listed(self, address: str) -> bool:
        return bool(await self._store.note(note_for(mark("address", address))))

    def _is_start(self, conversation: Conversation, incoming: Incoming, now: datetime) -> bool:
        return command_of(self._roll.context, conversation, incoming.input, now) == "start"
