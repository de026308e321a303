"""Plain words for what is wrong with a study file.

tomllib says "Invalid value" or "Expected newline" of most slips, such as curly quotation marks or a date with slashes.
The programme has no programmer to explain that, so the line is matched against the usual slips.
"""

import re
from collections.abc import Mapping, Sequence
from tomllib import TOMLDecodeError

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from dialogues.own_questions.definition import OwnQuestion
from spreadsheets.errors import quoted
from study.names import did_you_mean
from study.protocol import Amounts, Incentive, Local, Prices, Round, Routes, Sending, Study

_SECTIONS: Mapping[str, tuple[str, type[BaseModel]]] = {
    "": ("at the top of the file, above the first heading in brackets", Study),
    "rounds": ("under [[rounds]]", Round),
    "questions": ("under [[questions]]", OwnQuestion),
    "amounts": ("under [amounts]", Amounts),
    "sending": ("under [sending]", Sending),
    "prices": ("under a heading like [prices.KE]", Prices),
    "incentives": ("under a heading like [incentives.KE]", Incentive),
    "providers": ("under a heading like [providers.KE]", Routes),
    "by_country": ("under a heading like [by_country.SN]", Local),
}
_TABLES = {
    "countries": 'write a heading [countries], then lines like: KE = "Africa/Nairobi"',
    "consent": 'write a heading [consent], then a line for each language, like: en = "We are..."',
    "text": 'write a line for each language, like: text.en = "Was yesterday a usual day?"',
    "choices": 'write a line for each choice and language, like: choices.market.en = "At the market"',
    "prices": "write a heading for each country, like [prices.KE], then lines like: sms_sent = 0.05",
    "incentives": 'write a heading like [incentives.KE], then: amount = 50, currency = "KES" and budget = 50000',
    "by_country": 'write a heading like [by_country.SN], then lines like: channel = "whatsapp"',
    "amounts": 'write a heading [amounts], then lines like: sms = "brief"',
}
_EXPECTED = {
    "missing": "it is missing",
    "string_type": "it should be text in quotation marks",
    "bool": "it should be true or false",
    "int": "it should be a whole number",
    "float": "it should be a number, like 0.05",
}


_LINE = re.compile(r"at line (\d+)")
_KEY = re.compile(r"\s*([\w.\- ]+?)\s*=")
_LONGEST_LINE = 5000
# The first pattern that matches the line gives the cause.
_CAUSES = tuple(
    (re.compile(pattern), cause)
    for pattern, cause in (
        (r"^\{\\rtf", "the file is rich text. Save it as plain text"),
        (
            r'^[^"]*[“”«»‘’„]|^[^"]*"[^"]*[“”»]\s*\]?\s*$|",\s*[“«]',
            'it has curly quotation marks. Type straight ones: "',
        ),
        (r'^[^"#]*[\u00a0\u202f\u200b]', "it has a special space from a word processor. Type the line again"),
        (r"=\s*(?!true|false)(?i:true|false|yes|no|on|off|oui|non)\s*(#|$)", "write true or false, in small letters"),
        (r'^[^"]*\b\d+[-/.]\d+[-/.]\d+', "write a real date as year-month-day, like 2030-03-25, with commas in a list"),
        (r"=\s*\d\d?\s*(:|h|[ap]m)", 'put a time in quotation marks, like "20:30"'),
        (r"=\s*\d+,\d+", "write a number with a decimal point, like 0.05"),
        (r"=\s*(#|$)", "it has no value. Give one, or start the line with #"),
        (r"^\s*\[(?!\[?[\w. ]+\]\]?\s*(#|$))", "write a heading on a line of its own, like [sending] or [[rounds]]"),
        (r"^\s*[\w.\-]+( [\w.\-]+)+\s*=", "a key has no spaces. Join its words with _"),
        (r'^[^="\[\]]*$|^\s*\w+\s*:', "write key = value. A comment starts with #"),
        (r"""=\s*\[?\s*[^\s"'\[{\d]""", 'put text in quotation marks, like "this"'),
        (r"\\", "it has a backslash. Write / or \\\\ in its place"),
        (r'=\s*"[^"]*$', 'its closing " is missing. Put a text of several lines between """ and """'),
        (r'=\s*".*",\s*"', 'put a list in brackets, like ["en", "fr"]'),
        (r'=\s*"[^"]*"[^"#]*"', 'its text holds a ". Put the whole text between """ and """'),
    )
)


