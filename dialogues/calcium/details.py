"""For each item: days and portion in one reply, or one at a time; then added calcium for a juice."""

import re
from dataclasses import replace

from dialogues.calcium import lists, several
from dialogues.calcium.habit import Habit, habit_in
from dialogues.calcium.names import label_of, name_of
from dialogues.calcium.week import is_told
from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from scoring.calcium.intake import Answer
from scoring.calcium.items import ITEMS, JUICES, MILLILITRES, PORTIONS, AddedCalcium, Portion, frequency_of

_PROGRESS_AFTER_DETAILS = 0.95
_PICTURES = {"glass": "glasses", "bowl": "bowls"}
# A reply in this form needs no echo. "3d" does, since she may have meant just "3 days".
_AS_ASKED = re.compile(r"[1-7] ?[a-c]|[a-d] ?[1-7]", re.IGNORECASE)
_TWO_ANSWERS = re.compile(r"\d(?: ?a)?[ ,]+\d|[;\n]\s*\w", re.IGNORECASE)
# How to answer is explained only for this many items.
_EXPLAINED = 2


def ask_details(turn: Turn) -> Question | None:
    week = turn.state.week
    if not (waiting := week.unfinished):
        return None
    # An item that she has just taken up is finished first.
    item = week.latest if week.latest in waiting else waiting[0]
    if item in JUICES:
        # Both juices are asked first, so that one question about added calcium does for both.
        untold = (each for each in (item, *waiting) if each in JUICES and not is_told(week.answers[each]))
        item = next(untold, item)
    answer, done = week.answers[item], len(week.answers) - len(waiting)
    if answer.frequency:
        question = _ask_added_calcium(turn) if answer.portion else _ask_portion(turn, item)
    else:
        question = _ask_days(turn, item) if answer.portion or turn.state.misses else _ask_both(turn, item, done)
    start, end = lists.PROGRESS_AFTER_LISTS, _PROGRESS_AFTER_DETAILS
    return replace(question, progress=lambda: start + (end - start) * done / len(week.answers))


def take_habit(turn: Turn, item: str, habit: Habit) -> None:
    """Stores an item's days and portion. Whichever she left unsaid stays as it was."""
    old = turn.state.week.answers.get(item, Answer())
    new = replace(old, frequency=habit.frequency or old.frequency, portion=habit.portion or old.portion)
    turn.state.week = turn.state.week.answered(item, new)


def take_habits(turn: Turn, habits: dict[str, Habit]) -> bool:
    """Stores the habits and says them back to her. False if there are none."""
    for item, habit in habits.items():
        take_habit(turn, item, habit)
    if habits:
        turn.note("week.understood", summary="; ".join(summary_of(turn, item) for item in habits))
    return bool(habits)


def summary_of(turn: Turn, item: str) -> str:
    answer = turn.state.week.answers.get(item, Answer("never"))
    parts = (
        answer.frequency and turn.say(f"week.frequency.{answer.frequency}"),
        answer.portion and turn.say(f"week.portion.{ITEMS[item]}.{answer.portion}"),
        answer.added_calcium and item in JUICES and turn.say(f"week.added.{answer.added_calcium}"),
    )
    return turn.say("week.line", food=name_of(turn, item), answer=", ".join(part for part in parts if part))


def _write(turn: Turn, item: str, text: str, *, portion_first: bool = False, say_back: bool = False) -> bool:
    if not (habit := habit_in(turn, item, text, portion_first=portion_first) or _same_again(turn, item, text)):
        if turn.words("unsure", "skip").is_all_of(text):
            turn.note("amount.guess")
        return False
    take_habit(turn, item, habit)
    if say_back or not _AS_ASKED.fullmatch(text):
        turn.note("week.understood", summary=summary_of(turn, item))
    return True


def _same_again(turn: Turn, item: str, text: str) -> Habit | None:
    """Takes "same" for the last item's answer. The portion is copied only if both items have the same scale."""
    latest = turn.state.week.latest
    if not turn.words("same").is_all_of(text) or latest == item or latest not in turn.state.week.answers:
        return None
    before = turn.state.week.answers[latest]
    return Habit(before.frequency, before.portion if ITEMS[latest] == ITEMS[item] else None)


def _write_several(turn: Turn, items: list[str], text: str) -> bool:
    """Takes the answers for several foods. One answer alone is the first food's, and the rest are asked again."""
    if turn.words("sorry", "meant").starts(text):
        return False
    if take_habits(turn, several.habits_in_order(turn, items, text)):
        return True
    # "3 2" may be the days of two foods, and a second line a second food's.
    return not _TWO_ANSWERS.search(text) and _write(turn, items[0], text, say_back=True)


