"""A stand-in for Meta's WhatsApp Cloud API, with its limits and habits."""

import hashlib
import hmac
import itertools
import json
import re
import uuid
from collections import Counter
from datetime import timedelta
from pathlib import PurePosixPath

from aiohttp import web

from bot.providers.render import Button, Rendered
from testkit.provider import FakeProvider, Phone, Rejected, units

TOKEN, APP_SECRET, VERIFY_TOKEN = "fake-meta-token", "fake-meta-app-secret", "fake-meta-verify-token"
ACCOUNT, NUMBER_ID = "7700", "8800"
WINDOW, MEDIA_LIFE = timedelta(hours=24), timedelta(days=30)
SECONDS_APART, BURST = 6, 45
LANGUAGES = {"en", "fr", "sw", "pt_BR"}
ERROR_CODES = {"delivered": None, "retry": 131000, "failed": 131026, "opted_out": 131050}


def meta_error(code, status=400, details="Refused"):
    error = {"message": details, "type": "OAuthException", "code": code, "error_data": {"details": details}}
    return Rejected(status, {"error": error})


def signature(body, secret=APP_SECRET):
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


def notification(number_id=NUMBER_ID, **arrays):
    metadata = {"display_phone_number": "15550100102", "phone_number_id": number_id}
    change = {"field": "messages", "value": {"messaging_product": "whatsapp", "metadata": metadata, **arrays}}
    return {"object": "whatsapp_business_account", "entry": [{"id": ACCOUNT, "changes": [change]}]}


def batch_of(*webhooks):
    return {"object": "whatsapp_business_account", "entry": [entry for each in webhooks for entry in each["entry"]]}


class MetaPhone(Phone):
    """Its id is a number with its plus, or the user id of someone who hides the number."""

    def text(self, text, **fields):
        return self.provider.message(self.id, "text", {"body": text}, **fields)

    def tap(self, message, button):
        if message.style == "text":
            return self.provider.message(self.id, "button", {"payload": button.payload, "text": button.label})
        kind = "button_reply" if message.style == "buttons" else "list_reply"
        return self._interactive(kind, {"id": button.payload, "title": button.label})

    def tick(self, *boxes):
        """Meta may leave out the Flow's token, and so does this."""
        answer = json.dumps({self.provider.flow_field: [box.payload for box in boxes]})
        return self._interactive("nfm_reply", {"name": "flow", "body": "Sent", "response_json": answer})

    def voice_note(self):
        return self.provider.message(self.id, "audio", {"id": "61", "mime_type": "audio/ogg", "voice": True})

    def _interactive(self, kind, content):
        return self.provider.message(self.id, "interactive", {"type": kind, kind: content})


