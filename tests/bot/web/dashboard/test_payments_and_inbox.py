import asyncio
import re

import pytest

from bot.operations.logins import set_login
from bot.operations.roles import Role
from study.payments.reading import read_payments
from testkit.airtime import owe, write_paying_study
from testkit.dashboard import PASSWORD, Visitor
from testkit.rounds import Field
from testkit.traces import AMINA, GRACE, PHONE


@pytest.fixture
async def field(live):
    write_paying_study()
    async with live.running():
        set_login(live.worker.database, "supervisor", PASSWORD, Role.ADMINISTRATOR)
        field = Field(live)
        field.enrol(AMINA, GRACE)
        yield field


@pytest.fixture
async def browse(field):
    """Calls a method of a visitor who has logged in, off the bot's own event loop."""
    with Visitor(f"{field.bot.url}/dashboard/") as visitor:
        await asyncio.to_thread(visitor.log_in)
        yield lambda method, *args, **form: asyncio.to_thread(getattr(visitor, method), *args, **form)


async def test_an_uncertain_payment_is_settled_once(live, field, browse):
    field.sql(lambda db: owe(db, live.clock(), AMINA["id"], GRACE["id"], state="uncertain"))
    assert "Uncertain payments: 2" in await browse("read", "./")
    for person, outcome in ((AMINA, "paid"), (GRACE, "not_paid")):
        form = {"payment": f"P-{person['id']}", "attempt": "1", "outcome": outcome}
        assert "Saved." in (await browse("submit", "payments", **form)).text
        assert "changed after you opened" in (await browse("submit", "payments", **form)).text
    settled = {(each.state, each.attempt, each.settled_by) for each in field.sql(read_payments)}
    assert settled == {("paid", 1, "supervisor"), ("waiting", 2, "supervisor")}
    assert "Kenya KES 50 KES 50 KES 0 KES 900 KES 1,000" in await browse("read", "payments")
    assert (await browse("submit", "payments", payment="\0", outcome="x")).status_code == 400


async def test_staff_read_reply_and_close(live, field, browse):
    phone = live.phone("sms")
    await field.say(phone, "<script>x</script>. I want to talk to someone")
    assert "People waiting for a reply: 1" in await browse("read", "./")
    (page,) = re.findall(r'href="(thread[^"]*)"', (await browse("get", "inbox")).text)
    shown = (await browse("get", page)).text
    assert "&lt;script&gt;" in shown and PHONE in shown and "Aminata" in shown

    form = await browse("open_form", page) | {"text": "How can we help?"}
    assert [(await browse("post", page, data=form)).status_code for _ in range(2)] == [200, 409]
    assert [sent.message.text.splitlines()[0] for sent in await field.settle()] == ["Survey team: How can we help?"]
    assert "Write a reply first" in (await browse("submit", page, text=" ")).text

    closing = await browse("open_form", page) | {"action": "close"}
    await field.say(phone, "one more thing")
    assert "one more thing" in (await browse("post", page, data=closing)).text
    await field.say(phone, "STOP")
    assert "has opted out" in (refused := await browse("submit", page, text="Hello")).text
    assert refused.status_code == 409 and "<textarea" not in refused.text
    assert "Closed threads 1" in (await browse("submit", page, action="close")).text
    assert (await browse("get", "thread?id=none")).status_code == 404


async def test_a_reply_that_did_not_arrive_is_shown(live, field, browse):
    await field.say(live.phone("sms"), "I want to talk to someone")
    (page,) = re.findall(r'href="(thread[^"]*)"', (await browse("get", "inbox")).text)
    live.twilio.fail_next_send("failed")
    await browse("submit", page, text="Hello")
    assert await field.settle() == []
    assert "Not delivered" in await browse("read", page)
