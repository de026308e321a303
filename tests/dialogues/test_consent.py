from dataclasses import replace
from datetime import timedelta

import pytest

from bot.providers.render import TEXT_LIMIT, render
from dialogues.engine.enrolment import Enrolment
from dialogues.opening.consent import version_of
from dialogues.record import consent_of
from tests.dialogues.chat import WEDNESDAY_NOON, Chat

OURS = {"en": "The Mama study – “voluntary” {really}.", "fr": "L’étude Mama."}
NEXT_MONTH = WEDNESDAY_NOON + timedelta(days=30)


def member(age=None, enumerator=None):
    return Enrolment(respondent_id="7", age=age, enumerator_id=enumerator)


def child(age=None, **options):
    return Chat(instrument="mesa", enrolment=member(age), **options).send("hi")


@pytest.mark.parametrize("language", OURS)
def test_the_programmes_text_is_sent_as_written_and_kept_under_its_version(language):
    chat = Chat("sms", language, consent=OURS).send("hi")
    shown = chat.messages[0].text
    assert shown.startswith(OURS[language] + "\n") and "nutrition" not in shown
    record = chat.send("1").record
    kept = record.consent_texts[record.consent_wording]
    assert kept.startswith(shown) and version_of(kept) == record.consent_wording


@pytest.mark.parametrize("channel", TEXT_LIMIT)
def test_a_long_text_arrives_whole_with_its_choices(channel):
    text = " ".join(f"word{n}" for n in range(900))
    parts = render(channel, Chat(channel, consent={"en": text}).send("hi").messages[0])
    assert all(len(part.text) <= TEXT_LIMIT[channel] for part in parts)
    assert " ".join(part.text for part in parts).startswith(text)
    assert parts[-1].buttons or "3 I am under 18" in parts[-1].text


@pytest.mark.parametrize(("key", "is_same"), [("ending.thanks", True), ("consent.ask", False), ("consent.yes", False)])
def test_only_what_she_was_shown_changes_the_version(key, is_same):
    chat = Chat()
    wordings = chat.context.wordings
    chat.context = replace(chat.context, wordings={**wordings, "en": wordings["en"].reworded({key: "New"}, own=True)})
    assert (chat.agree().record.consent_wording == Chat().agree().record.consent_wording) == is_same


def test_she_cannot_agree_to_a_text_that_replaced_the_one_she_read():
    chat = Chat(consent=OURS).send("hi")
    chat.context = Chat(consent={"en": "Another study."}).context
    assert chat.send("1").state.consent is None and "Another study." in chat.text


@pytest.mark.parametrize(
    ("channel", "language", "enumerator"), [("telegram", "en", None), ("sms", "fr", None), ("sms", "en", "e1")]
)
def test_a_later_visit_greets_her_and_keeps_the_first_consent(channel, language, enumerator):
    first = Chat(enrolment=member(), consent=OURS).agree().record
    chat = Chat(
        channel, language, now=NEXT_MONTH, enrolment=member(None, enumerator), earlier=consent_of(first), consent=OURS
    )
    assert chat.send("1").question == "occasion"
    assert "Hello again" in chat.text or "Bonjour" in chat.text
    assert consent_of(chat.send("back").record) == consent_of(first)


def test_a_changed_text_or_a_refusal_is_asked_again():
    earlier = consent_of(Chat(consent=OURS).agree().record)
    assert Chat(earlier=earlier, consent={"en": "Amended."}).send("hi").question == "consent"
    assert consent_of(Chat().send("hi", "no").record) is None


@pytest.mark.parametrize(
    ("language", "reply", "age"),
    [
        ("en", "she is 9 years old", 9),
        ("en", "twelve", 12),
        ("en", "I'm 17.5", 17),
        ("fr", "il a dix-sept ans", 17),
        ("fr", "mon fils a 8 ans", 8),
        *[("en", reply, None) for reply in ("1", "2012", "9 or 10", "18 months", "under 18", "-9", "yes")],
    ],
)
def test_an_age_in_her_own_words(language, reply, age):
    assert child(language=language).send(reply).state.age == age


def test_a_minor_needs_a_guardian_and_her_own_yes():
    chat = child(15)
    assert chat.send("yes").state.consent is None
    record = chat.send("yes").record
    assert chat.asked[:2] == ["guardian", "assent"] and (record.consent, record.age) == ("given", 15)
    assert record.guardian.agreed and record.assent.agreed and record.guardian.at < record.assent.at
    assert "guardian" in record.consent_texts[record.guardian.version]
    assert "not a test" in record.consent_texts[record.assent.version]


@pytest.mark.parametrize(("replies", "agreed"), [(["no"], [False]), (["yes", "no"], [True, False])])
def test_either_may_refuse_and_undo_a_slip(replies, agreed):
    chat = child(10).send(*replies)
    record = chat.record
    assert (record.status, record.consent, consent_of(record)) == ("declined", "refused", None)
    assert [each.agreed for each in (record.guardian, record.assent) if each] == agreed
    assert chat.send("back").question == chat.asked[len(replies) - 1]


@pytest.mark.parametrize(("age", "is_together"), [(13, True), (14, False)])
def test_up_to_thirteen_parent_and_child_answer_together(age, is_together):
    assert ("answer together" in child(age).send("1", "1").text) == is_together


@pytest.mark.parametrize(
    ("age", "days", "question"), [(None, 30, None), (14, 30, None), (18, 30, "consent"), (None, 400, "age")]
)
def test_a_minors_consent_holds_until_she_comes_of_age(age, days, question):
    first = child().send("13", "1", "1")
    chat = child(age, earlier=consent_of(first.record), now=WEDNESDAY_NOON + timedelta(days=days))
    assert chat.question == (question or first.question)
    assert chat.record.assent == (None if question else first.record.assent)


def test_the_gdqs_declines_a_child_on_the_roster():
    chat = Chat(enrolment=member(17)).send("hi")
    assert (chat.record.status, chat.record.consent) == ("declined", "under_age") and "adults only" in chat.text


@pytest.mark.parametrize("language", ["en", "fr"])
def test_someone_on_a_roster_is_not_promised_a_new_interview(language):
    refusing = Chat(language=language, enrolment=member()).send("hi", "2")
    finished = Chat(language=language, enrolment=member()).ate().until()
    texts = [refusing.text, refusing.send("hm").text, finished.send("hm").text]
    assert all(text and "START" not in text for text in texts)


@pytest.mark.parametrize(
    ("language", "reply"),
    [("en", "7 and a half"), ("en", "7 1/2"), ("en", "seven and a half"), ("fr", "7 ans et demi")],
)
def test_half_a_year_does_not_count(language, reply):
    chat = child(language=language).send(reply)
    assert (chat.state.age, chat.question) == (7, "guardian")


@pytest.mark.parametrize(
    ("age", "reply", "consent"),
    [(6, "she says yes", "given"), (6, "he said no", "refused"), (6, "she says", None), (15, "she says yes", None)],
)
def test_a_parent_relays_a_young_childs_answer(age, reply, consent):
    assert child(age).send("1", reply).state.consent == consent
