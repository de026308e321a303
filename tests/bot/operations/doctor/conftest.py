"""The fake providers, with the read-only calls that only the doctor makes."""

import base64
import json

import pytest
from aiohttp import web
from typer.testing import CliRunner

from bot.cli.main import app
from testkit.telegram import TOKEN, FakeTelegram
from testkit.twilio import ACCOUNT, AUTH_TOKEN, SMS_FROM, WHATSAPP_FROM, FakeTwilio, twilio_error

WEBHOOK = "https://bot.example.org/webhooks/twilio#rc=3&rp=ct,rt,5xx"


class DescribedTelegram(FakeTelegram):
    def __init__(self):
        super().__init__()
        self.info = {"url": "", "has_custom_certificate": False, "pending_update_count": 0}

    async def answer(self, request):
        me = {"id": 123456, "is_bot": True, "first_name": "Diet", "username": "diet_bot"}
        if result := {f"/bot{TOKEN}/getMe": me, f"/bot{TOKEN}/getWebhookInfo": self.info}.get(request.path):
            return web.json_response({"ok": True, "result": result})
        return await super().answer(request)


class DescribedTwilio(FakeTwilio):
    def __init__(self):
        super().__init__()
        self.account = {"sid": ACCOUNT, "status": "active", "type": "Full", "auth_token": AUTH_TOKEN}
        hook = {"sms_url": WEBHOOK, "sms_method": "POST"}
        self.number = {"phone_number": SMS_FROM, "capabilities": {"sms": True}, **hook}
        self.short_code = {"short_code": "40404", **hook}
        self.sender = {"sender_id": f"whatsapp:{WHATSAPP_FROM}", "status": "ONLINE"}
        self.sender["webhook"] = {"callback_url": WEBHOOK, "callback_method": "POST"}

    async def answer(self, request):
        self.require(request.method == "GET", twilio_error(20004, 405))
        if request.headers["Authorization"] != "Basic " + base64.b64encode(f"{ACCOUNT}:{AUTH_TOKEN}".encode()).decode():
            raise twilio_error(20003, 401)
        account = f"/2010-04-01/Accounts/{ACCOUNT}"
        pages = {
            f"{account}.json": self.account,
            f"{account}/IncomingPhoneNumbers.json": {"incoming_phone_numbers": [self.number]},
            f"{account}/SMS/ShortCodes.json": {"short_codes": [self.short_code]},
            "/v2/Channels/Senders": {"senders": [self.sender], "meta": {"key": "senders"}},
            f"/v1/Content/HX{'0' * 32}/ApprovalRequests": {"whatsapp": {"status": "approved"}},
            f"/v1/Content/HX{'1' * 32}/ApprovalRequests": {"whatsapp": {"status": "rejected"}},
        }
        self.note_call(request.path)
        if request.path not in pages:
            raise twilio_error(20404, 404)
        return web.json_response(pages[request.path])


@pytest.fixture
async def telegram():
    async with DescribedTelegram() as provider:
        yield provider
    assert provider.calls == provider.broken_rules == []


@pytest.fixture
async def twilio():
    async with DescribedTwilio() as provider:
        yield provider
    assert provider.broken_rules == []


@pytest.fixture
def doctor():
    def run(check, **settings):
        """What one check says, by status."""
        env = {f"DIETCHAT_{name.upper()}": str(value) for name, value in settings.items()}
        result = CliRunner().invoke(app, ["doctor", "--json"], env=env, catch_exceptions=False)
        assert not any(secret in result.output for secret in (TOKEN, AUTH_TOKEN, "s3cret"))
        report, said = json.loads(result.stdout), {}
        assert result.exit_code == (not report["ok"]) == any(f["status"] == "fault" for f in report["findings"])
        for found in report["findings"]:
            assert bool(found["fix"]) == (found["status"] != "ok")
            if found["check"] == check:
                said[found["status"]] = f"{said.get(found['status'], '')} {found['message']} {found['fix']}"
        return said

    return run
