"""Reading a posted form, within limits."""

from typing import Final, NamedTuple
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from starlette.datastructures import ImmutableMultiDict

from bot.providers.requests import LARGEST_BODY, read_body

UPLOAD_MEGABYTES: Final = 20
MOST_FIELDS: Final = 5000


class Upload(NamedTuple):
    """`name` is as the browser sent it, and so is no safe path."""

    name: str
    content: bytes


class Fields(ImmutableMultiDict[str, str]):
    """`get` gives a field's text, and `getlist` the texts of a repeated one."""

    def __init__(self, texts: list[tuple[str, str]], uploads: dict[str, Upload] | None = None) -> None:
        super().__init__(texts)
        self.uploads = uploads or {}


async def read_form(request: Request, *, may_upload: bool) -> Fields:
    is_upload = may_upload and request.headers.get("content-type", "").startswith("multipart/form-data")
    largest = LARGEST_BODY + is_upload * UPLOAD_MEGABYTES * 2**20
    if (length := request.headers.get("content-length", "")).isdecimal() and int(length) > largest:
        raise HTTPException(413)
    body = await read_body(request, largest)
    if is_upload:
        return await _with_uploads(request, body)
    try:
        return Fields(parse_qsl(body.decode(errors="replace"), keep_blank_values=True, max_num_fields=MOST_FIELDS))
    except ValueError:
        raise HTTPException(413) from None


async def _with_uploads(request: Request, body: bytes) -> Fields:
    async def receive() -> dict[str, object]:
        return {"type": "http.request", "body": body}

    texts, uploads = [], {}
    async with Request(request.scope, receive).form(max_files=10, max_fields=MOST_FIELDS) as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                texts.append((name, value))
            elif value.filename:
                uploads[name] = Upload(value.filename, await value.read())
    return Fields(texts, uploads)
