"""Hindi as people type it in India, in Devanagari and romanised. The sentences are model-written."""

import re

import pytest

from tests.dialogues.chat import Chat

TOLD = ["अंडा", "संतरा", "मछली", "पालक"]


def chat(*replies, **options):
    return Chat("sms", language="hi", country="IN", languages=("en", "hi"), **options).agree().send(*replies)


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("मैंने २ केले और पपीता खाया।", ["केले", "पपीता"]),
        ("चावल नहीं खाया रोटी खाई", ["रोटी"]),
        ("chawal nahi roti khayi", ["roti"]),
        ("nahi maine chawal khaya", ["chawal"]),
        ("बेटे ने अंडा खाया मैंने केला खाया", ["केला"]),
        ("अंडा बेटे ने खाया", []),
        ("बेटे के लिए अंडा बनाया", []),
        ("सास ने मेरे लिए खीर बनाई", ["खीर"]),
        ("बच्चों के साथ अमरूद खाया", ["अमरूद"]),
        ("मैं केले बेचती हूँ", []),
        ("दूध खत्म हो गया था", []),
        ("मछली बनाई लेकिन खाई नहीं", []),
        ("चावल ज़्यादा नहीं खाया", ["चावल"]),
        ("चाय अच्छी नहीं थी", ["चाय"]),
        ("चाय में चीनी नहीं थी", ["चाय"]),
        ("चीनी के बिना चाय पी", ["चाय"]),
        ("बिना दूध और चीनी के कॉफ़ी पी", ["कॉफ़ी"]),
        ("चाय के अलावा कुछ नहीं पिया", ["चाय"]),
        ("my son had eggs, maine aam khaya", ["aam"]),
        ("i had rice not fish", ["rice"]),
    ],
)
def test_only_what_she_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


@pytest.mark.parametrize("reply", ["केला चावल नहीं", "अंडा तला नहीं था", "बेटे ने अंडा, केला खाया"])
def test_a_food_that_a_late_word_may_cover_is_asked_about(reply):
    assert chat(reply).question == "eaten"


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("अंडा हटाओ", "अंडा", []),
        ("संतरे को हटा दो", "संतरा", []),
        ("anda maine nahi khaya", "अंडा", []),
        ("मछली मत हटाओ", None, []),
        ("मछली नहीं चिकन था", "मछली", ["चिकन"]),
        ("पालक की जगह भिंडी", "पालक", ["भिंडी"]),
        ("पालक को भिंडी से बदल दो", "पालक", ["भिंडी"]),
        ("मूंगफली बताना भूल गई", None, ["मूंगफली"]),
        ("काजू जोड़ो", None, ["काजू"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    talk = chat("अंडा और संतरा", "मछली और पालक", "कुछ नहीं", reply)
    assert sorted(talk.words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_whole_day_goes_to_its_meals():
    talk = chat("सुबह केला दोपहर को मछली रात को दूध पिया")
    assert talk.foods == [("breakfast", "केला"), ("lunch", "मछली"), ("dinner", "दूध")]


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("अंडा", "१", "eggs", "high"),
        ("अंडा", "do", "eggs", "high"),
        ("राजमा", "एक कटोरी", "legumes", "high"),
        ("राजमा", "डेढ़ चम्मच", "legumes", "middle"),
        ("राजमा", "३० ग्राम", "legumes", "middle"),
        ("राजमा", "ढाई कटोरी", "legumes", "high"),
        ("राजमा", "क", "legumes", "low"),
        ("राजमा", "बी", "legumes", "middle"),
        ("राजमा", "C", "legumes", "high"),
    ],
)
def test_amounts(food, reply, group, category):
    talk = chat(food, "०", "०")
    talk.until("count", "range")
    assert talk.send(reply).categories[group] == category


def test_a_number_that_is_then_denied_is_not_ticked():
    talk = chat("पोहा", "0", "0").until("ingredients")
    assert talk.send("१ २ नहीं").question == "ingredients"


@pytest.mark.parametrize(
    ("reply", "status"), [("बंद करो", "stopped"), ("mujhe msg mat bhejo", "stopped"), ("रुकें", "paused"), ("acha", "open")]
)
def test_commands(reply, status):
    """The last is also the Swahili for "stop"."""
    assert chat(reply).state.status == status


def test_a_menu_names_no_food_in_english():
    talk = chat("pizza", "poha", "0")
    shown = []
    while talk.state.is_live:
        shown += [option.label for option in talk.messages[-1].options if talk.question == "ingredients"]
        talk.send(talk.plain_answer())
    assert shown and not re.search("[a-z]", " ".join(shown))


def test_a_whole_interview_is_in_hindi():
    talk = Chat("sms", language=None, country="IN", languages=("en", "hi"))
    texts = talk.texts_to_the_end("नमस्ते", "हाँ", "चाय और २ आलू के पराठे", "दाल चावल, भिंडी की सब्ज़ी", "रोटी और एक गिलास दूध")
    assert talk.state.status == "finished"
    assert set(re.findall("[A-Za-z]{2,}", " ".join(texts))) == {"STOP"}
    assert {"legumes", "other_vegetables", "white_roots_tubers"} <= set(talk.groups.values())
