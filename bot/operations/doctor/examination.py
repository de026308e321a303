"""Runs the checks that the settings call for, each within a time limit."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from pydantic import SecretStr

from bot.config.findings import Finding, fault, ok
from bot.config.settings import EnvironmentSettings, Settings, load_settings
from bot.errors import UserError
from bot.operations.doctor.content import check_foods, check_pictures, check_study, check_wording
from bot.operations.doctor.environment import check_channels, check_names, check_other_systems
from bot.operations.doctor.redis_nodes import check_redis
from bot.operations.doctor.sql import check_file, check_records
from bot.providers.registry import PROVIDERS, Providers

Check = Callable[[], Iterable[Finding]]

SERVER_SECONDS = 20
# A large workbook is slow to read.
FILE_SECONDS = 120
HIDDEN = "***"
_SHORTEST_PIECE = 3


def examine() -> Iterator[tuple[str, Finding]]:
    """Each finding, after the name of its check."""
    try:
        yield from (("settings", finding) for finding in check_names())
        settings = load_settings()
        providers = Providers(settings)
    except UserError as error:
        for line in str(error).splitlines():
            yield "settings", fault(line, "Mend it in .env or the environment. Nothing else is checked until then.")
        return
    yield "settings", ok("The values of the server's settings are valid.")
    # A provider with no channel can still hold a key, as for airtime.
    secrets = secrets_in(settings, *(settings.section(kind.settings_model) for kind in PROVIDERS))
    for name, check, seconds in _checks(settings, providers):
        yield from ((name, redacted(finding, secrets)) for finding in _run_within(seconds, check))


def examine_provider(settings: Settings, name: str) -> list[Finding]:
    """Nothing, if the provider is off."""
    named = [provider for provider in Providers(settings).all if provider.name == name]
    return [redacted(each, secrets_in(one.own)) for one in named for each in _run_within(SERVER_SECONDS, one.check)]


def _checks(settings: Settings, providers: Providers) -> Iterator[tuple[str, Check, float]]:
    yield "settings", partial(check_channels, settings, providers.channels), FILE_SECONDS
    yield "study", partial(check_study, settings), FILE_SECONDS
    yield "foods", partial(check_foods, settings), FILE_SECONDS
    yield "wording", partial(check_wording, settings), FILE_SECONDS
    yield "pictures", partial(check_pictures, settings.cubes_dir), FILE_SECONDS
    in_file = partial(check_file, settings.conversations_file)
    yield "conversations", partial(check_redis, settings) if settings.redis_url else in_file, SERVER_SECONDS
    yield "records", partial(check_records, settings), SERVER_SECONDS
    yield "api", partial(check_other_systems, settings), SERVER_SECONDS
    yield from ((provider.name, provider.check, SERVER_SECONDS) for provider in providers.all)
    if providers.airtime:
        yield "airtime", providers.airtime.check, SERVER_SECONDS


def _run_within(seconds: float, check: Check) -> list[Finding]:
    findings: list[Finding] = []

    def run() -> None:
        try:
            for finding in check():
                findings.append(finding)
        except UserError as error:
            findings.append(fault(str(error), "Mend this, as dietchat serve will not start with it."))
        except Exception as error:
            # Only the error's type is shown, as its text could hold anything.
            message = f"The check met something unexpected ({type(error).__name__})."
            findings.append(fault(message, "See that its settings name the right server or file."))

    # A daemon thread, as a call that hangs can be left behind but not stopped.
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    if thread.is_alive():
        fix = "See that the server or disk is up, and that no firewall drops the connection."
        return [*findings, fault(f"The check did not end within {seconds:g} seconds.", fix)]
    return findings


def secrets_in(*sections: EnvironmentSettings) -> list[str]:
    """Longest first, so that hiding a piece of a secret does not leave the rest showing."""
    values = [value.get_secret_value() for each in sections for _, value in each if isinstance(value, SecretStr)]
    passwords = [found for value in values for found in re.findall(r"://[^:]*:(.+)@", value)]
    # A password with an unescaped @ or / is misread, and its pieces come back as a host's or a database's name.
    pieces = [piece for password in passwords for piece in re.split("[@/:?#]", password)]
    secrets = {*values, *passwords, *map(unquote, passwords), *pieces}
    return sorted((secret for secret in secrets if len(secret) >= _SHORTEST_PIECE), key=len, reverse=True)


def redacted(finding: Finding, secrets: list[str]) -> Finding:
    message = finding.message
    for secret in secrets:
        message = message.replace(secret, HIDDEN)
    return replace(finding, message=_without_logins(message), fix=finding.fix and _without_logins(finding.fix))


def _without_logins(text: str) -> str:
    return re.sub(r"://[^\s/]+@", f"://{HIDDEN}@", text)
