"""What every route does first: checks the token, and only then reads a body, within limits."""

import hashlib
import hmac
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import Field
from pydantic_core import from_json

from bot.providers.requests import LARGEST_BODY, read_body
from bot.web.api.errors import documented
from bot.web.requests import worker_of
from study.roster.cells import LONGEST_ID

# Only for the schema: a dependency would run after the body is read.
_SCHEME = HTTPBearer(auto_error=False, scheme_name="token", description="The value of DIETCHAT_API_TOKEN.")

ONE_LINE = r"^[^\x00-\x1f]+$"
Id = Annotated[str, Field(min_length=1, max_length=LONGEST_ID, pattern=ONE_LINE)]


class _JsonRequest(Request):
    """A request whose body is read as JSON, whatever content type the caller gave."""

    def __init__(self, request: Request, content: bytes) -> None:
        headers = [header for header in request.scope["headers"] if header[0] != b"content-type"]
        request.scope["headers"] = [*headers, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)
        self._content = content.removeprefix(b"\xef\xbb\xbf")

    async def body(self) -> bytes:
        return self._content

    async def json(self) -> Any:
        try:
            # Unlike the standard library's, this parser stops at 200 levels, and refuses half an emoji.
            return from_json(self._content, allow_inf_nan=False)
        except ValueError as error:
            raise HTTPException(400, f"The body cannot be read as JSON in UTF-8: {error}.") from None


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            _check_token(request)
            if int(request.headers.get("Content-Length", 0)) > LARGEST_BODY:
                raise HTTPException(413, f"A request may hold up to {LARGEST_BODY} bytes.")
            response = await handle(_JsonRequest(request, await read_body(request)))
            response.headers["Cache-Control"] = "no-store"
            return response

        return guarded


def new_router() -> APIRouter:
    return APIRouter(route_class=_Route, dependencies=[Depends(_SCHEME)], responses=documented(401, 404, 422, 503))


def token_of(request: Request) -> str:
    if (token := worker_of(request).settings.api_token) is None:
        raise HTTPException(404, "The API is shut. Set DIETCHAT_API_TOKEN to open it.")
    return token.get_secret_value()


def _check_token(request: Request) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    # Digests are equally long, so timing does not reveal the token's length either.
    ours, theirs = (hashlib.sha256(text.encode()).digest() for text in (token_of(request), given.strip()))
    if not (hmac.compare_digest(ours, theirs) and scheme.lower() in ("bearer", "token")):
        message = "The token is missing or wrong. Send the header Authorization: Bearer <token>."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
