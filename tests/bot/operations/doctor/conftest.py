"""The doctor, and fake providers at which it may only read."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from testkit.telegram import TOKEN
from testkit.twilio import AUTH_TOKEN


@pytest.fixture
def telegram(telegram):
    yield telegram
    assert set(telegram.calls) <= {"getMe", "getWebhookInfo"}


@pytest.fixture
def twilio(twilio):
    reviews = {f"HX{'0' * 32}": {"status": "approved"}, f"HX{'1' * 32}": {"status": "rejected"}}
    twilio.templates, twilio.reviews = dict.fromkeys(reviews), dict(reviews)
    yield twilio
    assert not {"Messages", "Content"}.intersection(twilio.calls) and twilio.reviews == reviews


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
