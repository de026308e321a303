"""Invitations as Twilio Content templates, and their approval by WhatsApp."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar

from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.rest import Client
from twilio.rest.content.v1.content import ContentList
from twilio.rest.content.v1.content.approval_create import ApprovalCreateList

from bot.errors import UserError
from bot.providers.base import Approval, Template
from bot.providers.twilio.client import TwilioSettings, blocking_client

T = TypeVar("T")


def create_content(
    own: TwilioSettings, name: str, language: str, types: dict[str, Any], samples: dict[str, str]
) -> str:
    fields = {"friendly_name": name, "language": language, "variables": samples, "types": types}
    with blocking_client(own) as client:
        return str(client.content.v1.contents.create(ContentList.ContentCreateRequest(fields)).sid or "")


class InvitationTemplates:
    def __init__(self, own: TwilioSettings) -> None:
        self._own = own

    def name_of(self, template: Template) -> str:
        return template.name(self._own.twilio_account_sid, _types(template))

    async def create(self, template: Template, category: str) -> Approval:
        samples = {"1": "R001"} if "{{1}}" in template.content.text else {}
        about = self.name_of(template), template.language, _types(template), samples
        return Approval(sid=await self._call(lambda _: create_content(self._own, *about)))

    async def submit(self, template: Template, approval: Approval, category: str) -> Approval:
        request = ApprovalCreateList.ContentApprovalRequest({"name": self.name_of(template), "category": category})
        answer = await self._call(lambda api: api.content.v1.contents(approval.sid).approval_create.create(request))
        return Approval(sid=approval.sid, status=(answer.status or "received").lower())

    async def look_up(self, approval: Approval) -> Approval:
        def fetch(client: Client) -> dict[str, str]:
            try:
                return client.content.v1.contents(approval.sid).approval_fetch().fetch().whatsapp or {}
            except TwilioRestException as error:
                if error.status != HTTPStatus.NOT_FOUND:
                    raise
                return {"status": "deleted"}

        found = await self._call(fetch)
        status, reason = found.get("status") or "unsubmitted", found.get("rejection_reason") or ""
        return Approval(sid=approval.sid, status=str(status).lower(), reason=str(reason))

    async def _call(self, call: Callable[[Client], T]) -> T:
        try:
            with blocking_client(self._own) as client:
                return await asyncio.to_thread(call, client)
        except TwilioRestException as error:
            raise UserError(
                f"Twilio refused a call about a template: error {error.code} (HTTP {error.status})."
            ) from None
        except (TwilioException, OSError, ValueError) as error:
            raise UserError(f"Twilio did not answer about a template ({type(error).__name__}). Try again.") from None


def _types(template: Template) -> dict[str, Any]:
    actions = [{"type": "QUICK_REPLY", "title": each.label, "id": each.payload} for each in template.content.buttons]
    return {"twilio/quick-reply": {"body": template.content.text, "actions": actions}}
