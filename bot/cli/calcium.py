"""`dietchat calcium`: the table behind the calcium questionnaire."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Force, command_group
from bot.errors import UserError
from bot.operations.files import check_output, writing
from scoring.calcium.usda import USDA_TABLE

app = command_group(
    "See the calcium questionnaire's table, and replace it with your own.", "calcium export calcium.xlsx"
)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="The file to write, ending in .xlsx or .csv.")],
    force: Force = False,
) -> None:
    """Write the built-in table: each item's USDA food, its calcium and its four portions in grams.

    Example: dietchat calcium export calcium.xlsx
    """
    from bot.config.calcium_table import write_calcium_table

    if file.suffix.lower() not in (".xlsx", ".csv"):
        raise UserError(f"the file's name must end in .xlsx or .csv, and '{file}' does not")
    check_output(file, force=force)
    with writing(file):
        write_calcium_table(file, USDA_TABLE)
    typer.echo(f"Wrote version {USDA_TABLE.version} to {file}. Edit it, then run: dietchat calcium check {file}")


@app.command()
def check(file: Annotated[Path, typer.Argument(help="Your table, as Excel or CSV.")]) -> None:
    """List a table's errors by row and column, or give its version and what it changes.

    Example: dietchat calcium check calcium.xlsx
    """
    from bot.config.calcium_table import read_calcium_table

    table = read_calcium_table(file)
    changed = [
        item
        for item, food in table.foods.items()
        if (food.mg_per_100g, food.grams) != (USDA_TABLE.foods[item].mg_per_100g, USDA_TABLE.foods[item].grams)
    ]
    typer.echo(f"The table has no errors, and is version {table.version}.")
    typer.echo(f"Figures that differ from the built-in ones: {', '.join(changed) or 'none'}.")
    typer.echo("To use it, name the file in DIETCHAT_CALCIUM_TABLE.")