def _portion_label(turn: Turn, item: str, portion: Portion) -> str:
    label, volumes = turn.say(f"week.portion.{ITEMS[item]}.{portion}"), MILLILITRES.get(ITEMS[item])
    if ITEMS[item] == "size" and portion == "b":
        return turn.say("week.with_example", portion=label, example=turn.say(f"week.medium.{item}"))
    return turn.say("week.with_volume", portion=label, ml=volumes[PORTIONS.index(portion)]) if volumes else label


def _ask_both(turn: Turn, item: str, done: int) -> Question:
    latest = turn.state.week.latest
    # The picture costs her data, and may be just above. The web page shows one question at a time.
    is_on_screen = turn.state.channel != "web" and latest is not None and ITEMS[latest] == ITEMS[item]
    items = [item] if done < _EXPLAINED else several.asked_with(turn.state.week, item)
    if len(items) > 1:
        ask = lines(turn.say("week.ask_several"), *(f"- {label_of(turn, each)}" for each in items))
        how = turn.say("week.how_several", example=" ".join(several.EXAMPLES[: len(items)]))
    else:
        ask = turn.say("week.ask_both" if done < _EXPLAINED else "week.ask_both_again", food=label_of(turn, item))
        how = turn.say("week.how_to_answer") if done < _EXPLAINED else ""
    return Question(
        "week_item",
        about=items if len(items) > 1 else item,
        text=lines(ask, *(f"{each.upper()}) {_portion_label(turn, item, each)}" for each in PORTIONS), how),
        write=lambda text: _write_several(turn, items, text) if len(items) > 1 else _write(turn, item, text),
        picture=_PICTURES.get(ITEMS[item]) if turn.has_pictures and not is_on_screen else None,
    )


def _ask_days(turn: Turn, item: str) -> Question:
    """Asks for the days alone. Each choice's number is its count of days, so the two cannot be confused."""
    return Question(
        "week_days",
        about=item,
        text=turn.say("week.ask_days", food=label_of(turn, item)),
        choices=[
            turn.choice("1", "week.frequency.1_day"),
            *(Choice(str(days), turn.say("week.days", count=days)) for days in range(2, 7)),
            turn.choice("7", "week.frequency.every_day"),
            turn.choice(NONE, "week.frequency.never"),
        ],
        pick=lambda values: take_habit(turn, item, Habit(frequency_of(0 if values == [NONE] else int(values[0])))),
        write=lambda text: _write(turn, item, text),
        listed=False,
        subject=turn.voice.template("words.calcium.days"),
    )


def _ask_portion(turn: Turn, item: str) -> Question:
    """Asks for the portion alone, with no picture: she has just seen it, and WhatsApp shows no buttons under one."""
    portions = {str(portion): portion for portion in PORTIONS}
    return Question(
        "week_portion",
        about=item,
        text=turn.say("week.ask_portion", food=name_of(turn, item)),
        choices=[turn.choice(portion, f"week.portion.{ITEMS[item]}.{portion}") for portion in PORTIONS],
        pick=lambda values: take_habit(turn, item, Habit(portion=portions[values[0]])),
        write=lambda text: _write(turn, item, text, portion_first=True),
        subject=turn.voice.template(f"words.calcium.{ITEMS[item]}"),
    )


_FOR_ALL: dict[str, AddedCalcium] = {"yes": "yes", "no": "no", "unsure": "unsure"}


def _ask_added_calcium(turn: Turn) -> Question:
    state = turn.state
    juices = [item for item in state.week.unfinished if item in JUICES]

    def pick(values: list[str]) -> None:
        for juice in juices:
            added = _FOR_ALL.get(values[0], "yes" if juice in values else "no")
            state.week = state.week.answered(juice, replace(state.week.answers[juice], added_calcium=added))

    if len(juices) == 1:
        text = turn.say("week.ask_added", food=name_of(turn, juices[0]))
        choices = [turn.choice(answer, f"common.{answer}", answer) for answer in _FOR_ALL]
    else:
        text = turn.say("week.ask_added_both")
        choices = [
            turn.choice("yes", "week.juices.both", "both"),
            turn.choice("no", "week.juices.neither", "no", "nothing"),
            *(turn.choice(juice, f"week.juices.{juice}") for juice in juices),
            turn.choice("unsure", "common.unsure", "unsure"),
        ]
    return Question("week_added_calcium", about=juices, text=text, choices=choices, pick=pick)
