import json
import math
from pathlib import Path

import pytest
from pytest import approx
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError

# Her two tests, then two reference days.
PEOPLE = {"a": (1, 2, 1.5, 2.5), "b": (2, 2, 1.5, 2.5), "c": (3, 6, 5.5, 6.5), "d": (4, 6, 5.5, 6.5)}
PLACES = (("chat", 2), ("chat", 10), ("weighed", 1), ("weighed", 2))


def table(change=lambda value: value):
    rows = [
        f"{person},{method},{day},{change(value)}"
        for person, values in PEOPLE.items()
        for (method, day), value in zip(PLACES, values, strict=True)
    ]
    return "\n".join(("id,method,day,value", *reversed(rows), ""))


def run(options=""):
    arguments = ["validate", "days.csv", "--test", "Chat", "--reference", "weighed", *options.split()]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def validate(text, options=""):
    Path("days.csv").write_text(text, encoding="utf-8")
    return json.loads(run(f"{options} --json").stdout)


def test_the_headline_figures():
    result = validate(table())
    r = 8 / math.sqrt(80)
    expected = {"mean_difference": 1.5, "icc": 53 / 95, "pearson": r, "deattenuated": r * math.sqrt(64 / 61)}
    for name, value in (expected | {"attenuation": 1.6}).items():
        assert result[name]["estimate"] == approx(value)
        assert result[name]["ci"][0] < value < result[name]["ci"][1]
    assert "repeatability is not met, and that for validity is met" in run().stdout


def test_logs_leave_the_mean_difference_on_the_raw_scale():
    raw = validate(table(math.exp))
    logged = validate(table(math.exp), "--log")
    assert logged["mean_difference"] == raw["mean_difference"]
    assert logged["icc"]["estimate"] == approx(53 / 95)
    assert validate(table(lambda value: math.exp(value) - 3), "--log --offset 3")["icc"]["estimate"] == approx(53 / 95)


def test_people_left_out_are_counted():
    text = table() + "e,chat,1,5\ne,weighed,1,5\nf,weighed,1,3\n"
    result = validate(text)
    assert result["n"] == 4
    assert "no test, left out: 1" in result["notes"][0]
    assert "fewer than 2 reference days" in result["notes"][1]
    assert validate(text, "--min-days 1")["n"] == 5


def test_a_misspelt_method_is_named():
    assert (
        "other methods ('wieghed'), left out: 1 of 17, from row 18"
        in validate(table() + "a,wieghed,3,9")["warnings"][0]
    )


def test_one_day_of_each_method_gives_all_but_the_repeats():
    result = validate("\n".join(line for line in table().splitlines() if ",10," not in line and ",1," not in line))
    assert result["mean_difference"]["estimate"] == 2
    assert result["icc"]["estimate"] is result["deattenuated"]["estimate"] is None


def test_risk_bands_and_categories_of_the_same_day():
    result = validate(
        "id,method,day,gdqs,Legumes\n"
        "a,chat,2,14.75,low\na,weighed,1,14,high\na,weighed,2,14,low\n"
        "b,chat,2,15,High\nb,weighed,1,22,low\nb,weighed,2,24,high\n"
        "c,chat,2,23,middle\nc,weighed,1,23,low\nc,weighed,2,25,high\n"
        "d,chat,9,20,low\nd,weighed,1,15,low\nd,weighed,2,16,high\n",
        "--value gdqs",
    )
    assert result["risk_bands"]["table"] == [[1, 0, 0], [0, 1, 1], [0, 0, 1]]
    assert result["categories"]["legumes"]["table"] == [[2, 0, 0], [0, 0, 1], [0, 0, 1]]
    assert "compared with their first reference day: 1" in result["notes"][0]
    assert "legumes: 75% the same" in run("--value gdqs").stdout


def test_subgroups_and_calibration_from_a_table_of_people():
    Path("people.csv").write_text("id,sex,bone\nd,m,4\nc,f,2\nb,f,3\na,f,1\nz,m,9\n")
    options = "--people people.csv --by sex --outcome bone"
    result = validate(table(), options)
    assert result["calibration"]["corrected"]["estimate"] == approx(0.5)
    assert {level: each["mean_difference"]["estimate"] for level, each in result["by"].items()} == approx(
        {"f": 4 / 3, "m": None}
    )
    assert "There is no calibration: only 3 people" in run(options).stdout


def test_a_person_cannot_be_in_two_subgroups():
    with pytest.raises(UserError, match="another row of this id has another value"):
        validate(table(), "--by day")


def test_the_plot_keeps_names_as_text_and_replaces_no_file_unasked():
    text = table().replace("value\n", "value,pay\n").replace("d,weighed,2,6.5", "d,weighed,2,6.5,$1_ to 2^$")
    validate(text, "--plot plot.svg --by pay")
    drawn = Path("plot.svg").read_text(encoding="utf-8")
    assert all(words in drawn for words in ("Mean 1.5", "Upper limit 4.03", "Lower limit −1.03", "$1_ to 2^$"))
    with pytest.raises(UserError, match="already exists"):
        run("--plot plot.svg")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (table() + "a,chat,2,9", "", "more than one row for the test of 'a' on day '2'"),
        (table() + "a,weighed,3,0", "--log", "no logarithm.*the reference of 'a' on day '3'"),
        (table().replace("chat,10", "chat,01/02/2025"), "", "the order of the tests is not clear"),
        (table().replace("weighed", "recall"), "", "There are: 'chat', 'recall'"),
        (table().replace("a,chat", "e,chat"), "", "3, but 4 are needed"),
        (table() + ",chat,1,3", "", "row 18, column id"),
        (table(), "--reference chat", "same method"),
        (table(), "--covariate age", "need --outcome"),
        (table(), "--plot absent/plot.png", "cannot be written"),
        (table(), "--plot plot.doc", "must end in"),
    ],
    ids=lambda value: "table" if "\n" in value else value,
)
def test_mistakes_are_named(text, options, message):
    with pytest.raises(UserError, match=message):
        validate(text, options)
