"""Puts the web app together, and runs it in one process or several."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from multiprocessing.process import BaseProcess
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.routing import BaseRoute

from bot import logs
from bot.config.context import load_context, prepared
from bot.config.settings import Settings, load_settings
from bot.errors import OverLimit
from bot.jobs.worker import running
from bot.providers.airtime import Outcome
from bot.providers.registry import Providers
from bot.store.base import Clock, StoreUnavailable, system_clock
from bot.web import public
from bot.web.api.app import mount_api
from bot.web.dashboard.routes import ROUTERS as DASHBOARD
from bot.web.dashboard.routing import wrong_address
from bot.web.link.routes import router as link_router
from bot.web.requests import worker_of
from dialogues.engine.context import Context
from study.database import DatabaseUnavailable

log = logging.getLogger(__name__)
OPTIONS: dict[str, Any] = {
    "factory": True,
    "log_config": logs.CONFIG,
    "access_log": False,
    "timeout_graceful_shutdown": 10,
    # Longer than a proxy's usual minute, or the proxy may reuse a connection as it closes, and lose a webhook.
    "timeout_keep_alive": 75,
}
LOOK_SECONDS = 0.25
STOP_SECONDS = 30


def create_app(settings: Settings, context: Context, clock: Clock = system_clock) -> FastAPI:
    providers = Providers(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with running(settings, context, providers, clock) as worker:
            app.state.worker, worker.on_new_providers = worker, route_webhooks
            route_webhooks()
            yield

    refusals: dict[Any, Any] = {StoreUnavailable: _try_later, DatabaseUnavailable: _try_later, OverLimit: _over_limit}
    refusals |= {404: wrong_address, 405: wrong_address}
    app = FastAPI(lifespan=lifespan, openapi_url=None, exception_handlers=refusals)
    cubes = public.cubes_router(lambda: app.state.worker.context, settings.cubes_dir)
    for router in (public.router, link_router, cubes, *DASHBOARD):
        app.include_router(router)
    mount_api(app)
    webhooks: list[BaseRoute] = []

    def route_webhooks() -> None:
        others = [route for route in app.router.routes if route not in webhooks]
        webhooks[:] = _webhooks(providers).routes
        app.router.routes = [*webhooks, *others]

    route_webhooks()
    return app


def _webhooks(providers: Providers) -> APIRouter:
    router = APIRouter()
    if providers.airtime:
        router.include_router(providers.airtime.routes(_take_airtime_outcome), prefix="/webhooks")
    for provider in providers.all:
        router.include_router(provider.routes(), prefix="/webhooks")
    return router


async def _take_airtime_outcome(request: Request, outcome: Outcome) -> None:
    await worker_of(request).payer.note(outcome)


def app_from_environment() -> FastAPI:
    settings = load_settings()
    return create_app(settings, prepared(load_context(settings)))


async def _try_later(request: Request, error: Exception) -> Response:
    """Answers 503, so that no message is acknowledged without being stored."""
    part = "store" if isinstance(error, StoreUnavailable) else "database"
    log.warning("A request was not taken: %s", error)
    worker_of(request).jobs.note_outage(part)
    return PlainTextResponse(f"The {part} is unavailable.", 503, {"Retry-After": "2"})


async def _over_limit(request: Request, error: Exception) -> Response:
    return PlainTextResponse("Over a limit.", 429, {"Retry-After": "60"})


def run_workers(create_app: Callable[[], FastAPI], host: str, port: int, workers: int) -> None:
    # Otherwise the garbage collector would walk the whole catalogue again and again, while webhooks wait.
    gc.freeze()
    gc.set_threshold(20_000)
    if workers == 1:
        uvicorn.run(create_app, host=host, port=port, **OPTIONS)
    elif sys.platform == "linux":
        _supervise(uvicorn.Config(create_app, host, port, **OPTIONS), workers)
    else:
        # Forking is unsafe on this system, so each worker loads everything itself and needs a long health timeout.
        app = "bot.app:app_from_environment"
        uvicorn.run(app, host=host, port=port, workers=workers, timeout_worker_healthcheck=60, **OPTIONS)


def _supervise(config: uvicorn.Config, count: int) -> None:
    """Forks workers with everything already loaded, so that one that dies is replaced in a moment."""
    stopping, workers = threading.Event(), list[BaseProcess]()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with config.bind_socket() as listener:
        while not stopping.is_set():
            while len(workers) < count:
                workers.append(multiprocessing.get_context("fork").Process(target=_work, args=(config, listener)))
                workers[-1].start()
            time.sleep(LOOK_SECONDS)
            for worker in [worker for worker in workers if not worker.is_alive()]:
                log.warning("Worker %s ended with code %s", worker.pid, worker.exitcode)
                workers.remove(worker)
    for worker in workers:
        worker.terminate()
    # A worker that waits for its store, or was forked a moment ago, does not heed the signal. Killing it loses nothing.
    deadline = time.monotonic() + STOP_SECONDS
    for worker in workers:
        worker.join(deadline - time.monotonic())
        worker.kill()


def _work(config: uvicorn.Config, listener: socket.socket) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_stop_with, args=(multiprocessing.parent_process(),), daemon=True).start()
    uvicorn.Server(config).run([listener])


def _stop_with(parent: BaseProcess) -> None:
    """Stops this worker once its parent is gone, or it would hold the port against the next start."""
    while os.getppid() == parent.pid:
        time.sleep(LOOK_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
