"""Indonesian as people type it, with the short forms of chat. The sentences are model-written."""

import re

import pytest

from tests.dialogues.chat import Chat

TOLD = ["telur", "jeruk", "ikan", "bayam"]


def chat(*replies):
    return Chat("sms", language="id", country="ID", languages=("en", "id")).agree().send(*replies)


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("aku udah makan pisang dan pepaya", ["pisang", "pepaya"]),
        ("gak makan nasi, cuma makan roti", ["roti"]),
        ("gak makan banyak nasi", ["nasi"]),
        ("anak saya makan telur, saya makan pisang", ["pisang"]),
        ("masak telur buat anak", []),
        ("makan jambu sama anak saya", ["jambu"]),
        ("saya jualan pisang", []),
        ("susunya udah habis", []),
        ("masak ikan tapi gak dimakan", []),
        ("kopi gak pake gula", ["kopi"]),
        ("tahu sama tempe", ["tahu", "tempe"]),
        ("gak tahu", []),
        ("sarapan nasi uduk jam 7", ["nasi uduk"]),
        ("sego karo endog", ["sego", "endog"]),
        ("goreng-gorengan", ["goreng-gorengan"]),
    ],
)
def test_only_what_she_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("hapus telur", "telur", []),
        ("saya gak makan telur", "telur", []),
        ("bukan ikan tapi ayam", "ikan", ["ayam"]),
        ("ganti bayam jadi kangkung", "bayam", ["kangkung"]),
        ("lupa tadi ada mete", None, ["mete"]),
        ("tambah mete", None, ["mete"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    talk = chat("telur dan jeruk", "ikan dan bayam", "gak ada", reply)
    assert sorted(talk.words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_whole_day_goes_to_its_meals():
    talk = chat("pagi pisang siang ikan malam susu")
    assert talk.foods == [("breakfast", "pisang"), ("lunch", "ikan"), ("dinner", "susu")]


@pytest.mark.parametrize(
    ("reply", "category"),
    [("semangkuk", "high"), ("setengah piring", "high"), ("2 sdm", "middle"), ("30 gram", "middle"), ("A", "low")],
)
def test_amounts(reply, category):
    talk = chat("kacang merah", "0", "0")
    talk.until("count", "range")
    assert talk.send(reply).categories["legumes"] == category


@pytest.mark.parametrize(
    ("reply", "status"), [("berhenti", "stopped"), ("tolong jangan sms saya lagi", "stopped"), ("JEDA", "paused")]
)
def test_commands(reply, status):
    assert chat(reply).state.status == status


def test_a_whole_interview_is_in_indonesian():
    talk = Chat("sms", language=None, country="ID", languages=("en", "id"))
    texts = talk.texts_to_the_end(
        "selamat pagi", "ya", "teh manis dan 2 pisang goreng", "nasi, sayur asem, ikan goreng", "tempe"
    )
    assert talk.state.status == "finished"
    assert not re.search(r"\b(the|your|and|send|what)\b", " ".join(texts), re.IGNORECASE)
    assert {"legumes", "fish_shellfish", "white_roots_tubers"} <= set(talk.groups.values())
