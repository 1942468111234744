"""How a tree was grown, node by node."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from slm._types import Ints
from slm.estimator import check_number
from slm.show.dispatch import explain, explainer
from slm.show.inline import Inline, Math, Strong
from slm.show.notation import decimal, listing, plural, quantity, rounding_note
from slm.show.tree import words
from slm.show.tree.gains import contest_blocks
from slm.show.tree.paths import explain_row
from slm.show.working import Block, Bullets, Heading, Paragraph, Working
from slm.ties import heaviest
from slm.tree.model import TreeModel
from slm.tree.replay import Contest, contests
from slm.tree.structure import Stop, Tree

#: Past these numbers the working is shortened: nodes with every sum written out, nodes with
#: their table of gains, leaves with their reasons, and conditions in a node's title.
MAX_IN_FULL, MAX_CONTESTS, MAX_LEAVES, MAX_CONDITIONS = 6, 12, 30, 6


@explainer.register
def _explain_model(
    model: TreeModel, row: Any = None, *, node: int | str | None = None, decimals: int = 3
) -> Working:
    check_is_fitted(model)
    check_number("decimals", decimals, 0, 12, whole=True)
    if row is not None:
        if node is not None:
            raise ValueError("Give a row or a node, not both.")
        return explain_row(model.tree_, row, decimals=decimals)
    result = model.pruning_result_
    tree = model.tree_ if result is None else result.original
    if node is not None:
        number = str(node).removeprefix("t")
        if not (number.isdecimal() and 1 <= int(number) <= tree.n_nodes):
            raise ValueError(f"There is no node {node!r}. They run from t1 to t{tree.n_nodes}.")
        chosen = np.array([int(number) - 1])
        return Working(
            *_contests(model, tree, chosen, decimals),
            *_leaves(model, tree, chosen),
            rounding_note(decimals),
        )

    nodes = np.arange(tree.n_nodes)
    size = f"{plural(tree.n_leaves, 'leaf', 'leaves')} and depth {tree.depth}"
    method = type(model).__name__.replace("C45", "C4.5")
    return Working(
        Paragraph(
            f"{method} on {plural(len(model.table_), 'row')}. ",
            f"{words.key(tree)} At each node, ",
            Math("D"),
            f" is the rows that reach it. {rounding_note(decimals)}",
        ),
        *_kinds(tree),
        *_contests(model, tree, nodes, decimals),
        Heading("The leaves"),
        *_leaves(model, tree, nodes),
        Paragraph(f"The grown tree has {size}."),
        *([] if result is None else [Heading("Pruning"), explain(result, decimals=decimals)]),
    )


def _kinds(tree: Tree) -> Iterator[Block]:
    """Which columns were read as quantities, since a table may use 1, 2, 3 as mere names."""
    if names := [c.name for c in tree.require_schema().columns if not c.discrete]:
        yield Paragraph(
            f"Read as quantities, to be cut in two: {listing(names)}. If one holds mere codes, "
            "list all the discrete columns in categorical=."
        )


def _contests(model: TreeModel, tree: Tree, nodes: Ints, places: int) -> Iterator[Block]:
    """The calculation at each of ``nodes`` where features were compared."""
    nodes = nodes[np.isin(tree.stop[nodes], [Stop.NO, Stop.THRESHOLD])]
    replayed = contests(tree, model.table_, model.rule_, nodes[:MAX_CONTESTS])
    for i, contest in enumerate(replayed):
        if i == MAX_IN_FULL:
            yield Paragraph("Shortened: from here on, each node has only its table.")
        yield Heading(f"Node {_title(tree, contest.node)}")
        yield from contest_blocks(contest, places, in_full=i < MAX_IN_FULL)
        yield Paragraph(*_choice(tree, contest, places))
    if len(nodes) > MAX_CONTESTS:
        yield Paragraph(
            f"Shortened: {plural(len(nodes) - MAX_CONTESTS, 'more node')} left out. For any one, "
            f"ask by its number, as in explain(model, node={tree.number[nodes[MAX_CONTESTS]]})."
        )


def _title(tree: Tree, node: int) -> str:
    path = [words.condition(condition) for condition in tree.conditions(node)]
    if len(path) > MAX_CONDITIONS:
        path = ["…", *path[-MAX_CONDITIONS:]]
    return f"{words.name(tree, node)}, {', '.join(path) or 'all rows'}: {words.counts(tree, node)}"


def _choice(tree: Tree, contest: Contest, places: int) -> Iterator[Inline]:
    rule, columns = contest.rule, tree.require_schema().columns
    measure = "gain ratio" if rule.by_ratio else "gain"
    best = decimal(rule.scores(contest.candidates).max(), places)
    if tree.stop[contest.node] == Stop.THRESHOLD:
        yield f"The largest {measure}, {best}, is below the threshold {quantity(rule.threshold)}. "
        yield Strong("Stop.")
        return
    names = [columns[j].name for j in contest.winners]
    if len(names) > 1:
        yield f"A tie: {listing(names)} share the largest {measure}, {best}. "
        yield "The first column wins. "
    else:
        yield f"The largest {measure} is {best}. "
    yield Strong(f"Split on {names[0]}.")


def _leaves(model: TreeModel, tree: Tree, nodes: Ints) -> Iterator[Block]:
    """Why each leaf among ``nodes`` stopped, and what it says."""
    leaves = nodes[tree.is_leaf[nodes]]
    reasons = {
        Stop.PURE: "Its rows all agree",
        Stop.EMPTY: "No row reaches it",
        Stop.NO_SPLIT: "No feature is left that can part its rows",
        Stop.THRESHOLD: "No feature reaches the threshold",
        Stop.DEPTH: f"It is at the depth limit, {model.rule_.max_depth}",
        Stop.TOO_FEW: "It has too few rows to fill two branches",
        Stop.NO_GAIN: "No eligible feature gains anything",
        Stop.COLLAPSED: "The subtree grown here removed no training error and was collapsed",
        Stop.FRAGMENTS: "It holds only pieces of rows, one row's worth at most",
    }
    if len(leaves):
        yield Bullets(
            (f"{_title(tree, leaf)}. {reasons[Stop(tree.stop[leaf])]}, ", *_verdict(tree, leaf))
            for leaf in leaves[:MAX_LEAVES]
        )
    if len(leaves) > MAX_LEAVES:
        yield Paragraph(f"Shortened: {MAX_LEAVES} of {len(leaves)} leaves are listed.")


def _verdict(tree: Tree, leaf: int) -> tuple[Inline, ...]:
    label = Strong(words.prediction(tree, leaf))
    if tree.stop[leaf] == Stop.PURE:
        return "so it says ", label, "."
    if tree.stop[leaf] == Stop.EMPTY:
        return "so it says what its parent would, ", label, "."
    if heaviest(tree.value[leaf]).sum() > 1:
        return "and its classes tie, so it says the first of them, ", label, "."
    return f"so it says the {'mean' if tree.classes is None else 'majority'}, ", label, "."
