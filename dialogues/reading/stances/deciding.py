"""What each clause says of its foods. A food is eaten only if its clause says so, or is a plain list."""

from collections.abc import Sequence

from dialogues.reading.clauses import Clause
from dialogues.reading.cues import MEAL_NAMES, WEEKDAYS
from dialogues.reading.stances import Stance
from dialogues.reading.stances.corrections import apply_self_corrections, corrected_stance
from dialogues.reading.stances.eaters import (
    goes_on_about_others,
    is_eaten_by_others,
    is_for_others,
    stance_by_eater,
    stance_in_list,
    stance_without_verb,
)
from dialogues.reading.stances.other_senses import has_unknown_subject, is_aside, is_proper_name, is_unexplained
from dialogues.reading.tokens import Token


def stances_of(clauses: Sequence[Clause], text: str, weekday: str | None) -> dict[Token, Stance]:
    """The stance of each food. `weekday` is that of the day being recalled, so any other is another day."""
    other_days = ("other_day", *(day for day in WEEKDAYS if day != weekday))
    if any(clause.has("this_day") and not clause.has("today") for clause in clauses):
        other_days += ("today",)
    stances: dict[Token, Stance] = {}
    for at, clause in enumerate(clauses):
        earlier, later = clauses[:at], clauses[at + 1 :]
        for food in clause.foods:
            if clause.is_question and clause.has("disputes") and food.is_sure_food:
                # A question that disputes a food denies it: "Who said beef?"
                stances[food] = "denied"
            elif is_aside(clause, food, text):
                stances[food] = "aside"
            else:
                stances[food] = (
                    corrected_stance(clause, food, earlier, later)
                    or goes_on_about_others(clause, earlier)
                    or stance_by_eater(clause, food, other_days, later)
                    or stance_in_list(clause, earlier, stances)
                    or stance_without_verb(clause, food, clauses)
                )
                if stances[food] == "eaten" and (
                    food.has("in_doubt")
                    or is_unexplained(clause, food)
                    or has_unknown_subject(clause, later)
                    or is_proper_name(clause, food, text)
                ):
                    stances[food] = "doubtful"
        if not clause.foods and earlier:
            _refer_back(clause, earlier, other_days, stances)
    apply_self_corrections(clauses, stances)
    # People who are asked about yesterday say "this morning" by a slip as often as they mean it.
    for clause in (clause for clause in clauses if weekday and clause.has("today")):
        stances |= {food: "doubtful" for food in clause.foods if stances[food] == "eaten"}
    return stances


def _refer_back(
    clause: Clause, earlier: Sequence[Clause], other_days: Sequence[str], stances: dict[Token, Stance]
) -> None:
    """Applies a clause with no food to the last foods named: "but I didn't eat any", "and so did I"."""
    subject = next((each for each in reversed(earlier[-3:]) if each.foods), None)
    is_about_more = clause.has("degree", "done", "nothing_more", *MEAL_NAMES)
    if subject is None or clause.is_question or is_about_more or (clause.has("number") and clause.has("no")):
        return
    is_certain = subject.has("eat") and not is_eaten_by_others(subject)
    if subject.has("no") and clause.has("but") and clause.has("me", "this_day") and not clause.has("no", "excuse"):
        # A "but I did" puts the denial in doubt: "I don't usually eat eggs, but yesterday I did".
        stances |= {food: "doubtful" for food in subject.foods if stances[food] == "denied"}
    new = _said_of_it(clause, other_days, subject)
    if is_certain and new not in (None, "eaten", "removed") and not clause.has("not_mine"):
        # "I had eggs, and so did my son" leaves the eggs, but "I had eggs but didn't eat them" does not.
        new = "doubtful" if clause.has("it") and new == "denied" else None
    if new:
        stances |= {food: new for food in subject.foods if stances[food] in ("eaten", "doubtful", "not_hers")}


def _said_of_it(clause: Clause, other_days: Sequence[str], subject: Clause) -> Stance | None:
    if clause.has("remove") or (clause.has("wrong") and clause.has("it", "was")):
        return "removed"
    if is_eaten_by_others(clause):
        return None if clause.has("no", "also", "same") else "not_hers"
    if all(token.has("not_mine", "polite") for token in clause.tokens) and clause.has("not_mine"):
        return "not_hers"
    if clause.has("no") and clause.has("eat"):
        return "denied"
    if clause.has("gone") or (clause.has("it", "it_was") and clause.has(*other_days)):
        return "not_hers"
    if clause.has("not_eaten") and (clause.has("it", "it_was") or not subject.has("eat")):
        # Such a verb may or may not rule out eating: "I sold them", but also "I love them".
        return "not_hers" if clause.has("other") else "doubtful"
    # The food is someone else's in "it was my son's", but not in "it was my son's birthday".
    if clause.has("it", "it_was") and is_for_others(clause) and not clause.tokens[-1].is_other_word:
        return "not_hers"
    if clause.has("me_too") or (clause.has("eat") and not clause.has("nothing", "not_eaten", "excuse")):
        return None if subject.has(*other_days) or any(t.has("unknown") for t in clause.tokens) else "eaten"
    return None
