"""The same people, measured in several rounds."""

import numpy as np

from analysis.arrays import MISSING, Bools, Floats, Ints, Labels, first_repeat
from analysis.errors import AnalysisError


class Panel:
    """Gives columns to estimate from, under a design whose clusters are the people, or hold them."""

    def __init__(self, people: Labels, rounds: Labels, *, has_repeats: bool = False) -> None:
        if (people.codes == MISSING).any() or (rounds.codes == MISSING).any():
            raise AnalysisError("every row needs its id and its round")
        if not has_repeats and (row := first_repeat(people.codes, rounds.codes)) is not None:
            person, name = people.levels[people.codes[row]], rounds.levels[rounds.codes[row]]
            raise AnalysisError(f"{person!r} has more than one row in round {name!r}. Keep one")
        self.people = people
        self.rounds = rounds
        self._masks = dict(rounds.masks())

    def in_round(self, values: Floats, name: str) -> Floats:
        return np.where(self._masks[name], values, np.nan)

    def change(self, values: Floats, start: str, end: str) -> Floats:
        """Each person's later value minus the earlier one, on the later row, whose weight and group it then has."""
        return self.in_round(values - own_mean(values, self.people.codes, self._masks[start]), end)


def own_mean(values: Floats, people: Ints, within: Bools) -> Floats:
    """On each row, the mean of that person's values `within`, or NaN if there are none."""
    known = within & ~np.isnan(values)
    counts = np.bincount(people, known)
    means: Floats = np.bincount(people, np.where(known, values, 0)) / np.where(counts > 0, counts, np.nan)
    return means[people]


def shared_weights(weights: Floats, used: Bools, people: Ints, rounds: Ints) -> Floats:
    """The weights, with each person's divided among the person's used rows of a round, so as to count once in it."""
    _, cell = np.unique(people * (rounds.max() + 2) + rounds, return_inverse=True)
    return np.where(used, weights / np.maximum(np.bincount(cell, used)[cell], 1), 0)
