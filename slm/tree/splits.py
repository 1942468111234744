"""Split rules: how the features of a node are scored, and which one wins."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from slm._types import ROUNDING, Bools, Floats, Ints
from slm.tree.impurity import total_entropy, x_log_x
from slm.tree.level import Level, SortedCells, Tally
from slm.tree.runs import first_best, running_sums
from slm.tree.structure import Stop


@dataclass(frozen=True, eq=False)
class Candidates:
    """The best split that each feature offers each node, as ``(features, nodes)`` arrays.

    ``gain`` is the fall in impurity per row of the node, or -inf where the feature offers no
    split. ``split_information`` is ``H_A(D)``, and ``cut`` is as in :class:`~slm.Tree`.
    """

    gain: Floats
    split_information: Floats
    cut: Floats

    @property
    def offered(self) -> Bools:
        """Which features can split each node."""
        return self.gain > -np.inf

    @property
    def ratio(self) -> Floats:
        """The gain ratio ``g(D, A) / H_A(D)``, or -inf where there is no split."""
        ratio = np.where(self.offered, 0.0, -np.inf)
        usable = self.offered & (self.split_information > 0)
        return np.divide(self.gain, self.split_information, out=ratio, where=usable)


@dataclass(frozen=True)
class SplitRule:
    """What tells one tree algorithm from another. The defaults are ID3's (algorithm 5.2).

    Attributes
    ----------
    impurity : callable
        Rows times impurity, from the sums of :meth:`Level.sums`.
    by_ratio : bool
        Whether features compete by gain ratio (algorithm 5.3). Cuts always compete by gain.
    """

    impurity: Callable[[Floats], Floats] = total_entropy
    by_ratio: bool = False
    threshold: float = 0.0
    max_depth: int | None = None
    empty_branches: bool = False
    multiway: bool = True

    def stop_early(self, level: Level, depth: int) -> Ints:
        """The reason, if any, why each node is a leaf whatever its features offer."""
        # Missing values cut rows into ever smaller pieces, which could be parted without end.
        fragments = level.sum_by_node(level.flow.share) <= 1 + ROUNDING
        too_deep = np.full(level.n_nodes, self.max_depth is not None and depth >= self.max_depth)
        return np.select(
            [level.weight == 0, level.pure, fragments, too_deep],
            [Stop.EMPTY, Stop.PURE, Stop.FRAGMENTS, Stop.DEPTH],
            Stop.NO,
        )

    def candidates(self, level: Level, blocks: Iterable[SortedCells]) -> Candidates:
        """Score every feature in every node."""
        shape = (len(level.table.schema.columns), level.n_nodes)
        found = Candidates(np.full(shape, -np.inf), np.zeros(shape), np.full(shape, np.nan))
        for cells in blocks:
            tally = cells.tally(level)
            where = tally.feature, tally.node
            offer = self.offer_values if cells.discrete else self.offer_cut
            found.gain[where], found.split_information[where], found.cut[where] = offer(tally)
        return found

    def offer_values(self, tally: Tally) -> tuple[Floats, Floats, Floats]:
        """For each group, the gain, split information and cut of a branch for each value."""
        gain = self.gain(tally, tally.total(self.impurity(tally.sums)))
        branches = tally.total(x_log_x(tally.weight_of(tally.sums)))
        return (
            np.where(tally.lengths > 1, gain, -np.inf),
            split_information(tally, branches),
            np.full(len(gain), np.nan),
        )

    def offer_cut(self, tally: Tally) -> tuple[Floats, Floats, Floats]:
        """For each group, the gain, split information and position of the best cut."""
        left = running_sums(tally.sums, tally.starts, tally.lengths)
        gains = self.binary_gains(tally, left, self.admissible_cuts(tally, left))
        best = first_best(gains, tally.starts, tally.lengths, ROUNDING)
        weight = tally.weight_of(left[:, best])
        branches = x_log_x(weight) + x_log_x(tally.weight_of(tally.known) - weight)
        upper = tally.value[np.minimum(best + 1, len(gains) - 1)]
        return gains[best], split_information(tally, branches), midpoint(tally.value[best], upper)

    def admissible_cuts(self, tally: Tally, left: Floats) -> Bools:
        """Which bins may be the last on the left: all but the last of each group."""
        admissible = np.ones(left.shape[1], dtype=bool)
        admissible[tally.starts + tally.lengths - 1] = False
        return admissible

    def binary_gains(self, tally: Tally, left: Floats, admissible: Bools) -> Floats:
        """For each bin, the gain of setting ``left`` against the rest of its group."""
        after = self.impurity(left) + self.impurity(tally.each_bin(tally.known) - left)
        fall = tally.each_bin(self.impurity(tally.known)) - after
        gains = np.maximum(fall / tally.each_bin(tally.level.weight[tally.node]), 0)
        return np.where(admissible, gains, -np.inf)

    def gain(self, tally: Tally, after: Floats) -> Floats:
        """For each group, the fall in impurity per row when the branches have ``after`` in all.

        The fall is that among the rows whose value is known. Dividing it by the whole node's
        weight discounts it by their share.
        """
        return np.maximum((self.impurity(tally.known) - after) / tally.level.weight[tally.node], 0)

    def scores(self, candidates: Candidates) -> Floats:
        """What the features compete by."""
        return candidates.ratio if self.by_ratio else candidates.gain

    def winners(self, candidates: Candidates) -> Bools:
        """Mark the best feature of each node, and all that tie with it."""
        scores = self.scores(candidates)
        return (scores >= scores.max(axis=0) - ROUNDING) & (scores > -np.inf)

    def choose(self, candidates: Candidates) -> tuple[Ints, Ints]:
        """The feature that each node would test, and the reason, if any, why it will not."""
        best = self.scores(candidates).max(axis=0)
        stop = np.select(
            [best == -np.inf, best < self.threshold - ROUNDING],
            [Stop.NO_SPLIT, Stop.THRESHOLD],
            Stop.NO,
        )
        return self.winners(candidates).argmax(axis=0), stop


def split_information(tally: Tally, branches: Floats) -> Floats:
    """``H_A(D)`` for each group, given ``Σ w log w`` over its branches' weights.

    As in Quinlan's C4.5, the rows whose value is missing count as one more part.
    """
    weight = tally.level.weight[tally.node]
    missing = weight - tally.weight_of(tally.known)
    missing[missing < weight * ROUNDING] = 0
    return (x_log_x(weight) - branches - x_log_x(missing)) / weight


def midpoint(lower: Floats, upper: Floats) -> Floats:
    """A cut with ``lower <= cut < upper``, even between huge or adjacent floats."""
    middle = lower / 2 + upper / 2
    return np.where((lower <= middle) & (middle < upper), middle, lower)
