"""A stand-in for Telegram's Bot API, with its limits and habits."""

import asyncio
import itertools
import json
from contextlib import suppress

from aiohttp import web

from bot.providers.render import Button, Rendered
from testkit.live import TelegramPhone
from testkit.provider import FakeProvider, Rejected, units

TOKEN = "123456:fake-telegram-token"
SECRET = "fake-webhook-secret"


def telegram_error(status, description, **parameters):
    extra = {"parameters": parameters} if parameters else {}
    return Rejected(status, {"ok": False, "error_code": status, "description": description, **extra})


def bad_request(description):
    return telegram_error(400, f"Bad Request: {description}")


class FakeTelegram(FakeProvider):
    name = "telegram"
    channels = ("telegram",)
    secrets = (TOKEN, SECRET)
    sends = ("sendMessage", "sendPhoto")

    def __init__(self):
        super().__init__()
        self.webhook = None
        self.info = {"has_custom_certificate": False, "pending_update_count": 0}
        self.unconfirmed = []
        self.files = {}
        self.blocked_by = set()
        self.open_taps = set()
        self._chats = set()
        self._ids = itertools.count(1)
        self._arrival = asyncio.Event()

    @property
    def settings(self):
        return {"telegram_token": TOKEN, "telegram_secret": SECRET, "telegram_api_url": self.url}

    @property
    def wrong_login(self):
        return {"telegram_token": "1:another-token"}

    def phone(self, channel, *chat):
        return TelegramPhone(self, *chat)

    async def forge(self, update):
        return await self.post(update, "another-secret")

    def failures(self):
        throttled = telegram_error(429, "Too Many Requests: retry after 1", retry_after=1)
        return {
            "retry": [telegram_error(502, "Bad Gateway"), throttled],
            "failed": [bad_request("chat not found")],
            "opted_out": [telegram_error(403, "Forbidden: bot was blocked by the user")],
        }

    def message(self, chat, kind="message", chat_type="private", **content):
        self._chats.add(chat)
        return {"update_id": next(self._ids), kind: self._message(chat, chat_type) | content}

    def tap(self, chat, data):
        number = next(self._ids)
        self.open_taps.add(str(number))
        person = {"id": chat, "is_bot": False, "first_name": "A"}
        # An old message comes with no content and a date of 0.
        old = self._message(chat) | {"date": 0}
        query = {"id": str(number), "from": person, "chat_instance": "1", "message": old, "data": data}
        return {"update_id": number, "callback_query": query}

    async def post(self, update, secret=SECRET):
        headers = {} if secret is None else {"X-Telegram-Bot-Api-Secret-Token": secret}
        async with self.http.post(f"{self.bot_url}/webhooks/telegram", json=update, headers=headers) as response:
            if response.status == 200 and response.content_type == "application/json":
                await self._obey(await response.json())
            return response.status

    def queue(self, update):
        self.unconfirmed.append(update)
        self._arrival.set()

    async def answer(self, request):
        token, _, method = request.path.removeprefix("/bot").partition("/")
        if token != TOKEN:
            raise telegram_error(401, "Unauthorized")
        form = await request.post()
        self.note_call(method)
        handlers = {
            "getMe": self._get_me,
            "getWebhookInfo": self._get_webhook_info,
            "setWebhook": self._set_webhook,
            "getUpdates": self._get_updates,
            "sendMessage": self._send_message,
            "sendPhoto": self._send_photo,
            "answerCallbackQuery": self._answer_tap,
        }
        self.require(method in handlers, telegram_error(404, "Not Found"))
        return web.json_response({"ok": True, "result": await handlers[method](form)})

    async def _obey(self, call):
        """A call that answers a webhook. Nobody is told if it fails."""
        with suppress(Rejected):
            self.require(call["method"] == "answerCallbackQuery", telegram_error(404, "Not Found"))
            await self._answer_tap(call)

    async def _get_me(self, form):
        return {"id": 1, "is_bot": True, "first_name": "Study", "username": "our_study_bot"}

    async def _get_webhook_info(self, form):
        return {"url": self.webhook["url"] if self.webhook else ""} | self.info

    async def _set_webhook(self, form):
        if not form["url"].startswith("https://"):
            raise bad_request("bad webhook: An HTTPS URL must be provided for webhook")
        self.webhook = dict(form)
        return True

    async def _get_updates(self, form):
        if self.webhook:
            raise telegram_error(409, "Conflict: can't use getUpdates method while webhook is active")
        self.unconfirmed = [update for update in self.unconfirmed if update["update_id"] >= int(form.get("offset", 0))]
        if not self.unconfirmed:
            self._arrival.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrival.wait(), float(form.get("timeout", 0)))
        return self.unconfirmed[:100]

    async def _send_message(self, form):
        self.require(0 < units(form["text"].strip()) <= 4096, bad_request("message is empty or too long"))
        return self._show(form, form["text"])

    async def _send_photo(self, form):
        self.require(units(form.get("caption", "")) <= 1024, bad_request("message caption is too long"))
        file_id = photo = form["photo"]
        if not isinstance(photo, str):
            self.require(photo.file.read(2) == b"\xff\xd8", bad_request("IMAGE_PROCESS_FAILED"))
            file_id = f"file{next(self._ids)}"
            self.files[file_id] = photo.filename.removesuffix(".jpg")
        if file_id not in self.files:
            raise bad_request("wrong file identifier/HTTP URL specified")
        sizes = [{"file_id": file_id, "file_unique_id": "u", "width": 800, "height": 600}]
        return self._show(form, form.get("caption", ""), self.files[file_id]) | {"photo": sizes}

    async def _answer_tap(self, form):
        if form["callback_query_id"] not in self.open_taps:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        self.open_taps.remove(form["callback_query_id"])
        return True

    def _show(self, form, text, picture=None):
        chat = int(form["chat_id"])
        self.require(chat in self._chats, bad_request("chat not found"))
        if chat in self.blocked_by:
            raise telegram_error(403, "Forbidden: bot was blocked by the user")
        rows = json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = tuple(Button(button["text"], button["callback_data"]) for row in rows for button in row)
        self.require(len(buttons) <= 100 and all(len(row) <= 8 for row in rows), bad_request("too many buttons"))
        self.require(all(0 < len(b.payload.encode()) <= 64 for b in buttons), bad_request("BUTTON_DATA_INVALID"))
        self.inboxes[chat].put_nowait(Rendered(text, buttons, "keyboard" if buttons else "text", picture))
        return self._message(chat)

    def _message(self, chat, chat_type="private"):
        return {"message_id": next(self._ids), "date": 1790000000, "chat": {"id": chat, "type": chat_type}}
