"""Maps Meta's error codes, from the answer to a call or from a later status, to kinds of SendError."""

from bot.providers.messages import (
    NeedsPlainText,
    NeedsTemplate,
    OptedOut,
    PictureLost,
    Refused,
    SendError,
    TemplateUnusable,
    TryLater,
)

TOO_FAST_FOR_ONE_PERSON = 131056
FLOW_BLOCKED = (132068, 132069)
BAD_TOKEN = (0, 190)

# Any other code is final.
_KNOWN: list[tuple[tuple[int, ...], type[SendError], str]] = [
    ((4, 80007, 130429, TOO_FAST_FOR_ONE_PERSON), TryLater, "too many messages for now"),
    ((1, 2, 131000, 131016, 131057), TryLater, "a fault at Meta"),
    # The operator can mend these three, after which the message should still go.
    (BAD_TOKEN, TryLater, "DIETCHAT_META_TOKEN is wrong or has expired"),
    ((10, *range(200, 300)), TryLater, "the token lacks a permission"),
    ((131042,), TryLater, "the account has no working payment method"),
    ((131050,), OptedOut, "the person has stopped these messages"),
    ((131047,), NeedsTemplate, "the 24 hours have passed"),
    ((131053,), PictureLost, "the picture was not taken"),
    ((100, 131008, 131009), NeedsPlainText, "a value was not taken"),
    (FLOW_BLOCKED, NeedsPlainText, "the Flow is blocked"),
    ((132000, 132001, 132012, 132015, 132016), TemplateUnusable, "the template cannot be used"),
    ((131026, 131049, 131062), Refused, "this person cannot be reached"),
    ((131030,), Refused, "a test number writes only to its listed recipients"),
    ((368, 131031, 131048), Refused, "Meta has restricted the account"),
]
_BY_CODE: dict[int | None, tuple[type[SendError], str]] = {
    code: (kind, meaning) for codes, kind, meaning in _KNOWN for code in codes
}


def send_error(code: int | None, http_status: int = 0) -> SendError:
    """Meta's own text is left out, as it can hold the phone number or the token."""
    if code in _BY_CODE:
        kind, meaning = _BY_CODE[code]
        return kind(f"Meta error {code}: {meaning}", code=code)
    passing = http_status == 429 or http_status >= 500
    return (TryLater if passing else Refused)(f"Meta error {code or 'with no code'}", code=code)
