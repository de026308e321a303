"""Which meal each food belongs to: "breakfast: tea", "tea for breakfast", but not "tea while making dinner"."""

from collections.abc import Mapping, Sequence
from typing import Final

from dialogues.reading.clauses import Clause
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.tokens import Token
from dialogues.recall.day import OCCASIONS, Occasion

# The occasions that each name can mean.
_OCCASIONS: Final[Mapping[str, tuple[Occasion, ...]]] = {
    **{occasion: (occasion,) for occasion in OCCASIONS},
    "morning": ("breakfast", "morning_snack"),
    "evening": ("dinner", "evening_snack"),
    "snack": ("morning_snack", "afternoon_snack", "evening_snack"),
}
_WORDS_AFTER_LEAD = 3


def occasions_of(name: Token) -> tuple[Occasion, ...]:
    return next(occasions for cue, occasions in _OCCASIONS.items() if name.has(cue))


def meals_named(clauses: Sequence[Clause], current: Occasion | None) -> dict[Token, Occasion]:
    """The occasion that each meal name means. A loose one, such as "snack", is the next that fits in the day."""
    meant, earliest = {}, OCCASIONS.index(current) if current else 0
    for clause in clauses:
        for token in clause.tokens:
            if token.has(*MEAL_NAMES) and _names_a_meal(clause, token) and not _greets(token, clauses):
                occasions = occasions_of(token)
                meant[token] = next((o for o in occasions if OCCASIONS.index(o) >= earliest), occasions[-1])
                earliest = OCCASIONS.index(meant[token]) + 1
    return meant


def _greets(name: Token, clauses: Sequence[Clause]) -> bool:
    """Whether a meal's name is a greeting: it is in "Evening! I had tea", but not in "evening, tea"."""
    first, *later = clauses
    if not (name.has("greeting") and name is first.tokens[0] and later) or any(c.has(*MEAL_NAMES) for c in later):
        return False
    is_alone = all(token.has("polite") for token in first.tokens[1:])
    return is_alone and (later[0].sentence > first.sentence or len(first.tokens) > 1)


def _names_a_meal(clause: Clause, name: Token) -> bool:
    before, after = clause.before(name), clause.after(name)
    if after.starts_with("colon"):
        return True
    lead = clause.leading_to(name)
    recent = [t for t in before.tokens if not (t.has("the") or before.after(t).foods)][-_WORDS_AFTER_LEAD:]
    has_lead = any(token.has("meal_lead") for token in before.tokens[-2:])
    if clause.is_question or (lead and lead.has("not") and not lead.has("eat")):
        return False
    if not has_lead and any(token.has("not_meal_lead", "leftovers") for token in recent):
        return False
    if name.has("snack") and not has_lead:
        return False
    if clause.foods:
        # No meal is named in "lunch box", "night shift" or "tea making dinner".
        return not after.starts_with("unknown") and not (lead and lead.has("provide", "other"))
    if clause.has("sorry") and any(token.is_other_word for token in clause.tokens):
        # An apology names no meal: "sorry for replying at night".
        return False
    is_other_talk = clause.has("unknown", "provide", "not_eaten", "other", "other_day", "today")
    return not is_other_talk or clause.has("nothing", "unsure")


def meal_of(token: Token, clauses: Sequence[Clause], meals: Mapping[Token, Occasion]) -> tuple[Occasion, ...]:
    """The occasions that the message gives a food: several in "rice for lunch and dinner", or none."""
    if not meals:
        return ()
    at = next(at for at, clause in enumerate(clauses) if token in clause.tokens)
    clause = clauses[at]
    runs = _runs(clause, meals)
    if runs and _names_follow(clause, meals):
        return _meant(next((run for run in runs if run[0].span > token.span), runs[-1]), meals)
    if leading := [run for run in runs if run[0].span <= token.span]:
        return _meant(leading[-1], meals)
    if runs and clause.before(runs[0][0]).has("meal_lead") and clause.after(runs[0][-1]).starts_with("and", "with"):
        # A food joined on after a meal's name shares that meal: "two guavas in the afternoon and some nuts".
        return _meant(runs[0], meals)
    earlier = next((each for each in reversed(clauses[:at]) if _runs(each, meals)), None)
    if earlier and not _names_follow(earlier, meals) and not _is_told_empty(earlier):
        return _meant(_runs(earlier, meals)[-1], meals)
    later = next((each for each in clauses[at + 1 :] if _runs(each, meals)), None)
    if later and later.sentence == clause.sentence and not runs:
        is_bare = not later.foods and later is clauses[-1] and not _is_told_empty(later) and not later.has("then")
        if is_bare or (_names_follow(later, meals) and later.after_comma and not later.has("eat")):
            return _meant(_runs(later, meals)[0], meals)
    if earlier and earlier.sentence == clause.sentence and earlier.foods and not clause.has("then"):
        return _meant(_runs(earlier, meals)[-1], meals)
    return ()


def _is_told_empty(clause: Clause) -> bool:
    return not clause.foods and clause.has("no", "nothing", "unsure")


def _runs(clause: Clause, meals: Mapping[Token, Occasion]) -> list[list[Token]]:
    """The meal names of a clause, grouped where only "and" or "or" stands between them."""
    runs: list[list[Token]] = []
    for name in (token for token in clause.tokens if token in meals):
        between = clause.after(runs[-1][-1]).before(name) if runs else None
        if between and between.has("and", "or") and not between.foods and not between.has("nothing", "no"):
            runs[-1].append(name)
        else:
            runs.append([name])
    return runs


def _names_follow(clause: Clause, meals: Mapping[Token, Occasion]) -> bool:
    """Whether the clause names each meal after its foods, as "tea for breakfast" does."""
    empty = ("nothing", "unsure") if clause.foods else ("nothing", "unsure", "no")
    told = [token for token in clause.tokens if token in meals or token.foods or token.has(*empty)]
    return told[0] not in meals and told[-1] in meals and not clause.has("colon")


def _meant(names: Sequence[Token], meals: Mapping[Token, Occasion]) -> tuple[Occasion, ...]:
    return tuple(dict.fromkeys(meals[name] for name in names))
