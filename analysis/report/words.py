"""The report's sentences and numbers, in one language."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from importlib.resources import files

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal

from analysis.report.content import Cell, Table, Value


class Words:
    """The report's texts. `names` adds those of foods and calcium items, under keys such as "food.rice"."""

    def __init__(self, language: str, names: Mapping[str, str]) -> None:
        self.language = language
        self._locale = Locale.parse("en_GB" if language == "en" else language)
        sections = tomllib.loads((files("analysis.report") / "texts" / f"{language}.toml").read_text(encoding="utf-8"))
        self._texts: dict[str, str] = {
            f"{name}.{key}": text for name, section in sections.items() for key, text in section.items()
        }
        self._names = names

    def __call__(self, key: str, /, **values: object) -> str:
        return self._texts[key].format_map({name: self._shown(value) for name, value in values.items()})

    def table(self, name: str, headings: Iterable[str], rows: Sequence[Sequence[Cell]]) -> Table:
        """A table whose sheet, title and any note are the texts of that name. The rows' labels get no heading."""
        note = self._texts.get(f"table.{name}_note", "")
        return Table(self(f"sheet.{name}"), self(f"table.{name}"), ("", *headings), rows, note)

    def name(self, kind: str, code: str) -> str:
        """The name of a code. A code that we have no name for is the user's own, and stays as it is."""
        key = f"{kind}.{code}"
        return self._names.get(key) or self._texts.get(key) or code

    def level(self, column: str, code: str) -> str:
        if column == "round":
            return self.round(code)
        if column == "country":
            return str(self._locale.territories.get(code, code))
        return self.name(column if column in ("mode", "channel", "language", "instrument") else "answer", code)

    def subgroup(self, column: str, *codes: str) -> str:
        """A column with its levels, such as "Site: north"."""
        levels = ", ".join(self.level(column, code) for code in codes)
        return self("heading.level", column=self.name("column", column), level=levels)

    def round(self, id: str, *, in_sentence: bool = False) -> str:
        """Alone, a round's number would pass for a count or a score."""
        key = "headline.numbered_round" if in_sentence else "heading.numbered_round"
        return self(key, round=id) if id.isdigit() else id

    def span(self, start: str, end: str) -> dict[str, str]:
        """The blanks of a text that goes from one round to another."""
        return {"start": self.round(start, in_sentence=True), "end": self.round(end, in_sentence=True)}

    def number(self, value: float, decimals: int = 0, *, signed: bool = False) -> str:
        pattern = "#,##0" + f".{'0' * decimals}" * (decimals > 0)
        # Halves go up, as in the workbook: Python alone would show 22.25 as 22.2.
        rounded = round(value * (1 + 1e-12), decimals) + 0
        return "+" * (signed and rounded > 0) + format_decimal(rounded, pattern, locale=self._locale).replace("-", "−")

    def interval(self, value: Value) -> str:
        if value.ci is None:
            return self("page.no_interval")
        low, high = (self.number(bound, value.decimals) for bound in value.ci)
        return self("page.interval", low=low, high=high)

    def listed(self, texts: Iterable[str]) -> str:
        return format_list(list(texts), locale=self._locale)

    def _shown(self, value: object) -> object:
        if isinstance(value, Value):
            estimate = self.number(value.estimate, value.decimals) + "†" * value.is_small
            return f"{estimate} ({self.interval(value)})"
        if isinstance(value, date):
            day = self("page.first_day") if value.day == 1 else value.day
            return f"{day} {format_date(value, 'MMMM y', locale=self._locale)}"
        return self.number(value) if isinstance(value, int) else value
