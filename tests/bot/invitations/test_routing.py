"""Invitations where replies do not arrive, and what `study check` says of them."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError
from dialogues.wording.gsm import segments
from testkit.exports import add_to_roster
from testkit.rounds import Field, add_to_study, utc, write_study
from testkit.web_link import visiting

NGOZI = {"id": "N1", "name": "Ngozi", "phone": "+2348021234567", "language": "en"}
WEEK = ("2026-03-05", "2026-03-18")
TWILIO = {
    "DIETCHAT_TWILIO_ACCOUNT_SID": "AC" + "0" * 32,
    "DIETCHAT_TWILIO_AUTH_TOKEN": "0" * 32,
    "DIETCHAT_TWILIO_SMS_FROM": "+15005550006",
}
KENYAN = {
    "DIETCHAT_AFRICASTALKING_USERNAME": "mlo",
    "DIETCHAT_AFRICASTALKING_API_KEY": "key",
    "DIETCHAT_AFRICASTALKING_SECRET": "0" * 32,
    "DIETCHAT_AFRICASTALKING_FROM": "+254711000000",
}
TANZANIAN = {"id": "T1", "phone": "+255712345678"}
PUBLIC = {"DIETCHAT_PUBLIC_URL": "https://bot.example.org"}


@pytest.fixture
async def visit(field):
    async with visiting(field) as visit:
        yield visit


def link_of(field, id):
    return f"https://bot.example.org/i/{field.code_of(id)}"


async def test_one_way_sms_invites_nudges_and_reminds_by_link_in_one_segment(field, visit):
    write_study(WEEK)
    field.enrol(NGOZI)
    sent = [await field.next_message()]
    await visit("N1").agree()
    sent += [await field.next_message(), await field.next_message()]
    for each, words in zip(sent, ("Please answer", "are saved", "is open"), strict=True):
        text = each.message.text
        assert (each.to, segments(text)) == (NGOZI["phone"], 1)
        assert words in text and text.endswith(link_of(field, "N1"))
        assert "STOP" not in text and "Reply" not in text
    her = visit("N1")
    await her.open()
    await her.press("Begin")
    await her.finish()
    assert await field.run(utc("03-18")) == []
    assert [(row.status, row.channel) for row in field.contacts()] == [("finished", "web")]


async def test_each_link_on_a_shared_phone_is_one_persons_and_so_is_stopping(field, visit):
    write_study(WEEK, reminders=1)
    field.enrol(NGOZI, NGOZI | {"id": "N2", "name": "Ada"})
    first = (await field.next_message()).message.text
    people = [("N1", "Ngozi"), ("N2", "Ada")]
    (id, name), (other, other_name) = people if "Ngozi" in first else people[::-1]
    assert name in first and first.endswith(link_of(field, id))
    her = visit(id)
    await her.open()
    await her.press("No more messages")
    later = [each.message.text for each in await field.run(utc("03-18"))]
    assert later and all(other_name in text and text.endswith(link_of(field, other)) for text in later)
    assert (field.statuses(id), field.statuses(other)) == (["opted_out"], ["invited"])


async def test_the_web_channel_sends_its_link_by_a_chat_that_she_has_joined_or_else_by_sms(field):
    write_study(WEEK, channel="web", reminders=0, fall_back_to_sms=False)
    field.enrol({"id": "K1", "phone": "+254712345678", "language": "en"}, NGOZI)
    phone = field.bot.phone("telegram")
    await field.say(phone, f"/start {field.code_of('N1')}")
    sent = {each.to: each.message.text for each in await field.run(utc("03-18T20:00"))}
    assert sent.keys() == {phone.id, "+254712345678"}
    assert link_of(field, "N1") in sent[phone.id]
    assert link_of(field, "K1") in sent["+254712345678"] and "STOP" in sent["+254712345678"]


@pytest.mark.parametrize("url", [None, "http://127.0.0.1:8000"])
async def test_with_no_public_url_nothing_goes_by_one_way_sms(live, url):
    async with live.running(public_url=url):
        field = Field(live)
        write_study(("2026-03-05", "2026-03-05"))
        field.enrol(NGOZI)
        assert await field.run(utc("03-06T06:00")) == []
        assert field.statuses() == ["failed"]


def run(*arguments, **env):
    return CliRunner().invoke(app, arguments, env=env, catch_exceptions=False)


@pytest.mark.parametrize("channel", ["sms", "telegram", "web"])
def test_study_check_refuses_one_way_sms_with_no_public_url(channel):
    write_study(WEEK, channel=channel)
    with pytest.raises(UserError, match=r"Kenya would be invited by SMS through twilio.*DIETCHAT_PUBLIC_URL"):
        run("study", "check", **TWILIO)


def test_study_check_goes_by_the_channels_that_the_roster_gives():
    write_study(WEEK, channel="telegram", fall_back_to_sms=False)
    add_to_roster([NGOZI | {"phone": "+254712345678", "channel": "enumerator", "enumerator": "e1"}])
    assert "SMS" not in run("study", "check", **TWILIO).stdout
    add_to_roster([{"id": "K2", "phone": "+254712345679", "channel": "sms"}])
    with pytest.raises(UserError, match=r"Kenya would be invited by SMS through twilio.*\[providers.KE\]\.$"):
        run("study", "check", **TWILIO)
    assert "Kenya, where the roster says sms: SMS through twilio" in run("study", "check", **TWILIO, **PUBLIC).stdout


def test_study_check_says_how_each_country_is_invited():
    write_study(WEEK)
    said = run("study", "check", **TWILIO, **PUBLIC).stdout
    assert "Kenya: SMS through twilio, which carries no replies there. Invitations send the web link." in said
    assert "Senegal: SMS through twilio. Invitations ask for a reply, with no link." in said
    assert "Kenya: SMS has no provider" in run("study", "check").stdout


@pytest.mark.parametrize(
    ("choice", "fault"),
    [
        ('sms = "twillio"', "Did you mean twilio"),
        ('sms = "telegram"', "telegram is not set up for SMS"),
        ('whatsapp = "twilio"', "twilio is not set up for WhatsApp"),
    ],
)
def test_study_check_refuses_a_provider_that_cannot_be_used(choice, fault):
    write_study(WEEK)
    add_to_study(f"[providers.KE]\n{choice}")
    with pytest.raises(UserError, match=rf"\[providers.KE\].*{fault}"):
        run("study", "check", **TWILIO, **PUBLIC)


def test_roster_links_says_when_a_link_works_only_here():
    Path("people.csv").write_text("id,phone,channel\n007,,web link\n")
    run("roster", "import", "people.csv")
    local, public = run("roster", "links", "--json"), run("roster", "renew", "007", "--json", **PUBLIC)
    old, new = json.loads(local.stdout), json.loads(public.stdout)
    assert old["web_link"] == f"http://127.0.0.1:8000/i/{old['join_code'].replace('-', '')}"
    assert new["web_link"] == f"https://bot.example.org/i/{new['join_code'].replace('-', '')}"
    assert ("only on this computer" in local.stderr, public.stderr) == (True, "")


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost", "[::1]", "192.168.1.5", "laptop.local"])
def test_study_check_refuses_links_that_no_phone_can_open(host):
    write_study(WEEK)
    with pytest.raises(UserError, match="an address that phones can open"):
        run("study", "check", **TWILIO, DIETCHAT_PUBLIC_URL=f"http://{host}")


def test_nobody_is_asked_to_reply_to_a_number_abroad():
    write_study(WEEK)
    add_to_roster([TANZANIAN])
    with pytest.raises(UserError, match="Tanzania would be invited by SMS through africastalking"):
        run("study", "check", **KENYAN)
    said = run("study", "check", **KENYAN, **PUBLIC).stdout
    assert "Kenya: SMS through africastalking. Invitations ask for a reply" in said
    assert "Tanzania: SMS through africastalking, which carries no replies there" in said
    assert "one short code" in run("study", "check", **KENYAN | {"DIETCHAT_AFRICASTALKING_FROM": "40404"}).output


def test_the_plan_says_who_cannot_be_invited():
    write_study(WEEK)
    add_to_roster([TANZANIAN, {"id": "K1", "phone": "+254712345678"}])
    said = run("rounds", "plan", **KENYAN, DIETCHAT_AFRICASTALKING_COUNTRIES="KE").output
    assert "no provider reaches their numbers in Tanzania: 1" in said and "numbers in Kenya" not in said
    assert "nobody could answer" in run("rounds", "plan", **TWILIO).output


def test_the_plan_promises_sms_only_where_a_provider_sends_it():
    write_study(WEEK, channel="whatsapp")
    add_to_roster([TANZANIAN])
    whatsapp = TWILIO | PUBLIC | {"DIETCHAT_TWILIO_WHATSAPP_FROM": "+15005550006"}
    assert "invitations go by SMS" in run("rounds", "plan", **whatsapp).output
    assert "invitations cannot go" in run("rounds", "plan", **whatsapp | {"DIETCHAT_TWILIO_SMS_FROM": None}).output
