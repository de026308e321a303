import asyncio
import re

import pytest

from bot.config.settings import Settings, load_settings
from bot.errors import UserError
from bot.operations.doctor.environment import check_other_systems
from testkit.api import SECRET, TOKEN, calling

ROUTES = [("POST", "/respondents"), ("GET", "/respondents/7"), ("GET", "/results"), ("POST", "/messages")]


async def test_it_is_shut_without_a_token(live):
    async with calling(live, api_token=None) as api:
        for method, path in [*ROUTES, ("GET", "/docs"), ("GET", "/openapi.json")]:
            response = await api.http.request(method, path)
            assert response.status_code == 404
            assert "DIETCHAT_API_TOKEN" in response.json()["error"]


async def test_every_route_needs_the_whole_token(api):
    paths = (await api.get("/openapi.json"))["paths"]
    assert {(m.upper(), path.replace("{id}", "7")) for path in paths for m in paths[path]} == set(ROUTES)
    for method, path in ROUTES:
        for header in ("", "Bearer", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}é"):
            response = await api.http.request(method, path, headers={"Authorization": header.encode()})
            assert response.status_code == 401
            assert TOKEN[:8] not in response.text
    assert (await api.http.get("/results", headers={"Authorization": f"Token {TOKEN}"})).status_code == 200


async def test_a_refusal_does_not_wait_for_the_body(api):
    for token, status in (("wrong", b"401"), (TOKEN, b"413")):
        reader, writer = await asyncio.open_connection("127.0.0.1", api.http.base_url.port)
        head = f"POST /api/v1/respondents HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
        writer.write(f"{head}Content-Length: 900000000\r\n\r\n".encode())
        assert status in await asyncio.wait_for(reader.readline(), 20)
        writer.close()
        await writer.wait_closed()


async def test_bad_bodies_get_a_reason(api):
    async def endless():
        for _ in range(30):
            yield b" " * 10_000

    bodies = [(b"[" * 100_000, 400), (b'{"id": "\\ud83d"}', 400), (b'{"id": NaN}', 400), (b"id=7", 400)]
    for content, status in [*bodies, (b"\xff", 400), (endless(), 413), (b"", 422), (b"[]", 422), (b"[7]", 422)]:
        response = await api.http.post("/respondents", content=content)
        assert (response.status_code, set(response.json())) == (status, {"error", "faults"})
    assert (await api.http.get("/respondents/a%00b")).status_code == 422
    assert "/docs" in (await api.http.get("/nothing")).json()["error"]


async def test_json_is_read_whatever_it_is_called(api):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    response = await api.http.post("/respondents", content='\ufeff{"id": "é"}'.encode(), headers=headers)
    assert response.json()["respondents"][0]["id"] == "é"


async def test_the_page_tells_all_and_loads_nothing(api):
    response = await api.http.get("/docs", headers={"Authorization": ""})
    assert all(words in response.text for words in ("POST /api/v1/messages", "picture_url", "webhook-signature"))
    links = set(re.findall(r'(?:href|src)="([^"]*)"', response.text))
    assert links - {f"#{id}" for id in re.findall(r'id="(\w+)"', response.text)} == {"data:,", "openapi.json"}
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("name", ["API_TOKEN", "WEBHOOK_SECRET", "WEBHOOK_URL"])
def test_a_bad_setting_is_named_and_not_shown(monkeypatch, name):
    monkeypatch.setenv(f"DIETCHAT_{name}", "hunter22")
    with pytest.raises(UserError, match=f"DIETCHAT_{name}: should be") as error:
        load_settings()
    assert "hunter22" not in str(error.value)


def test_the_webhook_is_never_unsigned(monkeypatch):
    monkeypatch.setenv("DIETCHAT_WEBHOOK_URL", "https://example.org/hook")
    with pytest.raises(UserError, match="also needs DIETCHAT_WEBHOOK_SECRET"):
        load_settings()


@pytest.mark.parametrize(
    ("settings", "statuses"),
    [
        ({}, []),
        ({"api_token": TOKEN}, ["ok"]),
        ({"api_token": "ab" * 16}, ["warning"]),
        ({"webhook_secret": SECRET}, ["warning"]),
        ({"webhook_secret": SECRET, "webhook_url": "https://example.org/hush"}, ["ok"]),
        ({"webhook_secret": SECRET, "webhook_url": "http://example.org/hush"}, ["warning"]),
        ({"webhook_secret": SECRET, "webhook_url": "https://example.org:hush/"}, ["fault"]),
    ],
)
def test_doctor(settings, statuses):
    findings = list(check_other_systems(Settings(**settings)))
    assert [finding.status for finding in findings] == statuses
    assert "hush" not in str(findings)
