"""The one measure by which a study is judged, and its answer in plain words, with a plot of its arms over time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from analysis.report import plots
from analysis.report.children import Scoring, calcium_intake, mesa_answers, mesa_days
from analysis.report.content import Plot, Value
from analysis.report.effect import Effect
from analysis.report.gdqs import score_measure
from analysis.report.interviews import Interviews
from analysis.report.population import FEWEST_SHOWN, Domain, Measure, Population
from analysis.report.words import Words
from scoring.mesa import ITEMS, OCCASIONS


@dataclass(frozen=True)
class Outcome:
    """`subject` names the measure in plain words, `unit` follows its numbers, and `meaning` explains its scale."""

    effect: Effect
    subject: str
    unit: str
    meaning: str


@dataclass(frozen=True)
class Headline:
    """`answer` is the verdict with its estimate, `figures` what it rests on, and `limits` what it does not show."""

    answer: str
    figures: str
    limits: str
    plot: Plot | None


def main_outcome(data: Interviews, words: Words, scoring: Scoring | None) -> Outcome | None:
    """The measure of the study's own instrument, or else the first for which there are data."""
    found = [
        (population, measure, kind)
        for kind, measure in _measures(data, words, scoring)
        if (population := Population(data, words, ~np.isnan(measure.values)))
    ]
    if not found:
        return None
    main = data.instruments.where(lambda name: name == data.sources.setting.instrument)
    population, measure, kind = max(found, key=lambda each: bool((each[0].rows & main).any()))
    texts = [words(f"{part}.{kind}") for part in ("subject", "unit", "meaning")] if kind else [measure.name, "", ""]
    return Outcome(Effect(population, measure), *texts)


def _measures(data: Interviews, words: Words, scoring: Scoring | None) -> Iterator[tuple[str, Measure]]:
    yield "gdqs", score_measure(data, words, "gdqs")
    yield "calcium", calcium_intake(data, words)
    answers = np.where(data.is_recall[:, np.newaxis], np.nan, mesa_answers(data))
    if scoring and not np.isnan(answers).all():
        yield "mesa", mesa_days(data, words, answers, scoring)[0]
    occasions = answers[:, [kind == "upf" for kind in ITEMS.values()]].sum(axis=1)
    yield "upf", Measure(words("measure.upf"), occasions, decimals=2, scale=(0, len(OCCASIONS)))
    for labels in data.sources.setting.means.values():
        column, label = next(iter(labels.items()))
        yield "", Measure(label, data.numbers(column))


def headline_of(outcome: Outcome, today: date) -> Headline:
    effect = outcome.effect
    population, words = effect.population, effect.words
    found = [_between(outcome, arm) for arm in effect.arms[1 : plots.MOST_LINES]] or [_one_arm(outcome)]
    known = [each for each in found if each]
    if not known:
        return Headline(words("headline.too_few", people=FEWEST_SHOWN), "", "", _plot(effect))
    answers, figures, values = zip(*known, strict=True)
    verdicts = set() if effect.kind == "mean" else set(map(_verdict, values))
    is_open = any(each.id == effect.end and each.closes >= today for each in population.data.sources.setting.rounds)
    basis = "paired" if effect.is_paired else "unpaired" if effect.has_rounds else "round" if effect.end else "one"
    people = effect.count_people(np.any([arm.rows for arm in effect.arms] or [population.rows], axis=0))
    limits = (
        words("headline.open", end=effect.end) * is_open,
        words("headline.unclear") * ("unclear" in verdicts),
        words("headline.clear") * (None in verdicts),
        words("headline.small") * any(value.is_small for value in values),
        words(f"headline.limit_{effect.kind}"),
        words("headline.more_arms") * (len(known) < len(effect.arms) - 1),
    )
    figures += (words("headline.pooled") * effect.is_pooled, words("headline.no_change") * effect.lacks_change)
    figures += (words(f"headline.{basis}", people=people, end=effect.end), outcome.meaning)
    return Headline(" ".join(answers), " ".join(filter(None, figures)), " ".join(filter(None, limits)), _plot(effect))


def _one_arm(outcome: Outcome) -> tuple[str, str, Value] | None:
    """The verdict, the figures, and the change or mean that they rest on."""
    effect, words = outcome.effect, outcome.effect.words
    if not (value := effect.level(effect.population.rows)):
        return None
    if not effect.has_rounds:
        return words("headline.mean", subject=outcome.subject, value=_with_interval(outcome, value)), "", value
    way = _verdict(value) or ("rose" if value.estimate > 0 else "fell")
    answer = words(f"headline.change_{way}", subject=outcome.subject, **words.span(effect.start, effect.end))
    return f"{answer} {words('headline.size_change', value=_signed(outcome, value))}", "", value


def _between(outcome: Outcome, arm: Domain) -> tuple[str, str, Value] | None:
    """The verdict on one arm, its figures, and its difference from the first arm."""
    effect, words, base = outcome.effect, outcome.effect.words, outcome.effect.arms[0]
    gap, own, other = effect.gap(arm, effect.population.rows), effect.level(arm.rows), effect.level(base.rows)
    if not (gap and own and other):
        return None
    names, (higher, lower) = {"arm": arm.name, "base": base.name}, (arm, base) if gap.estimate > 0 else (base, arm)
    way = "higher" if not effect.has_rounds else "rose" if max(own.estimate, other.estimate) > 0 else "fell"
    answer = words(
        f"headline.arms_{_verdict(gap) or way}", subject=outcome.subject, higher=higher.name, lower=lower.name, **names
    )
    levels = {
        blank: words.number(value.estimate, value.decimals, signed=effect.has_rounds)
        for blank, value in (("own", own), ("other", other))
    }
    size = words(f"headline.size_{effect.kind}", arm=arm.name, value=_signed(outcome, gap))
    figures = words(f"headline.{effect.kind}", **words.span(effect.start, effect.end), **levels, **names)
    return f"{answer} {size}", figures, gap


def _verdict(value: Value) -> str | None:
    """Why a difference shows nothing for certain, or None if it does."""
    if value.is_small or not value.ci:
        return "unreliable"
    return "unclear" if value.ci[0] <= 0 <= value.ci[1] else None


def _signed(outcome: Outcome, value: Value) -> str:
    # An end that rounds to 0 would hide on which side of 0 it lies.
    if any(round(end, value.decimals) == 0 for end in value.ci or ()):
        value = replace(value, decimals=value.decimals + 1)
    return _with_interval(outcome, value, signed=True)


def _with_interval(outcome: Outcome, value: Value, *, signed: bool = False) -> str:
    words = outcome.effect.words
    number = words.number(value.estimate, value.decimals, signed=signed) + "†" * value.is_small
    interval = words("headline.interval", range=words.interval(value)) if value.ci else words.interval(value)
    return " ".join(filter(None, (number, outcome.unit, f"({interval})")))


def _plot(effect: Effect) -> Plot | None:
    population, measure, words = effect.population, effect.measure, effect.words
    arms = [arm.rows for arm in effect.arms]
    lines: dict[str, list[Value | None]] = {arm.name: [] for arm in effect.arms[: plots.MOST_LINES]} or {"": []}
    for within in effect.rounds.values():
        shown = population.may_show(measure, arms, within) or [True]
        for line, rows, is_shown in zip(lines.values(), arms or [within], shown, strict=False):
            line.append(effect.mean(measure, rows & within) if is_shown else None)
    if not any(any(line) for line in lines.values()):
        return None
    title = words("plot.trend", measure=measure.name)
    return plots.trend(title, list(map(words.round, effect.rounds)), lines, words)
