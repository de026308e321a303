"""Spanish as people type it. The messages are model-written."""

import pytest

from tests.dialogues.chat import Chat

DAY = {"huevos", "manzana", "pollo", "lentejas"}


def chat(country="MX"):
    return Chat("sms", language="es", country=country)


def at_read_back():
    return chat().agree().send("huevos y una manzana", "pollo y lentejas").until("review")


def foods_of(talk):
    return {words for _, words in talk.foods}


@pytest.mark.parametrize(
    ("message", "gone", "new"),
    [
        ("sácale la manzana", {"manzana"}, set()),
        ("la manzana era de mi hija", {"manzana"}, set()),
        ("las lentejas se las comieron mis hijos", {"lentejas"}, set()),
        ("sí pero la manzana al final no me la comí", {"manzana"}, set()),
        ("todo bien excepto el pollo", {"pollo"}, set()),
        ("no fue pollo fue pescado", {"pollo"}, {"pescado"}),
        ("cámbiame la manzana por una naranja", {"manzana"}, {"naranja"}),
        ("no quites el pollo, quita las lentejas", {"lentejas"}, set()),
        ("se me pasó poner una naranja", set(), {"naranja"}),
        ("fueron tres huevos no uno", set(), set()),
    ],
)
def test_a_correction_does_what_it_says(message, gone, new):
    assert foods_of(at_read_back().send(message)) == DAY - gone | new


def test_a_meal_is_moved():
    assert chat().agree().send("huevos", "no eso fue en la cena").foods == [("dinner", "huevos")]


@pytest.mark.parametrize(
    ("message", "eaten"),
    [
        ("los niños desayunaron huevo y yo puro café", {"café"}),
        ("vendo naranjas", set()),
        ("tenía ganas de pescado pero comí lentejas", {"lentejas"}),
        ("mango, perdón quise decir naranja", {"naranja"}),
        ("no había leche", set()),
        ("pan con mi papá", {"pan"}),
        ("estaba en Lima y comí pescado", {"pescado"}),
        ("preparé pollo para mi esposo y para mí lentejas", {"lentejas"}),
        ("mi mamá nos hizo huevos", {"huevos"}),
        ("lentejas que hizo mi mamá", {"lentejas"}),
        ("hice huevos para mí y para mi hijo", {"huevos"}),
        ("pollo sin piel y lentejas", {"pollo sin piel", "lentejas"}),
        ("pues fíjese que una manzana mija", {"manzana"}),
    ],
)
def test_only_what_she_ate_is_stored(message, eaten):
    talk = chat().agree().send(message)
    assert (foods_of(talk), talk.question) == (eaten, "occasion")


@pytest.mark.parametrize(
    ("country", "message", "occasions"),
    [
        ("PE", "pollo de anoche", ["breakfast"]),
        ("PE", "buenas noches, una manzana", ["breakfast"]),
        ("PE", "una manzana mientras hacía la cena", ["breakfast"]),
        ("PE", "desayuné huevos almorcé pollo y cené pescado", ["breakfast", "lunch", "dinner"]),
        ("MX", "almorcé huevos y en la comida pollo", ["breakfast", "lunch"]),
    ],
)
def test_a_meal_is_named_only_where_she_means_it(country, message, occasions):
    assert [occasion for occasion, _ in chat(country).agree().send(message).foods] == occasions


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("¿el jugo cuenta?", "Cuenta todo"),
        ("pongo también la fruta?", "Cuenta todo"),
        ("esto tiene costo?", "no cobra"),
        ("quien es usted", "Soy una encuesta"),
        ("cuánto falta", "minutos"),
    ],
)
def test_a_question_is_answered_and_is_no_meal(message, answer):
    talk = chat().agree().send(message)
    assert answer in talk.text
    assert not talk.state.day.occasions


@pytest.mark.parametrize(
    ("food", "amount", "group", "category"),
    [
        ("huevos", "1", "eggs", "high"),
        ("huevos", "un par", "eggs", "high"),
        ("lentejas", "medio plato", "legumes", "high"),
        ("lentejas", "una cucharadita", "legumes", "low"),
        ("almendras", "un puñito", "nuts_seeds", "high"),
    ],
)
def test_an_amount_in_her_own_words(food, amount, group, category):
    talk = chat().agree().send(food)
    talk.until("count", "range")
    assert talk.send(amount).categories[group] == category


def test_a_dish_keeps_its_core():
    talk = chat().agree().send("tacos de pollo").until("ingredients").send("cebolla nada más")
    assert {"poultry_game", "other_vegetables"} <= set(talk.groups.values())


def test_an_afterthought_joins_its_meal():
    talk = chat().agree().send("huevos").send("ah y también una manzana")
    assert talk.foods == [("breakfast", "huevos"), ("breakfast", "manzana")]


@pytest.mark.parametrize("message", ["órale va", "sí señora con mucho gusto", "si tengo 34 y acepto"])
def test_an_ordinary_yes_is_consent(message):
    assert chat().send("hola", message).state.consent == "given"


@pytest.mark.parametrize("message", ["no alcancé a desayunar", "nada, estaba trabajando", "me levanté tarde"])
def test_a_reason_for_no_meal_is_an_answer(message):
    talk = chat().agree().send(message)
    assert (talk.foods, talk.state.day.occasions) == ([], {"breakfast": "told"})


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("ya no me manden mensajes por favor", "stopped"),
        ("sáquenme de esta lista", "stopped"),
        ("no me mandaron comida", "open"),
        ("leche de baja grasa", "open"),
    ],
)
def test_a_wish_to_stop(message, status):
    assert chat().agree().send(message).state.status == status


@pytest.mark.parametrize("message", ["Le gustó “¿Y al mediodia y en la tarde?”", "hola soy Lupita"])
def test_a_reaction_or_a_name_is_no_meal(message):
    talk = chat().agree().send("huevos", message)
    assert (foods_of(talk), list(talk.state.day.occasions)) == ({"huevos"}, ["breakfast"])
