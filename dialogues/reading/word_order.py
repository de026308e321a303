"""Putting the words of another language in the order that the rest of the reader expects.

"Son egg ate, I rice not ate" becomes "son ate egg, I not ate rice", and "tea with" becomes "with tea".
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import Final

from dialogues.reading.clauses import PEOPLE
from dialogues.reading.cues import MEAL_NAMES, Cues
from dialogues.reading.phrases import holds_words, words_of
from dialogues.reading.tokens import Token

_ACTIONS: Final = ("eat", "provide", "not_eaten", "remove", "swap", "forgot")
_STOPS: Final = ("stop", "question_mark", "colon", "but", "then", "sorry", "meant")
_ENDS: Final = (*_STOPS, "not", *_ACTIONS)
_BEFORE_NOUN: Final = ("the", "number", "count_word")
# This token ends a clause as a comma does, and no later verb reaches across it.
_BREAK: Final = Token((0, 0), frozenset({"comma"}))


def in_english_order(tokens: Sequence[Token], text: str, cues: Cues) -> list[Token]:
    def is_postposition(token: Token) -> bool:
        return not token.foods and words_of(text[slice(*token.span)]) in cues.postpositions

    def is_verb(token: Token) -> bool:
        """Whether the token is a verb to move. An English verb keeps its place, in any language's message."""
        is_own = cues.is_verb_final and words_of(text[slice(*token.span)]) not in cues.borrowed
        return is_own and token.has("not", "was", *_ACTIONS) and not is_postposition(token)

    tokens = _with_denials_closed(tokens, text, cues) if cues.closing else tokens
    order = _Order(cues.language)
    for are_verbs, run in groupby(tokens, key=is_verb):
        if are_verbs:
            verbs = list(run)
            order.add_verbs(verbs, is_last=not any(map(is_verb, tokens[tokens.index(verbs[-1]) + 1 :])))
        else:
            for token in run:
                order.add(token, is_postposition=is_postposition(token))
    return order.tokens


def _with_denials_closed(tokens: Sequence[Token], text: str, cues: Cues) -> list[Token]:
    """Ends the clause at the second half of a denial, which would otherwise deny the next food.

    "Not fish not meat was" is meat, but "tea not sugar not milk" has two denials.
    """
    closed, opener = list(tokens), None
    for at, token in enumerate(tokens):
        if opener is None or words_of(text[slice(*token.span)]) not in cues.closing:
            opener = at if token.has("no") else None if token.has("comma", *_STOPS) else opener
            continue
        rest = list(takewhile(lambda each: not each.has("comma", "no", *_STOPS), tokens[at + 1 :]))
        # "Only" may also speak of a food before the denials.
        marks = ("was", "only") if tokens[opener].has("not") or not (opener and tokens[opener - 1].foods) else ("was",)
        is_affirmed = any(each.has(*marks) for each in rest)
        if not (rest and rest[0].foods):
            opener = None
        elif is_affirmed or tokens[opener].has("not"):
            closed[at : at + 1 + len(rest)] = [_BREAK, *(rest if is_affirmed else map(_in_doubt, rest))]
            opener = None
        else:
            opener = at
    return closed


class _Order:
    def __init__(self, language: str) -> None:
        self.tokens: list[Token] = []
        self._language = language
        # Each postposition and its noun. Such a noun is neither a verb's subject nor its object.
        self._governed: set[Token] = set()

    def add(self, token: Token, *, is_postposition: bool) -> None:
        noun = self.tokens[-1] if self.tokens and is_postposition else None
        # "Without" may stand on either side of its food, and the matcher has found which.
        leads = token.has("no") and not token.has("not") and not (noun and noun.foods and noun.foods[0].negated)
        if noun is None or leads or noun.has("comma", *_ENDS):
            self.tokens.append(token)
        else:
            start = self._start_of_noun(len(self.tokens) - 1)
            self.tokens.insert(start, token)
            self._governed.update(self.tokens[start:])

    def add_verbs(self, verbs: list[Token], *, is_last: bool) -> None:
        denials, acts = [verb for verb in verbs if verb.has("not")], any(verb.has(*_ACTIONS) for verb in verbs)
        start = self._start_of_foods(takes_a_list=all(verb.has("eat", "was") for verb in verbs) and not denials)
        if start is None:
            # "No, I had rice" denies nothing, but in "didn't eat rice" the food has only come late.
            self.tokens += [*verbs, _BREAK] if denials and not (acts and is_last) else verbs
            return
        last = self.tokens[-1]
        if last.has("degree") or (last.is_other_word and not acts):
            # "Rice much not ate" and "tea good not was" deny no food.
            verbs, denials = [verb for verb in verbs if not verb.has("not") or verb.has(*_ACTIONS)], []
        if denials or acts:
            verbs = [*denials, *(verb for verb in verbs if verb not in denials)]
            self.tokens[start:] = self._with_verbs_first(self.tokens[start:], verbs, acts=acts)
        else:
            self.tokens += verbs
        self.tokens.append(_BREAK)

    def _with_verbs_first(self, words: list[Token], verbs: list[Token], *, acts: bool) -> list[Token]:
        subjects = [word for word in words if word.has(*PEOPLE) and word not in self._governed]
        words = [word for word in words if word not in subjects]
        objects = [word for word in words if word.foods and word not in self._governed]
        if not (objects and any(verb.has("not", "remove") for verb in verbs)):
            return [*subjects, *verbs, *words]
        if any(word.foods for word in words if word in self._governed):
            # "Tea in sugar not was" only describes the tea, as "no sugar in tea" does.
            words.sort(key=self._governed.__contains__)
            verbs = [replace(verb, cues=verb.cues - {"not"}) for verb in verbs]
        if verbs[0].has("no") and len(objects) > 1 and not any(word.has("and", "or") for word in words):
            # "Tea rice not" may deny one food or both.
            at = words.index(objects[-1])
            return [*subjects, *map(_in_doubt, words[:at]), _BREAK, *verbs, *words[at:]]
        if verbs[0].has("no") and not acts and self._ends_in_a_detail(objects[-1]):
            # "Egg fried not was" may deny only the frying.
            return [*subjects, *map(_in_doubt, words)]
        return [*subjects, *verbs, *words]

    def _start_of_foods(self, *, takes_a_list: bool) -> int | None:
        """Where the foods that a final verb speaks of begin."""
        first = None
        for at, token in reversed(list(enumerate(self.tokens))):
            ends = token is _BREAK or (token.has(*_ENDS) and token not in self._governed)
            opens = token.has(*MEAL_NAMES) or (token.has(*PEOPLE) and token not in self._governed)
            if ends or (token.has("comma") and not takes_a_list) or (opens and first is not None):
                break
            first = at if token.foods or (first is not None and token in self._governed) else first
        if first is None:
            return None
        start = self._start_of_noun(first)
        lead = self.tokens[start - 1]
        return start - 1 if start and lead.has("no") and not lead.has("not") else start

    def _start_of_noun(self, at: int) -> int:
        while at and self.tokens[at - 1].has(*_BEFORE_NOUN):
            at -= 1
        return at

    def _ends_in_a_detail(self, food: Token) -> bool:
        mention = food.foods[0]
        names = (name.text for each in mention.candidates for name in each.food.every_name(self._language))
        *others, last = mention.words.split()
        return bool(others) and not any(holds_words(name, last) for name in names)


def _in_doubt(token: Token) -> Token:
    return replace(token, cues=frozenset({"in_doubt"})) if token.foods else token
