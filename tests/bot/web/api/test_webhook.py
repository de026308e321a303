import asyncio
import json

from sqlalchemy import select
from typer.testing import CliRunner

from bot.cli.main import app
from bot.jobs import results_feed as webhook
from bot.operations.doctor.environment import check_other_systems
from dialogues.engine.enrolment import Enrolment
from study.feed.announcements import PAUSES, read_due
from study.tables import announcements, interviews
from testkit.api import calling
from testkit.live import PATIENCE, ask, eventually
from testkit.traces import erase


def queue(api):
    with api.bot.worker.database.connect() as connection:
        return connection.execute(select(announcements)).all()


async def publish(api):
    async with asyncio.timeout(PATIENCE):
        while (await api.get("/results"))["more"]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def settle(api):
    """Two more workers compete with the bot's own."""
    await publish(api)
    worker = api.bot.worker
    async with asyncio.timeout(PATIENCE):
        while await worker.records.run(read_due, worker.clock(), 1):
            await asyncio.gather(worker.announcer.run_in_turn(), worker.announcer.run_in_turn())


async def test_a_finish_and_a_change_are_told_but_no_history(live, storage, receiver):
    async with calling(live, api_token=None, **storage) as api:
        api.save("old")
    async with calling(live, **storage, **receiver.settings) as api:
        api.save("new")
        await settle(api)
        rows = {row["id"]: row for row in (await api.get("/results"))["results"]}
        ((id, body),) = receiver.posts
        assert (id, body["type"], body["data"]["gdqs"]) == ("msg_new", "interview.finished", rows["new"]["gdqs"])
        assert body["data"].keys() == rows["old"].keys()

        api.save("new", turns=21)
        await settle(api)
        api.save("new", {"beans": "legumes"}, turns=25)
        await settle(api)
        _, (other_id, body) = receiver.posts
        assert (other_id != id, body["type"], body["data"]["foods"]) == (True, "interview.changed", "beans")


async def test_an_erasure_is_told_by_the_interviews_id_alone_and_then_forgotten(live, storage, receiver):
    async with calling(live, **storage, **receiver.settings) as api:
        await api.post("/respondents", [{"id": "7", "phone": "+254712345678"}, {"id": "8"}])
        api.save("hers", enrolment=Enrolment(respondent_id="7"))
        api.save("other", enrolment=Enrolment(respondent_id="8"))
        await settle(api)
        await erase(live, "7")
        await settle(api)
        assert [(body["type"], body["data"]) for _, body in receiver.posts[2:]] == [
            ("interview.erased", {"id": "hers"})
        ]
        assert [row.interview_id for row in queue(api)] == ["other"]


async def test_retries_outlive_a_restart_and_a_failure_can_be_resent(live, receiver, caplog):
    receiver.status = 307
    async with calling(live, **receiver.settings) as api:
        api.save("a")
        await settle(api)
    async with calling(live, **receiver.settings) as api:
        for _ in PAUSES:
            live.clock.advance(days=2)
            await settle(api)
        assert [(row.status, row.attempts) for row in queue(api)] == [("failed", len(PAUSES) + 1)]
        assert receiver.paths == ["/hook"] * (len(PAUSES) + 1)
        assert "307" in list(check_other_systems(live.worker.settings))[-1].message
        listed = json.loads(CliRunner().invoke(app, ["webhook", "failed", "--json"]).stdout)
        assert (listed["id"], listed["reason"]) == ("msg_a", "the receiver answered 307")

        receiver.status = 200
        assert "1 queued" in CliRunner().invoke(app, ["webhook", "resend", "msg_a"]).stdout
        live.clock.advance(days=36500)
        await settle(api)
        assert [row.status for row in queue(api)] == ["sent"]
    assert {id for id, _ in receiver.posts} == {"msg_a"}
    assert "hush" not in caplog.text


async def test_a_receiver_that_hangs_holds_up_nothing(live, receiver):
    receiver.status = None
    async with calling(live, **receiver.settings) as api:
        api.save("a")
        await publish(api)
        await eventually(lambda: receiver.posts)
        assert await ask(live.phone("sms"), "Hi")
        assert (await api.say("Hi"))["replies"]
        assert [row.attempts for row in queue(api)] == [0]


async def test_a_timeout_waits_its_turn_and_an_erased_interview_is_dropped(live, receiver, monkeypatch):
    monkeypatch.setattr(webhook, "POST_SECONDS", 0.05)
    receiver.status = None
    async with calling(live, **receiver.settings) as api:
        api.save("a")
        await settle(api)
        assert [(row.status, row.reason) for row in queue(api)] == [("waiting", "no answer in 0.05 seconds")]
        with live.worker.database.begin() as connection:
            connection.execute(interviews.delete())
        live.clock.advance(hours=1)
        await settle(api)
        assert queue(api) == []
