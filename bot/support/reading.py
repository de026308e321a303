"""Whether a message asks about airtime, or for a person. In doubt it does not, and the interview takes it."""

import re
from itertools import product
from typing import Literal

from dialogues.engine.context import Context
from dialogues.engine.state import State
from dialogues.reading.phrases import Phrases, any_of, tidied, words_of

Topic = Literal["airtime", "person"]

_LONGEST_REQUEST = 400
_QUESTION_MARKS = frozenset("?¿؟？")
_CLAUSE_END = re.compile(r"[.,;:!?\n؟،。।]")


def request_in(context: Context, state: State, text: str, *, may_be_answer: bool) -> tuple[Topic, str] | None:
    """The topic, and the language whose words found it. `may_be_answer` says that a question is open."""
    if len(text) > _LONGEST_REQUEST:
        return None
    codes = dict.fromkeys(filter(None, (state.language, *context.options.languages, "en")))
    # Languages share words such as "credit", so one that accounts for the whole message comes first.
    for is_strict, code in product([True] if may_be_answer else [True, False], codes):
        if topic := _topic(context, state, tidied(text), context.wording(code).language, is_strict):
            return topic, code
    return None


def _topic(context: Context, state: State, text: str, language: str, is_strict: bool) -> Topic | None:
    words = context.wording(language).words
    person, airtime, around = (words[f"support.{name}"] for name in ("person", "airtime", "around"))
    # A study's own question may well be answered with "airtime", or with "talk to someone".
    is_asking = not _QUESTION_MARKS.isdisjoint(text) or words["support.question"].starts(text)
    is_own_answer = is_strict and state.only_own_left and not is_asking

    def is_just(phrases: Phrases, part: str) -> bool:
        return bool(phrases.find(part)) and not words_of(any_of(person, airtime, around).without(part))

    def is_mentioned(phrases: Phrases) -> bool:
        if is_strict or not phrases.find(text):
            return False
        rest = any_of(person, airtime, around).without(text)
        return not any(each.status == "sure" for each in context.matcher.read(rest, language, state.country))

    if is_own_answer:
        return "person" if is_just(person, text) and words["cue.me"].starts(text) else None
    # The inbox keeps the whole message, so one clause is enough.
    is_alone = words["support.person_alone"].is_all_of(words["polite"].without(text))
    if is_alone or any(is_just(person, part) for part in _CLAUSE_END.split(text)) or is_mentioned(person):
        return "person"
    return "airtime" if is_just(airtime, text) or is_mentioned(airtime) else None
