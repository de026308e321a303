"""English as people type it. The cases are model-written."""

import pytest

from tests.dialogues.chat import Chat


def kept(chat):
    """The foods that stand without a question."""
    return {item.words.lower() for item in chat.state.day.foods if not (item.doubt or item.stray)}


def reviewing():
    return Chat("sms").ate("eggs and a banana", "chicken")


@pytest.mark.parametrize(
    ("text", "foods"),
    [
        ("my son had eggs, I had bread", {"bread"}),
        ("I sell oranges. I ate beans", {"beans"}),
        ("I was hoping for fish but got beans", {"beans"}),
        ("mango, sorry I mean guava", {"guava"}),
        ("mango? sorry meant guava", {"guava"}),
        ("I was in Turkey so just almonds", {"almonds"}),
        ("at my aunts chicken farm, had beans", {"beans"}),
        ("my mum made us eggs", {"eggs"}),
        ("kids had sausage mine was eggs", {"eggs"}),
        ("eggs for the kids, tea for me", {"tea"}),
        ("we ran out of eggs so bread", {"bread"}),
        ("a pear out of my sons lunch box", {"pear"}),
        ("nothing but watermelon", {"watermelon"}),
        ("bread and jam *butter", {"bread", "butter"}),
        ("cheese on toast, I mean egg on toast", {"egg", "toast"}),
        ("white bread, well brown bread actually", {"brown bread"}),
        ("Pears. Peas! I meant peas", {"peas"}),
        ("grandma fried plantain for all of us", {"fried plantain"}),
        ("i wish i had pork, just rice", {"rice"}),
        ("granny had porridge and me and my sister had sardines", {"sardines"}),
        ("what i ate is beans", {"beans"}),
        ("five soaked almonds", {"soaked almonds"}),
        ("toast, topped it with cheddar", {"toast", "cheddar"}),
    ],
)
def test_only_what_she_ate_is_kept(text, foods):
    chat = Chat("sms").agree().send(text)
    assert (kept(chat), chat.question) == (foods, "occasion")


@pytest.mark.parametrize(
    "text",
    [
        "bought mangoes for my landlord",
        "cooked fish for the mourners",
        "made pancakes, kids finished them",
        "was peeling the potatoes",
        "just got back from turkey",
        "work was nuts",
        "Took oranges to my aunt",
        "My Orange line is down",
        "a pear that kept me going",
        "Mary had eggs",
        "I gave my banana to a beggar",
        "i dont usually eat eggs but i did yesterday",
        "had eggs but didnt eat them",
    ],
)
def test_in_doubt_she_is_asked_whether_she_ate_it(text):
    chat = Chat("sms").agree().send(text)
    assert (kept(chat), chat.question) == (set(), "eaten")
    assert kept(chat.send("no")) == set() and "in the morning" in chat.text


@pytest.mark.parametrize(
    "text",
    ["Otieno had eggs, I had pork", "ordered eggs but they brought pork", "my friend ordered eggs and I got pork"],
)
def test_a_food_that_may_be_set_against_hers_is_asked_about(text):
    chat = Chat("sms").agree().send(text)
    assert (kept(chat), chat.question) == ({"pork"}, "eaten")


@pytest.mark.parametrize("text", ["Does juice count?", "water too?", "fruits also i have to tell?", "who are you"])
def test_a_question_is_answered_and_is_no_meal(text):
    chat = Chat("sms").agree().send(text)
    assert (chat.record.occasions, chat.state.misses) == ({}, 0)


