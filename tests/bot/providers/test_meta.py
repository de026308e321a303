"""What is particular to WhatsApp through Meta. The contract suite has the rest."""

import asyncio
import json
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.config.settings import Settings
from bot.conversation.model import Conversation
from bot.errors import UserError
from bot.invitations.templates import follow_approvals
from bot.operations.rounds import settle_templates
from bot.providers.base import Template
from bot.providers.messages import Address
from bot.providers.meta.flow import FLOW_NAME
from bot.providers.meta.webhook import read_batch
from bot.providers.registry import Providers
from bot.providers.render import Button, Rendered, render
from bot.simulation.play import play
from bot.simulation.respondent import Respondent
from bot.store.base import StoreUnavailable
from dialogues.engine.messages import Attachment, Message, Option, Tap, Text, Ticks
from dialogues.record import Record
from study.tables import addresses, interviews, undelivered
from testkit.live import LiveBot, ask, reply_to
from testkit.meta import NUMBER_ID, VERIFY_TOKEN, FakeMeta, batch_of, meta_error, notification
from testkit.rounds import TOMORROW, Field, write_study
from testkit.turns import default_context, sample_day

NUMBER, USER_ID = "+254712345678", "KE.4417"
OPENING = ("hi", "1", "1")
AWA = {"id": "S1", "phone": "+221771234567", "language": "fr", "channel": "whatsapp"}
ROUND = (TOMORROW, TOMORROW)


def menu(*labels, several=False, **more):
    options = tuple(Option(number, label, alone=not several) for number, label in enumerate(labels, 1))
    return Message(more.pop("text", "Which?"), options, token="t7", menu_label="Choose", **more)


SEVERAL, CUBE = menu("Onion", "Oil", several=True), Message("How much?", picture="cube-3")


@pytest.fixture
async def meta():
    async with FakeMeta() as fake:
        yield fake
    assert fake.broken_rules == []


@pytest.fixture
def phone(meta):
    return meta.phone("whatsapp", NUMBER)


@pytest.fixture
def live(meta):
    return LiveBot(default_context(), meta)


async def tell(bot, phone, message):
    """Returns what the phone is sent."""

    async def decide(conversation, now):
        return conversation.notice(message, now)

    phone.text("opens the window")
    await bot.worker.conversations.change(phone.address, decide, Address.parse(phone.address))
    return await unread(bot, phone)


async def unread(bot, phone):
    return [await reply_to(phone) for _ in range(await bot.unread(phone))]


async def chat(phone, *messages, **fields):
    return [await ask(phone, phone.text(words, **fields)) for words in messages][-1]


async def conversation_at(bot, id):
    return await bot.worker.conversation_at(Address("whatsapp", id))


async def answer_until(bot, phone, is_reached):
    """Plays a sample day, ticking where it can. Returns every message that was sent."""
    respondent, sent = Respondent(sample_day("en"), bot.context, "whatsapp"), [await ask(phone, "hi")]
    while not is_reached(message := sent[-1]):
        if not (reply := respondent.reply([replace(message, buttons=()) if message.style == "ticks" else message])):
            break
        boxes = [box for box in message.buttons if box.payload.rpartition(":")[2] in reply.text.split()]
        button = next((each for each in message.buttons if each.payload == reply.payload), None)
        webhook = phone.tap(message, button) if button else phone.text(reply.text)
        is_ticked = message.style == "ticks" and len(boxes) == len(reply.text.split())
        bot.clock.advance(seconds=10)
        sent.append(await ask(phone, phone.tick(*reversed(boxes)) if is_ticked else webhook))
    return sent


async def test_a_whole_interview_with_ticks_scores_as_a_typed_one(bot, meta, phone):
    sent = await answer_until(bot, phone, lambda message: False)
    assert {"ticks", "buttons"} <= {message.style for message in sent} and any(each.picture for each in sent)
    (row,), typed = await bot.rows(interviews), play(sample_day("en"), bot.context, "whatsapp").record
    ticked = Record.model_validate_json(row.record)
    assert (ticked.status, ticked.score, ticked.foods, ticked.amounts) == (
        "finished",
        typed.score,
        typed.foods,
        typed.amounts,
    )
    assert meta.calls.count("flows") == 1 and len(meta.media) == len({each.picture for each in sent} - {None})


