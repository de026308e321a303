import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError

DAY = {
    "id": 7,
    "meals": [{"occasion": "Lunch", "foods": [{"say": "mango", "group": "deep_orange_fruits", "grams": 200}]}],
}


def simulate(*arguments, days=None):
    if days is not None:
        Path("days.jsonl").write_text(days, encoding="utf-8")
        arguments = ("days.jsonl", *arguments)
    return CliRunner().invoke(app, ["simulate", *arguments], catch_exceptions=False).stdout


def test_json_counts_every_message():
    line = json.loads(simulate("--json", "--exact", "--channel", "SMS", days=f"\ufeff\r\n{json.dumps(DAY)}\r\n"))
    assert (line["id"], line["completed"], line["gdqs"]) == ("7", True, 16)
    assert line["said"] == ["Hi", "1", "1", "0", "mango", "0", "1", "0", "1"]
    assert line["replies"] == line["bot_messages"] == 9
    assert line["sms_segments"] > 18 and line["minutes"] > 1


def test_the_sample_days_are_the_default():
    assert "4 of 4 finished" in simulate()


@pytest.mark.parametrize(
    ("days", "message"),
    [
        ("", "has no days"),
        ("\n{", "line 2"),
        (json.dumps(DAY).replace("deep_orange_fruits", "fruit"), "line 1: meals.0.foods.0: .*GDQS group"),
        (json.dumps(DAY).replace("200", "-1"), "grams"),
        (json.dumps(DAY | {"lang": "xx"}), "no wording for 'xx'"),
    ],
)
def test_a_bad_file_names_the_cause(days, message):
    with pytest.raises(UserError, match=message):
        simulate(days=days)


def test_a_script_other_than_latin_costs_more_by_sms():
    def segments(language):
        lines = CliRunner().invoke(app, ["simulate", "--json", "--channel", "sms", "--lang", language]).stdout
        days = [json.loads(line) for line in lines.splitlines()]
        assert all(day["completed"] for day in days)
        return sum(day["sms_segments"] for day in days) / sum(day["replies"] for day in days)

    assert segments("hi") > 1.2 * segments("en")
