"""The read-back of the day, which is also the one prompt for what people forget."""

from dataclasses import replace

from catalog.food import NOT_SCORED
from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.reading.message import Reading
from dialogues.reading.phrases import blanked, singular
from dialogues.recall.acts import Act, acts_of, acts_of_missing
from dialogues.recall.adding import add_told, is_guess
from dialogues.recall.apart import dishes_holding, set_apart
from dialogues.recall.changes import apply_acts, change_day
from dialogues.recall.day import OCCASIONS, Day, Item, ids
from dialogues.recall.naming import all_described, occasion_name

_FEWEST_USUAL_FOODS = 3
_MENU_NUMBERS = ("1", "2", "3")


def ask_review(turn: Turn) -> Question | None:
    day = turn.state.day
    if day.review == "confirmed":
        return None
    if day.review == "adding":
        return _ask_what_to_change(turn)

    unknown = [item for item in day.foods if item.stray]

    def pick(values: list[str]) -> None:
        day.review = "confirmed" if values == ["yes"] else "adding" if values == ["add"] else "again"
        if values == ["remove"]:
            day.removing = ids(item for item in day.foods if item.dish_id is None and not item.stray)
        elif values == ["stray"]:
            _ask_about(unknown)

    choices = [turn.choice("yes", "review.yes", "yes", "done", "nothing"), turn.choice("add", "review.add", "no")]
    if day.items:
        choices.append(turn.choice("remove", "review.remove", "remove"))
    words = turn.voice.echo_all(item.words for item in unknown)
    if unknown:
        choices.append(Choice("stray", turn.say("review.stray_is_food", words=words)))
    is_new = day.review == "first" or any(item.id not in turn.before.day.items for item in unknown)
    left_out = turn.say("review.strays", words=words) if unknown and is_new else None
    prompt = "again" if day.review == "again" else "thin" if _has_few_foods(day) else "forgotten"
    return Question(
        "review",
        about=ids(day.foods),
        text=lines(_read_back(turn), left_out, turn.say(f"review.{prompt}")),
        choices=choices,
        pick=pick,
        write=lambda text: _change(turn, text),
    )


def _ask_what_to_change(turn: Turn) -> Question:
    day = turn.state.day

    def pick(_: list[str]) -> None:
        day.review = "confirmed"

    return Question(
        "change",
        about=ids(day.foods),
        text=turn.say("review.what"),
        choices=[turn.choice(NONE, "review.nothing", "nothing", "no", "done")],
        pick=pick,
        write=lambda text: _change(turn, text),
    )


def _ask_about(unknown: list[Item]) -> None:
    for item in unknown:
        item.food, item.basis, item.stray = None, "matched", False


def _change(turn: Turn, text: str) -> bool:
    day, reading = turn.state.day, turn.read(text)
    if _add_missing(turn, text) or _take_out_of_dishes(turn, reading):
        return True
    acts = acts_of(turn, reading)
    named = {singular(told.mention.words) for told in reading.eaten}
    if unknown := [item for item in day.foods if item.stray and singular(item.words) in named]:
        day.review = "again"
        _name_unknown_words(turn, unknown, reading)
        return True
    if reading.answer in ("yes", "done") and acts and all(is_guess(turn, told.mention) for told in reading.foods):
        # A yes whose other words only look like foods, as in "iko sawa". She is told of them, in case one was a food.
        turn.note("review.strays", words=turn.voice.echo_all(told.mention.words for told in reading.foods))
        day.review = "confirmed"
        return True
    # "0" has meant "nothing more" at every question so far, and "no snacks" answers our prompt.
    is_agreed = all(a.kind == "confirm" or (a.told.stance == "without" and not a.items) for a in acts)
    if text.strip() == "0" or (acts and is_agreed and not reading.has("but", "except")):
        day.review = "confirmed"
        return True
    if any(act.items for act in acts) and text.split()[0] in _MENU_NUMBERS and not reading.has("no"):
        # "3 eggs" may be a count, or the number for removing.
        turn.note("review.how")
        return False
    if change_day(turn, reading) or _ask_if_missing(turn, reading, acts):
        return True
    is_amiss = reading.has("forgot", "wrong", "hedge", "remove", "swap") and reading.answer not in ("done", "nothing")
    if not acts and is_amiss and day.review != "adding":
        # Something is amiss, and she has yet to say what.
        day.review = "adding"
        return True
    if _is_yes_with_remark(reading) and day.review != "adding":
        day.review = "confirmed"
        return True
    return False


