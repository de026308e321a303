"""The part of a call to send that says what the message holds."""

from typing import Any

from bot.providers.meta.flow import flow_action
from bot.providers.render import Rendered


def body_of(content: Rendered, media_id: str = "", flow_id: str = "") -> dict[str, Any]:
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
