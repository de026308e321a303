"""Listing payments, paying them from a list, and settling those that wait for a person."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations.files import errors_naming, writing
from bot.operations.progress import SILENT, Progress
from bot.operations.storage import up_to_date
from dialogues.engine.incentive import plain_amount
from dialogues.reading.phrases import words_of
from spreadsheets.errors import TableError, quoted
from spreadsheets.header import Columns
from spreadsheets.private_file import private_file
from spreadsheets.reader import read_table
from spreadsheets.table import Row, Table
from spreadsheets.writer import CSV_ENCODING, as_text, write_csv
from study.payments import paying
from study.payments.reading import Payment, Total, count_without_phone, read_payments, read_totals
from study.payments.states import TO_SETTLE
from study.tables import payments

AT_THE_COMMAND_LINE = "command line"
# Staff may have paid a waiting one by other means, or seen an unconfirmed one in the gateway's statement.
TO_MARK_PAID = (*TO_SETTLE, "waiting", "sent")
_LIST = ("payment_id", "respondent_id", "phone", "amount", "currency", "paid")
_PAID = {"yes", "y", "x", "1", "true", "paid", "ok", "done", "oui", "vrai", "paye", "si", "ndiyo"}
_NOT_PAID = {"no", "n", "0", "false", "unpaid", "not paid", "failed", "non", "faux", "hapana"}


def as_row(payment: Payment) -> dict[str, Any]:
    """Without the phone number, which only the exported list shows."""
    return {
        "id": payment.id,
        "respondent_id": payment.respondent_id,
        "country": payment.country,
        "amount": payment.cents / 100,
        "currency": payment.currency,
        "state": payment.state,
        "at": as_text(payment.at.replace(microsecond=0)),
        "reference": payment.reference,
        "reason": payment.reason,
    }


def list_payments(
    settings: Settings, state: str | None, progress: Progress = SILENT
) -> tuple[list[Payment], list[Total]]:
    """With no state, all but the promises."""
    study = load_study(settings)
    with up_to_date(settings, progress) as database, database.connect() as connection:
        listed = read_payments(connection, payments.c.state == state if state else payments.c.state != "promised")
        return listed, read_totals(connection, study.incentives if study else {})


def export_payments(
    settings: Settings, path: Path, countries: Collection[str], again: bool, progress: Progress = SILENT
) -> int:
    """Writes what is owed, or with `again` what is on earlier lists. Returns how many rows the file has."""
    # The file appears only after the commit, so that no list holds a payment that the gateway may still take.
    with (
        up_to_date(settings, progress) as database,
        writing(path),
        private_file(path) as partial,
        database.begin() as connection,
    ):
        if again:
            earlier = read_payments(connection, payments.c.state == "exported")
            listed = [each for each in earlier if not countries or each.country in countries]
        else:
            listed = paying.take_for_list(connection, countries, settings.payments_file, datetime.now(UTC))
        if count := count_without_phone(connection):
            progress.warn(f"payments that wait for a phone number in the roster are left out: {count:,}.")
        if not listed:
            hint = "" if again else " For those on an earlier list that are not marked paid, add --again."
            raise UserError(f"There is no payment to list, so no file was written.{hint}")
        rows = ((p.id, p.respondent_id, p.phone, plain_amount(p.cents), p.currency, None) for p in listed)
        with partial.open("w", encoding=CSV_ENCODING, newline="") as file:
            write_csv(file, _LIST, rows)
    return len(listed)


def paid_in(path: Path, sheet: str | None, every_row: bool) -> list[str]:
    """The ids of the rows that say yes in their `paid` column. With `every_row`, a blank counts as yes."""
    with errors_naming(path):
        table = read_table(path, Columns(_LIST[:1], _LIST[1:]), sheet)
        ids = [table.text(row, "payment_id") for row in table.rows if _is_paid(table, row, every_row)]
    if not ids:
        raise UserError(f"{path}: no row says yes in the column paid. Fill it in, or add --all if every row was paid.")
    return ids


def _is_paid(table: Table, row: Row, if_blank: bool) -> bool:
    if not table.text(row, "payment_id"):
        return False
    if not (cell := table.text(row, "paid")):
        return if_blank
    if (answer := " ".join(words_of(cell))) not in _PAID | _NOT_PAID:
        raise TableError(table.problem(f"{quoted(cell)} is unclear. Write yes or no", row, "paid"))
    return answer in _PAID


def mark_paid(settings: Settings, ids: Sequence[str], by: str = AT_THE_COMMAND_LINE) -> dict[str, str]:
    """What became of each: "paid", or "already paid". A fault in any id changes nothing."""
    results, now = {}, datetime.now(UTC)
    with up_to_date(settings) as database, database.begin() as connection:
        for payment in _named(connection, ids):
            if payment.state == "promised":
                raise UserError(f"Payment {payment.id} is for an interview that is not finished. Nothing was changed.")
            is_new = paying.mark_paid(connection, payment, by, settings.payments_file, now)
            results[payment.id] = "paid" if is_new else "erased" if payment.state == "erased" else "already paid"
    return results


def retry(settings: Settings, ids: Sequence[str], all_failed: bool, by: str = AT_THE_COMMAND_LINE) -> list[str]:
    """Has these payments made again. A fault in any id changes nothing."""
    with up_to_date(settings) as database, database.begin() as connection:
        failed = read_payments(connection, payments.c.state == "failed") if all_failed else []
        chosen = {each.id: each for each in (*_named(connection, ids), *failed)}
        for payment in chosen.values():
            if not paying.retry(connection, payment, by, datetime.now(UTC)):
                why = payment.state if payment.respondent_id else "for nobody on the roster"
                raise UserError(
                    f"Payment {payment.id} is {why}, and only one that is {' or '.join(TO_SETTLE)} can be made again."
                    " Nothing was changed."
                )
    return list(chosen)


def settle(
    connection: Connection, settings: Settings, id: str, attempt: str, was_paid: bool, by: str, now: datetime
) -> bool:
    """Takes a person's word on one attempt. False if the payment has moved on since they saw it."""
    found = [each for each in paying.with_ids(connection, [id]) if str(each.attempt) == attempt]
    if not found or found[0].state not in (TO_MARK_PAID if was_paid else TO_SETTLE):
        return False
    if was_paid:
        return paying.mark_paid(connection, found[0], by, settings.payments_file, now)
    return paying.retry(connection, found[0], by, now)


def _named(connection: Connection, typed: Sequence[str]) -> Iterator[Payment]:
    ids = list(dict.fromkeys(id.strip().upper() for id in typed))
    found = {each.id: each for each in paying.with_ids(connection, ids)}
    if unknown := [id for id in ids if id not in found]:
        raise UserError(f"No payment has the id {quoted(unknown[0])}. Nothing was changed. See: dietchat payments list")
    return map(found.__getitem__, ids)
