"""Arabic as people type it: Standard, dialects and Arabizi. The sentences are model-written."""

import re

import pytest

from tests.dialogues.chat import Chat

TOLD = ["بيض", "برتقال", "سمك", "سبانخ"]


def chat(*replies, country="EG", **options):
    return Chat("sms", language="ar", country=country, languages=("en", "ar"), **options).agree().send(*replies)


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("أكلت ٢ موز وجوافة.", ["موز", "جوافة"]),
        ("تناولت خبزاً وتمراً", ["خبزاً", "تمراً"]),
        ("ما أكلت رز، أكلت مكرونة", ["مكرونة"]),
        ("ماكلتش لحمة", []),
        ("لا أنا أكلت موز", ["موز"]),
        ("بنتي أكلت بيض", []),
        ("ابني أكل بيض وأكلت جبنة", ["جبنة"]),
        ("ابني أكل بيض وأنا جبنة", ["جبنة"]),
        ("طبخت لأولادي مكرونة", []),
        ("أمي عملت لي بسبوسة", ["بسبوسة"]),
        ("أكلت مع زوجي سمك", ["سمك"]),
        ("أبيع الموز في السوق", []),
        ("قهوة من غير سكر ولا لبن", ["قهوة"]),
        ("لم آكل إلا تفاحة", ["تفاحة"]),
        ("الأكل كان رز وفراخ", ["رز", "فراخ"]),
        ("akalt ta3meya w sherebt shay bdoun sokar", ["ta3meya", "shay"]),
    ],
)
def test_only_what_the_respondent_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


@pytest.mark.parametrize(
    ("country", "text", "food"),
    [
        ("EG", "عيش", "bread"),
        ("KW", "عيش", "rice"),
        ("EG", "لبن", "milk"),
        ("LB", "اللبن", "yogurt"),
        ("SA", "لبن", "laban"),
        ("EG", "بطاطا", "sweet_potato"),
        ("SY", "بطاطا", "potato"),
        ("MA", "ملوخية", "okra"),
    ],
)
def test_a_word_means_the_food_of_its_country(country, text, food):
    (mention,) = chat(country=country).context.matcher.read(text, "ar", country)
    assert (mention.status, mention.candidates[0].food.id) == ("sure", food)


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("احذف البيض", "بيض", []),
        ("لم آكل البرتقال", "برتقال", []),
        ("لا تحذف السمك", None, []),
        ("مش سمك، فراخ", "سمك", ["فراخ"]),
        ("دجاج بدل السمك", "سمك", ["دجاج"]),
        ("بدل السمك بالدجاج", "سمك", ["الدجاج"]),
        ("استبدل السبانخ بالجرجير", "سبانخ", ["الجرجير"]),
        ("نسيت اللوز", None, ["اللوز"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    talk = chat("بيض وبرتقال", "سمك وسبانخ", "لا شيء", reply)
    assert sorted(talk.words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_whole_day_goes_to_its_meals():
    talk = chat("في الفطور موز وفي الغداء سمك وبالليل زبادي")
    assert talk.foods == [("breakfast", "موز"), ("lunch", "سمك"), ("dinner", "زبادي")]


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("بيض", "١", "eggs", "high"),
        ("بيض", "بيضتين", "eggs", "high"),
        ("عدس", "طبق", "legumes", "high"),
        ("عدس", "ملعقتين", "legumes", "middle"),
        ("عدس", "٣٠ جرام", "legumes", "middle"),
        ("عدس", "كوب ونص", "legumes", "high"),
        ("عدس", "ا", "legumes", "low"),
        ("عدس", "ب", "legumes", "middle"),
        ("عدس", "C", "legumes", "high"),
    ],
)
def test_amounts(food, reply, group, category):
    talk = chat(food, "٠", "٠")
    talk.until("count", "range")
    assert talk.send(reply).categories[group] == category


@pytest.mark.parametrize(
    ("reply", "status"), [("توقف", "stopped"), ("لو سمحت لا تراسلني", "stopped"), ("لاحقاً", "paused"), ("خلاص", "open")]
)
def test_commands(reply, status):
    assert chat(reply).state.status == status


def test_a_whole_interview_is_in_arabic():
    talk = Chat("sms", language=None, country="EG", languages=("en", "ar"))
    texts = talk.texts_to_the_end(
        "السلام عليكم", "نعم", "فول مدمس وعيش بلدي وشاي", "كشري وخيار", "بطاطس مقلية وكوب لبن"
    )
    assert talk.state.status == "finished"
    assert set(re.findall("[A-Za-z]{2,}", " ".join(texts))) == {"STOP"}
    assert {"legumes", "whole_grains", "other_vegetables", "white_roots_tubers"} <= set(talk.groups.values())
