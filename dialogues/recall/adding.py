"""Adding what the matcher found to the day, with the ingredients that a dish is taken to hold."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from catalog.food import NOT_SCORED, Food
from catalog.matching.vocabulary.languages import WORLDWIDE
from catalog.mention import Candidate, Mention, TooMuchTextError
from catalog.names import Name
from catalog.scripts import is_latin
from dialogues.engine.question import Turn
from dialogues.reading.message import Told
from dialogues.reading.phrases import holds_words, singular, words_of
from dialogues.recall.day import Basis, Day, Extra, FoodFacts, Item, Occasion
from scoring.tables import OIL

MOST_ITEMS = 200
MOST_CANDIDATES = 5
# These come first in many general dishes, such as curry, without being what the dish is made of.
_SAUCE_BASES = {"onion", "tomato"}
_DQQ_MILK = 25
# How alike, out of 100, her words and a food's name must be spelt.
_CLOSE, _VERY_CLOSE = 60, 80
MILK_GROUPS = ("high_fat_dairy", "low_fat_dairy")


def facts_of(turn: Turn, candidate: Candidate, words: str = "") -> FoodFacts:
    """The facts of a candidate. Her `words` serve as its name where it has none that she would know."""
    food = candidate.food
    return FoodFacts(
        id=food.id,
        name=_known_name(turn, food, words) or words or food.name(turn.state.language),
        group=candidate.group,
        probes=() if candidate.group else tuple(probe.id for probe in candidate.probes),
        dish=food.dish,
        fried=food.fried,
        dqq=food.dqq,
        mesa=food.mesa,
        tags=tuple(sorted(food.tags)),
        listed_as=" ".join((food.group or "", *(probe.id for probe in food.probes))),
    )


def _known_name(turn: Turn, food: Food, words: str) -> str | None:
    """The food's name in her language, or a local name close to her words, or her words if very close to any name."""

    def closest(names: Iterable[Name], least: int) -> str | None:
        texts = [name.text for name in names]
        close = process.extractOne(words, texts, scorer=fuzz.ratio, processor=singular, score_cutoff=least)
        return close[0] if close else None

    return (
        food.own_name(turn.state.language)
        or closest((name for name in food.names if name.language not in WORLDWIDE), _CLOSE)
        or (words if closest(food.names, _VERY_CLOSE) else None)
    )


def _offers_for(turn: Turn, mention: Mention) -> tuple[FoodFacts, ...]:
    """The candidates for a menu, without those that have no name that she would know."""
    named = [each for each in mention.candidates if _known_name(turn, each.food, mention.words)]
    offers = [facts_of(turn, candidate, mention.words) for candidate in named]
    if is_guess(turn, mention):
        # Beside a likelier food, her own misspelling would not tell her what is on offer.
        offers[1:] = [offer for offer in offers[1:] if offer.name != mention.words]
    return tuple(offers[:MOST_CANDIDATES])


def check_room(day: Day, more: int) -> None:
    if len(day.items) + more > MOST_ITEMS:
        raise TooMuchTextError


def add_mentions(
    turn: Turn, mentions: Sequence[Mention], occasion: Occasion | None, dish: Item | None = None
) -> list[Item]:
    eaten = [mention for mention in mentions if not mention.negated]
    check_room(turn.state.day, sum(1 + len(mention.parts) for mention in eaten))
    items = [_add(turn, mention, occasion, dish) for mention in eaten]
    refused = [extra for mention in mentions if mention.negated and (extra := extra_named(mention))]
    for item in items:
        item.extras_settled += tuple(refused)
    return items


