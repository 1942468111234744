"""What every model shares: reading its table, checking its parameters, and naming a class."""

import re
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, is_regressor
from sklearn.utils.validation import check_is_fitted, validate_data

from slm._types import Data, Floats, Labels
from slm.tables.schema import Categorical, Schema
from slm.tables.table import Table
from slm.ties import favour, first_heaviest


def check_number(
    name: str, value: Any, low: float = 0, high: float = np.inf, *, whole: bool = False
) -> None:
    """Refuse a parameter that is not a finite number from ``low`` to ``high``, both included."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high and value < np.inf):
        kind = "a whole number" if whole else "a finite number"
        limits = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {kind} {limits}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a parameter that is none of ``choices``."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def letters(name: str) -> str:
    """A typed name without its case, spaces and punctuation, for matching it to a choice."""
    return re.sub(r"[\W_]", "", str(name).lower())


class Model(BaseEstimator):
    """A scikit-learn estimator that keeps its encoded training rows in ``table_``."""

    table_: Table

    def _read(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        categorical: Categorical = "auto",
        *,
        discrete_integers: bool = False,
    ) -> Table:
        """Encode and keep the training rows."""
        schema = Schema.infer(X, categorical, discrete_integers=discrete_integers)
        table = Table.encode(schema, X, y, sample_weight, regression=is_regressor(self))
        self._check_values(table.values, schema)
        validate_data(self, X, skip_check_array=True)
        self.table_ = table
        if table.classes is not None:
            self.classes_ = np.sort(table.classes)
        return table

    def _encode(self, X: Data) -> Floats:
        """Encode new rows as the training rows were."""
        check_is_fitted(self)
        values = self.table_.schema.encode(X, type(self).__name__)
        self._check_values(values, self.table_.schema)
        return values

    def _check_values(self, values: Floats, schema: Schema) -> None:
        """Refuse cells that this model has no rule for. By default there are none."""


class NumericModel(Model):
    """A model that measures distances or angles, and so needs a number in every cell."""

    def _read_numbers(self, X: Data, y: Data) -> Table:
        """Encode and keep the training rows, with every column as a quantity."""
        return self._read(X, y, categorical=())

    def _check_values(self, values: Floats, schema: Schema) -> None:
        if np.isnan(values).any():
            row, column = np.argwhere(np.isnan(values))[0]
            raise ValueError(
                f"Column {schema.columns[column].name!r} is missing (NaN) at position {row}, but "
                f"{type(self).__name__} needs every value. Fill it in or drop the row."
            )


class ProbabilisticClassifier(ClassifierMixin, Model):
    """A classifier that gives each class a probability and predicts the largest."""

    def _proba(self, values: Floats) -> Floats:
        """The ``(rows, classes)`` probabilities, in the order of ``table_.classes``."""
        raise NotImplementedError

    def predict(self, X: Data) -> Labels:
        """The most probable class of each row; on a tie, the first declared."""
        winner = first_heaviest(self._proba(self._encode(X)))
        return np.asarray(self.table_.classes)[winner]

    def predict_proba(self, X: Data) -> Floats:
        """The probability of each class for each row, in the order of ``classes_``."""
        proba = self._proba(self._encode(X))
        return favour(proba, first_heaviest(proba))[:, np.argsort(np.asarray(self.table_.classes))]
