"""A stand-in for capcom6's SMS Gateway app behind its relay."""

import base64
import hmac
import json
import uuid
import zlib

from aiohttp import web

from bot.providers.render import Rendered
from dialogues.wording.gsm import segments
from testkit.provider import FakeProvider, Rejected

USERNAME, PASSWORD, SIM = "MLO123", "fake-android-password", "+254700000009"
SIGNING_KEY = "fake-android-signing-key"
BASE_PATH = "/3rdparty/v1"
EVENTS = ("sms:received", "sms:sent", "sms:delivered", "sms:failed")
REASONS = {"delivered": None, "retry": "RESULT_ERROR_LIMIT_EXCEEDED", "failed": "Invalid number +254712345678"}


def android_error(status, message):
    return Rejected(status, {"message": message})


class FakeAndroid(FakeProvider):
    name = "android"
    channels = ("sms",)
    secrets = (PASSWORD, SIGNING_KEY)
    sends = ("messages",)
    reports = tuple(REASONS)

    def __init__(self):
        super().__init__()
        self.webhooks = {}
        self.accepted = {}
        self.last = {}
        # For this many sends, the message is queued but the answer is an error.
        self.answers_to_lose = 0

    @property
    def settings(self):
        own = {"username": USERNAME, "password": PASSWORD, "from": SIM, "signing_key": SIGNING_KEY}
        return {f"android_{name}": value for name, value in own.items()} | {"android_url": self.url + BASE_PATH}

    @property
    def wrong_login(self):
        return {"android_password": "another-password"}

    def event(self, event, **payload):
        return {"deviceId": "d1", "event": event, "id": uuid.uuid4().hex, "webhookId": "w1", "payload": payload}

    def message(self, sender, text):
        """The network gives a sender of the SIM's own country as a national number. Equal texts share a messageId."""
        about = {"messageId": f"{zlib.crc32(ascii(text).encode()):x}", "receivedAt": self.clock().isoformat()}
        return self.event("sms:received", message=text, sender=sender.replace("+254", "0"), recipient=None, **about)

    async def post(self, event, key=SIGNING_KEY, signed_ago=0, **headers):
        body, timestamp = json.dumps(event).encode(), str(int(self.clock().timestamp()) - signed_ago)
        signature = hmac.new(key.encode(), body + timestamp.encode(), "sha256").hexdigest()
        headers = {"Content-Type": "application/json", "X-Timestamp": timestamp, "X-Signature": signature} | headers
        async with self.http.post(f"{self.bot_url}/webhooks/android", data=body, headers=headers) as response:
            return response.status

    async def forge(self, event):
        return await self.post(event, "another-signing-key")

    async def report(self, phone, outcome):
        message = self.last[phone.id]
        about = {"messageId": message["id"], "recipient": phone.id, "sender": SIM}
        if reason := REASONS[outcome]:
            return await self.post(self.event("sms:failed", reason=reason, **about))
        parts = range(segments(message["textMessage"]["text"]))
        return max([await self.post(self.event("sms:delivered", **about)) for _ in parts])

    def failures(self):
        return {
            "retry": [android_error(503, "queue limit exceeded"), android_error(500, "internal error")],
            "failed": [android_error(400, "invalid phone number +254712345678")],
        }

    async def answer(self, request):
        if (
            request.headers.get("Authorization")
            != f"Basic {base64.b64encode(f'{USERNAME}:{PASSWORD}'.encode()).decode()}"
        ):
            raise android_error(401, "Unauthorized")
        if (request.method, request.path) == ("GET", f"{BASE_PATH}/webhooks"):
            return web.json_response(list(self.webhooks.values()))
        handler = {f"{BASE_PATH}/messages": self._send, f"{BASE_PATH}/webhooks": self._register}.get(request.path)
        self.require(handler and request.content_type == "application/json", android_error(404, "Not Found"))
        self.note_call(request.path.rpartition("/")[2])
        body = await request.json()
        body.setdefault("id", uuid.uuid4().hex)
        self.require(0 < len(body["id"]) <= 36, android_error(400, "id is too long"))
        return handler(body)

    def _register(self, webhook):
        is_callable = webhook["url"].startswith(("https://", "http://127.0.0.1"))
        self.require(is_callable and webhook["event"] in EVENTS, android_error(400, "invalid webhook"))
        self.webhooks[webhook["id"]] = webhook
        return web.json_response(webhook, status=201)

    def _send(self, message):
        (to,), text = message["phoneNumbers"], message["textMessage"]["text"]
        self.require(text and to.startswith("+") and message["ttl"] >= 5, android_error(400, "invalid message"))
        if message["id"] in self.accepted:
            raise android_error(409, "message with the same id already exists")
        self.accepted[message["id"]] = self.last[to] = message
        self.inboxes[to].put_nowait(Rendered(text))
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            raise android_error(504, "Gateway Timeout")
        recipients = [{"phoneNumber": to, "state": "Pending"}]
        return web.json_response({"id": message["id"], "state": "Pending", "recipients": recipients}, status=202)
