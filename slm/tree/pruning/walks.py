"""The two orders in which a pruning method can visit the nodes."""

import numpy as np

from slm._types import Bools, Floats
from slm.ties import at_most
from slm.tree.pruning.result import Verdicts
from slm.tree.structure import Tree


def bottom_up(
    tree: Tree,
    as_leaf: Floats,
    *,
    extra: Floats | None = None,
    slack: float = 0.0,
    keep_ties: bool = False,
    only_above_leaves: bool = False,
) -> Verdicts:
    """From the deepest level up, make a leaf of each node that costs at most ``slack`` more as one.

    A subtree costs the sum of ``as_leaf`` over the leaves that it has left, plus that of
    ``extra`` over its inner nodes. With ``only_above_leaves``, a node is judged only once all
    its children are leaves.
    """
    extra = np.zeros(tree.n_nodes) if extra is None else extra
    cost, as_subtree = as_leaf.copy(), as_leaf.copy()
    leaves_now, leaves_then = np.ones((2, tree.n_nodes), dtype=np.intp)
    pruned = np.zeros(tree.n_nodes, dtype=bool)
    visited = [np.array([], dtype=np.intp)]
    for depth in reversed(range(tree.depth)):
        level = tree.levels[depth]
        inner = ~tree.is_leaf[level]
        nodes = np.flatnonzero(inner) + level.start
        cost[nodes] = as_subtree[nodes] = tree.sum_children(cost, depth)[inner] + extra[nodes]
        leaves_now[nodes] = leaves_then[nodes] = tree.sum_children(leaves_now, depth)[inner]
        if only_above_leaves:
            nodes = nodes[leaves_now[nodes] == tree.n_children[nodes]]
        visited.append(nodes)
        leaf, subtree = as_leaf[nodes], as_subtree[nodes] + slack
        cut = nodes[~at_most(subtree, leaf) if keep_ties else at_most(leaf, subtree)]
        pruned[cut], cost[cut], leaves_now[cut] = True, as_leaf[cut], 1
    order = np.concatenate(visited)
    return Verdicts(order, as_leaf[order], as_subtree[order], leaves_then[order], pruned[order])


def top_down(tree: Tree, as_leaf: Floats, as_subtree: Floats, n_leaves: Floats) -> Verdicts:
    """From the root down, make a leaf of each node that costs no more as one.

    Nothing under a pruned node is visited, so both costs can be worked out in advance.
    """
    pruned: Bools = at_most(as_leaf, as_subtree) & ~tree.is_leaf
    order = np.flatnonzero(~tree.is_leaf & ~tree.below(pruned))
    sizes = n_leaves[order].astype(np.intp)
    return Verdicts(order, as_leaf[order], as_subtree[order], sizes, pruned[order])
