"""A stand-in for Africa's Talking's airtime API, and a study that gives airtime."""

import json
import re

from aiohttp import web

from study.payments.reading import read_payments
from study.tables import payments
from testkit.africastalking import API_KEY, SECRET, USERNAME, FakeAfricasTalking
from testkit.provider import Rejected
from testkit.rounds import add_to_study, write_study

DUPLICATE = {
    "errorMessage": "A duplicate request was received within the last 5 minutes",
    "numSent": 0,
    "responses": [],
}


def refused(why):
    """It comes with the HTTP status of a success."""
    recipient = {"status": "Failed", "errorMessage": why, "requestId": "None"}
    return Rejected(201, {"errorMessage": "None", "numSent": 0, "responses": [recipient]})


class FakeAirtime(FakeAfricasTalking):
    """An account with no SMS. `paid` has each top-up. `after_paying` lists answers that replace the next true ones."""

    channels = ()

    def __init__(self):
        super().__init__()
        self.paid, self.keys, self.statuses, self.after_paying = [], set(), {}, []

    @property
    def settings(self):
        return {name: value for name, value in super().settings.items() if name != "africastalking_from"}

    async def call_back(self, reference, status, kind="data", secret=SECRET):
        fields = {"requestId": reference, "status": status, "description": "Not on the network: +254712345678"}
        url = f"{self.bot_url}/webhooks/africastalking/{secret}/airtime"
        async with self.http.post(url, **{kind: fields}) as response:
            return response.status

    async def answer(self, request):
        fields = await request.post() if request.method == "POST" else request.query
        if (request.headers.get("apiKey"), fields.get("username")) != (API_KEY, USERNAME):
            raise Rejected(401, "The supplied authentication is invalid")
        self.require(request.headers.get("Accept") == "application/json", Rejected(406, "The answer would be XML"))
        if (request.method, request.path) == ("GET", "/query/transaction/find"):
            self.require(fields.get("transactionId") in self.statuses, Rejected(404, "No such transaction"))
            return web.json_response({"status": "Success", "data": {"status": self.statuses[fields["transactionId"]]}})
        self.require((request.method, request.path) == ("POST", "/version1/airtime/send"), Rejected(404, "Not found"))
        return self._send(json.loads(fields["recipients"]), request)

    def _send(self, recipients, request):
        ((phone, amount),) = ((each["phoneNumber"], each["amount"]) for each in recipients)
        self.require(re.fullmatch(r"\+\d{9,15}", phone), Rejected(400, "A bad number"))
        self.require(re.fullmatch(r"[A-Z]{3} \d+(\.\d\d)?", amount), Rejected(400, "A bad amount"))
        key = request.headers.get("Idempotency-Key")
        self.require(key and key not in self.keys, Rejected(201, DUPLICATE))
        self.keys.add(key)
        self.note_call("airtime")
        self.paid.append((phone, amount))
        self.statuses[reference := f"ATQid_{len(self.paid)}"] = "Sent"
        if self.after_paying and (fault := self.after_paying.pop(0)):
            if fault != "hang up":
                raise fault
            request.transport.abort()
        recipient = {"phoneNumber": phone, "errorMessage": "None", "status": "Sent", "requestId": reference}
        return web.json_response({"errorMessage": "None", "numSent": 1, "responses": [recipient]}, status=201)


def write_paying_study(*rounds, budget=1000, **sending):
    write_study(*rounds, **sending)
    add_to_study(f'[incentives.KE]\namount = 50\ncurrency = "KES"\nbudget = {budget}')


def owe(connection, now, *people, state="waiting"):
    """Gives each person a payment with the id P-<theirs>, as a finished interview would."""
    about = {"country": "KE", "currency": "KES", "cents": 5000, "state": state, "attempt": 1, "at": now}
    connection.execute(payments.insert(), [about | {"id": f"P-{id}", "respondent_id": id} for id in people])


def states(connection):
    return [each.state for each in sorted(read_payments(connection), key=lambda each: each.respondent_id or "")]


async def interview(field, phone):
    """Takes a whole interview. Returns the bot's first message, and its last."""
    first = await field.say(phone, "start")
    return first, (await field.finish(phone)).text
