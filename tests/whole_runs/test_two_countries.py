"""A baseline and endline in Kenya and Senegal, from a Kobo export to the report, as a programme would run it."""

import asyncio
import csv
import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

import pytest

from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.operations.logins import set_login
from bot.operations.roles import Role
from bot.operations.rounds import invite_one
from bot.simulation.respondent import Respondent
from bot.simulation.screen import Reply, Screen
from testkit import dashboard
from testkit.africastalking import FakeAfricasTalking
from testkit.airtime import FakeAirtime
from testkit.enumerator import joined
from testkit.exports import dietchat, exported, rows_of
from testkit.live import LiveBot, ask
from testkit.provider import settings_of
from testkit.reports import Written
from testkit.rounds import Field, utc
from testkit.web_link import visiting
from testkit.whole_study.days import day_of, true_score

pytestmark = pytest.mark.slow

STUDY = """version = 1
name = "Mlo Bora"
min_age = 15
max_age = 49
contact = "Achieng, Nairobi"
consent = { en = "The Nairobi institute studies diets.", fr = "L'institut de Nairobi étudie les repas." }
countries = { KE = "Africa/Nairobi", SN = "Africa/Dakar" }
sending.reminders = 1
providers.KE.sms = "africastalking"
incentives.KE = { amount = 50, currency = "KES", budget = 5000 }
rounds = [
  { id = "baseline", opens = 2026-03-06, closes = 2026-03-10 },
  { id = "endline", opens = 2026-03-22, closes = 2026-03-26 },
]
[by_country.SN]
consent.fr = "L'institut de Dakar étudie les repas."
contact = "Awa, Dakar"
channel = "web"
rounds.baseline = { opens = 2026-03-13, closes = 2026-03-17 }
rounds.endline = { opens = 2026-03-29, closes = 2026-04-02 }
[[questions]]
id = "resident"
text = { en = "Do you live here?", fr = "Habitez-vous ici ?" }
before_recall = true
eligible_if = "yes"
rounds = ["baseline"]
[[questions]]
id = "pregnant"
text = { en = "Are you pregnant?", fr = "Etes-vous enceinte ?" }
[[questions]]
id = "months"
kind = "number"
text = { en = "How many months?", fr = "De combien de mois ?" }
only_if = { pregnant = "yes" }
[[questions]]
id = "crops"
kind = "several"
text = { en = "Which do you grow?", fr = "Que cultivez-vous ?" }
choices = { maize = { en = "Maize", fr = "Mais" }, beans = { en = "Beans", fr = "Haricots" } }
"""
DATES = {
    "KE": {"baseline": ("03-06", "03-10"), "endline": ("03-22", "03-26")},
    "SN": {"baseline": ("03-13", "03-17"), "endline": ("03-29", "04-02")},
}
# What each country's 30 women do, in order. The last three in Kenya are phoned.
MANNERS = ["answers", "answers", "screened", "answers", "reminded", "refuses", "too_young", *["silent"] * 23]
PHONED = {"KE27": "wrong_number", "KE28": "answers", "KE29": "screened"}


@dataclass
class Woman:
    country: str
    serial: int

    def __post_init__(self):
        self.id, in_kenya = f"{self.country}{self.serial:02}", self.country == "KE"
        self.number = f"{'+254712' if in_kenya else '+221771'}{self.serial + 100:06}"
        self.language, self.manner = "en" if in_kenya else "fr", PHONED.get(self.id, MANNERS[self.serial])
        self.age = 14 if self.manner == "too_young" else 15 + self.serial
        self.arm, self.is_pregnant = ("control", "gardens")[self.serial % 2], self.serial % 3 == 0
        self.channel = (
            "enumerator" if self.id in PHONED else "" if in_kenya or self.serial not in (0, 20) else "whatsapp"
        )


WOMEN = {woman.id: woman for woman in (Woman(country, serial) for country in DATES for serial in range(30))}


