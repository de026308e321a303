"""The settings of the API and the webhook. Nothing is posted to the receiver."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from bot.config.findings import Finding, fault, ok, warning
from bot.config.settings import Settings
from bot.operations.storage import existing
from study.database import DatabaseUnavailable
from study.feed.announcements import read_failing
from study.tables import announcements

_FEWEST_DISTINCT = 10


def check_other_systems(settings: Settings) -> Iterator[Finding]:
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
