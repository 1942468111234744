"""The nodes of one level, the rows in them, and each feature tallied within each node."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from slm._types import Bools, Floats, Ints
from slm.tables.table import Table
from slm.tree.routing import Flow
from slm.tree.runs import changes, ranges

#: Columns are handled together up to this many cells: enough to pay for a NumPy call, and few
#: enough to stay in the processor's cache.
BLOCK_CELLS = 2**15


@dataclass(frozen=True, eq=False)
class Level:
    """Training rows spread over the nodes ``0 .. n_nodes - 1`` of one level."""

    table: Table
    flow: Flow
    n_nodes: int

    @cached_property
    def piece_weight(self) -> Floats:
        """The weight of each piece of the flow."""
        return self.flow.share * self.table.weights[self.flow.row]

    @cached_property
    def piece_target(self) -> Ints:
        """The class, or the number, of each piece."""
        return self.table.target[self.flow.row]

    @cached_property
    def counts(self) -> Floats:
        """The ``(nodes, classes)`` weights; one column in regression."""
        if self.table.classes is None:
            return self.sum_by_node(self.piece_weight)[:, None]
        return self.sums(np.arange(len(self.flow)), self.flow.node, self.n_nodes).T

    @cached_property
    def weight(self) -> Floats:
        """The weight of each node."""
        return self.counts.sum(axis=1)

    @cached_property
    def value(self) -> Floats:
        """The class proportions, or the mean, of each node; 0 where it is empty."""
        weight = np.where(self.weight > 0, self.weight, 1)[:, None]
        if self.table.classes is not None:
            return self.counts / weight
        # Measured from one member, the mean of equal numbers is that number exactly.
        origin = np.zeros(self.n_nodes)
        origin[self.flow.node] = self.piece_target
        offsets = self.piece_weight * (self.piece_target - origin[self.flow.node])
        return origin[:, None] + self.sum_by_node(offsets)[:, None] / weight

    @cached_property
    def squared_error(self) -> Floats:
        """In regression, each node's sum of squared deviations from its mean."""
        if self.table.classes is not None:
            return np.zeros(self.n_nodes)
        return self.sum_by_node(self.piece_weight * self._deviation**2)

    @cached_property
    def pure(self) -> Bools:
        """Which nodes hold a single class, or a single number."""
        if self.table.classes is None:
            return np.equal(self.squared_error, 0)
        return np.asarray(np.count_nonzero(self.counts, axis=1) <= 1)

    def sum_by_node(self, values: Floats) -> Floats:
        """Add up a value of each piece within each node."""
        return np.asarray(np.bincount(self.flow.node, values, self.n_nodes), dtype=float)

    def sums(self, piece: Ints, into: Ints, n: int) -> Floats:
        """Add pieces into ``n`` bins, and return what an impurity needs to know of each.

        That is the weight of each class, shape (classes, n). In regression it is the weight and
        the weighted sum of the standardised target, shape (2, n).
        """
        weight = self.piece_weight[piece]
        if self.table.classes is None:
            moment = weight * self._standard_score[piece]
            return np.array([np.bincount(into, weight, n), np.bincount(into, moment, n)], float)
        n_classes = len(self.table.classes)
        sums = np.bincount(self.piece_target[piece] * n + into, weight, n_classes * n)
        return np.asarray(sums, dtype=float).reshape(n_classes, n)

    @cached_property
    def _deviation(self) -> Floats:
        return self.piece_target - self.value[self.flow.node, 0]

    @cached_property
    def _standard_score(self) -> Floats:
        """The target in its node's standard deviations, so that a tie does not depend on units."""
        variance = self.squared_error / np.where(self.weight > 0, self.weight, 1)
        return self._deviation / np.sqrt(np.where(variance > 0, variance, 1))[self.flow.node]


