"""Details on which a food's group depends: white or brown, whole or skimmed."""

from dataclasses import replace

from catalog.food import Probe, ProbeAnswer
from dialogues.engine.question import DIFFERED, UNSURE, Choice, Question, Turn
from dialogues.reading import menu
from dialogues.reading.clauses import Clause
from dialogues.reading.message import Reading
from dialogues.reading.phrases import Phrases, holds_words
from dialogues.recall.acts import items_named
from dialogues.recall.day import Item, by_food, ids
from dialogues.recall.naming import name_of
from dialogues.recall.which_food import retype

# Flours are often mixed, so this probe may have several answers for one food.
_MAY_BE_MIXED = "staple_base"


def awaiting_probe(turn: Turn) -> list[Item]:
    return [item for item in turn.state.day.foods if item.food and item.food.probes]


def probe_of(turn: Turn, item: Item) -> Probe:
    assert item.food
    return turn.context.catalogue.probes[item.food.probes[0]]


def apply_answer(item: Item, answer: ProbeAnswer) -> None:
    assert item.food
    item.probe_answers[item.food.probes[0]] = answer.id
    probes_left = () if answer.group else item.food.probes[1:]
    item.food = replace(item.food, group=answer.group, probes=probes_left)


def ask_probe_of(turn: Turn, waiting: list[Item]) -> Question | None:
    if not waiting:
        return None
    probe = probe_of(turn, waiting[0])
    items = by_food(item for item in waiting if probe_of(turn, item) is probe)[0]

    def pick(values: list[str]) -> None:
        _pick(probe, items, values[0])
        if values == [UNSURE]:
            turn.note("probe.assumed", answer=choices[0].label)

    def write(text: str) -> bool:
        if probe.id == _MAY_BE_MIXED and _take_mixture(turn, items, text):
            return True
        # The menu has taken "2 skimmed", so in "1 skimmed" the number and the word disagree.
        is_at_odds = len(text.split()) == 2 and text.split()[0].isdecimal()
        return not is_at_odds and (answer_in_words(turn, items, text) or _rename(turn, items, text) or take_usual(text))

    def take_usual(text: str) -> bool:
        if is_usual := bool(turn.words("usual").find(text)) and not turn.read(text).has("no"):
            pick([UNSURE])
        return is_usual

    choices = [
        Choice(answer.id, turn.say(f"probe.{probe.id}.{answer.id}"), Phrases.of(answer.cues))
        for answer in probe.answers
    ]
    if len({(item.occasion, item.dish_id) for item in items}) > 1:
        choices.append(turn.choice(DIFFERED, "common.differed", "differed"))
    return Question(
        "probe",
        about=(ids(items), probe.id),
        text=turn.say(f"probe.{probe.id}.ask", food=name_of(turn, items[0])),
        choices=[*choices, turn.choice(UNSURE, "common.unsure", "unsure", "usual")],
        pick=pick,
        write=write,
        subject=items[0].words,
    )


def _pick(probe: Probe, items: list[Item], value: str) -> None:
    for item in items:
        if value == DIFFERED:
            item.differed = True
        elif value == UNSURE:
            apply_answer(item, probe.answers[0])
            item.basis = "assumed"
        else:
            apply_answer(item, next(answer for answer in probe.answers if answer.id == value))


def _take_mixture(turn: Turn, items: list[Item], text: str) -> bool:
    """Takes "maize and cassava" or "1 and 3". The food is then listed once for each, since their groups differ."""
    reading, answers = turn.read(text), probe_of(turn, items[0]).answers
    if reading.meals or reading.has("no", "not", "or", "sorry", "meant", "unsure"):
        return False
    if numbers := menu.numbers_in(turn, text):
        by_number = dict(enumerate(answers, start=1))
        said = [by_number.get(int(number)) for number in numbers] if "-" not in text else []
        said = said if all(said) else []
    else:
        said = [_answer_in(turn, items[0], part) for part in turn.words("joining").without(text).split(",")]
    mixed = [answer for answer in answers if answer in said]
    if len(mixed) < 2:
        return False
    day = turn.state.day
    for item in items:
        item.grams = item.ml = None
        for answer in mixed[1:]:
            apply_answer(day.repeat(item, item.occasion, item.dish_id), answer)
        apply_answer(item, mixed[0])
    return True