def _add_missing(turn: Turn, text: str) -> bool:
    """Takes "the maize is not there", which speaks of our list and denies no food."""
    if not (spans := turn.words("missing").find(text)):
        return False
    reading = turn.read(blanked(text, spans))
    is_about_food = any(not is_guess(turn, told.mention) for told in reading.eaten)
    if not is_about_food or reading.has("wrong", "yes", "done", "should_be", "it_was"):
        return False
    return apply_acts(turn, reading, acts_of_missing(turn, reading))


def _ask_if_missing(turn: Turn, reading: Reading, acts: list[Act]) -> bool:
    """Asks about a denied food that is not listed, since "there is no maize" may be said of the list."""
    denied = [act.told for act in acts if act.told.stance == "denied" and act.told.mention.status == "sure"]
    if not denied or reading.has("eat", "yes", "done") or reading.topic:
        return False
    for told in denied:
        add_told(turn, [replace(told, stance="doubtful")], next(iter(told.occasions), None))
    return True


def _take_out_of_dishes(turn: Turn, reading: Reading) -> bool:
    """Takes "the spinach was separate"."""
    foods = [told for told in reading.eaten if told.clause.has("separate") and not told.clause.has("no", "forgot")]
    dishes = dishes_holding(turn, foods) if len(foods) == len(reading.foods) else []
    if len(dishes) != 1 or not set_apart(turn, dishes[0], foods):
        return False
    turn.state.day.review = "again"
    return True


def _is_yes_with_remark(reading: Reading) -> bool:
    """Whether it is a yes with a remark: "yup, I didn't eat much". A denial in the same clause may be of the yes."""
    agreeing = [clause for clause in reading.clauses if clause.has("yes")]
    is_plain = bool(agreeing) and not any(clause.has("no") for clause in agreeing)
    return is_plain and not (reading.foods or reading.topic or reading.has("but", "except", "unsure"))


def _name_unknown_words(turn: Turn, unknown: list[Item], reading: Reading) -> None:
    """Takes a reply that repeats an unknown word, perhaps saying what it is: "mukimo is potatoes"."""
    day, known = turn.state.day, [told for told in reading.eaten if told.mention.status == "sure"]
    if len(unknown) == 1 and known and reading.has("was", "colon", "should_be"):
        for item in add_told(turn, known, unknown[0].occasion, day.dish_of(unknown[0])):
            item.first_words = unknown[0].words
        day.remove(unknown[0])
    else:
        _ask_about(unknown)
        if known:
            change_day(turn, replace(reading, foods=tuple(known)))


def _has_few_foods(day: Day) -> bool:
    scored = [item for item in day.foods if item.group != NOT_SCORED and not item.is_dish and not item.stray]
    return len(scored) < _FEWEST_USUAL_FOODS or len({item.occasion for item in scored}) < 2


def _read_back(turn: Turn) -> str:
    day = turn.state.day
    if not day.items:
        return turn.say("review.empty", day=turn.day_name)
    meals: dict[str, list[Item]] = {}
    for occasion in (*OCCASIONS, None):
        meals.setdefault(occasion_name(turn, occasion), []).extend(day.at(occasion))
    forgotten = {occasion_name(turn, occasion) for occasion, how in day.occasions.items() if how == "forgotten"}
    rows = []
    for name, items in meals.items():
        if foods := all_described(turn, items) or (turn.say("review.forgot") if name in forgotten else ""):
            rows.append(turn.say("review.meal", occasion=name.capitalize(), foods=foods))
    return lines(turn.say("review.heading", day=turn.day_name), *rows)
