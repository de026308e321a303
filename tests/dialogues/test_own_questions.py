import pytest

from dialogues.engine.enrolment import Enrolment
from dialogues.engine.messages import OptOut, Timeout
from dialogues.own_questions.definition import OwnQuestion
from tests.dialogues.chat import Chat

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
