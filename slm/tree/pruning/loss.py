"""Pruning by penalised loss: Li Hang's algorithm 5.4."""

import numpy as np
from scipy.special import entr

from slm._types import Floats
from slm.estimator import check_choice, check_number
from slm.tree.pruning.base import Pruning, Verdicts, bottom_up
from slm.tree.structure import Tree


def entropy_cost(tree: Tree) -> Floats:
    """``N_t H_t`` of each node, in bits."""
    if tree.classes is None:
        raise ValueError("Entropy needs classes, but this is a regression tree.")
    return np.asarray(tree.weight * entr(tree.value).sum(axis=1) / np.log(2))


class LossPruning(Pruning):
    """Prune to lower the loss ``C_α(T) = Σ N_t H_t + α |T|`` (algorithm 5.4).

    Parameters
    ----------
    alpha : float
        The price of a leaf, in bits times rows.
    exact : bool
        False is the book's local rule: merge sibling *leaves* into their parent whenever the
        loss does not rise. It can stop short of the minimum. True weighs every node against the
        best pruning of its whole subtree, and gives the smallest tree of least loss.

    Examples
    --------
    >>> import slm
    >>> tree = slm.ID3().fit(*slm.load("loan")).tree_
    >>> LossPruning(alpha=7.5).prune(tree).tree.n_leaves
    3
    >>> LossPruning(alpha=7.5, exact=True).prune(tree).tree.n_leaves
    1
    """

    def __init__(self, alpha: float = 0.0, exact: bool = False) -> None:
        self.alpha = alpha
        self.exact = exact

    def loss(self, tree: Tree) -> float:
        """``C_α(T)``, the penalised loss of a tree."""
        return float(self._leaf_losses(tree)[tree.is_leaf].sum())

    def _leaf_losses(self, tree: Tree) -> Floats:
        check_number("alpha", self.alpha)
        return entropy_cost(tree) + float(self.alpha)

    def _judge(self, tree: Tree) -> Verdicts:
        check_choice("exact", self.exact, [False, True])
        return bottom_up(tree, self._leaf_losses(tree), only_above_leaves=not self.exact)
