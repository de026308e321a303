"""What people leave out unless asked: milk and sugar in drinks, oil, deep frying, and details with two answers.

One list of statements covers them all, and she ticks those that are true.
"""

import re

from catalog.food import NOT_SCORED
from dialogues.engine.question import DIFFERED, NONE, Choice, Question, Turn, lines
from dialogues.gdqs.frying import could_be_fried, is_often_fried, named_as_fried, take_as_fried
from dialogues.gdqs.result import oil_is_high
from dialogues.reading import menu
from dialogues.recall.acts import items_named
from dialogues.recall.adding import MILK_GROUPS, add_food, extra_named
from dialogues.recall.day import Day, Extra, Item, by_food, ids
from dialogues.recall.naming import name_of, names_of, with_occasion
from dialogues.recall.probes import answer_in_words, apply_answer, ask_probe_of, awaiting_probe, probe_of

MOST_STATEMENTS = 8
_DQQ_CHEESE_AND_YOGURT = (14, 15)
_NUMBERS_THEN_WORDS = re.compile(r"(?P<numbers>(?:\d+[ ,]+)+)(?P<words>\D+)")
_EATEN_WITHOUT_OIL = (
    *("citrus_fruits", "deep_orange_fruits", "other_fruits", "sweets", "nuts_seeds", "hard_cheese"),
    *("juice", "sugar_sweetened_beverages", NOT_SCORED, *MILK_GROUPS),
)


def ask_lone_probe(turn: Turn) -> Question | None:
    """Asks by itself a probe that cannot be a statement in the list, such as one with three answers."""
    return ask_probe_of(turn, [item for item in awaiting_probe(turn) if not _fits_list(turn, item)])


def _fits_list(turn: Turn, item: Item) -> bool:
    return len(probe_of(turn, item).answers) == 2 and not turn.is_simplified("extras")


def ask_details(turn: Turn) -> Question | None:
    topics, waiting = _open_topics(turn.state.day), awaiting_probe(turn)
    foods = by_food(waiting)[: MOST_STATEMENTS - len(topics)]
    if not topics and len(foods) < 2:
        return ask_probe_of(turn, waiting)
    if not foods and (len(topics) == 1 or turn.is_simplified("extras")):
        return _ask_one(turn, *next(iter(topics.items())))

    def pick(values: list[str]) -> None:
        if values == [DIFFERED]:
            for item in (item for items in foods for item in items if len(items) > 1):
                item.differed = True
        else:
            _settle_foods(turn, foods, values)
            _pick(turn, topics, values)

    def write(text: str) -> bool:
        is_answered = answer_in_words(turn, waiting, text)
        if is_answered := _write(turn, topics, text) or is_answered:
            # Her words are echoed, so that being asked the rest again does not look like a refusal.
            turn.note("occasion.noted_foods", foods=turn.voice.echo(text))
        return is_answered

    choices = [Choice(str(number), _statement(turn, items[0]), alone=False) for number, items in enumerate(foods)]
    for topic, items in topics.items():
        choices.append(Choice(topic, turn.say(_key("option", topic, items), foods=_named(turn, items)), alone=False))
    if twice := [items[0] for items in foods if len({item.occasion for item in items}) > 1]:
        label = turn.say("extras.differed", foods=names_of(turn, twice))
        choices.append(Choice(DIFFERED, label, turn.words("differed")))
    question = Question(
        "extras",
        about=([ids(items) for items in foods], [ids(items) for items in topics.values()]),
        text=lines(turn.say("extras.ask_all"), turn.say("common.several")),
        choices=[*choices, turn.choice(NONE, "common.none", "nothing", "no")],
        pick=pick,
        write=lambda text: _pick_with_fried_foods(turn, question, text) or write(text),
    )
    return question


def _pick_with_fried_foods(turn: Turn, question: Question, text: str) -> bool:
    """Takes "3 the fish", where 3 is the statement about frying."""
    parts = _NUMBERS_THEN_WORDS.fullmatch(text)
    picked = menu.chosen(turn, question, parts["numbers"]) if parts else None
    if not (parts and picked and picked[-1] == "frying" and (fried := named_as_fried(turn, parts["words"]))):
        return False
    question.pick(picked)
    take_as_fried(turn.state.day, fried)
    return True


def _settle_foods(turn: Turn, foods: list[list[Item]], values: list[str]) -> None:
    for number, items in enumerate(foods):
        for item in items:
            apply_answer(item, probe_of(turn, item).answers[str(number) in values])


def _statement(turn: Turn, item: Item) -> str:
    """The statement to tick for an item's probe, which states the less usual answer."""
    probe = probe_of(turn, item)
    statement = turn.say(f"probe.{probe.id}.statement", food=name_of(turn, item))
    return statement[:1].upper() + statement[1:]


def _ask_one(turn: Turn, topic: Extra, items: list[Item]) -> Question:
    return Question(
        "extra",
        about=(topic, ids(items)),
        text=turn.say(_key("ask", topic, items), foods=_named(turn, items)),
        choices=[turn.choice(topic, "common.yes", "yes"), turn.choice("no", "common.no", "no", "nothing", "unsure")],
        pick=lambda values: _pick(turn, {topic: items}, values),
        write=lambda text: _write(turn, {topic: items}, text),
    )


