"""Invitations as Meta's message templates. A template's id here is its name and language, as in `go_on:en`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from bot.errors import UserError
from bot.providers.base import Approval, Template
from bot.providers.messages import NeedsPlainText, Outgoing, SendError
from bot.providers.meta.graph import Graph, list_at, text_at

_LANGUAGE_CODES = {"pt": "pt_BR", "tl": "fil", "zh": "zh_CN"}


def template_body(id: str, outgoing: Outgoing) -> dict[str, Any]:
    name, _, language = id.partition(":")
    values = [{"type": "text", "text": value} for value in json.loads(outgoing.variables or "{}").values()]
    parts: list[dict[str, Any]] = [{"type": "body", "parameters": values}] if values else []
    # The template that asks a respondent to go on stands in for a question, and has none of its buttons.
    for index, button in enumerate(outgoing.content.buttons if outgoing.respondent_id else ()):
        payload = [{"type": "payload", "payload": button.payload}]
        parts.append({"type": "button", "sub_type": "quick_reply", "index": str(index), "parameters": payload})
    return {"type": "template", "template": {"name": name, "language": {"code": language}, "components": parts}}


class MessageTemplates:
    def __init__(self, graph: Graph, account_id: str | None) -> None:
        self._graph = graph
        self._account_id = account_id

    def name_of(self, template: Template) -> str:
        return template.name(self._account_id, _components(template))

    async def create(self, template: Template, category: str) -> Approval:
        """Meta reviews a template as soon as it is created."""
        with _as_user_error():
            # It is there already if an earlier answer was lost, or another installation has the same account.
            if found := await self._named(self.name_of(template)):
                return found[0]
            language = _LANGUAGE_CODES.get(template.language, template.language.replace("-", "_"))
            # Meta's list lacks many languages. The code only labels the text, so English stands in for those.
            if language != "en":
                with suppress(NeedsPlainText):
                    return await self._create(template, category, language)
            return await self._create(template, category, "en")

    async def submit(self, template: Template, approval: Approval, category: str) -> Approval:
        return await self.look_up(approval)

    async def look_up(self, approval: Approval) -> Approval:
        with _as_user_error():
            found = await self._named(approval.sid.partition(":")[0])
        return next((each for each in found if each.sid == approval.sid), Approval(sid=approval.sid, status="deleted"))

    async def _create(self, template: Template, category: str, language: str) -> Approval:
        fields = {"name": self.name_of(template), "language": language, "category": category}
        body = fields | {"components": _components(template)}
        return _approval(fields | await self._graph.post(f"{self._account_id}/message_templates", body))

    async def _named(self, name: str) -> list[Approval]:
        if not self._account_id:
            raise UserError("Templates belong to a WhatsApp Business Account. Set DIETCHAT_META_BUSINESS_ACCOUNT_ID.")
        fields = "name,language,status,rejected_reason"
        listed = await self._graph.get(f"{self._account_id}/message_templates", name=name, fields=fields)
        found = (_approval(each) for each in list_at(listed, "data") if text_at(each, "name") == name)
        return [each for each in found if each.status not in ("deleted", "pending_deletion")]


@contextmanager
def _as_user_error() -> Iterator[None]:
    try:
        yield
    except SendError as error:
        raise UserError(f"A call about a template failed. {error}. See: dietchat doctor") from None


def _approval(template: Any) -> Approval:
    id, reason = f"{text_at(template, 'name')}:{text_at(template, 'language')}", text_at(template, "rejected_reason")
    status = text_at(template, "status").lower() or "pending"
    return Approval(sid=id, status=status, reason="" if reason == "NONE" else reason)


def _components(template: Template) -> list[dict[str, Any]]:
    content = template.content
    example = {"example": {"body_text": [["R001"]]}} if "{{1}}" in content.text else {}
    buttons = [{"type": "QUICK_REPLY", "text": button.label} for button in content.buttons]
    body = {"type": "BODY", "text": content.text, **example}
    return [body, {"type": "BUTTONS", "buttons": buttons}] if buttons else [body]
