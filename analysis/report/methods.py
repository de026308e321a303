"""The methods and limits, written from the study's settings and from what its interviews record."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from importlib.metadata import version
from itertools import compress

import numpy as np

from analysis.arrays import MISSING, Labels
from analysis.report.content import Section
from analysis.report.interviews import Interviews
from analysis.report.population import FEWEST_DEGREES, FEWEST_PEOPLE, FEWEST_SHOWN
from analysis.report.words import Words

_VERSIONS = ("catalogue_version", "wording_version", "consent_version", "calcium_table_version")
_MOST_LISTED = 8


def methods_section(data: Interviews, words: Words) -> Section:
    paragraphs = (_collection(data, words), _estimation(data, words), _rules(data, words), _limits(data, words))
    return Section(words("section.methods"), [text for sentences in paragraphs if (text := " ".join(sentences))])


def _counted(data: Interviews, name: str) -> Counter[str]:
    rows = data.finished
    if name == "channel":
        # Phoned interviews are left out, since their channel is only the one on which the enumerator typed.
        rows = rows & data.table.where("mode", lambda mode: mode != "enumerator")
    return Counter(filter(None, compress(data.table.texts(name), rows)))


def _uses_catalogue(data: Interviews) -> bool:
    return not {"gdqs", "mesa"}.isdisjoint(_counted(data, "instrument"))


def _listed(words: Words, kind: str, counts: Counter[str]) -> str:
    named = words.name if kind == "amount" else words.level
    shown = [f"{named(kind, code)} ({words.number(count)})" for code, count in counts.most_common(_MOST_LISTED)]
    return words.listed([*shown, *[words("method.others")] * (len(counts) > _MOST_LISTED)])


def _collection(data: Interviews, words: Words) -> Iterator[str]:
    setting = data.sources.setting
    yield words("method.file", file=setting.file) if setting.file else words("method.own")
    for each in compress(setting.rounds, data.in_rounds(Labels.of([each.id for each in setting.rounds]))):
        kinds = {
            "instrument": words.name("instrument", each.instrument),
            "schedule": words.name("schedule", each.schedule),
        }
        yield words("method.round", id=each.id, opens=each.opens, closes=each.closes, **kinds)
    if setting.rounds and setting.reminders is not None:
        yield words("method.reminders", count=setting.reminders)
    # Only ISO dates are used, since other spellings cannot be put in order for certain.
    with suppress(ValueError):
        if days := [date.fromisoformat(text[:10]) for text in _counted(data, "recalled_day")]:
            yield words("method.days", first=min(days), last=max(days))
    for column in ("instrument", "mode", "channel", "language", "country"):
        if counts := _counted(data, column):
            yield words(f"method.{column}", list=_listed(words, column, counts))
    found = {
        way: data.parts.column("amount", way, len(data))[data.finished].sum() for way in data.parts.names("amount")
    }
    if ways := Counter({way: int(count) for way, count in found.items() if count}):
        yield words("method.amounts", list=_listed(words, "amount", ways))
    if "gdqs" in _counted(data, "instrument"):
        yield words("method.gdqs")
    for column in _VERSIONS:
        if (counts := _counted(data, column)) and (column != "catalogue_version" or _uses_catalogue(data)):
            yield words(f"method.{column}", list=_listed(words, "version", counts))
    yield words("method.software", version=version("dietchat"))


def _estimation(data: Interviews, words: Words) -> Iterator[str]:
    if not data.usable.any():
        return
    design, rows = data.design(data.usable), np.flatnonzero(data.usable)
    strata = np.unique(data.strata.codes[rows]).size if data.strata else 1
    degrees = design.degrees_of_freedom(rows)
    yield words("method.strata", count=strata) if data.strata else words("method.no_strata")
    yield words("method.clusters", count=degrees + strata) if data.clusters else words("method.no_clusters")
    if data.is_weighted:
        low, high = (words.number(float(end(data.weights[rows])), 2) for end in (np.min, np.max))
        yield words("method.weights", low=low, high=high)
    else:
        yield words("method.no_weights")
    yield words("method.intervals", degrees=degrees)
    if lonely := data.lonely_strata():
        yield words(f"method.lonely_{design.lonely}", list=words.listed(lonely))
    if data.named[rows].any():
        yield words("method.repeats")
    if by_chat := int((~data.named & (data.chats != MISSING))[rows].sum()):
        yield words("method.by_chat", count=by_chat)
    if nameless := int((~data.named & (data.chats == MISSING))[rows].sum()):
        yield words("method.no_ids", count=nameless)
    yield words("page.small", people=FEWEST_PEOPLE, degrees=FEWEST_DEGREES)
    yield words("table.withheld", people=FEWEST_SHOWN)


def _rules(data: Interviews, words: Words) -> Iterator[str]:
    if not data.finished.any():
        return
    if ranges := int((np.isnan(data.numbers("gdqs")) & ~np.isnan(data.numbers("gdqs_low"))).sum()):
        yield words("method.ranges", count=ranges)
    if "flagged" in data.table:
        rule = "text.flagged_out" if data.choices.exclude_flagged else "method.flagged"
        yield words(rule, count=int((data.flagged & data.finished).sum()))
    if "revised_at" in data.table:
        yield words("method.revised", count=_counted(data, "revised_at").total())
    if unplaced := sum(count for text, count in _counted(data, "unplaced_foods").items() if text != "0"):
        yield words("method.unplaced", count=unplaced)
    if weightless := int((data.placed & (data.weights == 0)).sum()):
        yield words("text.weightless", count=weightless)
    yield words("method.missing")


def _limits(data: Interviews, words: Words) -> Iterator[str]:
    yield words("limit.sample")
    if data.table.is_from_study or "catalogue_version" in data.table:
        yield words("limit.chat")
        if _uses_catalogue(data):
            yield words("limit.catalogue")
    if any(_counted(data, name) for name in ("gdqs", "risk")):
        yield words("limit.one_day")
    if "mode" in data.groupings:
        yield words("limit.mode")
    yield words("limit.comparisons")
    if words.language != "en":
        yield words("limit.translated")
