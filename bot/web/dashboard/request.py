"""What a route of the dashboard is given: who asks, the posted form, and the data that they may see."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Concatenate, Final, ParamSpec, TypeVar

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import AfterValidator
from sqlalchemy import Connection, Engine, Table, select

from bot.config.settings import Settings
from bot.operations.logins import Login
from bot.store.records import in_thread
from bot.web.dashboard.forms import Fields
from bot.web.requests import asked_language, worker_of
from dialogues.reading.phrases import tidied
from study.database import reaching_database
from study.scope import within

P = ParamSpec("P")
T = TypeVar("T")

LANGUAGES: Final = ("en", "fr")


class Refusal(Exception):
    """`problem.html` has a text for each reason."""

    def __init__(self, status: int, reason: str) -> None:
        self.status, self.reason = status, reason


def or_404(found: T | None) -> T:
    if found is None:
        raise Refusal(404, "missing")
    return found


class PageRequest(Request):
    # It is not set on the pages that need no login.
    viewer: Login
    posted: Fields
    form_token: str | None = None
    # The action and the subject for the audit trail.
    noted: tuple[str, str] | None = None

    def __init__(self, request: Request) -> None:
        super().__init__(request.scope, request.receive)
        self.worker = worker_of(request)
        self.language = asked_language(request, LANGUAGES) or LANGUAGES[0]

    def note(self, subject: str = "", *, action: str = "") -> None:
        """Records the request in the audit trail, even if it is a GET. `action` defaults to the route's name."""
        self.noted = action, subject

    def note_nothing(self) -> None:
        """Keeps a POST that changed nothing, such as a preview, out of the audit trail."""
        self.noted = None

    @property
    def visible_database(self) -> Engine:
        """For reading only. It holds nothing about people outside the viewer's scope."""
        return within(self.worker.database, self.viewer.scope)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A blocking connection, for routes that are plain functions and so run off the event loop."""
        with reaching_database(), self.visible_database.connect() as connection:
            yield connection

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **named: P.kwargs) -> T:
        """`reading`, for routes that run on the event loop."""

        def run() -> T:
            with self.reading() as connection:
                return query(connection, *args, **named)

        return await run_in_threadpool(run)

    async def run(
        self, operation: Callable[Concatenate[Settings, Engine, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """Calls a blocking operation off the event loop. It gets the whole database, whatever the viewer's scope."""
        return await in_thread(operation, self.worker.settings, self.worker.database, *args, **named)

    async def require_visible(self, id: str, table: Table) -> None:
        """Comes before acting on a row. One outside the viewer's scope is answered as one that does not exist."""
        or_404(await self.read(lambda connection: connection.scalar(select(table.c.id).where(table.c.id == id))))


async def _posted(request: PageRequest) -> Fields:
    return request.posted


async def reread_study(request: PageRequest) -> None:
    """A dependency for a route that is a plain function, and so cannot await this itself."""
    await request.worker.config.reread_study()


# The route class has read it and checked its token.
Form = Annotated[Fields, Depends(_posted)]
Typed = Annotated[str, AfterValidator(tidied)]
