"""A catalogue that changes in mid-interview."""

from dataclasses import replace

from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from study.review.learning import learn
from study.review.rulings import as_group
from testkit.review import decision
from tests.dialogues.chat import Chat


def use(chat, catalogue):
    chat.context = replace(chat.context, catalogue=catalogue, matcher=Matcher(catalogue))
    return chat


def test_a_food_keeps_its_first_group_under_any_of_its_names():
    chat = Chat().agree().send("kale")
    old = chat.context.catalogue
    edited = Catalogue({**old.foods, "kale": replace(old.foods["kale"], group="other_vegetables")}, old.probes)
    foods = use(chat, edited).send("kale", "sukuma wiki").record.foods
    assert [food.group for food in foods] == ["dark_green_leafy_vegetables"] * 3


def test_a_word_that_she_placed_keeps_her_group_once_review_has_taught_it():
    chat = Chat().agree().send("kwezuzu").until("kind")
    while chat.question == "kind":
        chat.send("1")
    taught = learn(chat.context.catalogue, [decision("kwezuzu", as_group("legumes"))])
    first, second = use(chat, taught).send("kwezuzu").record.foods
    assert first.group == second.group != "legumes"
