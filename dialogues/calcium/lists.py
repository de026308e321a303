"""She picks what she had from five short lists. They come first, before she learns that each pick adds a question."""

from dialogues.calcium.names import is_negated, label_of, named_in, names_of
from dialogues.calcium.several import habits_by_name
from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.reading import menu
from scoring.calcium.items import LISTS

PROGRESS_AFTER_LISTS = 0.25


def ask_list(turn: Turn) -> Question | None:
    state = turn.state
    done = state.week.lists_done
    name = next((name for name in LISTS if name not in done), None)
    if name is None:
        return None
    picked = [item for item in LISTS[name] if item in state.week.answers]

    def pick(values: list[str]) -> None:
        state.week = state.week.with_items(value for value in values if value != NONE).changed(lists_done=(*done, name))

    question = Question(
        "week_list",
        about=name,
        text=lines(
            turn.say("week.ask_list" if done else "week.ask_first_list", kind=turn.say(f"week.list.{name}")),
            turn.say("week.already", foods=names_of(turn, picked)) if picked else None,
            None if done else turn.say("week.how_to_pick"),
        ),
        choices=[
            *(Choice(item, label_of(turn, item), alone=False) for item in LISTS[name]),
            turn.choice(NONE, "week.nothing_else" if picked else "common.none", "nothing", "no", "done"),
        ],
        pick=pick,
        write=lambda text: _write(turn, question, text),
        progress=(lambda: PROGRESS_AFTER_LISTS * len(done) / len(LISTS)) if done else None,
    )
    return question


def _write(turn: Turn, question: Question, text: str) -> bool:
    """Takes typed names from any list. This list stays open unless all were understood and one was on it."""
    if turn.words("unsure").is_all_of(text):
        turn.note("amount.guess")
        return False
    if turn.words("yes").is_all_of(text) or is_negated(turn, text):
        return False
    named = named_in(turn, text)
    items, unknown = named.items, []
    for other in named.others:
        choices = menu.by_numbers(turn, question, menu.spell_out_ranges(turn, turn.words("only").without(other)))
        if choices and not any(choice.alone for choice in choices) and "-" not in text:
            items += [choice.value for choice in choices if choice.value not in items]
        else:
            unknown.append(other)
    if not items:
        is_about_foods = not any(character.isdecimal() for character in text) and not text.endswith("?")
        # "Milk every day" is taken as a correction, and leaves the list open.
        if unknown and is_about_foods and not habits_by_name(turn, text):
            turn.note("week.not_listed", words=turn.voice.echo_all(unknown))
        return False
    turn.note("week.noted", foods=names_of(turn, items))
    if unknown:
        turn.note("week.not_listed", words=turn.voice.echo_all(unknown))
    if unknown or not any(choice.value in items for choice in question.choices):
        turn.state.week = turn.state.week.with_items(items)
    else:
        question.pick(items)
    return True
