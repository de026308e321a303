import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError
from testkit.mesa import NAMES, chance_of_yes, invented_parameters, posterior_weights, simulate, write_days

TRUE = invented_parameters()
PARAMETERS = "item,a,b,t\nlunch_mpf,1.5,-1,1\nlunch_upf,1.5,1,1\n"
DAYS = "id,lunch_mpf,lunch_upf,foods\na,1,0,5\nb,1,1,\nc,0,1,3\nd,0,0,6\ne,,,\n"


def run(*arguments):
    return CliRunner().invoke(app, ["mesa", *arguments], catch_exceptions=False)


def fit(answers, *options, **columns):
    write_days("days.csv", answers, **columns)
    return json.loads(run("fit", "days.csv", "--json", *options).stdout)


def score(*options, days=DAYS, parameters=PARAMETERS):
    Path("days.csv").write_text(days, encoding="utf-8")
    Path("items.csv").write_text(parameters, encoding="utf-8")
    return run("score", "days.csv", "--parameters", "items.csv", *options)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def abt(items):
    return np.array([[item[key] for key in "abt"] for item in items])


def test_a_weak_item_is_dropped_and_the_saved_scale_gives_posterior_means():
    answers = simulate(np.vstack([TRUE[:1], [0.2, 0, 1], TRUE[2:]]), 900)
    answers[::7, 3] = np.nan
    found = fit(answers, "--output", "scale.json", "--plots", "plots")
    assert [item["item"] for item in found["items"]] == NAMES
    assert [item["item"] for item in found["items"] if item["weak"]] == ["breakfast_pf"]
    assert (len(found["refit"]["items"]), found["warnings"]) == (17, [])
    assert [path.read_bytes()[1:4] for path in Path("plots").iterdir()] == [b"PNG"] * 3

    nodes, weights = posterior_weights(abt(found["refit"]["items"]), np.delete(answers, 1, axis=1))
    mean, square = (weights @ nodes**power / weights.sum(axis=1) for power in (1, 2))
    scores = lines(run("score", "days.csv", "--scale", "scale.json", "--json"))
    assert [day["score"] for day in scores] == pytest.approx(100 + 10 * mean)
    assert [day["se"] for day in scores] == pytest.approx(10 * np.sqrt(square - mean**2))
    assert fit(answers, "--keep-weak")["refit"] is None


def test_suggested_cutoffs_are_where_one_class_is_twice_as_likely():
    found = fit(simulate(TRUE, 800))
    yes = chance_of_yes(abt(found["items"]), (np.array(list(found["suggested_cutoffs"].values())) - 100) / 10)
    assert yes[:, 2::3].mean(axis=1) / yes[:, 0::3].mean(axis=1) == pytest.approx([0.5, 2], rel=0.03)


def test_excluded_days_take_no_part():
    answers = simulate(TRUE, 300)
    answers[3] = np.nan
    found = fit(answers, foods=[3, 0, 60, 8, 4, "", *[8] * 294])
    assert (found["days"], found["excluded"]) == (296, {"few_foods": 2, "many_foods": 1, "no_answers": 1})
    assert found["log_likelihood"] == pytest.approx(fit(answers[4:])["log_likelihood"])
    assert "the sample is too small" in found["warnings"][0]


def test_sex_and_age_are_tested_unasked():
    shifted = TRUE.copy()
    shifted[4, 2] += 1
    answers = np.vstack([simulate(TRUE, 500), simulate(shifted, 500, 2)])
    write_days("days.csv", answers, Sex=["F", "f"] * 250 + ["M"] * 500, age=[7, 8, 9, 10] * 250)
    text = run("fit", "days.csv").stdout
    assert [line.split()[0] for line in text.splitlines() if line.endswith("differs")] == [NAMES[4]]
    assert "f: 500 days, mean 100.0" in text
    assert "over 8: 500 days" in text


def test_an_item_that_never_varies_is_listed_without_parameters():
    answers = simulate(TRUE, 200)
    answers[:, 16] = 0
    found = fit(answers, sex=["f"] * 200)
    assert (found["items"][16]["item"], found["items"][16]["a"]) == ("evening_snack_pf", None)
    assert "were not fitted: evening_snack_pf" in str(found["warnings"])
    assert "by sex was not tested" in str(found["warnings"])


