import re
import tomllib
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from analysis.report.interviews import Choices, Interviews
from analysis.report.population import Measure, Population
from analysis.report.sources import Setting, Sources
from analysis.report.words import Words
from bot.errors import UserError
from spreadsheets.sheet import Sheet
from testkit.reports import Written, report_on

EVERYONE = ("", "Everyone")
PANEL = """id,round,arm,gdqs
a,before,x,10
b,before,x,12
c,before,y,11
d,before,y,20
e,before,y,30
f,before,x,28
a,after,x,11
b,after,x,15
c,after,y,16
d,after,y,27
"""


def test_a_person_counts_once_however_many_recalls_she_gave():
    written = report_on("id,gdqs\na,10\na,12\na,14\nb,20\nc,28\n")
    # The people's means are 12, 20 and 28, whose SD is 8. Student's t for 2 degrees is 4.302653.
    margin = 4.302653 * 8 / 3**0.5
    assert written.rows("GDQS")[EVERYONE] == approx([3, 5, 20, 20 - margin, 20 + margin, 1], abs=1e-4)
    assert "20.0†" in written.text
    assert "Too few people" in written.text
    assert "Too few people" in written.stderr


def test_intervals_cover_when_people_repeat_unequally():
    random, words, covered = np.random.default_rng(0), Words("en", {}), 0
    for _ in range(300):
        usual = random.normal(25, 4, 40)
        # Those who eat better answer more often.
        days = [
            (str(id), f"{random.normal(own, 1):.2f}") for id, own in enumerate(usual) for _ in range(1 + 3 * (own > 25))
        ]
        data = Interviews(Sources(Sheet(None, list(enumerate([("id", "gdqs"), *days]))), {}, Setting()), Choices())
        low, high = Population(data, words, data.finished).estimate(Measure("", data.numbers("gdqs"))).ci
        covered += low < 25 < high
    assert 0.92 <= covered / 300 <= 0.98


def test_change_and_dropout():
    header, *rows = PANEL.splitlines()
    thrice = [f"{copy}{row}" for copy in "123" for row in rows]
    written, block = report_on("\n".join([header, *thrice])), "From before to after"
    assert written.rows("GDQS change")[block, "Everyone"][:2] == [12, 4]
    assert written.rows("GDQS change")[block, "Arm: y minus x"][1] == 4
    assert written.rows("Dropout")[block, "Everyone"] == approx([18, 12, 18, 400 / 6, 6, 18, 200 / 6])
    assert written.rows("Dropout profile")[block, "GDQS (0–49)"][::4] == [13.25, 29, 15.75]
    assert written.rows("Risk")["Round", "before"][2::4] == approx([200 / 6, 100 / 6, 50])


def test_no_finding_pools_the_rounds():
    rows = [f"{id},1,{12 + id / 5},low,yes\n{id},2,{24.5 + id / 5},high,no" for id in range(5)]
    written = report_on("\n".join(["id,round,gdqs,legumes,lunch_upf", *rows]), "--by", "round")
    assert "12.4†" in written.first_page and "24.9†" in written.first_page and "18.7" not in written.first_page
    assert {block: row[0] for (block, _), row in written.rows("Points lost").items()} == {"Round 1": 4, "Round 2": 0}
    assert [row[1] for row in written.rows("Groups").values()] == [100, 0]
    assert [written.rows("MESA")[f"Round {name}", "Lunch"][-4] for name in "12"] == [100, 0]


def test_no_interval_leaves_its_scale():
    assert report_on("gdqs\n5\n13.5\n16.5\n").rows("GDQS")["", "Everyone"][2:5] == approx([11.7, 0, 26.5], abs=0.05)
    written = report_on("id,round,gdqs,calcium_mg,legumes\na,1,1,10,low\nb,1,48,900,high\na,2,48,9,low\nb,2,1,9,low\n")
    assert written.rows("GDQS")["Round", "Round 1"][3:5] == [0, 49]
    assert written.rows("Calcium")["Round", "Round 1"][3] == 0
    assert written.rows("Points lost")["Round 1", "Legumes"][1:3] == [0, 4]
    assert written.rows("GDQS change")["From round 1 to round 2", "Everyone"][2:4] == [-49, 49]
    assert written.rows("Risk change")["From round 1 to round 2", "Everyone"][2:4] == [-100, 100]


def sites(**people):
    rows = [
        f"{site}{n},{site},{41.25 if count == 1 else 10 + n},high"
        for site, count in people.items()
        for n in range(count)
    ]
    return report_on("\n".join(["id,site,gdqs,legumes", *rows]), "--by", "site")


def test_nobodys_score_can_be_read_or_worked_out_from_a_small_site():
    written = sites(alone=1, large=9, middling=7, small=5)
    means = {label: row[2] for (block, label), row in written.rows("GDQS").items() if block}
    assert means == {"alone": None, "large": 14, "middling": 13, "small": None}
    assert list(written.rows("GDQS differences")) == [("", "Site: middling minus large")]
    assert written.rows("Groups by subgroup")["Site: alone", "Legumes"][:2] == [1, None]
    assert written.rows("Risk")["Site", "alone"][2] is None
    assert "41.3" not in written.text and "fewer than 5 people has no figures" in written.text
    assert "41.3" not in sites(alone=1).text
    assert sites(few=3, large=6, rest=2).rows("GDQS")["Site", "large"][2] == 12.5


