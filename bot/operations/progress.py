"""How an operation says how far it has got, and what its caller should know besides the result."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """The base class says nothing. The command line has a subclass that prints."""

    def begin(self, step: str, total: int | None = None) -> None:
        pass

    def advance(self, amount: int = 1) -> None:
        pass

    def tell(self, text: str) -> None:
        pass

    def warn(self, *warnings: str) -> None:
        for text in warnings:
            self.tell(f"Warning: {text}")

    def track(self, items: Iterable[T], step: str, total: int) -> Iterator[T]:
        self.begin(step, total)
        for item in items:
            yield item
            self.advance()


SILENT = Progress()
