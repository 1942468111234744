"""The tree algorithms as scikit-learn estimators."""

from typing import ClassVar, Self

from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from slm._types import Data, Floats
from slm.estimator import Model, ProbabilisticClassifier, check_choice, check_number
from slm.tables.schema import Categorical
from slm.tree.grower import grow
from slm.tree.pruning.base import Pruning, PruningResult
from slm.tree.rules import Rule
from slm.tree.splits import SplitRule
from slm.tree.structure import Tree


class TreeModel(Model):
    """A model that grows a tree by its split rule and then, if asked, prunes it.

    Attributes
    ----------
    tree_ : Tree
        The tree that predicts.
    pruning_result_ : PruningResult or None
        How it was pruned, with the tree as first grown.
    """

    categorical: Categorical
    pruning: Pruning | None
    _discrete_integers: ClassVar[bool] = False

    def _rule(self) -> SplitRule:
        raise NotImplementedError

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Grow the tree on the rows ``X`` with targets ``y``, and prune it."""
        rule = self._rule()
        if not (self.pruning is None or isinstance(self.pruning, Pruning)):
            raise ValueError(
                f"pruning must be None or a method such as slm.LossPruning(alpha=1), "
                f"not {self.pruning!r}."
            )
        table = self._read(
            X, y, sample_weight, self.categorical, discrete_integers=self._discrete_integers
        )
        self.rule_ = rule
        self.tree_: Tree = grow(table, rule)
        self.pruning_result_: PruningResult | None = None
        if self.pruning is not None:
            self.pruning_result_ = self.pruning.prune(self.tree_)
            self.tree_ = self.pruning_result_.tree
        return self

    def rules(self) -> list[Rule]:
        """The fitted tree as if-then rules, one for each leaf."""
        check_is_fitted(self)
        return self.tree_.rules()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class TreeClassifier(ProbabilisticClassifier, TreeModel):
    """A tree whose leaves hold class proportions."""

    def _proba(self, values: Floats) -> Floats:
        return self.tree_.answer(values)


class _Multiway(TreeClassifier):
    """What ID3 and C4.5 share: entropy, and a branch for each value."""

    _by_ratio: ClassVar[bool]

    def __init__(
        self,
        threshold: float = 0.0,
        max_depth: int | None = None,
        empty_branches: bool = False,
        categorical: Categorical = "auto",
        pruning: Pruning | None = None,
    ) -> None:
        self.threshold = threshold
        self.max_depth = max_depth
        self.empty_branches = empty_branches
        self.categorical = categorical
        self.pruning = pruning

    def _rule(self) -> SplitRule:
        check_number("threshold", self.threshold)
        check_choice("empty_branches", self.empty_branches, [False, True])
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, whole=True)
        return SplitRule(
            by_ratio=self._by_ratio,
            threshold=float(self.threshold),
            max_depth=self.max_depth,
            empty_branches=self.empty_branches,
        )


class ID3(_Multiway):
    """A tree that tests the feature of largest information gain (algorithm 5.2).

    Equal gains go to the first column, and equal class counts to the first declared class.

    Parameters
    ----------
    threshold : float
        ``ε``: a node whose best gain is below it becomes a leaf.
    max_depth : int, optional
        The most tests on a path.
    empty_branches : bool
        Whether a value that no row of a node has still gets a branch, as in Zhou's book.
        Predictions are the same either way; the number of leaves is not.
    categorical : "auto" or list
        Every discrete column, by name or position. With "auto" only floats are continuous.
    pruning : pruning method, optional
        Applied to the grown tree.

    Examples
    --------
    >>> import slm
    >>> X, y = slm.load("loan")
    >>> model = ID3().fit(X, y)
    >>> model.tree_
    Tree(n_leaves=3, n_nodes=5, depth=2)
    >>> model.predict([["old", "yes", "no", "fair"]]).tolist()
    ['yes']
    """

    _by_ratio = False
    _discrete_integers = True


class C45(_Multiway):
    """A tree that tests the feature of largest gain ratio (algorithm 5.3).

    The parameters are those of :class:`ID3`, with two differences: ``threshold`` applies to the
    ratio, and with ``categorical="auto"`` integers are continuous.

    Examples
    --------
    >>> import slm
    >>> C45().fit(*slm.load("loan")).rules()[0].conditions
    (Condition(feature='house', relation='==', value='yes'),)
    """

    _by_ratio = True
