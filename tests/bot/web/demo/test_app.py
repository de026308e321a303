import socket
import sys

import httpx
import pytest

from bot.cli.demo import demo
from bot.errors import UserError
from bot.web.demo.app import MOST_CHATS, MOST_REPLIES
from bot.web.demo.hints import EXAMPLES
from bot.web.link.forms import LONGEST_TEXT
from testkit.servers import wait_until


@pytest.fixture
def client(demo_url):
    with httpx.Client(base_url=demo_url, trust_env=False, timeout=30) as client:
        yield client


def start(client, **choices):
    started = client.post("/chats", json={"channel": "sms", "language": "en"} | choices).json()
    path = f"/chats/{started['chat']}"
    say(client, path, started["greeting"])
    return path


def say(client, path, text):
    return client.post(path, json={"text": text})


def test_every_language_speaks_and_its_examples_are_known_foods(client, plain_context):
    for language in plain_context.wordings.keys() & EXAMPLES.keys():
        chat = start(client, language=language)
        turn = say(client, chat, "1").json()
        assert (turn["language"], turn["hint"]["example"]) == (language, EXAMPLES[language][0])
        for example in EXAMPLES[language]:
            mentions = plain_context.matcher.read(example, language)
            assert mentions
            assert all(mention.status == "sure" for mention in mentions), example


def test_a_refusal_gives_no_score_and_she_may_begin_anew(client):
    chat = start(client)
    refused = say(client, chat, "2").json()
    assert (refused["score"], refused["groups"]) == (None, [])

    say(client, chat, "start")
    assert say(client, chat, "1").json()["hint"]["example"] == EXAMPLES["en"][0]


@pytest.mark.parametrize("name", ["channel", "language", "country", "amounts"])
def test_an_unknown_choice_is_named(client, name):
    answer = client.post("/chats", json={"channel": "sms", "language": "en", name: "zz"})
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith(name)


def test_a_long_or_broken_message_is_refused_and_the_chat_goes_on(client):
    chat = start(client)
    assert say(client, chat, "a" * (LONGEST_TEXT + 1)).status_code == 422
    assert say(client, chat, "a" * 300_000).status_code == 413
    assert client.post(chat, content=b"{").status_code == 422
    assert say(client, chat, "1").json()["usage"]["replies"] == 2


def test_the_longest_unused_chat_is_forgotten(client):
    used, unused = start(client), start(client)
    say(client, used, "1")
    for _ in range(MOST_CHATS - 1):
        client.post("/chats", json={"channel": "sms", "language": "en"})

    assert say(client, unused, "1").status_code == 404
    assert say(client, used, "rice").status_code == 200


def test_a_chat_cannot_grow_for_ever(client):
    chat = start(client)
    statuses = [say(client, chat, "stop").status_code for _ in range(MOST_REPLIES)]
    assert statuses[-2:] == [200, 429]


def test_only_our_pictures_and_our_host_name_are_served(client):
    assert client.get("/pictures/cube-3.jpg").headers["content-type"] == "image/jpeg"
    assert client.get("/pictures/cube-11.jpg").status_code == 404
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_a_second_demo_takes_a_free_port_and_opens_the_browser(demo_url, run_demo, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser.py"
    browser.write_text(f"import sys, pathlib; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])")

    with run_demo(tmp_path, BROWSER=f"{sys.executable} {browser} %s") as url:
        assert url != demo_url
        assert httpx.get(url, trust_env=False, timeout=30).status_code == 200
        wait_until(lambda: opened.exists() and opened.read_text() == url)


def test_a_port_that_she_names_is_not_swapped():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="in use"):
        demo(port=taken.getsockname()[1], browser=False)


def test_the_help_offers_no_erasure_as_nothing_is_stored(client):
    said = say(client, start(client), "help").text
    assert "BACK" in said and "DELETE" not in said
