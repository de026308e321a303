"""Where the built-in data is, and a way to load it faster."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

DATA: Final = Path(__file__).parent / "data"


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