def add_told(
    turn: Turn, foods: Sequence[Told], occasion: Occasion | None, dish: Item | None = None, *, is_answered: bool = False
) -> list[Item]:
    """Adds the foods that she ate. A denied milk, sugar or oil is noted, so that it is not asked about.

    Beside a known food, or in a message that `is_answered` without them, unknown words wait for the read-back.
    """
    hers = [told for told in foods if told.may_be_eaten]
    denied = [replace(told.mention, negated=True) for told in foods if told.stance in ("without", "denied")]
    items = add_mentions(turn, [*(replace(told.mention, negated=False) for told in hers), *denied], occasion, dish)
    has_known = any(told.mention.status == "sure" and told.stance != "without" for told in foods)
    for told, item in zip(hers, items, strict=True):
        is_beside = has_known or (is_answered and not told.clause.has("eat", "only", "except", "but"))
        is_unknown = item.food is None and not item.words.isdecimal()
        if is_beside and is_unknown and (not item.candidates or _is_talk(turn, told)):
            item.food, item.basis, item.stray = FoodFacts(name=item.words), "unplaced", True
        elif told.stance == "doubtful" and told.mention.status == "sure":
            item.doubt = "eaten"
    return items


def is_told_at(turn: Turn, mention: Mention, occasion: Occasion | None, besides: Item | None = None) -> bool:
    """Whether that meal has the food already. Amounts are asked for the whole day, so naming it again adds nothing."""
    best = mention.candidates[0] if mention.status == "sure" else None

    def is_it(item: Item) -> bool:
        # Two names of one dish are one food, but a chicken biryani is no mutton biryani.
        is_plain = not item.has_tag("head") and (not item.is_dish or _is_only_a_name(mention))
        has_its_id = bool(best and item.food and item.food.id == best.food.id and best.group in (None, item.group))
        return singular(item.words) == singular(mention.words) or (is_plain and has_its_id)

    return any(is_it(item) for item in turn.state.day.at(occasion) if item is not besides and not item.stray)


def _is_only_a_name(mention: Mention) -> bool:
    core = mention.candidates[0].food.core if mention.candidates else ()
    return mention.name_only and all(each.food.id in core for part in mention.parts for each in part.candidates[:1])


def is_guess(turn: Turn, mention: Mention) -> bool:
    """Whether the mention's words hold no name that we know, but at most look like one."""
    return mention.status != "sure" and not any(_holds_name(turn, mention.words, c.food) for c in mention.candidates)


def _holds_name(turn: Turn, words: str, food: Food) -> bool:
    return any(holds_words(words, name.text) for name in food.every_name(turn.state.language))


def _is_talk(turn: Turn, told: Told) -> bool:
    """Whether a guessed food stands in talk about something else: "biznes was slow", "from the drawer"."""
    clause = told.clause
    is_where = any(token.has("place") for token in clause.before(told.token).tokens[-3:])
    has_no_meal = not (clause.has_sure_food or clause.has("eat", "forgot"))
    return is_guess(turn, told.mention) and (is_where or (has_no_meal and clause.has("was", "me", "other", "then")))


def add_food(turn: Turn, food: Food, occasion: Occasion | None, dish: Item | None, basis: Basis = "chosen") -> Item:
    """Adds a catalogue food that she ticked rather than typed."""
    item = turn.state.day.add(food.name(turn.state.language), occasion, dish.id if dish else None)
    group = NOT_SCORED if "seasoning" in food.tags else food.group
    settle(turn, item, facts_of(turn, Candidate(food, group, food.probes)), basis)
    return item


def settle(turn: Turn, item: Item, facts: FoodFacts, basis: Basis) -> None:
    facts = _as_first_listed(turn.state.day, facts)
    item.food, item.basis, item.candidates, item.kind = facts, basis, (), None
    if facts.fried == "packaged" and item.source != "home" and item.frying != "no":
        item.frying = "bought"
    elif facts.fried in ("usually", "packaged") and item.frying in (None, "possible"):
        item.frying = "deep"
    if item.frying == "deep" and item.source:
        item.frying = item.source
    item.stray = False
    if facts.dish:
        if not item.parts_known:
            _add_parts_in_name(turn, item)
        _assume_core(turn, item)


def _as_first_listed(day: Day, facts: FoodFacts) -> FoodFacts:
    """The facts that a food first had in this interview, if the catalogue has been edited since."""
    same = (item.food for item in day.foods if item.food and facts.id and item.food.id == facts.id)
    return next((food for food in same if food.listed_as not in (None, facts.listed_as)), facts)