def place(path: Sequence[str | int]) -> str:
    """Where a key is in the file, such as "[[rounds]] number 2, closes" or "sending.reminders"."""
    keys = [key for key in path if key != "[key]"]
    if len(keys) > 1 and keys[0] in ("rounds", "questions") and isinstance(keys[1], int):
        return ", ".join(filter(None, (f"[[{keys[0]}]] number {keys[1] + 1}", place(keys[2:]))))
    return ".".join(key if re.fullmatch(r"[\w-]{1,60}", key) else quoted(key) for key in keys if isinstance(key, str))


def cause(error: ErrorDetails) -> str:
    kind, keys = error["type"], [key for key in error["loc"] if isinstance(key, str) and key != "[key]"]
    is_local = keys[:1] == ["by_country"]
    if is_local and keys[2:3] == ["rounds"] and kind in ("extra_forbidden", "dict_type", "model_type"):
        return "write each round's dates on a line, like: rounds.baseline = { opens = 2030-04-01, closes = 2030-04-14 }"
    if is_local and keys[2:] == ["consent"] and kind == "dict_type":
        return 'write a line for each language, like: consent.en = "We are..."'
    if is_local and kind == "extra_forbidden":
        known = Local.model_fields
        return f"a country can have only its own {', '.join(known)}{did_you_mean(keys[-1], known)}"
    if kind == "extra_forbidden":
        return _unknown(keys[-1], keys[0] if len(keys) > 1 else "")
    if len(keys) == 2 and keys[0] in ("countries", "consent", "prices") and (home := _where_it_belongs(keys[1])):
        return home
    if kind == "literal_error":
        choices = re.findall(r"'(\w+)'", error["ctx"]["expected"])
        given = str(error["input"])
        return f"{quoted(given)} is not one of: {', '.join(choices)}{did_you_mean(given, choices)}"
    if kind in ("dict_type", "model_type"):
        table = next((key for key in reversed(keys) if key in _TABLES), None)
        return _TABLES[table] if table else f"write it as lines {_SECTIONS[keys[0]][0]}"
    plain = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return _EXPECTED.get(kind) or _EXPECTED.get(kind.partition("_")[0]) or plain


def _unknown(key: str, section: str) -> str:
    known = _SECTIONS[section][1].model_fields
    return _where_it_belongs(key) or "there is no such key" + (
        did_you_mean(key, known) or f". The keys here: {', '.join(known)}"
    )


def _where_it_belongs(key: str) -> str | None:
    return next((f"it belongs {where}" for where, model in _SECTIONS.values() if key in model.model_fields), None)


def syntax_fault(text: str, error: TOMLDecodeError) -> str:
    lines, said = text.rstrip().split("\n"), str(error)
    found = _LINE.search(said)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    if said.startswith("Unterminated string") and text.count('"""') % 2:
        number = text[: text.rindex('"""')].count("\n") + 1
        return f'line {number}: a text between """ and """ is not closed'
    line = lines[number - 1][:_LONGEST_LINE]
    key = _KEY.match(line)
    return f"line {number}, {key[1] if key else quoted(line.strip())}: {_syntax_cause(line, said)}"


def _syntax_cause(line: str, said: str) -> str:
    if said.startswith("Cannot"):
        return "it is given twice. Each round starts with a line [[rounds]], and each question with [[questions]]"
    if said.startswith("Unclosed array") and not re.search(r"\d[-/.]\d+[-/.]\d|[“”]", line):
        return "a list on this line or above lacks a comma or its closing ]"
    return next((cause for pattern, cause in _CAUSES if pattern.search(line)), f"it is not valid TOML: {said}")
