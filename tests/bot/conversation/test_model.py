"""An interview under way survives an upgrade. Each stored version keeps its file in `stored`, never to be rewritten."""

import zlib
from pathlib import Path

import pytest

from bot.conversation.model import Conversation
from bot.store.base import Commit
from dialogues.engine.state import State
from testkit.live import ask
from testkit.records import read_records

STORED = sorted((Path(__file__).parents[1] / "stored").glob("conversation-*.json"))


def test_the_present_versions_have_a_file():
    newest = STORED[-1].read_text()
    assert newest.startswith(f'{{"version":{Conversation.model_fields["version"].default},')
    assert f'{{"version":{State.model_fields["version"].default},"id"' in newest


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
async def test_a_stored_interview_goes_on_with_its_foods_and_its_seen_messages(bot, path):
    phone = bot.phone("sms")
    assert await bot.worker.store.commit(Commit(f"sms:{phone.id}", "", zlib.compress(path.read_bytes()), 60), 0)
    assert await bot.twilio.post(phone.text("mandazi and tea") | {"MessageSid": "SM3"}) == 200
    await ask(phone, "?")
    assert await bot.said() == [("text", "?")]
    (record,) = read_records(bot.worker.database, unfinished=True)
    assert (record.id, record.status) == ("0f" * 16, "open")
    assert {"mandazi", "ugali"} <= {food.words for food in record.foods}
