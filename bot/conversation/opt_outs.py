"""Opt-outs that SQL knows and the conversation store has lost, as a Redis that keeps nothing does when it restarts."""

from datetime import datetime

from sqlalchemy import Connection, select

from bot.conversation.cases import Roll
from bot.conversation.model import Conversation
from bot.erasure.eraser import post_notes
from bot.erasure.speaking import blank_interview
from bot.providers.messages import Address
from bot.store.base import Store
from dialogues.engine.context import Context
from dialogues.reading.commands import command_in
from study.database import in_utc
from study.privacy.marks import Erasure, mark, read_erasures
from study.roster.lookup import people_at
from study.rounds.reading import read_cases
from study.tables import addresses, interviews, transcripts


class LostOptOuts:
    def __init__(self, roll: Roll, store: Store) -> None:
        self._roll = roll
        self._store = store

    async def restore(self, conversation: Conversation) -> None:
        """Only an address's first message costs a query."""
        if conversation.seen or conversation.stopped or conversation.state:
            return
        found = await self._roll.sql_unless_away(_read, self._roll.context, conversation.address)
        stopped_at, erasures = found or (None, [])
        for erasure in erasures:
            await post_notes(self._store, erasure)
        if stopped_at:
            # A conversation that the store still has knows better, as SQL hears of a START a moment later.
            stored = await self._store.load(stopped_at)
            conversation.stopped_elsewhere = stored is None or Conversation.decode(stored.conversation).stopped


def _read(connection: Connection, context: Context, address: Address) -> tuple[str | None, list[Erasure]]:
    erasures = read_erasures(connection, [mark("address", str(address))])
    return _where_stopped(connection, context, address), erasures


def _where_stopped(connection: Connection, context: Context, address: Address) -> str | None:
    """Nothing is kept after an opt-out, so one that still holds is the last thing that she sent."""
    lines = [line for each in (address, *address.twins) if (line := _last_sent(connection, context, each))]
    last = max(lines, default=None)
    stopped_at = next((line[1] for line in lines if line[2] and (line is last or line[1] == str(address))), None)
    if stopped_at is None:
        return None
    # A member's START leaves no line if no interview is due.
    cases = read_cases(connection, [person.id for person in people_at(connection, str(address))])
    return stopped_at if all(case.objection == "opted_out" or "start" not in case.wishes for case in cases) else None


def _last_sent(connection: Connection, context: Context, address: Address) -> tuple[datetime, str, bool] | None:
    """When, from where, and whether it was an opt-out."""
    line = transcripts.c
    query = (
        select(line.at, line.kind, line.said, interviews.c.language)
        .join_from(addresses, transcripts, line.interview_id == addresses.c.interview_id)
        .join(interviews, interviews.c.id == line.interview_id)
        .where(addresses.c.address == str(address), line.kind != "timeout")
    )
    if (last := connection.execute(query.order_by(line.at.desc(), line.turn.desc()).limit(1)).first()) is None:
        return None
    state = blank_interview(address, in_utc(last.at)).model_copy(update={"language": last.language or ""})
    is_stop = last.kind == "optout" or (last.kind == "text" and command_in(context, state, last.said) == "stop")
    return in_utc(last.at), str(address), is_stop
