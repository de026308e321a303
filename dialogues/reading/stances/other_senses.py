"""A food's name where it may be no food, or where a word that we cannot account for may turn the sense."""

from collections.abc import Sequence
from itertools import pairwise

from dialogues.reading.clauses import PEOPLE, VERBS, Clause
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.tokens import Token


def is_aside(clause: Clause, food: Token, text: str) -> bool:
    lead = clause.leading_to(food)
    if clause.is_question or (lead and lead.has("was_of") and clause.before(food).foods):
        return True
    is_from_or_to = lead is not None and lead.has("place") and lead.has("not_meal_lead", "for")
    if is_from_or_to and clause.has_other_word_after(food) and not clause.has("swap"):
        # The food is part of a place's name: "from the taco truck".
        return True
    if not food.is_sure_food and clause.has("excuse", "nothing", "no", "unsure") and not clause.has_sure_food:
        # "Fasting for Ramadhan" names no food, but "no mukimo" and "nothing just mukimo" do.
        return not (lead and lead.has("no", "only")) and not (clause.has("eat") and not clause.has("no", "nothing"))
    if lead and lead.has("within") and clause.has("remove", "not") and clause.before(food).foods:
        # "Remove the sugar in my tea" keeps the tea.
        return True
    if not food.is_sure_food and lead and lead.has("place") and not clause.has("eat"):
        return True
    is_where = _is_where(clause, food) and not clause.has("eat")
    if is_where and (clause.has("excuse") or clause.has_other_word_after(food)):
        # The food is part of a place's name: "driving to orange county", "at my aunt's chicken farm".
        return True
    before = clause.before(food)
    if not before.has("forgot") and any(a.has("not") and b.has("remove") for a, b in pairwise(clause.tokens)):
        # A denied removal changes nothing: "don't remove the rice".
        return True
    # A capital marks a place or a person: "in Turkey", "my cousin Apple".
    may_lead_a_name = lead is not None and lead.has("place", "other") and not lead.has("eat", *MEAL_NAMES)
    return may_lead_a_name and _has_capital(food, text)


def _has_capital(food: Token, text: str) -> bool:
    """Whether the food has a capital, in a message that is not all in title case or capitals."""
    return text[food.span[0]].isupper() and not (text.istitle() or text.isupper())


def _is_where(clause: Clause, food: Token) -> bool:
    """Whether the food stands where a place would: "back from turkey", but not "sugar in my tea"."""
    before = clause.before(food)
    lead = next((token for token in reversed(before.tokens) if not token.has("the", "other", "count_word")), None)
    if lead is None or not lead.has("place"):
        return False
    if clause.has("gave_me", "forgot", "remove", "swap", "move", "not", "ingredient"):
        return False
    is_first = food is clause.foods[0] and not before.has(*MEAL_NAMES)
    return is_first or before.tokens[-1].has("other")


def is_unexplained(clause: Clause, food: Token) -> bool:
    """Whether a word between the verb and its food may turn the sense: "tried peeling", "picked tea"."""
    lead = clause.before(clause.foods[0])
    verb = next((token for token in reversed(lead.tokens) if token.has("eat", "forgot", "only", "colon")), None)
    # With unknown words on both sides, the food may be part of a name: "typing on my Apple phone".
    has_words_around = clause.has_other_word_after(food) and lead.has("the")
    if has_words_around and not verb and not clause.has(*VERBS, *MEAL_NAMES) and lead.tokens[0].is_other_word:
        return True
    if _is_where(clause, food) or _is_what_something_was(clause):
        return True
    between = lead.after(verb) if verb else lead
    if between.has("with"):
        # After "with", an unknown verb raises no doubt: "topped it with cheese".
        return False
    is_adjective = verb is not None and [t.has("unknown_verb") for t in between.tokens[-1:]] == [True]
    return between.has("unknown_verb") and not is_adjective and not clause.after(food).has("eat", *MEAL_NAMES)


def is_proper_name(clause: Clause, food: Token, text: str) -> bool:
    """Whether a common food is written as a proper name: "my Orange line", unlike "my Weetabix"."""
    before, mention = clause.before(food), food.foods[0]
    is_common_noun = any(name.text == mention.words.lower() for each in mention.candidates for name in each.food.names)
    has_article = any(token.has("the") for token in before.tokens[-1:])
    return _has_capital(food, text) and is_common_noun and has_article and not before.has("eat")


def has_unknown_subject(clause: Clause, later: Sequence[Clause]) -> bool:
    """Whether an unknown word may be the person who ate: "Otieno had eggs, I had tea"."""
    verb = next((token for token in clause.tokens if token.has("eat")), None)
    subject = clause.leading_to(verb) if verb and not clause.has(*PEOPLE, *MEAL_NAMES) else None
    if subject is None or not (subject.is_other_word or subject.has("polite")):
        return False
    is_set_against = any(each.foods and each.has("me") and not each.has("then", "also") for each in later[:1])
    return is_set_against or (subject.is_other_word and subject is clause.tokens[0])


def _is_what_something_was(clause: Clause) -> bool:
    """Whether the food describes something that is no meal: "work was nuts", unlike "lunch was nuts"."""
    words = [token for token in clause.before(clause.foods[0]).tokens if not token.has("the", "then", "and", "but")]
    return len(words) == 2 and words[0].is_other_word and words[1].has("was") and not clause.has(*MEAL_NAMES)
