"""A school study with each instrument for children, from the ready-made study file through chat to the report."""

import asyncio
import json
import tomllib
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from random import Random
from statistics import correlation, mean

import pytest
from pytest import approx

from bot.simulation.child import Child, ChildDay
from bot.simulation.week import WeekRespondent, random_week
from dialogues.recall.day import OCCASIONS
from testkit.calcium import true_mg
from testkit.exports import dietchat, exported, rows_of
from testkit.reports import Written
from testkit.synthetic.children import invent_meals
from testkit.whole_study.talking import answer, join, listed, say, wait
from testkit.whole_study.world import world_at

pytestmark = pytest.mark.slow

CHANNELS = ("sms", "whatsapp", "telegram", "enumerator")
STEP = timedelta(hours=8)


class School:
    """Pupils of 8 to 17 on each channel in turn. `child` makes the one who answers at a visit."""

    def __init__(self, instrument, size, child, visits=1):
        self.instrument, self.child, self.visits = instrument, child, visits
        self.pupils = {
            f"{n:03}": {"phone": f"+254712{n:06}", "channel": CHANNELS[n % 4], "language": ("en", "fr")[n % 3 == 0]}
            | {"age": 8 + n % 10, "cluster": f"school {n % 9}", "weight": 1 + n % 2}
            | {"enumerator": "E1" if CHANNELS[n % 4] == "enumerator" else ""}
            for n in range(1, size + 1)
        }

    async def run(self):
        study = ready_made(self.instrument)
        opens, self.end = (datetime.combine(study["rounds"][0][key], time(6), UTC) for key in ("opens", "closes"))
        self.end += timedelta(days=1)
        write_table("pupils.csv", [{"id": id} | pupil for id, pupil in self.pupils.items()])
        async with world_at(opens - timedelta(days=1)) as world:
            await world.command("roster", "import", "pupils.csv")
            await world.command("rounds", "templates")
            world.bot.twilio.review()
            await world.command("rounds", "templates", "--check")
            world.add(*(self._at_home(world, links) for links in await world.rows_from("roster", "links")))
            world.add(self._calling(world, *await world.rows_from("enumerator", "invite", "E1")))
            await world.start(study["name"])
            await world.run(self.end, STEP)

    def _answer(self, world, phone, id, visit, parts):
        pupil = self.pupils[id]
        mode = "enumerator" if pupil["enumerator"] else "self"
        variants = self.instrument, "together" if pupil["age"] <= 13 else "self", "enrolled", mode
        voice = world.bot.context.voice(pupil["language"], phone.channel, variants)
        child = self.child(id, visit, pupil, world.bot.context, voice)
        return (yield from answer(phone, child, parts))

    def _at_home(self, world, links):
        id, pupil = links["id"], self.pupils[links["id"]]
        if pupil["enumerator"]:
            return
        phone = world.bot.phone(pupil["channel"], int(id) if pupil["channel"] == "telegram" else pupil["phone"])
        if phone.channel == "telegram":
            yield from join(phone, links)
        for visit in range(1, self.visits + 1):
            while sum(sent.kind == "invitation" for sent in world.sent[phone.id]) < visit:
                yield
            yield from self._answer(world, phone, id, visit, (yield from say(phone, "Hi")))

    def _calling(self, world, links):
        phone, called = world.bot.phone("telegram", 9001), []
        yield from join(phone, links)
        while True:
            yield from wait(world, world.now + timedelta(hours=20))
            while due := listed((yield from say(phone, "people"))):
                called.append(id := due[0])
                assert called.count(id) <= self.visits
                yield from say(phone, id)
                yield from self._answer(world, phone, id, called.count(id), (yield from say(phone, "begin")))

    def check_who_answered(self, rows):
        true = [
            (id, str(visit), "enumerator" if pupil["enumerator"] else "self", pupil["language"], "1", "1")
            for id, pupil in self.pupils.items()
            for visit in range(1, self.visits + 1)
        ]
        columns = ("respondent_id", "visit", "mode", "language", "guardian_agreed", "assent_agreed")
        assert sorted(tuple(row[name] for name in columns) for row in rows) == true
        assert [row["status"] for row in exported("--table", "contacts")] == ["finished"] * len(true)

    def weighted_mean(self, values):
        weights = {id: self.pupils[id]["weight"] for id in values}
        return sum(weights[id] * value for id, value in values.items()) / sum(weights.values())


