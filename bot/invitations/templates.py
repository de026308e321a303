"""Invitations as WhatsApp templates, the only messages allowed over 24 hours after a person last wrote."""

import logging
from collections.abc import Iterator, Mapping

from bot.conversation import notices
from bot.errors import UserError
from bot.providers.base import Approval, Template, TemplateService
from bot.providers.registry import Providers
from bot.providers.render import Rendered, render
from bot.runtime import Runtime
from dialogues.engine.context import Context
from study.notes import put_note, read_notes

log = logging.getLogger(__name__)

KINDS = ("invitation", "reminder", "shared")
WHO = "1"
# Any other status can change at WhatsApp, which may pause or disable a template long after approving it.
_CHANGED_ONLY_BY_US = ("rejected", "unsubmitted", "deleted")


def template_for(context: Context, study: str, kind: str, language: str) -> Template:
    """The kind "shared" is for a phone that several people use, and takes a name."""
    text, who = ("invitation", "{{" + WHO + "}}") if kind == "shared" else (kind, None)
    message = notices.invitation([context.voice(language, "whatsapp")], study, text, who)
    return Template(kind, language, Rendered(message.text, render("whatsapp", message)[-1].buttons))


def all_templates(context: Context, study: str, providers: Providers) -> Iterator[tuple[TemplateService, Template]]:
    for service in filter(None, (provider.templates for provider in providers.all)):
        for language in context.options.languages:
            yield from ((service, template_for(context, study, kind, language)) for kind in KINDS)


def approval_of(service: TemplateService, template: Template, notes: Mapping[str, str]) -> Approval | None:
    noted = notes.get(service.name_of(template))
    return Approval.model_validate_json(noted) if noted else None


async def follow_approvals(bot: Runtime) -> None:
    """Refreshes each template's status, so that it is used soon after approval and dropped once paused."""
    if not (bot.config.study and bot.config.has_rounds):
        return
    notes = await bot.records.run(read_notes)
    try:
        for service, template in all_templates(bot.context, bot.config.study.name, bot.providers):
            if (approval := approval_of(service, template, notes)) and approval.status not in _CHANGED_ONLY_BY_US:
                approval = await service.look_up(approval)
                await bot.records.run(put_note, service.name_of(template), approval.model_dump_json())
    except UserError as error:
        log.warning("%s", error)
