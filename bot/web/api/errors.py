"""The API's errors. All have one shape, and none repeats a header or a secret."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from bot.providers.messages import storable
from bot.store.base import StoreUnavailable
from bot.web.requests import worker_of
from study.database import DatabaseUnavailable
from study.roster.importing import MOST_FAULTS, RosterError, Unconfirmed

_LONGEST_FIELD = 200
_MEANINGS = {
    400: "The body is not JSON, or is nested too deeply.",
    401: "The token is missing or wrong.",
    404: "There is no such thing, or the API is shut.",
    409: "That message was taken so long ago that its replies are no longer kept.",
    413: "The body is too large.",
    422: "Something given is not valid, and nothing was changed.",
    429: "Over a limit. The message was not taken, and can be sent again later.",
    503: "A store is away. Send the same request again.",
}


class Fault(BaseModel):
    item: int | None = Field(description="Which of the people given, counted from 0.")
    field: str | None
    message: str


class Problem(BaseModel):
    error: str = Field(description="What is wrong, for a person to read.")
    faults: list[Fault] = Field(description="For a 422, each thing to mend.")


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": _MEANINGS[status]} for status in statuses}


def _problem(status: int, error: str, faults: Sequence[Fault] = ()) -> Response:
    return JSONResponse(Problem(error=error, faults=list(faults[:MOST_FAULTS])).model_dump(), status)


async def _refused(request: Request, error: HTTPException) -> Response:
    is_bare = error.status_code == 404 and error.detail == HTTPStatus.NOT_FOUND.phrase
    response = _problem(error.status_code, "There is no such route. See /api/v1/docs." if is_bare else error.detail)
    response.headers.update(error.headers or {})
    return response


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    faults = []
    for each in error.errors()[:MOST_FAULTS]:
        part, *place = each["loc"]
        item = next((step for step in place if isinstance(step, int)), None) if part == "body" else None
        field = next((step[:_LONGEST_FIELD] for step in place if isinstance(step, str)), None)
        faults.append(Fault(item=item, field=field, message=each["msg"].removeprefix("Value error, ")))
    return _problem(422, _MEANINGS[422], faults)


async def _bad_people(request: Request, error: RosterError) -> Response:
    faults = [
        Fault(
            item=each.index,
            field=each.column,
            message=storable(each.message).replace("--country", "?country=")
            + ("" if each.earlier is None else f", first in item {each.earlier}"),
        )
        for each in error.faults
    ]
    advice = " If it is meant, send it again with ?confirm=true." if isinstance(error, Unconfirmed) else ""
    return _problem(422, _MEANINGS[422] + advice, faults)


async def _away(request: Request, error: Exception) -> Response:
    if isinstance(error, StoreUnavailable):
        worker_of(request).jobs.note_outage("store")
    response = _problem(503, _MEANINGS[503])
    response.headers["Retry-After"] = "2"
    return response


async def _unexpected(request: Request, error: Exception) -> Response:
    return _problem(500, "Something unexpected went wrong. The server's log says where.")


HANDLERS: dict[Any, Any] = {
    HTTPException: _refused,
    RequestValidationError: _invalid,
    RosterError: _bad_people,
    StoreUnavailable: _away,
    DatabaseUnavailable: _away,
    Exception: _unexpected,
}
