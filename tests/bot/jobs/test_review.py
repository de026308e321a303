import json

from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.operations.storage import database_of, up_to_date
from study.results import Filters, read_results
from study.review.decisions import decide
from study.review.rulings import EVERYWHERE, as_group
from study.tables import catalogues
from testkit.live import ask, eventually
from testkit.review import record_with, store
from testkit.turns import NOW


async def test_a_running_bot_learns_a_food_and_scores_past_interviews_again(live, storage, monkeypatch):
    monkeypatch.setattr("bot.jobs.worker.REVIEW_SECONDS", 0.05)
    async with live.running(**storage):
        database, phone = live.worker.database, live.phone("sms")
        store(database, record_with({"zukwezu": None}))
        for text in ("hi", "1", "1"):
            await ask(phone, text)
        decide(database, "zukwezu", EVERYWHERE, as_group("legumes"), "supervisor", NOW)
        await eventually(lambda: live.worker.context is not live.context)
        await ask(phone, "zukwezu")
        await live.quiet()
        await eventually(lambda: any(result.gdqs_high == 18 for result in read_results(database)))
        await live.worker.reload()
        await live.worker.reviewing.keep_catalogue()
        kept = [row.version for row in await live.rows(catalogues)]
        (ongoing,) = (r.record for r in read_results(database, Filters(unfinished=True)) if r.record.id != "one")
    assert (ongoing.foods[0].group, ongoing.catalogue_version in kept) == ("legumes", True)


def test_commands_know_a_decision_with_no_bot_running():
    with database_of(Settings()) as database:
        store(database, record_with({"zukwezu": None}))
        decide(database, "zukwezu", EVERYWHERE, as_group("legumes"), "supervisor", NOW)
    with up_to_date(Settings()) as database:
        assert [(result.gdqs_low, result.gdqs_high) for result in read_results(database)] == [(14, 18)]
    (food,) = json.loads(CliRunner().invoke(app, ["match", "--json"], input="zukwezu\n").stdout)["foods"]
    assert (food["status"], food["candidates"][0]["groups"]) == ("sure", ["legumes"])
