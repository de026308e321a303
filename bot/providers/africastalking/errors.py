"""Maps Africa's Talking's refusals, in the answer to a send or in a later report, to kinds of SendError."""

from bot.providers.africastalking.client import NAME
from bot.providers.messages import OptedOut, Refused, SendError, TryLater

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


def send_error(reason: str, code: int | None = None) -> SendError:
    reason = CODES.get(code or 0, reason)
    # Anything longer than one word could quote a number or the message.
    shown = reason if reason.isalpha() else f"error {code or 'with no code'}"
    return KINDS.get(reason.lower(), Refused)(f"{NAME}: {shown}", code=code)
