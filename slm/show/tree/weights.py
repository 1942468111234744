"""Weights of rows in a calculation, where a small one must not be rounded to nothing."""

import math
from collections.abc import Iterable

from slm.show.notation import short


def amount(weight: float, places: int = 3) -> str:
    """A weight to ``places`` places or, if it is small, as many figures.

    >>> amount(7 / 15), amount(1 / 3000)
    ('0.467', '0.000333')
    """
    if weight == 0 or weight >= 0.1:
        return short(weight, places)
    return short(weight, places - 1 - math.floor(math.log10(weight)))


def over(part: float, whole: float) -> str:
    """A share of weights in TeX, not reduced."""
    return rf"\frac{{{amount(part)}}}{{{amount(whole)}}}"


def counts(weights: Iterable[float]) -> str:
    """Class weights in brackets."""
    return f"({', '.join(amount(weight, 2) for weight in weights)})"


def rows(weight: float) -> str:
    """A weight with its noun."""
    return f"{amount(weight, 2)} row{'s' * (amount(weight, 2) != '1')}"
