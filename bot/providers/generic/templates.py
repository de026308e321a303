"""Fills the operator's templates. Each value is escaped for its place, so that text can never become markup."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote
from xml.sax.saxutils import escape

import phonenumbers
from yarl import URL

from dialogues.wording.gsm import is_gsm

Format = Literal["form", "json", "xml"]

CONTENT_TYPES: dict[Format, str] = {
    "form": "application/x-www-form-urlencoded",
    "json": "application/json",
    "xml": "application/xml; charset=utf-8",
}
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_JSON_STRING_OR_PLACEHOLDER = re.compile(rf'"(?:[^"\\]|\\.)*"|{PLACEHOLDER.pattern}')
_URL_SYNTAX = "%:/?[]@!$&'()*+,;="


@dataclass(frozen=True)
class Sms:
    """One request's worth of a message."""

    id: str
    sender: str
    to: str
    text: str
    report_url: str = ""

    @property
    def values(self) -> dict[str, str | bytes]:
        """By placeholder. Kannel takes text outside the GSM alphabet as UTF-16 bytes, marked by coding 2."""
        return {
            "id": self.id,
            "from": self.sender,
            "from_no_plus": self.sender.removeprefix("+"),
            "to": self.to,
            "to_no_plus": self.to.removeprefix("+"),
            "to_national": _national(self.to),
            "text": self.text,
            "coding": "0" if is_gsm(self.text) else "2",
            "coded_text": self.text if is_gsm(self.text) else self.text.encode("utf-16-be"),
            "report_url": self.report_url,
        }


SAMPLE = Sms("1", "+15550100100", "+15550100101", 'a "b" <c>')


def fill_url(template: str, sms: Sms) -> URL:
    # The operator's own spaces and accents are escaped too. `encoded` keeps the UTF-16 bytes as they are.
    return URL(quote(fill(template, "form", sms), safe=_URL_SYNTAX), encoded=True)


def fill(template: str, format: Format, sms: Sms) -> str:
    values = sms.values
    if format == "form":
        return _replace(template, values, lambda value: quote(value, safe=""))
    if format == "xml":
        return _replace(template, values, lambda value: escape(str(value), {'"': "&quot;", "'": "&apos;"}))

    def in_json(found: re.Match[str]) -> str:
        """A placeholder that stands outside any string brings its own quotation marks."""
        filled = _replace(found[0], values, lambda value: json.dumps(value)[1:-1])
        return f'"{filled}"' if found[1] else filled

    return _JSON_STRING_OR_PLACEHOLDER.sub(in_json, template)


def _replace(template: str, values: Mapping[str, str | bytes], escaped: Callable[[str | bytes], str]) -> str:
    return PLACEHOLDER.sub(lambda found: escaped(values[found[1]]), template)


def _national(number: str) -> str:
    written = phonenumbers.format_number(phonenumbers.parse(number), phonenumbers.PhoneNumberFormat.NATIONAL)
    return phonenumbers.normalize_digits_only(written)
