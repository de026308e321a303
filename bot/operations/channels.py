"""Connecting a provider: what its settings mean, and sending a test message."""

import ast
import inspect
import uuid
from itertools import pairwise
from typing import Final, Literal

from pydantic import BaseModel

from bot.errors import UserError
from bot.providers.messages import Address, Outgoing, SendError
from bot.providers.render import Rendered
from bot.runtime import Runtime

TESTS_AN_HOUR: Final = 20
TestOutcome = Literal["sent", "not_served", "opted_out", "too_many"]


def field_docstrings(model: type[BaseModel]) -> dict[str, str]:
    """The docstring under each field. pydantic could read them too, but would do so at every start of the bot."""
    found = {}
    for owner in reversed([each for each in model.__mro__ if getattr(each, "model_fields", None)]):
        (definition,) = ast.parse(inspect.getsource(owner)).body
        assert isinstance(definition, ast.ClassDef)
        for pair in pairwise(definition.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = " ".join(text.split())
    return found


async def send_test(bot: Runtime, name: str, address: Address, text: str) -> TestOutcome:
    """Goes straight to the named provider, so that its refusal can be shown. Raises UserError with that refusal."""
    provider = next((each for each in bot.providers.all if each.name == name and each.serves(address)), None)
    if provider is None:
        return "not_served"
    for each in (address, *address.twins):
        if (conversation := await bot.conversations.load(str(each))) and conversation.stopped:
            return "opted_out"
    now = bot.clock()
    if await bot.store.count(f"tests:{now:%Y%m%d%H}", 1, 3600) > TESTS_AN_HOUR:
        return "too_many"
    message = Outgoing(id=uuid.uuid4().hex, address=address, interview_id="", queued_at=now, content=Rendered(text))
    try:
        await provider.send(message)
    except SendError as error:
        raise UserError(str(error)) from None
    return "sent"
