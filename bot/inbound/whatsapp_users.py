"""WhatsApp names a person by phone number or by user id, and may switch between them at any message."""

import hashlib
from dataclasses import replace

from sqlalchemy import Connection, select

from bot.conversation.model import Conversation
from bot.providers.messages import Address, Incoming
from bot.runtime import Runtime
from study.database import insert_into
from study.roster.lookup import share_links
from study.tables import whatsapp_users


async def identify(bot: Runtime, incoming: Incoming) -> Incoming:
    """The same message, with the address at which its sender's conversation is kept."""
    if incoming.address.channel != "whatsapp":
        return incoming
    address, number = await locate(bot, incoming.address, incoming.other_address)
    return replace(incoming, address=address, other_address=number)


async def locate(bot: Runtime, name: Address, other: Address | None = None) -> tuple[Address, Address | None]:
    """Like `resolve`, after noting that `other` is the same person."""
    if other:
        await _pair(bot, *sorted((name, other), key=lambda address: address.is_user_id))
    return await resolve(bot, name)


async def _pair(bot: Runtime, number: Address, user: Address) -> None:
    """Records that the number and the user id are one person."""
    if await _other_name(bot, user) != number:
        await bot.records.run_if_reachable(_save_pair, number, user)
        await _note_pair(bot, number, user)


async def _note_pair(bot: Runtime, number: Address, user: Address) -> None:
    for name, other in ((number, user), (user, number)):
        await bot.store.put_note(_note(name), _masked(other.id.encode(), name).hex())


async def _lost_number(bot: Runtime, user: Address) -> Address | None:
    """The number that SQL has for a user id of which the store knows nothing."""
    if not user.is_user_id or await bot.store.load(str(user)):
        return None
    if number := await bot.records.run_if_reachable(_saved_number, user):
        await _note_pair(bot, number, user)
    return number


async def resolve(bot: Runtime, written: Address) -> tuple[Address, Address | None]:
    """The address of the sender's conversation, and the phone number if that address is a user id.

    The conversation is kept at the number, unless one begun under the user id is still in use.
    """
    if written.channel != "whatsapp":
        return written, None
    if (other := await _other_name(bot, written) or await _lost_number(bot, written)) is None:
        return written, None
    user, number = (written, other) if written.is_user_id else (other, written)
    conversation = await bot.conversations.load(str(user))
    return (user, number) if conversation and is_in_use(conversation) else (number, None)


async def _other_name(bot: Runtime, name: Address) -> Address | None:
    noted = await bot.store.note(_note(name))
    return Address("whatsapp", _masked(bytes.fromhex(noted), name).decode()) if noted else None


def _save_pair(connection: Connection, number: Address, user: Address) -> None:
    share_links(connection, str(user), str(number))
    row = {"masked_number": _masked(number.id.encode(), user).hex()}
    insert = insert_into(connection, whatsapp_users).values(name=_note(user), **row)
    connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=row))


def _saved_number(connection: Connection, user: Address) -> Address | None:
    masked = connection.scalar(select(whatsapp_users.c.masked_number).where(whatsapp_users.c.name == _note(user)))
    return Address("whatsapp", _masked(bytes.fromhex(masked), user).decode()) if masked else None


def is_in_use(conversation: Conversation) -> bool:
    state = conversation.state
    return bool(conversation.enumerator or conversation.stopped or conversation.is_live or (state and state.consent))


def _note(name: Address) -> str:
    return f"whatsapp-user:{hashlib.sha256(name.id.encode()).hexdigest()[:32]}"


def _masked(other: bytes, name: Address) -> bytes:
    """Masks or unmasks `other`. The pairs outlast an erasure, so each is readable only with one of the two names."""
    mask = hashlib.shake_256(f"mask:{name.id}".encode()).digest(len(other))
    return bytes(a ^ b for a, b in zip(other, mask, strict=True))
