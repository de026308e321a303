"""A study's own ages, and each country's consent text and contact."""

import pytest

from dialogues.engine.context import LocalTexts
from dialogues.engine.enrolment import Enrolment
from dialogues.opening.consent import Ages, version_of
from dialogues.record import consent_of
from tests.dialogues.chat import Chat

WOMEN = Ages(15, 49)
TERMS = {
    "consent": {"en": "Approved in Nairobi."},
    "contact": "Wanjiru",
    "by_country": {"SN": LocalTexts({"en": "Approved in Dakar."}, "Awa")},
}


@pytest.mark.parametrize(
    ("age", "following"), [(14, None), (15, "guardian"), (17, "guardian"), (18, "consent"), (49, "consent"), (50, None)]
)
def test_the_age_decides_who_is_asked_whether_typed_or_in_the_roster(age, following):
    typed = Chat(ages=WOMEN).send("hi", str(age))
    listed = Chat(ages=WOMEN, enrolment=Enrolment(respondent_id="7", age=age)).send("hi")
    for chat in (typed, listed):
        assert (chat.question, chat.record.consent) == (following, None if following else "under_age")
        assert "adults only" not in chat.text


def test_a_minor_is_scored_with_both_agreements_which_hold_at_the_next_visit():
    record = Chat(ages=WOMEN).send("hi", "16", "1", "1", "mango").until().record
    assert (record.age, record.guardian.agreed, record.assent.agreed) == (16, True, True)
    assert record.score == Chat().ate("mango").until().record.score
    assert Chat(ages=WOMEN, earlier=consent_of(record)).send("hi").question == "occasion"


@pytest.mark.parametrize("replies", [["2"], ["1", "2"]])
def test_either_may_refuse(replies):
    assert Chat(ages=WOMEN).send("hi", "16", *replies).record.consent == "refused"


def test_an_adults_age_that_is_taken_back_is_asked_again():
    assert Chat(ages=WOMEN).send("hi", "19", "I am under 18", "17").question == "guardian"


def test_the_ages_do_not_bind_an_instrument_for_children():
    assert Chat(ages=WOMEN, instrument="mesa").send("hi", "9").question == "guardian"


@pytest.mark.parametrize(("country", "city", "name"), [("SN", "Dakar", "Awa"), ("KE", "Nairobi", "Wanjiru")])
def test_consent_and_help_are_those_of_the_country(country, city, name):
    chat = Chat(country=country, **TERMS).agree()
    shown = chat.record.consent_texts[chat.record.consent_wording]
    assert shown.startswith(f"Approved in {city}.\nQuestions: {name}\n")
    assert chat.record.consent_wording == version_of(shown)
    assert all(f"Questions: {name}" in chat.send(words).text for words in ("help", "who are you?"))


@pytest.mark.parametrize(("country", "following"), [("SN", "occasion"), ("KE", "consent")])
def test_earlier_consent_holds_only_for_the_same_text(country, following):
    earlier = consent_of(Chat(country="SN", **TERMS).agree().record)
    assert Chat(country=country, earlier=earlier, **TERMS).send("hi").question == following
