"""The same people, measured in several rounds."""

import numpy as np

from analysis.arrays import Bools, Floats, Ints


def change_within_people(values: Floats, people: Ints, earlier: Bools, later: Bools) -> Floats:
    """On each `later` row, its value minus the mean of that person's `earlier` ones. NaN on every other row.

    A change thus has the weight and the group of its later row.
    """
    known = earlier & ~np.isnan(values)
    counts = np.bincount(people, known)
    before = np.bincount(people, np.where(known, values, 0)) / np.where(counts > 0, counts, np.nan)
    return np.where(later, values - before[people], np.nan)


def shared_weights(weights: Floats, used: Bools, people: Ints, rounds: Ints) -> Floats:
    """The weights, with each person's divided among the person's used rows of a round, so as to count once in it."""
    _, cell = np.unique(people * (rounds.max() + 2) + rounds, return_inverse=True)
    return np.where(used, weights / np.maximum(np.bincount(cell, used)[cell], 1), 0)
