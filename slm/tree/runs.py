"""Array operations on runs: stretches of one long array that each belong to one group.

They let the grower do for all the nodes of a level at once what a loop would do for each.
"""

import numpy as np

from slm._types import Bools, Floats, Ints, Labels


def changes(keys: Labels) -> Bools:
    """Mark the first element of each run of equal keys."""
    first = np.ones(len(keys), dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return first


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """``range(start, start + length)`` for each pair, end to end.

    >>> ranges(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    offsets = np.cumsum(lengths) - lengths
    return np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())


def running_sums(x: Floats, totals: Floats, starts: Ints, lengths: Ints) -> Floats:
    """Cumulative sums along the rows of ``x``, shape (k, n), that begin again with each run.

    ``totals`` has the sum of each run.
    """
    # Taking each run's total off at the start of the next keeps the sum small, so a light run
    # is not swamped by the rounding error of the heavy ones before it.
    sums = x.copy()
    sums[:, starts[1:]] -= totals[:, :-1]
    np.cumsum(sums, axis=1, out=sums)
    sums -= np.repeat(sums.take(starts, axis=1) - x.take(starts, axis=1), lengths, axis=1)
    return sums


def first_best(scores: Floats, starts: Ints, lengths: Ints, tolerance: float) -> Ints:
    """For each run, the position of the first score within ``tolerance`` of the run's largest."""
    best = np.repeat(np.maximum.reduceat(scores, starts), lengths)
    tied = np.flatnonzero(scores >= best - tolerance)
    return tied[np.searchsorted(tied, starts)]
