import re

import pytest

from bot.config.wordings import builtin_wordings, english_source, wording_parts
from catalog.builtin import builtin_catalogue
from dialogues.gdqs.identify import OUTCOMES
from dialogues.gdqs.kinds import MENUS
from dialogues.wording.gsm import is_gsm, segments, to_gsm
from dialogues.wording.texts import Source
from dialogues.wording.translation import CARRIER_STOP_WORDS, check_translation, parse_translation, write_translation
from dialogues.wording.voice import Voice

LANGUAGES = ["en", "fr", "sw", "es"]
COMMANDS = ["stop", "start", "back", "help", "language", "restart", "pause", "resume", "greeting"]


def shown(language, sms):
    voice = Voice(builtin_wordings()[language], sms)
    return {key: voice.template(key) for key in voice.wording.texts if not key.startswith("words.")}


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("part", wording_parts(), ids=lambda part: part.name)
def test_each_translation_is_whole_current_and_marked(part, language):
    source = Source.parse((part / "en.toml").read_text(encoding="utf-8"))
    po = (part / f"{language}.po").read_text(encoding="utf-8")
    texts = parse_translation(po)
    assert texts.keys() == source.texts.keys()
    assert not [finding for finding in check_translation(source, texts, None) if finding.is_error]
    assert po.partition("\n\n")[2] == write_translation(source, language, texts).partition("\n\n")[2]
    assert "Model-translated" in po


@pytest.mark.parametrize("language", LANGUAGES)
def test_our_sms_wording_is_gsm7(language):
    assert [key for key, text in shown(language, sms=True).items() if not is_gsm(text)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_the_opt_out_notice_names_a_word_that_unsubscribes(language):
    assert [key for key, text in shown(language, sms=True).items() if CARRIER_STOP_WORDS.find(text)] == [
        "consent.opt_out"
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_word_offered_in_capitals_works(language):
    words = builtin_wordings()[language].words
    meanings = (*COMMANDS, "remove", "skip", "mesa.list", *(name for name in words if name.startswith("desk.")))
    meanings += ("privacy.confirm", "no")
    for text in shown(language, sms=False).values():
        for offered in re.findall(r"\b(?:NOT )?[A-Z]{4,}(?: [A-Z]{4,})?\b", words["privacy.erase"].without(text)):
            assert any(words[meaning].is_all_of(offered) for meaning in meanings), offered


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
    ("text", "folded"), [("maïs, bœuf, l’été", "mais, boeuf, l'été"), ("phở", "pho"), ("रोटी", "रोटी"), ("a`b", "a'b")]
)
def test_folding_keeps_other_scripts(text, folded):
    assert to_gsm(text) == folded


@pytest.mark.parametrize(
    ("text", "count"), [("a" * 160, 1), ("a" * 161, 2), ("a" * 307, 3), ("€" * 81, 2), ("ê" * 70, 1), ("🍕" * 36, 2)]
)
def test_segments(text, count):
    assert segments(text) == count
