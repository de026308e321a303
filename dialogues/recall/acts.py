"""What a message would do to the foods on her list. A food that is already there is never just added again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from rapidfuzz import fuzz

from catalog.food import possible_groups
from catalog.mention import Mention
from dialogues.engine.question import Turn
from dialogues.reading.message import Reading, Told
from dialogues.reading.phrases import holds_words, singular
from dialogues.recall.day import Item, Occasion
from dialogues.recall.naming import occasion_name

_CLOSE_SPELLING = 80


@dataclass(frozen=True)
class Act:
    """One change that a message asks for. `items` are the foods on her list that it is about.

    To "restate" gives a food a new amount or kind. A "repeat" names one again without saying why. To
    "locate" names one only to say where the others were.
    """

    kind: Literal["add", "remove", "move", "restate", "repeat", "confirm", "locate"]
    told: Told
    items: tuple[Item, ...] = ()


def acts_of(turn: Turn, reading: Reading, meal: Occasion | None = None) -> list[Act]:
    """The acts of a message. Where a food was eaten at several meals, the one at `meal` is meant."""
    removals = [_removal(turn, told, meal) for told in reading.foods if not told.may_be_eaten]
    # In "tea, no sugar" the "no" describes the tea.
    describes = bool(reading.eaten) and not reading.opens_with("no", "sorry", "meant", "yes")
    removals = [act for act in removals if not (describes and act.told.stance == "without" and _is_extra(act))]
    gone = [item for act in removals for item in act.items]
    acts = [_addition(turn, reading, told, gone, meal) for told in reading.eaten]
    if any(act.kind == "add" for act in acts) and not reading.has("was", "only", "no"):
        # In a list of new foods, "2 chapatis" may be two more, and a food at another meal is a new one.
        acts = [Act("add", a.told) if a.kind == "move" and not a.told.clause.has("move", "the") else a for a in acts]
        acts = [replace(act, kind="repeat") if act.kind == "restate" else act for act in acts]
    return [*removals, *acts]


def acts_of_missing(turn: Turn, reading: Reading) -> list[Act]:
    """The acts of a message whose foods she misses from her list. If one is there, she is asked what she means."""
    acts = (_removal(turn, told, None) for told in reading.foods)
    return [replace(act, kind="repeat" if act.items else "add") if act.told.may_be_eaten else act for act in acts]


def _is_extra(act: Act) -> bool:
    return not act.items or any(item.has_tag("sweetener") or item.has_tag("drink") for item in act.items)


def _removal(turn: Turn, told: Told, meal: Occasion | None) -> Act:
    mention = told.mention
    # In "the cheese in my sandwich", the sandwich only says where the cheese is.
    named = [part for part in mention.parts if part.span < mention.span] or [mention]
    items = [item for each in named for item in items_named(turn, each)]
    if mention.cooking and not mention.parts:
        # "Roasted maize" is not the maize in her stew.
        items = [item for item in items if item.dish_id is None or holds_words(item.words, mention.words)]
    if told.stance != "removed" and mention.status == "sure" and mention.candidates[0].group:
        # "I didn't eat brown rice" denies a kind, and leaves the rice whose kind is still to be asked.
        items = [
            item for item in items if not (item.food and item.food.probes) or holds_words(item.words, mention.words)
        ]
    return Act("remove", told, _meant(turn, told, items, meal))


def _addition(turn: Turn, reading: Reading, told: Told, gone: list[Item], meal: Occasion | None) -> Act:
    """The act for a food that she may have eaten. `gone` are the items that the same message removes."""
    clause = told.clause
    lead = clause.before(told.token)
    items = [item for item in turn.state.day.foods if item not in gone and _is_same_food(turn, item, told.mention)]
    if not items and (reading.has("twice") or any(token.has("the") for token in lead.tokens[-1:])):
        # "The sandwich" is her chicken sandwich.
        items = [item for item in items_named(turn, told.mention) if item not in gone]
    is_new = clause.has("forgot") and not clause.has("was", "move", "only")
    if items and not _only_locates(told, items, reading) and (is_new or _tells_of_eating(told, reading)):
        # A food that she ate by itself is not the same food in a dish.
        items = [item for item in items if item.dish_id is None]
    if reading.has("twice") and len(items) > 1 and not reading.meals:
        return Act("remove", replace(told, stance="removed"), tuple(items))
    if items and _only_locates(told, items, reading):
        return Act("locate", told, _preferring(turn, items, meal))
    named = _meant(turn, told, items, meal) if items else ()
    is_at_another_meal = bool(told.occasions) and not named
    is_another = is_at_another_meal and clause.has("also", "forgot")
    if not items or (is_another and not clause.has("move", "only")) or _replaces(told, gone, reading):
        return Act("add", told)
    if is_at_another_meal:
        is_the_same_one = lead.has("move", "the") or not lead.has("eat") or reading.has("not")
        whole = [item for item in items if item.dish_id is None]
        if is_the_same_one and len(whole) == 1:
            return Act("move", told, tuple(whole))
        return Act("repeat", told, tuple(items))
    if is_new:
        return Act("repeat", told, named)
    refined = replace(told, mention=_described(turn, reading, told))
    if _says_more(refined.mention, named[0]) and not clause.has("away"):
        return Act("restate", refined, named)
    is_agreed = bool(gone) or reading.has("yes", "done") or bool(told.occasions)
    return Act("confirm" if is_agreed else "repeat", told, named)


def _tells_of_eating(told: Told, reading: Reading) -> bool:
    """Whether the food is told as at a meal, and not spoken of as one on her list."""
    clause = told.clause
    is_told = clause.has("also") or bool(told.occasions or told.mention.cooking)
    is_described = (clause.has("was") or clause.before(told.token).has("the")) and not clause.has("also", "eat")
    return is_told and not is_described and not reading.has("twice", "move", "only", "not")


def _only_locates(told: Told, items: list[Item], reading: Reading) -> bool:
    """Whether a listed food only says where new ones were: the eggs of "toast with the eggs"."""
    lead, rest = told.clause.before(told.token), told.clause.after(told.token)
    link = told.clause.leading_to(told.token)
    if lead.foods or (link and link.has("with") and rest.foods):
        return link is not None and link.has("with", "within", "meal_lead") and not told.clause.has("swap")
    following = [other.clause.tokens[0] for other in reading.foods if other.token.span > told.token.span][:1]
    is_subject = not rest.tokens and any(token.has("eat") and not token.has("me") for token in following)
    return items[0].is_dish and (is_subject or bool(told.mention.parts)) and not rest.has("was")


def _replaces(told: Told, gone: list[Item], reading: Reading) -> bool:
    """Whether the food replaces a removed one, and so is added even if she had it already: "change rice to bread"."""
    return bool(gone) and (told.clause.has("swap", "should_be", "it_was") or reading.has("instead"))


def _described(turn: Turn, reading: Reading, told: Told) -> Mention:
    """The mention with the details that follow it: "the bread was brown" is brown bread."""
    rest = told.clause.after(told.token)
    details = (t for t in rest.tokens if t.is_other_word or t.has("count_word") or (t.foods and rest.has("was_of")))
    words = " ".join(reading.text[slice(*token.span)] for token in details)
    mentions = turn.read_foods(f"{words} {told.mention.words}") if words and rest.has("was") else ()
    return mentions[0] if len(mentions) == 1 and mentions[0].status == "sure" else told.mention


def _says_more(mention: Mention, item: Item) -> bool:
    group = mention.candidates[0].group if mention.status == "sure" else None
    is_counted = mention.amount and (mention.amount.grams or mention.amount.ml or len(mention.amount.words) > 2)
    return bool(is_counted or mention.cooking or mention.source or (group and group != item.group))


def _is_same_food(turn: Turn, item: Item, mention: Mention) -> bool:
    """Whether a mention names this item: "brown bread" may be her bread, but "orange juice" is not her orange."""
    if singular(item.words) == singular(mention.words):
        return True
    if item.food is None or mention.status != "sure":
        return False
    best = mention.candidates[0]
    # A general word such as "cake" covers many foods, unless both are just its names, in any form or script.
    if item.food.id == best.food.id and (
        not item.has_tag("head")
        or (mention.name_only and [each.name_only for each in turn.read_foods(item.words)] == [True])
    ):
        return True
    entry = turn.entry_of(item)
    groups = {item.group, *possible_groups(entry.probes if entry else ())}
    is_named = holds_words(mention.words, item.words) or holds_words(item.words, mention.words)
    return is_named and (item.food.id == best.food.id or not groups.isdisjoint(best.groups))


def items_named(turn: Turn, mention: Mention) -> list[Item]:
    """The items that a mention may mean: the same food, or else the same word, or else a like spelling."""
    items, words = turn.state.day.foods, singular(mention.words)
    offered = {candidate.food.id for candidate in mention.candidates}
    tests: tuple[Callable[[Item], bool], ...] = (
        lambda item: _is_same_food(turn, item, mention),
        lambda item: holds_words(item.words, mention.words),
        lambda item: item.food is not None and item.food.id in offered and _is_spelt_like(item, words),
        lambda item: mention.status != "sure" and holds_words(mention.words, item.words),
        lambda item: mention.status != "sure" and item.food is not None and item.food.id in offered,
        lambda item: mention.status != "sure" and _is_spelt_like(item, words),
    )
    return next((found for test in tests if (found := [item for item in items if test(item)])), [])


def _is_spelt_like(item: Item, words: str) -> bool:
    return fuzz.ratio(words, singular(item.words)) >= _CLOSE_SPELLING


def _meant(turn: Turn, told: Told, items: list[Item], meal: Occasion | None) -> tuple[Item, ...]:
    """Those of the items that are at the meals that the message names, or else at `meal`."""
    return _at(turn, items, told.occasions) if told.occasions else _preferring(turn, items, meal)


def _at(turn: Turn, items: list[Item], occasions: tuple[Occasion, ...]) -> tuple[Item, ...]:
    """The items at those occasions, going by the names that she is shown, where a snack may stand with its meal."""
    names = {occasion_name(turn, occasion) for occasion in occasions}
    return tuple(item for item in items if occasion_name(turn, item.occasion) in names)


def _preferring(turn: Turn, items: list[Item], meal: Occasion | None) -> tuple[Item, ...]:
    return (_at(turn, items, (meal,)) if meal else ()) or tuple(items)
