"""How conversations and events lie in the store: as JSON in zlib's format, which ISA-L writes three times as fast."""

from isal import isal_zlib
from pydantic import BaseModel


def pack(model: BaseModel) -> bytes:
    return isal_zlib.compress(model.model_dump_json().encode(), 1)


def unpack(stored: bytes) -> bytes:
    """Raises ValueError if the bytes are damaged."""
    try:
        return isal_zlib.decompress(stored)
    except isal_zlib.error as error:  # type: ignore[misc]
        raise ValueError(str(error)) from None
