"""Every route against every role, and a crawl of all that each may open, in search of what it must not see."""

import html
import io
import re
import zipfile
from collections import Counter

import pytest
from sqlalchemy import func, select, update

from bot.app import create_app
from bot.config.settings import Settings
from bot.operations.logins import set_login
from bot.operations.roles import Need, Role
from bot.web.dashboard.routes import ROUTERS
from bot.web.dashboard.routing import GuardedRoute
from dialogues.engine.enrolment import Enrolment
from study import tables
from study.review.decisions import decide
from study.review.examining import catch_up
from study.review.rulings import as_group
from study.roster.importing import import_people
from study.scope import Scope, within
from testkit.dashboard import PASSWORD, Visitor, serving
from testkit.review import record_with, store
from testkit.rounds import write_study
from testkit.turns import NOW, default_context

ROUTES = [(method, route) for router in ROUTERS for route in router.routes for method in route.methods]
ADMITTED = {
    Need.FIGURES: {"analyst", "supervisor", "administrator"},
    Need.PEOPLE: {"supervisor", "administrator"},
    Need.ADMINISTER: {"administrator"},
}
# Each person's id is a number, and all that they or others typed about them holds their word.
NEAR, FAR = ("254712000111", "zanzu", "KE", "Ahero"), ("221771000222", "zorblat", "SN", "Podor")
SCOPES = [Scope(countries=("KE",)), Scope(values=("Ahero",)), Scope(column="cluster", values=("c-Ahero",))]


def plant(database, id, word, country, place):
    """Two people with one household head, so that this column sorts people into groups."""
    shared = {"country": country, "site": place, "cluster": f"c-{place}", "head": f"{word}head"}
    person = {"id": id, "phone": f"+{id}", "name": f"{word}name", "enumerator": f"{word}caller", **shared}
    of_person = {"respondent_id": id, "at": NOW}
    with database.begin() as connection:
        import_people(connection, [person, {"id": f"{word}2", "phone": f"+{id[:-1]}9", **shared}], NOW, confirmed=True)
        visit = {"id": f"c{country}", "round": "r1", "visit": 1, "status": "failed", "enumerator_id": f"{word}caller"}
        connection.execute(tables.contacts.insert().values(respondent_id=id, invited_at=NOW, next_at=NOW, **visit))
        call = {"id": f"n{country}", "enumerator_id": f"{word}caller", "outcome": "note", "note": f"{word}note"}
        connection.execute(tables.calls.insert().values(**call, **of_person))
        entry = {"id": f"e{country}", "thread": f"t{country}", "address": f"sms:+{id}", "text": f"{word}asks"}
        connection.execute(tables.inbox.insert().values(kind="message", **entry, **of_person))
        money = {"id": f"p{country}", "country": country, "currency": "KES", "cents": 5000, "phone": f"+{id}"}
        connection.execute(tables.payments.insert().values(state="uncertain", attempt=1, **money, **of_person))
    for name, status in ((f"i{country}", "finished"), (f"j{country}", "expired")):
        enrolment = Enrolment(respondent_id=id, round="r1", enumerator_id=f"{word}caller")
        foods = {f"{word}food": None, f"{word}dish": None}
        record = record_with(foods, id=name, country=country, enrolment=enrolment, status=status)
        store(database, record.model_copy(update={"own_answers": {"remark": f"{word}own"}}), f"sms:+{id}", [1])
    with database.begin() as connection:
        said = update(tables.transcripts).where(tables.transcripts.c.interview_id == f"i{country}")
        connection.execute(said.values(said=f"{word}said"))
        failure = {"id": f"u{country}", "interview_id": f"i{country}", "kind": "failed", "reason": f"{word}reason"}
        connection.execute(tables.undelivered.insert().values(at=NOW, **failure))
    decide(database, f"{word}dish", country, as_group("legumes"), "supervisor", NOW)
    catch_up(database)


@pytest.fixture
def site(storage, clock):
    write_study(("2026-03-03", "2026-03-12"))
    with serving(Settings(**storage), clock) as (url, worker):
        for each in (NEAR, FAR):
            plant(worker.database, *each)
        yield url, worker


def enter(site, visitor, role, scope=None):
    set_login(site[1].database, role.value, PASSWORD, role, scope)
    assert visitor.log_in(role.value).status_code == 200


