"""`dietchat cubes`: paper cubes to print."""

from pathlib import Path
from typing import Annotated

import typer

from bot.errors import UserError
from bot.operations.files import writing


def cubes(
    file: Annotated[Path, typer.Argument(metavar="[FILE.pdf]", help="The PDF to write.")] = Path("cubes.pdf"),
) -> None:
    """Write a PDF of the ten cubes at true size, to cut and fold. It fits A4 and Letter paper.

    Example: dietchat cubes paper-cubes.pdf
    """
    from media.cubes.nets import nets_pdf

    if file.suffix.lower() != ".pdf":
        raise UserError(f"the file's name must end in .pdf, and '{file}' does not")
    with writing(file):
        file.write_bytes(nets_pdf())
    typer.echo(f"Wrote {file}. Print it at 100%, on one side of the paper, and check the ruler on each page.")
