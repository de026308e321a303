"""Reads Telegram's updates. Only the fields in use are checked, so a new kind of content cannot block a chat."""

from pydantic import BaseModel, ConfigDict

from bot.providers.messages import Address, Incoming, storable
from bot.providers.render import parse_payload
from dialogues.engine.messages import Attachment, Edit, Input, OptOut, Text

UPDATE_KINDS = ("message", "edited_message", "callback_query", "my_chat_member")
ATTACHMENTS = frozenset(
    {"animation", "audio", "contact", "dice", "document", "location", "photo", "poll", "sticker", "story", "venue"}
    | {"video", "video_note", "voice"}
)


class _Chat(BaseModel):
    id: int
    type: str


class _Message(BaseModel):
    model_config = ConfigDict(extra="allow")

    chat: _Chat
    text: str | None = None
    caption: str | None = None
    media_group_id: str | None = None

    @property
    def words(self) -> str:
        return storable(self.text or self.caption or "")


class _Tap(BaseModel):
    id: str
    data: str = ""
    message: _Message | None = None


class _Member(BaseModel):
    status: str


class _MemberChange(BaseModel):
    chat: _Chat
    new_chat_member: _Member


class Update(BaseModel):
    update_id: int
    message: _Message | None = None
    edited_message: _Message | None = None
    callback_query: _Tap | None = None
    my_chat_member: _MemberChange | None = None


def incoming_of(update: Update) -> Incoming | None:
    """None for what gets no answer: service messages, and groups, where answers would not be private."""
    chat, said = _read(update)
    if chat is None or said is None or chat.type != "private":
        return None
    album = update.message.media_group_id if update.message and isinstance(said, Attachment) else None
    # An album comes as one update per photo, but should get one reply.
    return Incoming(Address("telegram", str(chat.id)), f"album {album}" if album else str(update.update_id), said)


def _read(update: Update) -> tuple[_Chat | None, Input | None]:
    if message := update.message:
        if message.words:
            return message.chat, Text(message.words)
        return message.chat, Attachment() if ATTACHMENTS.intersection(message.model_extra or ()) else None
    if (edited := update.edited_message) and edited.words:
        return edited.chat, Edit(edited.words)
    if (tap := update.callback_query) and tap.message:
        return tap.message.chat, parse_payload(storable(tap.data))
    if (change := update.my_chat_member) and change.new_chat_member.status == "kicked":
        return change.chat, OptOut()
    return None, None
