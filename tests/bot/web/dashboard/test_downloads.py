import gzip
import io
import os
import re
import stat
import time
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.config.settings import Settings
from bot.erasure.lists import list_beside
from bot.errors import UserError
from bot.operations import downloads
from bot.operations.backup.file import reading
from bot.operations.logins import set_login
from bot.operations.progress import SILENT
from bot.operations.roles import Role
from bot.operations.tasks import Busy, list_tasks, start_task
from bot.store.tasks import KEEP_SECONDS, STATE_FILE, read_tasks
from bot.web.dashboard.rendering import script_html
from dialogues.engine.enrolment import Enrolment
from study import tables
from study.database import open_database
from study.results import Filters
from study.review.decisions import decide
from study.review.rulings import as_group
from study.roster.importing import import_people
from study.scope import EVERYONE, Scope
from testkit.dashboard import PASSWORD, wait_until
from testkit.review import record_with, store
from testkit.turns import NOW

STUDY = """version = 1
name = "Study"
languages = ["en"]
countries = { KE = "Africa/Nairobi" }
export_columns = ["name", "spare_phone"]
questions = [
  { id = "details", kind = "text", text.en = "Anything else?" },
  { id = "meals", kind = "number", text.en = "How many meals?" },
]
"""
PLANTED = re.compile(rb"(?i)zorblat|712000|733000")


def plant(database):
    """All that names someone holds the word or a phone number. So do the first two people's ids."""
    Path("study.toml").write_text(STUDY)
    ids = ["254712000111", "Zorblat2", *(f"K{number}" for number in range(1, 39))]
    shared = {"name": "Zorblat", "spare_phone": "733000111", "enumerator": "Zorblat Caller", "arm": "a"}
    people = [
        {"id": id, "phone": f"+2547120001{n:02}", "site": "Podor" if n % 2 else "Ahero", **shared}
        for n, id in enumerate(ids)
    ]
    with database.begin() as connection:
        import_people(connection, people, NOW, confirmed=True)
        note = {"id": "n", "enumerator_id": "E1", "outcome": "note", "note": "zorblatnote"}
        connection.execute(tables.calls.insert().values(**note, respondent_id="K1", at=NOW))
    for number, id in enumerate(ids):
        enrolment = Enrolment(respondent_id=id, enumerator_id="Zorblat Caller")
        # Review gives the dish a group but no amount, which leaves that interview without a score.
        eaten = {"zorblatfood": "legumes"} | ({"zorblatdish": None} if id == "K1" else {})
        record = record_with(eaten, id=f"i{number}", enrolment=enrolment)
        typed = {"first_words": "zorblatfirst", "stated_amount": "zorblatamount"}
        foods = [replace(food, **typed) for food in record.foods]
        answers = {"details": "zorblatown", "dropped": "zorblatold", "meals": "3"}
        store(database, record.model_copy(update={"own_answers": answers, "foods": foods}), "sms:+254712000111", [1])
    decide(database, "zorblatdish", "", as_group("eggs"), "supervisor", NOW)


