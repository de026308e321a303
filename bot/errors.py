"""Mistakes that the person running a command can mend."""

from pathlib import Path


class UserError(Exception):
    """Shown on stderr with no traceback. The message says what to fix."""


def check_output(output: Path, *inputs: Path | None, force: bool) -> None:
    if output.resolve() in [path.resolve() for path in inputs if path]:
        raise UserError(f"{output} is being read, so it cannot be the output. Choose another name")
    if output.is_file() and not force:
        raise UserError(f"{output} already exists. Choose another name, or replace it with --force")
