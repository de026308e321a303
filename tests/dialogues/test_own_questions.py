import pytest

from dialogues.engine.enrolment import Enrolment
from dialogues.engine.messages import OptOut, Timeout
from dialogues.own_questions.definition import OwnQuestion, Range
from tests.dialogues.chat import Chat, context_with

USUAL = OwnQuestion(id="usual", text={"en": "Was it a usual day?", "fr": "Un jour habituel ?"})
SPOKEN = OwnQuestion(
    id="spoken",
    kind="choice",
    text={"en": "Spoken at home?"},
    choices={"fr": {"en": "Français"}, "none": {"en": "Other"}},
)
CHILDREN = OwnQuestion(
    id="children", kind="number", text={"en": "More than one child? How many children?"}, lowest=0, highest=2000
)
WISH = OwnQuestion(id="wish", kind="text", text={"en": "What would you change?"})
QUESTIONS = (USUAL, SPOKEN, CHILDREN, WISH)
DAY = 24 * 3600


def at(*questions, **options):
    return Chat(questions=questions, **options).ate("mango").until(f"own.{questions[0].id}")


@pytest.mark.parametrize(
    ("question", "language", "reply", "answer"),
    [
        (USUAL, "fr", "oui", "yes"),
        (USUAL, "en", "nope", "no"),
        (USUAL, "en", "3", None),
        (SPOKEN, "en", "français", "fr"),
        (SPOKEN, "en", "2", "none"),
        (SPOKEN, "en", "prefer not to say", None),
        (CHILDREN, "en", "0", "0"),
        (CHILDREN, "en", "none", "0"),
        (CHILDREN, "en", "1", "1"),
        (CHILDREN, "en", "100", "100"),
        (CHILDREN, "en", "about 3 children.", "3"),
        (CHILDREN, "en", "twenty", "20"),
        (CHILDREN, "fr", "1,50", "1.5"),
        (CHILDREN, "fr", "passer", None),
        (CHILDREN, "en", "SKIP", None),
        (WISH, "en", "1", "1"),
        (WISH, "en", "English", "English"),
        (WISH, "en", "add more\nbeans", "add more beans"),
        (WISH, "en", "skip", None),
    ],
)
def test_an_answer_as_people_type_it(question, language, reply, answer):
    record = at(question, language=language).send(reply).record
    assert (record.status, record.own_answers, len(record.foods)) == ("finished", {question.id: answer}, 1)
    assert record.language == language


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (USUAL, "0"),
        (USUAL, "yes and no"),
        *[(CHILDREN, r) for r in ("2001", "-1", "1,500", ".5", "2-3", "1/2", "more than 3", "twenty five", "3 dogs")],
        (WISH, "a" * 301),
    ],
)
def test_a_doubtful_answer_is_asked_again(question, reply):
    chat = at(question).send(reply)
    assert (chat.question, chat.state.own_answers) == (f"own.{question.id}", {})


@pytest.mark.parametrize(("round", "asked"), [("baseline", {"usual", "wish"}), ("endline", {"usual"})])
def test_a_question_is_asked_only_in_its_rounds(round, asked):
    wish = WISH.model_copy(update={"rounds": ("baseline",)})
    chat = at(USUAL, wish, enrolment=Enrolment(respondent_id="7", round=round))
    assert chat.until().record.own_answers.keys() == asked


def test_going_back_amending_and_restarting():
    chat = at(*QUESTIONS).send("1", "1", "4", "sorry, 5")
    assert chat.state.own_answers == {"usual": "yes", "spoken": "fr", "children": "5"}
    assert chat.send("back", "back").state.own_answers == {"usual": "yes"}
    assert chat.send("restart").state.own_answers == {}
    assert chat.send("back").question == "own.spoken"


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_forgotten_food_is_still_taken(question):
    chat = at(question).send("I forgot an egg")
    assert chat.until(f"own.{question.id}").state.own_answers == {}
    assert "eggs" in chat.groups.values()


@pytest.mark.parametrize("before", [[], ["pause"], ["language"]])
@pytest.mark.parametrize(("ending", "after"), [(Timeout(), DAY), ("stop", 10), (OptOut(), 10)])
def test_her_score_stands_if_she_never_answers_them(before, ending, after):
    chat = at(*QUESTIONS).send("yes", *before)
    assert chat.record.score is None
    record = chat.send(ending, after=after).record
    assert (record.status, record.own_answers) == ("finished", {"usual": "yes"})
    assert record.score == Chat().ate("mango").until().record.score
    assert record.finished_at < chat.now


@pytest.mark.parametrize("replies", [["back"], ["I forgot an egg"], ["language", "restart"]])
def test_a_day_that_she_reopened_is_not_scored(replies):
    assert at(USUAL).send(*replies).send(Timeout(), after=DAY).record.status == "expired"


def own(id, **keys):
    return OwnQuestion(id=id, text={"en": f"{id}?"}, **keys)


