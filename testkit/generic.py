"""Stand-ins for two generic gateways: Kannel, and an aggregator that speaks JSON and gives no message ids."""

import re
import uuid
from urllib.parse import parse_qsl, urlencode

from aiohttp import web
from yarl import URL

from bot.providers.render import Rendered
from dialogues.wording.gsm import is_gsm, segments
from testkit.provider import FakeProvider, Rejected

PASSWORD, SECRET, SHORT_CODE = "fake-gateway-password", "fake-generic-secret", "20202"
SENDSMS = (
    f"/cgi-bin/sendsms?username=dietchat&password={PASSWORD}&from={{{{from}}}}"
    "&to={{to}}&coding={{coding}}&text={{coded_text}}&dlr-mask=27&dlr-url={{report_url}}"
)


class FakeGateway(FakeProvider):
    name = "generic"
    channels = ("sms",)
    secrets = (PASSWORD, SECRET)
    sends = ("send",)

    def __init__(self, most_segments=20):
        super().__init__()
        self.most_segments = most_segments

    @property
    def settings(self):
        own = {"from": SHORT_CODE, "secret": SECRET, "segments": str(self.most_segments)} | self.own_settings
        return {f"generic_{name}": value for name, value in own.items()}

    @property
    def wrong_login(self):
        return {}

    async def forge(self, webhook):
        return await self.post(webhook, SECRET.upper())

    def deliver(self, to, text):
        self.require(text and segments(text) <= self.most_segments, Rejected(400, "The text would be cut"))
        self.inboxes[to].put_nowait(Rendered(text))


class FakeKannel(FakeGateway):
    reports = ("delivered", "failed")

    def __init__(self, most_segments=20):
        super().__init__(most_segments)
        self.report_urls = []

    @property
    def own_settings(self):
        return {"url": self.url + SENDSMS}

    def message(self, sender, text):
        """As for a get-url with id=%I&from=%p&text=%b&charset=%C."""
        charset = "UTF-8" if is_gsm(text) else "UTF-16BE"
        return {"id": str(uuid.uuid4()), "from": sender[1:], "text": text.encode(charset), "charset": charset}

    async def post(self, fields, secret=SECRET):
        return await self.get(f"/webhooks/generic/{secret}?{urlencode(fields)}")

    async def get(self, path):
        async with self.http.get(URL(self.bot_url + path, encoded=True)) as response:
            if response.status == 200 and (body := await response.text()):
                self.broken_rules.append(f"This would be texted back: {body}")
            return response.status

    async def report(self, phone, outcome, part=-1):
        url = [url for to, url in self.report_urls if to == phone.id][part]
        return await self.get(url.removeprefix(self.public_url).replace("%d", "1" if outcome == "delivered" else "2"))

    def failures(self):
        return {
            "retry": [Rejected(503, "Temporal failure, try again later."), Rejected(403, "Authorization failed")],
            "failed": [Rejected(400, "Number +254712345678 is not routable")],
        }

    async def answer(self, request):
        if (request.method, request.path) != ("GET", "/cgi-bin/sendsms"):
            raise Rejected(404, "Unknown request.")
        query = dict(parse_qsl(request.raw_path.partition("?")[2], encoding="latin-1"))
        self.require(
            query["password"] == PASSWORD and query["from"] == SHORT_CODE, Rejected(403, "Authorization failed")
        )
        self.note_call("send")
        is_ucs2, report_url = query.get("coding") == "2", query.get("dlr-url", "")
        text = query["text"].encode("latin-1").decode("utf-16-be" if is_ucs2 else "utf-8")
        self.require(is_ucs2 != is_gsm(text), Rejected(400, "The coding would garble the text or double its cost"))
        self.require(not re.search("%[^d]", report_url), Rejected(400, "The dlr-url has a stray escape code"))
        self.deliver(query["to"], text)
        self.report_urls.append((query["to"], report_url))
        return web.Response(text="0: Accepted for delivery", status=202)


class FakeAggregator(FakeGateway):
    """It knows Kenyan numbers only in their national form, and answers 200 even when it refuses."""

    @property
    def own_settings(self):
        return {
            "url": f"{self.url}/v2/sms",
            "headers": f'{{"X-Key": "{PASSWORD}"}}',
            "content_type": "json",
            "body": '{"msisdn": "{{to_national}}", "content": {{text}}}',
            "success_text": "QUEUED",
            "opted_out_text": "BLOCKED",
            "countries": "KE",
            "from_field": "sms.msisdn",
            "text_field": "sms.content",
            "time_field": "at",
        }

    def message(self, sender, text):
        at = int(self.clock().timestamp())
        # Tests start on the minute, and the bot takes a first time of :00 for a padded one.
        return {"sms": {"msisdn": sender.replace("+254", "0"), "content": text}, "at": at + (at % 60 == 0)}

    async def post(self, webhook, secret=SECRET):
        async with self.http.post(f"{self.bot_url}/webhooks/generic/{secret}", json=webhook) as response:
            return response.status

    def failures(self):
        return {
            "retry": [Rejected(429, {"state": "SLOW_DOWN"})],
            "failed": [Rejected(200, {"state": "INVALID", "msisdn": "0712345678", "key": PASSWORD})],
            "opted_out": [Rejected(200, {"state": "BLOCKED"})],
        }

    async def answer(self, request):
        if (request.method, request.path) != ("POST", "/v2/sms"):
            raise Rejected(404, "Not found")
        is_sound = request.headers.get("X-Key") == PASSWORD and request.content_type == "application/json"
        self.require(is_sound, Rejected(401, "Wrong key or content type"))
        self.note_call("send")
        sms = await request.json()
        self.require(sms.keys() == {"msisdn", "content"} and sms["msisdn"][0] == "0", Rejected(400, "Wrong fields"))
        self.deliver(f"+254{sms['msisdn'][1:]}", sms["content"])
        return web.json_response({"state": "QUEUED"})
