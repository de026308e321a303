"""Whether a message asks about airtime, or for a person. In doubt it does not, and the interview takes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal

from babel.numbers import get_territory_currencies
from phonenumbers import Leniency, PhoneNumberMatcher

from dialogues.engine.context import Context
from dialogues.engine.state import State
from dialogues.own_questions.asking import is_at_own_question
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.phrases import WORD, Phrases, Span, any_of, blanked, tidied, words_of
from dialogues.wording.texts import Wording
from study.roster.codes import code_in

Topic = Literal["airtime", "person"]

_LONGEST_REQUEST = 400
# Between "talk" and "someone".
_MOST_WORDS_BETWEEN = 4
# A denial this near to a request denies the request.
_REACH_OF_DENIAL = 3
_QUESTION_MARKS = frozenset("?¿؟？")
_CLAUSE_END = re.compile(r"[;:!?\n؟،。।።፣]|(?<!\d)[.,]|[.,](?!\d)")
# As in KES50 and 50bob. One digit may be a letter, as in Arabic in Latin script.
_BESIDE_NUMBER = re.compile(r"(?<=\d\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d\d)")
_NUMBER = re.compile(r"\b\d+(?:[., ]\d{2,3})*\b")
_LISTS = ("person", "talk", "who", "wish", "airtime", "claim", "money", "around")
# Every request holds a phrase of one of these lists.
_IN_EVERY_REQUEST = tuple(f"support.{name}" for name in ("person", "person_alone", "talk", "airtime", "claim"))


def request_in(context: Context, state: State, text: str, *, may_be_answer: bool) -> tuple[Topic, str] | None:
    """The topic, and a language in which to reply. `may_be_answer` says that a question is open."""
    if len(text) > _LONGEST_REQUEST:
        return None
    text = _BESIDE_NUMBER.sub(" ", tidied(text))
    if not context.in_any_language(*_IN_EVERY_REQUEST).find(text):
        return None
    codes = dict.fromkeys(filter(None, (state.language, *context.options.languages, "en")))
    readings = [_Reading(context, state, text, context.wording(code)) for code in codes]
    # Languages share words such as "credit", so one that accounts for the message comes first.
    for is_strict, reading in product([True] if may_be_answer else [True, False], readings):
        if topic := reading.topic(is_strict):
            return topic, reading.wording.language
    # The request may be in a language that the study does not offer. A word alone is too little to go by there.
    others = (_Reading(context, state, text, each) for code, each in context.wordings.items() if code not in codes)
    topics = (each.topic(True) for each in others if each.wishes_for_person or each.claims_airtime)
    return next(((topic, readings[0].wording.language) for topic in topics if topic), None)


def gives_phone_number(text: str, country: str | None) -> bool:
    numbers = PhoneNumberMatcher(text[:_LONGEST_REQUEST], country, Leniency.POSSIBLE)
    return numbers.has_next() and not code_in(text)


@dataclass(frozen=True)
class _Reading:
    """A message, as one language's word lists find it."""

    context: Context
    state: State
    text: str
    wording: Wording

    def topic(self, is_strict: bool) -> Topic | None:
        if is_strict and self._may_answer_own_question:
            is_only_wish = self.wishes_for_person and not words_of(self._rest(self.text))
            return "person" if is_only_wish and self.wording.words("cue.me").starts(self.text) else None
        is_alone = self._list("person_alone").is_all_of(self.wording.words("polite").without(self.text))
        is_mentioned = not is_strict and any(self._list("person").find(self.text) or self._talks(self.text))
        # The inbox keeps the whole message and the question comes again, so a clause with just the wish is enough.
        if is_alone or any(not (is_strict and words_of(self._rest(clause))) for clause in self.wishes_for_person):
            return "person"
        if (is_mentioned or self.wishes_for_person) and not (self._answers or self._names_food):
            return "person"
        is_mentioned = not is_strict and bool(self._list("airtime").find(self.text))
        is_asked = self._is_only_airtime or (self.claims_airtime and not self._tells_of_the_day)
        return "airtime" if (is_mentioned or is_asked) and not self._names_food else None

    @cached_property
    def wishes_for_person(self) -> list[str]:
        """The clauses that ask for a person."""
        return [
            clause
            for clause in self._clauses
            if any(self._is_wish(clause, span) for span in (*self._list("person").find(clause), *self._talks(clause)))
        ]

    @cached_property
    def claims_airtime(self) -> bool:
        return any(map(self._claims, self._clauses))

    def _talks(self, clause: str) -> Iterator[Span]:
        """Where a word for talking stands near a word for a person."""
        for talk, who in product(self._list("talk").find(clause), self._list("who").find(clause)):
            first, second = sorted((talk, who))
            # "A person I can talk to" is a request, and "someone came to talk" is none.
            is_in_order = (first == who) == self.wording.is_verb_final or self._is_asking or self._wishes(clause)
            if is_in_order and len(words_of(clause[first[1] : second[0]])) <= _MOST_WORDS_BETWEEN:
                yield first[0], second[1]

    def _is_wish(self, clause: str, span: Span) -> bool:
        """Tells "I want to talk to someone" from "I went to talk to someone", by the words where the main verb stands.

        Those on the other side of `span` are ignored, as they may say what the talk is to be about.
        """
        is_final = self.wording.is_verb_final
        side = clause[span[1] :] if is_final else clause[: span[0]]
        near = side.split()[:_REACH_OF_DENIAL] if is_final else side.split()[-_REACH_OF_DENIAL:]
        if self.wording.words("cue.not").find(" ".join(near)) and not self._is_asking:
            return False
        if not (unknown := list(WORD.finditer(self._rest(side)))):
            return True
        return self._wishes(side[: unknown[0].start()] if is_final else side[unknown[-1].end() :])

    def _claims(self, clause: str) -> bool:
        """Whether airtime or a sum is spoken of as due. A sum alone may say how much of a food was bought."""
        if not (claims := self._list("claim").find(clause)):
            return False
        is_plain = not words_of(_NUMBER.sub("", self._rest(clause)))
        sums = [each for each in _NUMBER.finditer(clause) if self._is_sum(clause, each, is_plain)]
        for claim, due in product(claims, (*self._list("airtime").find(clause), *(each.span() for each in sums))):
            first, second = sorted((claim, due))
            if not words_of(_NUMBER.sub("", self._rest(clause[first[1] : second[0]]))):
                return True
        return False

    def _is_sum(self, clause: str, number: re.Match[str], is_plain: bool) -> bool:
        has_unit = self._money.ends(clause[: number.start()]) or self._money.starts(clause[number.end() :])
        return has_unit or (is_plain and len(number[0]) > 1)

    @property
    def _is_only_airtime(self) -> bool:
        if not self._list("airtime").find(self.text) or self._answers:
            return False
        # One digit may choose from a menu.
        return all(word.isdecimal() and len(word) > 1 for word in words_of(self._rest(self.text)))

    @property
    def _answers(self) -> bool:
        """A bare yes or no does not count, as "No, I want to talk to someone" refuses nothing."""
        is_choice = any(
            (each := words_of(clause)) and all(word.isdecimal() and len(word) <= 2 for word in each)
            for clause in self._clauses
        )
        return is_choice or any(self.wording.words("nothing").starts(self._rest(clause)) for clause in self._clauses)

    @property
    def _tells_of_the_day(self) -> bool:
        """Whether the message also answers the interview, as "I did not get paid, so I did not eat" does."""
        words, rest = self.wording.words, self._rest(self.text)
        of_meals = words("cue.eat", "cue.i_ate", "nothing", *MEAL_NAMES)
        is_told = of_meals.find(rest) or words("cue.excuse").find(self.text) or words("yes").starts(self.text)
        return bool(is_told) or self._answers

    @property
    def _names_food(self) -> bool:
        rest, state = self._rest(self.text), self.state
        if not words_of(rest):
            return False
        languages = dict.fromkeys(filter(None, (self.wording.language, state.language)))
        mentions = (each for code in languages for each in self.context.matcher.read(rest, code, state.country))
        return any(each.status == "sure" for each in mentions)

    @property
    def _may_answer_own_question(self) -> bool:
        """A study's own question may well be answered with "airtime", or with "talk to someone"."""
        return is_at_own_question(self.state) and self.state.is_live and not self._is_asking

    @property
    def _is_asking(self) -> bool:
        return not _QUESTION_MARKS.isdisjoint(self.text) or self._list("question").starts(self.text)

    @cached_property
    def _clauses(self) -> list[str]:
        return _CLAUSE_END.split(self.text)

    @cached_property
    def _money(self) -> Phrases:
        promise, country = self.state.promise, self.state.country
        codes = [*(get_territory_currencies(country) if country else ()), *([promise.currency] if promise else ())]
        return any_of(self._list("money"), Phrases.of(codes))

    def _wishes(self, part: str) -> bool:
        return bool(self._list("wish").find(part))

    def _rest(self, part: str) -> str:
        """What no list accounts for, in its place. Each list is tried alone, as their phrases overlap."""
        return blanked(part, (span for each in (*map(self._list, _LISTS), self._money) for span in each.find(part)))

    def _list(self, name: str) -> Phrases:
        return self.wording.words(f"support.{name}")
