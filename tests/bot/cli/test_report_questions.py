"""The study's own questions in the report, and the people whom they screen out."""

from pathlib import Path

from pytest import approx
from sqlalchemy import update

from bot.config.settings import Settings
from bot.operations.storage import database_of
from study.results import read_results
from study.tables import contacts, interviews
from testkit.exports import edit_record, exported, simulate
from testkit.reports import Written

STUDY = """version = 1
name = "Lakeside"
countries = { KE = "Africa/Nairobi" }
[[questions]]
id = "resident"
text = { en = "Do you live here?", fr = "Vivez-vous ici ?" }
before_recall = true
eligible_if = "yes"
[[questions]]
id = "pregnant"
text = { en = "Are you pregnant?", fr = "Êtes-vous enceinte ?" }
[[questions]]
id = "months"
kind = "number"
text = { en = "How many months?", fr = "Combien de mois ?" }
only_if = { pregnant = "yes" }
[[questions]]
id = "crops"
kind = "several"
text = { en = "What do you grow?", fr = "Que cultivez-vous ?" }
choices = { maize = { en = "Maize", fr = "Maïs" }, beans = { en = "Beans", fr = "Haricots" } }
[[questions]]
id = "remark"
kind = "text"
text = { en = "Anything else?", fr = "Autre chose ?" }
"""
# The answers of those who finished the baseline in each arm, in order. The rest of the arm give the last.
ANSWERS = [
    *({"pregnant": "yes", "months": months, "crops": "maize beans"} for months in ("1", "2", "3", "4", "9", None)),
    {"pregnant": None, "crops": None, "remark": "I am Awa"},
    {"pregnant": "no", "crops": "none"},
    {"pregnant": "no", "crops": "millet"},
    {"pregnant": "no", "crops": "maize"},
]


def answered_study():
    """Two people of the programme's arm are screened out. Returns how many finished in each arm."""
    simulate(48)
    Path("study.toml").write_text(STUDY, encoding="utf-8")
    arms = {"comparison": [], "programme": []}
    with database_of(Settings()) as database:
        for result in list(read_results(database)):
            if result.record.enrolment.round == "baseline":
                arms[result.respondent.columns["arm"]].append(result.record)
        for record in (arms["programme"].pop(), arms["programme"].pop()):
            ended = {"status": "declined", "score": None, "screened_out": "resident"}
            edit_record(database, record, own_answers={"resident": "no"}, **ended)
            with database.begin() as connection:
                connection.execute(update(interviews).where(interviews.c.id == record.id).values(status="declined"))
                connection.execute(
                    update(contacts).where(contacts.c.interview_id == record.id).values(status="ineligible")
                )
        for records in arms.values():
            for place, record in enumerate(records):
                edit_record(database, record, own_answers={"resident": "yes"} | ANSWERS[min(place, len(ANSWERS) - 1)])
    return [len(records) for records in arms.values()]


def counts(written, question):
    """Each row's counts for everyone and for each arm."""
    return {label: row[::3] for (_, label), row in written.rows(f"Q {question}").items()}


def test_questions_are_counted_by_arm_out_of_those_asked():
    comparison, programme = answered_study()
    written, everyone = Written(), comparison + programme
    assert counts(written, "pregnant") == {
        "Asked": [everyone, comparison, programme],
        "Yes": [12, 6, 6],
        "No": [everyone - 14, comparison - 7, programme - 7],
        "Skipped": [2, 1, 1],
    }
    months = counts(written, "months")
    assert (months["Asked"], months["Mean"], months["Median"]) == ([12, 6, 6], approx([3.8] * 3), [3] * 3)
    assert written.rows("Q months")["baseline", "Skipped"][:2] == [2, 12]
    assert [row[0] for row in counts(written, "crops").values()] == [everyone, everyone - 6, 12, 2, 2, 2]
    assert written.rows("Q remark")["baseline", "Asked"] == [2, 1, 1]
    assert written.rows("Q remark")["baseline", "Answered"] == [None] * 3
    assert "Awa" not in written.text

    assert counts(written, "resident")["Asked"] == [everyone + 2, comparison, programme + 2]
    assert counts(written, "resident")["Screened out by this question"] == [2, 0, 2]
    rows = exported("--table", "contacts")
    refused = {row["respondent_id"] for row in rows if row["status"] in ("refused", "opted_out")}
    assert f"at some point: {len(refused)}. Screened out as not eligible, which is no refusal: 2." in written.first_page
    assert written.rows("Participation")["baseline", "Arm: programme"][16] == 2


def test_questions_follow_the_language_and_the_filter():
    _, programme = answered_study()
    written = Written("--lang", "fr", "--where", "arm=programme")
    assert "Que cultivez-vous" in written.text
    assert written.rows("Q crops")["baseline", "Haricots"][:2] == [6, programme]
    assert "Finished interviews: 12." in Written("--where", "pregnant=yes").first_page
