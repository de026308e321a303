"""Cues that are written as one word with another, and words that mean one thing in her language and one in English."""

from bot.config.wordings import builtin_wordings
from dialogues.reading.cues import Cues
from dialogues.reading.message import read
from tests.dialogues.chat import context_with


def stances(text, language, lists):
    english = builtin_wordings()["en"]
    wording = english.reworded({f"words.{name}": words for name, words in lists.items()}, own=True)
    reading = read(text, Cues.of(wording, english, None), lambda text: context_with().matcher.match(text, language))
    return [(told.mention.words, told.stance) for told in reading.foods]


def test_a_cue_is_found_behind_a_prefix():
    lists = {"grammar.prefixes": "و", "and": "و", "cue.other": "ابني", "cue.eat": "أكل", "cue.i_ate": "شربت"}
    assert stances("شربت شاي وابني أكل البيض", "ar", lists) == [("شاي", "eaten"), ("البيض", "not_hers")]


def test_a_cue_is_found_before_a_suffix():
    lists = {"grammar.suffixes": "ም", "grammar.verb": "last", "cue.other": "ልጄ", "cue.eat": "በላ"}
    assert stances("ልጄም ዳቦ በላ", "am", lists) == [("ዳቦ", "not_hers")]


def test_her_own_sense_of_a_word_hides_the_english_one():
    assert stances("no arroz", "pt", {"no": "sem", "cue.place": "no", "cue.not": "não"})[0][1] != "without"
