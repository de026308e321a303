"""A stand-in for Africa's Talking's SMS API and its callbacks."""

import re
import uuid

from aiohttp import web

from bot.providers.render import Rendered
from testkit.provider import FakeProvider, Rejected

USERNAME, API_KEY, SHORT_CODE = "mlo", "fake-africastalking-key", "40404"
SECRET = "fake-africastalking-secret"
REPORTS = {
    "delivered": {"status": "Success"},
    "retry": {"status": "Failed", "failureReason": "AbsentSubscriber"},
    "failed": {"status": "Failed", "failureReason": "UserDoesNotExist"},
    "opted_out": {"status": "Rejected", "failureReason": "UserInBlackList"},
}


def sent(summary, *recipients):
    return {"SMSMessageData": {"Message": summary, "Recipients": list(recipients)}}


def refusal(code, status, number="+254712345678"):
    """It comes with the HTTP status of a success."""
    recipient = {"statusCode": code, "number": number, "status": status, "cost": "0", "messageId": "None"}
    return Rejected(201, sent("Sent to 0/1 Total Cost: 0", recipient))


class FakeAfricasTalking(FakeProvider):
    name = "africastalking"
    channels = ("sms",)
    secrets = (API_KEY, SECRET)
    sends = ("messaging",)
    reports = tuple(REPORTS)

    def __init__(self, sender=SHORT_CODE):
        super().__init__()
        self.sender, self.balance = sender, "KES 1785.50"
        self.last_ids = {}

    @property
    def settings(self):
        own = {"username": USERNAME, "api_key": API_KEY, "from": self.sender, "secret": SECRET, "api_url": self.url}
        return {f"africastalking_{name}": value for name, value in own.items()}

    @property
    def wrong_login(self):
        return {"africastalking_api_key": "another-key"}

    def message(self, sender, text):
        about = {"id": str(uuid.uuid4()), "date": f"{self.clock():%Y-%m-%d %H:%M:%S}", "networkCode": "63902"}
        return about | {"from": sender, "to": self.sender, "text": text, "linkId": ""}

    async def post(self, form, secret=SECRET):
        async with self.http.post(f"{self.bot_url}/webhooks/africastalking/{secret}", data=form) as response:
            return response.status

    async def forge(self, form):
        return await self.post(form, SECRET[:-1])

    async def report(self, phone, outcome):
        return await self.post({"id": self.last_ids[phone.id], "phoneNumber": phone.id} | REPORTS[outcome])

    def failures(self):
        return {
            "retry": [refusal(501, "GatewayError"), Rejected(503, "Unavailable"), refusal(405, "InsufficientBalance")],
            "failed": [refusal(403, "InvalidPhoneNumber"), Rejected(201, sent("No route to +254712345678"))],
            "opted_out": [refusal(406, "UserInBlacklist")],
        }

    async def answer(self, request):
        fields = await request.post() if request.method == "POST" else request.query
        if (request.headers.get("apiKey"), fields.get("username")) != (API_KEY, USERNAME):
            raise Rejected(401, "The supplied authentication is invalid")
        self.require(request.headers.get("Accept") == "application/json", Rejected(406, "The answer would be XML"))
        if (request.method, request.path) == ("GET", "/version1/user"):
            return web.json_response({"UserData": {"balance": self.balance}})
        self.require((request.method, request.path) == ("POST", "/version1/messaging"), Rejected(404, "Not found"))
        self.note_call("messaging")
        to = fields.get("to", "")
        self.require(fields.get("message") and fields.get("bulkSMSMode") == "1", Rejected(400, "A field is missing"))
        self.require(fields.get("from") == self.sender, Rejected(201, sent("InvalidSenderId")))
        self.require(re.fullmatch(r"\+\d{9,15}", to), refusal(403, "InvalidPhoneNumber", to))
        self.last_ids[to] = id = f"ATXid_{uuid.uuid4().hex}"
        self.inboxes[to].put_nowait(Rendered(fields["message"]))
        recipient = {"statusCode": 101, "number": to, "status": "Success", "cost": "KES 0.8000", "messageId": id}
        return web.json_response(sent("Sent to 1/1 Total Cost: KES 0.8000", recipient), status=201)
