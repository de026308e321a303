"""Writing a file that holds people's data."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def private_file(path: Path) -> Iterator[Path]:
    """Gives the path to write to. The file appears whole or not at all, and only its owner can ever read it."""
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        yield path
        return
    path = path.resolve()
    handle, name = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    try:
        try:
            yield Path(name)
            os.fsync(handle)
        finally:
            os.close(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def create_private(path: Path) -> None:
    """Creates an empty file that only its owner can read, such as for a database. One that exists stays as it is."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
