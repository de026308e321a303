"""Bangla as people type it in Bangladesh, in its script and romanised. The sentences are model-written."""

import re

import pytest

from tests.dialogues.chat import Chat

TOLD = ["ডিম", "কমলা", "মাছ", "পালং শাক"]


def chat(*replies):
    return Chat("sms", language="bn", country="BD", languages=("en", "bn")).agree().send(*replies)


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("আমি ২টা কলা আর পেয়ারা খেয়েছি।", ["কলা", "পেয়ারা"]),
        ("bhat, dim, am", ["bhat", "dim", "am"]),
        ("ভাত খাইনি রুটি খেয়েছি", ["রুটি"]),
        ("ami vat khai nai ruti khaisi", ["ruti"]),
        ("ভাত বেশি খাইনি", ["ভাত"]),
        ("ছেলে ডিম খেয়েছে আমি কলা খেয়েছি", ["কলা"]),
        ("ছেলের জন্য ডিম রান্না করেছি", []),
        ("বাচ্চাদের সাথে পেয়ারা খেলাম", ["পেয়ারা"]),
        ("আমি কলা বিক্রি করি", []),
        ("মাছ রান্না করেছি কিন্তু খাইনি", []),
        ("চিনি ছাড়া চা খেয়েছি", ["চা"]),
        ("চা ছাড়া কিছু খাইনি", ["চা"]),
        ("এক গ্লাস পানি পান করেছি", ["পানি"]),
        ("অফিসে কলা খেয়েছি", ["কলা"]),
    ],
)
def test_only_what_she_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("ডিম বাদ দিন", "ডিম", []),
        ("dim ami khaini", "ডিম", []),
        ("মাছ না মুরগি ছিল", "মাছ", ["মুরগি"]),
        ("পালং শাকের বদলে শসা", "পালং শাক", ["শসা"]),
        ("কাজু বলতে ভুলে গেছি", None, ["কাজু"]),
        ("কাজু যোগ করুন", None, ["কাজু"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    talk = chat("ডিম আর কমলা", "মাছ আর পালং শাক", "কিছু না", reply)
    assert sorted(talk.words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_whole_day_goes_to_its_meals():
    talk = chat("সকালে কলা দুপুরে মাছ রাতে দুধ খেয়েছি")
    assert talk.foods == [("breakfast", "কলা"), ("lunch", "মাছ"), ("dinner", "দুধ")]


@pytest.mark.parametrize(
    ("reply", "category"),
    [("এক বাটি", "high"), ("দেড় চামচ", "middle"), ("৩০ গ্রাম", "middle"), ("ক", "low"), ("C", "high")],
)
def test_amounts(reply, category):
    talk = chat("রাজমা", "০", "০")
    talk.until("count", "range")
    assert talk.send(reply).categories["legumes"] == category


@pytest.mark.parametrize(
    ("reply", "status"), [("বন্ধ করুন", "stopped"), ("ar msg diben na", "stopped"), ("বিরতি", "paused")]
)
def test_commands(reply, status):
    assert chat(reply).state.status == status


def test_a_whole_interview_is_in_bangla():
    talk = Chat("sms", language=None, country="BD", languages=("en", "bn"))
    texts = talk.texts_to_the_end("হ্যালো", "হ্যাঁ", "চা আর ২টা পরোটা", "ভাত, ডাল, রুই মাছের ঝোল", "রুটি আর আলু ভর্তা")
    assert talk.state.status == "finished"
    assert set(re.findall("[A-Za-z]{2,}", " ".join(texts))) == {"STOP"}
    assert {"legumes", "fish_shellfish", "white_roots_tubers"} <= set(talk.groups.values())