def test_items_of_other_names_are_fitted_but_get_no_direction():
    found = fit(simulate(TRUE[:9], 800), names=list("abcdefghi"), school=range(800))
    assert [item["item"] for item in found["items"]] == list("abcdefghi")
    assert np.abs(abt(found["items"])) == pytest.approx(np.abs(TRUE[:9]), abs=0.6)
    assert found["suggested_cutoffs"] is None
    assert "which of its ends is ultra-processed is unknown" in str(found["warnings"])


def test_a_fit_that_has_not_converged_says_so_and_so_do_its_scores():
    answers = simulate(TRUE[:9], 300)
    answers[:, [3, 6]] = answers[:, [0]]
    found = fit(answers, "--keep-weak", "--output", "scale.json", names=NAMES[:9])
    assert not found["converged"]
    assert "the fit has not converged" in str(found["warnings"])
    assert "had not converged" in run("score", "days.csv", "--scale", "scale.json").stderr


def test_a_handful_of_days_is_refused():
    with pytest.raises(UserError, match="too small to fit: 12 usable days"):
        fit(simulate(TRUE, 12))


def test_levels_and_flags():
    result = score("--json", "--cutoffs", "97", "103")
    assert [(day["level"], day["flag"]) for day in lines(result)] == [
        ("healthy", None),
        ("mixed", None),
        ("unhealthy", "few_foods"),
        (None, "no_item"),
        (None, "no_answers"),
    ]
    assert (lines(result)[1]["score"], lines(result)[4]["score"]) == (pytest.approx(100), None)
    assert "get no level: 1" in result.stderr


def test_tau_is_minus_t_and_the_wrong_sign_is_pointed_out():
    paper = "Item;Alpha;Delta;Tau\nLunch MPF;1,5;-1;-1\nLunch UPF;1,5;1;-1\n"
    assert score(parameters=paper).output == score().output
    assert "check the signs under t" in score(parameters=paper.replace("Tau", "t")).stderr


def test_answers_may_be_words():
    typed = "Survey\n\nID;Lunch UPF;lunch-mpf;Foods\na;No;YES;5\nb;oui;TRUE;NA\nc;1,0;non;3\nd;0.000;0e+00;6\ne;NA;;\n"
    assert score(days=typed).stdout == score().stdout


def test_scores_are_written_once_and_as_text():
    score("--output", "scores.csv", days=DAYS.replace("\na,", "\n=a,"))
    assert Path("scores.csv").read_text(encoding="utf-8-sig").startswith("id,score,se,level,flag\n'=a,9")
    with pytest.raises(UserError, match="already exists"):
        score("--output", "scores.csv")
    with pytest.raises(UserError, match="is being read"):
        score("--output", "items.csv", "--force")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"days": DAYS.replace("b,1,1", "b,2,1")}, "row 3, column lunch_mpf: '2' is not an answer"),
        ({"days": DAYS.replace(",5", ",4.5")}, "row 2, column foods: this is not a count"),
        ({"days": DAYS.replace("\nb,", "\n,")}, "the id is blank"),
        ({"days": DAYS.replace("lunch_upf", "lunch")}, "no column is headed 'lunch_upf'"),
        ({"parameters": PARAMETERS.replace(",t\n", ",c\n")}, "one column of thresholds"),
        ({"parameters": PARAMETERS.replace("upf", "mpf")}, "listed twice"),
        ({"parameters": PARAMETERS.replace("1.5,1,", "1.5,110,")}, "110 is too large"),
        ({"parameters": PARAMETERS.replace("1.5,1,", "0,1,")}, "must be above 0"),
        ({"parameters": PARAMETERS.replace("1.5,1,", "1.5,,")}, "row 3, column b: it is blank"),
        ({"parameters": PARAMETERS.replace("1.5,1,", "1.5,-2,")}, "reverses the scale"),
    ],
)
def test_a_mistake_in_a_table_is_named(given, message):
    with pytest.raises(UserError, match=message):
        score(**given)


@pytest.mark.parametrize(
    ("options", "message"), [(("--cutoffs", "-0.5", "0.5"), "between 40 and 160"), (("--scale", "s.json"), "either")]
)
def test_a_mistake_in_the_options_is_named(options, message):
    with pytest.raises(UserError, match=message):
        score(*options)


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"version": 2}', "Update dietchat"), (PARAMETERS, "use --parameters"), ('{"version": 1}', "items: Field")],
)
def test_a_file_that_is_no_known_scale_is_refused(content, message):
    Path("scale.json").write_text(content)
    with pytest.raises(UserError, match=message):
        run("score", "days.csv", "--scale", "scale.json")