def test_a_round_of_one_person_has_no_score():
    rows = "".join(f"p{number},before,{10 + number}\n" for number in range(8))
    written = report_on(f"respondent_id,round,gdqs\n{rows}p0,after,41.3\n")
    assert "13.5" in written.text and "41.3" not in written.text


def test_a_few_people_who_dropped_out_or_changed_are_not_described():
    written = report_on(PANEL)
    assert "Dropout profile" not in written.workbook.sheetnames
    assert written.rows("GDQS change")["From before to after", "Arm: x"][:2] == [2, None]


def test_ranges_flags_and_rows_from_outside_the_roster():
    table = """respondent_id,gdqs,gdqs_low,gdqs_high,flagged,weight
a,10,10,10,0,1
b,20,20,20,0,1
c,30,30,30,1,2
d,,5,15,0,1
,40,40,40,0,
"""
    written = report_on(table)
    assert [row[1] for row in written.rows("GDQS sensitivity").values()] == approx([22.5, 19, 21, 15])
    assert "outside the roster: 1." in written.text
    assert "an amount unknown: 1." in written.text
    assert report_on(table, "--exclude-flagged").rows("GDQS")[EVERYONE][2] == 15


def test_a_table_of_some_groups_names_what_is_left_out():
    written = report_on("Legumes;Red meat\nlow;middle\nHigh;high\nmiddle;middle\nlow;middle\n")
    assert [(label, row[0]) for (_, label), row in written.rows("Points lost").items()] == [
        ("Legumes", 2.5),
        ("Red meat", 0.25),
    ]
    assert "Left out for lack of data: Global Diet Quality Score; Risk bands; Commonest foods" in written.text
    assert "These groups have no data: Citrus fruits" in written.text


def test_french_numbers_are_read_and_written():
    written = report_on(
        "Titre\n\nCalcium mg;Poids\n1200,5;1,250\n1300,5;1,250\n1401,5;2,5\n", "--lang", "fr", "--weight", "poids"
    )
    assert "1\u202f326†" in written.text
    assert "de 1,25 à 2,50" in written.text


def test_both_languages_have_the_same_texts_and_blanks():
    def blanks(language):
        sections = tomllib.loads((files("analysis.report") / "texts" / f"{language}.toml").read_text("utf-8"))
        return {
            (name, key): set(re.findall("{.*?}", text)) for name in sections for key, text in sections[name].items()
        }

    assert blanks("fr") == blanks("en")


def test_typed_text_stays_text():
    written = report_on("gdqs,site\n10,=1+1\n12,<script>$a$ {x}\n14,አዲስ\n", "--by", "site", "--title", "=<u>")
    assert "<script" not in written.html
    assert "<u>" not in written.html
    assert ("Site", "=1+1") in written.rows("GDQS")
    assert all(cell.data_type != "f" for sheet in written.workbook for row in sheet for cell in row)


def test_control_characters_spoil_neither_a_plot_nor_a_heading():
    written = report_on("gdqs,site\n10,a\x07b\n12,\u202ec\n14,c\n", "--by", "site")
    assert [label for block, label in written.rows("GDQS") if block] == ["a b", "c"]
    assert written.html.count("<span>a b") == 2 and "\u202e" not in written.html


def test_an_accent_stored_apart_makes_no_second_subgroup():
    rows = report_on("gdqs,site\n10,Thiès\n20,THIE\u0300S\n", "--by", "site").rows("GDQS")
    assert rows["Site", "Thiès"][:2] == [2, 2]


def test_one_interview_has_no_interval():
    assert report_on("gdqs\n12\n").rows("GDQS")["", "Everyone"][2:5] == [12, None, None]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("gdqs\n12\n-99\n", "", "row 3, column gdqs: it must be from 0 to 49"),
        ("gdqs,weight\n12,-1\n", "", "weight is negative"),
        ("gdqs,weight\n12,1\n14,n/a\n", "", "row 3, column weight: it is blank or NA"),
        ("respondent_id,gdqs,weight\na,12,1\nb,14,\n", "", "row 3, column weight: it is blank or NA"),
        ("gdqs,cluster\n12,1\n14,\n", "", "row 3, column cluster: it is blank or NA"),
        ("height\n12\n", "", "no column holds anything to report"),
        (PANEL, "--by village", "no column is headed 'village'"),
        (PANEL, "--round later", "The rounds are: before, after"),
        (PANEL, "--output report.pdf", "must end in .html"),
    ],
)
def test_mistakes_are_named(table, options, message):
    with pytest.raises(UserError, match=message):
        report_on(table, *options.split())
    assert not Path("report.html").exists()


def test_the_workbook_never_replaces_the_table_read():
    with pytest.raises(UserError, match="is being read"):
        Written("report.xlsx")
