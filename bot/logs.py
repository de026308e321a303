"""The log: a JSON object a line, with no phone numbers, answers or tokens."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime

CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "bot.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"bot": {"level": "INFO"}, "uvicorn.error": {"level": "INFO"}},
}
FIELDS = ("interview", "channel")
# A web link's code, a Telegram token, the login in a URL, and a phone number or chat id.
PRIVATE = re.compile(r"(?<=/i/)[\w-]+|\d+:[\w-]{16,}|(?<=://)[^\s/]+(?=@)|(?<!\w)\+?\d{8,}(?!\w)")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": PRIVATE.sub("***", _message(record).strip().partition("\n")[0]),
        }
        line |= {name: getattr(record, name) for name in FIELDS if hasattr(record, name)}
        if record.exc_info and record.exc_info[1]:
            line["errors"] = _errors(record.exc_info[1])
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    """A library's values are left out: they can be a whole request."""
    is_ours = record.name.partition(".")[0] in ("bot", "study", "uvicorn")
    return record.getMessage() if is_ours else str(record.msg)


def _errors(error: BaseException | None) -> list[dict[str, object]]:
    """The type and place of an error and of its causes. The text is left out, as it can quote anything."""
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return [{"type": type(link).__name__, "at": _places(link)} for link in chain]


def _places(error: BaseException) -> list[str]:
    frames = traceback.walk_tb(error.__traceback__)
    return [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames]
