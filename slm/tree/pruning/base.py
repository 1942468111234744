"""What the pruning methods share: their interface, their result and the walk up the tree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.base import BaseEstimator, clone

from slm._types import Bools, Data, Floats, Ints
from slm.ties import at_most
from slm.tree.structure import Tree


@dataclass(frozen=True)
class Decision:
    """The two sides of a method's inequality at node ``t<node>``, and the verdict.

    ``n_leaves`` counts the leaves of the subtree as it stood when the node was visited.
    """

    node: int
    as_leaf: float
    as_subtree: float
    n_leaves: int
    pruned: bool


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The decisions as arrays over all the nodes; ``visited`` lists those judged, in order."""

    visited: Ints
    as_leaf: Floats
    as_subtree: Floats
    n_leaves: Ints
    pruned: Bools


@dataclass(frozen=True, eq=False)
class PruningResult:
    """The pruned ``tree``, with the ``original`` and the ``decisions`` that led from it."""

    method: "Pruning"
    original: Tree
    tree: Tree
    verdicts: Verdicts

    @cached_property
    def decisions(self) -> list[Decision]:
        """One record for each node that was judged, in the order of the visits."""
        v = self.verdicts
        return [
            Decision(
                int(self.original.number[node]),
                float(v.as_leaf[node]),
                float(v.as_subtree[node]),
                int(v.n_leaves[node]),
                bool(v.pruned[node]),
            )
            for node in v.visited
        ]

    def leaves_when_visited(self, node: int) -> list[int]:
        """The leaves that a node's subtree had when the node was judged, left to right."""
        earlier = self.verdicts.visited[: np.flatnonzero(self.verdicts.visited == node)[0]]
        ends = self.original.is_leaf.copy()
        ends[earlier] = self.verdicts.pruned[earlier]
        leaves, stack = [], [node]
        while stack:
            if ends[at := stack.pop()]:
                leaves.append(at)
            else:
                stack.extend(reversed(self.original.children(at)))
        return leaves

    def __repr__(self) -> str:
        return (
            f"PruningResult({self.method}: {self.original.n_leaves} → {self.tree.n_leaves} leaves)"
        )


class Pruning(BaseEstimator):
    """A pruning method. Its parameters can be searched, as in ``pruning__alpha``."""

    def prune(self, tree: Tree, X: Data = None, y: Data = None) -> PruningResult:
        """Prune a copy of ``tree``. Only the methods that need rows look at ``X`` and ``y``."""
        if not isinstance(tree, Tree):
            raise TypeError(
                f"prune takes a Tree, such as model.tree_, not a {type(tree).__name__}."
            )
        verdicts = self._judge(tree)
        return PruningResult(clone(self), tree, tree.collapse(verdicts.pruned), verdicts)

    def _judge(self, tree: Tree) -> Verdicts:
        raise NotImplementedError


def bottom_up(tree: Tree, as_leaf: Floats, *, only_above_leaves: bool = False) -> Verdicts:
    """From the deepest level up, make a leaf of each node that costs no more as one.

    A subtree costs the sum of ``as_leaf`` over the leaves that it has left. With
    ``only_above_leaves``, a node is judged only once all its children are leaves.
    """
    cost, as_subtree = as_leaf.copy(), as_leaf.copy()
    leaves_now, leaves_then = np.ones((2, tree.n_nodes), dtype=np.intp)
    pruned = np.zeros(tree.n_nodes, dtype=bool)
    visited = [np.array([], dtype=np.intp)]
    for depth in reversed(range(tree.depth)):
        level = tree.levels[depth]
        inner = ~tree.is_leaf[level]
        nodes = np.flatnonzero(inner) + level.start
        cost[nodes] = as_subtree[nodes] = tree.sum_children(cost, depth)[inner]
        leaves_now[nodes] = leaves_then[nodes] = tree.sum_children(leaves_now, depth)[inner]
        if only_above_leaves:
            nodes = nodes[leaves_now[nodes] == tree.n_children[nodes]]
        visited.append(nodes)
        cut = nodes[at_most(as_leaf[nodes], as_subtree[nodes])]
        pruned[cut], cost[cut], leaves_now[cut] = True, as_leaf[cut], 1
    return Verdicts(np.concatenate(visited), as_leaf, as_subtree, leaves_then, pruned)
