"""How a simulated respondent judges amounts: by the remembered volume of the foods in the question."""

from bot.simulation.memory import Known, Memory
from bot.simulation.screen import Reply, Screen
from dialogues.gdqs.measures import BY_CUBE
from scoring.tables import CUBE_SIDES_MM, DEEP_FRIED, GROUPS, cube_ml

_USUAL_DENSITY = 0.8
_PARTS_OF_ONE = {"1/8": 1 / 8, "1/4": 1 / 4, "1/2": 1 / 2, "3/4": 3 / 4}


def answer_amounts(screen: Screen, memory: Memory) -> Reply | None:
    return _compare(screen, memory) or _choose_cube(screen, memory)


def _compare(screen: Screen, memory: Memory) -> Reply | None:
    if asked := screen.says("compare.count"):
        return Reply(_count(screen, memory, asked["foods"]))
    if asked := screen.says("compare.smaller"):
        size, none = _size(screen, asked["size"]), screen.voice.say("compare.none")
        smaller = [label for label in screen.numbers if label != none and _volume(screen, memory, label) < size]
        return screen.tick(smaller) if smaller else screen.choose("compare.none")
    if asked := screen.says("compare.one"):
        volume = _volume(screen, memory, asked["foods"])
        ends = (screen.parse("range.between", label) or screen.parse("range.under", label) for label in screen.labels)
        return screen.choose_label(screen.labels[sum(volume >= _size(screen, end["high"]) for end in ends if end)])
    if asked := screen.says("compare.at_least"):
        is_as_big = _volume(screen, memory, asked["foods"]) >= _size(screen, asked["size"])
        return screen.choose("common.yes" if is_as_big else "common.no")
    return None


def _choose_cube(screen: Screen, memory: Memory) -> Reply | None:
    if asked := screen.says("cube.ask") or screen.says("cube.ask_next") or screen.says("cube.ask_size"):
        volume = _volume(screen, memory, asked["foods"])
        return screen.choose_label(str(min(CUBE_SIDES_MM, key=lambda cube: abs(cube_ml(cube) - volume))))
    if asked := screen.says("cube.follow_up"):
        is_as_big = _volume(screen, memory, asked["foods"]) >= _size(screen, asked["size"])
        return screen.choose("cube.as_big" if is_as_big else "cube.smaller")
    if any(screen.parse("cube.as_count", label) for label in screen.labels):
        return screen.choose_label(screen.labels[-1])
    return None


def _size(screen: Screen, name: str) -> float:
    if cube := screen.parse("cube.name", name):
        return cube_ml(int(cube["number"]))
    return next(measure.ml for measure in BY_CUBE.values() if screen.voice.say(f"measure.{measure.id}") == name)


def _count(screen: Screen, memory: Memory, name: str) -> str:
    """The count in whole units, or a simple fraction of one. The respondent never misjudges a count."""
    meaning = memory.meaning(name.partition(" (")[0])
    if meaning is None or not meaning.food.unit_g:
        return screen.voice.say("common.unsure")
    count = sum(known.eaten.grams or 0 for known in _portions(screen, memory, name)) / meaning.food.unit_g
    parts = _PARTS_OF_ONE | {str(whole): whole for whole in (1, max(1, round(count)))}
    return min(parts, key=lambda part: abs(parts[part] - count))


def _portions(screen: Screen, memory: Memory, names: str) -> list[Known]:
    return list(dict.fromkeys(portion for name in names.split(" + ") for portion in memory.portions(screen, name)))


def _volume(screen: Screen, memory: Memory, names: str) -> float:
    if fried := screen.parse("amount.deep_fried", names):
        foods = [known for name in fried["foods"].split(" + ") for known in memory.meant_by(screen, name)]
        bought = dict.fromkeys(part for food in foods if food.deep_fried == "bought" for part in food.parts or [food])
        return sum(part.remembered_grams for part in bought) / GROUPS[DEEP_FRIED].density_g_per_ml
    return sum(
        known.remembered_grams / (GROUPS[known.group].density_g_per_ml if known.group in GROUPS else _USUAL_DENSITY)
        for known in _portions(screen, memory, names)
    )
