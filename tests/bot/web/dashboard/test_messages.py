"""The dashboard translates some messages by their English text, which must stay that of the code that makes them."""

import html
import re
from dataclasses import replace
from pathlib import Path

from sqlalchemy import update

import bot.operations
from bot.web.dashboard.messages import TRANSLATED
from bot.web.dashboard.rendering import FOLDER, translations
from dialogues.engine.enrolment import Enrolment
from dialogues.recall.day import OCCASIONS
from scoring.calcium.intake import Answer, intake_of
from scoring.calcium.items import ITEMS
from study.review.decisions import decide
from study.review.examining import catch_up
from study.review.rulings import as_group
from study.roster.importing import import_people
from study.tables import interviews
from testkit.airtime import owe
from testkit.dashboard import wait_until
from testkit.review import record_with, store
from testkit.turns import NOW, default_context
from tests.bot.web.dashboard.test_setup import BASICS, send, upload

FIVE = {"rice": "refined_grains", "beans": "legumes", "egg": "eggs", "beef": "red_meat", "cake": "sweets"}
ODD_PEOPLE = b"""id,phone,channel,enumerator,age,language,country,sampling_weight,head
1,+254712345601,,,,,,1.5,Ali
2,+254712345601,,,9,fr,,,
3,,enumerator,,,,,,
4,+255712345604,,E1,,,,,
5,,,,,,,,
"""
BAD_ROWS = b"""id,phone,channel,active,age,language,country,sampling_weight,timezone
1,,,,,,,,
1,,,,,,,,
,+254712345601,,,,,,,
2,+25471,,,,,,,
3,07123,,,,,,,
4,ask Ali,,,,,,,
5,0712345601 0712345602,,,,,,,
6,,fax,,,,,,
7,,,maybe,,,,,
8,,,,old,,,,
9,,,,,??,,,
10,,,,,,Atlantis,,
11,,,,,,,-1,
12,,,,,,,,Moon
"""


def week_of(id, items):
    record = record_with({}, id=id)
    answers = dict.fromkeys(list(ITEMS)[:items], Answer("2_days", "b"))
    record.calcium = intake_of(answers, default_context().calcium_table)
    return record


def raise_every_flag(database):
    one_meal = record_with(FIVE, id="one meal", instrument="mesa")
    one_meal.amounts = []
    one_meal.foods = [replace(food, occasion=occasion) for occasion in OCCASIONS for food in one_meal.foods]
    for record in (
        record_with({"zed": None}, id="score unsettled"),
        record_with({"zog": None, "beans": "legumes"}, id="score settled"),
        record_with(FIVE, dict.fromkeys(FIVE.values(), "middle"), id="one range"),
        record_with(FIVE, id="unreadable"),
        one_meal,
        *(week_of(f"week of {items}", items) for items in (1, 2, 5)),
    ):
        store(database, record)
    for copy in ("1", "2"):
        store(database, record_with(FIVE, id=f"phone {copy}"), "sms:+254712345601", [1] * 8)
        store(database, record_with(FIVE, id=f"person {copy}", enrolment=Enrolment(respondent_id="A")))
        phoned = Enrolment(respondent_id=copy, enumerator_id="E1")
        store(database, record_with(FIVE, id=f"enumerator {copy}", enrolment=phoned))
    with database.begin() as connection:
        connection.execute(
            update(interviews).where(interviews.c.id == "unreadable").values(record="{}", examined=False)
        )
    decide(database, "zed", "", as_group("eggs"), "supervisor", NOW)
    decide(database, "zog", "", as_group("legumes"), "supervisor", NOW)
    catch_up(database)


def list_of_payments(admin, database):
    with database.begin() as connection:
        import_people(connection, [{"id": "K1", "phone": "+254712000111"}, {"id": "K2", "phone": ""}], NOW)
        owe(connection, NOW, "K1", "K2")
    url = admin.submit("payments-list").url
    wait_until(lambda: "refresh" not in admin.get(url).headers)
    return admin.get(url)


def test_every_message_that_has_a_translation_is_still_made_in_those_words(site, admin):
    database = site[1].database
    send(admin, "study-part", BASICS)
    send(admin, "study-part", {"country.1": "SN"})
    admin.headers["Accept-Language"] = "fr"
    pages = [upload(admin, ODD_PEOPLE), upload(admin, BAD_ROWS), list_of_payments(admin, database)]
    raise_every_flag(database)
    shown = html.unescape("\n".join(page.text for page in (*pages, admin.get("flagged"))))

    def is_shown(english):
        parts = re.split(r"%\(\w+\)s", translations("fr").gettext(english))
        return re.search("[^<\n]+".join(map(re.escape, parts)), shown)

    assert [english for english in TRANSLATED if not is_shown(english)] == []


def test_every_step_of_long_work_that_has_a_label_is_still_reported_by_that_name():
    labelled = re.findall(r'"([A-Z][^"]*)": _\(', (FOLDER / "templates" / "tasks.html").read_text(encoding="utf-8"))
    source = "".join(path.read_text(encoding="utf-8") for path in Path(bot.operations.__file__).parent.rglob("*.py"))
    assert labelled and [step for step in labelled if not re.search(rf'[( ]"{step}"[,)]', source)] == []