def _rename(turn: Turn, items: list[Item], text: str) -> bool:
    """Takes a reply that names another food altogether, such as "soy milk" to a probe about milk."""
    reading = turn.read(text)
    mentions = [told.mention for told in reading.eaten]
    is_settled = len(mentions) == 1 and mentions[0].status == "sure" and mentions[0].candidates[0].group
    is_meant = is_settled and (holds_words(mentions[0].words, items[0].words) or reading.has("meant", "it_was"))
    return bool(is_meant) and retype(turn, items, text)


def answer_in_words(turn: Turn, items: list[Item], text: str) -> bool:
    """Takes "cheddar", "not skimmed", "all white" and "white bread, brown rice". What she leaves out is asked again."""
    reading, found = turn.read(text), []
    if reading.has("did_not_have", "remove"):
        return False
    for clause in reading.clauses:
        for words, named in _parts(turn, reading, clause, items):
            answers = [(item, answer) for item in named or items if (answer := _answer_in(turn, item, words))]
            is_for_all = turn.words("all", "both").find(text) or all(_is_usual(turn, *each) for each in answers)
            if named or is_for_all or len(by_food(item for item, _ in answers)) == 1:
                found += answers
    settled = {item.id: (item, answer) for item, answer in reversed(found)}
    for item, answer in settled.values():
        apply_answer(item, answer)
    return bool(settled)


def _is_usual(turn: Turn, item: Item, answer: ProbeAnswer) -> bool:
    return answer is probe_of(turn, item).answers[0]


def _parts(turn: Turn, reading: Reading, clause: Clause, items: list[Item]) -> list[tuple[str, list[Item]]]:
    """The clause's words for each food that it names, or all of them for whichever food they fit."""
    named = [(food, [item for item in items_named(turn, food.foods[0]) if item in items]) for food in clause.foods]
    named = [(food, found) for food, found in named if found]
    if len(named) > 1:
        return [(food.foods[0].words, found) for food, found in named]
    return [(clause.text_in(reading.text), named[0][1] if named else [])]


def _answer_in(turn: Turn, item: Item, words: str) -> ProbeAnswer | None:
    answers = probe_of(turn, item).answers
    mentions = [m for m in turn.read_foods(words) if m.status == "sure" and not m.negated and m.candidates[0].group]
    fitting = [answer for answer in answers if any(m.candidates[0].group == answer.group for m in mentions)]
    if mentions and not fitting and any(holds_words(mention.words, item.words) for mention in mentions):
        # She names a food that fits none of the answers, as soy milk fits no kind of milk.
        return None
    said: list[ProbeAnswer] = []
    denied: list[ProbeAnswer] = []
    for answer in answers:
        for span in Phrases.of(answer.cues).find(words):
            (denied if turn.is_denied(words, span) else said).append(answer)
    if not said and len(answers) == 2 and len(set(denied)) == 1:
        return next(answer for answer in answers if answer not in denied)
    if not (said or fitting or (turn.voice.wording.is_verb_final and turn.words("cue.not").find(words))):
        # Her words may settle the group only when read after the food's name: "de maíz".
        described = turn.read_foods(f"{item.words} {words}")
        group = described[0].candidates[0].group if len(described) == 1 and described[0].status == "sure" else None
        fitting = [answer for answer in answers if group and answer.group == group]
    meant = list(dict.fromkeys(said)) if len(set(said)) == 1 else fitting
    return meant[0] if len(meant) == 1 else None
