"""`dietchat demo`."""

import socket
import webbrowser
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from typing import Annotated

import typer

from bot.cli.chat import local_place
from bot.cli.options import InstrumentOption, with_instrument
from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.errors import UserError

HOST = "127.0.0.1"
USUAL_PORT = 8765


def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help=f"The port. Default: {USUAL_PORT}, or else any free one.")
    ] = None,
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in your browser.")] = True,
    instrument: InstrumentOption = None,
) -> None:
    """Try the interview in your browser, as Telegram, WhatsApp, SMS or a web link shows it. Nothing is sent or stored.

    Example: dietchat demo --port 9000 --no-open
    """
    import uvicorn

    from bot.web.demo.app import create_demo

    settings = load_settings()
    context = with_instrument(load_context(settings), instrument)
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        url = f"http://{HOST}:{listener.getsockname()[1]}"
        context = replace(context, options=replace(context.options, cubes_page=f"{url}/cubes"))
        app = create_demo(context, local_place(settings, None), settings.cubes_dir)
        typer.echo(f"The demo is at {url} (Ctrl+C stops it).")
        if browser:
            # Some browsers block the call until they are closed.
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, port or USUAL_PORT))
    except OSError:
        if port:
            raise UserError(f"Port {port} is in use or not allowed. Leave out --port to get a free one.") from None
        return socket.create_server((HOST, 0))
