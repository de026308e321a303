"""Tick boxes, through one WhatsApp Flow. It holds no words of its own, so it serves every list in every language."""

import asyncio
import hashlib
import json
import logging
from typing import Any

from bot.providers.messages import Refused, SendError
from bot.providers.meta.graph import Graph, list_at, parsed, text_at
from bot.providers.render import Rendered
from bot.store.base import Store
from dialogues.engine.messages import Ticks

log = logging.getLogger(__name__)

SET_UP_SECONDS = 8
PAUSE_SECONDS = 600

_BOX = {"type": "object", "properties": {name: {"type": "string"} for name in ("id", "title", "description")}}
_FORM = [
    {
        "type": "CheckboxGroup",
        "name": "ticked",
        "label": "${data.label}",
        "data-source": "${data.options}",
        "required": True,
    },
    {"type": "Footer", "label": "OK", "on-click-action": {"name": "complete", "payload": {"ticked": "${form.ticked}"}}},
]
_SCREEN = {
    "id": "PICK",
    "title": "${data.label}",
    "terminal": True,
    "data": {
        "label": {"type": "string", "__example__": "Choose"},
        "options": {"type": "array", "items": _BOX, "__example__": [{"id": "a:1", "title": "Rice", "description": ""}]},
    },
    "layout": {"type": "SingleColumnLayout", "children": [{"type": "Form", "name": "form", "children": _FORM}]},
}
FLOW_JSON = json.dumps({"version": "7.2", "screens": [_SCREEN]})
# A published Flow cannot be changed, so another layout gets another name.
FLOW_NAME = f"dietchat_ticks_{hashlib.sha256(FLOW_JSON.encode()).hexdigest()[:12]}"


def flow_action(flow_id: str, content: Rendered) -> dict[str, Any]:
    boxes = [{"id": box.payload, "title": box.label, "description": box.description} for box in content.buttons]
    parameters = {
        "flow_message_version": "3",
        "flow_id": flow_id,
        "flow_token": content.buttons[0].payload.rpartition(":")[0],
        "flow_cta": content.menu_label,
        "flow_action": "navigate",
        "flow_action_payload": {"screen": _SCREEN["id"], "data": {"label": content.menu_label, "options": boxes}},
    }
    return {"name": "flow", "parameters": parameters}


def ticks_in(response_json: str) -> Ticks | None:
    """The question's token is read from the boxes, as Meta may leave out the Flow's own."""
    if (answer := parsed(response_json)) is None:
        return None
    boxes = [text_at(box).rpartition(":") for box in list_at(answer, "ticked")]
    # In the menu's order, whichever was ticked first.
    keys = sorted((key for _, _, key in boxes), key=lambda key: (len(key), key))
    return Ticks(" ".join(keys), boxes[0][0] if boxes else text_at(answer, "flow_token"))


async def find_flow(graph: Graph, account_id: str) -> Any:
    listed = await graph.get(f"{account_id}/flows", fields="id,name,status", limit="500")
    return next((flow for flow in list_at(listed, "data") if text_at(flow, "name") == FLOW_NAME), None)


class TickFlow:
    """Publishes the Flow when it is first needed. A note tells all workers its id, or that it is paused."""

    def __init__(self, graph: Graph, account_id: str | None, store: Store) -> None:
        self._graph = graph
        self._account_id = account_id
        self._store = store
        self._note = f"meta-flow:{account_id}:{FLOW_NAME}"
        self._setting_up = asyncio.Lock()

    async def id(self) -> str:
        """Empty while there is no Flow to send."""
        if not self._account_id:
            return ""
        if (noted := await self._store.note(self._note)) is not None:
            return noted
        async with self._setting_up:
            noted = await self._store.note(self._note)
            return await self._set_up(self._account_id) if noted is None else noted

    async def pause(self) -> None:
        await self._store.put_note(self._note, "", PAUSE_SECONDS)

    async def _set_up(self, account_id: str) -> str:
        try:
            async with asyncio.timeout(SET_UP_SECONDS):
                id = await self._published(account_id)
        except (SendError, TimeoutError) as error:
            log.warning("Lists take typed numbers for now, as there is no Flow (%s)", str(error) or "no answer")
            # Another worker may have published it meanwhile.
            if not (id := await self._store.note(self._note) or ""):
                await self.pause()
            return id
        await self._store.put_note(self._note, id)
        return id

    async def _published(self, account_id: str) -> str:
        if flow := await find_flow(self._graph, account_id):
            is_usable = text_at(flow, "status") == "PUBLISHED"
        else:
            fields = {"name": FLOW_NAME, "categories": ["SURVEY"], "flow_json": FLOW_JSON, "publish": True}
            flow = await self._graph.post(f"{account_id}/flows", fields)
            is_usable = not list_at(flow, "validation_errors")
        if not (is_usable and text_at(flow, "id")):
            raise Refused("it is not published; see dietchat doctor")
        return text_at(flow, "id")
