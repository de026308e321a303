"""Settings that are accepted without complaint, but do not do what was meant."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from urllib.parse import urlsplit

from dotenv import dotenv_values

from bot.config.findings import Finding, fault, warning
from bot.config.settings import InterviewSettings, Settings
from bot.config.study_file import load_study
from bot.errors import UserError

PREFIX = "DIETCHAT_"
KNOWN = sorted({name.upper() for model in (Settings, InterviewSettings) for name in model.model_fields})


def check_names() -> Iterator[Finding]:
    try:
        in_file = dotenv_values(".env", encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise UserError(".env cannot be read. It must be UTF-8 text that this user may open.") from None
    given = {name.upper() for name, value in (in_file | dict(os.environ)).items() if value}
    for name in sorted(given):
        prefix, _, rest = name.partition("_")
        if name.startswith(PREFIX) and rest in KNOWN:
            continue
        if get_close_matches(f"{prefix}_", [PREFIX], cutoff=0.8):
            yield _unknown(name, rest)
        elif name in KNOWN and name in in_file and PREFIX + name not in given:
            yield warning(f"{name} in .env is ignored.", f"If it is meant for dietchat, name it {PREFIX}{name}.")


def _unknown(name: str, rest: str) -> Finding:
    message = f"{name} is not a setting, and is ignored."
    if meant := get_close_matches(rest, KNOWN, 1, cutoff=0.8):
        return fault(message, f"Did you mean {PREFIX}{meant[0]}?")
    # Not a fault, as Kubernetes makes up such names for a service called dietchat.
    return warning(message, "Remove it, or look up the right name in docs/channels.md.")


def check_channels(settings: Settings) -> Iterator[Finding]:
    if not (settings.telegram_token or settings.twilio_senders or settings.api_token):
        yield warning("No channel is on.", "Set DIETCHAT_TELEGRAM_TOKEN, or the DIETCHAT_TWILIO_ settings.")
    if settings.telegram_token and not settings.country and not _study_names_one_country():
        message = "Telegram does not tell her country, and none is set."
        yield warning(message, "Set DIETCHAT_COUNTRY, so that local foods and 'yesterday' are read rightly.")
    if settings.twilio_senders and not settings.paid_messages_per_day:
        yield fault("No SMS or WhatsApp message may be sent.", "Raise DIETCHAT_PAID_MESSAGES_PER_DAY above 0.")
    if settings.public_url:
        url = urlsplit(settings.public_url)
        if "/webhooks" in url.path:
            yield fault("DIETCHAT_PUBLIC_URL holds a webhook's path.", "Take off /webhooks and what follows it.")
        if url.scheme != "https":
            message = "DIETCHAT_PUBLIC_URL is not HTTPS, so answers would travel unencrypted."
            yield warning(message, "Put the bot behind a TLS proxy, and give its https:// address.")


def _study_names_one_country() -> bool:
    try:
        study = load_study()
    except UserError:
        # The check of the study reports it.
        return False
    return study is not None and len(study.countries) == 1
