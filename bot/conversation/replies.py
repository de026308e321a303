"""The last replies to an address, kept so that they can be sent again."""

from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel

from bot.providers.messages import Address, Outgoing
from bot.providers.render import parse_payload, render, render_typed
from dialogues.engine.messages import Message, Tap


class Replies(BaseModel):
    """Each sending of the replies is a round. A message's id is `turn-round-part`."""

    turn: str
    interview_id: str
    at: datetime
    messages: tuple[Message, ...]
    round: int = 0
    delivered: list[str] = []
    # When the next round is due, for which failed messages, and whether it goes without picture and buttons.
    again_at: float | None = None
    again_for: list[str] = []
    plain: bool = False
    # The replies wait until then, in case the respondent is still typing. More text continues the last message.
    held_until: float | None = None
    # WhatsApp refused the replies, so they wait until the respondent writes.
    unseen: bool = False

    def include(self, message_id: str) -> bool:
        return message_id.startswith(f"{self.turn}-")

    def last_sent(self, message_id: str) -> bool:
        return message_id.startswith(f"{self.turn}-{self.round}-")

    def tap_for(self, text: str) -> Tap | None:
        """The button that `text` names. Twilio lists a past tap as its label, perhaps with its description below."""
        buttons = [button for m in self.messages for part in render("whatsapp", m) for button in part.buttons]
        label, _, description = text.partition("\n")
        named = [
            b for b in buttons if b.label == label and description in ("", b.description, b.payload.split(":")[-1])
        ]
        return parse_payload(named[0].payload) if len(named) == 1 else None

    def again(self) -> None:
        self.round += self.held_until is None
        self.held_until = None
        self.again_at, self.again_for, self.unseen = None, [], False

    def note_delivery(self, message_id: str) -> None:
        self.delivered.append(message_id)
        if set(self.again_for) <= set(self.delivered):
            self.again_at = None

    def outgoing(self, address: Address, base_url: str | None, now: datetime) -> tuple[Outgoing, ...]:
        channel = address.channel
        parts = [
            (message, part)
            for message in self.messages
            for part in (
                render_typed(channel, replace(message, picture=None)) if self.plain else render(channel, message)
            )
        ]
        return tuple(
            Outgoing(
                id=f"{self.turn}-{self.round}-{number}",
                address=address,
                interview_id=self.interview_id,
                queued_at=now,
                content=part,
                typed=render_typed(channel, message) if channel == "whatsapp" and part.buttons else (),
                base_url=base_url,
            )
            for number, (message, part) in enumerate(parts)
        )
