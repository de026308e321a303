"""Reads Meta's JSON. A field that is missing or has another shape is empty, and so spoils nothing around it."""

import json
from typing import Any

from bot.providers.messages import storable


def parsed(written: str | bytes) -> Any:
    try:
        return json.loads(written)
    except (ValueError, RecursionError):
        return None


def value_at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str:
    found = value_at(value, *path)
    return storable(str(found)) if isinstance(found, str | int) else ""


def list_at(value: Any, *path: str) -> list[Any]:
    found = value_at(value, *path)
    return found if isinstance(found, list) else []