async def test_an_old_or_empty_form_answers_nothing(bot, phone):
    form = (await answer_until(bot, phone, lambda message: message.style == "ticks"))[-1]
    empty = {"response_json": json.dumps({"flow_token": form.buttons[0].payload.partition(":")[0]})}
    await ask(phone, bot.meta.message(NUMBER, "interactive", {"type": "nfm_reply", "nfm_reply": empty}))
    assert (await conversation_at(bot, NUMBER)).state.misses == 1
    await ask(phone, phone.tick(form.buttons[0]))
    before = (await conversation_at(bot, NUMBER)).state
    answer = await ask(phone, phone.tick(form.buttons[1]))
    assert bot.context.voice("en", "whatsapp").say("problem.old_button") in answer.text
    assert (await conversation_at(bot, NUMBER)).state.day == before.day


def test_ticks_that_wait_keep_their_token():
    waiting = Conversation(address=Address("whatsapp", NUMBER), held=[Ticks("1 2", "t7"), Text("1"), Tap("t7", 1)])
    assert Conversation.decode(waiting.encode()).held == waiting.held


async def test_the_webhook_is_verified_by_its_token(bot, meta):
    async def verify(token, mode="subscribe"):
        query = {"hub.mode": mode, "hub.verify_token": token, "hub.challenge": "<b>1158"}
        async with meta.http.get(f"{bot.url}/webhooks/meta", params=query) as response:
            return response.status, response.content_type, await response.text()

    assert await verify(VERIFY_TOKEN) == (200, "text/plain", "<b>1158")
    assert [(await verify(*wrong))[0] for wrong in [("",), ("é",), (VERIFY_TOKEN, "other")]] == [403] * 3
    async with meta.http.post(f"{bot.url}/webhooks/meta", json=notification()) as unsigned:
        assert unsigned.status == 403


@pytest.mark.parametrize(
    ("kind", "content", "said"),
    [
        ("text", {"body": "rice\0\ud83c"}, Text("rice  ")),
        ("text", {"body": ["rice"]}, Attachment()),
        ("interactive", {"button_reply": {"id": "t7:2", "title": "No"}}, Tap("t7", 2)),
        ("interactive", {"list_reply": {"id": "another", "title": "Rice"}}, Text("Rice")),
        ("interactive", {"nfm_reply": {"response_json": '{"ticked": ["t7:10", "t7:2"]}'}}, Ticks("2 10", "t7")),
        ("interactive", {"nfm_reply": {"response_json": "{"}}, Attachment()),
        ("button", {"payload": "begin:1", "text": "Begin"}, Tap("begin", 1)),
        ("button", {"payload": "Go on", "text": "Go on"}, Text("Go on")),
        ("image", {"id": "61", "caption": "my lunch"}, Text("my lunch")),
        ("audio", {"id": "61", "voice": True}, Attachment()),
        ("contacts", [{"name": {}}], Attachment()),
        ("unsupported", None, Attachment()),
        ("reaction", {"message_id": "wamid.OUT", "emoji": "👍"}, None),
        ("reaction", {"message_id": "wamid.OUT"}, None),
        ("system", {"type": "customer_identity_changed", "body": "A new code"}, None),
    ],
)
def test_each_type_of_message_is_read(kind, content, said):
    fake = FakeMeta()
    batch = read_batch(json.dumps(fake.message(NUMBER, kind, content)).encode(), NUMBER_ID, fake.clock())
    assert [each.input for messages in batch.messages.values() for each in messages] == ([said] if said else [])


