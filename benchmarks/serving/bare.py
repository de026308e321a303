"""The baseline: a handler that checks the signature, writes once to Redis and sends one message through the SDK.

It has the bot's web stack and SDK clients, and like the bot it acknowledges before it sends.
"""

import argparse
import hmac
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import parse_qsl

import uvicorn
from fastapi import BackgroundTasks, FastAPI, Request, Response
from redis.asyncio import Redis
from twilio.http.async_http_client import AsyncTwilioHttpClient
from twilio.request_validator import RequestValidator

from bot.config.settings import load_settings
from bot.providers.registry import Providers
from bot.providers.twilio.client import client_for

REPLY = "Thank you. What did you eat next?"


def create_app() -> FastAPI:
    settings = load_settings()
    telegram_provider, twilio_provider = Providers(settings).all
    own, secret = twilio_provider.own, telegram_provider.secret
    redis, validator = Redis.from_url(settings.redis_url.get_secret_value()), RequestValidator(own.token)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.messages, app.state.bot = client_for(own, AsyncTwilioHttpClient()).messages, telegram_provider.bot
        yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)

    @app.post("/webhooks/twilio")
    async def twilio(request: Request, tasks: BackgroundTasks) -> Response:
        form = dict(parse_qsl((await request.body()).decode(), keep_blank_values=True))
        if not validator.validate(
            f"{settings.public_url}/webhooks/twilio", form, request.headers["X-Twilio-Signature"]
        ):
            return Response(status_code=403)
        await redis.set(form["From"], form["Body"])
        tasks.add_task(app.state.messages.create_async, to=form["From"], from_=form["To"], body=REPLY)
        return Response("<Response/>", media_type="text/xml")

    @app.post("/webhooks/telegram")
    async def telegram(request: Request, tasks: BackgroundTasks) -> Response:
        if not hmac.compare_digest(request.headers["X-Telegram-Bot-Api-Secret-Token"], secret):
            return Response(status_code=403)
        message = json.loads(await request.body())["message"]
        await redis.set(message["chat"]["id"], message["text"])
        tasks.add_task(app.state.bot.send_message, message["chat"]["id"], REPLY)
        return Response()

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int)
    parser.add_argument("--workers", type=int)
    options = vars(parser.parse_args())
    uvicorn.run(
        "benchmarks.serving.bare:create_app",
        factory=True,
        access_log=False,
        timeout_keep_alive=75,
        timeout_worker_healthcheck=600,
        **options,
    )
