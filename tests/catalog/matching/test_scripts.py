"""Each script's spellings, each language's attached words, and her language before any other."""

import pytest

from catalog.builtin import builtin_catalogue
from catalog.matching.matcher import Matcher
from catalog.scripts import folded, with_plain_signs
from catalog.workbook.reading import read_workbook


@pytest.mark.parametrize(
    "spellings",
    [
        "أرز ارز الأرز أَرُزّ أرـــز",
        "قهوة قهوه القهوة",
        "بالحليب بحليب",
        "ሥጋ ስጋ",
        "ዓሣ አሳ ዐሣ",
        "हिन्दी हिंदी",
        "प्याज़ प्याज प्\u200dयाज",
        "मूँग मूंग मुंग",
        "পেঁয়াজ পেয়াজ",
        "মুরগী মুরগি",
        "ƙwai kwai",
    ],
)
def test_the_spellings_of_a_word_have_one_form(spellings):
    assert len({folded(word) for word in spellings.split()}) == 1


def test_local_digits_and_signs_keep_their_places():
    assert with_plain_signs("٢،۳؟ २। ৪ ፫፣ሻይ።") == "2,3? 2. 4 3,ሻይ."


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ar", "البطاطا المقلية", "french_fries"),
        ("ar", "والقهوة، وبيض", "coffee, egg"),
        ("ar", "عصير برتقال بدون سكر", "orange_juice, -sugar"),
        ("ar", "أرز بالحليب", "rice_pudding"),
        ("ar", "أرز وحليب", "rice, milk"),
        ("am", "ዳቦና ሻይ ያለ ስኳር", "bread, tea, -sugar"),
        ("am", "በግ ስጋ፣ ኬክን", "lamb, cake"),
        ("bn", "কলাটা, ২টা ডিম", "banana, egg"),
        ("bn", "দুধ চিনি ছাড়া চা", "-milk, -sugar, tea"),
        ("bn", "bhat, am", "rice, mango"),
        ("hi", "चीनी के बिना चाय", "-sugar, masala_chai"),
        ("hi", "बिना दूध की चाय", "-milk, masala_chai"),
        ("hi", "केलों, संतरे का जूस", "banana, orange_juice"),
        ("hi", "roast chicken and eggs", "chicken, egg"),
        ("ha", "wake da doya", "cowpeas, yam"),
        ("ha", "babu", ""),
        ("id", "kue2 dan telurnya", "cake, egg"),
        ("id", "cumi2, kue-kue", "squid, cake"),
        ("pt", "com", ""),
    ],
)
def test_a_language_is_read_by_its_own_data(outline, language, text, expected):
    assert outline(text, language) == expected


def test_an_attached_and_is_no_part_of_her_words(matcher):
    assert [mention.words for mention in matcher.read("والقهوة", "ar")] == ["القهوة"]
    assert [mention.words for mention in matcher.read("ዳቦና ሻይ", "am")] == ["ዳቦ", "ሻይ"]


@pytest.mark.parametrize(("language", "text"), [("fa", "ماست"), ("as", "পিঠা"), ("zh", "茶"), ("ru", "банан")])
def test_a_language_that_we_lack_is_asked_about(matcher, language, text):
    assert [(mention.status, mention.candidates) for mention in matcher.read(text, language)] == [("unknown", ())]


def test_a_name_stays_whole_after_an_attached_and(outline):
    assert outline("وفاصوليا بيضا", "ar", "EG") == "white_beans"


def test_a_slip_in_another_script_is_only_offered(matcher):
    (mention,) = matcher.read("टमाटार", "hi")
    assert (mention.status, mention.candidates[0].food.id) == ("ask", "tomato")


def test_a_language_serves_its_countries_whatever_was_read_before(outline):
    assert [outline("पपीता", "en", country) for country in ("IN", "GB", "IN")] == ["papaya", "?", "papaya"]


def test_a_programmes_names_win_over_english_talk_and_over_a_languages_file(tmp_path):
    path = tmp_path / "foods.csv"
    path.write_text("id,local,group\nbeans,yo:wake,legumes\nplantain,hi:केला,white_roots_tubers\n", encoding="utf-8")
    catalogue = read_workbook(path).catalogue
    matcher = Matcher(catalogue)
    found = [matcher.read(text, language)[0] for text, language in (("wake", "yo"), ("केला", "hi"))]
    assert [[candidate.food.id for candidate in mention.candidates] for mention in found] == [["beans"], ["plantain"]]
    assert [catalogue.foods[key].name("hi") for key in ("plantain", "mango")] == ["केला", "आम"]


def test_only_a_brand_or_a_regional_name_serves_every_language():
    foods = builtin_catalogue().foods
    assert [foods[key].own_name("yo") for key in ("parsnip", "idli", "nutmeg")] == [None, "idli", None]
