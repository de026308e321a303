from pathlib import Path

import pytest

from bot.config.places import Place
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.providers.registry import Providers


def test_nothing_is_needed():
    settings = load_settings()
    assert (Providers(settings).channels, settings.redis_url) == ([], None)


def test_the_country_gives_the_zone_unless_one_is_set(monkeypatch):
    assert load_settings().place == Place(None, "UTC")
    monkeypatch.setenv("DIETCHAT_COUNTRY", "br")
    assert load_settings().place == Place("BR", "America/Sao_Paulo")
    monkeypatch.setenv("DIETCHAT_TIMEZONE", "america/manaus")
    assert load_settings().place == Place("BR", "America/Manaus")


def test_an_env_file_saved_by_notepad_with_blanks_and_other_keys_is_read():
    lines = ["DIETCHAT_PUBLIC_URL=https://bot.example.org/", "DIETCHAT_REDIS_URL=", "POSTGRES_PASSWORD=x"]
    Path(".env").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    settings = load_settings()
    assert (settings.public_url, settings.redis_url) == ("https://bot.example.org", None)


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("PUBLIC_URL", "diet.example.net", "DIETCHAT_PUBLIC_URL: should be a URL"),
        ("REDIS_URL", "user:hunter2@localhost", "DIETCHAT_REDIS_URL: should be a URL"),
        ("DATABASE_URL", "mysql://user:hunter2@localhost/x", "DIETCHAT_DATABASE_URL: should be a URL"),
        ("TELEGRAM_SECRET", "hunter2!", "DIETCHAT_TELEGRAM_SECRET: should be up to 256 letters"),
        ("TWILIO_WHATSAPP_FROM", "whatsapp:+15550100100", "should be a plain number"),
        ("TWILIO_AUTH_TOKEN", "hunter2", "Twilio also needs DIETCHAT_TWILIO_ACCOUNT_SID and"),
        ("COUNTRY", "Kenya", "DIETCHAT_COUNTRY: should be a two-letter country code"),
        ("ALLOWED_COUNTRIES", "KE, Senegal", "DIETCHAT_ALLOWED_COUNTRIES: should be a two-letter country code"),
        ("TIMEZONE", "Nairobi time", "DIETCHAT_TIMEZONE: should be a time zone"),
        ("CUBES_DIR", "no/such/folder", "DIETCHAT_CUBES_DIR: Path does not point to a directory"),
        ("PAID_MESSAGES_PER_DAY", "lots", "DIETCHAT_PAID_MESSAGES_PER_DAY: "),
    ],
)
def test_a_mistake_names_the_setting_and_not_its_value(monkeypatch, name, value, advice):
    monkeypatch.setenv(f"DIETCHAT_{name}", value)
    with pytest.raises(UserError, match=advice) as caught:
        Providers(load_settings())
    assert value not in str(caught.value)