@pytest.mark.parametrize(
    ("text", "foods"),
    [
        ("take out the banana", {"eggs", "chicken"}),
        ("take the banana off", {"eggs", "chicken"}),
        ("the banana was for my daughter", {"eggs", "chicken"}),
        ("it was fish not chicken", {"eggs", "banana", "fish"}),
        ("Who said chicken? I ate fish", {"eggs", "banana", "fish"}),
        ("drop banana keep eggs", {"eggs", "chicken"}),
        ("dont take the chicken off, just add spinach", {"eggs", "banana", "chicken", "spinach"}),
        ("only eggs was there no banana", {"eggs", "chicken"}),
        ("never actually ate the banana", {"eggs", "chicken"}),
        ("banana was meant to say beans", {"eggs", "chicken", "beans"}),
        ("along with chicken cucumber was also there", {"eggs", "banana", "chicken", "cucumber"}),
        ("banana not eaten rest is fine", {"eggs", "chicken"}),
        ("neither the banana nor the eggs", {"chicken"}),
        ("remove the bananna", {"eggs", "chicken"}),
    ],
)
def test_a_correction_changes_only_what_it_names(text, foods):
    chat = reviewing().send(text)
    assert kept(chat) == foods and len(chat.foods) == len(foods)


@pytest.mark.parametrize(
    "text", ["the banana was at dinner", "put banana under supper", "banana was at dinner with the eggs"]
)
def test_a_food_is_moved_and_not_doubled(text):
    assert [food for food in reviewing().send(text).foods if "banana" in food] == [("dinner", "banana")]


@pytest.mark.parametrize("text", ["banana", "add banana", "the eggs and chicken are the wrong way round"])
def test_a_change_that_is_unclear_is_asked_about(text):
    chat = reviewing().send(text)
    assert chat.question in ("repeated", "remove") and kept(chat) == {"eggs", "banana", "chicken"}


def test_a_food_takes_the_meal_of_the_one_that_it_was_eaten_with():
    chat = Chat("sms").agree().send("eggs", "oh and i had a pear with the eggs")
    assert chat.foods == [("breakfast", "eggs"), ("breakfast", "pear")] and "for lunch" in chat.text


@pytest.mark.parametrize("text", ["Good evening. I had tea", "leftover rice from last night"])
def test_a_meal_named_in_passing_is_still_asked(text):
    assert list(Chat("sms").agree().send(text).record.occasions) == ["breakfast"]


@pytest.mark.parametrize(
    "text",
    [
        "Yes po",
        "yep thats it",
        "ndio",
        "yeah cant see anything wrong",
        "iko sawa",
        "cant think of anything else so yes",
    ],
)
def test_ways_to_agree(text):
    assert reviewing().send(text).state.day.review == "confirmed"


def test_an_unknown_word_beside_a_yes_is_said_back():
    assert "blorptu" in reviewing().send("yes blorptu").text


@pytest.mark.parametrize("text", ["I was at work", "slept right thru it", "no time, back to back meetings"])
def test_a_reason_for_eating_nothing(text):
    chat = Chat("sms").agree().send(text)
    assert (kept(chat), chat.record.occasions) == (set(), {"breakfast": "told"})


def test_a_stray_word_costs_no_reply_and_is_listed_at_the_read_back():
    chat = Chat("sms").ate("eggs, blorptu")
    assert chat.question == "review" and "left it out: blorptu" in chat.text


@pytest.mark.parametrize(("reply", "category"), [("one 50cl bottle", "high"), ("half a 20 cl glass", "middle")])
def test_an_amount_with_its_size(reply, category):
    assert Chat("sms").ate("coke").until("range").send(reply).categories["sugar_sweetened_beverages"] == category


@pytest.mark.parametrize("text", ["do not text me again", "remove me from this list"])
def test_a_wish_for_no_more_messages(text):
    assert reviewing().send(text).state.status == "stopped"


def test_a_phones_reaction_is_no_answer():
    chat = Chat("sms").agree()
    assert chat.send(f"Liked “{chat.text}”").record.occasions == {}


def test_someone_else_on_a_shared_phone_is_kept_apart():
    chat = Chat("sms").agree().send("eggs", "Hello, this is Beth")
    assert (chat.question, kept(chat)) == ("identity", {"eggs"})
    assert not chat.choose("someone else").state.is_live


def test_one_without_denies_both_milk_and_sugar():
    assert Chat().ate("tea without milk and sugar").foods == [("breakfast", "tea")]