def _means_another(earlier: Item, mention: Mention, dish: Item | None) -> bool:
    """Whether an edited catalogue takes these words for another food than it did earlier in the interview."""
    first = earlier.food.id if earlier.food else None
    # Among ingredients, a word may rightly mean another food than on its own.
    is_comparable = first is None or (dish is None and earlier.dish_id is None)
    return is_comparable and first != mention.candidates[0].food.id


def usual_ingredients(turn: Turn, dish: Item) -> list[Food]:
    """The dish's usual ingredients that are not yet known to be in it."""
    foods = turn.context.catalogue.foods
    entry = turn.entry_of(dish)
    parts = turn.state.day.parts(dish)
    usual = [foods[key] for key in entry.ingredients if key in foods] if entry else []
    core = turn.context.catalogue.core_of(entry) if entry else ()
    # A food in the dish's name takes the place of a core one of its group: a dal of mung beans has no lentils.
    in_name = [part for part in parts if holds_words(dish.words, part.words) and turn.entry_of(part) not in core]
    replaced = [food for food in core if any(part.group == food.group != NOT_SCORED for part in in_name if part.group)]
    return [food for food in usual if food not in replaced and not any(_covers(turn, part, food) for part in parts)]


def _covers(turn: Turn, part: Item, food: Food) -> bool:
    """Whether her ingredient is this one of the recipe: her salmon is its fish, but "coconut milk" is not its milk."""
    if part.food and part.food.id == food.id:
        return True
    is_alike = part.group in Candidate.of(food).groups
    is_general = "head" in food.tags and food.group is not None and food.group != NOT_SCORED
    return is_alike and (is_general or holds_words(part.words, food.name(turn.state.language)))


def main_ingredients(turn: Turn, dish: Item) -> list[Food]:
    """The first two ingredients of the recipe, which make the dish what it is."""
    foods = turn.context.catalogue.foods
    entry = turn.entry_of(dish)
    return [foods[key] for key in entry.ingredients[:2] if key in foods] if entry else []


def _add_parts_in_name(turn: Turn, dish: Item) -> None:
    """Adds the ingredients in a dish's name, since she would not think to tick the chicken in a chicken curry."""
    named = [part.words for part in turn.state.day.parts(dish)]
    implied = _foods_implied(turn, dish) & {food.id for food in main_ingredients(turn, dish)}
    for food in usual_ingredients(turn, dish):
        language = turn.state.language
        names = [n.text for n in food.every_name(language) if n.language in (language, "en") and not n.countries]
        in_name = [name for name in names if holds_words(dish.words, name) and not holds_words(name, dish.words)]
        is_named = any(holds_words(words, name) for words in named for name in names)
        if (in_name or food.id in implied) and not is_named:
            add_food(turn, food, dish.occasion, dish, "matched" if in_name else "assumed")


def _assume_core(turn: Turn, dish: Item) -> None:
    """Adds what a dish always holds, such as a pizza's base. If the rest is not scored, nothing is left to ask."""
    day, catalogue = turn.state.day, turn.context.catalogue
    entry = turn.entry_of(dish)
    core = catalogue.core_of(entry) if entry else ()
    for food in (food for food in usual_ingredients(turn, dish) if food in core and food.id not in dish.left_out):
        if not any(stands_for(turn, part, food) for part in day.parts(dish) if part.basis != "assumed"):
            add_food(turn, food, dish.occasion, dish, "assumed")
    others = (food for food in usual_ingredients(turn, dish) if "seasoning" not in food.tags)
    if core and not dish.has_tag("head") and all(food.group in (NOT_SCORED, OIL) for food in others):
        dish.parts_known = True


def stands_for(turn: Turn, part: Item, core: Food) -> bool:
    """Whether an ingredient that she named is her own kind of a core one: "brown rice" for rice."""
    if part.food is None:
        return False
    if part.food.id == core.id:
        return True
    return part.group in Candidate.of(core).groups and (bool(core.probes) or _holds_name(turn, part.words, core))


