"""Type names and the rounding tolerance that the whole package shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[Any]
#: Whatever a reader may pass as a table or a column: a frame, a Series, an array or a list.
Data: TypeAlias = Any

#: Two scores of order one that differ by no more than this are equal but for rounding.
ROUNDING = 1e-12
