"""MESA's own questions, and the shared ones with the list of foods added."""

from dataclasses import replace

from catalog.food import Food
from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.mesa.doubts import possible_additions
from dialogues.mesa.food_list import FOODS, ListTurn, candidate_for, listing
from dialogues.reading import menu
from dialogues.recall import doubts, occasions, review
from dialogues.recall.adding import add_food, facts_of, settle
from dialogues.recall.day import Basis, FoodFacts, Item, ids
from dialogues.recall.naming import with_occasion
from dialogues.recall.which_food import ask_candidates, drop, first_unsettled, retype


def ask_occasion(turn: Turn) -> Question | None:
    question = occasions.ask_occasion(ListTurn.of(turn))
    if question is None:
        return None
    question = _with_list(turn, question, even_by_sms=not turn.state.day.occasions and not turn.state.misses)
    if turn.voice.sms:
        return question
    # On a small screen the list pushes the question out of sight.
    now = turn.say("mesa_ask.now", occasion=turn.say(f"occasion.name.{question.about}"))
    return replace(question, text=lines(question.text, now))


def ask_review(turn: Turn) -> Question | None:
    question = review.ask_review(ListTurn.of(turn))
    if question is None or question.name == "change":
        return question and _with_list(turn, question)
    write = question.write

    def change(text: str) -> bool:
        """Takes a change in words. Bare numbers are a slip at this question's own menu, and no foods."""
        return bool(write and (text == "0" or not menu.numbers_in(turn, text)) and write(text))

    return replace(question, write=change)


def _with_list(turn: Turn, question: Question, *, even_by_sms: bool = False) -> Question:
    """The question with the list of foods. By SMS the list costs four segments, so it is sent once, and on request."""
    is_shown = even_by_sms or not turn.voice.sms

    def write(text: str) -> bool:
        unknown = [number for number in menu.numbers_in(turn, text) if int(number) > len(FOODS)]
        if turn.words("mesa.list").is_all_of(text):
            turn.notes.append(listing(turn) if turn.voice.sms else turn.say("mesa_ask.here_is_list"))
        elif unknown:
            turn.note("mesa_ask.no_such_number", number=unknown[0])
        return not turn.notes and bool(question.write and question.write(text))

    return replace(question, text=lines(question.text, listing(turn) if is_shown else None), write=write)


def ask_which_food(turn: Turn) -> Question | None:
    items = first_unsettled(turn.state.day)
    if not items:
        return None
    if not items[0].candidates:
        return _ask_most_like(turn, items)
    return _ask_if_number(turn, items) if items[0].words.isdecimal() else ask_candidates(turn, items)


def _ask_if_number(turn: Turn, items: list[Item]) -> Question:
    """Asks whether a number was a food of the list or an amount, as in "milk 12"."""
    food = items[0].candidates[0]

    def pick(values: list[str]) -> None:
        for item in items:
            if values == ["yes"]:
                item.words = food.name
                settle(turn, item, food, "chosen")
            else:
                drop(turn, item)

    return Question(
        "which_food",
        about=ids(items),
        text=turn.say("mesa_ask.number", number=items[0].words, food=food.name),
        choices=[turn.choice("yes", "common.yes", "yes"), turn.choice("no", "common.no", "no")],
        pick=pick,
    )


def _ask_most_like(turn: Turn, items: list[Item]) -> Question:
    placed: Basis = "self_placed" if turn.state.mode == "self" else "enumerator_placed"

    def keep(basis: Basis) -> None:
        for item in items:
            settle(turn, item, FoodFacts(name=item.words), basis)

    def write(text: str) -> bool:
        numbers = [int(number) for number in menu.numbers_in(turn, text)]
        if turn.words("unsure").is_all_of(text):
            keep("unplaced")
        elif len(numbers) == 1 and numbers[0] in FOODS:
            for item in items:
                item.exact = False
                settle(turn, item, facts_of(turn, candidate_for(turn, FOODS[numbers[0]])), placed)
        else:
            return retype(ListTurn.of(turn), items, text)
        return True

    question = Question(
        "kind",
        about=ids(items),
        text=turn.say("mesa_ask.most_like", food=turn.voice.echo(items[0].words)),
        choices=[turn.choice(NONE, "common.none", "nothing", "no")],
        listed=not turn.voice.sms,
        pick=lambda _: keep(placed),
        write=write,
    )
    return _with_list(turn, question)


def ask_when(turn: Turn) -> Question | None:
    return doubts.ask_when(turn, _may_count)


def _may_count(item: Item) -> bool:
    is_open = item.is_dish or item.basis == "unplaced" or item.has_tag("takes_milk")
    return not item.stray and (is_open or bool(item.food and (item.food.mesa or item.food.probes)))


def ask_additions(turn: Turn) -> Question | None:
    pairs = possible_additions(turn)
    if not pairs:
        return None

    def pick(values: list[str]) -> None:
        for number, (item, food) in enumerate(pairs):
            item.extras_settled, item.parts_known = (*item.extras_settled, "milk"), item.is_dish
            if str(number) in values:
                add_food(turn, food, item.occasion, item if item.is_dish else None)

    labels = [_label(turn, item, food) for item, food in pairs]
    if len(pairs) == 1:
        text = turn.say("mesa_ask.one_addition", addition=labels[0])
        choices = [turn.choice("0", "common.yes", "yes"), turn.choice("no", "common.no", "no", "nothing", "unsure")]
    else:
        text = lines(turn.say("mesa_ask.additions"), turn.say("common.several"))
        choices = [Choice(str(number), label, alone=False) for number, label in enumerate(labels)]
        choices.append(turn.choice(NONE, "common.none", "nothing", "no", "unsure"))
    return Question("additions", [(item.id, food.id) for item, food in pairs], text, choices, pick)


def _label(turn: Turn, item: Item, food: Food) -> str:
    added = turn.voice.echo(food.name(turn.state.language))
    return turn.say("mesa_ask.addition", added=added, food=with_occasion(turn, item))