def ready_made(template):
    dietchat("study", "init", "--country", "KE", "--country", "SN", "--template", template)
    return tomllib.loads(Path("study.toml").read_text(encoding="utf-8"))


def write_table(path, rows):
    Path(path).write_text("\n".join(",".join(map(str, row)) for row in (rows[0], *(row.values() for row in rows))))


def for_everyone(report, sheet):
    header, everyone, *_ = report.workbook[sheet].values
    return dict(zip(header, everyone, strict=True))


def week_of(id, visit):
    """The same four items both times, and one that differs."""
    return random_week(Random(f"{id} {visit}"), 1) | random_week(Random(id), 4)


def test_calcium_twice_goes_from_chat_to_validation_and_report():
    def child(id, visit, pupil, context, voice):
        return WeekRespondent(week_of(id, visit), pupil["age"], voice, Random(id))

    school = School("calcium", 8, child, visits=2)
    asyncio.run(school.run())

    rows = exported()
    school.check_who_answered(rows)
    true = {id: [true_mg(week_of(id, visit)) for visit in (1, 2)] for id in school.pupils}
    for id, weeks in true.items():
        first, second = sorted((row for row in rows if row["respondent_id"] == id), key=lambda row: row["visit"])
        assert [float(row["calcium_mg"]) for row in (first, second)] == approx(weeks, abs=0.1)
        apart = datetime.fromisoformat(second["recalled_day"]) - datetime.fromisoformat(first["recalled_day"])
        assert 7 <= apart.days <= 14

    random = Random(1)
    recalls = {id: [round(mean(weeks) * random.uniform(0.7, 1.5)) for _ in range(3)] for id, weeks in true.items()}
    days = [{"id": id, "day": day, "value": mg} for id in recalls for day, mg in enumerate(recalls[id], 1)]
    write_table("recalls.csv", days)
    found = json.loads(dietchat("validate", "--reference-table", "recalls.csv", "--json").stdout)
    firsts, references = [weeks[0] for weeks in true.values()], [mean(days) for days in recalls.values()]
    assert found["n"] == len(true)
    assert found["pearson"]["estimate"] == approx(correlation(firsts, references), abs=0.001)
    assert found["repeat_difference"]["estimate"] == approx(mean(a - b for a, b in true.values()), abs=0.1)

    reported = for_everyone(Written(), "Calcium")
    assert (reported["People"], reported["Interviews"]) == (len(true), 2 * len(true))
    assert reported["Calcium, mg a day"] == approx(school.weighted_mean({id: mean(true[id]) for id in true}), abs=0.1)


def day_of(id, language="en"):
    """The first number drawn is the quality of her diet."""
    random = Random(id)
    items = invent_meals(random, random.random(), OCCASIONS).items.values()
    meals = {when: tuple(item.food.mesa for item in items if item.occasion == when) for when in OCCASIONS}
    return ChildDay(id, meals, language)


def test_mesa_goes_from_chat_to_a_fitted_scale_and_report():
    def child(id, visit, pupil, context, voice):
        made = Child(day_of(id, pupil["language"]), context, "sms")
        made.voices = [voice]
        return made

    school = School("mesa", 40, child)
    asyncio.run(school.run())

    school.check_who_answered(exported())
    dietchat("export", "--table", "mesa", "--output", "days.csv")
    days = {row["id"]: row for row in rows_of("days.csv")}
    for row in days.values():
        true = day_of(row["respondent_id"]).items
        assert {item: row[item] == "1" for item in true} == true

    fit = dietchat("mesa", "fit", "days.csv", "--output", "scale.json", "--keep-weak")
    assert "750" in fit.output, "a sample this small gets a warning"
    scale = ("--scale", "scale.json", "--cutoffs", "95", "105")
    dietchat("mesa", "score", "days.csv", *scale, "--output", "scores.csv")
    scored = {days[row["id"]]["respondent_id"]: row for row in rows_of("scores.csv")}
    assert scored.keys() == school.pupils.keys()
    scores = {id: float(row["score"]) for id, row in scored.items()}
    assert correlation(list(scores.values()), [Random(id).random() for id in scores]) < -0.7

    report = Written(*scale)
    assert for_everyone(report, "MESA score")["MESA score"] == approx(school.weighted_mean(scores), abs=0.05)
    for level in ("healthy", "mixed", "unhealthy"):
        share = school.weighted_mean({id: row["level"] == level for id, row in scored.items()})
        assert for_everyone(report, "MESA levels")[level.capitalize()] == approx(100 * share)
