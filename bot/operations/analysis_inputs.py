"""What `estimate`, `validate` and `mesa` read, from files or from the study's own data. It needs the analysis extra."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from analysis.errors import no_place
from analysis.mesa.findings import levels_text
from analysis.mesa.levels import Cutoffs, suggest_cutoffs
from analysis.mesa.scale import Scale, read_parameters, read_scale
from analysis.report.sources import CHAT
from analysis.survey.reading import Request
from analysis.user_table import Source, StudySheet
from analysis.validation.reference import read_reference
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.files import errors_naming
from bot.operations.progress import Progress
from bot.operations.study_data import STUDY_DATA, Row, as_sheet, study_rows
from scoring.mesa import ITEMS
from scoring.tables import REPORTED_GROUPS
from spreadsheets.header import column_key

_DESIGN = ("stratum", "cluster", "weight")
_MODES = {"chat": "self", "self": "self", "enumerator": "enumerator"}


def study_sample(settings: Settings, progress: Progress, request: Request) -> tuple[StudySheet, Request]:
    """The study's interviews for `estimate`. A design column that is not named is taken from the roster, if there."""
    named = (request.value, request.stratum, request.cluster, request.weight, request.by, request.person, request.round)
    rows = study_rows(
        settings, progress, "interviews", named, ("id", "respondent_id", "round", "instrument", CHAT, *_DESIGN)
    )
    # A round of another instrument must not become the start of a change.
    instruments = {row["instrument"] for row in rows if row[column_key(request.value)]}
    rows = [row for row in rows if row["instrument"] in instruments] or rows
    stratum, cluster, weight = (
        getattr(request, name) or (name if any(row.get(name) for row in rows) else None) for name in _DESIGN
    )
    rounds = request.round or ("round" if len({row["round"] for row in rows} - {""}) > 1 else None)
    for name in filter(None, (stratum, cluster, weight)):
        if lacking := [row["respondent_id"] for row in rows if row["respondent_id"] and not row[column_key(name)]]:
            raise UserError(f"{STUDY_DATA}: {no_place(name, lacking)}")
    needed = [column_key(name) for name in (stratum, cluster, weight, rounds) if name]
    rows = _usable_rows(progress, rows, lambda row: all(row[key] for key in needed), f"no {' or no '.join(needed)}")
    has_chats = any(row[CHAT] for row in rows)
    for row in rows:
        row["respondent_id"] = row["respondent_id"] or row["id"]
        row[CHAT] = f"chat {row[CHAT]}" if row[CHAT] else f"person {row['respondent_id']}"
    design = ", ".join(
        f"--{flag} {name}" for flag, name in zip(_DESIGN, (stratum, cluster, weight), strict=True) if name
    )
    progress.tell(f"Using the study's {len(rows)} finished interviews, with {design or 'no survey design'}.")
    person = request.person or "respondent_id"
    # One phone may serve one person many times, so its interviews are not taken as independent.
    cluster = cluster or (CHAT if has_chats and not request.person else None)
    return as_sheet(rows), replace(
        request, stratum=stratum, cluster=cluster, weight=weight, round=rounds, person=person
    )


def study_days(settings: Settings, progress: Progress, instrument: str | None, wanted: Sequence[str]) -> StudySheet:
    """The study's days for `mesa`: by default the MESA interviews, or the GDQS recalls if there are none."""
    rows = study_rows(settings, progress, "mesa", wanted, ("id", "instrument", "foods", "sex", "age", *ITEMS))
    chosen = instrument or ("mesa" if any(row["instrument"] == "mesa" for row in rows) else "gdqs")
    rows = _usable_rows(
        progress, rows, lambda row: row["instrument"] == chosen, f"an instrument other than {chosen} (see --instrument)"
    )
    origin = "MESA interviews" if chosen == "mesa" else "GDQS recalls, from which the items are derived"
    progress.tell(f"Using the study's {len(rows)} finished {origin}.")
    return as_sheet(rows)


def table_to_validate(
    settings: Settings,
    progress: Progress,
    file: Path | None,
    reference_table: Path | None,
    sheet: str | None,
    test: str | None,
    reference: str | None,
    value: str | None,
    traits: Sequence[str],
) -> tuple[Source, str, str, str, list[str]]:
    """The table, its two methods, its column of values, and warnings."""
    if file and reference_table:
        raise UserError("--reference-table goes with the study's own data. Leave out the file, or put both in it")
    if file:
        if not (test and reference):
            raise UserError("With a file, name two of its methods with --test and --reference")
        return file, test, reference, value or "value", []

    if reference_table is None:
        test, reference = test or "chat", reference or "enumerator"
        rows, test, value = _study_measurements(settings, progress, test, reference, value, traits)
        return as_sheet(rows), test, reference, value, []
    rows, test, value = _study_measurements(settings, progress, test, None, value, traits)
    with errors_naming(reference_table):
        given = read_reference(reference_table, sheet, reference, value, traits, {row["id"] for row in rows})
    warnings = [f"{reference_table}: {warning}" for warning in given.warnings]
    return as_sheet([*rows, *given.rows]), test, given.method, value, warnings


