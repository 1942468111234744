"""Compare slm.J48 with the trees that Weka grew on a folder of tables.

The folder holds `summary.json` and a subfolder for each table: see docs/checks.md.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import pandas as pd

import slm

MODES: dict[str, dict[str, Any]] = {
    "default": {},
    "noraise": {"raising": False},
    "unpruned": {"prune": False},
}


def read(path: Path, entry: dict[str, Any]) -> tuple[pd.DataFrame, pd.Series]:
    """The rows that have a class, with each nominal column's values in their declared order."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    for name in frame.columns:
        if values := entry["nominal"].get(name):
            if unknown := set(frame[name].dropna()) - set(values):
                raise ValueError(f"{path}: column {name!r} has undeclared values {sorted(unknown)}")
            frame[name] = pd.Categorical(frame[name], values)
        else:
            frame[name] = frame[name].astype(float)
    frame = frame.dropna(subset=entry["class_column"])
    return frame.drop(columns=entry["class_column"]), frame[entry["class_column"]]


def printed(tree: slm.Tree) -> list[str]:
    """The lines of a tree as Weka prints them, but with every number to six places."""
    lines = []
    for node in tree.preorder():
        line = ""
        if conditions := tree.conditions(node):
            last = conditions[-1]
            value = last.value if last.relation == "==" else f"{last.value:.6f}"
            line = f"{'|   ' * (len(conditions) - 1)}{last.feature} {last.relation} {value}"
        if tree.is_leaf[node]:
            errors = f"/{tree.errors[node]:.6f}" if tree.errors[node] > 1e-6 else ""
            line += f": {tree.prediction(node)} ({tree.weight[node]:.6f}{errors})"
        lines.append(line.replace(" == ", " = "))
    return [line for line in lines if line]


def same_line(ours: str, wekas: str) -> bool:
    """Whether two lines agree, but for Weka's rounding of weights and thresholds."""
    number = r"(?:(?<=<= )|(?<=> ))(-?[\d.]+(?:E-?\d+)?)|\(([\d.]+)(?:/([\d.]+))?\)$"
    a, b = re.split(number, ours), re.split(number, wekas)
    tolerances = [0, 1.5e-6, 0.0051, 0.0051]
    return len(a) == len(b) and all(
        x == y or bool(i % 4 and abs(float(x or 0) - float(y or 0)) <= tolerances[i % 4])
        for i, (x, y) in enumerate(zip(a, b, strict=True))
    )


def differences(folder: Path, entry: dict[str, Any], mode: str) -> list[str]:
    """How our tree for one table and mode differs from Weka's."""
    X, y = read(folder / "data.csv", entry)
    expected = entry["j48"][mode]
    options = dict(re.findall(r"-([CM]) (\S+)", expected.get("options", "")))
    model = slm.J48(float(options.get("C", 0.25)), int(options.get("M", 2)), **MODES[mode])
    tree = model.fit(X, y).tree_
    ours = {"leaves": tree.n_leaves, "size": tree.n_nodes, "errors": (model.predict(X) != y).sum()}
    found = [f"{key} {n}, Weka {expected[key]}" for key, n in ours.items() if n != expected[key]]
    if not found and (path := folder / f"j48-{mode}.txt").exists():
        wekas = [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
        pairs = zip(printed(tree), wekas, strict=False)
        found = [f"{a!r}, Weka {b!r}" for a, b in pairs if not same_line(a, b)][:1]
    return found


def main() -> int:
    """Compare every table in every mode that the folder has results for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not (folder / "summary.json").is_file():
        parser.error(f"{folder} has no summary.json")
    failures = []
    for name, entry in json.loads((folder / "summary.json").read_text(encoding="utf-8")).items():
        for mode in entry["j48"]:
            found = differences(folder / name, entry, mode)
            print(f"{name:20}{mode:10}{'; '.join(found) or 'as Weka'}", flush=True)
            failures.append(bool(found))
    print(f"{failures.count(False)} passed, {sum(failures)} failed")
    return int(any(failures) or not failures)


if __name__ == "__main__":
    sys.exit(main())
