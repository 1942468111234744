"""What each node would cost on its training rows as a leaf: rows times impurity."""

from collections.abc import Callable

import numpy as np
from scipy.special import entr

from slm._types import Floats
from slm.tree.impurity import total_gini
from slm.tree.structure import Tree


def entropy_cost(tree: Tree) -> Floats:
    """``N_t H_t`` of each node, in bits."""
    shares = tree.counts / np.where(tree.weight > 0, tree.weight, 1)[:, None]
    return np.asarray(tree.weight * entr(shares).sum(axis=1) / np.log(2))


CLASSIFICATION_COSTS: dict[str, Callable[[Tree], Floats]] = {
    "error": lambda tree: tree.errors,
    "gini": lambda tree: np.maximum(total_gini(tree.counts.T), 0),
    "entropy": entropy_cost,
}
REGRESSION_COSTS: dict[str, Callable[[Tree], Floats]] = {
    "squared_error": lambda tree: tree.squared_error
}
