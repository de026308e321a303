"""The backup file: gzipped JSON lines, between a header and a line that marks the end."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from bot.conversation.model import Conversation
from bot.errors import UserError
from bot.providers.messages import Outgoing
from study.database import revisions
from study.events import StudyEvent

VERSION = 1
LONGEST_LINE_BYTES = 32 * 2**20


class Label(BaseModel):
    """What the first line has in every version."""

    format: Literal["dietchat-backup"]
    version: int


class ListOfErasures(BaseModel):
    """Where later erasures are written for this backup, and the key that the file there holds."""

    path: Path
    key: str


class Header(Label):
    taken_at: AwareDatetime
    migration: str
    erasures: ListOfErasures | None = None


class SavedConversation(BaseModel):
    """The conversation includes its timer and any opt-out."""

    kind: Literal["conversation"] = "conversation"
    conversation: Conversation
    unsent: list[Outgoing]


class SavedEvent(BaseModel):
    kind: Literal["event"] = "event"
    event: StudyEvent


class SavedNote(BaseModel):
    kind: Literal["note"] = "note"
    name: str
    value: str


class SavedRows(BaseModel):
    model_config = ConfigDict(ser_json_bytes="hex")

    kind: Literal["rows"] = "rows"
    table: str
    rows: list[dict[str, Any]]


class End(BaseModel):
    kind: Literal["end"] = "end"
    lines: int


Item = SavedNote | SavedConversation | SavedEvent | SavedRows
_LINE: TypeAdapter[Item | End] = TypeAdapter(Annotated[Item | End, Field(discriminator="kind")])


@contextmanager
def writing(path: Path, header: Header) -> Iterator[Callable[[Item], None]]:
    lines = 0
    with path.open("wb") as file, gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as packed:

        def write(line: BaseModel) -> None:
            nonlocal lines
            packed.write(line.model_dump_json().encode() + b"\n")
            lines += 1

        write(header)
        yield write
        write(End(lines=lines))


def is_replaceable(path: Path) -> bool:
    """Whether the path holds a backup, an empty file or nothing at all."""
    if path.is_file():
        with suppress(gzip.BadGzipFile, EOFError, zlib.error, ValidationError), gzip.open(path) as lines:
            return not path.stat().st_size or bool(Label.model_validate_json(lines.readline(LONGEST_LINE_BYTES)))
    return not path.exists()


class BackupFile:
    """The file stays open between readings, so the file that was checked is the one that is restored."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.path = Path(file.name)
        self.size = os.fstat(file.fileno()).st_size
        self.header = self._read_header()

    @property
    def position(self) -> int:
        return self._file.tell()

    def items(self) -> Iterator[Item]:
        """Damage may only show after the last item, when the checksum is read."""
        lines = self._lines()
        next(lines)
        for number, line in enumerate(lines, 1):
            try:
                item = _LINE.validate_json(line)
            except ValidationError:
                raise self.refusal(f"is damaged at line {number + 1}, or was written by a newer dietchat") from None
            if not isinstance(item, End):
                yield item
            elif item.lines == number and next(lines, None) is None:
                return
            else:
                break
        raise self.refusal("is damaged: lines are missing or were added")

    def before_rows(self) -> Iterator[Item]:
        """The items that came from the conversation store."""
        return takewhile(lambda item: not isinstance(item, SavedRows), self.items())

    def refusal(self, reason: str) -> UserError:
        return UserError(f"{self.path} {reason}. Nothing was changed.")

    def _read_header(self) -> Header:
        first = next(self._lines(), b"")
        try:
            if Label.model_validate_json(first).version <= VERSION:
                header = Header.model_validate_json(first)
                if header.migration in revisions():
                    return header
        except ValidationError:
            raise self.refusal("is not a dietchat backup") from None
        raise self.refusal("was written by a newer dietchat. Upgrade, and restore again")

    def _lines(self) -> Iterator[bytes]:
        try:
            self._file.seek(0)
            with gzip.open(self._file) as lines:
                yield from iter(lambda: lines.readline(LONGEST_LINE_BYTES), b"")
        except (OSError, EOFError, zlib.error):
            raise self.refusal("is damaged, cut short, or not a dietchat backup") from None


@contextmanager
def reading(path: Path) -> Iterator[BackupFile]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        yield BackupFile(file)
