"""What every problem consists of, and the margin that keeps it free of ties."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from slm.problems.answers import Answer


@dataclass(frozen=True, eq=False)
class Task:
    """The data that are ``given``, the model or result ``worked`` from them, and the answers."""

    given: dict[str, Any]
    worked: Any
    answers: dict[str, Answer]


def clear(gaps: ArrayLike, margin: float) -> bool:
    """Whether every gap is at least ``margin`` in size.

    A gap can equal the margin, and its last bits must not make two machines disagree.

    >>> clear([0.3 - 0.2, -0.5], 0.1), clear([0.09], 0.1)
    (True, False)
    """
    return bool((np.abs(gaps) >= margin - 1e-9).all())


def lead(scores: ArrayLike) -> float:
    """How far the largest score is ahead of the next; infinitely, if it is alone."""
    *_, second, first = -np.inf, *np.sort(scores)
    return float(first - second)
