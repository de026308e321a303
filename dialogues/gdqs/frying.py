"""Which foods were deep fried, and whether they were bought or fried at home."""

from catalog.food import NOT_SCORED
from dialogues.engine.question import DIFFERED, NONE, Choice, Question, Turn, lines
from dialogues.recall.acts import items_named
from dialogues.recall.adding import MILK_GROUPS
from dialogues.recall.day import Day, Item, by_food, ids
from dialogues.recall.naming import name_of, names_of

_NEVER_FRIED = (
    NOT_SCORED,
    "liquid_oils",
    "citrus_fruits",
    "deep_orange_fruits",
    "juice",
    "sugar_sweetened_beverages",
    *MILK_GROUPS,
)
_OTHER = "-other"


def could_be_fried(day: Day) -> list[Item]:
    """Foods whose frying is still unknown. An ingredient counts only if it is often fried before it goes in."""
    return [
        item
        for item in day.foods
        if item.frying in (None, "possible")
        and not item.stray
        and item.group not in _NEVER_FRIED
        and (item.group != "other_fruits" or is_often_fried(item))
        and not any(map(item.has_tag, ("drink", "sweetener", "vague")))
        and (
            item.dish_id is None
            or (is_often_fried(item) and day.items[item.dish_id].frying in (None, "possible", "no"))
        )
    ]


def is_often_fried(item: Item) -> bool:
    return item.frying == "possible" or bool(item.food and item.food.fried == "sometimes")


def named_as_fried(turn: Turn, text: str) -> list[Item]:
    """The foods on her list that the text names, if it names no others and each could have been fried."""
    named = [items_named(turn, told.mention) if told.may_be_eaten else [] for told in turn.read(text).foods]
    possible = [[item for item in items if item in could_be_fried(turn.state.day)] for items in named]
    return [item for items in possible for item in items] if all(possible) else []


def take_as_fried(day: Day, items: list[Item]) -> None:
    day.finding_fried = None
    for item in items:
        item.frying = item.source or "deep"


def ask_which_fried(turn: Turn) -> Question | None:
    day = turn.state.day
    if not day.finding_fried or not (items := could_be_fried(day)):
        return None
    likely = [item for item in items if is_often_fried(item)]
    is_short_list = day.finding_fried == "likely" and 0 < len(likely) < len(items)
    foods = by_food(likely if is_short_list else items)

    def pick(values: list[str]) -> None:
        day.finding_fried = "all" if _OTHER in values else None
        for number, same in enumerate(foods):
            for item in same:
                item.frying = (item.source or "deep") if str(number) in values else "no"

    choices = [Choice(str(number), name_of(turn, same[0]), alone=False) for number, same in enumerate(foods)]
    if is_short_list:
        choices.append(Choice(_OTHER, turn.say("frying.other"), alone=False))
    return Question(
        "which_fried",
        about=[ids(same) for same in foods],
        text=lines(turn.say("frying.which"), turn.say("common.several")),
        choices=[*choices, turn.choice(NONE, "common.none", "nothing", "no")],
        pick=pick,
    )


def ask_where_fried(turn: Turn) -> Question | None:
    waiting = [item for item in turn.state.day.foods if item.frying == "deep"]
    if not waiting:
        return None
    items = by_food(waiting)[0] if waiting[0].ask_alone else [item for item in waiting if not item.ask_alone]

    def pick(values: list[str]) -> None:
        is_one_food = len(by_food(items)) == 1
        for item in items:
            if values == [DIFFERED]:
                item.ask_alone, item.differed = True, item.differed or is_one_food
            else:
                item.frying = "bought" if values == ["bought"] else "home" if values == ["home"] else "no"

    def write(text: str) -> bool:
        said = [where for where in ("bought", "home", "not_fried") if turn.words(where).find(text)]
        if said == ["bought", "home"] and not turn.read(text).has("myself", "and", "but", "then") and "," not in text:
            # With words for both, a leading "bought" wins: "bought from the mama next door".
            said = ["bought"] if turn.words("bought").find(text)[0] < turn.words("home").find(text)[0] else said
        if is_clear := len(said) == 1 and not _is_qualified(turn, items, text, said[0]):
            pick(said)
        return is_clear

    choices = [
        turn.choice("bought", "frying.bought", "bought"),
        turn.choice("home", "frying.home", "home"),
        turn.choice("no", "frying.neither", "no", "nothing", "unsure", "not_fried"),
    ]
    if len(by_food(items)) > 1 or len({item.occasion for item in items}) > 1:
        choices.append(turn.choice(DIFFERED, "common.differed", "differed"))
    foods = names_of(turn, items)
    return Question(
        "where_fried",
        about=ids(items),
        text=turn.say("frying.where", foods=foods),
        choices=choices,
        pick=pick,
        write=write,
        subject=foods,
    )


def _is_qualified(turn: Turn, items: list[Item], text: str, where: str) -> bool:
    """Whether other words may contradict the keyword: "bought potatoes and fried them" or "in a pan full of oil"."""
    rest = turn.words(where).without(text)
    reading = turn.read(rest)
    if where == "home" or reading.has("not"):
        return reading.has("not")
    foods = [told.mention for told in reading.foods if told.mention.status == "sure"]
    names_another = any(not any(item in items for item in items_named(turn, food)) for food in foods)
    is_fried_after = where == "not_fried" or reading.has("and", "then", "but", "myself")
    return names_another or (is_fried_after and bool(turn.words("deep_fried").find(rest)))
