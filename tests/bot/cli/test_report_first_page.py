"""The page that a donor reads, the answer in each country, and the filter."""

import io
import re
from datetime import UTC, date, datetime
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pdfplumber
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.report import study_headline
from bot.operations.storage import database_of
from study.tables import revisions
from testkit.exports import exported, simulate
from testkit.reports import Written, report_on

TODAY = date(2026, 10, 20)


def trial(gain=3, arms=("cash", "control"), rounds=("baseline", "endline"), countries=("KE", "SN"), villages=24):
    """Villages of 10 people, in which the first arm gains after the first round."""
    random, rows = np.random.default_rng(1), []
    for village in range(villages):
        arm, country = arms[village % len(arms)], countries[village // len(arms) % len(countries)]
        usual = 20 + random.normal(0, 0.5, len(rounds))
        for person in range(10):
            weight = round(random.uniform(0.5, 2), 2)
            for at, name in enumerate(rounds):
                score = round(usual[at] + random.normal(0, 2) + gain * (at > 0 and arm == arms[0]), 2)
                rows.append((f"{village}-{person}", name, arm, country, village, weight, int(person == 0), score))
    return pd.DataFrame(rows, columns=["id", "round", "arm", "country", "cluster", "weight", "flagged", "gdqs"])


def report(frame, *options):
    return report_on(frame.to_csv(index=False), *options)


def regressed(frame, formula, clusters=24):
    """The last coefficient and its interval by statsmodels, with the correction and degrees of freedom of surveys."""
    frame = frame.assign(treated=(frame["arm"] == "cash") * 1, later=(frame["round"] == "endline") * 1)
    options = {"groups": frame["cluster"], "use_correction": False}
    fit = smf.wls(formula, frame, weights=frame["weight"]).fit(cov_type="cluster", cov_kwds=options)
    se = fit.bse.iloc[-1] * (clusters / (clusters - 1)) ** 0.5
    margin = se * stats.t.ppf(0.975, frame["cluster"].nunique() - len(fit.params))
    return [fit.params.iloc[-1] + each for each in (0, -margin, margin)]


def changes(frame):
    before = frame[frame["round"] == "baseline"].set_index("id")["gdqs"]
    after = frame[frame["round"] == "endline"]
    return after.assign(gdqs=after["gdqs"] - after["id"].map(before)).dropna()


@pytest.mark.parametrize(
    ("prepare", "compared", "formula"),
    [
        (lambda frame: frame.drop(frame.index[::7]), changes, "gdqs ~ treated"),
        (lambda frame: frame.assign(id=frame["id"] + frame["round"]), None, "gdqs ~ treated * later"),
        (lambda frame: frame[frame["round"] == "endline"], None, "gdqs ~ treated"),
        (lambda frame: frame.assign(arm="cash"), changes, "gdqs ~ 1"),
        (lambda frame: frame.assign(arm="cash", id=frame["id"] + frame["round"]), None, "gdqs ~ later"),
    ],
    ids=["panel", "new sample", "one round", "one arm", "one arm and a new sample"],
)
def test_the_answer_overall_in_each_country_and_without_flags_agrees_with_statsmodels(prepare, compared, formula):
    frame, compared = prepare(trial()), compared or (lambda frame: frame)
    written = report(frame)
    rows = written.rows("By country")
    assert rows["", "Everyone"][-4:-1] == approx(regressed(compared(frame), formula))
    for code, name in (("KE", "Kenya"), ("SN", "Senegal")):
        assert rows["", name][-4:-1] == approx(regressed(compared(frame[frame["country"] == code]), formula))
    unflagged = regressed(compared(frame[frame["flagged"] == 0]), formula)
    assert "is {:.1f} ({:.1f} to {:.1f}).".format(*unflagged) in written.first_page.split("Without them")[1]


def test_the_first_page_answers_in_words_and_pools_nothing():
    frame = trial()
    page = report(frame).first_page
    assert "Diet quality rose more in the arm “cash” than in “control”." in page
    expected = regressed(changes(frame), "gdqs ~ treated")
    assert "effect of “cash” is +{:.1f} points (95% interval: {:.1f} to {:.1f})".format(*expected) in page
    assert "flagged by the quality checks: 48 of 480 (10.0%)" in page
    assert "Kenya (120) and Senegal (120)" in page
    endline = frame[frame["round"] == "endline"]
    for pooled in (frame, endline):
        assert f"{np.average(pooled['gdqs'], weights=pooled['weight']):.1f}" not in page
    for _, arm in endline.groupby("arm"):
        assert f"{np.average(arm['gdqs'], weights=arm['weight']):.1f}" in page


@pytest.mark.parametrize(
    ("design", "options", "sentences"),
    [
        ({"gain": 0}, "", ["no clear difference between the arms", "does not prove that the true figure is 0"]),
        ({"gain": -3}, "", ["in the arm “control” than in “cash”", "of “cash” is −"]),
        ({}, "--comparison-arm CASH", ["rose more in the arm “cash”", "of “control” is −"]),
        ({"villages": 4}, "", ["too small to compare", "† marks"]),
        ({}, "--round endline", ["was higher in the arm “cash”", "One round shows no change"]),
        ({}, "--where arm=cash", ["rose from baseline to endline", "does not show a programme's effect"]),
        ({"arms": ["a"], "rounds": ["1"]}, "", ["Diet quality averaged ", "neither a change nor"]),
        ({"arms": ["a", "b", "Témoin"]}, "", ["“a” than in “Témoin”", "between the arms “b” and “Témoin”"]),
        ({}, "--lang fr", ["a plus augmenté dans le bras «\u00a0cash\u00a0»", "Sénégal"]),
    ],
)
def test_the_answer_claims_only_what_the_design_shows(design, options, sentences):
    page = report(trial(**design), *options.split()).first_page
    assert [sentence for sentence in sentences if sentence not in page] == []


def test_a_round_that_has_barely_begun_does_not_replace_the_answer():
    frame = trial(rounds=("baseline", "midline", "endline"))
    page = report(frame[(frame["round"] != "endline") | (frame["id"] == "0-1")]).first_page
    assert "From baseline to midline" in page


def test_a_country_of_a_few_people_cannot_be_read_or_worked_out():
    frame = trial()
    frame.loc[frame["id"].isin(["0-1", "1-1"]), "country"] = "ML"
    rows = report(frame).rows("By country")
    assert [name for (_, name), row in rows.items() if row[-4] is None] == ["Kenya", "Mali"]
    assert "Too few people have answered" in report(frame, "--where", "country=ML").first_page


def test_a_filter_gives_the_country_s_own_figures_and_says_so():
    simulate(96)
    whole, kenya = Written(), Written("--where", "Country=ke")
    assert "filtered, and covers only part of the study (Country: Kenya)" in kenya.first_page
    assert "filtered" not in whole.text and "Senegal" not in kenya.text and "Thiès" not in kenya.text
    effect = kenya.rows("GDQS change")["From baseline to endline", "Arm: programme minus comparison"]
    assert effect[1:4] == approx(whole.rows("By country")["", "Kenya"][-4:-1])
    assert kenya.rows("Participation")["baseline", "Everyone"][0] == 48
    chosen = Written("--where", "site=Kisumu", "--where", "site=Thiès", "--where", "mode=self")
    count = sum(row["site"] in ("Kisumu", "Thiès") and row["mode"] == "self" for row in exported())
    assert f"Finished interviews: {count}." in chosen.first_page
    assert "only an interview tells" in chosen.text


def test_a_filter_keeps_every_cluster_in_the_variance():
    frame = trial()
    scores = report(frame, "--where", "country=KE").rows("GDQS")["Round", "baseline"]
    assert scores[2:5] == approx(regressed(frame.query("country == 'KE' and round == 'baseline'"), "gdqs ~ 1"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--where country", "such as country=KE"),
        ("--where country=Kenia", "There are: 'KE', 'SN'"),
        ("--where region=north", "no column is headed 'region'"),
        ("--comparison-arm placebo", "There are: 'cash', 'control'"),
    ],
)
def test_a_filter_or_an_arm_that_fits_nobody_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        report(trial(villages=4), *options.split())


@pytest.mark.parametrize(
    ("instrument", "unused"),
    [("gdqs", "calcium|MESA"), ("calcium", "GDQS|MESA|MDD-W|catalogue|food group"), ("mesa", "GDQS|calcium|MDD-W")],
)
def test_the_dashboard_s_headline_is_the_report_s_and_no_other_instrument_is_named(instrument, unused):
    study = simulate(64, instrument=instrument)
    written = Written()
    assert not re.findall(unused, written.text, re.IGNORECASE)
    with database_of(Settings()) as database:
        found = study_headline(database, study, "en", TODAY)
    assert "The estimated effect of “programme” is" in found.answer
    assert found.answer in written.first_page and found.figures in written.first_page
    assert found.plot.markup in written.html
    assert "Round endline is still open" in found.limits
    assert not any("style" in each.attrib for each in ElementTree.fromstring(found.plot.markup).iter())


def test_the_headline_waits_for_a_score_and_follows_review():
    study = simulate(0)
    with database_of(Settings()) as database:
        assert study_headline(database, study, "en", TODAY) is None
    simulate(8)
    rows = exported()
    reviewed = [{"interview_id": row["id"], "at": datetime.now(UTC), "gdqs": 40, "record": "{}"} for row in rows]
    with database_of(Settings()) as database:
        with database.begin() as connection:
            connection.execute(revisions.insert(), reviewed)
        assert "40.0" in study_headline(database, study, "en", TODAY).plot.markup


def test_occasions_with_ultra_processed_food_are_counted_for_mesa_without_a_scale():
    simulate(32, instrument="mesa")
    days = pd.DataFrame(exported("--table", "mesa", "--round", "baseline"))
    counts = days.filter(like="_upf").astype(int).sum(axis=1)
    page = Written("--round", "baseline", "--where", "arm=programme").first_page
    kept = days["arm"] == "programme"
    assert f"averaged {np.average(counts[kept], weights=days['weight'][kept].astype(float)):.2f}" in page


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_crowded_first_page_prints_on_one_sheet_and_its_plots_fit_a_phone(chromium, language):
    arms = ("cash and counselling", "cash transfer alone", "kitchen gardens", "control")
    frame = trial(arms=arms, rounds=("baseline", "2", "3", "4", "endline"), countries=("KE", "SN", "ML"), villages=36)
    title = "Better diets for women of reproductive age in three countries: an evaluation over five rounds"
    report(frame, "--lang", language, "--title", title, "--where", "country=KE", "--where", "country=SN")
    page = chromium.new_page(viewport={"width": 360, "height": 640})
    page.set_content(Path("report.html").read_text(encoding="utf-8"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    boxes = page.evaluate("[...document.querySelectorAll('figure text')].map(text => text.getBoundingClientRect())")
    assert all(box["height"] >= 12 and box["left"] >= 0 and box["right"] <= 360 for box in boxes) and boxes
    with pdfplumber.open(io.BytesIO(page.pdf(prefer_css_page_size=True, page_ranges="2"))) as printed:
        assert printed.pages[0].extract_text().startswith(page.inner_text("nav h2"))


def test_a_rounds_number_does_not_pass_for_a_score():
    table = trial(arms=("cash",), rounds=("1", "2")).to_csv(index=False)
    assert "rose from round 1 to round 2." in report_on(table).first_page


@pytest.mark.parametrize("people", [1, 4])
def test_the_first_page_has_no_figure_for_fewer_than_five_people(people):
    written = report_on("id,gdqs\n" + "".join(f"{number},22\n" for number in range(people)))
    assert "Too few people have answered" in written.first_page and "22" not in written.first_page


def test_arms_that_are_too_small_to_compare_are_taken_together():
    page = report_on("id,arm,gdqs\n1,a,10\n2,a,11\n3,a,12\n4,b,20\n5,b,21\n6,b,22\n").first_page
    assert "averaged 16.0†" in page and "everyone together" in page and "People measured: 6" in page
    assert "11.0" not in page and "21.0" not in page


def test_too_few_people_in_both_rounds_give_the_last_rounds_mean():
    rows = [f"{id},1,10\n" for id in range(6)] + [f"{id},2,{15 + id}\n" for id in range(3, 9)]
    page = report_on("id,round,gdqs\n" + "".join(rows)).first_page
    assert "averaged 20.5†" in page and "to give a change" in page and "all in round 2: 6" in page


def test_no_heading_or_label_is_a_rounds_bare_number():
    written = report(trial(rounds=("71", "72")))
    assert not re.findall(r"<(?:th|text)\b[^>]*>\s*(?:From )?7[12]\b", written.html)
    assert "Round 71" in written.first_page and ("Round", "Round 71") in written.rows("GDQS")
