"""Amharic as people type it, in Ge'ez script and romanised. The sentences are model-written."""

import re

import pytest

from tests.dialogues.chat import Chat

TOLD = ["እንቁላል", "ብርቱካን", "አሳ", "ቆስጣ"]


def chat(*replies, **options):
    return Chat("sms", language="am", country="ET", languages=("en", "am"), **options).agree().send(*replies)


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("፪ ሙዝና ፓፓያ በላሁ።", ["ሙዝ", "ፓፓያ"]),
        ("ወተቱን ጠጣሁ", ["ወተቱን"]),
        ("ዳቦ በሻይ", ["ዳቦ", "ሻይ"]),
        ("ሩዝ አልበላሁም ፓስታ በላሁ", ["ፓስታ"]),
        ("ልጄ እንቁላል በላ", []),
        ("ልጄ እንቁላል በላ እኔ ሙዝ በላሁ", ["ሙዝ"]),
        ("ለልጆቼ ፓስታ ሰራሁ", []),
        ("እናቴ ቆሎ ሰጠችኝ", ["ቆሎ"]),
        ("ከባሌ ጋር አሳ በላሁ", ["አሳ"]),
        ("ሙዝ እሸጣለሁ", []),
        ("ወተት አልቋል", []),
        ("ቡና ያለ ስኳር", ["ቡና"]),
        ("ስኳር የሌለው ሻይ ጠጣሁ", ["ሻይ"]),
        ("ሞቅ ያለ ወተት ጠጣሁ", ["ሞቅ ያለ ወተት"]),
        ("አይ ዳቦ በላሁ", ["ዳቦ"]),
        ("ከቡና በስተቀር ምንም አልጠጣሁም", ["ቡና"]),
        ("muz ena buna belahu", ["muz", "buna"]),
    ],
)
def test_only_what_the_respondent_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("እንቁላሉን ሰርዝ", "እንቁላል", []),
        ("ብርቱካን አልበላሁም", "ብርቱካን", []),
        ("አሳውን አትሰርዝ", None, []),
        ("አሳ ሳይሆን ዶሮ ነው", "አሳ", ["ዶሮ"]),
        ("በቆስጣ ምትክ ጎመን", "ቆስጣ", ["ጎመን"]),
        ("ኦቾሎኒ ረሳሁ", None, ["ኦቾሎኒ"]),
        ("ሙዝ ጨምር", None, ["ሙዝ"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    talk = chat("እንቁላልና ብርቱካን", "አሳ እና ቆስጣ", "ምንም", reply)
    assert sorted(talk.words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_whole_day_goes_to_its_meals():
    talk = chat("ለቁርስ ሙዝ ምሳ ላይ አሳ ማታ እርጎ በላሁ")
    assert talk.foods == [("breakfast", "ሙዝ"), ("lunch", "አሳ"), ("dinner", "እርጎ")]


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("እንቁላል", "፩", "eggs", "high"),
        ("እንቁላል", "ሁለት", "eggs", "high"),
        ("ምስር", "አንድ ሳህን", "legumes", "high"),
        ("ምስር", "ሁለት ማንኪያ", "legumes", "middle"),
        ("ምስር", "30 ግራም", "legumes", "middle"),
        ("ምስር", "አንድ ጭልፋ ተኩል", "legumes", "high"),
        ("ምስር", "ሀ", "legumes", "low"),
        ("ምስር", "ለ", "legumes", "middle"),
        ("ምስር", "C", "legumes", "high"),
    ],
)
def test_amounts(food, reply, group, category):
    talk = chat(food, "0", "0")
    talk.until("count", "range")
    assert talk.send(reply).categories[group] == category


@pytest.mark.parametrize(
    ("reply", "status"), [("አቁም", "stopped"), ("እባካችሁ መልእክት አትላኩ", "stopped"), ("በኋላ", "paused"), ("በቃ", "open")]
)
def test_commands(reply, status):
    assert chat(reply).state.status == status


def test_a_whole_interview_is_in_amharic():
    talk = Chat("sms", language=None, country="ET", languages=("en", "am"))
    texts = talk.texts_to_the_end("ሰላም", "አዎ", "ቅንጬና ቡና", "እንጀራ በሽሮ፣ ቲማቲም", "ድንች እና አንድ ብርጭቆ ወተት")
    assert talk.state.status == "finished"
    assert set(re.findall("[A-Za-z]{2,}", " ".join(texts))) == {"STOP"}
    assert {"legumes", "whole_grains", "other_vegetables", "white_roots_tubers"} <= set(talk.groups.values())
