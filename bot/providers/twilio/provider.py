"""Sends SMS and WhatsApp messages through Twilio."""

import asyncio
import json
import logging
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from aiohttp import ClientError
from twilio.base.exceptions import TwilioRestException
from twilio.http.async_http_client import AsyncTwilioHttpClient
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from bot.config.settings import Settings
from bot.providers.messages import Address, Incoming, Outgoing, Refused, TemplateUnusable, TryLater
from bot.providers.twilio.errors import send_error
from bot.providers.twilio.menus import Templates, menu_of
from bot.providers.twilio.webhook import missed_message
from bot.store.base import Store
from dialogues.engine.messages import Channel

log = logging.getLogger(__name__)

NOT_FOUND = 20404
TEMPLATE_TIMEOUT = 5
LIST_TIMEOUT = 20
LONGEST_VALIDITY = 36_000
# The SDK reads a page in one go, while webhooks wait.
PAGE_SIZE = 200
SECOND = timedelta(seconds=1)


class CannotList(Exception):
    pass


class TooManyToList(CannotList):
    """Twilio lists the newest first, so a full list lacks the oldest."""


class Twilio:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._http = AsyncTwilioHttpClient()
        self._blocking_http = TwilioHttpClient(timeout=TEMPLATE_TIMEOUT)
        self._messages = twilio_client(settings, self._http).messages
        self._templates = Templates(twilio_client(settings, self._blocking_http), store)
        self._senders = settings.twilio_senders
        self._public_url = settings.public_url

    async def send(self, outgoing: Outgoing) -> None:
        content = outgoing.content
        if outgoing.template:
            variables = {"content_variables": outgoing.variables} if outgoing.variables else {}
            await self._create(outgoing, content_sid=outgoing.template, **variables)
        elif content.buttons:
            if not await self._send_menu(outgoing):
                for part in outgoing.typed:
                    await self._create(outgoing, body=part.text)
        elif not (content.picture and outgoing.base_url and await self._send_picture(outgoing)):
            await self._create(outgoing, body=content.text)

    async def received(self, channel: Channel, since: datetime, until: datetime, most: int) -> list[Incoming]:
        """The messages to us in those seconds, oldest first."""
        ours, first = _written(channel, self._senders[channel]), since.replace(microsecond=0)
        span = {"date_sent_after": first.astimezone(UTC) - SECOND, "date_sent_before": until.astimezone(UTC) + SECOND}
        try:
            async with asyncio.timeout(LIST_TIMEOUT):
                listed = await self._messages.list_async(to=ours, limit=most, page_size=PAGE_SIZE, **span)
            dated = [(m.date_sent or m.date_created, m) for m in listed if m.direction == "inbound" and m.to == ours]
            if len(listed) >= most and all(first - SECOND <= at <= until + SECOND for at, _ in dated):
                raise TooManyToList
            # Within one second, only the list's own order tells which came first.
            wanted = sorted(((at, m) for at, m in reversed(dated) if first <= at <= until), key=lambda pair: pair[0])
            return [missed_message(m.from_, m.sid, m.body or "", at, self._public_url) for at, m in wanted]
        except TooManyToList:
            raise
        except Exception as error:
            # The SDK raises all sorts on an answer that is no list.
            raise CannotList(getattr(error, "status", None) or type(error).__name__) from None

    async def has_written_to(self, address: Address, since: datetime, until: datetime) -> bool:
        """Whether anyone has, from our sender."""
        ours, hers = (_written(address.channel, id) for id in (self._senders[address.channel], address.id))
        span = {"date_sent_after": since.astimezone(UTC), "date_sent_before": until.astimezone(UTC) + SECOND}
        try:
            async with asyncio.timeout(LIST_TIMEOUT):
                listed = await self._messages.list_async(from_=ours, to=hers, limit=1, **span)
            return any(message.direction != "inbound" and message.to == hers for message in listed)
        except Exception as error:
            raise CannotList(getattr(error, "status", None) or type(error).__name__) from None

    async def close(self) -> None:
        await self._http.close()
        self._blocking_http.session.close()

    async def _send_picture(self, outgoing: Outgoing) -> bool:
        url = f"{outgoing.base_url}/pictures/{outgoing.content.picture}.jpg"
        try:
            await self._create(outgoing, body=outgoing.content.text, media_url=[url])
        except Refused as error:
            log.warning("The picture at %s was refused, so the question goes without it (%s)", url, error)
            return False
        return True

    async def _send_menu(self, outgoing: Outgoing) -> bool:
        menu = menu_of(outgoing.content)
        sid = await self._templates.sid_of(menu)
        if sid is None:
            return False
        try:
            await self._create(outgoing, content_sid=sid, content_variables=json.dumps(menu.variables))
        except Refused as error:
            log.warning("A WhatsApp menu was refused, and goes out as numbered text (%s)", error)
            if isinstance(error, TemplateUnusable) or error.code == NOT_FOUND:
                await self._templates.discard(menu)
            return False
        return True

    async def _create(self, outgoing: Outgoing, **fields: object) -> None:
        channel = outgoing.address.channel
        to, sender = _written(channel, outgoing.address.id), _written(channel, self._senders[channel])
        # Twilio refuses the whole message if the callback's host has an underscore.
        if outgoing.base_url and "_" not in urlsplit(outgoing.base_url).netloc:
            query = f"message={outgoing.id}&interview={outgoing.interview_id}"
            query += f"&template={outgoing.template}" if outgoing.template else ""
            fields["status_callback"] = f"{outgoing.base_url}/webhooks/twilio?{query}"
        if outgoing.valid_seconds:
            fields["validity_period"] = min(outgoing.valid_seconds, LONGEST_VALIDITY)
        try:
            await self._messages.create_async(to=to, from_=sender, **fields)
        except TwilioRestException as error:
            raise send_error(error.code, error.status) from None
        except (ClientError, OSError) as error:
            raise TryLater(f"Twilio: {type(error).__name__}") from None


def _written(channel: Channel, number: str) -> str:
    return f"whatsapp:{number}" if channel == "whatsapp" else number


def twilio_client(settings: Settings, http_client: object) -> Client:
    assert settings.twilio_auth_token
    client = Client(settings.twilio_account_sid, settings.twilio_auth_token.get_secret_value(), http_client=http_client)
    if settings.twilio_api_url:
        # TWILIO_REGION or TWILIO_EDGE in the environment would rewrite this host too.
        client.region = client.edge = None
        client.api.base_url = client.content.base_url = client.messaging.base_url = settings.twilio_api_url
    return client
