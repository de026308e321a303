"""Sending through the phone, its webhook, and registering that webhook with the app."""

import asyncio
import json
import logging
from collections import Counter
from collections.abc import AsyncIterator
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, TypeAdapter, ValidationError

from bot.config.findings import Finding, fault, ok, warning
from bot.providers.android.settings import AndroidSettings
from bot.providers.android.webhook import EVENTS, RECEIVED, Event, require_signature
from bot.providers.base import Host, revealed
from bot.providers.http import Reply
from bot.providers.messages import STALE_AFTER, Address, Incoming, Outgoing, SendError, TryLater
from bot.providers.requests import read_body
from bot.providers.sms import address_of, input_of, key_of
from bot.providers.sms_gateway import SmsGateway

log = logging.getLogger(__name__)

REGISTER_AGAIN_SECONDS = 30
SHORTEST_TTL = 5
# The app calls no other kind of URL.
CALLABLE = ("https://", "http://127.0.0.1")


class Registration(BaseModel):
    url: str
    event: str


class Android(SmsGateway[AndroidSettings]):
    name = "android"
    title = "Android"
    url_setting = "DIETCHAT_ANDROID_URL"
    settings_model = AndroidSettings

    @property
    def webhook_url(self) -> str | None:
        public_url = self.settings.public_url
        return f"{public_url}/webhooks/android" if public_url and public_url.startswith(CALLABLE) else None

    def serves(self, address: Address) -> bool:
        return super().serves(address) and address.country == self.own.country

    def start(self, host: Host) -> None:
        super().start(host)
        if self.webhook_url:
            host.jobs.start(self._register())

    def routes(self) -> APIRouter:
        router = APIRouter()
        router.post("/android")(self._webhook)
        return router

    async def _webhook(self, request: Request) -> Response:
        body = await read_body(request)
        require_signature(request.headers, body, revealed(self.own.android_signing_key), self.host.clock())
        try:
            # Unlike pydantic's parser, this one accepts half an emoji.
            event = Event.model_validate(json.loads(body))
        except ValueError:
            # An error would only bring the same webhook back for two days.
            log.warning("A webhook from the Android gateway could not be read, and was ignored")
            return Response()
        address = address_of(event.other_party, [self.own.country])
        if address and event.event == RECEIVED:
            await self.receive(Incoming(address, event.id, input_of(event.payload.message or "")))
        elif address and (outcome := event.outcome):
            await self.receive_report(address, event.payload.message_id or "", outcome)
        return Response()

    async def send(self, outgoing: Outgoing) -> None:
        key = key_of(outgoing)
        # Without a ttl, a phone that was off would ask about "yesterday" days later.
        ttl = outgoing.valid_seconds or int((outgoing.queued_at + STALE_AFTER - self.host.clock()).total_seconds())
        message = {"id": key, "textMessage": {"text": outgoing.content.text}, "phoneNumbers": [outgoing.address.id]}
        await self.remember_sent(key, outgoing)
        reply = await self._call("POST", "/messages", message | {"ttl": max(ttl, SHORTEST_TTL)})
        # A conflict means that an earlier attempt got through.
        if not (reply.is_success or reply.status == HTTPStatus.CONFLICT):
            raise self.http.error_for(reply)

    async def findings(self) -> AsyncIterator[Finding]:
        reply = await self._call("GET", "/webhooks")
        if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            fix = "Copy DIETCHAT_ANDROID_USERNAME and DIETCHAT_ANDROID_PASSWORD again from the app."
            yield fault("The Android gateway refuses the login.", fix)
            return
        registered = self._registered(reply)
        yield ok(f"The login works. It writes to numbers in {self.own.country}.")
        if not self.webhook_url:
            yield warning("The bot cannot tell the phone where to pass messages.", "Set an HTTPS DIETCHAT_PUBLIC_URL.")
        elif registered[RECEIVED] > 1:
            message = "The webhook is registered more than once, so each answer would count twice."
            yield fault(message, f"Delete all but one {RECEIVED} webhook through the app's API.")
        elif not registered.keys() >= set(EVENTS):
            yield warning("The webhooks are not set yet.", "The running bot sets them, so check again soon.")
        else:
            yield ok(f"The webhook is {self.webhook_url}.")

    async def _register(self) -> None:
        while True:
            try:
                registered = self._registered(await self._call("GET", "/webhooks"))
                for event in (event for event in EVENTS if not registered[event]):
                    # A fixed id replaces the registration of another worker, or of an earlier public URL.
                    webhook = {"id": f"dietchat-{event.partition(':')[2]}", "url": self.webhook_url, "event": event}
                    if not (reply := await self._call("POST", "/webhooks", webhook)).is_success:
                        raise self.http.error_for(reply)
                return
            except SendError as error:
                log.warning("The Android gateway's webhooks are not set yet (%s)", error)
                await asyncio.sleep(REGISTER_AGAIN_SECONDS)

    def _registered(self, reply: Reply) -> Counter[str]:
        """How many times each event is registered for this bot, by the app's list."""
        try:
            listed = TypeAdapter(list[Registration]).validate_json(reply.body)
        except ValidationError:
            raise TryLater(f"{self.title}: HTTP {reply.status}") from None
        return Counter(each.event for each in listed if each.url == self.webhook_url)

    async def _call(self, method: str, path: str, body: object = None) -> Reply:
        return await self.http.request(method, self.own.android_url + path, headers=self.own.headers, json=body)
