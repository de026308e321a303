import shutil

import pytest

from study.payments.reading import read_payments
from testkit.airtime import interview, states, write_paying_study
from testkit.backups import Stores
from testkit.rounds import Field
from testkit.traces import AMINA, GRACE, PHONE

LATE = {"id": "Z", "phone": "+254733000222", "language": "en"}


@pytest.fixture
async def paid_since(live, airtime, pay):
    """At the backup, one had finished, one had begun and one had not. All three are paid afterwards."""
    write_paying_study()
    stores, field = Stores({"data_dir": "old"}), Field(live)
    async with live.running(**stores.values):
        field.enrol(AMINA, GRACE, LATE)
        await interview(field, live.phone("sms"))
        await field.say(live.phone("sms", GRACE["phone"]), "hi")
        await stores.backup(live.clock())
        await field.finish(live.phone("sms", GRACE["phone"]))
        await interview(field, live.phone("sms", LATE["phone"]))
        await pay()
    assert len(airtime.paid) == 3
    return field


async def test_with_nothing_but_the_backup_its_unpaid_wait_for_a_person(live, airtime, paid_since, pay, storage):
    stores, field = Stores({"data_dir": "new"} | storage), paid_since
    await stores.restore(live.clock())
    async with live.running(**stores.values):
        await interview(field, live.phone("sms", GRACE["phone"]))
        await pay()
        assert field.sql(states) == ["uncertain", "uncertain"]
    assert len(airtime.paid) == 3


async def test_the_journal_knows_even_an_interview_begun_after_the_backup(live, airtime, paid_since, pay, storage):
    stores, field = Stores({"data_dir": "new"} | storage), paid_since
    shutil.copytree("old", "new", ignore=shutil.ignore_patterns("*.sqlite3*"))
    await stores.restore(live.clock())
    async with live.running(**stores.values):
        assert "airtime" not in await field.say(live.phone("sms", LATE["phone"]), "hi")
        await pay()
        found = {each.respondent_id: (each.state, each.phone) for each in field.sql(read_payments)}
    assert found == {each["id"]: ("uncertain", each["phone"]) for each in (AMINA, GRACE, LATE)}
    assert [phone for phone, _ in airtime.paid].count(PHONE) == 1


async def test_a_merge_leaves_what_the_database_knows(live, paid_since):
    stores = Stores({"data_dir": "old"})
    before = [row for table, row in stores.rows() if table == "payments"]
    await stores.restore(live.clock(), merge=True)
    assert [row for table, row in stores.rows() if table == "payments"] == before
