"""The frame that the explanations of all pruning methods share."""

from collections.abc import Callable, Iterator
from functools import singledispatch
from typing import Any

from slm.estimator import check_number
from slm.show.dispatch import explain
from slm.show.inline import Inline, Strong
from slm.show.notation import decimal, plural
from slm.show.tree import words
from slm.show.working import Block, Paragraph, Working
from slm.ties import at_most
from slm.tree.pruning.base import Pruning, PruningResult

#: The most decisions that are written out.
MAX_DECISIONS = 20


@singledispatch
def method_blocks(method: Pruning, result: PruningResult, places: int) -> Iterator[Block]:
    """A method's own account of a result. Each method's module registers one."""
    raise TypeError(f"There is no explanation for {type(method).__name__}.")


@explain.register
def _explain_result(result: PruningResult, *, decimals: int = 3) -> Working:
    check_number("decimals", decimals, 0, 12, whole=True)
    before, after = (plural(t.n_leaves, "leaf", "leaves") for t in (result.original, result.tree))
    outcome = f"Nothing is pruned: the tree keeps its {before}."
    return Working(
        *method_blocks(result.method, result, decimals),
        outcome if before == after else f"The tree goes from {before} to {after}.",
    )


def decisions(result: PruningResult, places: int, sides: Callable[[int], Block]) -> Iterator[Block]:
    """For each node visited: its name, the two ``sides`` as the method works them, the verdict."""
    tree, verdicts = result.original, result.verdicts
    for node in verdicts.visited[:MAX_DECISIONS]:
        test = "" if tree.schema is None else f", which tests {words.feature(tree, node)}"
        leaves = plural(verdicts.n_leaves[node], "leaf", "leaves")
        yield Paragraph(
            Strong(f"{words.name(tree, node)} {words.counts(tree, node)}"),
            f"{test}, has {leaves} under it.",
        )
        yield sides(node)
        yield Paragraph(*_verdict(result, node, places))
    if len(verdicts.visited) > MAX_DECISIONS:
        yield Paragraph(
            f"Shortened: {MAX_DECISIONS} of {len(verdicts.visited)} decisions are shown. "
            "All are in the result's decisions."
        )


def _verdict(result: PruningResult, node: Any, places: int) -> Iterator[Inline]:
    leaf, subtree = result.verdicts.as_leaf[node], result.verdicts.as_subtree[node]
    tied = at_most(leaf, subtree) and at_most(subtree, leaf)
    # Sides that differ must not look equal, whatever the places asked for.
    while not tied and places < 12 and decimal(leaf, places) == decimal(subtree, places):
        places += 1
    relation = "=" if tied else "<" if leaf < subtree else ">"
    yield f"{decimal(leaf, places)} {relation} {decimal(subtree, places)}{', a tie' * bool(tied)}: "
    yield Strong("prune." if result.verdicts.pruned[node] else "keep.")
