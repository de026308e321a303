"""Running an interview from another system."""

from typing import Annotated, Literal

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field

from bot.conversation.parts import Answer
from bot.errors import OverLimit
from bot.inbound.relay import ApiRelay
from bot.inbound.stages import receive
from bot.providers.messages import Address, Incoming, storable
from bot.providers.render import TEXT_LIMIT
from bot.web.api.errors import documented
from bot.web.api.guard import ONE_LINE, Id, new_router
from bot.web.requests import base_url_of, worker_of
from dialogues.engine.messages import Attachment, Channel, Text

router = new_router()

_CHANNELS: dict[str, Channel] = {"text": "api", "sms": "api_sms", "pictures": "api_pictures"}
# A relaying system may send an answer such as 2, or an id, as a JSON number.
_OR_NUMBER = Field(json_schema_extra={"type": ["string", "number"]})


class Message(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        json_schema_extra={"examples": [{"respondent_id": "007", "message_id": "m1", "text": "Hi", "display": "sms"}]},
    )

    respondent_id: Annotated[Id, _OR_NUMBER] = Field(
        description="Her id in the roster. With no roster, any id that you keep for her."
    )
    message_id: Annotated[str, Field(min_length=1, max_length=128, pattern=ONE_LINE), _OR_NUMBER] = Field(
        description="Your id for this message of hers: new for each, and the same when you retry."
    )
    text: Annotated[str, _OR_NUMBER] = Field(
        max_length=TEXT_LIMIT["telegram"], description="Empty for a voice note, a photo or the like."
    )
    display: Literal["text", "sms", "pictures"] = Field(
        "text",
        description="`sms` keeps to GSM-7 and asks amounts as on SMS. `pictures` asks them as on WhatsApp, by cubes."
        " It is fixed when an interview begins.",
    )


@router.post("/messages", summary="Relay her message, and get our replies", responses=documented(400, 409, 413, 429))
async def relay_message(message: Message, request: Request) -> Answer:
    """We send her nothing ourselves. A repeated `message_id` changes nothing, and gets the same answer."""
    worker = worker_of(request)
    incoming = Incoming(
        Address(_CHANNELS[message.display], message.respondent_id),
        message.message_id,
        Text(storable(message.text)) if message.text else Attachment(),
        base_url_of(request),
    )
    relay = ApiRelay(incoming, worker.feed.unreviewed)
    try:
        await receive(worker, incoming, relay)
    except OverLimit:
        raise HTTPException(
            429, "Over a limit, which the server's log names. Send it later.", {"Retry-After": "60"}
        ) from None
    if relay.answer is None:
        raise HTTPException(409, "That message was taken long ago, and its replies are no longer kept.")
    return relay.answer
