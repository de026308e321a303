"""All that the store keeps for one address."""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from bot.conversation.parts import STORED_BY_ALIAS, AdmissionState, Answer, EnumeratorSession, ErasureRequest, StaffChat
from bot.conversation.replies import Replies
from bot.providers.messages import STALE_AFTER, Address, Incoming, Outgoing
from bot.store.archive import encode_event
from bot.store.base import Commit
from bot.store.packing import pack, unpack
from dialogues.engine.messages import Input, Message, Tap, Text, Ticks
from dialogues.engine.state import State, Status
from study.events import StudyEvent
from study.rounds.events import Invitation

KEEP_SECONDS = 30 * 24 * 3600
# Message ids kept to spot duplicates: a sender's default daily limit, as Telegram redelivers for a day.
SEEN_IDS = 500
ENUMERATOR_ALLOWANCE = 10
MOST_HELD = 10


@dataclass(frozen=True)
class Change:
    """What is committed together with the conversation. `entered` is the interview's status, if that is new."""

    events: tuple[StudyEvent, ...] = ()
    outgoing: tuple[Outgoing, ...] = ()
    entered: Status | None = None


class Tally(BaseModel):
    """Counts an address's messages in one clock minute or one day."""

    period: int = 0
    messages: int = 0

    def add(self, period: int) -> int:
        self.messages = self.messages + 1 if period == self.period else 1
        self.period = period
        return self.messages


class AddressHistory(BaseModel):
    """What has come from an address and gone to it. It decodes four times as fast as the whole conversation."""

    model_config = STORED_BY_ALIAS

    version: Literal[1] = 1
    address: Address
    seen: list[str] = []
    heard_at: datetime | None = None
    # The provider of the last exchange, through which replies go.
    provider: str | None = None
    admission: AdmissionState | None = Field(default=None, alias="doorstep")

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        return cls.model_validate_json(unpack(stored))

    @property
    def invitations(self) -> list[Invitation]:
        return self.admission.invitations if self.admission else []

    @property
    def used_at(self) -> datetime | None:
        """When the address last wrote, or was last invited."""
        return max(filter(None, (self.heard_at, *(each.at for each in self.invitations))), default=None)

    def has_seen(self, message_id: str) -> bool:
        return _digest(message_id) in self.seen


class Conversation(AddressHistory):
    """An address points to its current interview. An enumerator's address may also hold parked ones."""

    current: str | None = None
    interviews: dict[str, State] = {}
    minute: Tally = Tally()
    day: Tally = Tally()
    heard: str = ""
    base_url: str | None = None
    replies: Replies | None = None
    idle_turns: int = 0
    # Answers that came too fast, and wait for the next minute.
    held: list[Text | Ticks | Tap] = []
    held_until: float = 0
    # The phone opted out at another of its addresses, or in a conversation that the store has lost.
    stopped_elsewhere: bool = False
    # The phone number, once known, where the address is a WhatsApp user id.
    number: Address | None = None
    # The last answers given to a relaying system, by that system's message ids.
    relayed: dict[str, Answer] = {}
    enumerator: EnumeratorSession | None = Field(default=None, alias="desk")
    erasure: ErasureRequest | None = None
    staff_chat: StaffChat | None = None
    airtime_answers: Tally = Tally()

    def encode(self) -> bytes:
        return pack(self)

    def as_commit(
        self, revision: str, outgoing: Iterable[Outgoing], events: Iterable[StudyEvent] = (), *, discard_unsent: bool
    ) -> Commit:
        return Commit(
            str(self.address),
            revision,
            self.encode(),
            self.keep_seconds,
            self.wake_at,
            tuple(message.model_dump_json().encode() for message in outgoing),
            tuple(map(encode_event, events)),
            discard_unsent,
        )

    @property
    def state(self) -> State | None:
        return self.interviews[self.current] if self.current else None

    @property
    def open_staff_chat(self) -> StaffChat | None:
        """The chat to which the next message belongs. After an invitation or a nudge, it answers that instead."""
        chat = self.staff_chat
        return chat if chat and chat.is_open and all(each.at <= chat.at for each in self.invitations) else None

    @property
    def twins(self) -> list[Address]:
        """The other addresses of this phone."""
        return [self.number, *self.number.twins] if self.number else self.address.twins

    @property
    def stopped_here(self) -> bool:
        return self.state is not None and self.state.status == "stopped"

    @property
    def stopped(self) -> bool:
        return self.stopped_here or self.stopped_elsewhere

    @property
    def is_live(self) -> bool:
        return self.state is not None and self.state.is_live and not self.stopped_elsewhere

    @property
    def wake_at(self) -> float | None:
        times = (
            *(state.expires_at and state.expires_at.timestamp() for state in self.interviews.values()),
            self.held and self.held_until,
            self.replies and (self.replies.held_until or self.replies.again_at),
        )
        return min((time for time in times if time), default=None)

    @property
    def keep_seconds(self) -> int | None:
        """None, which means for ever, if the conversation holds an opt-out or an enumerator's session."""
        return None if self.stopped or self.enumerator else KEEP_SECONDS

    @property
    def allowance(self) -> int:
        """Multiplies the daily message limit, as an enumerator writes for many respondents."""
        return ENUMERATOR_ALLOWANCE if self.enumerator else 1

    def point_at(self, state: State) -> None:
        """Makes `state` the current interview, and drops the previous one, which SQL keeps."""
        self.interviews.pop(self.current or "", None)
        self.interviews[state.id] = state
        self.current = state.id

    def is_last_invitation(self, message_id: str) -> bool:
        """Whether this is the latest invitation, and the address has not written since."""
        last = next(reversed(self.invitations), None)
        return last is not None and last.id == message_id and not (self.heard_at and self.heard_at > last.at)

    def first_sight(self, message_id: str) -> bool:
        if self.has_seen(message_id):
            return False
        self.seen = [*self.seen, _digest(message_id)][-SEEN_IDS * self.allowance :]
        return True

    def hear(self, incoming: Incoming, now: datetime) -> None:
        sent_at = incoming.missed_at or now
        self.heard_at, self.heard = max(sent_at, self.heard_at or sent_at), _digest(repr(incoming.input))
        self.base_url, self.number = incoming.base_url or self.base_url, incoming.other_address or self.number
        self.provider = incoming.provider or self.provider

    def last_heard(self, said: Input) -> bool:
        return self.heard == _digest(repr(said))

    def hold(self, said: Input, now: datetime) -> bool:
        if len(self.held) >= MOST_HELD or not isinstance(said, Text | Tap):
            return False
        if not self.held:
            self.held_until = (now.timestamp() // 60 + 1) * 60
        self.held.append(said)
        return True

    def current_replies(self, now: datetime) -> Replies | None:
        """The last replies, if it would still be right to send them."""
        state, replies = self.state, self.replies
        if state is None or replies is None or self.stopped or state.status == "expired":
            return None
        is_stale = state.expires_at <= now if state.expires_at else now - replies.at > STALE_AFTER
        return None if is_stale else replies

    def send_again(self, now: datetime) -> tuple[Outgoing, ...]:
        if self.replies:
            self.replies.again()
        replies = self.current_replies(now)
        return replies.outgoing(self.address, self.base_url, now) if replies else ()

    def notice(self, message: Message, now: datetime, interview_id: str = "") -> Change:
        """Sends a message outside any interview. Neither it nor the message it answers reaches a transcript."""
        replies = Replies(turn=uuid.uuid4().hex, interview_id=interview_id, at=now, messages=(message,))
        return Change(outgoing=replies.outgoing(self.address, self.base_url, now))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
