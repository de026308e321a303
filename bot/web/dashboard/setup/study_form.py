"""A form that edits part of the study.

A function in `study_parts` runs both to show the form and to read it. Each call adds a field and returns its value:
the one that was posted, or else the study's.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any, Literal

from bot.config.study_file import Mistake
from bot.providers.messages import storable
from bot.web.dashboard.forms import Fields
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import _, country_name, language_name
from bot.web.dashboard.request import PageRequest
from study.protocol import Study
from study.protocol_checks import Path as Keys

Kind = Literal["text", "list", "area", "number", "date", "time", "select", "radio", "checkbox", "flag"]
# A value, its label, and perhaps a hint.
Options = Sequence[tuple[str, ...]]
_MORE_ROWS = 3


@dataclass(frozen=True)
class Field:
    """`texts` is what it shows. Mistakes in the study at `keys`, or under them, appear beside it."""

    name: str
    keys: Keys
    label: str
    kind: Kind
    hint: str
    options: Options
    required: bool
    texts: list[str]


@dataclass(frozen=True)
class Group:
    heading: str = ""
    hint: str = ""
    # Side by side where there is room, or folded away until it is opened.
    look: Literal["", "across", "folded"] = ""
    fields: list[Field] = field(default_factory=list)


class StudyForm:
    """`at` says which round, question or country the form is about, and `question_kind` is that of a new question."""

    def __init__(
        self, request: PageRequest, study: Study | None, posted: Fields | None, at: str = "", question_kind: str = ""
    ) -> None:
        self.request, self.study, self.at, self.question_kind = request, study, at, question_kind
        self.context, self.now = request.worker.context, request.worker.clock()
        self.groups = [Group()]
        self.changes: dict[Keys, object] = {}
        self.errors: dict[str, str] = {}
        self.has_rows = False
        self._posted = posted or Fields([])
        self._shown = set(self._posted.get("shown", "").split())
        self._present = _plain(study.model_dump()) if study else {}

    @property
    def fields(self) -> list[Field]:
        return [each for group in self.groups for each in group.fields]

    @property
    def has_grown(self) -> bool:
        """Whether the answers call for fields that were not on the page, as the texts in an added language."""
        return any(each.name not in self._shown for each in self.fields)

    def language(self, code: str) -> str:
        return language_name(self.request.language, code)

    def country(self, code: str) -> str:
        return country_name(self.request.language, code)

    def group(self, heading: str = "", hint: str = "", look: Literal["", "across", "folded"] = "") -> None:
        self.groups.append(Group(heading, hint, look))

    def rows(self, name: str, least: int) -> range:
        """The rows of a list whose fields are named `name`.0 and so on. A button adds more."""
        self.has_rows = True
        shown = sum(each.rpartition(".")[0] == name for each in self._shown)
        return range(max(least, shown + _MORE_ROWS * ("more" in self._posted)))

    def present(self, *keys: str | int) -> Any:
        value: Any = self._present
        try:
            for key in keys:
                value = value[key]
        except LookupError:
            return None
        return value

    def key(self, keys: Keys, label: str, kind: Kind = "text", *, default: object = None, **others: Any) -> Any:
        """A field that stands for one key of the study."""
        present = self.present(*keys)
        name = ".".join(map(str, keys)).replace(" ", "+")
        value = self.ask(name, keys, label, kind, default if present is None else present, **others)
        self.set(keys, value)
        return value

    def ask(
        self,
        name: str,
        keys: Keys,
        label: str,
        kind: Kind = "text",
        value: Any = None,
        *,
        hint: str = "",
        options: Options = (),
        required: bool = False,
    ) -> Any:
        """Blank is None."""
        if name in self._shown:
            texts = [storable(text).replace("\r\n", "\n").strip() for text in self._posted.getlist(name)]
            try:
                value = _read(kind, list(filter(None, texts)))
            except ValueError:
                value, self.errors[name] = None, _("Give a date.") if kind == "date" else _("Give a number.")
            if options and not {"", *(option[0] for option in options)}.issuperset(texts):
                value, self.errors[name] = None, _("Choose from the list.")
            if required and value is None:
                self.errors.setdefault(name, _("Choose at least one.") if kind == "checkbox" else _("This is needed."))
        else:
            texts = _written(kind, value)
        self.groups[-1].fields.append(Field(name, keys, label, kind, hint, options, required, texts))
        return value

    def set(self, keys: Keys, value: object) -> None:
        """Only what differs from the study is written, so that the file keeps its own spelling."""
        present = self.present(*keys)
        if isinstance(value, dict) and isinstance(present, dict) and value and list(value) == list(present):
            for key, each in value.items():
                self.set((*keys, key), each)
        elif repr(value := _unless_blank(value)) != repr(_unless_blank(present)):
            self.changes[keys] = value

    def require_order(self, low: float | None, high: float | None) -> None:
        """For the ends of a range, of which `high` is the field that was added last."""
        if low is not None and high is not None and high < low:
            self.errors[self.fields[-1].name] = _("This must be at least %s.") % low

    def note(self, mistakes: Iterable[Mistake]) -> None:
        """Puts each mistake by the first field that it concerns, or else above the form."""
        for mistake in mistakes:
            keys = mistake.keys
            concerned = (f.name for f in self.fields if keys and f.keys and keys[: len(f.keys)] == f.keys[: len(keys)])
            name = next(concerned, "")
            text = for_page(mistake.message if name else str(mistake)).removesuffix(".")
            self.errors[name] = f"{self.errors.get(name, '')} {text[:1].upper()}{text[1:]}.".strip()


def _read(kind: Kind, texts: list[str]) -> object:
    if kind == "flag":
        return bool(texts)
    if kind == "checkbox" or not texts:
        return texts or None
    if kind == "list":
        return [part.strip() for part in texts[0].replace(";", ",").split(",") if part.strip()] or None
    if kind == "number":
        if not math.isfinite(number := float(texts[0])):
            raise ValueError
        return _plain(number)
    return date.fromisoformat(texts[0]) if kind == "date" else texts[0]


def _written(kind: Kind, value: Any) -> list[str]:
    if kind == "flag":
        return ["yes"] if value else []
    if value is None:
        return []
    return list(value) if kind == "checkbox" else [", ".join(map(str, value)) if kind == "list" else str(value)]


def _unless_blank(value: object) -> object:
    return None if value in ("", [], {}) else value


def _plain(value: object) -> Any:
    """As it is written in the file."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items() if each is not None}
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return f"{value:%H:%M}" if isinstance(value, time) else value
