"""Foods that a message takes back, replaces or denies."""

from collections.abc import Sequence

from dialogues.reading.clauses import Clause
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.phrases import singular
from dialogues.reading.stances import Stance
from dialogues.reading.tokens import Token


def corrected_stance(clause: Clause, food: Token, earlier: Sequence[Clause], later: Sequence[Clause]) -> Stance | None:
    before, after = clause.before(food), clause.after(food)
    if before.has("not") and before.has("remove") and before.tokens[-1].has("forgot"):
        # A denied removal leaves the food as an addition: "don't remove anything just add kale".
        return "eaten"
    if clause.has("remove", "wrong") and not (before.has("wrong") and before.has("eat", "it_was")):
        return "denied" if before.has("no") and not before.has("remove") else "removed"
    if before.has("said") and any(each.has("but", "it_was", "meant", "should_be", "not") for each in later[:1]):
        return "removed" if later[0].has("but", "it_was", "meant", "should_be") else "eaten"
    if before.has("swap") and (len(clause.foods) > 1 or not before.has("swap_for")):
        links = [token for token in clause.after(clause.foods[0]).tokens if token.has("swap_for", "forgot")]
        is_old = links[0] in after.tokens if links else food is clause.foods[0]
        return "removed" if is_old and (len(clause.foods) > 1 or links) else "eaten"
    is_dish = food.is_sure_food and food.foods[0].candidates[0].food.dish
    if _is_linked_to_another(clause, food, is_dish=is_dish):
        return "removed"
    if (_is_said_to_be_another(clause, later) and not is_dish) or _is_put_right(clause, later):
        return "removed"
    if clause.has("except"):
        # "Nothing except tea" is tea, and "all good except the tea" is not.
        is_turned = bool(earlier) and earlier[-1].has("no", "nothing") and not earlier[-1].has("yes", "done")
        return None if is_turned else "denied"
    return _denial(clause, food)


def _is_named_again(food: Token, other: Token) -> bool:
    return singular(food.foods[0].words) == singular(other.foods[0].words)


def _is_linked_to_another(clause: Clause, food: Token, *, is_dish: bool) -> bool:
    """Whether the food's own clause replaces it: "the chicken was fish", "chicken should be fish"."""
    after = clause.after(food)
    if food is not clause.foods[0] or not after.foods or _is_named_again(food, after.foods[0]):
        return False
    between = after.before(after.foods[0])
    link = next((token for token in between.tokens if token.has("should_be", "was")), None)
    # "The milk was 2 spoons of powder" tells how much, and "the egg was with the rice" when.
    if link is None or link.has("was_of") or between.has("number", "with", "place", *MEAL_NAMES):
        return False
    return link.has("should_be") or not (is_dish or between.has("no"))


def _is_said_to_be_another(clause: Clause, later: Sequence[Clause]) -> bool:
    """Whether the next clause replaces this food: "the chicken, it was fish"."""
    is_topic = [bool(token.has("the")) for token in clause.tokens] == [True, False]
    rest = later[0] if is_topic and later and later[0].sentence == clause.sentence else None
    return rest is not None and rest.tokens[0].has("it_was") and rest.has_sure_food and not rest.has("with")


def _is_put_right(clause: Clause, later: Sequence[Clause]) -> bool:
    """Whether the next clause gives the right food for this one, whatever is said of it: "coke, should be tea"."""
    rest = later[0] if later and len(clause.foods) == 1 else None
    return rest is not None and rest.tokens[0].has("should_be") and rest.has_sure_food and not clause.has("no")


def _denial(clause: Clause, food: Token) -> Stance | None:
    before, after = clause.before(food), clause.after(food)
    answers = [next(iter(clause.after(each).tokens), each) for each in clause.foods]
    if clause.tokens[0].foods and len(answers) > 1 and all(answer.has("yes", "no") for answer in answers):
        # Each food has its own yes or no after it: "beef no chicken yes".
        return "denied" if after.tokens[0].has("no") else "eaten"
    denials = [token for token in before.tokens if token.has("no")]
    if denials:
        since, lead = before.after(denials[-1]), clause.leading_to(food)
        covers_list = denials[-1].has("eat") or since.has("eat", "provide") or denials[-1].has("instead")
        is_answer = since.has("me", "it_was", "also", "forgot", *MEAL_NAMES) and not denials[-1].has("not")
        is_turned = since.has("only", "forgot", "should_be") or (denials[-1].has("instead") and since.has("eat"))
        is_next = not since.foods or bool(lead and lead.has("or")) or (covers_list and since.has("and"))
        # "Not much rice" denies only the amount.
        if is_next and not (is_answer or is_turned or since.has(*MEAL_NAMES) or since.starts_with("degree")):
            if denials[-1].has("not") and since.has("unknown") and not since.has("eat", "provide"):
                # The "not" may belong to an unknown verb: "couldn't refuse a doughnut".
                return "doubtful"
            return "denied" if denials[-1].has("not") or covers_list else "without"
    # The matcher knows that "without milk and sugar" denies both, and that "no sugar and bread" does not.
    is_second = bool(denials) and before.tokens[-1].has("and") and not denials[-1].has("not")
    if food.foods[0].negated and (is_second or not denials) and not before.has("forgot"):
        return "without"
    return "denied" if not after.foods and _ends_in_denial(after) else None