async def test_a_large_batch_is_taken_whole_and_in_each_persons_order(bot, meta, phone):
    others = [meta.phone("whatsapp", f"+2547220000{number:02}") for number in range(40)]
    first, second = phone.text("hi", ago=2, from_user_id=USER_ID), meta.message(USER_ID, "text", {"body": "1"})
    unreadable = notification(messages=[None, {"id": "wamid.1"}, {"from": "254733000000"}], statuses=[7, {}])
    elsewhere = notification("9900", messages=phone.text("not ours")["entry"][0]["changes"][0]["value"]["messages"])
    padding = notification(statuses=[{"status": "unknown", "id": "x" * 3000}] * 900)
    batch = batch_of(second, unreadable, elsewhere, padding, *(other.text("hello") for other in others), first)
    batch["entry"] += ["text", {"changes": [{"field": "account_update", "value": None}]}]
    assert [await meta.post(batch), await meta.post(batch), await meta.post(b"{")] == [200] * 3
    assert [words for _, words in await bot.said() if words != "hello"] == ["hi", "1"]
    assert [await bot.unread(other) for other in others] == [1] * 40


async def test_a_refused_message_holds_up_nobody_and_is_not_acknowledged(live, meta, phone):
    abroad = meta.phone("whatsapp", "+221771234567")
    async with live.running(allowed_countries="KE"):
        batch = batch_of(abroad.text("salut"), abroad.text("STOP"), phone.text("hi"))
        assert [await meta.post(batch), await meta.post(batch_of(phone.text("1")))] == [429, 200]
        assert await live.unread(phone) == 2 and (await conversation_at(live, abroad.id)).stopped


async def test_a_message_that_cannot_be_stored_keeps_its_place(bot, meta, phone, monkeypatch):
    other, commit, faults = meta.phone("whatsapp", "+254722000001"), bot.worker.store.commit, [StoreUnavailable()]

    async def fail_once(change, now):
        if change.address == phone.address and faults:
            raise faults.pop()
        return await commit(change, now)

    monkeypatch.setattr(bot.worker.store, "commit", fail_once)
    batch = batch_of(phone.text("hi"), phone.text("1"), other.text("hello"))
    assert await meta.post(batch) == 503
    assert await bot.said() == [("text", "hello")]
    assert await meta.post(batch) == 200
    assert [words for _, words in await bot.said()] == ["hello", "hi", "1"]


async def test_a_delayed_message_does_not_answer_a_later_question(bot, meta, phone):
    await chat(phone, *OPENING)
    bot.clock.advance(hours=1)
    await ask(phone, phone.text("bread", ago=900))
    question = (await conversation_at(bot, NUMBER)).state.token
    # One was sent before the answer, and one after it but before the next question.
    assert [await meta.post(phone.text("0", ago=1000)), await meta.post(phone.text("1", ago=800))] == [200, 200]
    assert (await bot.said())[-3:] == [("text", "bread"), ("late", "0"), ("late", "1")]
    assert (await conversation_at(bot, NUMBER)).state.token == question
    await ask(phone, phone.text("STOP", ago=950))
    assert (await conversation_at(bot, NUMBER)).stopped


async def test_someone_who_hides_their_number_is_answered_by_user_id(bot, meta):
    hidden = meta.phone("whatsapp", USER_ID)
    await chat(hidden, "hi", "1")
    assert await meta.post(meta.phone("whatsapp", NUMBER).text("1", from_user_id=USER_ID)) == 200
    assert "yesterday" in (await reply_to(hidden)).text
    assert (await conversation_at(bot, USER_ID)).number == Address("whatsapp", NUMBER)
    assert await meta.report(hidden, "opted_out") == 200
    assert (await bot.worker.conversation_at(Address("sms", NUMBER))).stopped


