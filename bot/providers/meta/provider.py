"""Sending through Meta's Cloud API, and its webhook."""

import asyncio
import hmac
import logging
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from bot.config.findings import Finding
from bot.config.settings import Settings
from bot.errors import OverLimit
from bot.providers.base import Host, Provider, revealed
from bot.providers.http import all_findings
from bot.providers.messages import AddressChange, Incoming, NeedsPlainText, Outgoing, PictureLost, Receipt
from bot.providers.meta.errors import FLOW_BLOCKED
from bot.providers.meta.flow import TickFlow, flow_action
from bot.providers.meta.graph import Graph, text_at
from bot.providers.meta.health import check_meta
from bot.providers.meta.pace import paced
from bot.providers.meta.pictures import Pictures
from bot.providers.meta.settings import MetaSettings
from bot.providers.meta.templates import MessageTemplates, template_body
from bot.providers.meta.webhook import LARGEST_WEBHOOK, callback_data, read_batch
from bot.providers.render import Rendered
from bot.providers.requests import read_body, require_secret

log = logging.getLogger(__name__)

PEOPLE_AT_ONCE = 32

Update = TypeVar("Update")


class Meta(Provider[MetaSettings]):
    name = "meta"
    settings_model = MetaSettings

    def __init__(self, own: MetaSettings, settings: Settings) -> None:
        super().__init__(own, settings)
        self._graph = Graph(own)
        self.templates = MessageTemplates(self._graph, own.meta_business_account_id)
        self.resume_template = own.meta_whatsapp_template

    def start(self, host: Host) -> None:
        super().start(host)
        self._flow = TickFlow(self._graph, self.own.meta_business_account_id, host.store)
        self._pictures = Pictures(self._graph, self.own.meta_phone_number_id, self.settings.cubes_dir, host.store)

    def routes(self) -> APIRouter:
        router = APIRouter()
        router.get("/meta")(self._verification)
        router.post("/meta")(self._webhook)
        return router

    def check(self) -> Iterable[Finding]:
        findings = check_meta(self._graph, self.own, self.settings.public_url)
        return asyncio.run(all_findings(self._graph, findings, "DIETCHAT_META_API_URL if you set it"))

    async def close(self) -> None:
        await self._graph.close()

    async def ask_public_name(self) -> str | None:
        found = await self._graph.get(str(self.own.meta_phone_number_id), fields="display_phone_number")
        digits = re.sub(r"\D", "", text_at(found, "display_phone_number"))
        return f"+{digits}" if digits else None

    async def _verification(self, request: Request) -> Response:
        query = request.query_params
        given = query.get("hub.verify_token", "") if query.get("hub.mode") == "subscribe" else ""
        require_secret(given, revealed(self.own.meta_verify_token), "Wrong verify token.")
        return PlainTextResponse(query.get("hub.challenge", ""))

    async def _webhook(self, request: Request) -> Response:
        body = await read_body(request, LARGEST_WEBHOOK)
        digest = hmac.new(revealed(self.own.meta_app_secret).encode(), body, "sha256").hexdigest()
        require_secret(request.headers.get("X-Hub-Signature-256", ""), f"sha256={digest}", "Wrong signature.")
        batch = read_batch(body, self.own.meta_phone_number_id, self.host.clock())
        errors = await _take_all(batch.messages.values(), self._take_message)
        errors += await _take_all(batch.receipts.values(), lambda each: self._take_receipt(*each))
        if errors:
            # Meta then sends the whole batch again, and what was stored is dropped as a duplicate.
            raise min(errors, key=lambda error: isinstance(error, OverLimit))
        return Response()

    async def _take_message(self, message: Incoming | AddressChange) -> None:
        await (self.receive(message) if isinstance(message, Incoming) else self.host.change_address(message))

    async def _take_receipt(self, receipt: Receipt, picture: str) -> None:
        if picture and isinstance(receipt.error, PictureLost):
            await self._pictures.forget(picture)
        if receipt.error and receipt.error.code in FLOW_BLOCKED:
            await self._flow.pause()
        await self.host.receive_receipt(receipt)

    async def send(self, outgoing: Outgoing) -> None:
        async with paced(self.host.store, outgoing.address, self.host.clock().timestamp()):
            if outgoing.template:
                await self._post(outgoing, template_body(outgoing.template, outgoing))
                return
            for form in (outgoing.content.richer, outgoing.content):
                if form and (form.buttons or form.picture) and await self._try_form(outgoing, form):
                    return
            for part in outgoing.typed or (outgoing.content,):
                await self._post(outgoing, _body_of(Rendered(part.text)))

    async def _try_form(self, outgoing: Outgoing, form: Rendered) -> bool:
        """False if the message has to go in a plainer form."""
        flow_id = ""
        if form.style == "ticks" and not (flow_id := await self._flow.id()):
            return False
        try:
            if form.picture:
                await self._send_picture(outgoing, form, form.picture)
            else:
                await self._post(outgoing, _body_of(form, flow_id=flow_id))
        except NeedsPlainText as error:
            log.warning("A WhatsApp message goes in a plainer form (%s)", error)
            if flow_id:
                await self._flow.pause()
            return False
        return True

    async def _send_picture(self, outgoing: Outgoing, form: Rendered, name: str) -> None:
        if known := await self._pictures.uploaded(name):
            # Meta may have dropped the upload, and has no one code for saying so.
            with suppress(NeedsPlainText):
                await self._post(outgoing, _body_of(form, known), name)
                return
        await self._post(outgoing, _body_of(form, await self._pictures.upload(name, instead_of=known)), name)

    async def _post(self, outgoing: Outgoing, body: dict[str, Any], picture: str | None = None) -> None:
        envelope = {
            "messaging_product": "whatsapp",
            "recipient_type": "individual",
            "recipient" if outgoing.address.is_user_id else "to": outgoing.address.id,
            "biz_opaque_callback_data": callback_data(outgoing, picture),
        }
        await self._graph.post(f"{self.own.meta_phone_number_id}/messages", envelope | body)


