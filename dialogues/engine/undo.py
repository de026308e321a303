"""Going back. Each answer stores only what it changed, so every step is undone in the same way."""

import json
from collections.abc import Iterator
from typing import Any

from dialogues.engine.state import ANSWERS, State

MOST_STEPS_BACK = 60
_UNDONE = {"language_chosen", "consent", "consent_at", "consent_wording", *ANSWERS}


def changed_fields(before: State, after: State) -> set[str]:
    return {name for name in _UNDONE if getattr(before, name) != getattr(after, name)}


def remember(before: State, after: State) -> None:
    """Stores how to undo this turn's changes, as JSON text, which costs nothing to load and copy until it is needed."""
    old, new = before.day.items, after.day.items
    untouched = {key for key in old.keys() & new.keys() if old[key] == new[key]}
    names = changed_fields(before, after)
    if changes := list(_changes(_answers(before, names, untouched), _answers(after, names, untouched), [])):
        after.undo = (*after.undo, json.dumps(changes, separators=(",", ":")))[-MOST_STEPS_BACK:]


def go_back(state: State) -> None:
    answers = _answers(state, _UNDONE, set())
    for path, *before in json.loads(state.undo[-1]):
        holder = answers
        for key in path[:-1]:
            holder = holder[key]
        if before:
            holder[path[-1]] = before[0]
        else:
            del holder[path[-1]]
    earlier = State.model_validate(state.model_dump(exclude=_UNDONE) | answers)
    for name in _UNDONE:
        setattr(state, name, getattr(earlier, name))
    state.undo = state.undo[:-1]


def _answers(state: State, names: set[str], without_items: set[int]) -> dict[str, Any]:
    left_out = {"day": {"items": without_items}}
    return state.model_dump(mode="json", include=names, exclude=left_out, exclude_defaults=True)


def _changes(before: Any, after: Any, path: list[str]) -> Iterator[list[Any]]:
    """What differs, each as a path and its earlier value, or as just the path if it had none."""
    if before == after:
        return
    if not (isinstance(before, dict) and isinstance(after, dict)):
        yield [path, before]
        return
    for key in before | after:
        if key not in before:
            yield [[*path, key]]
        elif key not in after:
            yield [[*path, key], before[key]]
        else:
            yield from _changes(before[key], after[key], [*path, key])
