"""The kd-tree as one array, and its nodes as stretches of that array.

``order`` lists the rows so that every subtree is a stretch ``start:stop``. Its root is in the
middle, with the left subtree before it and the right one after, so no links are stored.
"""

from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from slm._types import Floats, Ints

Position = TypeVar("Position", int, Ints)


def middle(start: Position, stop: Position) -> Position:
    """The position of a stretch's median; of two, the upper."""
    return (start + stop) // 2


def arrange(points: Floats) -> Ints:
    """Build the balanced kd-tree (algorithm 3.2) a level at a time, and return its ``order``."""
    n, dimensions = points.shape
    order, start, stop = np.arange(n), np.array([0]), np.array([n])
    for depth in range(n.bit_length() - 1):
        column = np.ascontiguousarray(points[:, depth % dimensions])
        # The stretches of a level have at most two sizes, and those of one size make a rectangle.
        for size in {n >> depth, (n >> depth) - 1} - {1}:
            positions = start[stop - start == size, None] + np.arange(size)
            order[positions] = _about_median(order[positions], column)
        median = middle(start, stop)
        start, stop = np.c_[start, median + 1].ravel(), np.c_[median, stop].ravel()
    return order


def _about_median(rows: Ints, column: Floats) -> Ints:
    """Each line of ``rows`` with its median in the middle, the lesser before and the rest after."""
    half, line = middle(0, rows.shape[1]), np.arange(len(rows))[:, None]
    values = column[rows]
    moves = np.argpartition(values, half)
    median = values[line, moves[:, [half]]]
    if np.count_nonzero(values == median) > len(rows):
        # Rows level with the median go by their numbers, and the others stay clear of them.
        side = np.sign(values - median).astype(np.intp)
        moves = np.argpartition(rows + side * len(column), half)
    return rows.take(moves + line * rows.shape[1])


@dataclass(frozen=True)
class Node:
    """A node of a kd-tree: its ``row``, ``point``, ``axis`` and ``depth``, and its children."""

    _points: Floats = field(repr=False, compare=False)
    _order: Ints = field(repr=False, compare=False)
    _start: int
    _stop: int
    depth: int

    @property
    def row(self) -> int:
        """The position of the node's point among those given."""
        return int(self._order[middle(self._start, self._stop)])

    @property
    def point(self) -> Floats:
        """The coordinates of the node's point."""
        return self._points[self.row]

    @property
    def axis(self) -> int:
        """The coordinate that the node cuts, counted from 0."""
        return self.depth % self._points.shape[1]

    @property
    def rows(self) -> Ints:
        """The rows of the node and of all under it, in the order of its axis."""
        rows = np.sort(self._order[self._start : self._stop])
        return rows[np.argsort(self._points[rows, self.axis], kind="stable")]

    @property
    def left(self) -> "Node | None":
        """The child whose points come before the median, if there are any."""
        return self._child(self._start, middle(self._start, self._stop))

    @property
    def right(self) -> "Node | None":
        """The child whose points come after the median, if there are any."""
        return self._child(middle(self._start, self._stop) + 1, self._stop)

    def _child(self, start: int, stop: int) -> "Node | None":
        if start == stop:
            return None
        return Node(self._points, self._order, start, stop, self.depth + 1)

    def __len__(self) -> int:
        return self._stop - self._start

    def __repr__(self) -> str:
        return f"Node(row={self.row}, point={self.point.tolist()}, axis={self.axis})"