def _foods_implied(turn: Turn, dish: Item) -> set[str]:
    """What each word of a longer name stands for by itself: lentils and rice in "dal chawal"."""
    words = dish.words.split()
    mentions = [mention for word in words for mention in turn.read_foods(word)] if len(words) > 1 else []
    foods = [mention.candidates[0].food for mention in mentions if mention.status == "sure"]
    # The word for the dish itself tells only its core: a "potato korma" need not hold the usual chicken.
    foods = [food for food in foods if not (dish.food and food.id == dish.food.id)]
    return {(food.ingredients or (food.id,))[0] for food in foods if "vague" not in food.tags} - _SAUCE_BASES


def _add(turn: Turn, mention: Mention, occasion: Occasion | None, dish: Item | None) -> Item:
    day = turn.state.day
    known = (item for item in day.foods if item.food and not item.stray)
    earlier = next((item for item in known if words_of(item.words) == words_of(mention.words)), None)
    item = day.add(mention.words, occasion, dish.id if dish else None)
    if mention.amount:
        item.amount_words, item.grams, item.ml = mention.amount.words, mention.amount.grams, mention.amount.ml
    item.parts_known = mention.parts_listed
    set_cooking(item, mention)
    add_mentions(turn, mention.parts, occasion, item)
    item.left_out = tuple(c.food.id for part in mention.parts if part.negated for c in part.candidates)
    if dish and mention.status == "sure" and mention.candidates[0].food.dish:
        _settle_dish_within_dish(turn, item, mention)
    elif mention.status == "sure" and not (earlier and _means_another(earlier, mention, dish)):
        best = mention.candidates[0]
        # A word in another script is never taken for a name that it only looks like.
        item.exact = mention.group_only or not is_latin(mention.words) or _holds_name(turn, mention.words, best.food)
        settle(turn, item, facts_of(turn, best, mention.words), "group_only" if mention.group_only else "matched")
    elif earlier and earlier.food and not (dish and earlier.is_dish):
        # She has already said what this word means.
        item.exact = earlier.exact
        settle(turn, item, earlier.food, earlier.basis)
    else:
        item.candidates = _offers_for(turn, mention)
    return item


def set_cooking(item: Item, mention: Mention) -> None:
    item.source = mention.source or item.source
    if mention.cooking:
        item.frying = "deep" if mention.cooking == "deep_fried" else "possible" if mention.cooking == "fried" else "no"


def _settle_dish_within_dish(turn: Turn, item: Item, mention: Mention) -> None:
    """Settles a dish's name among ingredients, where "chili" is the pepper and the "dal" in dal is its lentils."""
    day, foods, best = turn.state.day, turn.context.catalogue.foods, mention.candidates[0]
    anywhere = turn.context.matcher.read(mention.words, turn.state.language)
    outer = day.items[item.dish_id or 0]
    main = next((food for food in main_ingredients(turn, outer)[:1] if food.id not in _SAUCE_BASES), None)
    if len(anywhere) == 1 and anywhere[0].status == "sure" and not anywhere[0].candidates[0].food.dish:
        settle(turn, item, facts_of(turn, anywhere[0].candidates[0], mention.words), "matched")
    elif main and outer.food and outer.food.id == best.food.id and not outer.has_tag("vague"):
        item.exact = False
        settle(turn, item, facts_of(turn, Candidate.of(main)), "assumed")
    elif not mention.parts and (outer.dish_id or (outer.food and outer.food.id == best.food.id)):
        usual = (foods[key] for key in best.food.ingredients if key in foods)
        item.candidates = _offers_for(turn, replace(mention, candidates=tuple(Candidate.of(f) for f in usual)))
    else:
        item.parts_known = item.parts_known or bool(outer.dish_id or best.food.core)
        settle(turn, item, facts_of(turn, best, mention.words), "matched")


def extra_named(mention: Mention) -> Extra | None:
    if mention.status != "sure":
        return None
    best = mention.candidates[0]
    if "sweetener" in best.food.tags:
        return "sugar"
    return "milk" if best.food.id == "milk" or best.food.dqq == _DQQ_MILK else "oil" if best.group == OIL else None