def _study_measurements(
    settings: Settings,
    progress: Progress,
    test: str | None,
    reference: str | None,
    value: str | None,
    traits: Sequence[str],
) -> tuple[list[Row], str, str]:
    """The rows, the test method, and the column of values. A method is a mode, round or instrument."""
    about = ("respondent_id", "recalled_day", "mode", "round", "instrument", "gdqs", "calcium_mg")
    rows = study_rows(settings, progress, "interviews", [value], (*about, *REPORTED_GROUPS, *map(column_key, traits)))
    rows = _usable_rows(progress, rows, lambda row: bool(row["respondent_id"]), "nobody on the roster")
    has_calcium = any(row["instrument"] == "calcium" for row in rows)
    test = test or ("calcium" if has_calcium else "gdqs")
    sides = {name: _rows_of_method(rows, name) for name in (test, reference) if name}
    if len({id(row) for side in sides.values() for row in side}) < sum(map(len, sides.values())):
        raise UserError(f"Some interviews are both {test!r} and {reference!r}. Compare two modes, or two rounds")
    if not set.intersection(*({row["respondent_id"] for row in side} for side in sides.values())):
        raise UserError(
            f"Nobody has finished interviews as both {test!r} and {reference!r}. A validation needs the same people"
            " measured both ways: name two rounds with --test and --reference, or give --reference-table"
        )
    key = column_key(value or ("gdqs" if any(row.get("gdqs") for row in sides[test]) else "calcium_mg"))
    kept = [
        name
        for name in dict.fromkeys((key, *map(column_key, traits), *REPORTED_GROUPS))
        if any(row.get(name) for row in rows)
    ]
    if key not in kept:
        raise UserError(f"No finished interview has a value of {key}. Name the column to compare with --value")
    days: dict[tuple[str, str, str], Row] = {}
    for method, side in sides.items():
        for row in side:
            place = {"id": row["respondent_id"], "method": method, "day": row["recalled_day"]}
            days.setdefault((place["id"], method, place["day"]), {name: row[name] for name in kept} | place)
    if repeats := sum(map(len, sides.values())) - len(days):
        progress.warn(f"second interviews about the same day, left out: {repeats}")
    return list(days.values()), test, key


def _rows_of_method(rows: Sequence[Row], name: str) -> list[Row]:
    typed = name.strip().casefold()
    for column, code in (("round", typed), ("mode", _MODES.get(typed)), ("instrument", typed)):
        if picked := [row for row in rows if row[column].casefold() == code]:
            return picked
    found = {
        "chat" if row[key] == "self" else row[key]: None for key in ("mode", "round", "instrument") for row in rows
    }
    names = ", ".join(filter(None, found))
    raise UserError(
        f"No finished interview is {name!r}. --test and --reference take: {names}. Or give --reference-table"
    )


def _usable_rows(progress: Progress, rows: list[Row], is_kept: Callable[[Row], bool], reason: str) -> list[Row]:
    kept = list(filter(is_kept, rows))
    if not kept:
        raise UserError(f"No interview can be used: each has {reason}")
    if len(kept) < len(rows):
        progress.warn(f"interviews with {reason}, left out: {len(rows) - len(kept)}")
    return kept


def chosen_scale(progress: Progress, saved: Path | None, typed: Path | None) -> Scale:
    if saved and not typed:
        with errors_naming(saved):
            scale = read_scale(saved)
        warnings = [] if scale.converged else ["this scale's fit had not converged, so do not rely on its scores"]
    elif typed and not saved:
        with errors_naming(typed):
            scale, warnings = read_parameters(typed)
    else:
        raise UserError("Give either --scale, a file saved by `dietchat mesa fit --output`, or --parameters")
    progress.warn(*warnings)
    return scale


def chosen_cutoffs(progress: Progress, given: tuple[float, float] | None, scale: Scale) -> Cutoffs | None:
    if given:
        if not 40 <= given[0] < given[1] <= 160:
            raise UserError("--cutoffs takes two scores between 40 and 160, the lower first, such as 95 105")
        return Cutoffs(*given)
    suggested = suggest_cutoffs(scale.names, scale.curves)
    basis = f"suggest these levels: {levels_text(suggested)}" if suggested else "suggest no levels"
    progress.tell(f"The item curves {basis}. Set your own with --cutoffs.")
    return suggested
