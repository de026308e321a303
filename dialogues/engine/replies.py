"""Taking her reply to the open question."""

import re
from collections.abc import Callable
from dataclasses import replace

from catalog.mention import TooMuchTextError
from catalog.scripts import with_plain_signs
from dialogues.engine import undo
from dialogues.engine.messages import Attachment, Edit, Input, Late, Tap, Text, Ticks
from dialogues.engine.open_question import open_question, token_of
from dialogues.engine.question import Question, Turn
from dialogues.engine.state import ANSWERS
from dialogues.instruments import instrument_of
from dialogues.opening.consenting import contact_line
from dialogues.opening.language import language_named, set_language
from dialogues.reading import menu
from dialogues.reading.phrases import singular, words_of

LONGEST_MESSAGE = 2000
_SECONDS_TO_AMEND = 120
# A part of a long SMS holds 153 characters, less any space at its end.
SMS_PART = 150
# Most replies are a menu's numbers or letters, which need no search for foods or remarks.
_ONLY_KEYS = re.compile(r"(\d+|[A-Ja-j])([ ,]+(\d+|[A-Ja-j]))*")
_QUOTED = re.compile(r"(?P<lead>[^“«\"]{1,40})[“«\"].{10,}[”»\"…]\s*", re.DOTALL)
_THUMBS_UP = re.compile("[👍👌✅][\U0001f3fb-\U0001f3ff\ufe0f]*")


def take_reply(turn: Turn, question: Question, event: Input) -> None:
    state = turn.state
    if isinstance(event, Attachment | Edit):
        turn.note("problem.edit" if isinstance(event, Edit) else "problem.attachment")
    elif isinstance(event, Late):
        turn.note("problem.late", words=turn.voice.echo(event.text))
    elif isinstance(event, Tap):
        if event.token == token_of(turn, question) and event.number in question.numbered:
            question.pick([question.numbered[event.number].value])
            state.misses, state.last_reply = 0, None
        else:
            turn.note("problem.old_button")
    elif isinstance(event, Ticks) and event.token != token_of(turn, question):
        turn.note("problem.old_button")
    elif isinstance(event, Text):
        text = event.text if question.takes_any_words else with_plain_signs(event.text)
        try:
            if state.token_seen == state.token:
                _take_text(turn, question, text)
            else:
                _take_continuation(turn, question, text)
        except TooMuchTextError:
            state.misses += 1
            turn.note("problem.too_much")


def take_late_correction(turn: Turn, text: str) -> bool:
    """Takes a message that came just after the interview ended, if it changes an answer."""
    if turn.state.consent != "given" or len(text) > LONGEST_MESSAGE:
        return False
    instrument = instrument_of(turn.state)
    try:
        if _add_to_list(turn, text) or _amend(turn, text):
            return True
        return not turn.state.screened_out and (
            instrument.correct_first(turn, None, text) or instrument.correct_otherwise(turn, None, text)
        )
    except TooMuchTextError:
        return False


def _take_text(turn: Turn, question: Question, text: str) -> None:
    state = turn.state
    if len(text) > LONGEST_MESSAGE:
        raise TooMuchTextError
    text = "ok" if _THUMBS_UP.fullmatch(text.strip()) else text
    if (language := language_named(turn, text)) and not _is_own_answer(turn, question, text):
        set_language(turn, language)
    elif state.status == "paused" and turn.words("yes").is_all_of(text):
        turn.note("command.resumed")
    elif state.token != token_of(turn, question):
        # An upgrade or a catalogue edit changed the question, so her "2" may mean another choice than she saw.
        turn.note("problem.changed")
    elif _is_reaction(turn, text) or (not _ONLY_KEYS.fullmatch(text) and _is_aside(turn, question, text)):
        state.last_reply = None
    elif _add_to_list(turn, text) or _amend(turn, text):
        state.misses, state.last_reply = 0, None
    elif _answer_or_correct(turn, question, text):
        # Only a reply that changed something can be undone, and so be joined with the next.
        state.misses, state.last_reply = 0, text if undo.changed_fields(turn.before, state) else None
        state.may_go_on = (
            question.takes_several or question.name in instrument_of(state).open_questions or len(text) > 3
        )
    else:
        _not_understood(turn, question, text)


