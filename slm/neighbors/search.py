"""One query through a kd-tree, a step at a time, as it is done by hand (algorithm 3.3)."""

import heapq
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from slm._types import Floats, Ints
from slm.neighbors.distance import blur, lp_distance, reach
from slm.neighbors.nodes import Node
from slm.neighbors.ranking import nearest


@dataclass(frozen=True)
class Step:
    """One move of a search.

    Attributes
    ----------
    action : {"descend", "measure", "cross", "skip"}
        Go down on the query's side of ``node``; measure its point; enter its other side; or
        leave that side out.
    node : Node
        Where the search stands.
    child : Node or None
        The subtree that is entered or left out.
    distance : float
        From the query to the node's point if that is measured, and otherwise to its plane.
    radius : float
        The k-th least distance so far, this step included. Infinite until k are measured.
    """

    action: Literal["descend", "measure", "cross", "skip"]
    node: Node
    child: Node | None
    distance: float
    radius: float


@dataclass(frozen=True, eq=False)
class Search:
    """The record of a search from ``root`` for the ``k`` points nearest to ``query``.

    Its ``steps`` lead to the answer, ``distances`` and ``indices``, at a cost of ``n_distances``.
    """

    query: Floats
    k: int
    p: float
    root: Node = field(repr=False)
    features: tuple[str, ...] = field(repr=False)
    steps: tuple[Step, ...] = field(repr=False)

    @property
    def n_distances(self) -> int:
        """How many points were measured. Brute force measures them all."""
        return sum(step.action == "measure" for step in self.steps)

    @property
    def distances(self) -> Floats:
        """The distances of the neighbours, nearest first."""
        return self.best(len(self.steps))[0]

    @property
    def indices(self) -> Ints:
        """The positions of the neighbours among the tree's points, nearest first."""
        return self.best(len(self.steps))[1]

    def best(self, n_steps: int, spare: int = 0) -> tuple[Floats, Ints]:
        """The distances and rows held after so many steps: ``k`` at most, and ``spare`` more."""
        measured = [step for step in self.steps[:n_steps] if step.action == "measure"]
        row = np.array([step.node.row for step in measured], dtype=np.intp)
        distance = np.array([step.distance for step in measured])
        if not measured:
            return distance, row
        held = min(self.k + spare, len(row))
        distances, rows = nearest(self.query[None], np.zeros_like(row), row, distance, held)
        return distances[0], rows[0]


def walk(root: Node, query: Floats, k: int, p: float) -> tuple[Step, ...]:
    """The steps of algorithm 3.3, for ``k`` neighbours."""
    steps: list[Step] = []
    least = [-np.inf] * k  # The k least distances, negated so that the largest tops the heap.
    blurred = blur(query)

    # The tree is balanced, so this goes no deeper than the logarithm of its size.
    def visit(node: Node) -> None:
        point = node.point
        offset = float(query[node.axis] - point[node.axis])
        near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
        if near is not None:
            steps.append(Step("descend", node, near, abs(offset), -least[0]))
            visit(near)
        distance = float(lp_distance(query, point, p))
        heapq.heappushpop(least, -distance)
        radius = -least[0]
        steps.append(Step("measure", node, None, distance, radius))
        if far is None:
            return
        # A ball that only touches the plane may still meet an equally near, earlier row there.
        crosses = abs(offset) <= radius or abs(offset) <= reach(radius, blurred)
        steps.append(Step("cross" if crosses else "skip", node, far, abs(offset), radius))
        if crosses:
            visit(far)

    visit(root)
    return tuple(steps)
