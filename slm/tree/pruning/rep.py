"""Reduced-error pruning."""

from typing import Literal

from slm.estimator import check_choice
from slm.tables.table import Table
from slm.tree.pruning.base import Needs, Pruning
from slm.tree.pruning.held_out import NodeErrors
from slm.tree.pruning.result import PruningResult
from slm.tree.pruning.walks import bottom_up
from slm.tree.structure import Tree


class REP(Pruning):
    """Reduced-error pruning (Quinlan 1987): bottom-up, by the errors on validation rows.

    A new leaf answers with the majority, or the mean, of its *training* rows.

    Parameters
    ----------
    on_tie : {"prune", "keep"}
        What to do when the leaf and the subtree make equally many errors. "prune" gives the
        smallest subtree of least validation error; "keep" is Zhou's strict rule.

    Examples
    --------
    >>> import slm
    >>> tree = slm.ID3().fit([["a"]] * 3 + [["b"]] * 2, list("PPPNN")).tree_
    >>> slm.REP().prune(tree, [["a"], ["b"], ["b"]], list("PPN")).decisions[0].pruned
    True
    """

    _prunes_regression = True

    def __init__(self, on_tie: Literal["prune", "keep"] = "prune") -> None:
        self.on_tie = on_tie

    @property
    def needs(self) -> Needs:
        """Validation rows."""
        return "validation"

    def _prune(self, tree: Tree, rows: Table | None) -> PruningResult:
        assert rows is not None
        check_choice("on_tie", self.on_tie, ["prune", "keep"])
        errors = NodeErrors.count(tree, rows)
        keep_ties = self.on_tie == "keep"
        verdicts = bottom_up(tree, errors.as_leaf, extra=errors.stranded, keep_ties=keep_ties)
        return self._result(tree, verdicts, rows)