@dataclass(frozen=True, eq=False)
class Tally:
    """A contingency table for each (feature, node) pair, all laid end to end.

    A *bin* is one value of one feature in one node. A *group* is the run of bins of one
    (feature, node) pair, in rising order of value. Missing cells are in no bin.

    Attributes
    ----------
    feature, node, starts, lengths : arrays of shape (groups,)
        Whose group it is, and where its bins lie.
    value, n_cells : arrays of shape (bins,)
        The value, and how many cells have it.
    piece : array of shape (cells,)
        The pieces of rows in the bins, end to end.
    sums : array of shape (classes, bins)
        See :meth:`Level.sums`.
    """

    level: Level
    feature: Ints
    node: Ints
    starts: Ints
    lengths: Ints
    value: Floats
    n_cells: Ints
    piece: Ints
    sums: Floats

    def total(self, per_bin: np.ndarray) -> np.ndarray:
        """Add up the bins of each group."""
        return np.add.reduceat(per_bin, self.starts, axis=-1)

    def each_bin(self, per_group: np.ndarray) -> np.ndarray:
        """Hand a value of each group to all its bins."""
        return np.repeat(per_group, self.lengths, axis=-1)

    @cached_property
    def known(self) -> Floats:
        """The ``sums`` of each group: those of the node's rows whose value is known."""
        return self.total(self.sums)

    @cached_property
    def n_rows(self) -> Floats:
        """The rows in each bin, a piece counting by its share but not by its sample weight."""
        first_cell = np.cumsum(self.n_cells) - self.n_cells
        return np.add.reduceat(self.level.flow.share[self.piece], first_cell)

    def weight_of(self, sums: Floats) -> Floats:
        """The weight of rows that some ``sums`` stand for."""
        return np.asarray(sums[0] if self.level.table.classes is None else sums.sum(axis=0))


@dataclass(frozen=True, eq=False)
class SortedCells:
    """The known cells of some columns, each (feature, node) pair in one run, sorted by value.

    Sorting happens once, at the root. Each split then only deals the cells out in order.
    """

    discrete: bool
    feature: Ints
    piece: Ints
    value: Floats

    @classmethod
    def blocks(cls, level: Level) -> Iterator[Self]:
        """Sort every column for a level of one node, in blocks of the same kind."""
        table, rows = level.table, level.flow.row
        width = max(1, BLOCK_CELLS // max(len(rows), 1))
        for discrete in (True, False):
            features = np.flatnonzero(table.schema.discrete == discrete)
            for start in range(0, len(features), width):
                block = features[start : start + width]
                values = table.values.T[block][:, rows]
                order = np.argsort(values, axis=1, kind="stable")
                values = np.take_along_axis(values, order, axis=1)
                known = ~np.isnan(values)
                if known.any():
                    feature = np.repeat(block, known.sum(axis=1))
                    yield cls(discrete, feature, order[known], values[known])

    def tally(self, level: Level) -> Tally:
        """Count the classes at each value of each feature in each node."""
        node = level.flow.node[self.piece]
        opens_group = changes(node) | changes(self.feature)
        opens_bin = opens_group | changes(self.value)
        first_cell = np.flatnonzero(opens_bin)
        n_cells = np.diff(first_cell, append=len(node))
        starts = np.flatnonzero(opens_group[first_cell])
        n_bins = len(first_cell)
        return Tally(
            level=level,
            feature=self.feature[first_cell[starts]],
            node=node[first_cell[starts]],
            starts=starts,
            lengths=np.diff(starts, append=n_bins),
            value=self.value[first_cell],
            n_cells=n_cells,
            piece=self.piece,
            sums=level.sums(self.piece, np.repeat(np.arange(n_bins), n_cells), n_bins),
        )

    def deal(self, first: Ints, copies: Ints, heir: Ints, branch: Ints) -> Self:
        """The cells of the next level.

        Piece ``i`` has ``copies[i]`` heirs, listed from ``first[i]`` on. The heir listed at ``j``
        is piece ``heir[j]`` of the next level and took ``branch[j]``. A stable sort by branch
        keeps each child's cells together and in order of value.
        """
        n = copies[self.piece]
        if n.max() > 1:
            source, listed = np.repeat(np.arange(len(n)), n), ranges(first[self.piece], n)
        else:
            source = np.flatnonzero(n)
            listed = first[self.piece[source]]
        order = np.argsort(branch[listed], kind="stable")
        source = source[order]
        return replace(
            self, feature=self.feature[source], piece=heir[listed[order]], value=self.value[source]
        )
