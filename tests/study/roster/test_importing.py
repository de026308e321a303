from datetime import UTC, datetime

import pytest

from study.database import open_database
from study.enumerators.staff import invite
from study.protocol import Study
from study.roster.codes import new_code
from study.roster.importing import MOST_FAULTS, RosterError, import_people
from study.roster.people import Respondent, find_respondent, read_roster

NOW = datetime(2030, 1, 1, tzinfo=UTC)
KENYA, SENEGAL = "+254712345678", "+221771234567"
STUDY = Study(version=1, name="Test", countries={"KE": "Africa/Nairobi", "SN": "Africa/Dakar"})


@pytest.fixture
def sqlite():
    with open_database("sqlite:///records.sqlite3") as database, database.begin() as connection:
        yield connection


def faults(connection, people, **options):
    with pytest.raises(RosterError) as refusal:
        import_people(connection, people, NOW, **options)
    return refusal.value.faults


def test_every_column_is_read_as_people_write_it(connection):
    given = {
        **{"Identifiant": "007", "N° de téléphone": "77 123 45 67", "Pays": "Sénégal", "Langue": "Français"},
        **{"Canal": "Enquêteur", "Time zone": "africa/dakar", "Âge": "34 ans", "Site": "Thie\u0300s", "Enumerator": 3},
        **{"Poids": "1,25", "Grappe": "01", "Village name": "=Keur'); --", "Notes": None},
    }
    assert import_people(connection, [given], NOW).added == ["007"]
    [her] = read_roster(connection)
    columns = {"weight": "1.25", "cluster": "01", "village_name": "=Keur'); --"}
    assert her == Respondent(
        "007", her.join_code, SENEGAL, "enumerator", "fr", "SN", "Africa/Dakar", 34, "Thiès", "3", columns
    )


def test_importing_again_updates_what_is_given_and_keeps_the_rest(connection):
    import_people(connection, [{"id": id, "phone": KENYA, "arm": "A", "site": "X"} for id in "abc"], NOW)
    code = find_respondent(connection, "a").join_code
    again = [{"id": "a", "phone": SENEGAL, "site": ""}, {"id": "b", "arm": "A"}, {"id": "d"}]
    before, tried = read_roster(connection), import_people(connection, again, NOW, dry_run=True)
    assert read_roster(connection) == before
    assert import_people(connection, again, NOW) == tried
    assert (tried.added, tried.unchanged, tried.absent) == (["d"], ["b"], 1)
    assert tried.changed == {"a": ["phone", "country", "site"]}
    assert find_respondent(connection, "a") == Respondent("a", code, SENEGAL, country="SN", columns={"arm": "A"})


def test_one_fault_keeps_everyone_out_and_all_faults_are_named(sqlite):
    wrong = {
        **{"phone": "123", "channel": "fax", "language": "Englisch", "timezone": "EAT", "age": 1990},
        **{"weight": "0", "active": "maybe", "site": "a\0b", "arm": ["A"], "note": "x" * 1001},
    }
    people = [{"id": "a"}, {"id": "b", **wrong}, {"id": "a"}, {"phone": KENYA}, {"id": "1.23457E+11"}]
    found = faults(sqlite, [*people, {"id": "c", "country": "Kenia?x", "phone": "0712345678"}])
    expected = {*((1, column) for column in wrong), (2, "id"), (3, "id"), (4, "id"), (5, "country")}
    assert {(fault.index, fault.column) for fault in found} == expected
    assert read_roster(sqlite) == []


def test_only_the_first_of_many_faults_are_given(sqlite):
    people = ({"id": n, "phone": "?1"} for n in range(2 * MOST_FAULTS))
    assert len(faults(sqlite, people)) == MOST_FAULTS


def test_a_national_number_needs_one_reading_among_the_countries(sqlite):
    assert "could be" in faults(sqlite, [{"id": "a", "phone": "771234567"}], study=STUDY)[0].message
    people = [{"id": "a", "phone": "771234567", "country": "SEN"}, {"id": "b", "phone": "0712345678"}]
    import_people(sqlite, people, NOW, study=STUDY)
    assert [person.phone for person in read_roster(sqlite)] == [SENEGAL, KENYA]
    assert import_people(sqlite, [{"id": "a", "phone": "771234567"}], NOW, study=STUDY).unchanged == ["a"]


def test_na_is_nothing_except_as_a_country(sqlite):
    import_people(sqlite, [{"id": "NA", "phone": "N/A", "age": "NA", "weight": "-", "country": "NA"}], NOW)
    [her] = read_roster(sqlite)
    assert her == Respondent("NA", her.join_code, country="NA")


def test_an_id_that_lost_its_zeros_is_not_a_new_person(sqlite):
    import_people(sqlite, [{"id": "007", "phone": KENYA}], NOW)
    assert "'007' is already" in faults(sqlite, [{"id": 7, "phone": KENYA}])[0].message
    assert import_people(sqlite, [{"id": "007"}, {"id": "7", "phone": KENYA}], NOW).added == ["7"]


def test_someone_to_be_phoned_by_nobody_is_noted(sqlite):
    people = [{"id": "a", "phone": KENYA, "channel": "enumerator"}]
    assert import_people(sqlite, people, NOW).notes == ["To be phoned, but with no enumerator: a."]


def test_an_enumerator_gets_one_spelling(sqlite):
    invite(sqlite, "E2", "en", new_code(), NOW)
    import_people(sqlite, [{"id": "a", "enumerator": "E1"}], NOW)
    people = [{"id": id, "enumerator": name} for id, name in zip("bcde", ("e1", "e2", "Awa", "AWA"), strict=True)]
    import_people(sqlite, people, NOW)
    assert [person.enumerator_id for person in read_roster(sqlite)] == ["E1", "E1", "E2", "Awa", "Awa"]
    assert import_people(sqlite, people, NOW).changed == {}


def test_french_for_no_phone_is_an_empty_cell(sqlite):
    import_people(sqlite, [{"id": "a", "phone": "Pas de téléphone", "age": "inconnu"}], NOW)
    assert [(person.phone, person.age) for person in read_roster(sqlite)] == [(None, None)]


def test_notes_name_what_may_not_be_meant(sqlite):
    import_people(sqlite, [{"id": "a", "phone": KENYA, "weight": 2}], NOW)
    people = [{"id": "b", "phone": KENYA, "language": "Wolof"}, {"id": "c", "country": "KE", "weight": 1.5}]
    assert import_people(sqlite, people, NOW, study=STUDY, confirmed=True).notes == [
        "Sharing a phone with someone else: b.",
        "To be sent a link or code, from dietchat roster links: c.",
        "With no weight, though others have one: b.",
        "With a language that the study does not offer: b.",
    ]
