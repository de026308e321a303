"""Loading the foods that ship with dietchat."""

import csv
from collections.abc import Iterator
from functools import cache

from catalog.catalogue import Catalogue
from catalog.food import Probe, ProbeAnswer
from catalog.loading import DATA, no_garbage_collection, read_toml
from catalog.rows import parse_food


def builtin_probes() -> dict[str, Probe]:
    probes = read_toml(DATA / "probes.toml")
    return {
        probe: Probe(
            probe,
            tuple(ProbeAnswer(key, answer.get("group"), tuple(answer["cues"])) for key, answer in answers.items()),
        )
        for probe, answers in probes.items()
    }


def builtin_rows() -> Iterator[dict[str, str]]:
    for path in sorted((DATA / "foods").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)


@cache
def builtin_catalogue() -> Catalogue:
    probes = builtin_probes()
    foods = (parse_food(row, probes) for row in builtin_rows())
    with no_garbage_collection():
        return Catalogue({food.id: food for food in foods}, probes)
