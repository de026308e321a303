"""Where the built-in data is, and how it is loaded."""

import gc
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final

DATA: Final = Path(__file__).parent / "data"


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Pauses garbage collection. Loading makes many objects and no garbage, and collecting adds a third to its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
