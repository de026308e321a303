from datetime import UTC, datetime

import pytest

from study.roster.codes import code_in, grouped, new_code
from study.roster.importing import import_people
from study.roster.lookup import addresses_of, link, people_at
from study.roster.people import find_respondent
from study.roster.writing import renew_code

NOW = datetime(2030, 1, 1, tzinfo=UTC)
MEXICO, KENYA = "+525512345678", "+254712345678"
# Printed codes must go on working.
CODE = "W5Q66VAQKFCYHZQ"


def ids_at(connection, address):
    return [person.id for person in people_at(connection, address)]


def join(connection, id, address):
    return link(connection, find_respondent(connection, id).join_code, address, NOW)


@pytest.mark.parametrize(
    "text", [f"/start {CODE}", "w5q66-vaqkf-cyhzq", "Hi, my code is W5Q66 VAQKF CYHZQ.", "w5q 66u aqk fcy hzq merci"]
)
def test_a_code_is_found_however_it_is_typed(text):
    assert code_in(text) == CODE


def test_look_alikes_are_forgiven():
    for code in {new_code() for _ in range(50)}:
        assert code_in(grouped(code).replace("0", "o").replace("1", "l")) == code


@pytest.mark.parametrize("text", ["", "/start", "rice beans and tea", "1 2 3 4 5 6 7 8 9 10 11 12", CODE[:-1] + "A"])
def test_an_answer_is_not_a_code(text):
    assert code_in(text) is None


def test_people_are_found_by_any_form_of_their_number_and_by_link(connection):
    import_people(connection, [{"id": "b", "phone": MEXICO}, {"id": "a", "phone": MEXICO}, {"id": "c"}], NOW)
    assert ids_at(connection, "whatsapp:+5215512345678") == ids_at(connection, f"sms:{MEXICO}") == ["a", "b"]
    assert ids_at(connection, "telegram:5") == ids_at(connection, f"telegram:{MEXICO}") == []
    assert link(connection, new_code(), "telegram:5", NOW) is None
    for address in ("telegram:5", "telegram:5", "whatsapp:US.12", f"whatsapp:{KENYA}"):
        her = join(connection, "c", address)
        assert ids_at(connection, address) == ["c"]
    assert ids_at(connection, f"sms:{KENYA}") == ["c"]
    assert set(addresses_of(connection, her)) == {
        "telegram:5",
        "whatsapp:US.12",
        f"whatsapp:{KENYA}",
        f"sms:{KENYA}",
        f"api:{her.id}",
        f"web:{her.id}",
    }


def test_a_changed_number_drops_only_the_links_of_the_old_one(connection):
    import_people(connection, [{"id": "a", "phone": MEXICO}, {"id": "b", "phone": MEXICO}], NOW)
    for id, address in (("a", "whatsapp:+5215512345678"), ("a", "telegram:5"), ("b", f"sms:{MEXICO}")):
        join(connection, id, address)
    import_people(connection, [{"id": "a", "phone": KENYA}], NOW)
    assert ids_at(connection, f"whatsapp:{MEXICO}") == ["b"]
    assert ids_at(connection, "telegram:5") == ids_at(connection, f"sms:{KENYA}") == ["a"]


def test_a_renewed_code_cuts_off_the_old_one(connection):
    import_people(connection, [{"id": "a"}], NOW)
    old = join(connection, "a", "telegram:5")
    new = renew_code(connection, old, NOW)
    assert ids_at(connection, "telegram:5") == []
    assert link(connection, old.join_code, "telegram:5", NOW) is None
    assert link(connection, new.join_code, "telegram:6", NOW) == new


def test_someone_withdrawn_is_a_stranger_until_she_is_taken_back(connection):
    import_people(connection, [{"id": "a", "phone": KENYA, "active": "Non"}], NOW)
    import_people(connection, [{"id": "a", "phone": KENYA, "active": ""}], NOW)
    assert ids_at(connection, f"sms:{KENYA}") == []
    assert join(connection, "a", "telegram:5") is None
    import_people(connection, [{"id": "a", "active": True}], NOW)
    assert ids_at(connection, f"sms:{KENYA}") == ["a"]
