"""WhatsApp buttons and lists, which Twilio sends only as Content templates.

A template holds nothing but variables, so one serves every menu of the same shape and none holds an answer.
"""

import asyncio
import hashlib
import json
import logging
import textwrap
import time
from dataclasses import dataclass
from typing import Any

from twilio.base.exceptions import TwilioException

from bot.providers.render import Rendered
from bot.providers.twilio.client import TwilioSettings
from bot.providers.twilio.templates import create_content
from bot.store.base import Store

log = logging.getLogger(__name__)

LONGEST_VALUE = 255
RETRY_CREATION_AFTER = 300


@dataclass(frozen=True)
class Menu:
    types: dict[str, Any]
    variables: dict[str, str]


def menu_of(content: Rendered) -> Menu:
    variables: dict[str, str] = {}

    def slot(value: str) -> str:
        name = str(len(variables) + 1)
        variables[name] = value
        return "{{" + name + "}}"

    # A value may be neither long, empty nor broken over lines, so the line breaks belong to the template.
    lines = [textwrap.wrap(line, LONGEST_VALUE, break_on_hyphens=False) for line in content.text.split("\n")]
    body = "\n".join(" ".join(map(slot, pieces)) for pieces in lines)
    if content.style == "buttons":
        actions = [{"type": "QUICK_REPLY", "title": slot(b.label), "id": slot(b.payload)} for b in content.buttons]
        return Menu({"twilio/quick-reply": {"body": body, "actions": actions}}, variables)
    # Twilio wants a description on every row. The option's number serves, and can also be typed.
    items = [
        {"item": slot(b.label), "id": slot(b.payload), "description": slot(b.description or b.payload.split(":")[-1])}
        for b in content.buttons
    ]
    return Menu({"twilio/list-picker": {"body": body, "button": slot(content.menu_label), "items": items}}, variables)


class MenuTemplates:
    """Creates a template for each shape of menu, once."""

    def __init__(self, own: TwilioSettings, store: Store) -> None:
        self._own = own
        self._store = store
        self._creating = asyncio.Lock()
        self._paused_until = 0.0

    async def sid_of(self, menu: Menu) -> str | None:
        """None when there is no template and none can be made now."""
        name = self._name(menu)
        if sid := await self._store.note(name):
            return sid
        async with self._creating:
            return await self._store.note(name) or await self._create(name, menu)

    async def discard(self, menu: Menu) -> None:
        await self._store.put_note(self._name(menu), "")
        self._paused_until = time.monotonic() + RETRY_CREATION_AFTER

    async def _create(self, name: str, menu: Menu) -> str | None:
        if time.monotonic() < self._paused_until:
            return None
        samples = {variable: f"sample {variable}" for variable in menu.variables}
        try:
            sid = await asyncio.to_thread(create_content, self._own, name, "en", menu.types, samples)
        except (TwilioException, OSError, ValueError) as error:
            reason = getattr(error, "code", None) or type(error).__name__
            log.warning("WhatsApp menus go out as numbered text for now: no template could be created (%s)", reason)
            self._paused_until = time.monotonic() + RETRY_CREATION_AFTER
            return None
        await self._store.put_note(name, sid)
        return sid or None

    def _name(self, menu: Menu) -> str:
        shape = json.dumps([self._own.twilio_account_sid, menu.types])
        return f"dietchat_menu_{hashlib.sha256(shape.encode()).hexdigest()[:16]}"
