"""Messages and webhook announcements that could not be delivered, and sending them again."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Literal

from sqlalchemy import Engine

from bot.config.settings import Settings
from bot.conversation.model import Change, Conversation
from bot.conversation.repository import Conversations
from bot.errors import UserError
from bot.operations.progress import SILENT, Progress
from bot.operations.storage import require_data, transaction, up_to_date, with_stores
from bot.store.base import Store, system_clock
from study.failures import Failure, mark_resent, read_failures
from study.feed.announcements import Announcement, read_failing, send_again

Result = Literal["queued", "stale", "opted_out", "needs_template"]


def list_failed(settings: Settings, progress: Progress = SILENT) -> list[Failure]:
    with up_to_date(settings, progress) as database:
        return read_failures(database)


def resend_failed(settings: Settings, ids: Collection[str] = (), progress: Progress = SILENT) -> dict[str, Result]:
    """Requeues the failed messages with these ids, or all of them, where each is still the right thing to send."""
    failures = [failure for failure in list_failed(settings, progress) if not ids or failure.id in ids]
    if unknown := set(ids) - {failure.id for failure in failures}:
        raise UserError(f"No failed message has the id {min(unknown)}. See: dietchat failed list")
    results: dict[str, Result] = dict.fromkeys((failure.id for failure in failures), "stale")

    async def decide(failure: Failure, conversation: Conversation, now: datetime) -> Change | None:
        results[failure.id] = _resend_result(conversation, failure, now)
        return Change(outgoing=conversation.send_again(now)) if results[failure.id] == "queued" else None

    async def resend(store: Store, database: Engine) -> None:
        conversations = Conversations(store, system_clock)
        for failure in progress.track(failures, "Queueing", len(failures)):
            if await conversations.change(failure.address, partial(decide, failure)):
                mark_resent(database, failure.id, datetime.now(UTC))

    with_stores(settings, resend)
    return results


def failed_announcements(settings: Settings) -> dict[str, list[Announcement]]:
    """The announcements that were given up, and those still being tried."""
    with transaction(require_data(settings)) as connection:
        return {status: read_failing(connection, waiting=status == "waiting") for status in ("failed", "waiting")}


def resend_announcements(settings: Settings, ids: Sequence[str] = ()) -> list[str]:
    listed = [each.id for announcements in failed_announcements(settings).values() for each in announcements]
    if unknown := set(ids).difference(listed):
        raise UserError(f"No failed announcement has the id {min(unknown)}. See: dietchat webhook failed")
    with transaction(settings) as connection:
        send_again(connection, chosen := list(dict.fromkeys(ids or listed)), datetime.now(UTC))
    return chosen


def _resend_result(conversation: Conversation, failure: Failure, now: datetime) -> Result:
    if conversation.stopped:
        return "opted_out"
    replies = conversation.current_replies(now)
    if replies is None or not replies.last_sent(failure.id):
        return "stale"
    return "needs_template" if replies.unseen or failure.kind == "needs_template" else "queued"
