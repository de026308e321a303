import asyncio
from datetime import timedelta

import pytest

from study.payments.budget import promise
from study.payments.reading import read_totals
from study.privacy.consent import consent_texts
from study.protocol import Incentive
from testkit.airtime import interview, states, write_paying_study
from testkit.enumerator import Enumerator
from testkit.rounds import TODAY, Field, utc, write_study
from testkit.traces import AMINA, GRACE, PHONE

OFFER, EARNED = "You get KES 50 of airtime if you finish.", "You get KES 50 of airtime for this interview."


async def test_she_is_told_twice_and_paid_once_however_often_she_finishes(live, field, airtime, pay):
    field.enrol(AMINA)
    phone = live.phone("sms")
    first, last = await interview(field, phone)
    assert OFFER in first and EARNED in last
    assert [OFFER in each.text for each in field.sql(lambda db: list(consent_texts(db)))] == [True]
    await pay()
    await field.say(phone, "back")
    await field.finish(phone)
    assert not any("airtime" in text for text in await interview(field, phone))
    live.clock.advance(hours=1)
    await pay()
    assert [row.status for row in field.interviews()] == ["finished", "finished"]
    assert airtime.paid == [(PHONE, "KES 50")]


async def test_each_visit_pays_and_one_begun_again_pays_once(live, airtime, pay):
    write_paying_study((TODAY, "2026-03-08"), ("2026-03-20", "2026-03-20"))
    async with live.running():
        field, phone = Field(live), live.phone("sms")
        field.enrol(AMINA)
        await field.next_message()
        assert OFFER in await field.say(phone, "hi")
        await interview_elsewhere(field, live.phone("whatsapp"))
        await pay()
        await field.run(utc("03-20T15:00"))
        first, last = await interview(field, phone)
        await pay()
    assert "Finish this one for KES 50" in first and "agree" not in first and EARNED in last
    assert len(airtime.paid) == 2


async def interview_elsewhere(field, phone):
    assert OFFER in await field.say(phone, "restart")
    await field.finish(phone)


async def test_nobody_is_promised_what_will_not_be_paid(live, airtime):
    write_paying_study(budget=99)
    async with live.running():
        field = Field(live)
        assert "airtime" not in await field.say(live.phone("sms", "+254733000999"), "English")
        field.enrol(AMINA, GRACE, {"id": "SN", "phone": "+221771234567", "language": "en"})
        told = [await field.say(live.phone("sms", each), "hi") for each in ("+221771234567", PHONE, GRACE["phone"])]
        assert [OFFER in text for text in told] == [False, True, False]
        await live.wait(hours=25)
        await live.worker.payer.follow_up()
        assert OFFER in await field.say(live.phone("sms", GRACE["phone"]), "hi")


async def test_a_promise_is_kept_when_the_study_file_drops_it(live, field, airtime, pay):
    field.enrol(AMINA)
    await field.say(phone := live.phone("sms"), "hi")
    write_study()
    await live.worker.config.reread_study()
    assert EARNED in (await field.finish(phone)).text
    await pay()
    assert airtime.paid == [(PHONE, "KES 50")]


@pytest.mark.parametrize("answer", ["2", "3"], ids=["refused", "under age"])
@pytest.mark.parametrize("then", [None, "back", "hi"])
async def test_someone_who_declines_frees_the_budget_unless_she_comes_back(live, airtime, answer, then):
    write_paying_study(budget=50)
    async with live.running():
        field, phone = Field(live), live.phone("sms")
        field.enrol(AMINA, GRACE)
        await field.say(phone, "hi")
        await field.say(phone, answer)
        await live.wait(minutes=50)
        await live.worker.payer.follow_up()
        assert field.sql(states) == ["promised"]
        is_back = bool(then) and "agree" in (await field.say(phone, then) or "")
        assert is_back or then != "back"
        await live.wait(minutes=75)
        await live.worker.payer.follow_up()
        assert (OFFER in await field.say(live.phone("sms", GRACE["phone"]), "hi")) != is_back


async def test_an_enumerator_reads_it_aloud(live, field, airtime, pay):
    field.enrol(AMINA | {"channel": "enumerator", "enumerator": "E1"})
    await (enumerator := Enumerator(field)).join()
    await enumerator.begin(AMINA["id"])
    assert f"\n{OFFER}\n" in enumerator.last.text
    await enumerator.finish()
    assert f"\n{EARNED}\nThat is all" in enumerator.last.text
    await field.settle()
    await pay()
    assert airtime.paid == [(PHONE, "KES 50")]


async def test_the_budget_holds_when_many_begin_at_once(live, storage):
    incentive = Incentive(amount=12.5, currency="KES", budget=100)
    async with live.running(**storage):
        until, run = live.clock() + timedelta(days=1), live.worker.records.run
        made = await asyncio.gather(
            *(run(promise, f"P{n % 30}", str(n % 30), "KE", incentive, until) for n in range(60))
        )
        (total,) = await run(read_totals, {"KE": incentive})
    assert len({n % 30 for n, each in enumerate(made) if each}) == 8
    assert (total.promised, total.left) == (10_000, 0)
