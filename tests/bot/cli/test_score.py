import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError
from scoring.tables import GROUPS, REPORTED_GROUPS
from testkit.workbooks import save_workbook


def run(*arguments):
    return CliRunner().invoke(app, ["score", *arguments], catch_exceptions=False)


def score(text, *options):
    Path("grams.csv").write_text(text, encoding="utf-8")
    return run("grams.csv", *options)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_a_line_a_row_and_missing_groups_are_zero_with_a_warning():
    result = score("id,legumes,sweets\n007,50,20\nb,0,0\n", "--json")
    categories = dict.fromkeys(REPORTED_GROUPS, "low") | {"legumes": "high", "sweets": "middle"}
    first, second = lines(result)
    assert first == {
        "id": "007",
        "gdqs": 17,
        "gdqs_plus": 4,
        "gdqs_minus": 13,
        "risk": "moderate",
        "categories": categories,
    }
    assert second["gdqs"] == 14
    assert "count as 0 g" in result.stderr
    assert "hard_cheese" in result.stderr


def test_a_complete_table_gets_no_warning():
    result = score(f"id,village,{','.join(GROUPS)}\na,Thiès{',0' * len(GROUPS)}\n")
    assert (result.stdout.split()[5:], result.stderr) == (["a", "14.00", "0.00", "14.00", "high"], "")


def test_excel_with_headings_as_people_type_them():
    rows = [["Round 1"], ["ID", "Hard cheese (g)", "LOW-FAT DAIRY"], [12, 30, 40.5]]
    save_workbook(Path("grams.xlsx"), Notes=[["Weighed"]], Data=rows)
    (line,) = lines(run("grams.xlsx", "--json"))
    assert (line["id"], line["gdqs_plus"], line["categories"]["high_fat_dairy"]) == ("12", 1, "high")


def test_original_cutoffs():
    assert lines(score("id,nuts_seeds\na,5\n", "--json"))[0]["gdqs"] == 14
    assert lines(run("grams.csv", "--json", "--original-cutoffs"))[0]["gdqs"] == 16


@pytest.mark.parametrize("amount", ["-1", "nan", "inf", "TRUE", "some", "NA", ""])
def test_a_bad_amount_names_its_row_and_column(amount):
    with pytest.raises(UserError, match=r"grams\.csv: row 5, column Eggs: "):
        score(f"Title\nid,Eggs\na,1\n\nb,{amount}\n", "--output", "scores.csv")
    assert not Path("scores.csv").exists()


def test_bad_cells_are_reported_together():
    with pytest.raises(UserError, match=r"(?s)32 problems.*row 2, column id.*row 2, column eggs.*and 12 more"):
        score("id,eggs\n,x\n" + "a,-1\n" * 30)


def test_blanks_count_as_zero_or_leave_the_row_unscored_only_when_asked():
    text = "id,eggs,legumes\na,,50\nb,0,50\n"
    assert [line["gdqs"] for line in lines(score(text, "--json", "--blanks", "zero"))] == [18, 18]
    result = score(text, "--json", "--blanks", "skip")
    assert [line["gdqs"] for line in lines(result)] == [None, 18]
    assert "left unscored: 1, from row 2" in result.stderr


@pytest.mark.parametrize(
    ("heading", "group"),
    [("legums", "legumes"), ("egg", "eggs"), ("fish", "fish_shellfish"), ("Nuts and seeds", "nuts_seeds")],
)
def test_a_misspelt_group_is_not_taken_for_zero(heading, group):
    with pytest.raises(UserError, match=f"column {heading}: .*Is it {group}"):
        score(f"id,juice,{heading}\na,0,50\n")


def test_unused_columns_and_repeated_ids_get_a_warning():
    result = score("id,eggs,pulses,age\na,0,50,30\na,50,0,30\n")
    assert "not used: 'pulses', 'age'" in result.stderr
    assert "ids on several rows: 1" in result.stderr


@pytest.mark.parametrize(("text", "message"), [("id,age\na,30", "no column is a food group"), ("id,eggs", "no rows")])
def test_a_table_with_nothing_to_score(text, message):
    with pytest.raises(UserError, match=message):
        score(text)


def test_output_keeps_the_survey_design_and_replaces_an_old_score():
    score("id,Stratum,eggs,gdqs,weight\na,007,50,1,1.5\nb,,0,1,2\n", "--output", "scores.csv")
    rows = csv.DictReader(Path("scores.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(r["stratum"], r["weight"], r["gdqs"]) for r in rows] == [("007", "1.5", "16.0"), ("", "2", "14.0")]


def test_output_is_csv_and_replaces_nothing_unasked():
    score("id,eggs\n=Aïcha,50\n", "--output", "scores.csv")
    (row,) = csv.DictReader(Path("scores.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["id"], row["gdqs"], row["risk"], row["eggs"]) == ("'=Aïcha", "16.0", "moderate", "high")
    with pytest.raises(UserError, match="already exists"):
        run("grams.csv", "--output", "scores.csv")
    with pytest.raises(UserError, match="is being read"):
        run("grams.csv", "--output", "grams.csv", "--force")
    assert run("grams.csv", "--output", "scores.csv", "--force").exit_code == 0