def _answer_or_correct(turn: Turn, question: Question, text: str) -> bool:
    """Takes the text as a plain correction, or else as the answer, or else as any other change."""
    instrument = instrument_of(turn.state)
    if (_ONLY_KEYS.fullmatch(text) and _choose(turn, question, text)) or _answer_with_remark(turn, question, text):
        return True
    if _may_correct(turn, question, text) and instrument.correct_first(turn, question, text):
        return True
    notes = len(turn.notes)
    if _answer(turn, question, text):
        return True
    may_change = _is_open_to_changes(turn, question, text) and len(turn.notes) == notes
    return may_change and instrument.correct_otherwise(turn, question, text)


def _is_reaction(turn: Turn, text: str) -> bool:
    """Whether the text is a tapped reaction, which a phone sends over SMS as: Loved “our question”."""
    quoted = _QUOTED.fullmatch(text)
    return quoted is not None and turn.words("wish.reaction").is_all_of(quoted["lead"])


def _is_aside(turn: Turn, question: Question, text: str) -> bool:
    """Deals with a question to us, or with someone who introduces herself. True if no answer is left to take."""
    if question.takes_any_words:
        return False
    state, reading = turn.state, turn.read(text)
    if reading.introduces_someone and state.consent == "given" and state.mode == "self" and question.name != "identity":
        state.may_be_someone_else = True
        if any(told.mention.status == "sure" for told in reading.eaten):
            turn.note("identity.send_again")
        return True
    if reading.topic is None or menu.chosen(turn, question, text):
        return False
    if reading.topic in ("other", "counts", "amounts") and question.lettered:
        turn.note("amount.guess")
    elif reading.topic == "other":
        turn.note("command.help")
    elif reading.topic == "cost" and state.promise:
        turn.note("airtime.cost", amount=state.promise)
    else:
        turn.note(f"answer.{reading.topic}", day=turn.day_name)
    if reading.topic in ("who", "privacy"):
        turn.notes += contact_line(turn, turn.voice)
    if menu.chosen_with_remark(turn, question, text):
        return False
    return not any(told.stance in ("eaten", "denied") and told.mention.status == "sure" for told in reading.foods)


def _is_own_answer(turn: Turn, question: Question, text: str) -> bool:
    return question.is_own and (question.takes_any_words or bool(menu.chosen(turn, question, text)))


def _may_correct(turn: Turn, question: Question, text: str) -> bool:
    """Whether the text may be a correction. To "What would you change?", "add more fruit" is an answer."""
    if not _is_open_to_changes(turn, question, text):
        return False
    return _says_it_corrects(turn, text) if question.takes_any_words else not _is_own_answer(turn, question, text)


def _is_open_to_changes(turn: Turn, question: Question, text: str) -> bool:
    """Whether the text may change her foods. To "Which crops do you grow?", "also cassava" may not."""
    if turn.state.consent != "given" or question.comes_first:
        return False
    return not (question.is_own and question.takes_several) or _says_it_corrects(turn, text)


def _says_it_corrects(turn: Turn, text: str) -> bool:
    return turn.words("opening.correction").starts(turn.words("apology").without(text))


def _choose(turn: Turn, question: Question, text: str) -> bool:
    if values := [] if question.only_writes else menu.chosen(turn, question, text):
        question.pick(values)
    return bool(values)


def _answer(turn: Turn, question: Question, text: str) -> bool:
    notes = len(turn.notes)
    if _choose(turn, question, text) or (question.write and question.write(text)):
        return True
    if len(turn.notes) == notes and not question.only_writes and (choice := menu.meant(turn, question, text)):
        question.pick([choice.value])
        return True
    return False


def _answer_with_remark(turn: Turn, question: Question, text: str) -> bool:
    """Takes a choice, and then what a remark after it clearly says of her foods: "1 and 3. Toast was white"."""
    instrument = instrument_of(turn.state)
    is_open = question.name in (*instrument.open_questions, *instrument.final_questions)
    if is_open or question.only_writes or question.is_own or turn.state.consent != "given":
        return False
    if not (split := menu.chosen_with_remark(turn, question, text)):
        return False
    values, remark = split
    question.pick(values)
    reading = turn.read(remark)
    is_detail = bool(reading.foods) and all(told.clause.after(told.token).has("was") for told in reading.foods)
    if is_detail or reading.has("remove", "forgot", "also", "did_not_have"):
        instrument.correct_otherwise(turn, None, remark)
    return True


