"""The names and phrases for the parts of a tree."""

from slm.show import notation
from slm.show.tree import weights
from slm.tree.rules import Condition
from slm.tree.structure import Tree

#: With more classes than this, a node shows its rows and errors, and not every count.
MAX_CLASSES = 6

_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">": ">"}


def name(tree: Tree, node: int) -> str:
    """A node's name, such as t3."""
    return f"t{tree.number[node]}"


def outcome(condition: Condition) -> str:
    """A condition without its feature, such as "≤ 0.3815"."""
    continuous = condition.relation in ("<=", ">")
    value = notation.cut_point(condition.value) if continuous else condition.value
    return f"{_RELATIONS[condition.relation]} {value}"


def condition(condition: Condition) -> str:
    """A condition, such as "house = no"."""
    return f"{condition.feature} {outcome(condition)}"


def feature(tree: Tree, node: int) -> str:
    """The feature that a node tests."""
    return tree.require_schema().columns[tree.feature[node]].name


def prediction(tree: Tree, node: int) -> str:
    """What a node says as a leaf."""
    value = tree.prediction(node)
    return estimate(value) if tree.classes is None else str(value)


def estimate(value: float) -> str:
    """A mean, to three places or, if it is small, three figures."""
    return notation.short(value) if abs(value) >= 0.1 else notation.quantity(float(f"{value:.3g}"))


def counts(tree: Tree, node: int) -> str:
    """A node's training rows."""
    if tree.classes is None:
        return weights.rows(tree.weight[node])
    if len(tree.classes) > MAX_CLASSES:
        return weights.counts([tree.weight[node], tree.errors[node]])
    return weights.counts(tree.counts[node])


def classes(tree: Tree) -> str:
    """What the entries of :func:`counts` stand for."""
    if tree.classes is None:
        return ""
    if len(tree.classes) > MAX_CLASSES:
        return "(rows, errors)"
    return f"({', '.join(map(str, tree.classes))})"


def key(tree: Tree) -> str:
    """A sentence that says how to read the counts."""
    if tree.classes is None:
        return f"A leaf gives the mean {tree.target_name} of its rows."
    if len(tree.classes) > MAX_CLASSES:
        return f"Counts are {classes(tree)}."
    subject = "class" if tree.schema is None else tree.target_name
    pieces = " A fraction is part of a row, shared out or weighted." * bool((tree.counts % 1).any())
    return f"Counts are rows with {subject} = {classes(tree)}.{pieces}"
