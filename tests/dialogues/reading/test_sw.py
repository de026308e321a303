"""Swahili as people type it in Kenya and Tanzania. The sentences are model-written."""

import pytest

from tests.dialogues.chat import Chat

TOLD = ["mayai", "chungwa", "samaki", "kabichi"]


def chat(*replies):
    return Chat("sms", language="sw", languages=("en", "sw")).agree().send(*replies)


def at_read_back(reply):
    return chat("mayai na chungwa", "samaki na kabichi", "hakuna", reply)


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("ondoa hayo mayai", "mayai", []),
        ("chungwa litoe", "chungwa", []),
        ("chungwa lilikuwa la binti yangu", "chungwa", []),
        ("mayai sikula", "mayai", []),
        ("yote sawa kasoro kabichi", "kabichi", []),
        ("sio samaki ni kuku", "samaki", ["kuku"]),
        ("badilisha samaki iwe kuku", "samaki", ["kuku"]),
        ("badala ya kabichi weka sukuma", "kabichi", ["sukuma"]),
        ("umesahau karanga", None, ["karanga"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    assert sorted(at_read_back(reply).words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_meal_is_moved():
    assert chat("ugali", "hapana hiyo ilikuwa ya mchana").foods == [("lunch", "ugali")]


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("mwanangu alikula mayai mimi nikala karanga", ["karanga"]),
        ("nauza machungwa", []),
        ("nilitamani samaki nikapata maharagwe", ["maharagwe"]),
        ("embe, samahani namaanisha nanasi", ["nanasi"]),
        ("mayai yalikuwa yameisha nikala nanasi", ["nanasi"]),
        ("nilimpikia mtoto mayai mimi nilikula mihogo", ["mihogo"]),
        ("nilipika kuku lakini sikula", []),
        ("huwa nakula mayai lakini jana nilikula karanga", ["karanga"]),
        ("mama alitupikia mayai", ["mayai"]),
        ("nilikula samaki na watoto", ["samaki"]),
        ("watoto walikula mayai na mimi pia", ["mayai"]),
        ("hapana nilikula karanga tu", ["karanga"]),
        ("bakuli la maharagwe", ["maharagwe"]),
        ("asubuhi mayai mchana sikula", ["mayai"]),
    ],
)
def test_only_what_she_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("mayai", "1", "eggs", "high"),
        ("mayai", "mawili", "eggs", "high"),
        ("maharagwe", "nusu sahani", "legumes", "high"),
        ("maharagwe", "kijiko kimoja", "legumes", "middle"),
        ("karanga", "konzi moja", "nuts_seeds", "high"),
        ("karanga", "punje mbili", "nuts_seeds", "low"),
    ],
)
def test_an_amount_in_her_own_words(food, reply, group, category):
    talk = chat(food, "hakuna", "hakuna", "ndio", "hakuna", reply)
    assert talk.record.score.categories[group] == category


def test_a_dish_keeps_its_core():
    talk = chat("pilau", "hakuna", "hakuna").until("ingredients").send("kuku na viazi tu")
    assert talk.words == ["pilau", "wali", "kuku", "viazi"]


@pytest.mark.parametrize(
    "reply",
    ["kiporo cha maharagwe ya jana usiku", "habari za jioni, nilikula maharagwe", "maharagwe nikingoja lunch"],
)
def test_a_meal_named_in_passing_is_still_asked(reply):
    talk = chat(reply)
    assert [(occasion, words.split()[-1]) for occasion, words in talk.foods] == [("breakfast", "maharagwe")]
    assert list(talk.state.day.occasions) == ["breakfast"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("juisi inahesabiwa?", "kinahesabiwa"),
        ("na soda je", "kinahesabiwa"),
        ("wewe ni nani", "mfumo wa kompyuta"),
        ("itachukua muda gani?", "dakika 5"),
        ("nitalipwa?", "hautozi"),
    ],
)
def test_a_question_is_answered_and_is_no_meal(question, answer):
    talk = chat(question)
    assert answer in talk.text
    assert not talk.state.day.occasions


def test_a_burst_is_one_meal():
    assert chat("maharagwe").send("na embe", after=1).foods == [("breakfast", "maharagwe"), ("breakfast", "embe")]


@pytest.mark.parametrize("reply", ["nilikuwa kazini", "ckula kitu", "sikuwa na njaa", "sikufanikiwa kula"])
def test_a_reason_for_nothing_answers_the_meal(reply):
    talk = chat(reply)
    assert (talk.foods, list(talk.state.day.occasions)) == ([], ["breakfast"])


@pytest.mark.parametrize("reply", ["eeh ni hivo tu", "ndio dada asante", "sijasahau kitu", "hakuna"])
def test_an_ordinary_yes_confirms_the_day(reply):
    talk = at_read_back(reply)
    assert (talk.state.day.review, talk.words) == ("confirmed", TOLD)


def test_a_stray_word_waits_for_the_read_back():
    talk = chat("chai na mandazi, zumbukuku")
    assert talk.question == "occasion"
    assert "sijayaandika: zumbukuku" in talk.send("hakuna", "hakuna").text


@pytest.mark.parametrize("wish", ["tafadhali msinitumie hizi sms tena", "niondoe kwenye orodha hii"])
def test_a_wish_for_no_more_messages_stops_them(wish):
    assert chat("mayai", wish).state.status == "stopped"


@pytest.mark.parametrize("greeting", ["Habari, mimi ni Beth", "naitwa wanjiku"])
def test_a_name_may_be_someone_else(greeting):
    assert chat("mayai", greeting).question == "identity"


def test_a_reaction_is_no_answer():
    assert not chat("Amependa “Ulikula na kunywa nini asubuhi, hata vitafunwa?”").state.day.occasions