def _take_continuation(turn: Turn, question: Question, text: str) -> None:
    """Joins a message to the one just before it, as one answer to the question that she last saw."""
    state = turn.state
    if state.last_reply and words_of(state.last_reply)[-len(words_of(text)) :] == words_of(text):
        # The same text was sent twice.
        return
    joined = _joined(turn, state.last_reply, text) if state.last_reply else ""
    if len(joined) > LONGEST_MESSAGE:
        raise TooMuchTextError
    if joined and _answer_again(turn, lambda earlier, question: _answer_or_correct(earlier, question, joined)):
        state.last_reply = joined
    elif not (
        _is_aside(turn, question, text)
        or (not question.comes_first and instrument_of(state).correct_otherwise(turn, None, text))
    ):
        turn.note("problem.too_quick", words=turn.voice.echo(text))


def _joined(turn: Turn, first: str, second: str) -> str:
    if len(first) < SMS_PART or not second:
        return f"{first}, {second}"
    # A long SMS is cut anywhere, even inside a word.
    word = first.split()[-1] + second.split()[0]
    foods = (candidate.food for mention in turn.read_foods(word) for candidate in mention.candidates[:1])
    names = (name.text for food in foods for name in food.every_name(turn.state.language))
    return first + second if any(singular(name) == singular(word) for name in names) else f"{first} {second}"


def _add_to_list(turn: Turn, text: str) -> bool:
    """Adds "and 3" to the list that she has just sent. At a question of the study's own, a label will do too."""
    if not (turn.state.last_reply and turn.words("and").starts(text)):
        return False
    joined, lists = f"{turn.state.last_reply}, {text}", instrument_of(turn.state).list_questions

    def answer(earlier: Turn, question: Question) -> bool:
        is_list = question.takes_several or question.name in lists
        return is_list and bool(question.is_own or menu.numbers_in(turn, text)) and _answer(earlier, question, joined)

    if not _answer_again(turn, answer):
        return False
    turn.note("problem.joined")
    return True


def _amend(turn: Turn, text: str) -> bool:
    """Takes "sorry, 3" or "I meant 3", soon after a menu, as a new answer to that menu."""
    state, lead = turn.state, turn.words("sorry", "meant")
    is_soon = turn.seconds_since_last < _SECONDS_TO_AMEND and state.status != "paused" and not state.misses
    if not is_soon or not (lead.starts(text) or text.startswith("*")):
        return False
    rest, final = lead.without(text), instrument_of(state).final_questions
    keys = " ".join(menu.numbers_in(turn, rest) or menu.letters_in(turn, rest))

    def answer(earlier: Turn, question: Question) -> bool:
        return question.name not in final and _answer(earlier, question, keys)

    if not (keys and _answer_again(turn, answer)):
        return False
    turn.note("problem.amended", answer=keys)
    return True


def _answer_again(turn: Turn, answer: Callable[[Turn, Question], bool]) -> bool:
    """Undoes the last answer and tries another. The outcome is kept only if it fits."""
    if not turn.state.undo:
        return False
    undone = turn.state.working_copy()
    undo.go_back(undone)
    earlier = replace(turn, state=undone.working_copy(), notes=[])
    question = open_question(earlier)
    if question is None or earlier.state.consent != "given":
        return False
    earlier.state.question = question.name
    if not answer(earlier, question):
        return False
    turn.before, turn.state.undo = undone, undone.undo
    turn.notes += earlier.notes
    for name in ANSWERS:
        setattr(turn.state, name, getattr(earlier.state, name))
    return True


def _not_understood(turn: Turn, question: Question, text: str) -> None:
    state = turn.state
    state.misses, state.last_reply = state.misses + 1, None
    if turn.notes:
        # The step has already explained what it needs.
        return
    if state.status == "paused":
        state.misses = 0
        turn.note("command.resumed")
    else:
        # Asking a list of amounts one by one takes so many replies that she gets a second try first.
        if state.misses > 1 or not (question.lettered and question.takes_several):
            state.simplified = tuple(dict.fromkeys((*state.simplified, question.name)))
        turn.note("problem.unclear")
        if hint := _hint(turn):
            turn.note(hint)
        if state.misses == 2:
            turn.note("problem.help_hint")


def _hint(turn: Turn) -> str | None:
    """How to answer the question that she is about to see again, unless it says so itself."""
    question = open_question(turn)
    if question is None or question.name != turn.state.question:
        return None
    if question.name in instrument_of(turn.state).open_questions or question.only_writes or question.lettered:
        return None
    if question.takes_several:
        return "problem.send_numbers"
    has_buttons = turn.state.channel in ("telegram", "web") or (turn.has_pictures and not question.picture)
    return "problem.choose" if has_buttons else "problem.send_number"
