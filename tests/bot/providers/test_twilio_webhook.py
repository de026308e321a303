from bot.providers.twilio.webhook import incoming_of


def test_a_notice_from_a_named_sender_starts_no_interview():
    form = {"MessageSid": "SM1", "Body": "Top up today"}
    assert incoming_of(form | {"From": "CARRIER"}, "https://bot.example.org") is None
    assert incoming_of(form | {"From": "whatsapp:US.1234"}, "https://bot.example.org").address.id == "US.1234"
