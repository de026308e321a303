import json
import re
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import load_settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations.study_templates import DESIGNS, study_text

STORED = Path(__file__).parents[1] / "stored" / "study-1.toml"


def run(*arguments, **env):
    return CliRunner().invoke(app, arguments, env=env, catch_exceptions=False)


def warnings(**env):
    return json.loads(run("study", "check", "--json", **env).stdout)["warnings"]


@pytest.mark.parametrize(
    ("template", "instrument", "schedules"),
    [
        ("rounds", "gdqs", ["once"] * 3),
        ("recalls", "gdqs", ["three_recalls"]),
        ("calcium", "calcium", ["twice"]),
        ("mesa", "mesa", ["once"]),
    ],
)
def test_each_template_is_valid_and_lacks_only_its_consent_text(template, instrument, schedules):
    run("study", "init", "--template", template, "--country", "ke", "--country", "Senegal")
    study = load_study(load_settings())
    assert (study.instrument, [round.schedule for round in study.rounds]) == (instrument, schedules)
    assert study.countries == {"KE": "Africa/Nairobi", "SN": "Africa/Dakar"}
    assert [warning.split(" still holds [")[0] for warning in warnings()] == ["contact", "consent.en", "consent.fr"]


@pytest.mark.parametrize(("countries", "languages"), [([], ("en", "fr")), (["SN"], ("fr",)), (["BR"], ("en", "fr"))])
def test_the_commented_examples_work_and_rounds_start_next_month(countries, languages):
    text = study_text(DESIGNS["rounds"], countries, date(2030, 12, 31))
    Path("study.toml").write_text(re.sub(r"(?m)^# (?=\[|[\w.]+ = )", "", text), encoding="utf-8")
    study = load_study(load_settings())
    assert [round.opens for round in study.rounds] == [date(2031, month, 1) for month in (1, 4, 7)]
    assert (study.languages, len(study.questions), list(study.prices)) == (languages, 3, list(study.countries))


def test_the_commented_example_of_a_country_works():
    text = study_text(DESIGNS["rounds"], ["KE", "SN"], date(2030, 12, 31))
    Path("study.toml").write_text(re.sub(r"(?m)^# (?=\[|[\w.]+ = )", "", text), encoding="utf-8")
    assert load_study(load_settings()).in_country("SN").sending.channel == "whatsapp"


def test_init_never_overwrites_and_check_needs_a_file():
    with pytest.raises(UserError, match="dietchat study init"):
        run("study", "check")
    Path("study.toml").write_text("ours")
    with pytest.raises(UserError, match="already exists"):
        run("study", "init")
    assert Path("study.toml").read_text() == "ours"


def test_check_sums_the_study_up():
    result = run("study", "check", str(STORED))
    assert "Round end, Thu 1 June 2090 to Wed 21 June 2090: the calcium questionnaire, twice" in result.stdout
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("We study", "We study " * 50, "consent.en takes 4 SMS segments"),
        ("Ailleurs", "Другое", "Question meal_place: choices.away.fr holds 'Д'"),
        ("feedback = false", "feedback = true", "Feedback is on"),
        ('"19:30"', '"08:00"', "messages may go out until midnight"),
        ("2090", "2020", "Every round has closed"),
        ('"children"', '"gdqs"', "its answers will be in question_gdqs"),
    ],
)
def test_check_warns_of_what_may_not_be_meant(old, new, warning):
    Path("study.toml").write_text(STORED.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    [given] = warnings()
    assert warning in given


def test_the_doctor_checks_the_study_file():
    def findings(**env):
        report = json.loads(run("doctor", "--json", **env).stdout)
        return {each["status"]: each["message"] for each in report["findings"] if each["check"] == "study"}

    said = findings(DIETCHAT_STUDY=str(STORED), DIETCHAT_LANGUAGES="sw")
    assert "Women's diets" in said["ok"]
    assert said["warning"].startswith("DIETCHAT_LANGUAGES is ignored")
    Path("study.toml").write_text("version = 1\n")
    assert findings() == {"fault": "study.toml: name: it is missing"}


def test_a_zone_whose_clocks_are_not_the_countrys_is_pointed_out():
    Path("study.toml").write_text(
        'version = 1\nname = "Mlo"\n[countries]\nSS = "Africa/Nairobi"\nUG = "Africa/Nairobi"'
    )
    assert [each for each in warnings() if "Clocks" in each] == [
        "Clocks in South Sudan differ from those of Africa/Nairobi. Its zone is Africa/Juba."
    ]
