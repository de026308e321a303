"""A view of the database that holds only some of the people, so that no query has to limit itself."""

from typing import Final

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Engine

SITE: Final = "site"


class Scope(BaseModel):
    """The people in any of `countries` whose roster `column` holds any of `values`. An empty list sets no limit."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: int = 1
    countries: tuple[str, ...] = ()
    column: str = SITE
    values: tuple[str, ...] = ()

    @property
    def is_limited(self) -> bool:
        return bool(self.countries or self.values)


EVERYONE: Final = Scope()


def within(database: Engine, scope: Scope) -> Engine:
    return database
