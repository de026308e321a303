"""The numbered list of the 32 foods, and reading its numbers among her own words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from catalog.food import Food
from catalog.mention import Candidate, Matches, Mention
from catalog.names import Name
from dialogues.engine.question import Turn, lines
from dialogues.mesa.links import FROM_LIST
from dialogues.reading.amounts import GRAMS, ML
from dialogues.reading.phrases import Phrases, Span, blanked, words_of

# Each line holds similar foods. The order gives no hint of the classes.
_LINES: Final = (
    ("bread", "cheese_bread", "porridge", "breakfast_cereal", "plain_cake", "cream_cookies"),
    ("milk", "coffee_milk", "chocolate_milk", "yogurt", "cheese"),
    ("rice", "pasta", "instant_pasta", "corn_potatoes", "cassava_flour", "beans"),
    ("beef_poultry", "fish", "eggs", "sausages", "nuggets"),
    ("fruit", "vegetables", "green_leaves", "vegetable_soup"),
    ("fries", "pizza_burger", "packaged_snacks", "sweets", "juice", "soda"),
)
NUMBERS: Final = {food: number for number, food in enumerate((food for line in _LINES for food in line), start=1)}
FOODS: Final = {number: food for food, number in NUMBERS.items()}

_LARGEST_USUAL_COUNT = 4
_RUN = re.compile(r"(?<![\w/])(?<!\d[:.])\d{1,3}(?:[ .-]+\d{1,3}(?![\w/%]))*(?![\w/%]|[:.]\d)")
_NUMBER = re.compile(r"\d+")
_TIMES = re.compile(r"\b(\d\d?) ?[x×] ?(\d\d?)\b(?= *(?:$|[,;\n\d]))", re.IGNORECASE)
_MEASURES = tuple(f"amount.{name}" for name in (*ML, *GRAMS, "slice", "piece", "small", "large"))
_CLAUSE = re.compile(r"[^,;:=\n]+")


def label_of(turn: Turn, food: str) -> str:
    return turn.say(f"mesa_food.{food}")


def listing(turn: Turn) -> str:
    # A number must not end one line of her screen while its food starts the next.
    space = " " if turn.voice.sms else "\N{NO-BREAK SPACE}"
    between = ", " if turn.voice.sms else f"{space}· "
    rows = (between.join(f"{NUMBERS[food]}{space}{label_of(turn, food)}" for food in line) for line in _LINES)
    return turn.say("mesa_ask.list", foods=lines(*rows))


def candidate_for(turn: Turn, food: str) -> Candidate:
    """A candidate for one of the 32 foods. It has no GDQS group, since a food of the list spans several."""
    entry = Food(
        id=f"mesa_{food}",
        names=(Name(label_of(turn, food), turn.state.language),),
        group=None,
        probes=(),
        dish=False,
        ingredients=(),
        core=(),
        fried="never",
        dqq=None,
        mesa=food,
        unit_g=None,
        common=1,
        countries=(),
        tags=frozenset({FROM_LIST}),
    )
    return Candidate(entry, None)


def _is_named_with_digit(mention: Mention) -> bool:
    names = (name.text for candidate in mention.candidates[:1] for name in candidate.food.names)
    return (
        mention.status == "sure" and any(_NUMBER.match(name) for name in names) and bool(_NUMBER.match(mention.words))
    )


class ListTurn(Turn):
    """A turn in which the list's numbers and names are foods, in a meal, a whole day or a correction alike."""

    @classmethod
    def of(cls, turn: Turn) -> "ListTurn":
        return cls(**vars(turn))

    def match(self, text: str) -> Matches:
        listed = list(self._multiplied(text))
        listed += self._named(blanked(text, (mention.span for mention in listed)))
        # The 7 of "7 up" is part of a name.
        names = [m.span for m in self._typed(text) if _is_named_with_digit(m)]
        listed += self._numbered(blanked(text, (*(mention.span for mention in listed), *names)))
        typed = super().match(blanked(text, (mention.span for mention in listed)))
        return replace(typed, mentions=tuple(sorted((*listed, *typed.mentions), key=lambda mention: mention.span)))

    def _typed(self, text: str) -> tuple[Mention, ...]:
        return super().match(text).mentions

    def _multiplied(self, text: str) -> Iterator[Mention]:
        """Reads "2 x 20" and "20 x 2", where the small number is a count. If that does not settle it, she is asked."""
        for found in _TIMES.finditer(self.words("joining").without(text)):
            count, number = sorted(map(int, found.groups()))
            if number in FOODS and (count <= _LARGEST_USUAL_COUNT < number or count == number):
                yield self._mention(FOODS[number], found.span())
            else:
                yield Mention(found[0], found.span(), "unknown")

    def _named(self, text: str) -> Iterator[Mention]:
        """Reads the list's labels: "12 rice", "meat or chicken". A plain name is left to the matcher."""
        for food, number in NUMBERS.items():
            label = label_of(self, food)
            yield from (self._mention(food, span) for span in Phrases.of([f"{number} {label}"]).find(text))
            for clause in _CLAUSE.finditer(text):
                if words_of(clause[0]) == words_of(label) and not self._is_plain_name(label):
                    yield self._mention(food, clause.span())

    def _is_plain_name(self, label: str) -> bool:
        return len(words_of(label)) == 1 and [mention.status for mention in self._typed(label)] == ["sure"]

    def _numbered(self, text: str) -> Iterator[Mention]:
        for clause in _CLAUSE.finditer(self.words("joining").without(text)):
            for run in _RUN.finditer(text, *clause.span()):
                before, after = text[clause.start() : run.start()], text[run.end() : clause.end()]
                yield from self._read_run(run, before, after)

    def _read_run(self, run: re.Match[str], before: str, after: str) -> Iterator[Mention]:
        numbers = list(_NUMBER.finditer(run.string, *run.span()))
        is_beside_food = bool(self._typed(before) or self._typed(after))
        if len(numbers) == 1 and self.words("mesa.clock").ends(before):
            return
        if self.words(*_MEASURES).starts(after) and (len(numbers) == 1 or _NUMBER.search(after)):
            # A number before a measure is an amount: "bread, 2 slices", "1 glass of 7".
            numbers.pop()
        for number in numbers:
            food, is_last = FOODS.get(int(number[0])), number is numbers[-1]
            if not int(number[0]) or (is_beside_food and is_last and self._is_amount(number, after, len(numbers))):
                continue
            if food is None:
                yield Mention(number[0], number.span(), "unknown")
            elif is_beside_food and len(numbers) == 1:
                yield replace(self._mention(food, number.span()), words=number[0], status="ask")
            else:
                yield replace(self._mention(food, number.span()), negated=self.words("mesa.not").ends(before))

    def _is_amount(self, number: re.Match[str], after: str, in_run: int) -> bool:
        """Whether a number is an amount rather than a food of the list: "2 eggs", "6 nuggets", "200 ml of milk"."""
        is_small = int(number[0]) <= _LARGEST_USUAL_COUNT
        is_plural = any(word.endswith(("s", "x")) for word in words_of(after)[:2])
        if in_run > 1:
            return is_small and is_plural
        return is_small or is_plural or int(number[0]) not in FOODS

    def _mention(self, food: str, span: Span) -> Mention:
        return Mention(label_of(self, food), span, "sure", (candidate_for(self, food),))
