"""Sending through a generic gateway, and the URLs that it calls with messages and delivery reports."""

import logging
import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from ipaddress import ip_address

from fastapi import APIRouter, HTTPException, Request, Response

from bot.config.findings import Finding, ok, warning
from bot.config.settings import Settings
from bot.providers.base import revealed
from bot.providers.generic.settings import GenericSettings
from bot.providers.generic.templates import CONTENT_TYPES, SAMPLE, Sms, fill, fill_url
from bot.providers.generic.webhook import MessageIds, outcome_of, read_fields
from bot.providers.messages import STALE_AFTER, Address, Incoming, OptedOut, Outgoing, Refused
from bot.providers.requests import require_secret
from bot.providers.sms import address_of, check_secret, in_parts, input_of, is_in, key_of
from bot.providers.sms_gateway import SmsGateway
from dialogues.engine.messages import OptOut

log = logging.getLogger(__name__)

# Of a person's national number. A sender with fewer is a name or a short code.
FEWEST_DIGITS = 7


class Generic(SmsGateway[GenericSettings]):
    name = "generic"
    title = "Gateway"
    url_setting = "DIETCHAT_GENERIC_URL"
    settings_model = GenericSettings

    def __init__(self, own: GenericSettings, settings: Settings) -> None:
        super().__init__(own, settings)
        self.sends_receipts = bool(settings.public_url) and "report_url" in own.placeholders
        self._ids = MessageIds(own)

    @property
    def is_two_way(self) -> bool:
        return self.own.generic_carries_replies and super().is_two_way

    def serves(self, address: Address) -> bool:
        countries = self.own.generic_countries
        return super().serves(address) and (not countries or is_in(countries, address))

    def routes(self) -> APIRouter:
        """Each answers with an empty body, as Kannel would text anything else to the respondent."""
        router = APIRouter()
        router.add_api_route("/generic/{secret}", self._message, methods=["GET", "POST"])
        router.add_api_route("/generic/{secret}/report", self._report, methods=["GET", "POST"])
        return router

    async def _message(self, secret: str, request: Request) -> Response:
        own = self.own
        require_secret(secret, revealed(own.generic_secret))
        fields = await read_fields(request, own.generic_text_field)
        if own.generic_from_field not in fields or own.generic_text_field not in fields:
            advice = "See DIETCHAT_GENERIC_FROM_FIELD and DIETCHAT_GENERIC_TEXT_FIELD."
            log.warning("A message from the gateway lacks its sender or its text. %s", advice)
            raise HTTPException(400, f"Send one message, with {own.generic_from_field} and {own.generic_text_field}.")
        if address := self._address(fields[own.generic_from_field]):
            await self.receive(Incoming(address, self._ids.of(fields), input_of(fields[own.generic_text_field])))
        return Response()

    async def _report(self, secret: str, request: Request) -> Response:
        require_secret(secret, revealed(self.own.generic_secret))
        fields = await read_fields(request, "")
        address, status = self._address(fields.get("phone", "")), fields.get("status", "").lower()
        key, _, earlier_part = fields.get("message", "").partition("-")
        if address and status == "stopped":
            await self.receive(Incoming(address, uuid.uuid4().hex, OptOut()))
        # A message fails with any of its parts, but succeeds only with the last.
        elif address and (outcome := outcome_of(status)) and not (earlier_part and isinstance(outcome, str)):
            await self.receive_report(address, key, outcome)
        return Response()

    def _address(self, written: str) -> Address | None:
        """Raises HTTP 400 for a long number that cannot be placed, so that no answer is acknowledged and dropped."""
        address = address_of(written, self.own.generic_countries or set(filter(None, [self.settings.country])))
        if address is None and sum(map(str.isdecimal, written)) >= FEWEST_DIGITS:
            log.warning("The gateway gave a number of no known country. See DIETCHAT_GENERIC_COUNTRIES.")
            raise HTTPException(400, "The number needs its country code.")
        return address

    async def send(self, outgoing: Outgoing) -> None:
        key, parts = key_of(outgoing), in_parts(outgoing.content.text, self.own.generic_segments)
        store, progress = self.host.store, f"parts-sent:{key}"
        if self.sends_receipts:
            await self.remember_sent(key, outgoing)
        # A new attempt goes on after the parts that the gateway has already accepted.
        done = int(await store.note(progress) or 0) if len(parts) > 1 else 0
        for number, text in enumerate(parts[done:], done + 1):
            is_last = number == len(parts)
            await self._send_part(key if is_last else f"{key}-{number}", outgoing.address.id, text)
            if not is_last:
                await store.put_note(progress, str(number), int(STALE_AFTER.total_seconds()))

    async def _send_part(self, id: str, to: str, text: str) -> None:
        own, body = self.own, None
        sms = Sms(id, own.senders["sms"], to, text, self._report_url(id, to))
        headers = {name.title(): fill(value, "form", sms) for name, value in own.headers.items()}
        if own.generic_body:
            body = fill(own.generic_body.get_secret_value(), own.generic_content_type, sms).encode()
            headers.setdefault("Content-Type", CONTENT_TYPES[own.generic_content_type])
        url = fill_url(revealed(own.generic_url), sms)
        reply = await self.http.request(own.method, url, headers=headers, data=body)
        # The answer is never logged, as it can quote the request.
        answer = reply.body.decode(errors="replace")
        if own.generic_opted_out_text and own.generic_opted_out_text in answer:
            raise OptedOut(f"{self.title}: the sender is blocked")
        if not reply.is_success:
            raise self.http.error_for(reply)
        if (own.generic_success_text or "") not in answer:
            raise Refused(f"{self.title}: its answer lacks DIETCHAT_GENERIC_SUCCESS_TEXT")

    def _report_url(self, id: str, to: str) -> str:
        """Kannel puts the status in place of %d, and reads any other % as a code too, so the + is written as 00."""
        if not self.sends_receipts:
            return ""
        route = f"{self.settings.public_url}/webhooks/generic/{revealed(self.own.generic_secret)}/report"
        return f"{route}?message={id}&phone=00{to.removeprefix('+')}&status=%d"

    async def findings(self) -> AsyncIterator[Finding]:
        for finding in check_secret("DIETCHAT_GENERIC_SECRET", self.own.generic_secret):
            yield finding
        if "report_url" in self.own.placeholders and not self.sends_receipts:
            yield warning("No delivery reports can come, as {{report_url}} is empty.", "Set DIETCHAT_PUBLIC_URL.")
        origin = fill_url(revealed(self.own.generic_url), SAMPLE).origin()
        if origin.scheme != "https" and not _is_local(origin.host or ""):
            message = "DIETCHAT_GENERIC_URL is not HTTPS, so its password and the messages would travel unencrypted."
            yield warning(message, "Ask for an https:// address, or reach the gateway through a VPN.")
        await self.http.request("GET", origin)
        yield ok(f"The gateway at {origin.host} answers. Only sending an SMS can test its login and your templates.")


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_private
    return "." not in host
