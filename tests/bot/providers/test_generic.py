import json
from asyncio import to_thread
from urllib.parse import parse_qs
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.settings import Settings
from bot.errors import UserError
from bot.providers.generic.settings import GenericSettings
from bot.providers.generic.templates import Sms, fill, fill_url
from bot.providers.generic.webhook import MessageIds
from bot.providers.messages import Address
from bot.providers.registry import Providers
from bot.providers.sms import in_parts
from dialogues.wording.gsm import segments
from study.tables import deliveries, undelivered
from testkit.generic import SECRET, FakeAggregator, FakeKannel
from testkit.live import ask, reply_to

HOSTILE = '", "to": "+1"} &to=1#x </t><to>1</to> \\ %d {{to}} \'\nዳቦ 🍲'
SMS = Sms("1", "20202", "+254712345678", HOSTILE)
LEAST = {"from": "20202", "secret": SECRET, "url": "http://127.0.0.1/send?key=s3cret&to={{to}}&text={{text}}"}


def test_text_stays_text_in_every_format():
    assert dict(fill_url("http://127.0.0.1/é?to={{to}}&t={{ text }}", SMS).query) == {"to": SMS.to, "t": HOSTILE}
    assert parse_qs(fill("to={{to_no_plus}}&t={{text}}", "form", SMS)) == {"to": ["254712345678"], "t": [HOSTILE]}
    filled = json.loads(fill('{"to": [{{to_national}}], "t": {{text}}, "u": "\\"{{text}}!"}', "json", SMS))
    assert filled == {"to": ["0712345678"], "t": HOSTILE, "u": f'"{HOSTILE}!'}
    element = ElementTree.fromstring(fill("<t a='{{text}}'>{{text}}</t>", "xml", SMS))
    assert (element.text, element.get("a"), len(element)) == (HOSTILE, HOSTILE.replace("\n", " "), 0)


@given(st.lists(st.sampled_from(["ugali ", "€", "\n", "ዳ", "🍲", "x" * 90]), max_size=60), st.integers(1, 3))
def test_parts_fit_and_lose_nothing(pieces, most):
    parts = in_parts(text := "".join(pieces), most)
    assert all(part and segments(part) <= most for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"secret": None}, "also needs DIETCHAT_GENERIC_SECRET"),
        ({"url": "http://127.0.0.1/s3cret?to={{to}}"}, "must hold both"),
        ({"url": "http://127.0.0.1/s3cret?to={{phone}}"}, "{{phone}} is not a placeholder"),
        ({"url": "http://{{text}}/s3cret?to={{to}}"}, "should be a URL"),
        ({"url": "http://127.0.0.1:s3cret/?to={{to}}&text={{text}}"}, "host or port"),
        ({"body": "key=s3cret", "method": "get"}, "by GET"),
        ({"body": '{"key": "s3cret"}'}, "not a form"),
        ({"body": '{"key": s3cret}', "content_type": "JSON"}, "not valid JSON"),
        ({"body": '{"text": {{coded_text}}}', "content_type": "json"}, "cannot hold"),
        ({"body": "<a>s3cret", "content_type": "xml"}, "not valid XML"),
        ({"body": "<a><![CDATA[{{text}}]]></a>", "content_type": "xml"}, "CDATA"),
        ({"headers": "Authorization: s3cret"}, "should be JSON"),
    ],
)
def test_a_faulty_template_is_explained_but_not_shown(changes, words):
    with pytest.raises(UserError) as refusal:
        Providers(Settings(**{f"generic_{name}": value for name, value in (LEAST | changes).items()}))
    assert words in str(refusal.value) and "s3cret" not in str(refusal.value)


@pytest.mark.parametrize(("time", "answers"), [(None, 2), ("2026-03-04 12:00", 2), ("2026-03-04T12:00:07+03:00", 1)])
async def test_without_an_id_only_a_time_to_the_second_marks_a_redelivery(bot_with, time, answers):
    bot = await bot_with(fake := FakeAggregator())
    await ask(phone := bot.phone("sms"), "hi")
    for _ in range(2):
        assert await fake.post(phone.text("1") | {"at": time}) == 200
        await bot.wait(seconds=10)
    assert await bot.said() == [("text", "hi")] + [("text", "1")] * answers
    if answers == 2:
        assert (await bot.worker.conversation_at(Address("sms", phone.id))).state.consent