@pytest.mark.parametrize(
    ("old", "new", "system"),
    [
        (NUMBER, "+254733000001", {"type": "user_changed_number", "wa_id": "254733000001", "user_id": "KE.9"}),
        (USER_ID, "KE.9", {"type": "user_changed_user_id", "user_id": "KE.9"}),
    ],
)
async def test_an_interview_follows_a_changed_number(bot, meta, old, new, system):
    before, after = meta.phone("whatsapp", old), meta.phone("whatsapp", new)
    await chat(before, "hi", "1")
    await bot.quiet()
    batch = batch_of(before.text("yes"), meta.message(old, "system", system), after.text("bread"))
    assert [await meta.post(batch), await meta.post(batch)] == [200, 200]
    await bot.quiet()
    assert [words for _, words in await bot.said()] == ["hi", "1", "yes", "bread"]
    assert [row.address for row in await bot.rows(addresses)] == [after.address]
    assert await unread(bot, after) and (await conversation_at(bot, old)).state is None


async def test_the_roster_and_an_opt_out_follow_a_changed_number(bot, meta, phone):
    field, after = Field(bot), meta.phone("whatsapp", "+254733000001")
    field.enrol({"id": "A1", "phone": NUMBER})
    await chat(phone, "hi", "STOP")
    assert await meta.post(meta.message(NUMBER, "system", {"type": "user_changed_number", "wa_id": after.id})) == 200
    assert await field.say(after, "hello") is None and (await conversation_at(bot, NUMBER)).stopped
    assert await field.say(after, "START")
    assert (await conversation_at(bot, after.id)).state.enrolment.respondent_id == "A1"


async def test_every_kind_of_message_arrives_in_its_richest_form(bot, phone):
    long = "Green leaves, such as kale or cowpea leaves"
    styles = [
        (menu("Yes", "No"), "buttons"),
        (menu("Bread, brown or with whole grains", *"abcdefghi"), "list"),
        (menu("Bigger", "Smaller", picture="cube-3"), "buttons"),
        (menu(*map(str, range(1, 11)), listed=False, picture="cubes"), "text"),
        (menu(long, *map(str, range(19)), several=True), "ticks"),
        (menu(*map(str, range(21)), several=True), "text"),
        (menu("Onion", "x" * 301, several=True), "text"),
        (menu("Onion", "Oil", several=True, text="word " * 250), "text"),
    ]
    for message, style in styles:
        (part,), (shown,) = render("whatsapp", message), await tell(bot, phone, message)
        assert shown == (part.richer or part) and (shown.style, shown.picture) == (style, message.picture)
    (form,) = await tell(bot, phone, replace(SEVERAL, options=(Option(1, long, False, "A"), Option(0, "None"))))
    assert form.text == f"Which?\nA {long}\n0 None"
    assert form.buttons == (Button("Green leaves, such as kale or…", "t7:A", long), Button("None", "t7:0"))


async def test_five_settings_are_enough_and_lists_are_then_typed(live, meta, phone):
    write_study(ROUND)
    async with live.running(meta_business_account_id=None):
        assert await tell(live, phone, SEVERAL) == [Rendered("Which?\n1 Onion\n2 Oil")]
        assert await live.worker.providers.public_name("whatsapp") == "+15550100102"
        with pytest.raises(UserError, match="DIETCHAT_META_BUSINESS_ACCOUNT_ID"):
            await asyncio.to_thread(settle_templates, live.worker.settings, "UTILITY")
    assert meta.calls == ["messages"]


def test_a_missing_setting_is_named():
    with pytest.raises(UserError, match="needs DIETCHAT_META_APP_SECRET and DIETCHAT_META_VERIFY_TOKEN"):
        Providers(Settings(meta_token="t", meta_phone_number_id="1"))


@pytest.mark.parametrize("fault", ["refused", "draft", "blocked"])
async def test_without_a_usable_flow_numbers_are_typed_and_meta_is_not_asked_each_time(bot, meta, phone, fault):
    if fault == "refused":
        meta.faults["flows"].append(meta_error(200, 403))
    elif fault == "draft":
        meta.flows["1"] = {"id": "1", "name": FLOW_NAME, "status": "DRAFT"}
    else:
        await tell(bot, phone, SEVERAL)
        next(iter(meta.flows.values()))["status"] = "BLOCKED"
    assert await tell(bot, phone, SEVERAL) == [Rendered("Which?\n1 Onion\n2 Oil")]
    meta.calls.clear()
    assert await tell(bot, phone, SEVERAL) == [Rendered("Which?\n1 Onion\n2 Oil")] and meta.calls == ["messages"]


