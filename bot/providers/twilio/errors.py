"""Maps Twilio's error codes, from the answer to a send or from a later receipt, to kinds of SendError."""

from bot.providers.messages import (
    NeedsPlainText,
    NeedsTemplate,
    OptedOut,
    Refused,
    SendError,
    TemplateUnusable,
    TryLater,
)

# Any other code is final. On WhatsApp those are a bad recipient (63003, 63024, 63031), one whom Meta will not deliver
# to (63015, 63032, 63049), and a sender that the operator must mend (63002, 63007, 63008, 63020, 63022, 63026, 63051).
KINDS: dict[int | None, type[SendError]] = {
    # STOP by SMS; on WhatsApp, a block or an opt-out in the app.
    **dict.fromkeys((21610, 63014, 63033, 63050), OptedOut),
    63016: NeedsTemplate,
    # Too many messages for now, or a phone out of reach.
    **dict.fromkeys((20429, 21611, 30001, 30003, 30017, 30022, 63017, 63018, 63038), TryLater),
    # A fault at Twilio or at Meta, or in the login between them.
    **dict.fromkeys((20500, 20503, 63001, 63009, 63010, 63011, 63012, 63023), TryLater),
    # The picture could not be fetched or sent.
    **dict.fromkeys((11200, 11205, 11210, 11215, 11220, 11237, 11751, 12300, 21620), NeedsPlainText),
    **dict.fromkeys((63019, 63034, 63037), NeedsPlainText),
    # WhatsApp does not take the content in this form.
    **dict.fromkeys((21656, 63005, 63006, 63013, 63021, 63028, 63029, 63030), NeedsPlainText),
    # The template is unknown, rejected, paused or disabled.
    **dict.fromkeys((21655, 63027, 63040, 63041, 63042), TemplateUnusable),
}


def send_error(code: int | None, http_status: int | None = None) -> SendError:
    # The operator can mend wrong credentials, after which the message should still go.
    passing = http_status is not None and (http_status in (401, 429) or http_status >= 500)
    # An error without a code is not Twilio's own, but a proxy's.
    passing |= http_status not in (None, 400) and code in (None, http_status)
    # Twilio's own text is left out, as it holds the phone number.
    reason = f"Twilio error {code or 'with no code'}" + (f" (HTTP {http_status})" if http_status else "")
    return KINDS.get(code, TryLater if passing else Refused)(reason, code=code)
