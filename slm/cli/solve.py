"""``slm solve``: a table in, its worked solution out."""

import argparse
import re
import shlex
import sys
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from slm.saving import check_destination, save
from slm.show.solution import METHOD_NAMES, Cautions
from slm.show.working import Working
from slm.solving import CLASSIFIERS, PRUNINGS, method_named, solve
from slm.tables.bundled import load, table_names
from slm.tables.further import read_like, typed_row
from slm.tables.numerals import typed_number
from slm.tables.reading import choose_columns, known_columns, read_table
from slm.tables.table import READING


def number(text: str) -> int | float:
    """A number. The parser shows this function's name when it refuses a value."""
    return typed_number(text)


def number_or_word(text: str) -> int | float | str:
    """A number if it is one; the method judges any word."""
    try:
        return number(text)
    except ValueError:
        return text


def numbers_or_word(text: str) -> list[int | float] | str:
    """Numbers parted by commas, or a single word."""
    return text if text.isalpha() else [number(part.strip()) for part in re.split("[,，]", text)]


# The parser shows this name when it refuses a value.
numbers_or_word.__name__ = "list of numbers"


_PLAIN = r"[\w.-]+"
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
_SWITCH = argparse.BooleanOptionalAction
#: By group and name: the type or action of each option, and its help.
OPTIONS: dict[str, dict[str, tuple[Any, str]]] = {
    "reading the table": {
        "target": (str, "the column to predict (default: the last)"),
        "drop": ("append", "columns to leave out, such as a row number; a,b or repeated"),
        "categorical": ("append", "columns whose numbers are mere names"),
        "missing": ("append", "a further spelling of a missing value, such as NA"),
        "encoding": (str, "the file's encoding, if it is misread"),
        "sep": (str, "the character between columns, if in doubt; 'tab' for a tab"),
        "decimal": (str, "the decimal mark, . or , if in doubt"),
        "header_row": (int, "the row that holds the column names, from 1"),
        "sheet": (str, "the sheet of a workbook"),
        "lang": (str, "en or zh, for a bundled table"),
    },
    "what to show": {
        "predict": ("append", "a row, as 'a,b' or 'x=a,z=b', or a file of rows; may be repeated"),
        "node": (str, "work this node of a tree alone, such as t3"),
        "decimals": (int, "the places to show"),
    },
    "what the columns mean": {
        "continuous": ("append", "id3, naive-bayes: columns of whole numbers that are quantities"),
        "positive": (str, "perceptron: the class that counts as +1"),
    },
    "trees": {
        "regression": (
            _SWITCH,
            "cart, knn: predict a quantity (default: if the target has decimals)",
        ),
        "max_depth": (int, "id3, c45, cart: the most tests on a path"),
        "min_samples_leaf": (number, "id3, c45, cart: the fewest rows in a branch"),
        "threshold": (number, "id3, c45: stop when the best score is below this"),
        "empty_branches": (_SWITCH, "id3, c45: a branch for every value, as in Zhou's book"),
        "gain_filter": (_SWITCH, "c45: only features of at least average gain compete"),
        "min_cases": (int, "j48: the rows that two branches must each have"),
    },
    "pruning": {
        "prune": (str, f"{', '.join(PRUNINGS)}; or none, for an unpruned j48"),
        "validation": (str, "a table of validation rows, or a share to hold out such as 0.3"),
        "alpha": (
            number_or_word,
            "loss, ccp: the price of a leaf; for ccp also validation, cv, 1se",
        ),
        "exact": (_SWITCH, "loss: find the true minimum"),
        "on_tie": (str, "rep: prune or keep"),
        "m": (number_or_word, "mep: the weight of the prior, or validation"),
        "priors": (numbers_or_word, "mep: uniform, training, or a probability for each class"),
        "confidence": (number, "ebp, j48: CF"),
        "limit": (str, "ebp: exact, c45 or j48"),
        "raising": (_SWITCH, "ebp, j48: subtree raising"),
        "slack": (number, "ebp: the errors by which the simpler choice may lose"),
        "cost": (str, "ccp: error, gini, entropy or squared_error"),
        "cv": (int, "ccp: the number of folds"),
        "random_state": (int, "the seed for held-out rows and folds"),
    },
    "other methods": {
        "smoothing": (number, "naive-bayes: λ; 0 is maximum likelihood (default: 1)"),
        "k": (int, "knn: the number of neighbours (default: 3)"),
        "p": (number, "knn: the order of the distance, or inf (default: 2)"),
        "ties": (str, "knn: nearest or first"),
        "eta": (number, "perceptron: the learning rate (default: 1)"),
        "dual": (_SWITCH, "perceptron: use the dual form"),
        "order": (numbers_or_word, "perceptron: the rows of the first updates, such as 1,3,3"),
        "max_updates": (int, "perceptron: when to give up"),
    },
}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def as_flags(message: str) -> str:
    """A message of the package, with its arguments named as the command line names them."""
    names = "|".join(["method", *(name for group in OPTIONS.values() for name in group)])

    def flag(match: re.Match[str]) -> str:
        if (value := match["quoted"]) is None:
            return _flag(match[1]) + " " * bool(match["next"])
        # Windows' prompt would take single quotes for part of the value, so they are kept rare.
        return f"{_flag(match[1])} {value if re.fullmatch(_PLAIN, value) else shlex.quote(value)}"

    message = re.sub(rf"^({names})(?:_fraction)?(?=,| must)", r"\1=", message)
    return re.sub(
        rf"(?<![\w'\"])({names})=(?:'(?P<quoted>[^']+)'|(?=(?P<next>\w)?))", flag, message
    )


