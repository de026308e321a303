"""A WhatsApp user who changes number keeps their interview, their place on the roster and any opt-out."""

from datetime import datetime

from sqlalchemy import Connection, select, update

from bot.conversation.model import Change, Conversation
from bot.conversation.opt_outs import keep_opted_out
from bot.inbound.whatsapp_users import is_in_use, locate, resolve
from bot.providers.messages import Address, AddressChange
from bot.runtime import Runtime
from study.database import add_missing
from study.roster.lookup import people_at
from study.tables import addresses, inbox, interviews, links


async def change_address(bot: Runtime, change: AddressChange) -> None:
    """The old address is emptied last, so a redelivery finishes what a crash has left."""
    old = await _old_conversation(bot, change)
    new, number = await locate(bot, *change.new)
    # An enumerator's session is bound to the address from which they joined.
    if old.address == new or old.enumerator or not old.first_sight(change.id):
        return
    await bot.records.run(_move_records, old.address, new, bot.clock())
    if old.replies and await bot.store.has_unsent(str(old.address)):
        old.replies.unseen = True

    async def fill(conversation: Conversation, now: datetime) -> Change | None:
        if is_in_use(conversation):
            return None
        _overwrite(conversation, old, address=new, number=number, seen=[*old.seen, *conversation.seen])
        return Change()

    async def empty(conversation: Conversation, now: datetime) -> Change:
        was_stopped = conversation.stopped_here
        conversation.first_sight(change.id)
        kept = conversation.model_dump(include={"seen", "stopped_elsewhere", "provider"})
        _overwrite(conversation, Conversation(address=conversation.address), **kept)
        if was_stopped:
            keep_opted_out(conversation, now)
        return Change()

    await bot.conversations.change(str(new), fill, new)
    await bot.conversations.change(str(old.address), empty)


def _overwrite(conversation: Conversation, source: Conversation, **other_values: object) -> None:
    for name, value in source.model_copy(update=other_values):
        setattr(conversation, name, value)


async def _old_conversation(bot: Runtime, change: AddressChange) -> Conversation:
    for name in change.old:
        address, _ = await resolve(bot, name)
        if conversation := await bot.conversations.load(str(address)):
            return conversation
    return Conversation(address=(await resolve(bot, change.old[0]))[0])


def _move_records(connection: Connection, old: Address, new: Address, now: datetime) -> None:
    """Earlier interviews and messages move too, so that an erasure or a reply from staff finds them."""
    people = people_at(connection, str(old))
    add_missing(connection, links, [{"address": str(new), "respondent_id": each.id, "at": now} for each in people])
    own = select(interviews.c.id).where(interviews.c.enumerator_id.is_(None))
    at_old = (addresses.c.address == str(old)) & addresses.c.interview_id.in_(own)
    connection.execute(update(addresses).where(at_old).values(address=str(new)))
    connection.execute(update(inbox).where(inbox.c.address == str(old)).values(address=str(new)))
