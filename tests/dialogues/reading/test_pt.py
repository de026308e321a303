"""Portuguese as people type it in Brazil, Mozambique and Angola. The sentences are model-written."""

import re

import pytest

from tests.dialogues.chat import Chat

TOLD = ["ovo", "banana", "peixe", "couve"]


def chat(*replies):
    return Chat("sms", language="pt", country="BR", languages=("en", "pt")).agree().send(*replies)


@pytest.mark.parametrize(
    ("reply", "eaten"),
    [
        ("comi 2 ovos e mamão", ["ovos", "mamão"]),
        ("comi arroz mas nao comi feijao", ["arroz"]),
        ("não comi muito arroz", ["arroz"]),
        ("não, comi arroz", ["arroz"]),
        ("arroz sem feijão", ["arroz"]),
        ("açúcar no café", ["açúcar", "café"]),
        ("ovo e batata", ["ovo", "batata"]),
        ("arroz e pra beber suco", ["arroz", "suco"]),
        ("meu filho comeu ovo e eu comi banana", ["banana"]),
        ("fiz bolo para as crianças", []),
        ("minha mãe fez sopa pra mim", ["sopa"]),
        ("vendo coxinha", []),
        ("o leite acabou", []),
    ],
)
def test_only_what_the_respondent_ate_is_kept(reply, eaten):
    assert chat(reply).words == eaten


@pytest.mark.parametrize("reply", ["arroz cozido", "repolho refogado", "suco gelado", "Feijão, carioca, cozido"])
def test_a_word_for_how_a_food_was_served_is_no_second_food(reply):
    assert len(chat(reply).foods) == 1


@pytest.mark.parametrize(
    ("reply", "gone", "new"),
    [
        ("tira o ovo", "ovo", []),
        ("não comi banana", "banana", []),
        ("troca o peixe por frango", "peixe", ["frango"]),
        ("não era peixe era frango", "peixe", ["frango"]),
        ("alface em vez de couve", "couve", ["alface"]),
        ("esqueci do amendoim", None, ["amendoim"]),
    ],
)
def test_a_correction_does_what_it_says(reply, gone, new):
    talk = chat("ovo e banana", "peixe e couve", "nada", reply)
    assert sorted(talk.words) == sorted([food for food in TOLD if food != gone] + new)


def test_a_whole_day_goes_to_its_meals():
    talk = chat("de manhã banana no almoço mandioca no jantar peixe")
    assert talk.foods == [("breakfast", "banana"), ("lunch", "mandioca"), ("dinner", "peixe")]


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("ovo", "dois", "eggs", "high"),
        ("feijão", "uma concha", "legumes", "high"),
        ("feijão", "2 colheres de sopa", "legumes", "middle"),
        ("feijão", "meio copo", "legumes", "high"),
        ("feijão", "30 gramas", "legumes", "middle"),
        ("feijão", "A", "legumes", "low"),
    ],
)
def test_amounts(food, reply, group, category):
    talk = chat(food, "0", "0")
    talk.until("count", "range")
    assert talk.send(reply).categories[group] == category


@pytest.mark.parametrize(
    ("reply", "status"), [("pare de me mandar mensagem", "stopped"), ("pausa", "paused"), ("nada", "open")]
)
def test_commands(reply, status):
    assert chat(reply).state.status == status


def test_a_whole_interview_is_in_portuguese():
    talk = Chat("sms", language=None, country="BR", languages=("en", "pt"))
    texts = talk.texts_to_the_end(
        "olá", "sim", "café com leite e aveia", "arroz, feijão, couve e laranja", "sopa de legumes"
    )
    assert talk.state.status == "finished"
    assert not re.search(r"\b(the|and|you|your|of|send)\b", " ".join(texts), re.IGNORECASE)
    assert {"legumes", "citrus_fruits", "whole_grains", "dark_green_leafy_vegetables"} <= set(talk.groups.values())
