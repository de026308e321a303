from datetime import UTC, date, datetime

import pytest

from tests.dialogues.chat import Chat


@pytest.mark.parametrize("reply", ["Français", "francais", "french", "FR", "2."])
def test_language_by_name(reply):
    assert Chat(language=None).send("hi", reply).state.language == "fr"


def test_consent_says_how_to_opt_out_and_is_recorded():
    chat = Chat().send("hi")
    assert "STOP" in chat.text and "18" in chat.text
    record = chat.send("yes").record
    assert (record.consent, record.consent_at) == ("given", chat.now)
    assert record.consent_texts[record.consent_wording].endswith(
        "take part?\nYes, 18+ and I agree / No, thanks / I am under 18"
    )


@pytest.mark.parametrize(("reply", "consent"), [("2", "refused"), ("no", "refused"), ("I am under 18", "under_age")])
def test_without_consent_nothing_more_is_asked(reply, consent):
    record = Chat().send("hi", reply).record
    assert (record.status, record.consent, record.score) == ("declined", consent, None)


@pytest.mark.parametrize("reply", ["18", "agree not", "rice", "1 2"])
def test_an_unclear_reply_is_no_consent(reply):
    assert Chat().send("hi", reply).state.consent is None


@pytest.mark.parametrize(
    ("utc", "zone", "day", "name"),
    [
        (datetime(2026, 3, 4, 12, tzinfo=UTC), "Africa/Nairobi", date(2026, 3, 3), "Tuesday"),
        (datetime(2026, 3, 4, 0, 30, tzinfo=UTC), "Africa/Nairobi", date(2026, 3, 2), "Monday"),
        (datetime(2026, 3, 4, 1, 0, tzinfo=UTC), "Africa/Nairobi", date(2026, 3, 3), "Tuesday"),
        (datetime(2026, 3, 5, 2, tzinfo=UTC), "America/Mexico_City", date(2026, 3, 3), "Tuesday"),
    ],
)
def test_yesterday_is_hers_and_starts_at_four(utc, zone, day, name):
    chat = Chat(now=utc, zone=zone).agree()
    assert chat.record.recalled_day == day
    assert f"yesterday, {name}" in chat.text


@pytest.mark.parametrize(
    ("reply", "consent"),
    [("yeah sure", "given"), ("yes I am 34", "given"), ("i am 17", "under_age"), ("yes but I'm 16", "under_age")],
)
def test_consent_in_her_own_words(reply, consent):
    assert Chat().send("hi", reply).state.consent == consent
