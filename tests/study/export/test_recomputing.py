"""Every score follows from the exported files, by the steps in docs/exports.md."""

from collections import defaultdict

import pytest

from bot.config.settings import Settings
from bot.operations.storage import database_of
from scoring.tables import CATEGORIES, GROUPS, REPORTED_GROUPS
from study.review.decisions import decide
from study.review.rulings import EVERYWHERE, as_group
from study.saving import save_events
from testkit.exports import NOW, dietchat, rows_of, simulate
from testkit.turns import sample_answers, turns_of

MDDW = ({1, 2, 3}, {4}, {21}, {14, 15, 25}, {16, 17, 18, 19, 20}, {13}, {6}, {5, 8}, {7}, {9, 10})


def by_interview(path):
    rows = defaultdict(list)
    for row in rows_of(path):
        rows[row["interview_id"]].append(row)
    return rows


def categories_of(amounts):
    rows = {row["group"]: row for row in amounts}
    levels = {group: CATEGORIES.index(row["category"]) for group, row in rows.items()}
    if "hard_cheese" in rows:
        both = [levels.pop("hard_cheese"), levels.get("high_fat_dairy", 0)]
        if "high_fat_dairy" in rows:
            grams = float(rows["high_fat_dairy"]["grams"]) + 6.1 * float(rows["hard_cheese"]["grams"])
            both.append((grams >= 35) + (grams > 142) + (grams > 734))
        levels["high_fat_dairy"] = max(both)
    return {group: CATEGORIES[levels.get(group, 0)] for group in REPORTED_GROUPS}


def check_scores(folder):
    amounts = by_interview(f"{folder}/amounts.csv")
    labels = {entry["name"]: entry["label"] for entry in rows_of(f"{folder}/codebook.csv")}
    scored = [row for row in rows_of(f"{folder}/interviews.csv") if row["gdqs"]]
    for row in scored:
        categories = categories_of(amounts[row["id"]])
        assert categories == {group: row[group] for group in REPORTED_GROUPS}
        points = defaultdict(float)
        for group, category in categories.items():
            each = labels[group].partition("Points: ")[2].split(", ")
            points["plus" if "GDQS+" in labels[group] else "minus"] += float(each[CATEGORIES.index(category)])
        assert (points["plus"], points["minus"]) == (float(row["gdqs_plus"]), float(row["gdqs_minus"]))
        assert sum(points.values()) == float(row["gdqs"])
        assert row["liquid_oils"] == CATEGORIES[2 if row["oil_used"] == "1" else min(int(row["mixed_dishes"]), 2)]
    return {row["id"]: row for row in scored}


@pytest.fixture
def study():
    simulate(150)
    with database_of(Settings()) as database:
        save_events(database, turns_of("real", sample_answers()))


def test_the_gdqs_follows_from_the_amounts(study):
    dietchat("export", "--all", "--output", "out")
    scored, amounts, foods = check_scores("out"), by_interview("out/amounts.csv"), by_interview("out/foods.csv")
    assert "real" in scored
    eaten = [{row["group"] for row in rows} for rows in amounts.values()]
    dairy = {("hard_cheese" in groups, "high_fat_dairy" in groups) for groups in eaten}
    assert len(dairy) == 4
    assert {row["liquid_oils"] for row in scored.values()} == {"low", "middle", "high"}
    fried = {id for id, rows in foods.items() if any(food["deep_fried"] == "bought" for food in rows)}
    assert (
        fried == {id for id, rows in amounts.items() if "purchased_deep_fried" in {r["group"] for r in rows}} != set()
    )
    for row in (row for rows in amounts.values() for row in rows if row["cube"]):
        cube, cutoffs = int(row["cube"]), GROUPS[row["group"]].cutoff_cubes
        assert row["category"] == CATEGORIES[sum(cube + (row["as_big"] == "1") > cutoff for cutoff in cutoffs)]


def test_after_review_both_scores_follow_and_no_amount_is_invented(study):
    with database_of(Settings()) as database:
        for words, group in {"tunda pori": "legumes", "kdf special": "none", "délice de Thiès": "none"}.items():
            decide(database, words, EVERYWHERE, as_group(group), "reviewer", NOW)
    dietchat("export", "--output", "now/")
    dietchat("export", "--before-review", "--output", "then/")
    now, then, amounts = check_scores("now"), check_scores("then"), by_interview("now/amounts.csv")
    rows = rows_of("now/interviews.csv")
    assert {row["id"]: row["gdqs_original"] for row in rows} == {id: row["gdqs"] for id, row in then.items()}
    assert any(row["gdqs"] != row["gdqs_original"] and row["revised_at"] for row in now.values())
    ranged = [row for row in rows if row["id"] not in now]
    assert ranged
    for row in ranged:
        assert float(row["gdqs_low"]) < float(row["gdqs_high"])
        assert (row["flagged"], row["risk"], bool(row["flags"])) == ("1", "", True)
        assert any(amount["category"] == "" for amount in amounts[row["id"]])


def test_mddw_and_gdr_follow_from_the_foods(study):
    dietchat("export", "--all", "--output", "out")
    amounts, foods = by_interview("out/amounts.csv"), by_interview("out/foods.csv")
    for row in rows_of("out/interviews.csv"):
        small = {
            amount["group"]
            for amount in amounts[row["id"]]
            if amount["grams"] and float(amount["grams"]) < 15 and amount["category"] != "high"
        }
        counted = [food for food in foods[row["id"]] if food["dqq"]]
        enough = {int(food["dqq"]) for food in counted if food["group"] not in small}
        groups = {int(food["dqq"]) for food in counted}
        fried = any(food["deep_fried"] and food["dqq"] != "22" for food in foods[row["id"]])
        protect = len(groups & {2, 4, 5, 6, 7, 8, 9, 10, 21})
        risk = len(groups & {11, 12, 22, 28}) + 2 * (16 in groups) + bool(groups & {17, 18}) + bool(groups & {23, 29})
        diversity = sum(bool(enough & each) for each in MDDW)
        found = [int(row[name]) for name in ("mddw_groups", "mddw", "ncd_protect", "ncd_risk", "gdr")]
        assert found == [diversity, diversity >= 5, protect, risk + fried, protect - risk - fried + 9]
        assert row["indicators_from"] == "open_recall"
    assert {food["dqq"] for food in foods["real"] if food["words"] == "sugar"} == {""}


def test_calcium_is_the_sum_of_its_items():
    simulate(10, instrument="calcium")
    assert "calcium, contacts, codebook" in dietchat("export", "--unfinished", "--output", "out/").stderr
    items, rows = by_interview("out/calcium.csv"), rows_of("out/interviews.csv")
    assert "gdqs" not in rows[0]
    assert {(row["status"] == "finished", row["calcium_mg"] != "") for row in rows} == {(True, True), (False, False)}
    for row in (row for row in rows if row["calcium_mg"]):
        assert (len(items[row["id"]]), row["guardian_agreed"], row["assent_agreed"]) == (45, "1", "1")
        assert sum(float(item["calcium_mg"]) for item in items[row["id"]]) == pytest.approx(float(row["calcium_mg"]))
