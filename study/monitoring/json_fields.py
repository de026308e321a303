"""Reading into a column of JSON text, in either database."""

from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, Engine, cast, type_coerce


def json_text(connection: Connection | Engine, column: ColumnElement[Any], *path: str) -> ColumnElement[Any]:
    """The value at that path, or null. No key may hold a double quote or a backslash."""
    value: Any = cast(column, JSON) if connection.dialect.name == "postgresql" else type_coerce(column, JSON)
    for key in path:
        value = value[key]
    text: ColumnElement[Any] = value.as_string()
    return text