def _ends_in_denial(words: Clause) -> bool:
    """Whether the words after a food deny it: they do in "carrots no", but not in "eggs not fried"."""
    denials = [token for token in words.tokens if token.has("no")]
    if not denials:
        return False
    rest = words.after(denials[0])
    if rest.has("number", "count_word", "ingredient", "degree", "nothing", "done", "sorry", *MEAL_NAMES):
        return False
    return rest.starts_with("eat") or not any(token.is_other_word for token in rest.tokens)


def apply_self_corrections(clauses: Sequence[Clause], stances: dict[Token, Stance]) -> None:
    """Applies corrections within one message: "mango, sorry I mean guava", "chicken and rice, no not chicken"."""
    tokens = [token for clause in clauses for token in clause.tokens]
    for at, food in enumerate(tokens):
        eaten = [token for token in tokens[:at] if stances.get(token) in ("eaten", "doubtful")] if food.foods else []
        if not eaten:
            continue
        same = [token for token in eaten if _is_named_again(token, food)]
        since = Clause(0, tokens[max(i for i, token in enumerate(tokens[:at]) if token.foods) + 1 : at])
        if stances[food] in ("denied", "removed") and same:
            stances[same[-1]] = stances[food] = "aside"
        elif any(stances.get(t) == "denied" and any(_is_named_again(t, e) for e in eaten) for t in tokens[at:]):
            # She goes on to say which one was wrong.
            continue
        elif stances[food] == "eaten" and _is_other_kind(eaten[-1], food, tokens[at + 1 :]):
            stances[eaten[-1]] = "not_hers"
        elif stances[food] == "eaten" and eaten[-1].span > _last_denied(tokens[:at], stances) and _takes_back(since):
            old, new = (next(c.foods for c in clauses if token in c.tokens) for token in (eaten[-1], food))
            is_retold = len(old) == len(new) > 1 and any(map(_is_named_again, old, new))
            if old != new and is_retold and all(stances[token] == "eaten" for token in new):
                # A retelling replaces all of the first telling: "cheese on toast, I mean egg on toast".
                stances |= dict.fromkeys(old, "aside")
                continue
            if len(eaten) > 1 and _is_named_again(eaten[-1], food):
                # A correction that is said twice counts once: "Pears. Peas! I meant peas".
                stances[eaten.pop()] = "aside"
            alike = [token for token in eaten if _groups(token) & _groups(food)]
            stances[(alike or eaten)[-1]] = "not_hers"


def _is_other_kind(earlier: Token, food: Token, rest: Sequence[Token]) -> bool:
    """Whether a food corrects the kind of the one before: "white bread, brown bread actually"."""
    words, earlier_words = (set(singular(token.foods[0].words).split()) for token in (food, earlier))
    return bool(rest) and rest[0].has("sorry") and not words.isdisjoint(earlier_words)


def _last_denied(tokens: Sequence[Token], stances: dict[Token, Stance]) -> tuple[int, int]:
    denied = (token for token in tokens if stances.get(token) not in (None, "eaten", "doubtful"))
    return max((token.span for token in denied), default=(-1, -1))


def _takes_back(between: Clause) -> bool:
    if between.has("also", "forgot", "and", "with", *MEAL_NAMES):
        return False
    is_plain = not any(token.has("unknown", "excuse", "for") for token in between.tokens)
    return between.has("meant") or (
        is_plain and between.has("sorry", "no", "wrong") and not between.has("degree", "nothing")
    )


def _groups(food: Token) -> set[str]:
    return {group for candidate in food.foods[0].candidates[:1] for group in candidate.groups}
