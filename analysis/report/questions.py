"""The section on the study's own questions. These are counts, with no weights."""

from collections.abc import Iterator, Mapping

import numpy as np

from analysis.arrays import MISSING, Bools
from analysis.report.content import Cell, Ratio, Section, Table
from analysis.report.interviews import Interviews
from analysis.report.population import FEWEST_SHOWN, groups_shown
from analysis.report.sources import Question
from analysis.report.words import Words


def questions_section(data: Interviews, words: Words) -> Section | None:
    tables = [table for each in data.sources.setting.questions if (table := _table(data, words, each)).rows]
    return Section(words("section.questions"), [words("question.about"), *tables]) if tables else None


def _table(data: Interviews, words: Words, question: Question) -> Table:
    asked = _asked(data, question)
    arms = dict(data.groupings["arm"].masks()) if "arm" in data.groupings else {}
    answers = list(_answers(data, words, question, asked))
    numbers = np.where(_gave(data, question, "number"), data.parts.column(question.group, "number", len(data)), np.nan)
    rounds = {words.round(name): rows for name, rows in data.rounds.masks()}
    rounds[words("question.no_round") if rounds else ""] = data.rounds.codes == MISSING
    rows: list[list[Cell]] = []
    for name, in_round in rounds.items():
        if not (whole := asked & in_round).any():
            continue
        groups = [whole, *(whole & arm for arm in arms.values())]
        shown = _shown(data, groups)
        rows.append([name, words("question.asked"), *(int(group.sum()) for group in groups)])
        if question.kind == "number":
            given = _shown(data, [group & ~np.isnan(numbers) for group in groups])
            for label, summary in (("mean", np.mean), ("median", np.median)):
                figures = (None if each is None else float(summary(numbers[each])) for each in given)
                rows.append([name, words(f"question.{label}"), *figures])
        for label, gave in answers:
            counts = (None if each is None else Ratio(int((each & gave).sum()), int(each.sum())) for each in shown)
            rows.append([name, label, *counts])
    notes = (
        words("question.conditional") * question.is_conditional,
        words("question.before") * question.is_before,
        words("question.several") * (question.kind == "several"),
        words("question.text") * (question.kind == "text"),
        words("table.withheld", people=FEWEST_SHOWN) * any(None in row for row in rows),
    )
    headings = ("", words("heading.everyone"), *(words.level("arm", arm) for arm in arms))
    return Table(f"Q {question.id}", _in_language(words, question.text), headings, rows, " ".join(filter(None, notes)))


def _asked(data: Interviews, question: Question) -> Bools:
    """The interviews that put the question. Someone who finished none in a round counts once, by the last."""
    asked = _gave(data, question, "asked") & data.chosen
    visits = data.people * (len(data.rounds.levels) + 1) + data.rounds.codes + 1
    others = np.flatnonzero(asked & ~np.isin(visits, visits[asked & data.finished]))[::-1]
    counted = asked & data.finished
    counted[others[np.unique(visits[others], return_index=True)[1]]] = True
    kept: Bools = counted & ~(data.flagged & data.choices.exclude_flagged)
    return kept


def _answers(data: Interviews, words: Words, question: Question, asked: Bools) -> Iterator[tuple[str, Bools]]:
    """Each row's label, and the interviews that it counts."""
    for id, label in question.choices.items():
        yield _in_language(words, label), _gave(data, question, f"={id}")
    ours = {"yes_no": ("=yes", "=no"), "several": ("=none",), "number": ("number",), "text": ("text",)}
    for name in (*ours.get(question.kind, ()), "skipped", "other"):
        if (gave := _gave(data, question, name))[asked].any() or name != "other":
            yield words(f"reply.{name.removeprefix('=')}"), gave
    if (out := data.table.where("screened_out", lambda id: id == question.id))[asked].any():
        yield words("question.screened_out"), out


def _shown(data: Interviews, groups: list[Bools]) -> list[Bools | None]:
    """Everyone and then each arm, or None for those that would tell about too few people."""
    whole, *arms = groups
    allowed = [data.count_people(whole) >= FEWEST_SHOWN, *groups_shown(data, arms, whole)]
    return [group if is_shown else None for group, is_shown in zip(groups, allowed, strict=True)]


def _gave(data: Interviews, question: Question, name: str) -> Bools:
    gave = np.zeros(len(data), np.bool_)
    gave[data.parts.rows(question.group, name)] = True
    return gave


def _in_language(words: Words, texts: Mapping[str, str]) -> str:
    return texts.get(words.language) or next(iter(texts.values()), "")
