"""Adding, removing and changing an item in her own words, at any question."""

from dialogues.calcium.details import summary_of, take_habit, take_habits
from dialogues.calcium.habit import habit_in
from dialogues.calcium.names import is_negated, named_in, names_of
from dialogues.calcium.several import habits_by_name
from dialogues.engine.question import Turn


def correct_plainly(turn: Turn, text: str) -> bool:
    """Takes a message that opens with "I forgot", "remove", "change" or "sorry" as a correction."""
    if turn.words("sorry", "meant").starts(text) and _amend_latest(turn, text):
        return True
    text = turn.words("apology").without(text)
    for meanings, act in ((("remove", "did_not_have"), _remove), (("forgot",), _add), (("swap",), _change)):
        lead = turn.words(*meanings)
        if lead.starts(text):
            return act(turn, lead.without(text))
    return False


def take_named(turn: Turn, text: str) -> bool:
    """Takes a message that names items. Names alone ask about them afresh, and "milk 3b" answers for one."""
    if items := _only_items(turn, text):
        ask_again(turn, items)
        return True
    return take_with_habit(turn, text)


def take_with_habit(turn: Turn, text: str) -> bool:
    return take_habits(turn, habits_by_name(turn, text))


def ask_again(turn: Turn, items: list[str]) -> None:
    turn.state.week = turn.state.week.without(items).with_items(items)


def _amend_latest(turn: Turn, text: str) -> bool:
    """Takes "sorry, 3b" as a new answer for the last item, unless her last reply was not understood."""
    item = turn.state.week.latest
    if not item or turn.state.misses or not (habit := habit_in(turn, item, text)):
        return False
    take_habit(turn, item, habit)
    turn.note("week.amended", summary=summary_of(turn, item))
    return True


def _only_items(turn: Turn, text: str) -> list[str]:
    named = named_in(turn, text)
    return [] if named.others else named.items


def _add(turn: Turn, text: str) -> bool:
    named = named_in(turn, text)
    if named.others and take_with_habit(turn, text):
        return True
    if is_negated(turn, text) or any(character.isdecimal() for character in text):
        return False
    if named.items:
        turn.state.week = turn.state.week.with_items(named.items)
        turn.note("correction.added", foods=names_of(turn, named.items))
    if named.others:
        turn.note("week.not_asked", words=turn.voice.echo_all(named.others))
    return bool(named.items or named.others)


def _remove(turn: Turn, text: str) -> bool:
    if not (items := _only_items(turn, text)):
        return False
    if absent := [item for item in items if item not in turn.state.week.answers]:
        turn.note("correction.not_found", food=names_of(turn, absent))
    if present := [item for item in items if item not in absent]:
        turn.state.week = turn.state.week.without(present)
        turn.note("correction.removed", foods=names_of(turn, present))
    return True


def _change(turn: Turn, text: str) -> bool:
    """Takes "change milk", "change milk to 3b" or "change milk to soda"."""
    if links := turn.words("swap_for").find(text):
        before, after = text[: links[0][0]], text[links[0][1] :]
        if _only_items(turn, before) and _only_items(turn, after):
            return _remove(turn, before) and _add(turn, after)
        if take_with_habit(turn, f"{before}, {after}"):
            return True
    return take_named(turn, text)
