import re

import pytest
from sqlalchemy import select

from bot.operations.logins import set_login
from bot.operations.roles import Role
from study.roster.people import read_roster
from study.scope import Scope
from study.tables import audit
from testkit.dashboard import PASSWORD

WANJA = {"id": "K/1 &", "phone": "+254 712 345 678", "name": "Wanja <b>", "site": "Ahero"}
HERS = "?id=K%2F1+%26"


def save(visitor, query="", confirmed=False, **cells):
    form = {f"cell.{name}": cell for name, cell in cells.items()} | ({"confirmed": "on"} if confirmed else {})
    return visitor.submit(f"person-edit{query}", f"person{query}", **form)


@pytest.fixture
def roster(site, visitor):
    visitor.log_in()
    assert "Added to the roster." in save(visitor, **WANJA).text

    def read():
        with site[1].database.connect() as connection:
            return read_roster(connection)

    return read


def test_a_person_is_added_as_an_import_would_and_has_a_link(visitor, roster):
    (person,) = roster()
    assert (person.phone, person.country, person.name) == ("+254712345678", "KE", "Wanja <b>")
    page = visitor.get(f"person{HERS}").text
    assert "Wanja &lt;b&gt;" in page and f"/i/{person.join_code}" in page
    assert f'href="person{HERS}"' in visitor.get("people").text


@pytest.mark.parametrize(
    "cells, message",
    [
        ({"id": "K/1 &"}, "has this id already"),
        ({"id": "K/1\u200b &"}, "has this id already"),
        ({"id": ""}, "Type an id"),
        ({"id": "a\0b"}, "Type an id"),
        ({"id": "K2", "phone": "12"}, "not a number that can be reached"),
        ({"id": "K2", "age": "old"}, "Type an age"),
    ],
)
def test_a_mistake_saves_nothing_and_keeps_what_was_typed(visitor, roster, cells, message):
    before, answer = roster(), save(visitor, site="Kisumu", **cells)
    assert answer.status_code == 400 and message in answer.text and 'value="Kisumu"' in answer.text
    assert roster() == before


def test_an_edit_that_looks_like_another_person_needs_confirming(visitor, roster):
    other = {"name": "Grace", "phone": "+254722000111"}
    assert "looks like a different person" in save(visitor, HERS, **other).text
    assert roster()[0].name == WANJA["name"]
    save(visitor, HERS, confirmed=True, **other)
    assert roster()[0].name == "Grace"


def test_an_edit_does_not_silently_replace_a_later_one(visitor, roster):
    stale = visitor.open_form(f"person-edit{HERS}")
    save(visitor, HERS, age="31")
    assert "Someone else changed" in visitor.post(f"person{HERS}", data=stale | {"cell.age": ""}).text
    assert roster()[0].age == 31


def test_withdrawing_bringing_back_and_renewing(visitor, roster):
    code = roster()[0].join_code
    for active in ("no", "yes"):
        visitor.submit(f"person{HERS}", f"person-active{HERS}", active=active)
        assert roster()[0].active == (active == "yes")
    page = visitor.submit(f"person{HERS}", f"person-code{HERS}").text
    assert code != roster()[0].join_code == re.search(r"/i/(\w+)", page)[1]


def test_a_supervisor_acts_only_within_her_scope(site, visitor, roster):
    save(visitor, id="K2", site="Kisumu")
    set_login(site[1].database, "ahero", PASSWORD, Role.SUPERVISOR, Scope(values=("Ahero",)))
    visitor.cookies.clear()
    visitor.log_in("ahero")
    before = roster()
    for moved in ("Kisumu", ""):
        assert "out of your countries or sites" in save(visitor, HERS, site=moved).text
    for page in ("person", "person-active", "person-code"):
        assert visitor.submit("people", f"{page}?id=K2").status_code == 404
    assert visitor.submit("people", "person", **{"cell.id": "K3", "cell.site": "Ahero"}).status_code == 403
    assert visitor.submit("people", f"person-erase{HERS}", sure="yes").status_code == 403
    assert roster() == before
    assert "Saved." in save(visitor, HERS, age="40").text


def test_erasing_needs_confirming_and_leaves_no_id_behind(site, visitor, roster):
    assert "cannot be brought back" in visitor.read(f"person-erase{HERS}")
    assert visitor.submit(f"person-erase{HERS}").status_code == 400 and roster()
    assert "The person is erased" in visitor.submit(f"person-erase{HERS}", sure="yes").text
    assert "was erased" in save(visitor, **WANJA).text and not roster()
    with site[1].database.connect() as connection:
        trail = connection.execute(select(*audit.c["action", "subject"])).all()
    assert ("erase_person", "") in trail and WANJA["id"] not in str(trail)
