"""A provider added from outside: one class and one line of the registry. It carries SMS for Tanzania alone."""

import json
from typing import ClassVar

import pytest
from fastapi import APIRouter, HTTPException, Request
from pydantic import SecretStr
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.findings import ok
from bot.providers.base import Provider, ProviderSettings
from bot.providers.messages import Address, Incoming
from bot.providers.registry import PROVIDERS
from dialogues.engine.messages import Text
from testkit.live import ask, eventually

TANZANIAN = "+255621234567"


class PigeonSettings(ProviderSettings):
    pigeon_key: SecretStr | None = None

    @property
    def senders(self):
        return {"sms": "15000"} if self.pigeon_key else {}


class Pigeon(Provider):
    name = "pigeon"
    settings_model = PigeonSettings
    sent: ClassVar = []

    def serves(self, address):
        return super().serves(address) and address.country == "TZ"

    def routes(self):
        router = APIRouter()

        @router.post("/pigeon")
        async def webhook(request: Request, key: str, id: str, sender: str, text: str):
            if key != self.own.pigeon_key.get_secret_value():
                raise HTTPException(403)
            await self.host.receive(Incoming(Address("sms", sender), id, Text(text)))

        return router

    async def send(self, outgoing):
        self.sent.append((outgoing.address.id, outgoing.content.text))

    def check(self):
        yield ok(f"The key {self.own.pigeon_key.get_secret_value()} works.")

    async def close(self):
        pass


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setenv("DIETCHAT_PIGEON_KEY", "s3cret")
    monkeypatch.setattr(Pigeon, "sent", [])
    PROVIDERS.insert(0, Pigeon)
    yield
    PROVIDERS.remove(Pigeon)


async def test_it_carries_its_own_country_and_twilio_the_rest(live):
    async def post(key):
        query = {"key": key, "id": "m1", "sender": TANZANIAN, "text": "hi"}
        async with live.twilio.http.post(f"{live.url}/webhooks/pigeon", params=query) as response:
            return response.status

    async with live.running(allowed_countries="KE,TZ"):
        assert [await post("wrong"), await post("s3cret"), await post("s3cret")] == [403, 200, 200]
        await eventually(lambda: Pigeon.sent)
        kenyan = await ask(live.phone("sms"), "hi")
        await live.quiet()
    assert Pigeon.sent == [(TANZANIAN, kenyan.text)]


def test_the_doctor_knows_its_setting_runs_its_check_and_hides_its_secret():
    findings = json.loads(CliRunner().invoke(app, ["doctor", "--json"]).stdout)["findings"]
    assert [each["message"] for each in findings if each["check"] == "pigeon"] == ["The key *** works."]
    assert "PIGEON" not in str(findings)
