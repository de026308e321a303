"""`dietchat serve`."""

import logging
from contextlib import nullcontext
from logging.config import dictConfig
from typing import Annotated

import typer

from bot import logs
from bot.config.context import load_context, prepared
from bot.config.settings import Settings, load_settings
from bot.config.study_file import load_study
from bot.operations.logins import renew_first_key
from bot.operations.storage import check_storage, database_of
from bot.web.metrics import serving_metrics

log = logging.getLogger(__name__)


def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")] = "127.0.0.1",
    workers: Annotated[int, typer.Option(min=1, help="How many processes to run.")] = 1,
) -> None:
    """Run the bot and its dashboard. Settings come from the browser, the environment or .env.

    Example: DIETCHAT_TELEGRAM_TOKEN=123:abc dietchat serve --port 8000
    """
    settings = load_settings()
    with serving_metrics(settings.metrics_host, settings.metrics_port) if settings.metrics_port else nullcontext():
        _run(settings, host, port, workers)


def _run(settings: Settings, host: str, port: int, workers: int) -> None:
    # These imports create the metrics, which `serving_metrics` must come before.
    from bot.app import create_app, run_workers
    from bot.operations.study_check import require_own_words
    from bot.providers.registry import Providers

    # Loaded before any worker starts, so that a mistake is reported once and plainly.
    context = prepared(load_context(settings))
    if study := load_study(settings):
        require_own_words(study)
    check_storage(settings)
    _offer_first_link(settings, host, port)
    dictConfig(logs.CONFIG)
    channels = Providers(settings).channels
    log.info("Channels: %s.", ", ".join(channels) or "none. For Telegram, set DIETCHAT_TELEGRAM_TOKEN")
    run_workers(lambda: create_app(settings, context), host, port, workers)


def _offer_first_link(settings: Settings, host: str, port: int) -> None:
    """Printed and not logged, as logs are often sent elsewhere."""
    with database_of(settings) as database:
        key = renew_first_key(database)
    local = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    base = settings.public_url or f"http://{local}:{port}"
    if key:
        typer.echo(
            f"\nOpen this link to become the administrator. It works once:\n\n    {base}/dashboard/welcome?key={key}\n"
        )
