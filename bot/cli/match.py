"""`dietchat match`: the interview's own matcher, on messages from standard input."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated

import typer

from bot.cli.output import TerminalProgress, print_json
from bot.config.context import load_catalogue
from bot.config.places import named_country
from bot.config.settings import load_settings
from bot.config.wordings import load_wordings
from bot.errors import UserError
from bot.operations.storage import learned_catalogue
from catalog.catalogue import Catalogue
from catalog.matching.explanation import Stage
from catalog.matching.matcher import Matcher
from catalog.mention import Candidate, Mention, TooMuchTextError
from dialogues.reading.cues import Cues
from dialogues.reading.message import Told, read

_FEW_GROUPS = 4


def match(
    lang: Annotated[str, typer.Option(help="The language of the messages, such as en or fr.")] = "en",
    country: Annotated[str | None, typer.Option(help="Where they were typed, such as KE.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each message.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also show what each stage found, and the ids of the rules that fired.")
    ] = False,
) -> None:
    """Show the foods found in each line of standard input.

    Example: echo "2 chapo n ndengu, tea no sugar" | dietchat match --country KE
    """
    country = country and named_country(country)
    settings = load_settings()
    catalogue = learned_catalogue(settings, load_catalogue(settings), TerminalProgress())
    matcher = Matcher(catalogue)
    wordings, _ = load_wordings(settings.wording_dir)
    cues = Cues.of(wordings.get(lang.lower(), wordings["en"]), wordings["en"], country)
    find_foods = partial(matcher.match, language=lang, country=country)
    refused = []
    for number, line in enumerate(sys.stdin.buffer, start=1):
        message = line.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        try:
            foods, refusal = list(_eaten(read(message, cues, find_foods).eaten)), {}
            stages = matcher.explain(message, lang, country).stages if explain else []
        except TooMuchTextError as error:
            # The other lines are still answered, each on its own line of output.
            foods, stages, refusal = [], [], {"error": str(error)}
            refused.append(f"line {number}: {error}")
        if as_json:
            shown = {"stages": [asdict(stage) for stage in stages]} if explain else {}
            print_json({"foods": [_as_json(food, catalogue, lang) for food in foods], **shown, **refusal})
        elif not refusal:
            found = [_as_text(food, lang) for food in foods] or ["  no food"]
            typer.echo("\n".join((message, *map(_stage_as_text, stages), *found)))
    if refused:
        raise UserError(f"{'; '.join(refused)}. Send less at a time.")


def _eaten(foods: Iterable[Told]) -> Iterator[Mention]:
    """The foods and their parts. A food that the respondent may not have eaten gets the status "ask"."""
    for told in foods:
        is_doubtful = told.stance == "doubtful" and told.mention.status == "sure"
        yield replace(told.mention, status="ask") if is_doubtful else told.mention
        yield from _parts(told.mention)


def _parts(dish: Mention) -> Iterator[Mention]:
    for part in dish.parts:
        if not part.negated:
            yield part
            yield from _parts(part)


def _as_json(mention: Mention, catalogue: Catalogue, language: str) -> dict[str, object]:
    candidates = []
    for each in mention.candidates:
        groups = _groups(each, catalogue)
        dish = each.food.dish and not groups
        candidates.append({"id": each.food.id, "name": each.food.name(language), "dish": dish, "groups": groups})
    return {"words": mention.words, "status": mention.status, "candidates": candidates}


def _groups(candidate: Candidate, catalogue: Catalogue) -> tuple[str, ...]:
    """The groups still possible. A vague word such as "fruit" is not a mixed dish: it ends in one of a few groups."""
    if "vague" not in candidate.food.tags:
        return candidate.groups
    examples = (catalogue.foods[food_id] for food_id in candidate.food.ingredients if food_id in catalogue.foods)
    groups = tuple(dict.fromkeys(group for food in examples for group in Candidate.of(food).groups))
    return groups if len(groups) <= _FEW_GROUPS and "drink" not in candidate.food.tags else ()


def _as_text(mention: Mention, language: str) -> str:
    found = " | ".join(f"{each.food.name(language)} ({_scoring(each)})" for each in mention.candidates)
    return f"  {mention.status:<8}{mention.words}" + (f" -> {found}" if found else "")


def _stage_as_text(stage: Stage) -> str:
    lines = [f"  {stage.name:<14}{' | '.join(stage.results)}", *(f"  {'':<14}rule {rule}" for rule in stage.rules)]
    return "\n".join(lines)


def _scoring(candidate: Candidate) -> str:
    return "its parts are asked" if candidate.food.dish else " or ".join(candidate.groups) or "not scored"