def _body_of(content: Rendered, media_id: str = "", flow_id: str = "") -> dict[str, Any]:
    """The part of a call to send that says what the message holds."""
    if content.buttons:
        header = {"header": {"type": "image", "image": {"id": media_id}}} if media_id else {}
        kind, action = _action(content, flow_id)
        menu = {"type": kind, **header, "body": {"text": content.text}, "action": action}
        return {"type": "interactive", "interactive": menu}
    if media_id:
        return {"type": "image", "image": {"id": media_id, "caption": content.text}}
    return {"type": "text", "text": {"body": content.text}}


def _action(content: Rendered, flow_id: str) -> tuple[str, dict[str, Any]]:
    if content.style == "ticks":
        return "flow", flow_action(flow_id, content)
    rows = [
        {"id": each.payload, "title": each.label} | ({"description": each.description} if each.description else {})
        for each in content.buttons
    ]
    if content.style == "list":
        return "list", {"button": content.menu_label, "sections": [{"rows": rows}]}
    return "button", {"buttons": [{"type": "reply", "reply": row} for row in rows]}


async def _take_all(people: Iterable[Sequence[Update]], take: Callable[[Update], Awaitable[None]]) -> list[Exception]:
    """Takes each person's updates in order, and returns the errors. Nobody's error holds up anybody else."""
    errors: list[Exception] = []
    slots = asyncio.Semaphore(PEOPLE_AT_ONCE)

    async def take_in_order(updates: Sequence[Update]) -> None:
        async with slots:
            for update in updates:
                try:
                    await take(update)
                except Exception as error:
                    errors.append(error)
                    # Later messages wait for one that could not be stored. But a STOP must get past a limit.
                    if not isinstance(error, OverLimit):
                        return

    await asyncio.gather(*map(take_in_order, people))
    return errors
