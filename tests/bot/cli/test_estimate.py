import json
import math
from pathlib import Path

import pytest
from pytest import approx
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError
from testkit.workbooks import save_workbook

SURVEY = """id,region,village,weight,sex,gdqs,risk
a,A,1,1,f,1,high
b,A,1,1,m,3,low
c,A,2,2,f,5,low
d,B,1,2,m,2,high
e,B,2,4,f,6,low
"""
DESIGN = "--stratum region --cluster village --weight weight"
PANEL = """id,wave,arm,gdqs,risk
a,before,x,10,high
b,before,x,12,high
c,before,y,11,high
d,before,y,20,low
e,before,y,30,low
a,after,x,11,high
b,after,x,15,low
c,after,y,16,low
d,after,y,27,low
"""


def run(options, file="table.csv"):
    return CliRunner().invoke(app, ["estimate", file, *options.split()], catch_exceptions=False)


def estimate(text, options):
    Path("table.csv").write_text(text, encoding="utf-8")
    return json.loads(run(f"{options} --json").stdout)


def test_means_by_subgroup_with_their_difference():
    result = estimate(SURVEY, f"--value gdqs {DESIGN} --by sex --baseline M")
    assert [result["overall"][key] for key in ("n", "mean", "se", "df")] == approx([5, 4.2, math.hypot(0.6, 1.16), 2])
    assert {level: each["mean"] for level, each in result["by"].items()} == approx({"f": 5, "m": 7 / 3})
    assert result["differences"]["f"]["estimate"] == approx(8 / 3)
    assert "overall 5 4.2 -1.4 to 9.8 1.3 2" in " ".join(run(f"--value gdqs {DESIGN}").stdout.split())


def test_text_gives_shares():
    shares = estimate(SURVEY, f"--value risk {DESIGN}")["shares"]
    assert {level: each["overall"]["mean"] for level, each in shares.items()} == approx({"low": 0.7, "high": 0.3})
    assert "70" in run(f"--value risk {DESIGN}").stdout
    assert list(estimate(SURVEY, "--value village --shares")["shares"]) == ["1", "2"]
    assert list(estimate("age\n14-21\n5-13\n5-13\n", "--value age")["shares"]) == ["5-13", "14-21"]


def test_change_within_people_leaves_out_who_dropped_out():
    result = estimate(PANEL, "--value gdqs --round wave --by arm")
    change = result["change"]["after"]
    assert (change["overall"]["n"], change["overall"]["mean"], change["overall"]["df"]) == (4, 4, 3)
    assert change["differences"]["y"]["estimate"] == 4
    assert result["rounds"]["before"]["overall"]["mean"] == approx(16.6)
    assert result["overall"]["df"] == 4
    assert "Change within people, before to after" in run("--value gdqs --round wave").stdout
    assert estimate(PANEL, "--value gdqs --round wave --from-round after")["change"]["before"]["overall"]["mean"] == -4
    assert estimate(PANEL, "--value risk --round wave")["shares"]["high"]["change"]["after"]["overall"]["mean"] == -0.5


def test_a_table_as_people_save_it_gives_the_same_result():
    options = f"--value gdqs {DESIGN} --by sex"
    clean = estimate(SURVEY.replace(",6,", ",6.5,"), options)
    typed = "Our survey\n\n" + SURVEY.replace(",", ";").replace(";6;", ";6,5;").replace("gdqs", " GDQS")
    assert estimate(typed.replace("4;f", "4;F"), options)["by"] == clean["by"]
    save_workbook("table.xlsx", data=[line.split(",") for line in SURVEY.replace(",6,", ",6.5,").splitlines()])
    assert json.loads(run(f"{options} --json", "table.xlsx").stdout) == clean


@pytest.mark.parametrize(
    ("row", "options", "n", "warning"),
    [
        ("f,B,2,1,f,NA,", "", 5, "column gdqs: rows with no value, left out: 1 of 6, from row 7"),
        ("f,B,2,0,f,9,", "--weight weight", 5, "rows of weight 0"),
        ("f,B,2,1,,9,", "--by sex", 6, "rows in no group"),
        ("f,C,1,1,f,9,", f"{DESIGN} --lonely adjust", 6, "strata with one cluster"),
        ("a,B,2,1,f,9,", "", 6, "some ids repeat"),
        ("f,b,2,1,f,9,", "--cluster region", 6, "'B' and 'b' are not the same"),
    ],
)
def test_stated_rules_come_with_a_warning(row, options, n, warning):
    assert estimate(SURVEY + row, f"--value gdqs {options}")["overall"]["n"] == n
    assert warning in run(f"--value gdqs {options}").stderr


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ("f,B,2,-1,f,9,", DESIGN, "row 7, column weight: the weight is negative"),
        ("f,B,2,,f,9,", DESIGN, "row 7, column weight: the weight is missing"),
        ("f,B,,1,f,9,", DESIGN, "row 7, column village: it is blank"),
        ("f,C,1,1,f,9,", DESIGN, "'C'. Merge it"),
        ("f,B,2,1,f,1O,", "", "row 7, column gdqs: '1O' is not a number"),
        ("f,B,2,1,f,1e200,", "", "beyond"),
        ("a,A,2,1,f,9,", "--round region", "'a' has more than one row in round 'A'"),
        ("", "--by age", "no column is headed 'age'"),
        ("", "--by sex --baseline x", "There are: 'f', 'm'"),
        ("", "--baseline f", "needs --by"),
    ],
)
def test_mistakes_are_named(row, options, message):
    with pytest.raises(UserError, match=message):
        estimate(SURVEY + row, f"--value gdqs {options}")


def test_a_column_of_many_values_cannot_be_groups():
    with pytest.raises(UserError, match="at most 200"):
        estimate("x\n" + "\n".join(map(str, range(201))), "--value x --by x")


def test_a_code_for_a_missing_answer_is_never_averaged():
    with pytest.raises(UserError, match="row 3, column intake: this is a code for a missing answer"):
        estimate("intake\n10\n-99\n12\n", "--value intake")
    assert estimate("change\n10\n-99\n-1\n", "--value change")["overall"]["mean"] == approx(-30)
