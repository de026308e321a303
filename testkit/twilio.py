"""A stand-in for Twilio's Messages and Content APIs, with their limits and habits."""

import base64
import hashlib
import hmac
import json
import re
import uuid
from bisect import bisect_left, bisect_right
from datetime import datetime, timedelta
from email.utils import format_datetime
from pathlib import PurePosixPath

from aiohttp import web

from bot.providers.render import Button, Rendered
from testkit.live import TwilioPhone
from testkit.provider import FakeProvider, Rejected, units

ACCOUNT = "AC" + "0" * 32
AUTH_TOKEN = "fake-twilio-token"
SMS_FROM, WHATSAPP_FROM = "+15550100100", "+15550100101"
STOP_WORDS = {"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
LONGEST_VALIDITY = 36000
START_WORDS = {"START", "UNSTOP", "YES"}
WEBHOOK = "https://bot.example.org/webhooks/twilio#rc=3&rp=ct,rt,5xx"
ERROR_CODES = {"delivered": None, "retry": 30003, "failed": 30006, "opted_out": 21610}


def twilio_error(code, status=400, message="Refused"):
    return Rejected(status, {"code": code, "message": message, "status": status})


def signature(url, form):
    signed = url + "".join(name + value for name, value in sorted(form.items()))
    return base64.b64encode(hmac.digest(AUTH_TOKEN.encode(), signed.encode(), hashlib.sha1)).decode()


class FakeTwilio(FakeProvider):
    name = "twilio"
    channels = ("sms", "whatsapp")
    secrets = (AUTH_TOKEN,)
    sends = ("Messages",)
    reports = tuple(ERROR_CODES)

    def __init__(self):
        super().__init__()
        self.templates = {}
        self.unsubscribed = set()
        self.window_open = set()
        self.received = []
        self.largest_page = 50
        self.callbacks = {}
        self.approved = {}
        self.reviews = {}
        self.validity = {}
        # With these hours, WhatsApp's window closes by the clock.
        self.window_hours = None
        self._heard_at = {}
        self._written_at = {}
        self._samples = {}
        self._fresh_until = {}
        # What the doctor reads.
        self.account = {"sid": ACCOUNT, "status": "active", "type": "Full", "auth_token": AUTH_TOKEN}
        hook = {"sms_url": WEBHOOK, "sms_method": "POST"}
        self.number = {"phone_number": SMS_FROM, "capabilities": {"sms": True}, **hook}
        self.short_code = {"short_code": "40404", **hook}
        self.sender = {"sender_id": f"whatsapp:{WHATSAPP_FROM}", "status": "ONLINE"}
        self.sender["webhook"] = {"callback_url": WEBHOOK, "callback_method": "POST"}

    @property
    def settings(self):
        account = {"twilio_account_sid": ACCOUNT, "twilio_auth_token": AUTH_TOKEN, "twilio_api_url": self.url}
        senders = {"twilio_sms_from": SMS_FROM, "twilio_whatsapp_from": WHATSAPP_FROM}
        return account | senders | {"allowed_countries": "all", "twilio_two_way_countries": "KE"}

    @property
    def wrong_login(self):
        return {"twilio_auth_token": "another-token"}

    def phone(self, channel, *number):
        return TwilioPhone(self, channel, *number)

    async def forge(self, form):
        return await self.post(form, {"X-Twilio-Signature": signature("https://elsewhere.example.org", form)})

    async def report(self, phone, outcome):
        code = ERROR_CODES[outcome]
        return await self.receipt(phone.id, "undelivered" if code else "delivered", code)

    def failures(self):
        return {
            "retry": [twilio_error(20503, 503), twilio_error(20429, 429)],
            "failed": [twilio_error(21211, message="The 'To' number +254712345678 is not valid")],
            "opted_out": [twilio_error(21610)],
        }

    def message(self, sender, body="", **fields):
        self.window_open.add(sender)
        self._heard_at[sender] = self.clock()
        if not sender.startswith("whatsapp:") and body.upper() in STOP_WORDS:
            self.unsubscribed.add(sender)
        if body.upper() in START_WORDS:
            self.unsubscribed.discard(sender)
        ids = {"MessageSid": f"SM{uuid.uuid4().hex}", "AccountSid": ACCOUNT, "SmsStatus": "received"}
        form = ids | {"From": sender, "To": _ours(sender), "Body": body, "NumMedia": "0", "FromCity": ""} | fields
        self.received.append((self.clock().replace(microsecond=0), form))
        return form

    async def receipt(self, to, status, code=None, callback=None):
        """For the last message to her, unless given another's callback."""
        form = {"MessageSid": "SM1", "From": _ours(to), "To": to, "MessageStatus": status}
        query = (callback or self.callbacks[to]).removeprefix(f"{self.public_url or self.bot_url}/webhooks/twilio")
        return await self.post(form | ({"ErrorCode": str(code)} if code else {}), query=query)

    async def post(self, form, headers=None, query=""):
        path = f"/webhooks/twilio{query}"
        if headers is None:
            headers = {"X-Twilio-Signature": signature((self.public_url or self.bot_url) + path, form)}
        async with self.http.post(self.bot_url + path, data=form, headers=headers) as response:
            return response.status

    async def answer(self, request):
        credentials = base64.b64encode(f"{ACCOUNT}:{AUTH_TOKEN}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {credentials}":
            raise twilio_error(20003, 401)
        if request.method == "GET" and (page := self._account_pages().get(request.path)):
            self.note_call(request.path)
            return web.json_response(page)
        if request.path == "/v1/Content":
            self.note_call("Content")
            sid = f"HX{uuid.uuid4().hex}"
            content = await request.json()
            self.templates[sid] = {kind: fields for kind, fields in content["types"].items() if fields}
            self._samples[sid] = content.get("variables") or {}
            self.require(self.templates[sid], twilio_error(20001))
            return web.json_response({"sid": sid}, status=201)
        if approval := re.fullmatch(r"/v1/Content/(HX\w+)/ApprovalRequests(/whatsapp)?", request.path):
            return await self._approval(approval[1], request)
        self.require(request.path == f"/2010-04-01/Accounts/{ACCOUNT}/Messages.json", twilio_error(20404, 404))
        if request.method == "GET":
            return web.json_response(self._list(request))
        form = await request.post()
        self.note_call("Messages")
        message = await self._accept(form)
        self.inboxes[form["To"]].put_nowait(message)
        self._written_at[form["To"]] = self.clock().replace(microsecond=0)
        self.validity[form["To"]] = int(form.get("ValidityPeriod", LONGEST_VALIDITY))
        self.require(0 < self.validity[form["To"]] <= LONGEST_VALIDITY, twilio_error(20001))
        self.callbacks[form["To"]] = form.get("StatusCallback")
        return web.json_response({"sid": f"SM{uuid.uuid4().hex}", "status": "queued"}, status=201)

    def review(self, status="approved", reason=""):
        """WhatsApp's verdict on every template that waits."""
        for review in self.reviews.values():
            if review["status"] == "received":
                review.update(status=status, rejection_reason=reason)

    def _account_pages(self):
        account = f"/2010-04-01/Accounts/{ACCOUNT}"
        return {
            f"{account}.json": self.account,
            f"{account}/IncomingPhoneNumbers.json": {"incoming_phone_numbers": [self.number]},
            f"{account}/SMS/ShortCodes.json": {"short_codes": [self.short_code]},
            "/v2/Channels/Senders": {"senders": [self.sender], "meta": {"key": "senders"}},
        }

    async def _approval(self, sid, request):
        self.note_call("Approval")
        if sid not in self.templates:
            raise twilio_error(20404, 404)
        if request.method == "GET":
            return web.json_response({"sid": sid, "whatsapp": self.reviews.get(sid, {"status": "unsubmitted"})})
        asked, ((kind, fields),) = await request.json(), self.templates[sid].items()
        is_new = sid not in self.reviews and all(review["name"] != asked["name"] for review in self.reviews.values())
        is_named = re.fullmatch("[a-z0-9_]{1,512}", asked["name"]) and asked["category"] in ("UTILITY", "MARKETING")
        has_samples = set(re.findall(r"\{\{(\w+)\}\}", fields["body"])) == set(self._samples[sid])
        is_plain = kind != "twilio/list-picker" and not re.search(r"^\{\{|\}\}$|\}\}\s*\{\{", fields["body"])
        self.require(is_new and is_named and has_samples and is_plain, twilio_error(20001))
        self.reviews[sid] = {"name": asked["name"], "category": asked["category"], "status": "received"}
        return web.json_response(self.reviews[sid], status=201)

    def _is_window_open(self, to):
        if self.window_hours and to in self._heard_at:
            return self.clock() - self._heard_at[to] < timedelta(hours=self.window_hours)
        return to in self.window_open

    def _list(self, request):
        """Newest first, a page at a time."""
        self.note_call("List")
        query = request.query
        after, before = (datetime.fromisoformat(query[f"DateSent{side}"]) for side in "><")
        if "From" in query:
            at = self._written_at.get(query["To"])
            last = {"from": query["From"], "to": query["To"], "direction": "outbound-api"}
            messages = [last] if at and after <= at <= before else []
            return {"messages": messages, "next_page_uri": None, "uri": str(request.rel_url)}
        first, last = bisect_left(self.received, after, key=_time), bisect_right(self.received, before, key=_time)
        found = [message for message in self.received[first:last] if message[1]["To"] == query["To"]][::-1]
        start, size = int(query.get("PageToken", 0)), min(int(query["PageSize"]), self.largest_page)
        messages = [
            {name.lower(): form[name] for name in ("From", "To", "Body")}
            | {"sid": form["MessageSid"], "direction": "inbound", "date_sent": format_datetime(at)}
            for at, form in found[start : start + size]
        ]
        more = str(request.rel_url.update_query(PageToken=start + size)) if start + size < len(found) else None
        return {"messages": messages, "next_page_uri": more, "uri": str(request.rel_url), "page_size": size}

    async def _accept(self, form):
        to = form["To"]
        self.require(form["From"] == _ours(to), twilio_error(21606))
        if to in self.unsubscribed:
            raise twilio_error(21610, message=f"Attempt to send to unsubscribed recipient {to}")
        if not to.startswith("whatsapp:"):
            self.require("MediaUrl" not in form and "ContentSid" not in form, twilio_error(21620))
        elif form.get("ContentSid") in self.approved:
            return Rendered(self.approved[form["ContentSid"]])
        elif not self._is_window_open(to) and self.reviews.get(form.get("ContentSid"), {}).get("status") != "approved":
            raise twilio_error(63016)
        if "ContentSid" in form:
            return self._menu(form["ContentSid"], json.loads(form.get("ContentVariables", "{}")))
        picture = await self._fetch(form["MediaUrl"]) if "MediaUrl" in form else None
        self.require(0 < units(form["Body"]) <= (1024 if picture else 1600), twilio_error(21617))
        return Rendered(form["Body"], picture=picture)

    async def _fetch(self, url):
        base = self.public_url or self.bot_url
        self.require(url.startswith(f"{base}/"), twilio_error(21620))
        if self._fresh_until.get(url, 0) <= self.clock().timestamp():
            self._fresh_until[url] = self.clock().timestamp() + await self._download(url.removeprefix(base))
        return PurePosixPath(url).stem

    async def _download(self, path):
        """Returns the seconds for which Twilio may keep it, as its help pages say that it does."""
        for method in ("HEAD", "GET"):
            async with self.http.request(method, self.bot_url + path) as response:
                self.require(response.status == 200 and response.content_type == "image/jpeg", twilio_error(63019))
        max_age = re.search(r"max-age=(\d+)", response.headers.get("Cache-Control", ""))
        return int(max_age[1]) if max_age else 0

    def _menu(self, sid, variables):
        if sid not in self.templates:
            raise twilio_error(21655)
        valid = all(value and len(value) <= 255 and "\n" not in value for value in variables.values())
        self.require(valid and len(variables) <= 100, twilio_error(21656))

        def fill(text, limit):
            filled = re.sub(r"\{\{(\w+)\}\}", lambda slot: variables[slot[1]], text)
            self.require(0 < units(filled) <= limit, twilio_error(21656, message=f"Over {limit}: {filled}"))
            return filled

        ((kind, fields),) = self.templates[sid].items()
        body = fill(fields["body"], 1024)
        if kind == "twilio/quick-reply":
            buttons = tuple(Button(fill(action["title"], 20), fill(action["id"], 200)) for action in fields["actions"])
            self.require(0 < len({button.label for button in buttons}) == len(buttons) <= 3, twilio_error(21656))
            return Rendered(body, buttons, "buttons")
        rows = tuple(
            Button(fill(r["item"], 24), fill(r["id"], 200), fill(r["description"], 72)) for r in fields["items"]
        )
        self.require(0 < len(rows) <= 10, twilio_error(21656))
        return Rendered(body, rows, "list", menu_label=fill(fields["button"], 20))


def _time(message):
    return message[0]


def _ours(hers):
    return f"whatsapp:{WHATSAPP_FROM}" if hers.startswith("whatsapp:") else SMS_FROM