LABELS = {"maize": "Maize", "beans": "Beans", "roots": "Sweet potato", "greens": "Herbs and greens"}
CROPS = own("crops", kind="several", choices={id: {"en": label} for id, label in LABELS.items()})
PREGNANT = own("pregnant")
MONTHS = own("months", kind="number", only_if={"pregnant": ("yes",)})
CLINIC = own("clinic", only_if={"months": Range(lowest=4)})
SCREEN = own("resident", before_recall=True, eligible_if=("yes",))


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("1 3", "maize roots"),
        ("1,3 and 4", "maize roots greens"),
        ("3 1 3", "maize roots"),
        ("12", "maize beans"),
        ("beans", "beans"),
        ("Beans and maize", "maize beans"),
        ("maize beans", "maize beans"),
        ("sweet potatoes, 1 2", "maize beans roots"),
        ("maize, herbs and greens", "maize greens"),
        ("all", "maize beans roots greens"),
        ("none", "none"),
        ("no", "none"),
        ("0", "none"),
        ("skip", None),
        ("prefer not to say", None),
    ],
)
def test_several_choices_as_people_type_them(reply, answer):
    record = at(CROPS).send(reply).record
    assert (record.own_answers, len(record.foods)) == ({"crops": answer}, 1)


@pytest.mark.parametrize(
    "reply", ["0 1", "1 5", "1 9", "1-3", "not maize", "all but maize", "maize and cassava", "I also grow cassava"]
)
def test_doubtful_choices_are_asked_again_and_add_no_food(reply):
    chat = at(CROPS).send(reply)
    assert (chat.question, chat.state.own_answers, len(chat.foods)) == ("own.crops", {}, 1)


@pytest.mark.parametrize("following", [(), (USUAL,)])
@pytest.mark.parametrize("more", ["and 2", "and beans"])
def test_a_second_message_adds_to_the_choices(following, more):
    chat = at(CROPS, *following).send("maize", more)
    assert (chat.state.own_answers, len(chat.foods)) == ({"crops": "maize beans"}, 1)


@pytest.mark.parametrize(
    ("replies", "answers"),
    [
        (["no"], {"pregnant": "no"}),
        (["skip"], {"pregnant": None}),
        (["yes", "3"], {"pregnant": "yes", "months": "3"}),
        (["yes", "skip"], {"pregnant": "yes", "months": None}),
        (["yes", "4", "no"], {"pregnant": "yes", "months": "4", "clinic": "no"}),
        (["yes", "5", "yes", "back", "back", "back", "no"], {"pregnant": "no"}),
        (["1", "sorry, 2"], {"pregnant": "no"}),
    ],
)
def test_a_question_is_asked_only_if_its_condition_holds(replies, answers):
    record = at(PREGNANT, MONTHS, CLINIC).send(*replies).record
    assert (record.status, record.own_answers) == ("finished", answers)


@pytest.mark.parametrize(
    ("roster", "reply", "is_asked"),
    [({"arm": "B"}, "1 2", True), ({"arm": "c"}, "1 2", False), ({}, "2", False), ({"arm": "a"}, "1", False)],
)
def test_all_conditions_must_hold_and_the_record_has_no_roster_cells(roster, reply, is_asked):
    chat = at(CROPS, own("sold", only_if={"crops": ("beans", "roots"), "roster.arm": ("a", "b")}))
    chat.state.roster = roster
    assert (chat.send(reply).question == "own.sold") == is_asked
    assert "roster" not in chat.record.model_dump()


@pytest.mark.parametrize("reply", ["yes", "skip"])
def test_first_questions_follow_consent_and_leave_nothing_to_score(reply):
    chat = Chat(questions=(USUAL, SCREEN)).agree()
    assert (chat.question, chat.text.partition("\n")[0]) == ("own.resident", "resident?")
    assert chat.send(reply).question == "occasion"
    assert chat.send("mango", "0", "0").until("own.usual").text.startswith("One last question.")
    assert Chat(questions=(SCREEN,)).agree().send(Timeout(), after=DAY).record.status == "expired"


def test_an_answer_screens_out_and_is_no_refusal():
    chat = Chat(questions=(SCREEN, USUAL)).agree().send("no")
    assert chat.text.startswith("Thank you for your time.")
    record = chat.send("I forgot an egg").record
    assert (record.status, record.consent, record.screened_out) == ("declined", "given", "resident")
    assert (record.score, record.foods) == (None, [])


@pytest.mark.parametrize("mending", [["back", "yes"], ["sorry, 1"]])
def test_a_slip_that_screened_out_can_be_mended(mending):
    chat = Chat(questions=(SCREEN,)).agree().send("2", after=2 * 3600).send(*mending)
    assert (chat.question, chat.record.screened_out) == ("occasion", None)


def test_a_food_named_at_a_first_question_is_not_taken_as_eaten():
    chat = Chat(instrument="calcium", questions=(SCREEN,)).send("hi", "30", "1", "milk")
    assert (chat.question, chat.state.week.answers) == ("own.resident", {})


def test_a_screening_question_added_meanwhile_leaves_a_finished_recall_its_score():
    chat = at(USUAL)
    chat.context = context_with(questions=(SCREEN, USUAL))
    assert chat.send("yes").record.status == "finished"
