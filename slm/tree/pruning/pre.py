"""Pre-pruning by validation error."""

import numpy as np

from slm.tables.table import Table
from slm.tree.pruning.base import Needs, Pruning
from slm.tree.pruning.held_out import NodeErrors
from slm.tree.pruning.result import PruningResult
from slm.tree.pruning.walks import top_down
from slm.tree.structure import Tree


class PrePruning(Pruning):
    """Keep a split only if, with its children as leaves, the validation error strictly falls.

    The validation rows never affect *which* split a node would make. So the tree is grown in
    full and then judged from the root down, which gives the same tree as stopping on the way.
    It has no parameters.

    Examples
    --------
    >>> import slm
    >>> X, y = slm.load("watermelon", subset="train")
    >>> tree = slm.ID3().fit(X[["navel", *X.columns.drop("navel")]], y).tree_
    >>> slm.PrePruning().prune(tree, *slm.load("watermelon", subset="validation")).tree
    Tree(n_leaves=3, n_nodes=4, depth=1)
    """

    _prunes_regression = True

    @property
    def needs(self) -> Needs:
        """Validation rows."""
        return "validation"

    def _prune(self, tree: Tree, rows: Table | None) -> PruningResult:
        assert rows is not None
        errors = NodeErrors.count(tree, rows)
        after_split = errors.stranded + np.bincount(
            tree.parent[1:], errors.as_leaf[1:], tree.n_nodes
        )
        verdicts = top_down(tree, errors.as_leaf, after_split, tree.n_children.astype(float))
        return self._result(tree, verdicts, rows)
