"""What a report says of who is in its figures, and who is not."""

from datetime import date
from pathlib import Path

import pytest

from analysis.arrays import Labels
from analysis.report.words import Words
from bot.errors import UserError
from testkit.exports import dietchat
from testkit.reports import Written, report_on

EVERYONE = ("", "Everyone")


def test_all_that_is_left_out_is_counted_in_the_notes_and_on_the_terminal():
    table = """id,stratum,cluster,weight,arm,flagged,gdqs
a,n,1,1,x,0,10
a,n,2,1,y,0,12
b,n,2,1,,0,14
c,n,1,0,x,0,16
d,n,1,1,x,1,18
e,n,1,1,x,0,
f,south,1,1,y,0,20
"""
    written = report_on(table, "--exclude-flagged")
    notes = written.text.split("<h2 id")[1]
    for sentence in (
        "weight 0, left out: 1.",
        "on request: 1.",
        "no exact GDQS, left out of its figures: 1.",
        "nothing under Arm, which are in none of its subgroups: 1.",
        "a different person in each: 1.",
        "which is cautious: south.",
    ):
        assert sentence in notes
        assert sentence in written.stderr
    assert "could not be used, for reasons given in the details: 3." in written.first_page
    assert written.rows("GDQS")[EVERYONE][:3] == [4, 4, 14]


def test_a_survey_tool_s_statuses_are_read_or_warned_of():
    written = report_on("status,gdqs\nTerminé,10\nComplete,20\nfinnished,3\n")
    assert written.rows("GDQS")[EVERYONE][:3] == [2, 2, 15]
    assert "not marked finished, left out: 1 of 3, from row 4" in written.stderr
    written = report_on("status,gdqs\nok,10\nbroken off,20\n")
    assert "every row counts" in written.stderr
    assert "No weights were given" in written.text.split("<h2 id")[1]


def test_the_output_of_score_is_reported():
    Path("grams.csv").write_text("id,legumes\na,0\nb,50\n")
    with pytest.raises(UserError, match="run dietchat score on it first"):
        Written("grams.csv")
    dietchat("score", "grams.csv", "--output", "scores.csv")
    rows = Written("scores.csv").rows("GDQS")
    assert rows[EVERYONE][2] == 16
    # Both have 14 points of GDQS-, which is no proof that everyone has.
    assert rows[EVERYONE][10:13] == [14, None, None]


def test_mddw_is_also_given_for_the_women_it_is_meant_for():
    written = report_on("mddw,sex,age\n1,F,15\n0,female,49\n1,female,50\n1,male,30\n1,female,14\n")
    assert written.rows("MDD-W, GDR")[EVERYONE][:3] == [5, 5, 80]
    assert written.rows("MDD-W women")[EVERYONE][:3] == [2, 2, 50]


def test_subgroups_and_days_have_french_names():
    rows = report_on("gdqs,Country,language\n10,SN,sw\n", "--by", "Country", "--by", "language", "--lang", "fr")
    assert {("Pays", "Sénégal"), ("Langue", "swahili")} < set(rows.rows("GDQS"))
    assert "du 1er février 2026 au 2 mars 2026" in Words("fr", {})(
        "method.days", first=date(2026, 2, 1), last=date(2026, 3, 2)
    )


def test_an_accent_does_not_change_which_subgroup_comes_first():
    assert Labels.of(["Kisumu", "Kédougou"]).levels == ("Kédougou", "Kisumu")


def test_halves_are_rounded_as_in_the_workbook():
    assert [Words("en", {}).number(value, 1) for value in (22.25, -0.25, -0.01)] == ["22.3", "−0.3", "0.0"]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("gdqs,wt\n12,\n", "--weight wt", "column wt is blank"),
        ("gdqs,site\n12,NA\n", "--by site", "column site is blank"),
        ("gdqs\n12\n", "--exclude-flagged", "needs a column headed flagged"),
        ("gdqs,weight\n12,0\n", "", "no interview can be used"),
    ],
)
def test_an_option_or_a_table_that_gives_nothing_is_refused(table, options, message):
    with pytest.raises(UserError, match=message):
        report_on(table, *options.split())