class FakeMeta(FakeProvider):
    """A template's buttons arrive in the style "text", as a tap on one comes back in another form."""

    name = "meta"
    channels = ("whatsapp",)
    secrets = (TOKEN, APP_SECRET, VERIFY_TOKEN)
    sends = ("messages",)
    reports = tuple(ERROR_CODES)

    def __init__(self):
        super().__init__()
        self.media, self.flows, self.templates = {}, {}, {}
        self.flow_field = None
        self.too_fast = Counter()
        self.callbacks = {}
        # What the doctor reads.
        self.number = {"id": NUMBER_ID, "display_phone_number": "+1 555-010-0102", "status": "CONNECTED"}
        self.number["webhook_configuration"] = {"application": "https://bot.example.org/webhooks/meta"}
        self.apps = [{"whatsapp_business_api_data": {"id": "1"}}]
        self._ids = map(str, itertools.count(5000))
        self._heard_at, self._borrowed_until = {}, {}

    @property
    def settings(self):
        secrets = {"meta_token": TOKEN, "meta_app_secret": APP_SECRET, "meta_verify_token": VERIFY_TOKEN}
        ids = {"meta_phone_number_id": NUMBER_ID, "meta_business_account_id": ACCOUNT}
        return secrets | ids | {"meta_api_url": self.url}

    @property
    def wrong_login(self):
        return {"meta_token": "another-token"}

    def phone(self, channel="whatsapp", *number):
        return MetaPhone(self, channel, *number)

    def message(self, sender, kind, content, ago=0, **fields):
        """The webhook for a message that was sent so many seconds ago."""
        at = self.clock() - timedelta(seconds=ago)
        names = ({"from": sender[1:]} if sender.startswith("+") else {"from_user_id": sender}) | fields
        for name in (sender, names.get("from_user_id", sender)):
            self._heard_at[name] = max(at, self._heard_at.get(name, at))
        about = {"id": f"wamid.{uuid.uuid4().hex}", "timestamp": str(int(at.timestamp())), "type": kind}
        return notification(messages=[about | {kind: content} | names])

    def status(self, to, status, code=None):
        """The webhook for what became of the last message to that number or user id."""
        named = {"recipient_id": to[1:]} if to.startswith("+") else {"recipient_user_id": to}
        errors = {"errors": [{"code": code, "title": f"About {to}"}]} if code else {}
        echoed = {"id": "wamid.OUT", "status": status, "biz_opaque_callback_data": self.callbacks[to]}
        return notification(statuses=[echoed | named | errors])

    async def post(self, webhook, secret=APP_SECRET):
        body = webhook if isinstance(webhook, bytes) else json.dumps(webhook).encode()
        headers = {"X-Hub-Signature-256": signature(body, secret), "Content-Type": "application/json"}
        # aiohttp warns of a large body that is given as bytes.
        data = body if len(body) < 2**20 else _streamed(body)
        async with self.http.post(f"{self.bot_url}/webhooks/meta", data=data, headers=headers) as response:
            return response.status

    async def forge(self, webhook):
        return await self.post(webhook, "another-secret")

    async def report(self, phone, outcome):
        code = ERROR_CODES[outcome]
        return await self.post(self.status(phone.id, "failed" if code else "delivered", code))

    def failures(self):
        return {
            "retry": [meta_error(131000, 500), meta_error(130429), meta_error(131056), Rejected(502, "Bad Gateway")],
            "failed": [meta_error(131026, details="+254712345678 is not on WhatsApp"), meta_error(131031, 403)],
            "opted_out": [meta_error(131050)],
        }

    def review(self, status="APPROVED", reason="NONE"):
        """WhatsApp's verdict on every template that waits."""
        for template in self.templates.values():
            if template["status"] == "PENDING":
                template.update(status=status, rejected_reason=reason)

    async def answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise meta_error(190, 401)
        found = re.fullmatch(r"/v\d+\.0/(\w+)(?:/(\w+))?", request.path)
        if not found or found[1] not in (ACCOUNT, NUMBER_ID):
            raise meta_error(100, details="No such object")
        if request.method == "GET":
            return web.json_response(self._read(found[1], found[2], request.query))
        writers = {
            (NUMBER_ID, "messages"): self._send,
            (NUMBER_ID, "media"): self._upload,
            (ACCOUNT, "flows"): self._create_flow,
            (ACCOUNT, "message_templates"): self._create_template,
        }
        self._valid(found.groups() in writers, request.path)
        self._valid(request.content_type == ("multipart/form-data" if found[2] == "media" else "application/json"), "")
        content = await (request.post() if found[2] == "media" else request.json())
        self.note_call(found[2])
        return web.json_response(writers[found.groups()](content))

    def _valid(self, holds, what, code=100):
        self.require(holds, meta_error(code, details=str(what)))

    def _text(self, text, limit):
        self._valid(isinstance(text, str) and text.strip() and units(text) <= limit, f"Not 1 to {limit}: {text}")
        return text

    def _read(self, id, edge, query):
        proof = hmac.new(APP_SECRET.encode(), TOKEN.encode(), hashlib.sha256).hexdigest()
        if query.get("appsecret_proof", proof) != proof:
            raise meta_error(100, details="Invalid appsecret_proof")
        if (id, edge) == (NUMBER_ID, None):
            return {name: value for name, value in self.number.items() if name in query["fields"].split(",")}
        lists = {
            "phone_numbers": [{"id": self.number["id"]}],
            "subscribed_apps": self.apps,
            "flows": list(self.flows.values()),
            # A name is matched as a part of the template's own.
            "message_templates": [each for each in self.templates.values() if query.get("name", "") in each["name"]],
        }
        self._valid(id == ACCOUNT and edge in lists, edge)
        return {"data": lists[edge]}

    def _upload(self, form):
        with form["file"].file as file:
            content = file.read()
        starts = {"image/jpeg": b"\xff\xd8\xff", "image/png": b"\x89PNG"}
        self._valid(form["messaging_product"] == "whatsapp" and form["type"] == form["file"].content_type, "type")
        if not content.startswith(starts.get(form["type"], b"none")) or len(content) > 5 * 2**20:
            raise meta_error(131053)
        self.media[id := next(self._ids)] = (PurePosixPath(form["file"].filename).stem, self.clock() + MEDIA_LIFE)
        return {"id": id}

    def _create_flow(self, asked):
        if any(flow["name"] == asked["name"] for flow in self.flows.values()):
            raise meta_error(100, details="The name is taken")
        (screen,) = json.loads(asked["flow_json"])["screens"]
        boxes, footer = screen["layout"]["children"][0]["children"]
        ((self.flow_field, source),) = footer["on-click-action"]["payload"].items()
        self._valid(asked["categories"] and screen["terminal"] and source == f"${{form.{boxes['name']}}}", "form")
        self._valid(set(re.findall(r"\$\{data\.(\w+)\}", asked["flow_json"])) == set(screen["data"]), "data")
        self._valid(all("__example__" in declared for declared in screen["data"].values()), "example")
        id, status = next(self._ids), "PUBLISHED" if asked.get("publish") else "DRAFT"
        self.flows[id] = {"id": id, "name": asked["name"], "status": status, "screen": screen, "boxes": boxes}
        return {"id": id, "success": True, "validation_errors": []}

    def _create_template(self, asked):
        if asked["language"] not in LANGUAGES:
            raise meta_error(100, details="No such language")
        key, body = (asked["name"], asked["language"]), asked["components"][0]
        self._valid(key not in self.templates and re.fullmatch("[a-z0-9_]{1,512}", asked["name"]), "name")
        self._valid(asked["category"] in ("UTILITY", "MARKETING") and body["type"] == "BODY", "category")
        self._valid(not re.search(r"^\{\{|\}\}$|\}\}\s*\{\{", self._text(body["text"], 1024)), "variables")
        self._valid(len(body.get("example", {"body_text": [[]]})["body_text"][0]) == body["text"].count("{{"), "sample")
        for button in _buttons_of(asked):
            self._text(button["text"], 25)
        self.templates[key] = asked | {"status": "PENDING", "rejected_reason": "NONE"}
        return {"id": next(self._ids), "status": "PENDING", "category": asked["category"]}

    def _send(self, asked):
        to, kind = asked.get("to") or asked["recipient"], asked["type"]
        self._valid(asked["messaging_product"] == "whatsapp" and ("to" in asked) != ("recipient" in asked), "to")
        self._valid(re.fullmatch(r"\+\d{7,15}" if "to" in asked else r"[A-Z]{2}\.\w+", to), "recipient")
        if kind != "template" and not (to in self._heard_at and self.clock() < self._heard_at[to] + WINDOW):
            raise meta_error(131047)
        readers = {"text": self._plain, "image": self._image, "interactive": self._menu, "template": self._template}
        message, now = readers[kind](asked[kind]), self.clock().timestamp()
        borrowed_until = max(self._borrowed_until.get(to, now), now) + SECONDS_APART
        if borrowed_until > now + BURST * SECONDS_APART:
            self.too_fast[to] += 1
            raise meta_error(131056)
        self._borrowed_until[to], self.callbacks[to] = (
            borrowed_until,
            self._text(asked["biz_opaque_callback_data"], 512),
        )
        self.inboxes[to].put_nowait(message)
        return {"messaging_product": "whatsapp", "contacts": [{"input": to}], "messages": [{"id": "wamid.OUT"}]}

    def _plain(self, text):
        return Rendered(self._text(text["body"], 4096))

    def _image(self, image):
        return Rendered(self._text(image["caption"], 1024), picture=self._picture(image))

    def _picture(self, image):
        name, kept_until = self.media.get(image["id"], (None, self.clock()))
        if kept_until <= self.clock():
            raise meta_error(131009, details="No such media id")
        return name

    def _menu(self, menu):
        text, action = self._text(menu["body"]["text"], 1024), menu["action"]
        if menu["type"] == "button":
            buttons = self._rows([each["reply"] for each in action["buttons"]], most=3, title=20, description=0)
            self._valid(len({button.label for button in buttons}) == len(buttons), "Titles repeat")
            picture = self._picture(menu["header"]["image"]) if "header" in menu else None
            return Rendered(text, buttons, "buttons", picture)
        self._valid("header" not in menu, "Only buttons take a picture")
        if menu["type"] == "flow":
            return self._flow(text, action["parameters"])
        rows = [row for section in action["sections"] for row in section["rows"]]
        rows = self._rows(rows, most=10, title=24, description=72)
        return Rendered(text, rows, "list", menu_label=self._text(action["button"], 20))

    def _rows(self, rows, most, title, description):
        self._valid(0 < len({row["id"] for row in rows}) == len(rows) <= most, f"Not 1 to {most} distinct rows")
        self._valid(all(units(row.get("description", "")) <= description for row in rows), "description")
        return tuple(
            Button(self._text(row["title"], title), self._text(row["id"], 200), row.get("description", ""))
            for row in rows
        )

    def _flow(self, text, sent):
        flow, payload = self.flows.get(sent["flow_id"]), sent["flow_action_payload"]
        if flow is None or flow["status"] != "PUBLISHED":
            raise meta_error(132068 if flow and flow["status"] == "BLOCKED" else 131009)
        self._valid((sent["flow_message_version"], sent["flow_action"]) == ("3", "navigate"), "action")
        self._valid(
            payload["screen"] == flow["screen"]["id"] and set(payload["data"]) == set(flow["screen"]["data"]), ""
        )
        label, source = (payload["data"][flow["boxes"][name][len("${data.") : -1]] for name in ("label", "data-source"))
        self._text(label, 30)
        boxes = self._rows(source, most=20, title=30, description=300)
        return Rendered(text, boxes, "ticks", menu_label=self._text(sent["flow_cta"], 20))

    def _template(self, sent):
        template = self.templates.get((sent["name"], sent["language"]["code"]), {"status": None})
        if template["status"] != "APPROVED":
            raise meta_error(132015 if template["status"] == "PAUSED" else 132001)
        parts, text = sent.get("components", []), template["components"][0]["text"]
        values = [each["text"] for part in parts if part["type"] == "body" for each in part["parameters"]]
        self._valid(len(values) == text.count("{{") and not re.search(r"\n|\t| {5}", "|".join(values)), values, 132000)
        payloads = {int(part["index"]): part["parameters"][0]["payload"] for part in parts if part["type"] == "button"}
        labels = [button["text"] for button in _buttons_of(template)]
        self._valid(all(index < len(labels) for index in payloads), "No such button", 132000)
        buttons = tuple(Button(label, payloads.get(index, label)) for index, label in enumerate(labels))
        return Rendered(re.sub(r"\{\{(\d+)\}\}", lambda slot: values[int(slot[1]) - 1], text), buttons)


def _buttons_of(template):
    return [button for part in template["components"] for button in part.get("buttons", ())]


async def _streamed(body):
    yield body
