from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from media.cubes.pictures import RENDERS


def test_a_new_install_has_no_fault_and_no_provider_is_asked():
    result = CliRunner().invoke(app, ["doctor"])
    assert result.exit_code == 0
    assert "No channel is on" in result.stdout and "Faults: 0." in result.stdout
    assert "telegram " not in result.stdout and "twilio " not in result.stdout


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("DIETCHAT_TELEGRAM_TOKN=s3cret", "fault", "Did you mean DIETCHAT_TELEGRAM_TOKEN?"),
        ("dietchat_language=fr", "fault", "Did you mean DIETCHAT_LANGUAGES?"),
        ("DEITCHAT_COUNTRY=KE", "fault", "Did you mean DIETCHAT_COUNTRY?"),
        ("TELEGRAM_TOKEN=s3cret", "warning", "name it DIETCHAT_TELEGRAM_TOKEN"),
        ("DIETCHAT_SERVICE_HOST=s3cret", "warning", "DIETCHAT_SERVICE_HOST is not a setting"),
        ("DIETCHAT_REDIS_URL=s3cret", "fault", "DIETCHAT_REDIS_URL: should be"),
        ("DIETCHAT_TWILIO_AUTH_TOKEN=s3cret", "fault", "Twilio also needs"),
        ("DIETCHAT_PUBLIC_URL=https://bot.example.org/webhooks/twilio", "fault", "Take off /webhooks"),
    ],
)
def test_a_slip_in_the_settings(doctor, line, status, words):
    Path(".env").write_text(line, encoding="utf-8-sig")
    assert words in doctor("settings")[status]


def test_a_misspelt_name_in_the_environment(doctor):
    assert "DIETCHAT_REDIS_URL?" in doctor("settings", redis_uri="redis://:s3cret@127.0.0.1")["fault"]


def test_a_settings_file_in_another_encoding(doctor):
    Path(".env").write_text("DIETCHAT_COUNTRY=KE", encoding="utf-16")
    assert "UTF-8" in doctor("settings")["fault"]


def test_the_workbook(doctor):
    assert "catalog check" in doctor("foods", catalog="foods.xlsx")["fault"]
    CliRunner().invoke(app, ["catalog", "export", "foods.xlsx", "--empty"])
    assert "added: 0" in doctor("foods", catalog="foods.xlsx")["ok"]


def test_the_wording(doctor):
    assert "DIETCHAT_LANGUAGES" in doctor("wording", languages="en,xx")["fault"]
    CliRunner().invoke(app, ["wording", "export", "words/sw.po"])
    assert "Add sw to" in doctor("wording", wording_dir="words")["warning"]
    Path("words/sw.po").write_bytes(b"\xff\xfe")
    assert "not UTF-8" in doctor("wording", wording_dir="words")["fault"]


def test_the_pictures(doctor):
    photo = (RENDERS / "cubes.jpg").read_bytes()
    for name, content in {"Cubes.JPG": photo, "cube-1.jpg": b"text", "cube-2.jpg": photo + bytes(5_000_000)}.items():
        Path(name).write_bytes(content)
    said = doctor("pictures", cubes_dir=".")
    assert "cube-1.jpg is not" in said["fault"] and "cube-2.jpg is over 5 MB" in said["fault"]
    assert "lacks cube-3.jpg" in said["warning"] and "Cubes" not in said["fault"]
