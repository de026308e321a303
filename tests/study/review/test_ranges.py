"""Ranges against brute force: every way in which the foods' true volumes could have given her answers."""

from functools import cache
from itertools import pairwise, product
from random import Random

import pytest

from scoring.portions import Cube, portion_of_cube, portion_of_range, score_portions
from scoring.tables import CATEGORIES, CUBE_SIDES_MM, GROUPS, cube_ml
from study.review.amounts import portion_of
from study.review.rulings import as_group
from testkit.review import record_with, revised

PLAIN = ("legumes", "sweets", "red_meat", "other_fruits", "nuts_seeds", "juice")
DAIRY = ("high_fat_dairy", "hard_cheese")
CUBES = [cube_ml(number) for number in CUBE_SIDES_MM]
EDGES = [*CUBES, *((a + b) / 2 for a, b in pairwise(CUBES))]
VOLUMES = (0.001, 2000, *(edge + step for edge in EDGES for step in (-0.01, 0.001)))


@cache
def answer(group, ml, method):
    cutoffs = GROUPS[group].cutoff_cubes
    if method == "brief":
        return CATEGORIES[sum(ml >= cube_ml(cube) for cube in cutoffs)]
    cube = min(CUBE_SIDES_MM, key=lambda number: abs(cube_ml(number) - ml))
    return cube, (ml >= cube_ml(cube) if cube in cutoffs else None)


def answers(groups, volumes, method):
    totals = {}
    for group, ml in zip(groups, volumes, strict=True):
        if group in GROUPS:
            totals[group] = totals.get(group, 0) + ml
    return tuple((group, answer(group, ml, method)) for group, ml in totals.items())


def score(given):
    portions = {
        group: portion_of_range(group, CATEGORIES.index(said))
        if isinstance(said, str)
        else portion_of_cube(group, Cube(*said))
        for group, said in given
    }
    return score_portions(portions, oil=0)


def possible_scores(before, after, given, method):
    each_group = []
    for group in dict.fromkeys(before):
        places = [place for place, own in enumerate(before) if own == group]
        tried = product(VOLUMES, repeat=len(places))
        fitting = (ml for ml in tried if group is None or answer(group, sum(ml), method) == given[group])
        each_group.append([tuple(zip(places, ml, strict=True)) for ml in fitting])
    days = ([ml for _, ml in sorted(sum(parts, ()))] for parts in product(*each_group))
    return [score(said) for said in {answers(after, volumes, method) for volumes in days}]


@pytest.mark.parametrize("seed", range(60))
def test_the_range_is_exactly_the_scores_that_fit_her_answers(seed):
    random = Random(seed)
    method = random.choice(("cubes", "cubes", "brief"))
    pool = [*random.sample(PLAIN, 1), *DAIRY] if seed % 2 else random.sample(PLAIN, 3)
    before = [random.choice((*pool, None)), *random.sample(pool, 2)]
    after = [random.choice((*pool, "none")), random.choice((before[1], *pool)), before[2]]
    given = dict(answers(before, random.choices(VOLUMES, k=3), method))
    record = record_with(dict(zip(("za", "zb", "known"), before, strict=True)), given)

    revision = revised(record, za=as_group(after[0]), zb=as_group(after[1]))

    scores = possible_scores(before, after, given, method)
    assert (revision.low, revision.high) == (min(s.gdqs for s in scores), max(s.gdqs for s in scores))
    if settled := revision.record.score:
        assert all(each == settled for each in scores)
        assert score_portions({a.group: portion_of(a) for a in revision.record.amounts}, oil=0) == settled
