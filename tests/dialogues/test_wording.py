import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bot.config.wordings import builtin_wordings, english_source, load_wordings, require_instrument
from bot.errors import UserError
from catalog.builtin import builtin_catalogue
from dialogues.gdqs.identify import MENUS, OUTCOMES
from dialogues.wording.gsm import segments, to_gsm
from dialogues.wording.texts import is_shown
from dialogues.wording.translation import parse_translation, write_translation
from dialogues.wording.usage import instruments_covered, keys_to_translate, keys_used
from dialogues.wording.voice import Voice
from tests.dialogues.chat import Chat, context_with
from tests.dialogues.language_faults import FAULTS

FILES_OPENED = """
import sys
sys.addaudithook(lambda event, details: event == "open" and print(details[0]))
from datetime import UTC, datetime
from bot.config.context import load_context
from bot.config.settings import Settings
from dialogues.engine.messages import Text
from dialogues.engine.turn import begin, step
context, now = load_context(Settings()), datetime.now(UTC)
state = begin("i", channel="sms", country="GB", timezone="UTC", now=now, language="en")
for text in ("hi", "1", "rice and blorf", "band karo"):
    state, _ = step(context, state, Text(text), now)
print(state.status, context.catalogue.version)
"""


@pytest.mark.parametrize("language", builtin_wordings())
def test_a_built_in_language_has_no_faults(language):
    assert [fault for find in FAULTS for fault in find(context_with(), language)] == []


def test_of_a_language_not_in_use_only_the_words_that_stop_are_read(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    run = subprocess.run([sys.executable, "-c", FILES_OPENED], capture_output=True, text=True, check=True)
    *opened, last = run.stdout.splitlines()
    assert [Path(path).parent.name for path in opened if Path(path).name == "hi.toml"] == ["any_language"]
    Chat(language="hi", country="IN").ate("रोटी")
    assert last == f"stopped {replace(builtin_catalogue()).version}"


def test_the_gdqs_needs_no_text_of_another_instrument_and_its_first_texts_come_first():
    source = english_source()
    keys = keys_used(source, "gdqs")
    assert {source.parts[key] for key in keys}.isdisjoint({"calcium", "mesa"})
    assert "opening.ask_age" not in keys and "opening.ask_age" in keys_used(source, "mesa")
    assert "enumerator.cube.ask" in keys and "enumerator.cube.ask" not in keys_used(source, "calcium")
    order = ["consent.ask", "period.ask.lunch", "kind.ask", "desk.help", "words.yes"]
    assert sorted(order, key=keys.index) == order
    assert {key for name in ("gdqs", "calcium", "mesa") for key in keys_used(source, name)} == source.texts.keys()


def test_the_entries_that_a_translator_must_write_give_every_text_of_the_interview(tmp_path):
    source = english_source()
    texts = {key: f"zz {source.texts[key]}" for key in keys_to_translate(source, "gdqs")}
    (tmp_path / "yo.po").write_text(write_translation(source, "yo", texts), encoding="utf-8")
    wording = load_wordings(tmp_path)[0]["yo"]
    voice, shown = (
        Voice(wording, sms=True),
        (k for k in keys_used(source, "gdqs") if is_shown(k) and k in wording.texts),
    )
    assert [key for key in shown if source.has_words(key) and not voice.template(key).startswith("zz")] == []
    assert instruments_covered(source, wording) == ["gdqs"]


def test_a_study_is_told_which_languages_have_its_instrument():
    require_instrument(builtin_wordings(), ("en", "fr", "sw", "es"), "calcium")
    with pytest.raises(UserError, match=r"calcium interview for hi\. There is for en, es, fr, sw"):
        require_instrument(builtin_wordings(), ("en", "hi"), "calcium")


def test_a_short_form_that_english_lacks_survives_an_export():
    texts = builtin_wordings()["hi"].texts
    assert parse_translation(write_translation(english_source(), "hi", texts)) == dict(texts)
    assert "consent.opt_out_sms" in texts.keys() - english_source().texts.keys()


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("(20%) أرز", "(20%) أرز"),
        ("Pepsi\n1/2\n\nشاي", "\u200fPepsi\n\u200f1/2\n\nشاي"),
        ("أرز, pizza, cola", "أرز, pizza\u200f, cola"),
    ],
)
def test_right_to_left_lines_are_marked_where_they_need_it_but_not_by_sms(text, marked):
    wording = builtin_wordings()["en"].reworded({"words.grammar.direction": "rtl"}, own=True)
    assert [Voice(wording, sms).directed(text) for sms in (False, True)] == [marked, text]
    assert Voice(builtin_wordings()["en"], sms=False).directed(text) == text


def test_every_probe_and_kind_has_its_texts():
    probes = builtin_catalogue().probes.values()
    keys = {f"probe.{probe.id}.{key}" for probe in probes for key in ("ask", *(a.id for a in probe.answers))}
    keys |= {f"kind.{menu}.{key}" for menu, choices in MENUS.items() for key in choices}
    keys |= {f"placing.group.{outcome}" for outcome in OUTCOMES}
    assert keys <= english_source().texts.keys()


def test_a_programme_text_is_sent_as_written_and_replaces_the_sms_form():
    wording = builtin_wordings()["fr"].reworded({"consent.purpose": "Enquête « santé »"}, own=True)
    assert Voice(wording, sms=True).say("consent.purpose") == "Enquête « santé »"


def test_her_words_are_not_a_template():
    assert "{day}" in Voice(builtin_wordings()["en"], sms=False).say("which_food.ask", food="{day}")


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("maïs, bœuf, l’été", "mais, boeuf, l'été"),
        ("phở", "pho"),
        ("रोटी", "रोटी"),
        ("a`b", "a'b"),
        ("ƙwai ɗaya", "kwai daya"),
    ],
)
def test_folding_keeps_other_scripts(text, folded):
    assert to_gsm(text) == folded


@pytest.mark.parametrize(
    ("text", "count"), [("a" * 160, 1), ("a" * 161, 2), ("a" * 307, 3), ("€" * 81, 2), ("ê" * 70, 1), ("🍕" * 36, 2)]
)
def test_segments(text, count):
    assert segments(text) == count
