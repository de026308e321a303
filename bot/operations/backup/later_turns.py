"""After a restore, brings each conversation in line with transcripts that are newer than it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import Engine, Row, func, select

from bot.conversation.model import Change, Conversation
from bot.conversation.opt_outs import follow_twin, is_opt_out_line, keep_opted_out
from bot.conversation.repository import Conversations
from bot.providers.messages import Address, Outgoing
from bot.store.base import Store
from dialogues.engine.context import Context
from study.database import snapshot
from study.tables import addresses, interviews, transcripts

Line = Row[Any]


async def apply_later_turns(store: Store, database: Engine, context: Context, now: datetime) -> Counter[str]:
    conversations, counts = Conversations(store, lambda: now), Counter[str]()
    for line in _last_lines(database):
        stored = await store.load(line.address)
        conversation = Conversation.decode(stored.conversation) if stored else None
        if conversation and conversation.stopped_here:
            # The phone's other address may have been copied a moment before the opt-out.
            for twin in conversation.twins:
                await conversations.change(str(twin), partial(_stop_twin, line.at), twin)
            continue
        if conversation and _has_reached(conversation, line):
            continue
        address = Address(line.channel, line.address.partition(":")[2])
        if is_opt_out_line(context, address, line):
            await conversations.change(line.address, _stop, address)
            counts["later opt-outs found in the transcripts"] += 1
        elif stored and conversation and conversation.state:
            ask_again(conversation)
            await commit_with_outbox(store, conversation, stored.revision, (), now)
            counts["conversations that are behind their transcript"] += 1
    return counts


def ask_again(conversation: Conversation) -> None:
    """Has the next message get the open question again, as it may answer one that this state never asked."""
    if conversation.replies:
        conversation.replies.unseen, conversation.replies.again_at = conversation.is_live, None


async def commit_with_outbox(
    store: Store, conversation: Conversation, revision: str, unsent: Sequence[Outgoing], now: datetime
) -> bool:
    """Commits the conversation, with `unsent` as its whole outbox."""
    return await store.commit(conversation.as_commit(revision, unsent, discard_unsent=True), now.timestamp())


def _last_lines(database: Engine) -> Iterator[Line]:
    """Each address's last transcript line. Nothing is kept after an opt-out, so one that still holds is that line."""
    line, interview = transcripts.c, interviews.c
    from_last = func.row_number().over(partition_by=addresses.c.address, order_by=(line.at.desc(), line.turn.desc()))
    lines = (
        select(addresses.c.address, interview.channel, interview.language, from_last.label("from_last"))
        .add_columns(line.interview_id, line.turn, line.at, line.kind, line.said)
        .join_from(transcripts, addresses, addresses.c.interview_id == line.interview_id)
        .join(interviews, interview.id == line.interview_id)
        .subquery()
    )
    with snapshot(database) as connection:
        yield from connection.execute(select(lines).where(lines.c.from_last == 1).execution_options(yield_per=500))


def _has_reached(conversation: Conversation, line: Line) -> bool:
    state, heard_at = conversation.state, conversation.heard_at
    if state is None:
        # An enumerator is between two interviews, or the last one here was erased.
        return heard_at is not None and heard_at >= line.at
    return bool((state.id == line.interview_id and state.turns >= line.turn) or state.updated_at > line.at)


async def _stop(conversation: Conversation, now: datetime) -> Change:
    keep_opted_out(conversation, now)
    return Change()


async def _stop_twin(stopped_at: datetime, twin: Conversation, now: datetime) -> Change | None:
    has_written_since = twin.heard_at and twin.heard_at > stopped_at
    return None if twin.stopped_elsewhere or has_written_since else await follow_twin(True, twin, now)