def write_files():
    Path("study.toml").write_text(STUDY, encoding="utf-8")
    own = ["id/respondent_id", "contact/name", "contact/phone", "contact/country", "contact/language", "bio/age"]
    rows = [["start", *own, "contact/channel", "contact/enumerator", "design/arm", "design/weight", "_id", "_uuid"]]
    cells = [
        [w.id, f"Femme {w.id}", w.number, w.country, w.language, w.age, w.channel, "E1" * (w.id in PHONED), w.arm, 1.5]
        for w in WOMEN.values()
    ]
    cells += [["X1", "A", "0712", "KE", "en", 30, "", "", "control", 1]]
    cells += [["X2", "B", "+254712999999", "KE", "en", 30, "", "", "control", "heavy"]]
    rows += [["2026-02-01T10:00:00+03:00", *row, 9000 + n, f"uuid-{n}"] for n, row in enumerate(cells)]
    with Path("kobo.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)


class SmsAndAirtime(FakeAirtime):
    channels, settings = FakeAfricasTalking.channels, FakeAfricasTalking.settings

    async def answer(self, request):
        return await (FakeAfricasTalking if request.path == "/version1/messaging" else FakeAirtime).answer(
            self, request
        )


class Fieldwork(Field):
    """`scores` holds the true score of each finished interview, and `heard` all that each woman was asked."""

    def __init__(self, bot):
        super().__init__(bot)
        self.visit = self.enumerator = None
        self.scores, self.heard, self.called = {}, dict.fromkeys(WOMEN, ""), []

    async def run(self, until):
        """In one jump, as all that fell due on the way can go then."""
        self.bot.clock.advance(seconds=max(0, (until - self.bot.clock()).total_seconds()))
        await self.settle()

    def phone_of(self, woman):
        fake = self.bot.africastalking if woman.country == "KE" else self.bot.twilio
        return fake.phone(woman.channel or "sms", woman.number)

    def invitations(self, woman, first, last):
        hers = (sent for sent in self.sent if sent.to.endswith(woman.number) and "Mlo Bora" in sent.message.text)
        return [sent for sent in hers if first <= f"{sent.at:%m-%d}" <= last]

    async def send_now(self, id):
        outcome = await asyncio.to_thread(invite_one, load_settings(), id, self.bot.clock)
        await self.settle()
        return outcome

    async def interview(self, woman, round, enumerator=None):
        page = self.visit(woman.id) if woman.country == "SN" and not woman.channel else None
        phone = enumerator.phone if enumerator else self.phone_of(woman)
        day, levels = day_of(f"{woman.id} {round}", woman.language, woman.country)
        respondent = Respondent(day, self.bot.context, "web" if page else phone.channel)
        if enumerator:
            respondent.voice = self.bot.context.voice("en", "sms", ("gdqs", "enrolled", "enumerator"))

        async def send(reply, message):
            self.bot.clock.advance(seconds=10)
            if page:
                return (await page.send(**page.page.fields_for(reply))).as_message()
            button = next((each for each in message.buttons if each.payload == reply.payload), None)
            answer = await ask(phone, phone.tap(message, button) if button else reply.text)
            return replace(answer, text=re.sub(r"\[\w+ \S+\]\n", "", answer.text))

        if page:
            await page.open()
            message = (await page.press("Commencer")).as_message()
        else:
            message = await ask(phone, "begin" if enumerator else respondent.greeting().text)
        for _ in range(60):
            self.heard[woman.id] += message.text + "\n"
            if not (reply := own_reply(woman, Screen([message], respondent.voice)) or respondent.reply([message])):
                break
            asked, message = message, await send(reply, message)
            assert message.text != asked.text
        if woman.manner in ("answers", "reminded"):
            self.scores[woman.id, round] = true_score(levels)
        await self.settle()
        while await self.bot.worker.payer.pay_next():
            pass
        for reference in [each for each, status in self.bot.africastalking.statuses.items() if status == "Sent"]:
            self.bot.africastalking.statuses[reference] = "Success"
            await self.bot.africastalking.call_back(reference, "Success")

    async def call(self, woman, round):
        say = self.enumerator.say
        self.called.append((woman.id, round))
        await say(woman.id)
        if woman.manner == "wrong_number":
            await say("wrong number")
            return await say("confirm")
        if (woman.manner, round) == ("answers", "baseline"):
            await say("note ask for her sister")
            assert "15:00" in await say("appt 3pm")
            await self.run(self.bot.clock().replace(hour=12, minute=0))
            assert "ask for her sister" in await say(woman.id)
        return await self.interview(woman, round, self.enumerator)

    async def through(self, country, round):
        """Each afternoon, those answer who have had as many messages as it takes."""
        first, last = DATES[country][round]
        waiting = [w for w in WOMEN.values() if w.country == country and w.manner != "silent"]
        for day in range(5):
            if country == "KE":
                await self.run(utc(f"{first}T09:00") + timedelta(days=day))
                for id in await self.enumerator.due():
                    await self.call(WOMEN[id], round)
            await self.run(utc(f"{first}T16:00") + timedelta(days=day, minutes=5 * day))
            for woman in list(waiting):
                if len(self.invitations(woman, first, last)) > (woman.manner == "reminded" and day < 4):
                    waiting.remove(woman)
                    await self.interview(woman, round)


def own_reply(woman, screen):
    def asks(*words):
        return any(each in screen.text for each in words)

    if woman.manner == "refuses" and screen.says("consent.ask") is not None:
        return screen.choose("consent.no")
    if asks("live here?", "Habitez-vous"):
        return screen.choose("common.no" if woman.manner == "screened" else "common.yes")
    if asks("pregnant?", "enceinte ?"):
        return screen.choose("common.yes" if woman.is_pregnant else "common.no")
    if asks("many months?", "de mois ?"):
        return Reply("4")
    return Reply("1 2" if woman.arm == "gardens" else "1") if asks("you grow?", "cultivez-vous") else None


async def command(*arguments):
    return (await asyncio.to_thread(dietchat, *arguments)).stdout


def read_pages(bot, *pages):
    set_login(bot.worker.database, "supervisor", dashboard.PASSWORD, Role.SUPERVISOR)
    with dashboard.Visitor(f"{bot.url}/dashboard/") as visitor:
        visitor.log_in()
        return [visitor.read(page) for page in pages]


async def run_rounds(field):
    assert await field.send_now("KE03") == "pilot_sent"
    await field.interview(WOMEN["KE03"], "early-pilot")
    field.enumerator = await joined(field)
    await field.run(utc("03-06T06:00"))
    # Kenya's round is open, and Senegal's is not.
    assert await field.send_now("SN03") == "pilot_sent"
    await field.interview(WOMEN["SN03"], "early-pilot")
    await field.through("KE", "baseline")
    assert "We sent your KES 50" in await field.say(field.phone_of(WOMEN["KE01"]), "When do I get my airtime?")
    assert "told the survey team" in await field.say(field.phone_of(WOMEN["KE00"]), "I want to talk to someone")
    await field.through("SN", "baseline")
    assert [await field.send_now(id) for id in ("KE02", "KE05", "KE06")] == ["ineligible", "refused", "ineligible"]
    await field.through("KE", "endline")
    await field.run(utc("03-27T10:00"))
    assert await field.send_now("KE20") == "rounds_over"
    await field.through("SN", "endline")
    await field.run(utc("04-05T10:00"))
    await field.bot.worker.payer.follow_up()


async def test_every_figure_matches_what_the_women_did(twilio, monkeypatch):
    write_files()
    async with SmsAndAirtime() as gateway:
        bot = LiveBot(None, twilio, gateway)
        field = Fieldwork(bot)
        bot.settings["whatsapp_sends_per_second"] = 1000
        for name, value in (settings_of(bot.fakes) | bot.settings).items():
            monkeypatch.setenv(f"DIETCHAT_{name.upper()}", str(value))
        imported = await asyncio.to_thread(dietchat, "roster", "import", "kobo.csv", "--skip-bad")
        assert "60 added" in imported.output and "left out: 2" in imported.output
        await command("rounds", "templates")
        twilio.review()
        await command("rounds", "templates", "--check")
        assert "Senegal, where the roster says whatsapp: WhatsApp through twilio" in await command("study", "check")
        plan = json.loads(await command("rounds", "plan", "--json"))
        assert [line["people"] for line in plan["lines"]] == [3, 26, 27, 2] * 2
        bot.context = load_context(load_settings())
        async with bot.running(), visiting(field) as field.visit:
            await run_rounds(field)
            overview, people = await asyncio.to_thread(read_pages, bot, "", "people?id=ke2")

    for woman in WOMEN.values():
        counts = [len(field.invitations(woman, *dates)) for dates in DATES[woman.country].values()]
        # Only a pilot goes outside her own country's dates.
        assert len(field.invitations(woman, "01-01", "12-31")) == sum(counts) + (woman.serial == 3), woman
        invited = {"too_young": 0, "screened": 1, "refuses": 1}.get(woman.manner, 2) * (woman.id not in PHONED)
        assert [count > 0 for count in counts] == [invited > 0, invited > 1] and max(counts) <= 2, woman
        if heard := field.heard[woman.id]:
            assert ("Awa" in heard, "Achieng" in heard) == (woman.country == "SN", woman.country == "KE"), woman
            assert ("guardian" in heard or "tuteur" in heard) == (woman.age < 18), woman
    assert sorted(field.called) == [(id, "baseline") for id in ("KE27", "KE28")] + [
        ("KE28", "endline"),
        ("KE29", "baseline"),
    ]

    earned = Counter((WOMEN[id].number, "KES 50") for id, _ in field.scores if id.startswith("KE"))
    assert Counter((phone, amount.removesuffix(".00")) for phone, amount in gateway.paid) == earned
    assert "550 paid, 0 owed, 0 promised" in (await asyncio.to_thread(dietchat, "payments", "list")).output

    for row in json.loads(await command("rounds", "status", "--json"))["rounds"]:
        assert [row[name] for name in ("finished", "refused", "ineligible", "missed")] == [9, 2, 5, 44]
    for figure in ("Invited 110", "Finished 18", "Refused 2", "Not eligible 5", "Wrong numbers: 1", "for a reply: 1"):
        assert f"{figure} " in overview
    assert "ask for her sister" in people

    report = await asyncio.to_thread(Written)
    for figure in ("Finished interviews: 18.", "at some point: 2.", "which is no refusal: 3."):
        assert figure in report.first_page
    assert report.rows("Q resident")["baseline", "Screened out by this question"][:2] == [3, 12]
    assert report.rows("Q pregnant")["endline", "Yes"][:2] == [4, 9]
    assert report.rows("Q months")["endline", "Asked"][0] == 4
    assert report.rows("Q crops")["endline", "Beans"][:2] == [4, 9]

    await command("export", "--all", "--output", "data/")
    assert {row["respondent_id"] for row in rows_of("data/contacts.csv") if row["screened_out"]} == {
        woman.id for woman in WOMEN.values() if woman.manner == "screened"
    }
    rows = rows_of("data/interviews.csv") + await asyncio.to_thread(exported, "--round", "early-pilot")
    for row in rows:
        woman = WOMEN[row["respondent_id"]]
        assert (row["arm"], row["weight"], row["months"]) == (woman.arm, "1.5", "4" * woman.is_pregnant)
    assert {(row["respondent_id"], row["round"]): float(row["gdqs"]) for row in rows} == field.scores
