"""What a step works with. A step looks at the state and gives its next question, or None if it has none left."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from string import ascii_uppercase

from catalog.food import Food
from catalog.mention import Matches, Mention, StatedAmount
from dialogues.engine.clock import yesterday
from dialogues.engine.context import PICTURE_CHANNELS, Context
from dialogues.engine.state import State
from dialogues.reading.cues import ALSO_IN_ENGLISH, WEEKDAYS
from dialogues.reading.message import Reading, read
from dialogues.reading.phrases import Phrases, Span, any_of
from dialogues.recall.day import Item, Occasion
from dialogues.wording.voice import Voice

# Values of choices that many questions offer. The dash keeps the last two apart from any id in the catalogue.
NONE, DIFFERED, UNSURE = "none", "-differed", "-unsure"


@dataclass(frozen=True)
class Choice:
    """One answer on offer. `words` are other ways to type it. The choice whose value is NONE is always number 0."""

    value: str
    label: str
    words: Phrases = field(default_factory=Phrases)
    # False if it can be chosen together with others.
    alone: bool = True
    # The short answers, such as "yes", that pick this choice even when a longer reply amounts to them.
    meanings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    """A question. `pick` takes the values chosen; `write` takes any other text, and says whether it understood.

    Both change the turn's state. `about` tells this question from others of the same name. `subject` holds words
    that a reply may repeat without changing its meaning: "brown bread" for "brown". If `write` refuses a text and
    leaves a note that says why, the text is read no further.
    """

    name: str
    about: object
    text: str
    choices: Sequence[Choice] = ()
    pick: Callable[[list[str]], None] = lambda _: None
    write: Callable[[str], bool] | None = None
    listed: bool = True
    picture: str | None = None
    subject: str = ""
    # The share of the interview that is done. It is worked out only if the question is shown.
    progress: Callable[[], float] | None = None
    # Every typed reply goes to `write`, since "1" or a word of a label may not mean a choice.
    only_writes: bool = False
    takes_any_words: bool = False
    # A question that the study added, which may well be answered with the name of a language.
    is_own: bool = False
    # The study asks it before the instrument, so a reply can neither add a food nor correct one.
    comes_first: bool = False
    # The choices have letters, since a digit could be a count.
    lettered: bool = False

    @property
    def takes_several(self) -> bool:
        return any(not choice.alone for choice in self.choices)

    @property
    def numbered(self) -> dict[int, Choice]:
        numbers = iter(range(1, len(self.choices) + 1))
        return {0 if choice.value == NONE else next(numbers): choice for choice in self.choices}

    @property
    def letters(self) -> dict[str, Choice]:
        return dict(zip(ascii_uppercase, self.choices, strict=False)) if self.lettered else {}


@dataclass
class Turn:
    """One turn's working data. `state` is its own copy of `before`. `notes` go in front of the next question."""

    context: Context
    before: State
    state: State
    now: datetime
    seconds_since_last: float = 0
    notes: list[str] = field(default_factory=list)
    # Readings are cached, since several steps may look at one message.
    _readings: dict[tuple[type, str, str, Occasion | None], Reading] = field(default_factory=dict)
    _matches: dict[tuple[str, str], Matches] = field(default_factory=dict)

    @property
    def voice(self) -> Voice:
        return self.context.voice(self.state.language, self.state.channel, self.state.variants)

    @property
    def has_pictures(self) -> bool:
        return self.state.channel in PICTURE_CHANNELS

    @property
    def _weekday(self) -> str:
        return WEEKDAYS[self.state.recalled_day.weekday()]

    @property
    def day_name(self) -> str:
        weekday = self.say(f"day.{self._weekday}")
        is_yesterday = yesterday(self.now, self.state.timezone) == self.state.recalled_day
        return self.say("day.yesterday" if is_yesterday else "day.earlier", weekday=weekday)

    def say(self, key: str, **values: object) -> str:
        return self.voice.say(key, **values)

    def note(self, key: str, **values: object) -> None:
        self.notes.append(self.say(key, **values))

    def words(self, *meanings: str) -> Phrases:
        own = self.context.wording(self.state.language).words(*meanings)
        in_english = [meaning for meaning in meanings if meaning in ALSO_IN_ENGLISH]
        return any_of(own, self.context.wordings["en"].words(*in_english)) if in_english else own

    def is_denied(self, text: str, span: Span, *meanings: str) -> bool:
        """Whether a denial leads up to those words, or follows them in a language that puts it last."""
        denials = self.words("no", "cue.not", *meanings)
        return denials.ends(text[: span[0]]) or (self.voice.wording.is_verb_final and denials.starts(text[span[1] :]))

    def choice(self, value: str, key: str, *meanings: str) -> Choice:
        return Choice(value, self.say(key), self.words(*meanings), meanings=meanings)

    def read(self, text: str, meal: Occasion | None = None) -> Reading:
        """What a message says. `meal` is the one being asked."""
        # `meal` matters only to a message that names a meal. A subclass may find other foods in the same text.
        key = type(self), text, self.state.language, meal if meal and self.read(text).meals else None
        if key not in self._readings:
            cues = self.context.cues(self.state.language, self.state.country)
            self._readings[key] = read(text, cues, self.match, weekday=self._weekday, current=meal)
        return self._readings[key]

    def read_foods(self, text: str) -> tuple[Mention, ...]:
        """Every food that the text names, eaten or not."""
        return self.match(text).mentions

    def match(self, text: str) -> Matches:
        if (key := (text, self.state.language)) not in self._matches:
            self._matches[key] = self.context.matcher.match(*key, self.state.country)
        matches = self._matches[key]
        if not self.words("shared").find(text):
            return matches
        # An amount that was bought, cooked or shared is not how much she ate.
        mentions = (replace(m, amount=StatedAmount(m.amount.words)) if m.amount else m for m in matches.mentions)
        return replace(matches, mentions=tuple(mentions))

    def entry_of(self, item: Item) -> Food | None:
        """The catalogue's present entry for one of her foods."""
        return self.context.catalogue.foods.get(item.food.id or "") if item.food else None

    def is_simplified(self, name: str) -> bool:
        """Whether to ask this kind of question in a simpler form, since a reply to it was not understood."""
        return name in self.state.simplified


Step = Callable[[Turn], Question | None]


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def first_question(turn: Turn, steps: Iterable[Step]) -> Question | None:
    return next((question for step in steps if (question := step(turn))), None)
