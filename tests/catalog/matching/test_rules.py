"""Every rule earns its place: its example fires it, and would read otherwise without it."""

import tomllib
from dataclasses import replace

import pytest

from catalog.matching.rules import builtin_rules
from catalog.matching.vocabulary.languages import WORDS

BOOK = builtin_rules()
WRITTEN = tomllib.loads((WORDS / "rules.toml").read_text(encoding="utf-8"))


def without(rule_id):
    tables = {table: [rule for rule in rules if rule.id != rule_id] for table, rules in BOOK.tables.items()}
    return replace(BOOK, tables=tables)


def sketch(mention):
    first = mention.candidates[0] if mention.candidates else None
    if mention.status != "sure":
        return f"?{first.food.id if first else ''}"
    moved = f"={first.group}" if first.group and first.group != first.food.group else ""
    parts = ", ".join(map(sketch, mention.parts))
    return first.food.id + moved + (f"[{parts}]" if parts else "")


@pytest.mark.parametrize("rule_id", [rule.id for rules in BOOK.tables.values() for rule in rules])
def test_a_rule_decides_its_example(matcher, rule_id, monkeypatch):
    table, name = rule_id.split(".")
    example = WRITTEN[table][name]["example"]
    message = example["text"], example.get("language", "en"), example.get("country")
    explanation = matcher.explain(*message)
    assert rule_id in explanation.fired
    assert ", ".join(map(sketch, explanation.matches.mentions)) == example["reads"]
    monkeypatch.setattr("catalog.matching.rules.builtin_rules", lambda: without(rule_id))
    assert matcher.explain(*message).matches != explanation.matches


def test_explaining_changes_nothing(matcher):
    text = "this is Beth, 2 guava cakes and blorf with no sugar"
    assert matcher.explain(text, "en").matches == matcher.match(text, "en")