def unpacked(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b" ".join(unpacked(archive.read(name)) for name in archive.namelist())


@pytest.fixture
def make(tmp_path_factory):
    """Does long work in this process, and gives the file's bytes."""
    with open_database(Settings().records_url) as database:
        plant(database)

    def make(work, **choices):
        folder = tmp_path_factory.mktemp("task")
        return unpacked((folder / work(Settings(), folder, SILENT, **choices)).read_bytes())

    return make


def test_an_analysts_files_hold_no_name_number_or_typed_word(make):
    export = partial(make, downloads.export_file, table=None, filters=Filters(unfinished=True), scope=EVERYONE)
    whole = export(format="csv", contents="identities")
    for kind in ("food", "dish", "first", "amount", "own", "old", "note"):
        assert f"zorblat{kind}".encode() in whole
    for format in ("excel", "stata", "spss", "csv"):
        figures = export(format=format, contents="figures")
        assert not PLANTED.search(figures) and b"meals" in figures, format
    assert b",K7," in whole and b",K7," not in figures and b"Ahero" in figures
    # Forty people and an enumerator, each with one pseudonym in every table and file.
    assert len(set(re.findall(rb"anon-\w+", figures + export(format="csv", contents="figures")))) == 41
    with pytest.raises(UserError, match="whole record"):
        export(format="json", contents="figures")


def test_an_analysts_report_holds_none_either(make):
    choices = {"language": "en", "rounds": [], "where": [("arm", "a")], "exclude_flagged": False}
    report = partial(make, downloads.report_file, **choices)
    assert PLANTED.search(report(format="excel", by=[], figures_only=False))
    for format in ("page", "excel"):
        assert not PLANTED.search(report(format=format, by=[], figures_only=True))
    with pytest.raises(UserError, match="no column 'name'"):
        report(format="page", by=["name"], figures_only=True)


@pytest.mark.parametrize("contents", downloads.NEEDS)
def test_an_export_is_limited_to_the_scope(make, contents):
    choices = {"format": "csv", "table": None, "filters": Filters(), "scope": Scope(values=("Podor",))}
    made = make(downloads.export_file, contents=contents, **choices)
    assert b"Podor" in made and not re.search(rb"K1,|Ahero|zorblatnote", made)


def test_the_script_and_the_consent_texts_are_pages(make):
    as_html = partial(script_html, language="en")
    script = make(downloads.script_file, language="en", channel="sms", country="KE", instrument=None, as_html=as_html)
    assert b"<h1>Interview script" in script and b"Anything else?" in script
    assert b"<h1>Consent texts" in make(downloads.consent_file)


def finished(visitor, answer):
    """Follows the page of progress, as a browser would."""
    assert answer.headers["refresh"]
    wait_until(lambda: "refresh" not in visitor.get(answer.url).headers)
    return f"download-file?id={answer.url.params['id']}"


def test_a_file_is_for_whoever_asked_while_they_may_and_until_an_erasure(site, visitor, tmp_path):
    worker = site[1]
    plant(worker.database)
    set_login(worker.database, "other", PASSWORD, Role.ADMINISTRATOR)
    visitor.log_in()
    file = finished(visitor, visitor.submit("downloads", "downloads-backup"))
    zipfile.ZipFile(io.BytesIO(visitor.get(file).content)).extractall(tmp_path / "got")
    (backup,) = (tmp_path / "got").glob("*.gz")
    with reading(backup):
        assert list_beside(backup).exists() and b"Zorblat" in gzip.decompress(backup.read_bytes())
    (folder,) = worker.settings.tasks_dir.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    with worker.database.connect() as connection:
        assert "download_backup" in connection.scalars(select(tables.audit.c.action)).all()

    set_login(worker.database, "supervisor", None, Role.ANALYST)
    assert visitor.get(file).status_code == 404
    assert visitor.submit("downloads", "downloads-export", contents="words").status_code == 403
    assert visitor.submit("downloads", "downloads-export", format="json").status_code == 400
    visitor.cookies.clear()
    visitor.log_in("other")
    assert visitor.get(file).status_code == 404 and folder.exists()
    visitor.submit("person-erase?id=K1", sure="yes")
    wait_until(lambda: not folder.exists())


def test_the_overview_gets_its_headline_in_the_background(site, visitor, monkeypatch):
    plant(site[1].database)
    visitor.log_in()
    assert "headline" not in visitor.get("./").text
    monkeypatch.setattr("bot.operations.headline.has_analysis", lambda: True)
    assert "being worked out" in visitor.read("./")
    wait_until(lambda: "refresh" not in visitor.get("./").headers)
    page = visitor.get("./").text
    assert "Diet quality averaged 18.0 points" in page and "<title>GDQS" in page and "style=" not in page


@pytest.mark.slow
def test_work_is_limited_and_a_crash_is_reported_and_later_deleted(monkeypatch):
    settings = Settings()
    with open_database(settings.records_url) as database:
        # It does not take the arguments that work is given.
        start = partial(start_task, settings, database, os.getpid, queue="q", owner="me", about={}, most=1)
        task = start()
        with pytest.raises(Busy):
            start()
        wait_until(lambda: [each.state for each in list_tasks(settings, database)] == ["crashed"])
    assert (settings.tasks_dir / task.id / STATE_FILE).exists()
    later = time.time() + KEEP_SECONDS
    monkeypatch.setattr(time, "time", lambda: later)
    assert read_tasks(settings.tasks_dir, 0) == [] == list(settings.tasks_dir.iterdir())
