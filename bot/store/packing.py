"""How conversations and events lie in the store: as JSON in zlib's format, which ISA-L writes three times as fast."""

from isal import isal_zlib
from pydantic import BaseModel
from pydantic_core import to_json


def pack(model: BaseModel) -> bytes:
    return isal_zlib.compress(to_json(model), 1)


def unpack(stored: bytes) -> bytes:
    """Raises ValueError if the bytes are damaged."""
    try:
        return isal_zlib.decompress(stored)
    except isal_zlib.error as error:  # type: ignore[misc]
        raise ValueError(str(error)) from None