async def test_a_form_that_fails_later_is_sent_again_as_text(bot, meta, phone):
    form = (await answer_until(bot, phone, lambda message: message.style == "ticks"))[-1]
    assert await meta.post(meta.status(NUMBER, "failed", 132068)) == 200
    await bot.wait()
    assert await unread(bot, phone) == [Rendered(form.text)]
    assert [each.style for each in await tell(bot, phone, SEVERAL)] == ["text"]


async def test_a_picture_is_uploaded_once_for_all_workers_and_again_when_it_is_gone(live, meta):
    phones, shown = (
        [meta.phone("whatsapp", f"+25472200000{n}") for n in range(4)],
        [Rendered(CUBE.text, picture="cube-3")],
    )
    for _ in range(2):
        async with live.running():
            assert await asyncio.gather(*(tell(live, phone, CUBE) for phone in phones)) == [shown] * 4
    assert meta.calls.count("media") == 1
    async with live.running():
        live.clock.advance(days=31)
        assert await asyncio.gather(*(tell(live, phone, CUBE) for phone in phones)) == [shown] * 4
        assert meta.calls.count("media") == 2
        meta.media.clear()
        meta.faults["media"].append(meta_error(131053))
        assert await tell(live, phones[0], CUBE) == [Rendered(CUBE.text)]


async def test_a_picture_that_fails_later_is_uploaded_again_once(bot, meta, phone):
    question = (await answer_until(bot, phone, lambda message: message.picture))[-1]
    for picture in (question.picture, None):
        assert await meta.post(meta.status(NUMBER, "failed", 131053)) == 200
        await bot.wait()
        assert [(each.text, each.picture) for each in await unread(bot, phone)] == [(question.text, picture)]
    assert meta.calls.count("media") == 2


async def test_one_persons_messages_keep_to_metas_pace_and_their_order(bot, meta, phone):
    shown = [each for number in range(48) for each in await tell(bot, phone, Message(str(number)))]
    assert 44 <= len(shown) < 48
    assert await tell(bot, meta.phone("whatsapp", "+254722000001"), Message("Another person"))
    await bot.wait(minutes=1)
    assert [each.text for each in shown + await unread(bot, phone)] == list(map(str, range(48)))
    assert not meta.too_fast


async def test_each_refusal_for_pace_lengthens_the_wait(bot, meta, phone, caplog):
    meta.faults["messages"] += [meta_error(131056)] * 3
    await tell(bot, phone, Message("Asante"))
    for _ in range(3):
        await bot.wait(seconds=20)
    assert await unread(bot, phone) == [Rendered("Asante")]
    assert [record.args[0] for record in caplog.records if "waits" in record.msg] == [1, 4, 16]


@pytest.mark.parametrize("is_told_later", [False, True])
async def test_after_the_window_a_template_asks_for_a_reply_and_the_question_follows(live, meta, phone, is_told_later):
    body = [{"type": "BODY", "text": "Shall we go on?"}]
    meta.templates["go_on", "en"] = {"name": "go_on", "language": "en", "status": "APPROVED", "components": body}
    async with live.running(meta_whatsapp_template="go_on:en"):
        await chat(phone, "hi")
        if is_told_later:
            await chat(phone, "1")
            assert await meta.post(meta.status(NUMBER, "failed", 131047)) == 200
        else:
            meta.faults["messages"].append(meta_error(131047))
            assert await meta.post(phone.text("1")) == 200
        assert await reply_to(phone) == Rendered("Shall we go on?")
        assert "18" in (await ask(phone, "yes")).text
        assert (await live.said())[-1] == ("unprompted", "yes")


