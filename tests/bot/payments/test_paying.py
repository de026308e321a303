import asyncio

import pytest

from study.payments.paying import retry, take_for_list, take_next
from study.payments.reading import read_payments, read_totals
from testkit.airtime import DUPLICATE, owe, refused, states, write_paying_study
from testkit.provider import Rejected
from testkit.rounds import Field, add_to_study
from testkit.servers import free_port
from testkit.traces import AMINA, GRACE, HERS, PHONE, erase, places_with


@pytest.fixture
def owed(live, field):
    field.enrol(AMINA)
    field.sql(owe, live.clock(), AMINA["id"])
    return lambda: field.sql(read_payments)[0]


@pytest.mark.parametrize("kind", ["data", "json"])
async def test_sent_is_not_final_and_paid_is(airtime, owed, pay, kind):
    await pay()
    assert await airtime.call_back("ATQid_1", "Success", kind, secret="wrong") == 403
    assert await airtime.call_back("ATQid_other", "Success", kind) == 200
    assert owed().state == "sent"
    for status in ("Success", "Success", "Failed"):
        assert await airtime.call_back("ATQid_1", status, kind) == 200
        assert owed().state == "paid"


async def test_without_a_callback_the_status_is_asked_for(live, airtime, owed, pay):
    await pay()
    seen = []
    for status, hours in (("Sent", 1), ("Sent", 24)):
        airtime.statuses["ATQid_1"] = status
        live.clock.advance(hours=hours)
        await live.worker.payer.follow_up()
        seen.append(owed().state)
    assert seen == ["sent", "uncertain"]


async def test_a_late_success_stops_a_retry(live, field, airtime, owed, pay):
    await pay()
    airtime.statuses["ATQid_1"] = "Failed"
    await live.worker.payer.follow_up()
    assert owed().state == "failed" and field.sql(retry, owed(), "staff", live.clock())
    await airtime.call_back("ATQid_1", "Success")
    await pay()
    assert (owed().state, len(airtime.paid)) == ("paid", 1)


async def test_an_unclear_answer_waits_for_a_person(live, field, airtime, owed, pay):
    unclear = ["hang up", Rejected(500, "Error"), Rejected(201, "<xml/>"), Rejected(201, DUPLICATE)]
    for count, fault in enumerate(unclear, 1):
        airtime.after_paying.append(fault)
        for _ in range(2):
            await pay()
            live.clock.advance(hours=30)
            await live.worker.payer.follow_up()
        assert (owed().state, len(airtime.paid)) == ("uncertain", count)
        assert field.sql(retry, seen := owed(), "staff", live.clock())
        assert not field.sql(retry, seen, "staff", live.clock())


async def test_a_refusal_says_why_without_the_number(airtime, owed, pay, caplog):
    airtime.faults["airtime"].append(refused(f"Invalid phone number {PHONE}"))
    await pay()
    await pay()
    assert (owed().state, owed().reason) == ("failed", "Africa's Talking: Invalid phone number (number)")
    assert airtime.paid == [] and PHONE not in caplog.text


async def test_what_certainly_did_not_arrive_is_sent_later(live, airtime, pay):
    write_paying_study()
    field = Field(live)
    async with live.running(africastalking_api_url=f"http://127.0.0.1:{free_port()}"):
        field.enrol(AMINA)
        field.sql(owe, live.clock(), AMINA["id"])
        await pay()
        assert field.sql(states) == ["waiting"]
    async with live.running():
        await pay()
    assert airtime.paid == [(PHONE, "KES 50")]


async def test_a_crash_during_the_call_leaves_it_uncertain(live, field, airtime, owed, pay):
    field.sql(take_next, [], live.worker.settings.payments_file, live.clock())
    live.clock.advance(minutes=10)
    await live.worker.payer.follow_up()
    await pay()
    assert (owed().state, owed().reason, airtime.paid) == ("uncertain", "interrupted", [])


async def test_several_payers_and_a_list_never_share_a_payment(live, airtime, pay, storage):
    write_paying_study()
    async with live.running(**storage):
        field, people = Field(live), [{"id": str(n), "phone": f"+2547120000{n:02}"} for n in range(30)]
        field.enrol(*people)
        field.sql(owe, live.clock(), *(each["id"] for each in people))

        async def export():
            while len(airtime.paid) < 10:  # noqa: ASYNC110
                await asyncio.sleep(0.001)
            return await live.worker.records.run(take_for_list, [], live.worker.settings.payments_file, live.clock())

        listed, *_ = await asyncio.gather(export(), pay(), pay(), pay())
    phones = [*(phone for phone, _ in airtime.paid), *(each.phone for each in listed)]
    assert sorted(phones) == [each["phone"] for each in people]


async def test_a_missing_number_and_a_shared_phone_wait(live, field, airtime, pay):
    field.enrol({"id": "A", "channel": "telegram"}, {"id": "B", "phone": PHONE}, {"id": "C", "phone": PHONE})
    field.sql(owe, live.clock(), "A", "B", "C")
    await pay()
    assert field.sql(states) == ["waiting", "sent", "waiting"]
    assert {each.respondent_id for each in field.sql(read_payments) if each.reason == "no_phone"} == {"A"}
    field.enrol({"id": "A", "phone": GRACE["phone"]})
    live.clock.advance(minutes=7)
    await pay()
    assert field.sql(states) == ["sent"] * 3


async def test_a_country_can_be_left_to_lists(live, airtime, owed, pay):
    add_to_study("automatic = false")
    await live.worker.config.reread_study()
    await pay()
    assert owed().state == "waiting"


async def test_erasure_keeps_what_was_spent_and_frees_the_rest(live, field, airtime, owed, pay):
    await pay()
    field.enrol(GRACE)
    field.sql(owe, live.clock(), GRACE["id"])
    field.sql(lambda db: db.exec_driver_sql("UPDATE payments SET id = 'P' || rowid"))
    await erase(live, AMINA["id"])
    await erase(live, GRACE["id"])
    (total,) = field.sql(read_totals, live.worker.config.study.incentives)
    assert (total.paid, total.owed, total.left) == (5000, 0, 95_000)
    assert await places_with(live, *HERS, "ATQid") == set()