def add_command(commands: Any) -> None:
    """Describe the command to the parser."""
    parser = commands.add_parser(
        "solve",
        help="work a method on a table",
        description="Work a method on a table, step by step.",
        usage="slm solve TABLE --method METHOD [-o FILE.html] [options]",
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "table",
        metavar="TABLE",
        help=f"a CSV, TSV or xlsx file; or one of {', '.join(table_names())}. Zhou's division of a "
        "watermelon table is watermelon:train and watermelon:validation",
    )
    parser.add_argument("--method", required=True, choices=CLASSIFIERS, type=method_named)
    parser.add_argument(
        "-o", "--output", metavar="FILE.html", help="write a page, and print nothing"
    )
    for title, options in OPTIONS.items():
        group = parser.add_argument_group(title)
        for name, (kind, text) in options.items():
            how = "action" if kind in ("append", _SWITCH) else "type"
            group.add_argument(_flag(name), help=text, **{how: kind})


def run(settings: dict[str, Any]) -> None:
    """Read, solve, and print or save."""
    source, output = settings.pop("table"), settings.pop("output", None)
    if output is not None and check_destination(output) == Path(source).resolve():
        raise ValueError("The page would overwrite the table. Give it another name.")
    reading = {
        name: settings.pop(name) for name in OPTIONS["reading the table"] if name in settings
    }
    lang, missing = reading.get("lang", "en"), reading.get("missing", [])
    with warnings.catch_warnings():
        # Its doubts are printed below, once it is known that no error is to be the only line.
        warnings.simplefilter("ignore")
        X, y = _table(source, reading)

    if "validation" in settings:
        settings["validation"] = _validation(settings["validation"], X, y, lang, missing)
    if "predict" in settings:
        settings["predict"] = [
            row for text in settings["predict"] for row in _queries(text, X, missing)
        ]
    blocks = solve(X, y, **settings).blocks
    cautions = [as_flags(text) for b in blocks if isinstance(b, Cautions) for text in b.texts]
    working = Working(*(Cautions(cautions) if isinstance(b, Cautions) else b for b in blocks))
    if output is None:
        print(working)
    else:
        save(working, output, f"{METHOD_NAMES[settings['method']]} on {Path(source).name}")
    for caution in cautions:
        print(f"slm: warning: {caution}", file=sys.stderr)


def _is_file(text: str) -> bool:
    try:
        return Path(text).expanduser().exists() and not Path(text).is_dir()
    except (OSError, RuntimeError):  # A typed row may be too long, or too odd, to be a file's name.
        return False


def _bundled(source: str, lang: str) -> pd.DataFrame:
    name, _, subset = source.partition(":")
    if Path(source).suffix.lower() in _TABLE_SUFFIXES:
        raise ValueError(f"There is no file {source!r}. The current folder is {Path.cwd()}.")
    if name not in table_names():
        raise ValueError(f"{source!r} is neither a file nor one of {', '.join(table_names())}.")
    return pd.concat(load(name, lang, subset or None), axis=1)


def _table(source: str, reading: dict[str, Any]) -> tuple[pd.DataFrame, pd.Series]:
    if _is_file(source):
        if "lang" in reading:
            raise ValueError("lang= is for bundled tables. A file is shown in its own language.")
        if reading.get("sep") in ("tab", r"\t"):
            reading["sep"] = "\t"
        return read_table(source, **reading)
    frame = _bundled(source, reading.pop("lang", "en"))
    features, target, dropped = choose_columns(
        frame, reading.pop("target", None), reading.pop("drop", [])
    )
    discrete = known_columns("categorical", reading.pop("categorical", []), frame)
    if reading:
        raise ValueError(f"{next(iter(reading))}= is for files, and {source} is a bundled table.")
    frame = frame.astype(dict.fromkeys(discrete, "category"))
    X = frame[features]
    X.attrs[READING] = {"dropped": dropped}
    return X, frame[target]


def _validation(text: str, X: pd.DataFrame, y: pd.Series, lang: str, missing: list[str]) -> Any:
    if not isinstance(share := number_or_word(text), str):
        return share
    like = X.assign(**{str(y.name): y})
    try:
        rows = read_like(text, like, missing) if _is_file(text) else _bundled(text, lang)
        known_columns("validation", like.columns, rows)
    except ValueError as error:
        raise ValueError(f"In the validation table: {error}") from None
    return rows[X.columns], rows[y.name]


def _queries(text: str, X: pd.DataFrame, missing: list[str]) -> list[Any]:
    if not _is_file(text) and Path(text).suffix.lower() not in _TABLE_SUFFIXES:
        return [typed_row(text, X)]
    try:
        return read_like(text, X, missing).to_dict("records")
    except ValueError as error:
        raise ValueError(f"In the rows to predict: {error}") from None