@pytest.mark.parametrize(
    ("on_the_minute", "with_seconds"),
    [
        ("2026-03-04 13:30:00", "2026-03-04 13:29:07"),
        ("2026-03-04T13:30:00.000+05:30", "2026-03-04T13:29:07.000+05:30"),
        ("20260304T133000", "20260304T132907"),
        ("20260304133000", "20260304132907"),
        ("260304133000", "260304132907"),
        ("1772631000", "1772630947"),
        ("1772631000000", "1772630947000"),
    ],
)
def test_a_time_padded_to_the_minute_marks_no_redelivery(on_the_minute, with_seconds):
    own = GenericSettings()
    ids = MessageIds(own)

    def is_redelivery(time):
        fields = {own.generic_time_field: time, own.generic_text_field: "1"}
        return ids.of(fields) == ids.of(fields)

    times = (on_the_minute, "202603041331", with_seconds, on_the_minute)
    assert list(map(is_redelivery, times)) == [False, False, True, True]


async def test_a_form_is_read_and_what_cannot_be_read_is_not_acknowledged(bot_with):
    bot = await bot_with(fake := FakeKannel())

    async def post(**request):
        async with fake.http.post(f"{bot.url}/webhooks/generic/{SECRET}", **request) as response:
            return response.status

    message = {"from": "+254712345678", "text": "chai é"}
    assert await post(data={"sender": "+254712345678", "message": "hi"}) == 400
    assert await post(data=message | {"from": "0712345678"}) == 400
    assert await post(data=message | {"from": "70123456"}) == 400
    assert await post(json=[message, message]) == 400
    assert await post(data="{", headers={"Content-Type": "application/json"}) == 400
    assert await post(data=message | {"from": "Safaricom"}) == 200 and await bot.said() == []
    assert await post(data=message) == 200 and await bot.said() == [("text", "chai é")]


async def test_a_long_text_goes_in_parts_once_each_and_is_delivered_with_the_last(bot_with):
    bot = await bot_with(fake := FakeKannel(most_segments=1))
    await ask(phone := bot.phone("sms"), "hi")
    await bot.quiet()
    note_call = fake.note_call

    def fail_the_second_part(name):
        note_call(name)
        if len(fake.calls) == 2:
            fake.fail_next_send("retry")

    fake.note_call = fail_the_second_part
    assert await fake.post(phone.text("1")) == 200
    await bot.quiet()
    await bot.wait(minutes=1)
    parts = [(await reply_to(phone)).text for _ in range(await bot.unread(phone))]
    (consent,) = (await bot.worker.conversation_at(Address("sms", phone.id))).replies.outgoing(
        Address("sms", phone.id), None, bot.clock()
    )
    assert len(parts) > 1 and " ".join(parts).split() == consent.content.text.split()
    assert len(fake.calls) == len(parts) + 2
    assert await fake.report(phone, "delivered", part=-2) == 200 and await bot.rows(deliveries) == []
    assert await fake.report(phone, "failed") == 200 and len(await bot.rows(undelivered)) == 1


async def test_the_gateway_can_report_an_opt_out_but_only_with_the_secret(bot_with):
    bot = await bot_with(fake := FakeKannel())
    address, query = Address("sms", "+254712345678"), "report?phone=254712345678&status=stopped"
    assert await fake.get(f"/webhooks/generic/guess/{query}") == 403
    assert not (await bot.worker.conversation_at(address)).stopped
    assert await fake.get(f"/webhooks/generic/{SECRET}/{query}") == 200
    assert (await bot.worker.conversation_at(address)).stopped


async def test_without_a_public_url_it_promises_no_reports():
    async with FakeKannel() as fake:
        (provider,) = Providers(Settings(**fake.settings)).all
        findings = await to_thread(provider.check)
    assert not provider.sends_receipts and [found.status for found in findings] == ["warning", "ok"]
