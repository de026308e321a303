"""Where `dietchat validate` finds its measurements: in a file, or in the study and perhaps a reference table."""

from collections.abc import Sequence
from pathlib import Path

from analysis.user_table import Source
from analysis.validation.reference import read_reference
from bot.cli.extras import blaming
from bot.errors import UserError


def measured(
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

    from bot.operations.analysis_inputs import own_measurements
    from bot.operations.study_data import as_sheet

    if reference_table is None:
        test, reference = test or "chat", reference or "enumerator"
        own = own_measurements(test, reference, value, traits)
        return as_sheet(own.rows), test, reference, own.value, []
    own = own_measurements(test, None, value, traits)
    with blaming(reference_table):
        given = read_reference(reference_table, sheet, reference, own.value, traits, {row["id"] for row in own.rows})
    warnings = [f"{reference_table}: {warning}" for warning in given.warnings]
    return as_sheet([*own.rows, *given.rows]), own.test, given.method, own.value, warnings
