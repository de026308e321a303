import gzip
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.config.settings import Settings, load_settings
from bot.config.study_copy import StudyCopy
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations import configuration as config
from bot.operations.backup.file import reading
from bot.operations.backup.restoring import restore_backup
from bot.operations.backup.taking import take_backup
from bot.operations.downloads import consent_file
from bot.operations.progress import Progress
from bot.operations.storage import database_of
from bot.operations.study_check import check_study
from bot.operations.tasks import list_tasks, start_task
from bot.operations.uploads import upload_workbook
from bot.providers.registry import Providers
from dialogues.engine.enrolment import Enrolment
from study.audit import read_trail
from testkit.dashboard import wait_until
from testkit.review import record_with, store
from testkit.turns import default_context

NOW = datetime(2026, 3, 4, 9, tzinfo=UTC)
FILE = Path("study.toml")
TOKEN = "123456:never-to-be-seen"


def named(name):
    return f'version = 1\nname = "{name}"\n'


@pytest.fixture
def database():
    with database_of(Settings()) as database:
        yield database


def save(database, name, version):
    return config.save_study(Settings(), database, named(name), version, "awa", NOW)


def other_machine():
    Path("other").mkdir(exist_ok=True)
    return Settings(data_dir="other/data", study="other/study.toml")


def test_a_save_writes_the_file_and_an_outdated_one_is_refused(database):
    assert (save(database, "One", 0), save(database, "Two", 1)) == (1, 2)
    with pytest.raises(config.Outdated):
        save(database, "Three", 1)
    assert FILE.read_text() == named("Two")


def test_an_edit_by_hand_is_a_version_even_if_it_reverts(database):
    save(database, "One", 0), save(database, "Two", 1)
    FILE.write_text(named("One"))
    with pytest.raises(config.Outdated):
        save(database, "Three", 2)
    assert config.read_study(Settings(), database) == config.StudyText(named("One"), 3, False, None)


def test_another_machines_file_is_brought_up_to_date(database):
    other = other_machine()
    for version, name in enumerate(("One", "Two")):
        save(database, name, version)
        assert config.read_study(other, database).version == version + 1
        assert other.study.read_text() == named(name)


@pytest.mark.parametrize(("takes_file", "winner"), [(True, "Hand"), (False, "Two")])
def test_when_both_changed_neither_is_lost(database, takes_file, winner):
    other = other_machine()
    save(database, "One", 0), config.read_study(other, database), save(database, "Two", 1)
    other.study.write_text(named("Hand"))
    assert config.read_study(other, database).trouble.kind == "conflict"
    assert other.study.read_text() == named("Hand")
    config.settle_study(other, database, 2, "awa", NOW, takes_file=takes_file)
    settled = config.read_study(other, database)
    assert (settled.text, settled.trouble, other.study.read_text()) == (named(winner), None, named(winner))
    assert named("Hand") in [path.read_text() for path in Path("other").glob("study.toml*")]


def test_a_faulty_file_is_neither_used_nor_overwritten(database):
    save(database, "One", 0)
    FILE.write_text("name = ")
    found = config.read_study(Settings(), database)
    assert (found.text, found.trouble.kind) == (named("One"), "faulty")
    with pytest.raises(UserError, match="needs attention"):
        save(database, "Two", 1)
    assert FILE.read_text() == "name = "


def test_an_edit_by_hand_may_not_orphan_answers_and_is_audited(database):
    text = named("One") + '[[rounds]]\nid = "first"\nopens = 2026-03-01\ncloses = 2026-03-09\n'
    config.save_study(Settings(), database, text, 0, "awa", NOW)
    store(database, record_with({}, enrolment=Enrolment(respondent_id="K1", round="first")))
    FILE.write_text(text.replace("first", "baseline"))
    found = config.read_study(Settings(), database)
    assert found.text == text and "round removed: first" in found.trouble.detail
    with pytest.raises(UserError, match="round removed: first"):
        check_study(Settings(), None)
    FILE.write_text(text.replace("03-09", "03-10"))
    assert config.read_study(Settings(), database).trouble is None
    with database.connect() as connection:
        assert [entry[1:] for entry in read_trail(connection, 1).rows] == [("", "change_study", "2")]


@pytest.mark.slow
def test_long_work_keeps_the_study_with_which_it_was_asked_for(database):
    save(database, "One", 0)
    start_task(Settings(), database, consent_file, queue="q", owner="awa", about={})
    FILE.write_text("name oops")
    wait_until(lambda: list_tasks(Settings(), database)[0].state != "running")
    assert list_tasks(Settings(), database)[0].state == "done"


def test_a_read_only_file_locks_the_study(database, monkeypatch):
    save(database, "One", 0)
    monkeypatch.setattr(StudyCopy, "is_writable", False)
    with pytest.raises(UserError, match="read-only"):
        save(database, "Two", 1)
    assert config.read_study(Settings(), database) == config.StudyText(named("One"), 1, True, None)


