"""Puts a message that was written for the terminal in the terms of the pages."""

import re
from collections.abc import Callable, Mapping
from typing import Final

from babel.numbers import get_decimal_symbol

from bot.operations.configuration import PUBLIC, setting_groups

_SPELLED: Final = {"sid": "SID", "sms": "SMS", "api": "API", "url": "URL", "id": "ID", "whatsapp": "WhatsApp"}
_GROUP_OF: Final = {name: group for group, (_, names) in setting_groups().items() for name in names}
# Someone who set the study up in the browser has seen no file, key or command.
_ON_PAGES: Final = {
    "under export_columns in the study file": "under Study, in Feedback and exports",
    ", from dietchat roster links": ", from the page Web links",
    "study file": "study",
}


def _(text: str) -> str:
    """Marks a text for translation."""
    return text


# Messages that other packages make, and may store, in English. Each is recognised by its text, so
# `tests/bot/web/dashboard/test_messages.py` provokes them all, and fails if one is reworded there and not here.
# `codes` is a list of codes that have labels, and `reason` is another such message.
TRANSLATED: Final = (
    _("1 food in the whole day."),
    _("1 food in the whole week."),
    _("%(count)s foods in the whole day."),
    _("%(count)s foods in the whole week."),
    _("All %(count)s amounts were cube %(cube)s."),
    _("All %(count)s amounts were the %(codes)s range."),
    _("All %(count)s foods had the same frequency and portion."),
    _("The same foods at %(count)s occasions."),
    _("Half of its %(count)s replies came within %(seconds)s seconds."),
    _("The same answers as interview %(id)s, from the same person."),
    _("The same answers as interview %(id)s, from the same phone."),
    _("The same answers as interview %(id)s, from the same enumerator."),
    _("After review, no amount was asked for these very foods: %(codes)s. Her answers still settle the score."),
    _("After review, no amount fits: %(codes)s. GDQS is %(low)s to %(high)s."),
    _("Its record is unreadable."),
    _("Sharing a phone with someone else: %(ids)s."),
    _("Outside the study's ages, so not invited, though any finished interview stays in the data: %(ids)s."),
    _("To be phoned, but with no number: %(ids)s."),
    _("To be phoned, but with no enumerator: %(ids)s."),
    _("With an enumerator, but written to, as their channel is not 'enumerator': %(ids)s."),
    _("With no weight, though others have one: %(ids)s."),
    _("With a language that the study does not offer: %(ids)s."),
    _("In a country that the study does not name: %(ids)s."),
    _("With no country, which decides her local time and her foods' names: %(ids)s."),
    _("payments that wait for a phone number in the roster are left out: %(count)s."),
    _("To be sent a link or code, from the page Web links: %(ids)s."),
    _(
        "These columns of the roster are held back from exports and the webhook: %(columns)s."
        " Name those that may leave under Study, in Feedback and exports."
    ),
    _("column %(column)s: %(reason)s"),
    _("%(text)s is given twice, first in row %(row)s"),
    _("%(text)s is given twice, again in row %(row)s"),
    _("it is empty. Everyone needs an id"),
    _("%(text)s is not a valid phone number. Check its digits"),
    _("%(text)s is not a valid phone number in %(country)s. Check its digits"),
    _("%(text)s is not a phone number. Leave the cell empty if she has none"),
    _("%(text)s is too long for one phone number. Put a second number in another column"),
    _("%(text)s is not an age in years, from 1 to %(oldest)s. Leave it empty if unknown"),
    _("%(text)s is neither yes nor no"),
    _("%(text)s is not a channel. Write one of: %(channels)s"),
    _("%(text)s is not a sampling weight, which is a number above 0"),
    _("%(text)s is not a country. Write a two-letter code such as KE or SN"),
    _("%(text)s is not a language. Write one code such as en, fr or sw"),
    _("%(text)s is not a time zone. Write it like Africa/Nairobi or Africa/Dakar"),
)
_DECIMALS: Final = {"seconds", "low", "high"}
_PATTERNS: Final = {text: re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.+?)", re.escape(text)) for text in TRANSLATED}


def translated(message: str, labels: Mapping[str, str], gettext: Callable[[str], str], language: str) -> str | None:
    """None if the message is not one that has a translation."""
    for text, pattern in _PATTERNS.items():
        if found := re.fullmatch(pattern, message):
            values = found.groupdict()
            for name in values.keys() & _DECIMALS:
                values[name] = values[name].replace(".", get_decimal_symbol(language))
            if reason := values.get("reason"):
                values["reason"] = translated(reason, labels, gettext, language) or reason
            codes = values.get("codes", "").split(", ")
            values["codes"] = ", ".join(labels.get(code.replace(" ", "_"), code).lower() for code in codes)
            return gettext(text) % values
    return None


def for_page(message: str, shown: str = "") -> str:
    """Drops sentences that advise a command or a flag, and calls a setting by its field, if it has one.

    `shown` is the group of settings whose fields are on this page.
    """

    def named(found: re.Match[str]) -> str:
        if (group := _GROUP_OF.get(name := found[1].lower())) is None:
            return found[0]
        return f"“{label_of(name, group)}”" + " (under Channels)" * (group != shown)

    for written, on_pages in _ON_PAGES.items():
        message = message.replace(written, on_pages)
    sentences = re.split(r"(?<=\.)\s+", message)
    kept = " ".join(each for each in sentences if not re.search(r"dietchat [a-z]|(^| )--[a-z]", each))
    return re.sub(r"DIETCHAT_(\w+)", named, kept or message)


def label_of(setting: str, group: str) -> str:
    """Stays in English, as in the providers' consoles."""
    if group == PUBLIC:
        return "Public address"
    label = " ".join(_SPELLED.get(word, word) for word in setting.removeprefix(f"{group}_").split("_"))
    return label[0].upper() + label[1:]
