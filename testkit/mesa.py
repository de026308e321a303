"""Simulated MESA days. The model is written out as Roberts et al. give it, apart from the product's own form."""

from pathlib import Path

import numpy as np

from scoring.mesa import ITEMS

NAMES = list(ITEMS)


def invented_parameters(seed=0):
    centres = np.array([{"mpf": -1.1, "pf": 0, "upf": 1.1}[kind] for kind in ITEMS.values()])
    abt = np.random.default_rng(seed).uniform((1.3, -0.3, 0.7), (2, 0.3, 1.3), (18, 3))
    abt[:, 1] += centres
    return abt


def chance_of_yes(abt, theta):
    """A row a theta, a column an item."""
    alpha, delta, tau = abt[:, 0], abt[:, 1], -abt[:, 2]
    gap = np.asarray(theta)[:, None] - delta
    yes = np.exp(alpha * (gap - tau)) + np.exp(alpha * (2 * gap - tau))
    return yes / (yes + 1 + np.exp(alpha * 3 * gap))


def simulate(abt, days, seed=1, mean=0.0):
    random = np.random.default_rng(seed)
    chances = chance_of_yes(abt, random.normal(mean, size=days))
    return (random.random(chances.shape) < chances).astype(float)


def posterior_weights(abt, answers):
    """The nodes, and each row's likelihood times the prior at them."""
    nodes = np.linspace(-6, 6, 61)
    yes = chance_of_yes(abt, nodes)
    prior = np.exp(-(nodes**2) / 2)
    return nodes, np.exp((answers == 1) @ np.log(yes).T + (answers == 0) @ np.log1p(-yes).T) * prior / prior.sum()


def log_likelihood(abt, answers):
    return np.log(posterior_weights(abt, answers)[1].sum(axis=1)).sum()


def write_days(path, answers, names=NAMES, **columns):
    lines = [",".join(["id", *names, *columns])]
    for place, row in enumerate(answers):
        cells = ["" if np.isnan(answer) else str(int(answer)) for answer in row]
        lines.append(",".join([f"c{place}", *cells, *(str(column[place]) for column in columns.values())]))
    Path(path).write_text("\n".join(lines), encoding="utf-8")
