import re

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.operations.logins import remove_login, set_login
from bot.operations.roles import Role
from bot.web.dashboard import access
from testkit.dashboard import PASSWORD, Visitor, serving


def is_in(visitor):
    return visitor.get("dropout").url.path == "/dashboard/dropout"


def test_it_is_shut_until_a_login_is_added_by_the_command(clock):
    def login(*arguments, typed=""):
        return CliRunner().invoke(app, ["login", *arguments], input=typed)

    with serving(Settings(), clock) as (url, _), Visitor(url) as visitor:
        shut = visitor.get(url.rstrip("/"))
        assert (shut.status_code, "no login yet" in shut.text) == (403, True)
        assert "at least 10" in str(login("add", "Kédougou", typed="short\n").exception)
        assert "no spaces" in str(login("add", "two words", typed=f"{PASSWORD}\n").exception)
        assert login("add", "Kédougou", typed=f"{PASSWORD}\r\n").exit_code == 0
        assert "--force" in str(login("add", "kédougou", typed=f"{PASSWORD}\n").exception)
        assert login("list", "--json").stdout == '{"name": "k\\u00e9dougou", "role": "analyst", "scope": null}\n'
        visitor.log_in("Kédougou ")
        assert is_in(visitor)
        assert login("remove", "kédougou").exit_code == 0
        assert visitor.get("interviews").status_code == 403


@pytest.mark.parametrize("asked", ["people?id=A%C3%AFssa+Ba&page=2", "dropout", "?by=channel"])
def test_a_link_survives_logging_in_and_a_wrong_password(site, visitor, asked):
    form = str(visitor.get(site[0] + asked).url)
    assert visitor.submit(form, name="supervisor", password="wrong").status_code == 403
    assert visitor.submit(form, name="supervisor", password=PASSWORD).url == site[0] + asked


def test_logging_in_leads_only_to_our_own_pages(visitor):
    visitor.follow_redirects = False
    for asked in ("https://other.invalid/", "//other.invalid", "/\\other.invalid", "../api/v1", "a:b", "people%0A/x"):
        response = visitor.submit(f"login?next={asked}", name="supervisor", password=PASSWORD)
        assert response.headers["location"] == "./"


def test_a_wrong_address_gets_a_page_unless_a_program_asks(site, visitor):
    root, browser = site[0].removesuffix("dashboard/"), {"accept": "text/html,*/*"}
    for path, headers in (("dashboard/nope", {}), ("dashboard/a/b/c", {}), ("a/b", browser)):
        response = visitor.get(root + path, headers=headers)
        assert response.status_code == 404 and "There is nothing at this address" in response.text
        links = re.findall(r'href="([^"]*)"', response.text)
        assert [response.url.join(link) for link in links] == [site[0] + end for end in ("style.css", "icon.svg", "")]
    assert visitor.get(root, headers=browser).url.path == "/dashboard/login"
    assert "<h1>" in visitor.get("logout").text
    for path, headers in (("nope", {}), ("api/nope", browser), ("api/v1/nope", browser), ("webhooks/nope", browser)):
        assert "json" in visitor.get(root + path, headers=headers).headers["content-type"]


def test_a_visit_holds_on_another_worker_until_she_logs_out_or_is_removed(site, visitor, clock):
    database = site[1].database
    set_login(database, "other", PASSWORD, Role.ADMINISTRATOR)
    cookie = visitor.log_in().history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
    with serving(Settings(), clock) as (url, _), Visitor(url) as elsewhere:
        elsewhere.cookies = visitor.cookies
        assert is_in(elsewhere)
        visitor.submit("./", "logout")
        assert not is_in(visitor) and not is_in(elsewhere)
    visitor.log_in()
    remove_login(database, "supervisor")
    set_login(database, "supervisor", PASSWORD)
    assert not is_in(visitor)


def test_a_cookie_is_for_one_user_and_one_week(site, visitor, monkeypatch):
    set_login(site[1].database, "other", PASSWORD)
    visitor.log_in()
    cookie = visitor.cookies[access.VISIT_COOKIE]
    for changed in (cookie.replace("supervisor", "other"), cookie[:-5], "supervisor:", "%00"):
        with Visitor(site[0]) as stranger:
            stranger.headers["cookie"] = f"{access.VISIT_COOKIE}={changed}"
            assert stranger.get("interviews", follow_redirects=False).status_code == 303
    monkeypatch.setattr(access, "VISIT_SECONDS", -1)
    assert not is_in(visitor)


def test_behind_https_the_cookies_are_secure(site, clock):
    with serving(Settings(public_url="https://bot.example.org"), clock) as (url, _), Visitor(url) as visitor:
        assert "Secure" in visitor.get("login", headers={"host": "bot.example.org"}).headers["set-cookie"]


@pytest.mark.parametrize("token", [{}, {"token": "é"}])
def test_a_form_from_elsewhere_changes_nothing(visitor, token):
    assert visitor.post("login", data={"name": "supervisor", "password": PASSWORD, **token}).status_code == 403
    assert not is_in(visitor)
    visitor.log_in()
    assert [visitor.post(page, data=token).status_code for page in ("logout", "food?term=a")] == [403, 403]
    assert is_in(visitor)


def test_guesses_are_throttled(site, visitor):
    now = site[1].clock()
    statuses = []
    for seconds in range(0, 66, 6):
        site[1].clock = lambda seconds=seconds: now.replace(minute=seconds // 60, second=seconds % 60)
        statuses.append(visitor.log_in(password="wrong" if seconds < 60 else PASSWORD).status_code)
    assert statuses == [*[403] * 10, 429]
    site[1].clock = lambda: now.replace(minute=15)
    assert visitor.log_in().status_code == 200
