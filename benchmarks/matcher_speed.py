"""How fast the matcher reads and loads. Run: python benchmarks/matcher_speed.py

Times are processor time, so other work on the machine disturbs them little. Exits with 1 if a target is missed.
"""

import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process, utils

from catalog.builtin import builtin_catalogue
from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from catalog.names import Name

PHRASES = 200
ROUNDS = 5
TEMPLATES = ("{}", "{}", "{}", "some {}", "2 {} and {}", "{} with {}, no sugar", "for lunch I had a bowl of {} and {}")
LOAD = """
import resource, time
start = time.process_time()
from catalog.builtin import builtin_catalogue
from catalog.matching.matcher import Matcher
Matcher(builtin_catalogue()).read("rice and some strangefood", "en")
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def phrases(catalogue: Catalogue, chance: random.Random) -> list[str]:
    """Distinct phrases about common foods, in which one name in three has a typing slip."""
    names = [food.name("en") for food in catalogue.foods.values() if food.common < 3]

    def typed() -> str:
        name = chance.choice(names)
        at = chance.randrange(len(name))
        return name[:at] + chance.choice("aeinrst") + name[at + 1 :] if chance.random() < 1 / 3 else name

    made: dict[str, None] = {}
    while len(made) < PHRASES:
        made[chance.choice(TEMPLATES).format(typed(), typed())] = None
    return list(made)


def tenfold(catalogue: Catalogue, chance: random.Random) -> Catalogue:
    """Nine more of each food, each name with one word made up from real names' letters, so near spellings crowd too."""
    follows = defaultdict(list)
    for word in (word for name in all_names(catalogue) for word in name.lower().split()):
        padded = f"  {word} "
        for at in range(len(word) + 1):
            follows[padded[at : at + 2]].append(padded[at + 2])

    def invented(name: Name) -> Name:
        word = "  "
        while len(word.strip()) < 4 or not word.endswith(" "):
            word = "  " if word.strip() and word.endswith(" ") else word + chance.choice(follows[word[-2:]])
        words = name.text.split()
        words[chance.randrange(len(words))] = word.strip()
        return replace(name, text=" ".join(words))

    foods = dict(catalogue.foods)
    for copy in range(9):
        for food in catalogue.foods.values():
            foods[f"{food.id}_{copy}"] = replace(food, id=f"{food.id}_{copy}", names=tuple(map(invented, food.names)))
    return replace(catalogue, foods=foods)


def all_names(catalogue: Catalogue) -> list[str]:
    return [name.text for food in catalogue.foods.values() for name in food.names]


def milliseconds_each(read: Callable[[str], object], texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        read(text)
    return 1000 * (time.process_time() - start) / len(texts)


def load_cost() -> tuple[float, float]:
    output = subprocess.run([sys.executable, "-c", LOAD], capture_output=True, text=True, check=True).stdout
    seconds, megabytes = map(float, output.split())
    return seconds, megabytes


def main() -> int:
    # First, because a child process inherits its parent's peak memory.
    seconds, megabytes = min(load_cost() for _ in range(ROUNDS))
    chance, catalogue = random.Random(0), builtin_catalogue()
    texts, larger = phrases(catalogue, chance), tenfold(catalogue, chance)
    names = [utils.default_process(name) for name in all_names(catalogue)]
    baseline = milliseconds_each(
        lambda text: process.extractOne(utils.default_process(text), names, scorer=fuzz.WRatio), texts
    )
    small, large = Matcher(catalogue), Matcher(larger)
    readers = (lambda text: small.read(text, "en"), lambda text: large.read(text, "en"))
    rounds = [[milliseconds_each(read, texts) for read in readers] for _ in range(ROUNDS)]
    ours, ours_tenfold = map(min, zip(*rounds, strict=True))
    print(f"extractOne with WRatio, {len(names)} names: {baseline:.2f} ms a phrase")
    print(f"matcher, the same names: {ours:.3f} ms, {baseline / ours:.0f} times as fast (target: 20 or more)")
    print(f"matcher, ten times the names: {ours_tenfold:.3f} ms, {ours_tenfold / ours:.2f} times as slow (2 at most)")
    print(f"from import to the first message read: {seconds:.2f} s (under 1), {megabytes:.0f} MB (under 150)")
    return int(baseline / ours < 20 or ours_tenfold / ours > 2 or seconds >= 1 or megabytes >= 150)


if __name__ == "__main__":
    sys.exit(main())