def test_a_command_uses_the_stored_study_in_place_of_a_missing_file_and_says_so(database, caplog):
    save(database, "One", 0)
    FILE.unlink()
    assert load_study(load_settings()).name == "One"
    assert "version 1 is used in its place" in caplog.text


def test_mistakes_have_their_keys(database):
    text = named("One") + 'languages = ["en"]\nconsent.en = "[ORGANISATION] asks"'
    assert [each.keys for each in config.preview_study(Settings(), database, text, NOW).mistakes] == [("consent", "en")]


@pytest.mark.parametrize(
    ("lines", "keys"),
    [
        ('contact = "[CONTACT]"', ("contact",)),
        ('[by_country.SN]\nconsent.en = "[ORGANISATION] asks"', ("by_country", "SN", "consent", "en")),
        ('[[questions]]\nid = "q"\nkind = "yes_no"\ntext.en = "Know [ORGANISATION]?"', ("questions", 0, "text", "en")),
    ],
)
def test_no_text_is_saved_with_a_placeholder_that_would_stop_the_next_start(database, lines, keys):
    text = named("One") + f'languages = ["en"]\n{lines}'
    assert [each.keys for each in config.preview_study(Settings(), database, text, NOW).mistakes] == [keys]
    with pytest.raises(UserError, match="still holds"):
        config.save_study(Settings(), database, text, 0, "awa", NOW)


def test_only_a_study_made_in_the_browser_waits_for_its_launch(database):
    save(database, "One", 0), config.resume(database)
    assert config.standing(database) == "not_launched"
    config.launch(Settings(), database), config.pause(database, NOW)
    assert config.standing(database) == "paused"
    config.resume(database), save(database, "Two", 1)
    assert config.standing(database) == "running"


def test_a_study_from_a_file_runs(database):
    FILE.write_text(named("One"))
    save(database, "Two", 1)
    assert config.standing(database) == "running"


@pytest.mark.parametrize("source", ["environment", ".env"])
def test_saved_settings_reach_commands_and_the_environment_wins(database, monkeypatch, source):
    config.save_settings(Settings(), database, "telegram", {"telegram_token": TOKEN})
    config.save_settings(Settings(), database, "telegram", {"telegram_token": ""})
    config.save_settings(Settings(), database, config.PUBLIC, {"public_url": "https://a.example.org/"})
    assert load_settings().public_url == "https://a.example.org"
    assert Providers(load_settings()).all[0].own.telegram_token.get_secret_value() == TOKEN
    assert TOKEN not in repr((config.read_settings(Settings(), database), load_settings().saved))
    given = {"DIETCHAT_TELEGRAM_TOKEN": "1:own", "DIETCHAT_PUBLIC_URL": "https://b.example.org"}
    for name, value in given.items() if source == "environment" else ():
        monkeypatch.setenv(name, value)
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in given.items() if source == ".env"))
    assert load_settings().public_url == "https://b.example.org"
    assert Providers(load_settings()).all[0].own.telegram_token.get_secret_value() == "1:own"
    shown = config.read_settings(load_settings(), database)
    assert shown["telegram"][0] == config.Setting("telegram_token", "locked", True, "")
    assert shown[config.PUBLIC] == [config.Setting("public_url", "locked", False, "https://b.example.org")]


@pytest.mark.parametrize(
    ("group", "values", "fault"),
    [
        ("telegram", {"telegram_api_url": "https://example.org"}, "telegram_api_url"),
        ("android", {"android_url": "https://example.org"}, "android_url"),
        (config.PUBLIC, {"data_dir": "elsewhere"}, "data_dir"),
        (config.PUBLIC, {"public_url": "example.org"}, "public_url"),
        ("twilio", {"twilio_auth_token": TOKEN}, ""),
    ],
)
def test_unsafe_or_partial_settings_are_refused(database, group, values, fault):
    with pytest.raises(config.SettingsRefused) as refused:
        config.save_settings(Settings(), database, group, values)
    assert list(refused.value.faults) == [fault]
    assert TOKEN not in str(refused.value)
    assert load_settings().saved.values == {}


async def test_a_backup_has_the_study_and_uploads_but_no_secret(database, monkeypatch, tmp_path, tmp_path_factory):
    save(database, "One", 0)
    foods = b"id,en,group\nzorblat,zorblat,legumes\n"
    assert upload_workbook(Settings(), database, ".csv", foods, "awa", NOW).errors == []
    config.save_settings(Settings(), database, "telegram", {"telegram_token": TOKEN})
    await take_backup(load_settings(), path := tmp_path / "backup.jsonl.gz", NOW)
    content = gzip.decompress(path.read_bytes())
    assert TOKEN.encode() not in content
    assert TOKEN.encode().hex().encode() not in content

    monkeypatch.chdir(tmp_path_factory.mktemp("new"))
    progress, warnings = Progress(), []
    progress.warn = warnings.append
    with reading(path) as backup:
        await restore_backup(Settings(), default_context(), backup, False, NOW, progress, [])
    restored = load_settings()
    assert (load_study(restored).name, restored.catalog.read_bytes(), restored.saved.values) == ("One", foods, {})
    assert "Enter them again" in warnings[0]
