"""The first administrator, managing logins, and the audit trail."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from sqlalchemy import select
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.operations.logins import (
    Refused,
    add_first_administrator,
    read_logins,
    remove_login,
    renew_first_key,
    set_login,
)
from bot.operations.roles import Role
from bot.operations.storage import database_of
from bot.web.dashboard import forms
from study.audit import record
from study.notes import read_notes
from study.privacy.erasing import begin_erasure, erasing
from study.privacy.subject import Subject
from study.roster.importing import import_people
from study.scope import Scope
from study.tables import audit
from testkit.dashboard import PASSWORD, Visitor, serving
from testkit.turns import NOW


def test_only_the_newest_link_makes_an_administrator_and_only_once(clock):
    with serving(Settings(), clock) as (url, worker), Visitor(url) as visitor:
        assert visitor.get("welcome").status_code == 403
        old, key = renew_first_key(worker.database), renew_first_key(worker.database)
        with worker.database.connect() as connection:
            assert key not in str(read_notes(connection))
        assert visitor.get(f"welcome?key={key}").headers["referrer-policy"] == "no-referrer"
        form = visitor.open_form(f"welcome?key={key}") | {"name": "Awa", "password": PASSWORD, "again": PASSWORD}
        assert [visitor.post("welcome", data=form | {"key": each}).status_code for each in ("", old, "é")] == [403] * 3
        mistaken = visitor.post("welcome", data=form | {"key": key, "again": "other"})
        assert "passwords differ" in mistaken.text and 'value="Awa"' in mistaken.text and PASSWORD not in mistaken.text
        assert visitor.post("welcome", data=form | {"key": key}).url.path.endswith("/study-part")
        assert "awa Administrator" in visitor.read("logins")
        assert visitor.post("welcome", data=form | {"key": key, "name": "second"}).status_code == 403
        assert renew_first_key(worker.database) is None


def test_races_leave_exactly_one_administrator(storage):
    def race(change):
        def attempt(name):
            with suppress(Refused):
                change(name)

        with ThreadPoolExecutor() as threads:
            list(threads.map(attempt, "abc"))
        return len(read_logins(database))

    with database_of(Settings(**storage)) as database:
        key = renew_first_key(database)
        assert race(lambda name: add_first_administrator(database, key, name, PASSWORD)) == 1
        assert race(lambda name: set_login(database, name, PASSWORD, Role.ADMINISTRATOR)) == 3
        assert race(lambda name: remove_login(database, name)) == 1


def test_a_login_is_added_changed_and_removed_and_each_holds_at_once(site, visitor):
    visitor.log_in()
    limits = {"role": "supervisor", "country": ["KE"], "in.site": ["Ahero", "Awasi"]}
    assert "already a login" in visitor.submit("new-login", name="supervisor", password=PASSWORD, **limits).text
    assert "too short" in visitor.submit("new-login", name="awa", password="", **limits).text
    visitor.submit("new-login", name="Awa", password=PASSWORD, **limits)
    assert read_logins(site[1].database)["awa"].scope == Scope(countries=("KE",), values=("Ahero", "Awasi"))
    assert 'value="Awasi" checked' in visitor.get("edit-login?name=awa").text
    assert "one column only" in visitor.submit("edit-login?name=awa", **limits, **{"in.arm": "A"}).text
    assert "Only a supervisor" in visitor.submit("edit-login?name=awa", role="analyst", country="KE").text
    with Visitor(site[0]) as awa:
        awa.log_in("awa")
        assert "You see only: Kenya, Ahero, Awasi" in awa.read("people")
        visitor.submit("edit-login?name=awa", role="analyst")
        assert awa.get("people").status_code == 403 and 'href="people"' not in awa.get("./").text
        visitor.submit("logins", "remove-login?name=awa")
        assert awa.get("./").url.path == "/dashboard/login"
    assert "last administrator" in visitor.submit("edit-login?name=supervisor", role="analyst").text
    assert "last administrator" in visitor.submit("logins", "remove-login?name=supervisor").text
    trail = visitor.read("audit")
    assert trail.startswith("Audit trail 5 ") and "Changed a login awa (analyst) supervisor" in trail


def test_a_new_password_needs_the_old_and_keeps_the_role(site, visitor):
    visitor.log_in()
    new = {"password": "another long one", "again": "another long one"}
    assert "password is wrong" in visitor.submit("account", current="no", **new).text
    with Visitor(site[0]) as elsewhere:
        elsewhere.log_in()
        assert "is changed" in visitor.submit("account", current=PASSWORD, **new).text
        assert elsewhere.get("logins").url.path == "/dashboard/login"
        elsewhere.log_in(password=new["password"])
        assert "supervisor Administrator" in elsewhere.read("logins")


def test_the_trail_has_commands_and_never_holds_a_respondents_id(site, visitor):
    database, id = site[1].database, "254712000111"
    with database.begin() as connection:
        import_people(connection, [{"id": id, "phone": f"+{id}"}], NOW, confirmed=True)
        record(connection, "supervisor", "invite", id, NOW)
    for command in (["roster", "withdraw", id], ["login", "list"], ["roster", "withdraw", "--help"]):
        assert CliRunner().invoke(app, command).exit_code == 0
    visitor.log_in()
    trail = visitor.read("audit")
    assert trail.startswith("Audit trail 3 ") and "roster withdraw Command line" in trail and id in trail
    with erasing(database) as connection:
        begin_erasure(connection, "one", Subject(people={id}), NOW)
        record(connection, "supervisor", "erase", id, NOW)
        assert id not in str(connection.execute(select(audit)).all())
    assert visitor.read("audit").count("Someone who was erased") == 2


def test_an_upload_is_read_up_to_the_limit(visitor, monkeypatch):
    monkeypatch.setattr(forms, "UPLOAD_MEGABYTES", 1)
    visitor.log_in()
    form = visitor.open_form("account")
    pages = [visitor.post("account", data=form, files={"file": b"x" * size}).text for size in (2**20, 2**21)]
    assert "password is wrong" in pages[0] and "too large" in pages[1]


def test_a_backup_can_be_taken_before_the_first_start():
    assert CliRunner().invoke(app, ["login", "add", "awa"], input=f"{PASSWORD}\n").exit_code == 0
    assert CliRunner().invoke(app, ["backup", "first.jsonl.gz"]).exit_code == 0
