"""Clusters: meetings that share many teachers and groups, and few with any others."""

import numpy as np
from numpy.random import Generator

from scheduler.kernels.model import Array, Model

ROUNDS = 6


def clusters(model: Model, random: Generator) -> Array:
    """A label for each meeting. Rows take the commonest label of their meetings, and in turn
    meetings that of their rows. Only rows with patterns count, since costs arise there.
    """
    spans = model.variants["pattern_rows"].astype(np.int64)
    sizes = spans[:, 1] - spans[:, 0]
    meetings = np.repeat(model.variants["meeting"], sizes).astype(np.int64)
    rows = model.lists[np.repeat(spans[:, 1] - sizes.cumsum(), sizes) + np.arange(sizes.sum())]
    labels, of_rows = np.arange(len(model.meetings)), np.zeros(len(model.rows), np.int64)
    priority = random.random(len(labels))
    for _ in range(ROUNDS):
        _vote(of_rows, rows.astype(np.int64), labels[meetings], priority)
        _vote(labels, meetings, of_rows[rows], priority)
    return labels


def _vote(winners: Array, voters: Array, labels: Array, priority: Array) -> None:
    """Give each voter the label that it is listed with most often. The priority settles ties."""
    pairs, votes = np.unique(voters * len(priority) + labels, return_counts=True)
    voters, labels = np.divmod(pairs, len(priority))
    order = np.lexsort((votes + priority[labels], voters))
    is_last = np.diff(voters[order], append=-1) != 0
    winners[voters[order][is_last]] = labels[order][is_last]