def _named(turn: Turn, items: list[Item]) -> str:
    """The foods' names, each with its meal if the question is not about every time that she had it."""
    others = [item for item in turn.state.day.foods if item not in items]
    names = (with_occasion(turn, i) if any(map(i.same_food, others)) else turn.voice.echo(i.words) for i in items)
    return turn.voice.listed(dict.fromkeys(names))


def _key(form: str, topic: Extra, items: list[Item]) -> str:
    return f"extras.{form}.{topic}{'_in' if items else ''}"


def _open_topics(day: Day) -> dict[Extra, list[Item]]:
    """Each topic with the foods to name in it. Once answered, only a food added since can raise it again."""

    def unasked(topic: Extra, items: list[Item]) -> list[Item]:
        return [item for item in items if topic not in item.extras_settled]

    topics: dict[Extra, list[Item]] = {}
    foods = [item for item in day.foods if not item.stray]
    if drinks := [item for item in unasked("milk", foods) if item.has_tag("takes_milk")]:
        with_milk = {item.occasion for item in foods if _is_milk(item)}
        if items := [item for item in drinks if item.occasion not in with_milk]:
            topics["milk"] = items
    if new := unasked("sugar", foods):
        sweetened = {item.occasion for item in foods if item.has_tag("sweetener")}
        refused = {item.occasion for item in foods if "sugar" in item.extras_settled and item.has_tag("takes_milk")}
        items = [
            i for i in new if i.has_tag("takes_sugar") and i.occasion not in refused | sweetened and i.dish_id is None
        ]
        if items or (len(new) == len(foods) and not sweetened):
            topics["sugar"] = items
    cooked = [i for i in unasked("oil", foods) if i.group not in _EATEN_WITHOUT_OIL and not i.has_tag("drink")]
    if foods and ("oil" not in day.extras_settled or cooked) and not oil_is_high(day):
        topics["oil"] = []
    fried = unasked("frying", could_be_fried(day)) if unasked("frying", foods) else []
    if any("frying" not in day.extras_settled or is_often_fried(item) for item in fried):
        topics["frying"] = [item for item in foods if item.frying in ("bought", "home")]
    return topics


def _is_milk(item: Item) -> bool:
    if not (food := item.food):
        return False
    is_dairy = food.group in MILK_GROUPS or "milk_fat" in food.probes
    is_other_milk = (food.id or "").endswith("_milk") and item.dish_id is None
    return (is_dairy and food.dqq not in _DQQ_CHEESE_AND_YOGURT) or is_other_milk


def _write(turn: Turn, topics: dict[Extra, list[Item]], text: str) -> bool:
    """Takes "milk, no sugar". What she does not speak of is asked again, unless she says "only"."""
    reading = turn.read(text)
    said = {
        extra: told.may_be_eaten for told in reading.foods if (extra := extra_named(told.mention)) and extra in topics
    }
    if "frying" in topics and (cue := turn.words("deep_fried").find(text)):
        follows_denial = turn.words("no", "cue.not", "nothing").find(text[: cue[0][0]])
        said["frying"] = not (follows_denial or turn.is_denied(text, cue[0]))
    if len(topics) == 1 and not said and reading.opens_with("yes", "no") and not reading.has("but"):
        # With one topic, a leading yes or no answers it: "Yes, 2 spoons".
        said = dict.fromkeys(topics, reading.opens_with("yes"))
    sure = [told.mention for told in reading.eaten if told.mention.status == "sure"]
    others = [mention for mention in sure if not extra_named(mention) and not items_named(turn, mention)]
    if not said or others or (len(topics) > 1 and reading.has("number") and not any(m.amount for m in sure)):
        return False
    answered = topics if reading.has("only") else {extra: topics[extra] for extra in said}
    _pick(turn, answered, [extra for extra, had in said.items() if had])
    if len(topics) == 1 and said.get("frying") and (fried := named_as_fried(turn, text)):
        take_as_fried(turn.state.day, fried)
    return True


def _pick(turn: Turn, topics: dict[Extra, list[Item]], values: list[str]) -> None:
    day = turn.state.day
    for topic in ("milk", "sugar"):
        if topic in values:
            occasions = {item.occasion for item in topics[topic]}
            occasion = occasions.pop() if len(occasions) == 1 else None
            # The added milk or sugar raises no question about sugar: that is asked of the drink.
            added = add_food(turn, turn.context.catalogue.foods[topic], occasion, None)
            added.extras_settled, added.time_forgotten = ("sugar",), occasion is None
            if topic == "milk" and len(kinds := {i.group for i in day.foods if _is_milk(i) and i.group}) == 1:
                # All her other milk was of one kind, so this is taken to be the same.
                for answer in (answer for answer in probe_of(turn, added).answers if answer.group in kinds):
                    apply_answer(added, answer)
                    added.basis = "assumed"
    day.oil_used = day.oil_used or "oil" in values
    if "frying" in values:
        day.finding_fried = "likely"
    day.extras_settled = tuple(dict.fromkeys((*day.extras_settled, *topics)))
    for item in day.foods:
        item.extras_settled = tuple(dict.fromkeys((*item.extras_settled, *topics)))
