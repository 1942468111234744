"""Problems on pruning. Each function draws one, or gives None if it would not do."""

from collections.abc import Callable
from typing import Any

import numpy as np

from slm.problems.answers import Answer, Entries, Nodes, Number, Whole
from slm.problems.dice import Dice
from slm.problems.stories import STORIES
from slm.problems.task import Task, clear, lead
from slm.problems.trees import random_tree, validation_rows
from slm.tree.pruning.base import Pruning
from slm.tree.pruning.ccp import CCP
from slm.tree.pruning.ebp import EBP
from slm.tree.pruning.held_out import NodeErrors
from slm.tree.pruning.loss import LossPruning
from slm.tree.pruning.mep import MEP
from slm.tree.pruning.path import replay_round
from slm.tree.pruning.pep import PEP
from slm.tree.pruning.pre import PrePruning
from slm.tree.pruning.rep import REP
from slm.tree.pruning.result import PruningResult
from slm.tree.structure import Tree

#: How far rounding to three places can move a number.
_HALF_UNIT = 0.0005
#: The answer for one side of an inequality, from its value and the training rows at the node.
Side = Callable[[float, float], Whole | Number]


def pre_pruning(dice: Dice) -> Task | None:
    """Splits to be tried on validation rows, from the root down."""
    return _by_validation(dice, PrePruning())


def rep(dice: Dice) -> Task | None:
    """Subtrees to be tried on validation rows, from the bottom up."""
    return _by_validation(dice, REP())


def penalised_loss(dice: Dice) -> Task | None:
    """A price at which algorithm 5.4 reaches the true minimum, so that there is one answer."""
    tree, method = _counts(dice), LossPruning(alpha=dice.between(2, 8) / 2)
    result = method.prune(tree)
    if LossPruning(method.alpha, exact=True).prune(tree).tree.n_leaves != result.tree.n_leaves:
        return None
    loss = _per_row(method.loss(result.tree), tree.weight[0])
    return _judged(result, 0.2, _per_row, {"alpha": method.alpha}, loss=loss)


def pep(dice: Dice) -> Task | None:
    """A tree of counts, for pessimistic error pruning."""
    return _judged(PEP().prune(_counts(dice)), 0.1, lambda x, _: Number(x, 2 * _HALF_UNIT), {})


def mep(dice: Dice) -> Task | None:
    """A tree of counts, for minimum error pruning by Laplace's rule."""
    return _judged(MEP().prune(_counts(dice)), 0.01, lambda x, _: Number(x, 4 * _HALF_UNIT), {})


def ebp(dice: Dice) -> Task | None:
    """A tree of counts, with a margin so wide that C4.5's slack of 0.1 would change nothing."""
    method = EBP()
    return _judged(method.prune(_counts(dice)), 0.15, _per_row, {"confidence": method.confidence})


def ccp(dice: Dice) -> Task | None:
    """Three rounds or more, each with one weakest link, and a price well inside an interval."""
    tree = _counts(dice)
    path = CCP().path(tree)
    if len(path.alphas) < 4 or path.n_leaves[0] < tree.n_leaves:
        return None
    rounds = [replay_round(path, k) for k in range(1, len(path.alphas))]
    if not clear([lead(-step.strength[~step.tree.is_leaf]) for step in rounds], 0.005):
        return None
    k = dice.between(1, len(rounds) - 1)
    prices = [n / 200 for n in range(100) if path.alphas[k] < n / 200 < path.alphas[k + 1]]
    prices = [alpha for alpha in prices if clear(path.alphas - alpha, 0.004)]
    if not prices:
        return None
    alpha, slack = dice.pick(prices), 3 * _HALF_UNIT
    result = CCP(alpha).prune(tree)
    answers: dict[str, Answer] = {
        f"g_t{tree.number[node]}": Number.rational(rounds[0].strength[node], slack)
        for node in np.flatnonzero(~tree.is_leaf)
    }
    answers["cuts"] = Entries.whole((s.tree.number[s.cut].item() for s in rounds), prefix="t")
    answers["alphas"] = Entries(tuple(Number.rational(x, slack) for x in path.alphas[1:]))
    answers["leaves"] = _leaves(result.tree)
    return Task({"tree": tree, "alpha": alpha}, result, answers)


def _counts(dice: Dice) -> Tree:
    return random_tree(dice, dice.pick(STORIES), tests=False)


def _per_row(value: float, rows: float) -> Number:
    """A cost that is rows times a rounded rate, and so multiplies the rounding."""
    return Number(value, (float(rows) + 2) * _HALF_UNIT)


def _leaves(tree: Tree) -> Nodes:
    return Nodes(tuple(tree.number[tree.is_leaf].tolist()))


def _by_validation(dice: Dice, method: Pruning) -> Task | None:
    story = dice.pick(STORIES)
    tree = random_tree(dice, story, tests=True)
    X, y = validation_rows(dice, story, tree, 12)
    result = method.prune(tree, X, y)
    assert result.validation is not None
    errors = Whole(round(NodeErrors.count(result.tree, result.validation).total(result.tree)))
    return _judged(result, 1, lambda x, _: Whole(round(x)), {"X": X, "y": y}, errors=errors)


def _judged(
    result: PruningResult, margin: float, side: Side, given: dict[str, Any], **more: Answer
) -> Task | None:
    """The task, if three nodes or more are judged, not all alike, and each by the ``margin``."""
    tree, verdicts = result.original, result.verdicts
    mixed = verdicts.pruned.any() and not verdicts.pruned.all()
    if len(verdicts.node) < 3 or not mixed:
        return None
    if not clear(verdicts.as_leaf - verdicts.as_subtree, margin):
        return None
    # Every inner node is asked about, or the questions would tell which are never judged.
    answers: dict[str, Answer] = {f"t{n}": Entries(()) for n in tree.number[~tree.is_leaf]}
    for node, decision in zip(verdicts.node, result.decisions, strict=True):
        sides = (side(x, tree.weight[node]) for x in (decision.as_leaf, decision.as_subtree))
        answers[f"t{decision.node}"] = Entries(tuple(sides))
    return Task(
        {"tree": tree, **given}, result, {**answers, "leaves": _leaves(result.tree), **more}
    )