async def approve(field):
    worker = field.bot.worker
    rows = await asyncio.to_thread(settle_templates, worker.settings, "UTILITY")
    assert [row["status"] for row in rows] == ["pending"] * 6
    field.bot.meta.review()
    await field.settle()
    await follow_approvals(worker)


async def test_an_approved_template_invites_and_its_button_begins(bot, meta):
    write_study(ROUND)
    await approve(field := Field(bot))
    field.enrol(
        AWA | {"name": "Awa"}, AWA | {"id": "S2", "channel": "enumerator"}, {**AWA, "id": "K1", "phone": NUMBER}
    )
    sent = {each.to: each.message for each in await field.run(bot.clock() + timedelta(days=1.4))}
    assert sent[AWA["phone"]].text.startswith("Ce message est pour Awa.") and "Répondez" in sent[NUMBER].text
    phone = meta.phone("whatsapp", NUMBER)
    assert await meta.report(phone, "delivered") == 200
    assert "18" in await field.say(phone, phone.tap(sent[NUMBER], sent[NUMBER].buttons[0]))
    assert field.contacts("K1")[0].delivered_at


async def test_a_paused_template_is_noted_as_the_reason(bot, meta):
    write_study(ROUND, reminders=0)
    await approve(field := Field(bot))
    for template in meta.templates.values():
        template["status"] = "PAUSED"
    field.enrol(AWA)
    assert await field.run(bot.clock() + timedelta(days=1.4)) == []
    assert {row.reason for row in await bot.rows(undelivered)} == {"Meta error 132015: the template cannot be used"}


async def test_templates_are_made_once_and_show_their_fate(meta):
    async def statuses(category="UTILITY", **changes):
        rows = await asyncio.to_thread(settle_templates, Settings(**meta.settings | changes), category)
        return {(row["status"], row["reason"]) for row in rows}

    write_study(ROUND)
    assert await statuses(None) == {("missing", "")}
    meta.faults["message_templates"].append(meta_error(2, 500))
    with pytest.raises(UserError, match="Meta error 2"):
        await statuses()
    assert await statuses() == {("pending", "")}
    meta.review("REJECTED", "INVALID_FORMAT")
    assert await statuses() == await statuses(data_dir="another") == {("rejected", "INVALID_FORMAT")}
    assert len(meta.templates) == 6
    meta.templates.clear()
    assert await statuses(None) == {("deleted", "")} and await statuses() == {("pending", "")}


async def test_a_language_that_meta_lacks_still_gets_a_template(meta):
    (provider,) = Providers(Settings(**meta.settings)).all
    made = [
        await provider.templates.create(Template("invitation", code, Rendered("Selam")), "UTILITY")
        for code in ("am", "pt")
    ]
    await provider.close()
    assert [approval.sid.partition(":")[2] for approval in made] == ["en", "pt_BR"]


@pytest.mark.parametrize(
    ("settings", "account", "status", "words"),
    [
        ({"meta_app_secret": "another"}, {}, "fault", "app secret"),
        ({"meta_phone_number_id": "1"}, {}, "fault", "PHONE_NUMBER_ID"),
        ({"meta_business_account_id": "1"}, {}, "fault", "BUSINESS_ACCOUNT_ID"),
        ({"meta_business_account_id": None}, {}, "warning", "cannot invite"),
        ({"meta_whatsapp_template": "go_on:en"}, {}, "fault", "template is missing"),
        ({"public_url": "https://new.example.org"}, {}, "fault", "another webhook"),
        ({}, {"apps": []}, "fault", "subscribed"),
        ({}, {"flows": {"1": {"name": FLOW_NAME, "status": "BLOCKED"}}}, "warning", "blocked"),
    ],
)
async def test_the_doctor_names_what_is_wrong(meta, settings, account, status, words):
    vars(meta).update(account)
    (provider,) = Providers(Settings(**meta.settings | {"public_url": "https://bot.example.org"} | settings)).all
    (finding,) = [each for each in await asyncio.to_thread(provider.check) if each.status != "ok"]
    assert finding.status == status and words in f"{finding.message} {finding.fix}"
    assert meta.calls == []
