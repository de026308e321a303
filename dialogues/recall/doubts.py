"""Foods that her message left in doubt: whether she ate them, why she named one again, and when she had it."""

import re
from collections.abc import Callable

from catalog.food import NOT_SCORED
from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.meal_names import occasions_of
from dialogues.reading.phrases import holds_words
from dialogues.recall.acts import items_named
from dialogues.recall.changes import move, take_out
from dialogues.recall.day import OCCASIONS, Item, Occasion, ids
from dialogues.recall.naming import names_of, occasion_name, with_occasion
from dialogues.recall.which_food import drop

_CLOCK = re.compile(r"\b(?P<hour>[01]?\d|2[0-3])(?:[:.h]\d\d|h\b|(?= ?[ap]m)) ?(?P<half>[ap]m)?", re.IGNORECASE)
# The hour at which each occasion begins.
_STARTS = tuple(zip((4, 10, 12, 15, 18, 22), OCCASIONS, strict=True))


def ask_if_eaten(turn: Turn) -> Question | None:
    items = [item for item in turn.state.day.foods if item.doubt == "eaten"]
    if not items:
        return None

    def pick(values: list[str]) -> None:
        for item in items:
            item.doubt = None
            if "yes" not in values and str(item.id) not in values:
                drop(turn, item)

    if len(items) == 1:
        text = turn.say("doubt.eaten", food=names_of(turn, items), day=turn.day_name)
        choices = [turn.choice("yes", "common.yes", "yes"), turn.choice("no", "common.no", "no", "nothing")]
    else:
        text = lines(turn.say("doubt.which_eaten", day=turn.day_name), turn.say("common.several"))
        choices = [Choice(str(item.id), turn.voice.echo(item.words), alone=False) for item in items]
        choices += [turn.choice("yes", "doubt.all", "yes", "all"), turn.choice(NONE, "common.none", "no", "nothing")]
    return Question("eaten", about=ids(items), text=text, choices=choices, pick=pick)


def ask_why_repeated(turn: Turn) -> Question | None:
    day = turn.state.day
    new = next((item for item in day.foods if item.doubt == "repeated"), None)
    if new is None:
        return None
    older = [item for item in day.foods if item.id < new.id]
    named = [item for mention in turn.read_foods(new.words) for item in items_named(turn, mention) if item in older]
    earlier = [item for item in older if item.same_food(new)] or named
    earlier = earlier or [item for item in older if holds_words(new.words, item.words)]

    def pick(values: list[str]) -> None:
        new.doubt = None
        if values != ["again"]:
            day.remove(new)
        if values == ["move"] and new.occasion:
            move(turn, earlier, new.occasion)
        elif values == ["remove"] and len(earlier) > 1:
            day.removing = ids(earlier)
        elif values == ["remove"]:
            take_out(turn, earlier)

    choices = [turn.choice("again", "doubt.again", "also"), turn.choice("remove", "doubt.remove", "remove")]
    if new.occasion and len(earlier) == 1:
        choices.append(Choice("move", turn.say("doubt.move", occasion=occasion_name(turn, new.occasion))))
    choices.append(turn.choice(NONE, "doubt.keep", "nothing", "done"))
    listed = turn.voice.listed(dict.fromkeys(with_occasion(turn, item) for item in earlier))

    def write(text: str) -> bool:
        """Takes a reply that ends in a removal: "no, don't add it, take it off"."""
        last = turn.read(text).clauses[-1:]
        if is_removal := any(clause.has("remove") and not clause.has("not") and not clause.foods for clause in last):
            pick(["remove"])
        return is_removal

    return Question("repeated", new.id, turn.say("doubt.repeated", foods=listed), choices, pick, write)


def _is_scored(item: Item) -> bool:
    return not item.stray and item.group != NOT_SCORED


def _occasion_by_clock(text: str) -> Occasion | None:
    """The occasion of a time such as "5:30", "2am" or "17h".

    An hour under 6 is taken to be after noon, unless it is written as on a 24-hour clock: "05:30", "5h".
    """
    if not (clock := _CLOCK.search(text)):
        return None
    hour, half = int(clock["hour"]), (clock["half"] or "").lower()
    is_24_hour = clock[0].startswith("0") or "h" in clock[0].lower()
    hour = hour % 12 + 12 * (half == "pm") if half else hour + 12 * (hour < 6 and not is_24_hour)
    return next((occasion for start, occasion in reversed(_STARTS) if hour >= start), "evening_snack")


def ask_when(turn: Turn, matters: Callable[[Item], bool] = _is_scored) -> Question | None:
    day = turn.state.day
    items = [item for item in day.at(None) if not item.time_forgotten and matters(item)]
    if not items:
        return None
    occasions = turn.state.occasions_asked

    def place(occasion: Occasion | None) -> None:
        items[0].time_forgotten = occasion is None
        for food in (items[0], *day.parts(items[0])):
            food.occasion = occasion

    def write(text: str) -> bool:
        reading = turn.read(text)
        names = [token for token in reading.tokens if token.has(*MEAL_NAMES)]
        if names:
            place(reading.meals[0] if reading.meals else occasions_of(names[0])[0])
        elif not (reading.eaten and reading.eaten[0].mention.status == "sure") and not text.isdecimal():
            # Any other reply leaves the time unknown, since asking again is not worth her patience.
            place(_occasion_by_clock(reading.text))
        return items[0].occasion is not None or items[0].time_forgotten

    choices = [Choice(occasion, occasion_name(turn, occasion).capitalize()) for occasion in occasions]
    return Question(
        "when",
        about=items[0].id,
        text=turn.say("doubt.when", food=turn.voice.echo(items[0].words)),
        choices=[*choices, turn.choice("unsure", "common.unsure", "unsure", "skip")],
        pick=lambda values: place(next((occasion for occasion in occasions if occasion in values), None)),
        write=write,
    )
