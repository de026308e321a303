"""Puts a message that was written for the terminal in the terms of the pages."""

import re
from typing import Final

from bot.operations.configuration import PUBLIC, setting_groups

_SPELLED: Final = {"sid": "SID", "sms": "SMS", "api": "API", "url": "URL", "id": "ID", "whatsapp": "WhatsApp"}
_GROUP_OF: Final = {name: group for group, (_, names) in setting_groups().items() for name in names}


def for_page(message: str, shown: str = "") -> str:
    """Drops sentences that advise a command or a flag, and calls a setting by its field, if it has one.

    `shown` is the group of settings whose fields are on this page.
    """

    def named(found: re.Match[str]) -> str:
        if (group := _GROUP_OF.get(name := found[1].lower())) is None:
            return found[0]
        return f"“{label_of(name, group)}”" + " (under Channels)" * (group != shown)

    sentences = re.split(r"(?<=\.)\s+", message)
    kept = " ".join(each for each in sentences if not re.search(r"dietchat [a-z]|(^| )--[a-z]", each))
    return re.sub(r"DIETCHAT_(\w+)", named, kept or message)


def label_of(setting: str, group: str) -> str:
    """Stays in English, as in the providers' consoles."""
    if group == PUBLIC:
        return "Public address"
    label = " ".join(_SPELLED.get(word, word) for word in setting.removeprefix(f"{group}_").split("_"))
    return label[0].upper() + label[1:]
