"""The invitations as WhatsApp templates, which alone may go more than 24 hours after her last message."""

import asyncio
import hashlib
import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Engine
from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client
from twilio.rest.content.v1.content import ContentList
from twilio.rest.content.v1.content.approval_create import ApprovalCreateList

from bot.config.settings import Settings
from bot.conversation import notices as texts
from bot.conversation.cases import Roll
from bot.errors import UserError
from bot.providers.render import render
from bot.providers.twilio.provider import TEMPLATE_TIMEOUT, twilio_client
from dialogues.engine.context import Context
from study.database import reaching_database
from study.rounds.notes import put_note, read_notes

KINDS = ("invitation", "reminder", "shared")
WHO = "1"


class Approval(BaseModel):
    """What a study note keeps of a template. `status` is WhatsApp's."""

    version: int = 1
    sid: str
    status: str = "unsubmitted"
    reason: str = ""


@dataclass(frozen=True)
class Template:
    """Its name follows from its text, so a change of wording needs a new approval."""

    kind: str
    language: str
    types: dict[str, Any]
    account: str | None

    @property
    def name(self) -> str:
        digest = hashlib.sha256(json.dumps([self.account, self.types]).encode()).hexdigest()[:12]
        return f"dietchat_{self.kind}_{re.sub('[^a-z0-9]', '_', self.language.lower())}_{digest}"

    def approval(self, notes: Mapping[str, str]) -> Approval | None:
        return Approval.model_validate_json(notes[self.name]) if self.name in notes else None


def template_for(context: Context, study: str, account: str | None, kind: str, language: str) -> Template:
    """The kind "shared" is for a phone that several people use, and takes her name."""
    text, who = ("invitation", "{{" + WHO + "}}") if kind == "shared" else (kind, None)
    message = texts.invitation([context.voice(language, "whatsapp")], study, text, who)
    actions = [
        {"type": "QUICK_REPLY", "title": button.label, "id": button.payload}
        for button in render("whatsapp", message)[-1].buttons
    ]
    return Template(kind, language, {"twilio/quick-reply": {"body": message.text, "actions": actions}}, account)


def all_templates(context: Context, study: str, account: str | None) -> list[Template]:
    languages = context.options.languages
    return [template_for(context, study, account, kind, language) for language in languages for kind in KINDS]


def create(client: Client, template: Template) -> Approval:
    samples = {WHO: "R001"} if template.kind == "shared" else {}
    fields = {"friendly_name": template.name, "language": template.language, "variables": samples}
    request = ContentList.ContentCreateRequest(fields | {"types": template.types})
    return Approval(sid=client.content.v1.contents.create(request).sid)


def submit(client: Client, template: Template, approval: Approval, category: str) -> Approval:
    request = ApprovalCreateList.ContentApprovalRequest({"name": template.name, "category": category})
    answer = client.content.v1.contents(approval.sid).approval_create.create(request)
    return Approval(sid=approval.sid, status=(answer.status or "received").lower())


def look_up(client: Client, approval: Approval) -> Approval:
    try:
        found = client.content.v1.contents(approval.sid).approval_fetch().fetch().whatsapp or {}
    except TwilioRestException as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        found = {"status": "deleted"}
    status, reason = found.get("status") or "unsubmitted", found.get("rejection_reason") or ""
    return Approval(sid=approval.sid, status=str(status).lower(), reason=str(reason))


log = logging.getLogger(__name__)

# WhatsApp can pause or disable a template long after approving it.
_CHANGED_ONLY_BY_US = ("rejected", "unsubmitted", "deleted")


def settle_templates(
    database: Engine, settings: Settings, context: Context, study: str, category: str | None
) -> list[dict[str, str]]:
    """With no category, nothing is created. Each step is noted at once, so a second run goes on from a failed one."""

    def noted(template: Template, approval: Approval) -> Approval:
        with database.begin() as connection:
            put_note(connection, template.name, approval.model_dump_json())
        return approval

    rows = []
    with reaching_database(), _client(settings) as client:
        with database.connect() as connection:
            notes = read_notes(connection)
        for template in all_templates(context, study, settings.twilio_account_sid):
            if approval := template.approval(notes):
                approval = noted(template, look_up(client, approval))
            if category and (approval is None or approval.status == "deleted"):
                approval = noted(template, create(client, template))
            if category and approval and approval.status == "unsubmitted":
                approval = noted(template, submit(client, template, approval, category))
            about = (approval or Approval(sid="", status="missing")).model_dump(exclude={"version"})
            rows.append({"name": template.name, "language": template.language, "kind": template.kind} | about)
    return rows


async def follow_approvals(roll: Roll, settings: Settings) -> None:
    """So that a template is used soon after its approval, and no longer once it is paused."""
    if roll.study is None or not roll.study.rounds:
        return
    notes = await roll.sql(read_notes)
    try:
        with _client(settings) as client:
            for template in all_templates(roll.context, roll.study.name, settings.twilio_account_sid):
                if (approval := template.approval(notes)) and approval.status not in _CHANGED_ONLY_BY_US:
                    approval = await asyncio.to_thread(look_up, client, approval)
                    await roll.sql(put_note, template.name, approval.model_dump_json())
    except UserError as error:
        log.warning("%s", error)


@contextmanager
def _client(settings: Settings) -> Iterator[Client]:
    http = TwilioHttpClient(timeout=TEMPLATE_TIMEOUT)
    try:
        with closing(http.session):
            yield twilio_client(settings, http)
    except TwilioRestException as error:
        raise UserError(f"Twilio refused a call about a template: error {error.code} (HTTP {error.status}).") from None
    except (TwilioException, OSError, ValueError) as error:
        raise UserError(f"Twilio did not answer about a template ({type(error).__name__}). Try again.") from None
