"""Who ate a food, and on which day, by its clause's subject and verb."""

from collections.abc import Sequence
from itertools import pairwise

from dialogues.reading.clauses import PEOPLE, VERBS, Clause
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.stances import Stance
from dialogues.reading.tokens import Token

# A brand or a shop may stand before a food in a plain list.
_MOST_UNKNOWN_WORDS = 2


def goes_on_about_others(clause: Clause, earlier: Sequence[Clause]) -> Stance | None:
    """Doubts the foods of a clause that may share someone else's subject: "my son had eggs and drank milk"."""
    is_joined = bool(earlier) and clause.tokens[0].has("and", "then") and not clause.has(*PEOPLE)
    return "doubtful" if is_joined and clause.has("eat") and is_eaten_by_others(earlier[-1]) else None


def stance_by_eater(clause: Clause, food: Token, other_days: Sequence[str], later: Sequence[Clause]) -> Stance | None:
    """The stance that a clause's subject, verb or day gives a food, or None if they give none."""
    before = clause.before(food)
    if any(token.has(*other_days) and not _is_source(clause, token) for token in clause.tokens):
        # Another day may be only when it was made: "chicken that I cooked the night before".
        return "not_hers" if clause.has("eat", "was", "not_eaten", "today") else "doubtful"
    if is_eaten_by_others(clause):
        return "not_hers"
    if before.has("not_eaten"):
        is_told_as_meal = clause.has("eat", "was") and clause.has(*MEAL_NAMES) and not later
        # A later verb of eating reopens it: "wanted pineapple all week and at last ate some".
        is_eaten_after_all = clause.after(food).has("eat")
        return "doubtful" if is_told_as_meal or is_eaten_after_all else "not_hers"
    after = clause.after(food)
    if before.has("unsure") and before.has("forgot") and after.has("place") and not after.has(*MEAL_NAMES):
        # "Forgot" with a place may mean left behind: "I forgot the banana at home".
        return "doubtful"
    verbs = [token for token in before.tokens if token.has("eat", "forgot", "provide")]
    if verbs and verbs[-1].has("eat", "forgot"):
        # A verb of eating may mean carrying to someone else: "took oranges to my aunt".
        return "doubtful" if is_for_others(after) and not after.has("not_mine", "with") else "eaten"
    # In "a pear out of the bowl", "out of" says only where it was.
    if is_for_others(clause) or any(token.has("gone") and not token.has("within") for token in after.tokens):
        return "not_hers"
    if any(token.has("not_eaten") and not token.has("within") for token in after.tokens):
        # Such a verb may or may not rule out eating: "the pears I sold", but also "a pear that kept me going".
        return "doubtful"
    if (clause.has("eat") and not verbs) or after.has("eat") or (clause.has("provide") and _is_for_her(clause)):
        return "eaten"
    if not clause.has("provide"):
        return None
    return "doubtful" if _is_for_someone(clause) else _provided(clause, later)


def _is_for_someone(clause: Clause) -> bool:
    """Whether the food is "for" someone, who may be any word that no list holds: "for the mourners"."""
    words = [token for token in clause.tokens if not token.has("the", "count_word")]
    return any(
        lead.has("for") and (token.is_other_word or token.foods or token.has("other"))
        for lead, token in pairwise(words)
    )


def _is_source(clause: Clause, token: Token) -> bool:
    """Whether a day says only where leftovers came from: "rice from Sunday" was eaten on the day recalled."""
    return clause.has("leftovers") or any(each.has("not_meal_lead") for each in clause.before(token).tokens[-2:])


def _subjects(clause: Clause) -> list[Token]:
    verb = next((token for token in clause.tokens if token.has(*VERBS) or token.foods), None)
    people = [token for token in ([*clause.before(verb).tokens, verb] if verb else clause.tokens) if token.has(*PEOPLE)]
    return [each for each in people if not ((lead := clause.leading_to(each)) and lead.has("with", "place", "for"))]


def is_eaten_by_others(clause: Clause) -> bool:
    subjects = _subjects(clause)
    return bool(subjects) and clause.has("eat") and not _includes_her(clause) and not clause.has("to_me")


