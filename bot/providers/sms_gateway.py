"""The base of the providers that carry only SMS, and are called over plain HTTP."""

import asyncio
import json
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterable
from typing import ClassVar

from bot.config.findings import Finding
from bot.config.settings import Settings
from bot.providers.base import Own, Provider
from bot.providers.http import Http, all_findings
from bot.providers.messages import Address, Outgoing, Receipt, SendError
from bot.providers.sms import is_abroad, is_name
from dialogues.engine.messages import Channel
from study.events import DeliveryStatus

REPORTS_COME_WITHIN_SECONDS = 3 * 24 * 3600


class SmsGateway(Provider[Own]):
    # What errors and the doctor call it.
    title: ClassVar[str]
    # The setting that says where it is.
    url_setting: ClassVar[str]

    def __init__(self, own: Own, settings: Settings) -> None:
        super().__init__(own, settings)
        self.http = Http(self.title)

    @property
    def is_two_way(self) -> bool:
        return not is_name(self.own.senders["sms"])

    def carries_replies(self, address: Address) -> bool:
        return self.is_two_way and not is_abroad(self.own.senders["sms"], address)

    async def public_name(self, channel: Channel) -> str | None:
        return self.own.senders[channel] if self.is_two_way else None

    async def close(self) -> None:
        await self.http.close()

    def check(self) -> Iterable[Finding]:
        return asyncio.run(all_findings(self.http, self.findings(), self.url_setting))

    @abstractmethod
    def findings(self) -> AsyncIterator[Finding]:
        """The doctor's checks, which may let a TryLater through."""

    async def remember_sent(self, their_id: str, outgoing: Outgoing) -> None:
        """Notes our ids of the message and its interview, as a report names it only by the gateway's."""
        ours = json.dumps([outgoing.id, outgoing.interview_id])
        await self.host.store.put_note(f"sent:{self.name}:{their_id}", ours, REPORTS_COME_WITHIN_SECONDS)

    async def receive_report(self, address: Address, their_id: str, outcome: DeliveryStatus | SendError) -> None:
        """Hands the bot a receipt. Its ids are empty for a message that `remember_sent` does not know."""
        message_id, interview_id = json.loads(await self.host.store.note(f"sent:{self.name}:{their_id}") or '["", ""]')
        if isinstance(outcome, SendError):
            await self.host.receive_receipt(Receipt(address, message_id, interview_id, "failed", outcome))
        else:
            await self.host.receive_receipt(Receipt(address, message_id, interview_id, outcome, None))
