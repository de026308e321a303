"""The conversations that this worker wrote last, so that her next turn need not decode what has not changed."""

from collections import OrderedDict

from bot.conversation.model import Conversation

MOST_KEPT = 500
# A usual one takes about 35 KB. The few that are many times larger must not fill the worker's memory.
MOST_FOODS = 60


class Recent:
    """Each is found by its stored bytes, so one that another process has changed since is never used."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[bytes, Conversation]] = OrderedDict()

    def take(self, address: str, stored: bytes) -> Conversation:
        """It is kept no longer, as the caller may edit it and then not commit."""
        kept = self._kept.pop(address, None)
        return kept[1] if kept and kept[0] == stored else Conversation.decode(stored)

    def keep(self, address: str, stored: bytes, conversation: Conversation) -> None:
        if conversation.state and len(conversation.state.day.items) > MOST_FOODS:
            return
        self._kept[address] = stored, conversation
        if len(self._kept) > MOST_KEPT:
            self._kept.popitem(last=False)
