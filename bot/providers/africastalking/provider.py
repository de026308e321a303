"""Sending through Africa's Talking, and the one callback for its messages, delivery reports and opt-outs."""

import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from pydantic import AliasPath, BaseModel, Field, ValidationError

from bot.config.findings import Finding, ok, warning
from bot.config.places import country_of_phone
from bot.config.settings import ALL_COUNTRIES
from bot.providers.africastalking.client import NAME, URL_SETTING, AfricasTalkingSettings, check_account, post_form
from bot.providers.base import revealed
from bot.providers.messages import Address, Incoming, OptedOut, Outgoing, Refused, SendError, TryLater
from bot.providers.requests import read_form, require_secret
from bot.providers.sms import address_of, input_of, is_in, is_short_code
from bot.providers.sms_gateway import SmsGateway
from bot.store.base import StoreUnavailable
from dialogues.engine.messages import OptOut

# The countries of its published list of SMS networks.
KNOWN_COUNTRIES = frozenset({"KE", "MW", "NG", "RW", "TZ", "UG"})
# Other statuses, such as "Buffered", tell nothing new.
FAILED = ("Rejected", "Failed", "Expired", "AbsentSubscriber")
ACCEPTED = (100, 101, 102)
CODES = {
    401: "RiskHold",
    402: "InvalidSenderId",
    403: "InvalidPhoneNumber",
    404: "UnsupportedNumberType",
    405: "InsufficientBalance",
    406: "UserInBlacklist",
    407: "CouldNotRoute",
    409: "DoNotDisturbRejection",
    500: "InternalServerError",
    501: "GatewayError",
    502: "RejectedByGateway",
}
# Any other reason is final. They are in lower case, as their spelling varies.
KINDS: dict[str, type[SendError]] = {
    "userinblacklist": OptedOut,
    # The operator can mend these, after which the message should still go.
    **dict.fromkeys(("riskhold", "invalidsenderid", "insufficientbalance"), TryLater),
    # A fault on the way, or a phone out of reach.
    **dict.fromkeys(("internalservererror", "gatewayerror", "absentsubscriber", "expired"), TryLater),
}


class Recipient(BaseModel):
    code: int | None = Field(None, alias="statusCode")
    status: str = ""
    id: str | None = Field(None, alias="messageId")


class Sent(BaseModel):
    summary: str = Field("", validation_alias=AliasPath("SMSMessageData", "Message"))
    recipients: list[Recipient] = Field(validation_alias=AliasPath("SMSMessageData", "Recipients"))


class AfricasTalking(SmsGateway[AfricasTalkingSettings]):
    name = "africastalking"
    title = NAME
    url_setting = URL_SETTING
    settings_model = AfricasTalkingSettings

    @property
    def countries(self) -> frozenset[str]:
        own_country = country_of_phone(self.own.senders["sms"])
        return self.own.africastalking_countries or KNOWN_COUNTRIES.union(filter(None, [own_country]))

    def serves(self, address: Address) -> bool:
        return super().serves(address) and is_in(self.countries, address)

    def routes(self) -> APIRouter:
        router = APIRouter()
        router.post("/africastalking/{secret}")(self._callback)
        return router

    async def _callback(self, secret: str, request: Request) -> Response:
        require_secret(secret, revealed(self.own.africastalking_secret))
        form = await read_form(request)
        address = address_of(form.get("from") or form.get("phoneNumber", ""), self.countries)
        if address and "from" in form:
            await self.receive(Incoming(address, form.get("id") or uuid.uuid4().hex, input_of(form.get("text", ""))))
        elif address and "id" in form:
            await self._take_report(address, form)
        elif address and "senderId" in form:
            # An opt-out has no id, and a second one changes nothing.
            await self.receive(Incoming(address, uuid.uuid4().hex, OptOut()))
        return Response()

    async def _take_report(self, address: Address, form: Mapping[str, str]) -> None:
        status = form.get("status", "")
        if status in FAILED:
            await self.receive_report(address, form["id"], _send_error(form.get("failureReason") or status))
        elif status in ("Sent", "Success"):
            await self.receive_report(address, form["id"], "sent" if status == "Sent" else "delivered")

    async def send(self, outgoing: Outgoing) -> None:
        fields = {"to": outgoing.address.id, "from": self.own.senders["sms"], "message": outgoing.content.text}
        reply = await post_form(self.http, self.own, "/version1/messaging", fields | {"bulkSMSMode": "1"})
        if not reply.is_success:
            raise self.http.error_for(reply)
        try:
            sent = Sent.model_validate_json(reply.body)
        except ValidationError:
            # The message may well have gone, so it is not repeated.
            raise Refused(f"{NAME}: an answer that cannot be read") from None
        if not sent.recipients:
            raise _send_error(sent.summary)
        recipient = sent.recipients[0]
        if recipient.code not in ACCEPTED and recipient.status != "Success":
            raise _send_error(recipient.status, recipient.code)
        # Raising would send the SMS again, which is worse than losing its report.
        with suppress(StoreUnavailable):
            await self.remember_sent(recipient.id or "", outgoing)

    async def findings(self) -> AsyncIterator[Finding]:
        async for finding in check_account(self.http, self.own):
            yield finding
        yield self._check_reach()
        callback = f"{self.settings.public_url or 'https://YOUR-HOST'}/webhooks/africastalking/SECRET"
        yield ok(f"Its callbacks cannot be checked from here. All three must be {callback}, with your secret.")

    def _check_reach(self) -> Finding:
        countries = self.countries
        reach = f"It writes to these countries: {', '.join(sorted(countries))}."
        if not self.is_two_way:
            return warning(f"{reach} Nobody can reply to a sender name.", "For interviews by SMS, get a short code.")
        if is_short_code(self.own.senders["sms"]) and (len(countries) > 1 or ALL_COUNTRIES in countries):
            fix = "Set DIETCHAT_AFRICASTALKING_COUNTRIES to the short code's country."
            return warning(f"{reach} A short code usually takes replies in only one.", fix)
        return ok(reach)


def _send_error(reason: str, code: int | None = None) -> SendError:
    """For a refusal in the answer to a send, or in a later report."""
    reason = CODES.get(code or 0, reason)
    # Anything longer than one word could quote a number or the message.
    shown = reason if reason.isalpha() else f"error {code or 'with no code'}"
    return KINDS.get(reason.lower(), Refused)(f"{NAME}: {shown}", code=code)
