"""From a table and the name of a method to a worked solution."""

import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd

from slm._types import Data
from slm.estimator import Model, check_choice
from slm.naive_bayes import NaiveBayes
from slm.neighbors.estimators import KNNClassifier, KNNRegressor
from slm.perceptron import Perceptron
from slm.show.solution import solution
from slm.show.working import Working
from slm.tables.table import as_column
from slm.tree.cart import CARTClassifier, CARTRegressor
from slm.tree.id3 import C45, ID3
from slm.tree.j48 import J48
from slm.tree.model import TextbookTree, TreeModel
from slm.tree.pruning.base import Pruning
from slm.tree.pruning.ccp import CCP
from slm.tree.pruning.ebp import EBP
from slm.tree.pruning.loss import LossPruning
from slm.tree.pruning.mep import MEP
from slm.tree.pruning.pep import PEP
from slm.tree.pruning.pre import PrePruning
from slm.tree.pruning.rep import REP

CLASSIFIERS: dict[str, type[Model]] = {
    "id3": ID3,
    "c45": C45,
    "cart": CARTClassifier,
    "j48": J48,
    "naive-bayes": NaiveBayes,
    "knn": KNNClassifier,
    "perceptron": Perceptron,
}
REGRESSORS: dict[str, type[Model]] = {"cart": CARTRegressor, "knn": KNNRegressor}
PRUNINGS: dict[str, type[Pruning]] = {
    "pre": PrePruning,
    "loss": LossPruning,
    "rep": REP,
    "pep": PEP,
    "mep": MEP,
    "ebp": EBP,
    "ccp": CCP,
}
#: The most rows whose predictions are worked.
MAX_PREDICTIONS = 50


def solve(
    X: Data,
    y: Data,
    method: str,
    *,
    prune: str | None = None,
    validation: float | tuple[Data, Data] | None = None,
    predict: Data = None,
    regression: bool | None = None,
    node: int | str | None = None,
    decimals: int | None = None,
    **parameters: Any,
) -> Working:
    """The whole worked solution for a table, as the command ``slm solve`` prints it.

    Parameters
    ----------
    X, y : table and target
        As :func:`read_table` or :func:`load` gives them.
    method : {"id3", "c45", "cart", "j48", "naive-bayes", "knn", "perceptron"}
        The model to fit.
    prune : {"pre", "loss", "rep", "pep", "mep", "ebp", "ccp", "none"}, optional
        How to prune a tree. J48 prunes in its own way, unless this is "none".
    validation : float or (X, y), optional
        For pruning that needs validation rows: the share to hold out, or the rows.
    predict : DataFrame or list of rows, optional
        Up to 50 rows whose predictions are to be worked too.
    regression : bool, optional
        Whether CART or kNN is to predict a quantity. By default it is if ``y`` holds floats.
    node : int or str, optional
        Work this node of a tree alone.
    decimals : int, optional
        The places to show.
    **parameters
        Those of the model or the pruning method, such as ``max_depth=2`` or ``alpha=1``.

    Returns
    -------
    Working
        How the columns were read, the calculation, and any drawing and predictions.

    Examples
    --------
    >>> import slm
    >>> X, y = slm.load("bayes-example")
    >>> working = slm.solve(X, y, "naive-bayes", smoothing=0, predict=[[2, "S"]])
    >>> "1/45" in str(working)
    True
    """
    model = _model(method, as_column(y, "y").dtype.kind == "f", regression)
    pruning = _prune_by(model, method, prune)
    _set_parameters(model, pruning, method, parameters)
    rows = _rows(predict)
    if node is not None and not isinstance(model, TreeModel):
        raise ValueError(f"node= is for trees, and {method} makes none.")
    options = {k: v for k, v in {"node": node, "decimals": decimals}.items() if v is not None}
    held_out = _validate_by(model, pruning, validation)
    # A caution belongs in the solution, which may be read on paper, far from any terminal.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        model.fit(X, y, **held_out)
    table = model.table_
    in_use = {table.target_name, *(column.name for column in table.schema.columns)}
    cautions = [
        text for name, text in (table.reading or {}).get("doubts", {}).items() if name in in_use
    ]
    cautions += [str(w.message) for w in caught if issubclass(w.category, UserWarning)]
    return solution(model, method, rows, cautions, **options)


def _model(method: str, floats: bool, regression: bool | None) -> Model:
    check_choice("method", method, CLASSIFIERS)
    if regression and method not in REGRESSORS:
        raise ValueError(
            f"{method} predicts classes. For a quantity, use {' or '.join(REGRESSORS)}."
        )
    if regression is None:
        regression = floats and method in REGRESSORS
    return (REGRESSORS if regression else CLASSIFIERS)[method]()


def _prune_by(model: Model, method: str, prune: str | None) -> Pruning | None:
    check_choice("prune", prune, [None, "none", *PRUNINGS])
    if isinstance(model, J48) and prune in ("none", "ebp"):
        model.set_params(prune=prune == "ebp")
    elif prune not in (None, "none"):
        if not isinstance(model, TextbookTree):
            raise ValueError(f"prune={prune!r} is for id3, c45 and cart, not for {method}.")
        model.pruning = PRUNINGS[str(prune)]()
        return model.pruning
    return None


def _set_parameters(
    model: Model, pruning: Pruning | None, method: str, parameters: dict[str, Any]
) -> None:
    owners: list[Model | Pruning] = [model] if pruning is None else [model, pruning]
    for name, value in parameters.items():
        takers = [owner for owner in owners if name in owner.get_params(deep=False)]
        if not takers:
            kinds = [
                f"prune={key!r}" for key, kind in PRUNINGS.items() if name in kind().get_params()
            ]
            hint = f" It goes with {' or '.join(kinds)}." if kinds else ""
            raise ValueError(f"{name}= does not apply to {method} as set up here.{hint}")
        for owner in takers:
            owner.set_params(**{name: value})


def _validate_by(model: Model, pruning: Pruning | None, validation: Any) -> dict[str, Data]:
    """Arrange for validation rows, and return what ``fit`` must be given."""
    needed = pruning is not None and pruning.needs == "validation"
    if needed and validation is None:
        raise ValueError(
            "This pruning needs validation rows. Give a table or a share as validation=."
        )
    if validation is None:
        return {}
    if not needed:
        raise ValueError(
            "validation= would go unused. It is for pre-pruning and REP, and for MEP or CCP when "
            "m or alpha is 'validation'."
        )
    if isinstance(validation, tuple):
        return dict(zip(("X_val", "y_val"), validation, strict=True))
    model.set_params(validation_fraction=validation)
    return {}


def _rows(predict: Data) -> Sequence[Any]:
    if predict is None:
        return []
    if isinstance(predict, dict | pd.Series):
        return [predict]
    if len(predict) > MAX_PREDICTIONS:
        raise ValueError(f"At most {MAX_PREDICTIONS} predictions are worked, not {len(predict)}.")
    if isinstance(predict, pd.DataFrame):
        return [predict.iloc[[i]] for i in range(len(predict))]
    return list(predict)