def _includes_her(clause: Clause) -> bool:
    """Whether the respondent is among the eaters. "Not me" and "in front of me" leave her out."""
    return any(
        token.has(*VERBS)
        or clause.after(token).has(*VERBS)
        or not ((lead := clause.leading_to(token)) and lead.has("no", "not_meal_lead", "place"))
        for token in clause.tokens
        if token.has("me")
    )


def is_for_others(clause: Clause) -> bool:
    """Whether the food went only to others: "for my son" and "gave the baby", but not "for my son and me"."""
    for token in clause.tokens:
        lead = clause.leading_to(token) if token.has("other") and token not in _subjects(clause) else None
        if lead and lead.has("for", "provide", "was") and not clause.after(token).has("me", "to_me"):
            return True
    return clause.has("not_mine")


def _is_for_her(clause: Clause) -> bool:
    subjects = _subjects(clause)
    return clause.has("to_me") or any(token.has("me") and token not in subjects for token in clause.tokens)


def _provided(clause: Clause, later: Sequence[Clause]) -> Stance:
    """The stance of a food that was cooked or bought: eaten, unless later clauses suggest otherwise."""
    if later and not later[0].foods and later[0].has("other", "not_eaten") and not later[0].has("me", "excuse"):
        # Others may have eaten it all: "made pancakes, the kids finished them".
        return "doubtful"
    if later and later[0].has("but", "other") and later[0].has("provide") and later[0].foods:
        # Another food may have come instead: "ordered chicken but they brought pork".
        return "doubtful"
    meal = next((each for each in later if each.has("eat", "only") and (each.foods or each.has("nothing"))), None)
    if meal is None or meal.has("it", "it_was", "also") or is_eaten_by_others(meal) or meal.has(*MEAL_NAMES):
        return "eaten"
    if meal.has("but", "only", "nothing", "myself") or any(each.has("but") for each in later[: later.index(meal)]):
        return "not_hers"
    # Her own meal may be set against someone else's: "my friend ordered fish and I had lamb".
    is_set_against = any(token.has("other") for token in _subjects(clause)) and meal.has("me")
    return "eaten" if meal.tokens[0].has("and", "then") and not is_set_against else "doubtful"


def stance_in_list(clause: Clause, earlier: Sequence[Clause], stances: dict[Token, Stance]) -> Stance | None:
    """The stance of a food that continues a list after a comma. After someone else's food, it is doubtful."""
    is_bare = not clause.has(
        *PEOPLE, *VERBS, "only", "but", "then", "sorry", "meant", "should_be", "this_day", *MEAL_NAMES
    )
    if not (clause.after_comma and is_bare and earlier and earlier[-1].foods):
        return None
    last = stances[earlier[-1].foods[-1]]
    if last == "removed" and earlier[-1].has("remove"):
        return last
    return "doubtful" if last in ("not_hers", "doubtful") and not earlier[-1].has("gone") else None


def stance_without_verb(clause: Clause, food: Token, clauses: Sequence[Clause]) -> Stance:
    before = clause.before(food)
    if any(token.has("other") for token in _subjects(clause)) and not (_includes_her(clause) or clause.has("to_me")):
        is_set_against = any(each.foods and each.has("me", "only") for each in clauses)
        # In "2 pieces of friend chicken" the person is a typo.
        return "not_hers" if is_set_against and not before.has("number", "count_word") else "doubtful"
    if clause.has_question_mark:
        return "doubtful"
    if clause.has("only", "it_was", "also", "meant", *MEAL_NAMES):
        return "eaten"
    lead = clause.before(clause.foods[0])
    unknown = [token for token in lead.tokens if token.has("unknown")]
    # An unknown word before "my" or "the" is a verb: "dropped my toast".
    has_verb = bool(unknown) and lead.after(unknown[-1]).has("the")
    later = clauses[clauses.index(clause) + 1 :][:1]
    is_reason = any(each.has("then") and each.foods and each.sentence == clause.sentence for each in later)
    trailing = sum(token.has("unknown") for token in clause.after(food).tokens[:2])
    if (is_reason and clause.has("unknown", "other", "was")) or (lead.has("the") and trailing == 2):
        # The name may be a figure of speech or a brand: "they pay me peanuts so I had kale", "my apple watch says".
        return "doubtful"
    is_about_her = before.has("me") and (bool(unknown) or lead.has("was", "place", "excuse"))
    return "doubtful" if has_verb or is_about_her or len(unknown) > _MOST_UNKNOWN_WORDS else "eaten"