def text_of(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return html.unescape(content.decode(errors="replace"))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return " ".join(text_of(archive.read(name)) for name in archive.namelist())


def crawl(visitor, *more):
    """The text at each address. It starts from every route, so a page that no link leads to is read too."""
    waiting = [visitor.base_url.join(each) for each in (*(r.path for m, r in ROUTES if m == "GET"), *more)]
    texts, opened = {}, Counter()
    while waiting:
        url = waiting.pop(0).copy_with(fragment=None)
        if url not in texts and str(url).startswith(str(visitor.base_url)) and opened[url.path] < 15:
            opened[url.path] += 1
            response = visitor.get(url)
            assert response.status_code < 500, url
            texts[url] = text_of(response.content)
            waiting += map(response.url.join, re.findall(r'<a [^>]*href="(?!tel:)([^"]*)"', texts[url]))
    return texts


def found_in(texts, id, word, *_):
    """The pages that show the person, other than by repeating what was asked for."""
    return {str(url) for url, text in texts.items() for each in (id, word) if each in text and each not in str(url)}


def test_each_route_of_the_app_is_guarded_or_is_not_for_staff():
    def paths(routes):
        for route in routes:
            inner = getattr(route, "original_router", None)
            yield from paths(inner.routes) if inner else [route]

    routes = list(paths(create_app(Settings(), default_context()).routes))
    assert sum(isinstance(route, GuardedRoute) for route in routes) == len(ROUTES)
    others = {route.path.split("/")[1] for route in routes if not isinstance(route, GuardedRoute)}
    assert others == {"api", "cubes", "healthz", "i", "page", "pictures", "readyz"}
    anyone = {route.path.removeprefix("/dashboard") for _, route in ROUTES if route.need is Need.ANYONE}
    assert anyone == {"", "/style.css", "/icon.svg", "/login", "/welcome"}


def test_each_route_admits_only_its_roles(site):
    """A POST has no token, so one that is admitted is stopped by the next check, and changes nothing."""
    for role in (None, *Role):
        with Visitor(site[0]) as visitor:
            if role:
                enter(site, visitor, role)
            assert visitor.get("../api/v1/results").status_code in (401, 403, 404)
            for method, route in ROUTES:
                if route.need is not Need.ANYONE:
                    response = visitor.request(method, f"..{route.path}", follow_redirects=False)
                    got = (
                        response.headers.get("location", "").partition("?")[0] == "login",
                        response.status_code == 403 and "Your role does not allow" in response.text,
                        response.status_code == 403 and "The form has expired" in response.text,
                    )
                    is_admitted = role in ADMITTED[route.need]
                    expected = (not role, bool(role) and not is_admitted, is_admitted and method == "POST")
                    assert got == expected, (role, method, route.path)


def test_nobody_finds_more_than_their_role_and_scope_allow(site, visitor):
    enter(site, visitor, Role.ADMINISTRATOR)
    everything = crawl(visitor)
    for kind in ("name", "head", "caller", "note", "asks", "food", "dish", "own", "said"):
        assert any(f"zorblat{kind}" in text for text in everything.values()), kind
    # The others are handed the administrator's addresses too.
    known = [*everything, "people?id=zorblatname", "interviews?id=000222", "payments?id=221771000222"]
    enter(site, visitor, Role.ANALYST)
    texts = crawl(visitor, *known)
    assert not [url for url, text in texts.items() if re.search("zanzu|zorblat|254712000111|221771000222", text)]
    enter(site, visitor, Role.SUPERVISOR, SCOPES[0])
    texts = crawl(visitor, *known)
    assert not found_in(texts, *FAR)
    assert not [url for url, text in texts.items() if re.search("tel:.221|zorblat(said|asks|note|head)", text)]
    assert len(found_in(texts, *NEAR)) > 10
    assert "100% of 1 planned" in visitor.read("./") and visitor.read("people").count("People 2 ") == 1


@pytest.mark.parametrize("scope", SCOPES)
def test_a_limited_view_holds_one_side_of_every_table_and_takes_no_write(site, scope):
    database, halved = site[1].database, set()
    with database.connect() as whole, within(database, scope).connect() as limited:
        for table in tables.metadata.sorted_tables:
            assert not re.search("zorblat|221771000", str(limited.execute(select(table)).all())), table.name
            counts = [each.scalar(select(func.count()).select_from(table)) for each in (whole, limited)]
            halved |= {table.name} if counts[0] == 2 * counts[1] > 0 else set()
        with pytest.raises(TypeError):
            limited.execute(tables.respondents.delete())
    assert halved >= {"respondents", "interviews", "transcripts", "contacts", "calls", "inbox", "payments", "decisions"}


def test_a_limited_supervisor_cannot_act_beyond_the_limit(site, visitor):
    enter(site, visitor, Role.SUPERVISOR, SCOPES[0])
    token = visitor.open_form("./")

    def post(page, **form):
        return visitor.post(page, data=token | form)

    assert "Nobody on the roster has that id" in post("people", person=FAR[0]).text
    assert post("thread?id=tSN", action="close", seen="1").status_code == 404
    assert post("payments", payment="pSN", attempt="1", outcome="paid").status_code == 404
    ruling = {"kind": "group", "group": "legumes", "seen": "0"}
    assert post("food?term=zorblatfood", country="SN", **ruling).status_code == 404
    assert [post("food?term=zanzufood", country=each, **ruling).status_code for each in ("", "KE")] == [403, 200]
    assert post("thread?id=tKE", action="close", seen="1").status_code == 200
    assert post("payments", payment="pKE", attempt="1", outcome="paid").status_code == 200
    set_login(site[1].database, "supervisor", None, scope=SCOPES[1])
    assert post("food?term=zanzufood", country="KE", kind="undo", seen="1").status_code == 403
