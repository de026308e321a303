from datetime import UTC, datetime

import pytest

from bot import recent
from bot.config.settings import Settings
from bot.conversation.model import Conversation
from bot.conversation.repository import Change, Conversations
from bot.providers.messages import Address
from bot.store.connect import open_store
from dialogues.engine.turn import begin

HER, HIM = Address("telegram", "1"), Address("telegram", "2")


@pytest.fixture
async def store():
    async with open_store(Settings()) as store:
        yield store


def worker(store):
    return Conversations(store, lambda: datetime.now(UTC))


async def hear(ledger, message, address=HER, commit=True):
    """Returns the conversation that the decision was given."""
    given = []

    async def decide(conversation, now):
        given.append(conversation)
        conversation.first_sight(message)
        return Change() if commit else None

    await ledger.change(str(address), decide, address)
    return given[-1]


async def kept(store, messages):
    conversation = Conversation.decode((await store.load(str(HER))).conversation)
    return "".join(filter(conversation.has_seen, messages))


async def test_only_the_latest_conversations_are_spared_decoding(store, monkeypatch):
    monkeypatch.setattr(recent, "MOST_KEPT", 1)
    ledger = worker(store)
    first = await hear(ledger, "a")
    assert await hear(ledger, "b") is first
    await hear(ledger, "c", HIM)
    assert await hear(ledger, "d") is not first
    assert await kept(store, "abcd") == "abd"


async def test_what_another_process_wrote_between_two_turns_is_kept(store):
    ours, other = worker(store), worker(store)
    for ledger, message in ((ours, "a"), (other, "b"), (ours, "c")):
        await hear(ledger, message)
    assert await kept(store, "abc") == "abc"


async def test_an_edit_that_was_not_committed_leaves_no_trace(store):
    ledger = worker(store)
    for message in "abc":
        await hear(ledger, message, commit=message != "b")
    assert await kept(store, "abc") == "ac"


def test_a_huge_conversation_is_not_kept():
    state = begin("id", channel="telegram", country=None, timezone="UTC", now=datetime.now(UTC))
    for _ in range(recent.MOST_FOODS + 1):
        state.day.add("rice", "lunch")
    conversation, latest = Conversation(address=HER), recent.Recent()
    conversation.point_at(state)
    latest.keep(str(HER), conversation.encode(), conversation)
    taken = latest.take(str(HER), conversation.encode())
    assert taken == conversation
    assert taken is not conversation
