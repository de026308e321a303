"""What each clause says of its foods. A food is eaten only if its clause says so, or is a plain list."""

from collections.abc import Sequence

from dialogues.reading.clauses import Clause
from dialogues.reading.cues import WEEKDAYS
from dialogues.reading.stances.afterthoughts import refer_back
from dialogues.reading.stances.corrections import correction, put_right
from dialogues.reading.stances.eaters import continued, goes_on_about_others, whose, without_verb
from dialogues.reading.stances.other_senses import has_unknown_subject, is_aside, is_proper_name, is_unexplained
from dialogues.reading.stances.stance import Stance
from dialogues.reading.tokens import Token


def stances_of(clauses: Sequence[Clause], text: str, weekday: str | None) -> dict[Token, Stance]:
    """`weekday` is that of the day being recalled. Any other is another day."""
    other_days = ("other_day", *(day for day in WEEKDAYS if day != weekday))
    if any(clause.has("this_day") and not clause.has("today") for clause in clauses):
        other_days += ("today",)
    stances: dict[Token, Stance] = {}
    for at, clause in enumerate(clauses):
        earlier, later = clauses[:at], clauses[at + 1 :]
        for food in clause.foods:
            if clause.is_question and clause.has("disputes") and food.is_sure_food:
                # "Who said beef?"
                stances[food] = "denied"
            elif is_aside(clause, food, text):
                stances[food] = "aside"
            else:
                stances[food] = (
                    correction(clause, food, earlier, later)
                    or goes_on_about_others(clause, earlier)
                    or whose(clause, food, other_days, later)
                    or continued(clause, earlier, stances)
                    or without_verb(clause, food, clauses)
                )
                if stances[food] == "eaten" and (
                    food.has("in_doubt")
                    or is_unexplained(clause, food)
                    or has_unknown_subject(clause, later)
                    or is_proper_name(clause, food, text)
                ):
                    stances[food] = "doubtful"
        if not clause.foods and earlier:
            refer_back(clause, earlier, other_days, stances)
    put_right(clauses, stances)
    # People who are asked about yesterday say "this morning" by a slip as often as they mean it.
    for clause in (clause for clause in clauses if weekday and clause.has("today")):
        stances |= {food: "doubtful" for food in clause.foods if stances[food] == "eaten"}
    return stances
