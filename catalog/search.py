"""Explaining to a programme how words are classified."""

from collections.abc import Iterable, Iterator

from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from catalog.mention import Candidate, Mention

_OUTCOMES = {
    "sure": "is recognised",
    "ask": "gets a menu of these foods",
    "unknown": "is not in the catalogue: the respondent would be asked what kind of food it is",
}


def find(catalogue: Catalogue, text: str, language: str, country: str | None) -> list[Mention]:
    """The foods that the interview would find in the text. A word with _ is taken for a food's id."""
    if "_" in text and (food := catalogue.foods.get(text.strip().lower())):
        return [Mention(text, (0, len(text)), "sure", (Candidate.of(food),))]
    return list(_with_parts(Matcher(catalogue).read(text, language, country)))


def as_facts(mention: Mention, language: str) -> dict[str, object]:
    candidates = [_facts(candidate, language) for candidate in mention.candidates]
    return {"words": mention.words, "status": mention.status, "candidates": candidates}


def as_text(mention: Mention, language: str) -> str:
    lines = [f"'{mention.words}' {_OUTCOMES[mention.status]}"]
    for candidate in mention.candidates:
        food = candidate.food
        details = {
            "group": "mixed dish" if food.dish else " or ".join(candidate.groups) or "not scored",
            "asks": "; ".join(f"?{p.id} ({', '.join(answer.id for answer in p.answers)})" for p in candidate.probes),
            "ingredients": ", ".join(food.ingredients),
            "always holds": ", ".join(food.core),
            "deep fried": "" if food.fried == "never" else food.fried,
            "DQQ group": food.dqq,
            "tags": ", ".join(sorted(food.tags)),
            "names": "; ".join(dict.fromkeys(name.text for name in food.every_name(language))),
        }
        lines.append(f"  {food.name(language)} (id: {food.id})")
        lines += (f"    {label:<13}{value}" for label, value in details.items() if value)
    return "\n".join(lines)


def _with_parts(mentions: Iterable[Mention]) -> Iterator[Mention]:
    for mention in mentions:
        if not mention.negated:
            yield mention
            yield from _with_parts(mention.parts)


def _facts(candidate: Candidate, language: str) -> dict[str, object]:
    food = candidate.food
    return {
        "id": food.id,
        "name": food.name(language),
        "dish": food.dish,
        "groups": candidate.groups,
        "probes": [probe.id for probe in candidate.probes],
        "ingredients": food.ingredients,
        "core": food.core,
        "fried": food.fried,
        "dqq": food.dqq,
        "tags": sorted(food.tags),
    }
