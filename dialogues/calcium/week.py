"""What she has told of the past 7 days."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel

from scoring.calcium.intake import Answer
from scoring.calcium.items import ITEMS, JUICES

Review = Literal["unseen", "change", "add", "confirmed"]


class Week(BaseModel, frozen=True):
    lists_done: tuple[str, ...] = ()
    # An item is here from when she picks it, and leaves if she did not have it after all.
    answers: dict[str, Answer] = {}
    # The item of her last answer, which "sorry, 3b" is about.
    latest: str | None = None
    review: Review = "unseen"

    @property
    def eaten(self) -> list[str]:
        return [item for item in ITEMS if item in self.answers]

    @property
    def unfinished(self) -> list[str]:
        return [item for item in self.eaten if not _is_whole(item, self.answers[item])]

    def changed(self, **fields: object) -> Self:
        """A copy with these fields changed. After any change she sees the read-back again."""
        return self.model_copy(update={"review": "unseen", "latest": None} | fields)

    def with_items(self, items: Iterable[str]) -> Self:
        return self.changed(answers={item: Answer() for item in items} | self.answers)

    def without(self, items: list[str]) -> Self:
        return self.changed(answers={item: answer for item, answer in self.answers.items() if item not in items})

    def answered(self, item: str, answer: Answer) -> Self:
        week = self.without([item])
        return week.changed(answers=week.answers | ({} if answer.frequency == "never" else {item: answer}), latest=item)


def is_told(answer: Answer) -> bool:
    return bool(answer.frequency and answer.portion)


def _is_whole(item: str, answer: Answer) -> bool:
    return is_told(answer) and (answer.added_calcium is not None or item not in JUICES)
