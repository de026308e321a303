"""Enumerators, failed messages, and paying from a list."""

import re

import pytest

from bot.operations.logins import set_login
from bot.operations.roles import Role
from study import tables
from study.enumerators.staff import invited_with
from study.payments.reading import read_payments
from study.roster.importing import import_people
from study.scope import Scope
from testkit.airtime import owe
from testkit.dashboard import PASSWORD, wait_until
from testkit.review import record_with, store
from testkit.turns import NOW


@pytest.fixture
def sql(site, visitor):
    def run(work, *args, **named):
        with site[1].database.begin() as connection:
            return work(connection, *args, **named)

    run(import_people, [{"id": f"K{n}", "phone": f"+25471200011{n}", "enumerator": "e1"} for n in range(3)], NOW)
    visitor.log_in()
    return run


def test_an_enumerators_code_is_shown_once_and_can_be_revoked(visitor, sql):
    assert "have no access: e1 (3)" in visitor.read("enumerators")
    assert visitor.submit("enumerators", id=" ").status_code == 400
    invited = visitor.submit("enumerators", id="E1", language="fr")
    assert invited.status_code == 200, invited.text
    code = re.search('id="join_code">([^<]+)', invited.text)[1]
    assert sql(invited_with, code.replace("-", "")).language == "fr"
    assert code not in (page := visitor.read("enumerators")) and "e1 3 Has not joined yet" in page
    assert "Access revoked" in visitor.submit("enumerators", "enumerators-revoke", id="e1").text
    assert sql(invited_with, code.replace("-", "")).invited_until is None


def test_a_failed_message_has_a_reason_and_only_a_visible_one_is_tried_again(site, visitor, sql):
    store(site[1].database, record_with({}, id="i"), "sms:+254712000111", [1])
    failure = tables.undelivered.insert().values(id="m", interview_id="i", at=NOW, kind="failed", reason="Error 30003")
    sql(lambda connection: connection.execute(failure))
    assert re.search("could not deliver it.*Error 30003", visitor.read("failed"))
    assert "has moved on or expired: 1" in visitor.submit("failed", id="m").text
    set_login(site[1].database, "podor", PASSWORD, Role.SUPERVISOR, Scope(values=("Podor",)))
    visitor.log_in("podor")
    for form in ({"id": "m"}, {"all": ""}):
        assert "nothing was sent" in visitor.submit("failed", **form).text
    assert visitor.get("payments-list").status_code == 403


def test_payments_are_retried_listed_and_marked_paid(visitor, sql):
    sql(owe, NOW, "K0", "K1", "K2", state="failed")
    visitor.submit("payments", "payments-retry")
    visitor.submit("payments", payment="P-K0", attempt="2", outcome="paid")
    progress = visitor.submit("payments-list").url
    wait_until(lambda: "refresh" not in visitor.get(progress).headers)
    listed = visitor.get(f"download-file?id={progress.params['id']}").text

    def upload(text):
        return visitor.post("payments-paid", data=visitor.open_form("payments-list"), files={"list": ("a.csv", text)})

    refused = upload(listed)
    assert refused.status_code == 400 and "a.csv: no row says yes" in refused.text and "--all" not in refused.text
    assert "Marked as paid: 1." in upload(re.sub("(P-K1.*KES,)", r"\1oui", listed)).text
    states = {each.id: (each.state, each.settled_by) for each in sql(read_payments)}
    assert states["P-K0"] == states["P-K1"] == ("paid", "supervisor") and states["P-K2"][0] == "exported"
