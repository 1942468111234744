"""Rows on their way down a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from slm._types import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Flow:
    """Pieces of rows: piece ``i`` is the part ``share[i]`` of row ``row[i]``, at ``node[i]``.

    A row is one whole piece until it meets a test of a value that it lacks.
    """

    row: Ints
    node: Ints
    share: Floats

    @classmethod
    def start(cls, n_rows: int) -> Self:
        """Every row, whole, at the root."""
        return cls(np.arange(n_rows), np.zeros(n_rows, dtype=np.intp), np.ones(n_rows))

    @classmethod
    def join(cls, flows: Sequence[Self]) -> Self:
        """Several flows as one."""
        return cls(
            np.concatenate([flow.row for flow in flows]),
            np.concatenate([flow.node for flow in flows]),
            np.concatenate([flow.share for flow in flows]),
        )

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, pieces: Ints | Bools) -> Self:
        at = np.flatnonzero(pieces) if pieces.dtype == bool else pieces
        return type(self)(self.row.take(at), self.node.take(at), self.share.take(at))


def binary_branch(cell: Floats, cut: Floats, discrete: Bools) -> Bools:
    """Whether each cell takes the second branch: above the cut, or not the one value."""
    return np.where(discrete, cell != cut, cell > cut) if discrete.any() else cell > cut
