"""Settings that are accepted without complaint, but do not do what was meant."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from urllib.parse import urlsplit

from dotenv import dotenv_values

from bot.config.findings import Finding, fault, ok, warning
from bot.config.settings import EnvironmentSettings, Settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations.storage import existing
from bot.providers.messages import PAID_CHANNELS
from bot.providers.registry import PROVIDERS
from dialogues.engine.messages import Channel
from study.database import DatabaseUnavailable
from study.feed.announcements import read_failing
from study.tables import announcements

PREFIX = "DIETCHAT_"
_FEWEST_DISTINCT = 10


def check_names() -> Iterator[Finding]:
    try:
        in_file = dotenv_values(".env", encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise UserError(".env cannot be read. It must be UTF-8 text that this user may open.") from None
    models: list[type[EnvironmentSettings]] = [Settings, *(kind.settings_model for kind in PROVIDERS)]
    known = sorted({name.upper() for model in models for name in model.model_fields})
    given = {name.upper() for name, value in (in_file | dict(os.environ)).items() if value}
    for name in sorted(given):
        prefix, _, rest = name.partition("_")
        if name.startswith(PREFIX) and rest in known:
            continue
        if get_close_matches(f"{prefix}_", [PREFIX], cutoff=0.8):
            yield _unknown(name, rest, known)
        elif name in known and name in in_file and PREFIX + name not in given:
            yield warning(f"{name} in .env is ignored.", f"If it is meant for dietchat, name it {PREFIX}{name}.")


def _unknown(name: str, rest: str, known: list[str]) -> Finding:
    message = f"{name} is not a setting, and is ignored."
    if meant := get_close_matches(rest, known, 1, cutoff=0.8):
        return fault(message, f"Did you mean {PREFIX}{meant[0]}?")
    # Not a fault, as Kubernetes makes up such names for a service called dietchat.
    return warning(message, "Remove it, or look up the right name in docs/reference.md.")


def check_channels(settings: Settings, channels: list[Channel]) -> Iterator[Finding]:
    if not (channels or settings.api_token):
        prefixes = ", ".join(f"{PREFIX}{kind.name.upper()}_" for kind in PROVIDERS)
        yield warning("No channel is on.", f"Give one provider's settings, from docs/reference.md: {prefixes}.")
    if "telegram" in channels and not settings.country and not _study_names_one_country(settings):
        message = "Telegram does not tell her country, and none is set."
        yield warning(message, "Set DIETCHAT_COUNTRY, so that local foods and 'yesterday' are read rightly.")
    if set(PAID_CHANNELS).intersection(channels) and not settings.paid_messages_per_day:
        yield fault("No SMS or WhatsApp message may be sent.", "Raise DIETCHAT_PAID_MESSAGES_PER_DAY above 0.")
    if settings.public_url:
        url = urlsplit(settings.public_url)
        if "/webhooks" in url.path:
            yield fault("DIETCHAT_PUBLIC_URL holds a webhook's path.", "Take off /webhooks and what follows it.")
        if url.scheme != "https":
            message = "DIETCHAT_PUBLIC_URL is not HTTPS, so answers would travel unencrypted."
            yield warning(message, "Put the bot behind a TLS proxy, and give its https:// address.")


def _study_names_one_country(settings: Settings) -> bool:
    try:
        study = load_study(settings)
    except UserError:
        # `check_study` reports the error.
        return False
    return study is not None and len(study.countries) == 1


def check_other_systems(settings: Settings) -> Iterator[Finding]:
    """The settings of the API and the webhook. Nothing is posted to the receiver."""
    if settings.api_token and len(set(settings.api_token.get_secret_value())) < _FEWEST_DISTINCT:
        yield warning("DIETCHAT_API_TOKEN looks easy to guess.", "Make one with: openssl rand -hex 32")
    elif settings.api_token:
        yield ok("The API is open to its token, and described at /api/v1/docs.")
    if settings.webhook_url:
        yield _check_receiver(settings.webhook_url.get_secret_value())
        yield from _check_queue(settings)
    elif settings.webhook_secret:
        yield warning("The webhook has a secret, but is off.", "Set DIETCHAT_WEBHOOK_URL.")


def _check_receiver(text: str) -> Finding:
    try:
        url = urlsplit(text)
        place = f"{url.hostname}:{url.port}" if url.port else url.hostname
    except ValueError:
        return fault("DIETCHAT_WEBHOOK_URL cannot be read.", "Check its host and port.")
    if url.scheme != "https" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        message = "DIETCHAT_WEBHOOK_URL is not HTTPS, so results would travel unencrypted."
        return warning(message, "Give the receiver's https:// address.")
    return ok(f"Finished interviews are announced to {place}. This check sends nothing there.")


def _check_queue(settings: Settings) -> Iterator[Finding]:
    try:
        with existing(settings, announcements) as connection:
            if connection is None:
                return
            failing = [each for waiting in (False, True) for each in read_failing(connection, waiting=waiting)]
    except DatabaseUnavailable:
        yield warning("The webhook's queue could not be read.", "See the check of the records.")
        return
    if failing:
        message = f"Announcements that were not taken: {len(failing):,}. For the last, {failing[-1].reason}."
        yield warning(message, "Mend the receiver, then run: dietchat webhook resend")
