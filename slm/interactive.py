"""A form that goes from a typed or uploaded table to its worked solution."""

import inspect
import re
from typing import Any

from slm.show.form import Form
from slm.show.working import Working
from slm.solving import solve
from slm.tables.files import Source
from slm.tables.further import typed_row
from slm.tables.numerals import typed_number
from slm.tables.reading import read_table


def solver() -> Form:
    """A form for Jupyter: upload or type a table, pick a method, and read the worked solution.

    Its "settings" field takes any other argument of :func:`read_table` or :func:`solve`, as in
    ``max_depth=2; missing=NA``. It needs a running kernel.

    Examples
    --------
    >>> import slm
    >>> slm.solver()
    Run this cell in Jupyter or Binder, and the form appears here.
    """
    return Form(_work)


def _work(
    file: Source,
    method: str,
    prune: str | None,
    target: str,
    drop: str,
    predict: str,
    settings: str,
) -> Working:
    reading: dict[str, Any] = {"target": target.strip() or None, "drop": drop.strip() or ()}
    solving: dict[str, Any] = {}
    # A semicolon straight after the sign is a value, as in sep=;
    for setting in filter(str.strip, re.split(r"(?<!=);", settings)):
        name, sign, value = (part.strip() for part in setting.partition("="))
        if not sign:
            raise ValueError(f"A setting is written name=value, but {name!r} has no value.")
        if name in inspect.signature(read_table).parameters and name != "header_row":
            reading[name] = value.strip("'\"")
        else:
            (reading if name == "header_row" else solving)[name] = _value(value.strip("'\""))
    X, y = read_table(file, **reading)
    rows = [typed_row(predict, X)] if predict.strip() else None
    return solve(X, y, method, prune=prune, predict=rows, **solving)


def _value(text: str) -> Any:
    if "," in text:
        return [_value(part.strip()) for part in text.strip("[]").split(",")]
    try:
        return typed_number(text)
    except ValueError:
        return {"true": True, "false": False, "none": None}.get(text.lower(), text)
