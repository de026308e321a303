"""Hausa as people type it in Nigeria and Niger, with hooked letters or without. The sentences are model-written."""

import re

import pytest

from tests.dialogues.chat import Chat

TOLD = ["kwai", "ayaba", "kifi", "alayyahu"]


def chat(*replies):
    return Chat("sms", language="ha", country="NG", languages=("en", "ha")).agree().send(*replies)


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("na ci wake da doya", ["wake", "doya"]),
        ("naci ƙosai da gyada", ["ƙosai", "gyada"]),
        ("ban ci nama ba na ci kifi", ["kifi"]),
        ("ban ci shinkafa ba sai tuwo", ["tuwo"]),
        ("ban ci komai ba sai fura", ["fura"]),
        ("ban ci shinkafa da yawa ba", ["shinkafa"]),
        ("kaza ce ba kifi ba", ["kaza"]),
        ("tuwo ba nama", ["tuwo"]),
        ("ba kifi ba nama ne", ["nama"]),
        ("ban ci nama ba kifi kawai", ["kifi"]),
        ("tuwo ba kifi ba nama", ["tuwo"]),
        ("tuwo ba kifi ba nama kawai", ["tuwo"]),
        ("yarona ya ci kwai ni na ci ayaba", ["ayaba"]),
        ("na dafa wa yara indomi", []),
        ("na dafa kifi amma ban ci ba", []),
        ("mijina ya kawo min tsire", ["tsire"]),
        ("ina sayar da kosai", []),
        ("madara ta kare", []),
        ("na ci bread da mango", ["bread", "mango"]),
    ],
)
def test_only_what_the_respondent_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


def test_a_bare_food_after_a_whole_denial_is_asked_about():
    assert chat("ban ci nama ba kifi").until("eaten").question == "eaten"


def test_a_cup_is_not_taken_for_coffee():
    assert len(chat("kunu kofi biyu").foods) == 1


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("cire kwai", "kwai", []),
        ("ban ci ayaba ba", "ayaba", []),
        ("canja kifi zuwa kaza", "kifi", ["kaza"]),
        ("zogale maimakon alayyahu", "alayyahu", ["zogale"]),
        ("na manta da gyada", None, ["gyada"]),
        ("kara dabino", None, ["dabino"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    talk = chat("kwai da ayaba", "kifi da alayyahu", "babu", reply)
    assert sorted(talk.words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_whole_day_goes_to_its_meals():
    talk = chat("da safe kosai da rana doya da dare kifi")
    assert talk.foods == [("breakfast", "kosai"), ("lunch", "doya"), ("dinner", "kifi")]


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("kwai", "guda biyu", "eggs", "high"),
        ("wake", "kwano daya", "legumes", "high"),
        ("wake", "cokali biyu", "legumes", "middle"),
        ("wake", "rabin kofi", "legumes", "high"),
        ("wake", "giram 30", "legumes", "middle"),
        ("wake", "A", "legumes", "low"),
    ],
)
def test_amounts(food, reply, group, category):
    talk = chat(food, "0", "0")
    talk.until("count", "range")
    assert talk.send(reply).categories[group] == category


@pytest.mark.parametrize(
    ("reply", "status"), [("ku daina aiko min da sako", "stopped"), ("dakata", "paused"), ("babu", "open")]
)
def test_commands(reply, status):
    assert chat(reply).state.status == status


def test_a_whole_interview_is_in_hausa():
    talk = Chat("sms", language=None, country="NG", languages=("en", "ha"))
    texts = talk.texts_to_the_end(
        "sannu", "eh", "koko da kosai", "shinkafa da wake, lemun zaki", "tuwon dawa da miyar kuka"
    )
    assert talk.state.status == "finished"
    assert not re.search(r"\b(the|and|you|your|of|send)\b", " ".join(texts), re.IGNORECASE)
    assert {"legumes", "citrus_fruits", "whole_grains", "dark_green_leafy_vegetables"} <= set(talk.groups.values())
