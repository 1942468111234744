"""The one grower: it splits all the nodes of a level at once."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from slm._types import Floats, Ints
from slm.tables.table import Table
from slm.tree.level import Level, SortedCells
from slm.tree.routing import Flow, binary_branch
from slm.tree.runs import ranges
from slm.tree.splits import Candidates, SplitRule
from slm.tree.structure import NONE, Stop, Tree


@dataclass(frozen=True, eq=False)
class Children:
    """The next level. Node ``i`` hangs from ``parent[i]``, a node of this one, by ``branch[i]``.

    Piece ``j`` of its flow comes from piece ``source[j]`` of this level's.
    """

    level: Level
    parent: Ints
    branch: Ints
    source: Ints


def grow(table: Table, rule: SplitRule) -> Tree:
    """Grow a tree on ``table``, choosing and stopping as ``rule`` says."""
    level = root_level(table)
    blocks = list(SortedCells.blocks(level))
    stop = rule.stop_early(level, depth=0)
    parent, branch, value = np.array([NONE]), np.array([0]), level.value
    layers: list[tuple[np.ndarray, ...]] = []
    n_above = 0
    while True:
        candidates = rule.candidates(level, blocks)
        feature, verdict = rule.choose(candidates)
        stop = np.where(stop == Stop.NO, verdict, stop)
        cut = np.where(stop == Stop.NO, candidates.cut[feature, np.arange(level.n_nodes)], np.nan)
        feature = np.where(stop == Stop.NO, feature, NONE)
        layers.append(
            (parent, branch, feature, cut, level.counts, value, level.squared_error, stop)
        )
        if (feature == NONE).all():
            break

        children = split(level, feature, cut, rule)
        parent, branch = children.parent + n_above, children.branch
        stop = rule.stop_early(children.level, depth=len(layers))
        is_empty = (stop == Stop.EMPTY)[:, None]
        value = np.where(is_empty, value[children.parent], children.level.value)
        blocks = _deal(blocks, len(level.flow), children, stop)
        n_above += level.n_nodes
        level = children.level

    parent, branch, feature, cut, counts, value, squared_error, stop = (
        np.concatenate(arrays) for arrays in zip(*layers, strict=True)
    )
    return Tree(
        table.schema,
        table.classes,
        rule.multiway,
        parent=parent,
        branch=branch,
        feature=feature,
        cut=cut,
        counts=counts,
        value=value,
        squared_error=squared_error,
        stop=stop,
        number=np.arange(len(parent)) + 1,
        target_name=table.target_name,
        regrow=partial(grow, rule=rule),
    )


def root_level(table: Table) -> Level:
    """The level of one node that holds every row with any weight."""
    return Level(table, Flow.start(len(table))[table.weights > 0], n_nodes=1)


def score_node(level: Level, rule: SplitRule) -> Candidates:
    """What each feature offers a level of one node."""
    return rule.candidates(level, SortedCells.blocks(level))


def split(level: Level, feature: Ints, cut: Floats, rule: SplitRule) -> Children:
    """Send the rows of each node that has a ``feature`` to that node's children."""
    table, flow = level.table, level.flow
    source = np.flatnonzero(feature[flow.node] != NONE)
    node = flow.node[source]
    cell = table.values[flow.row[source], feature[node]]
    known = ~np.isnan(cell)
    discrete = table.schema.discrete[feature[node]]
    taken = np.where(discrete & rule.multiway, cell, binary_branch(cell, cut[node], discrete))

    # A child is a (parent, branch) pair, packed into one integer so that it sorts and searches.
    n_branches = np.array(
        [len(c.categories) if c.categories and rule.multiway else 2 for c in table.schema.columns]
    )
    width = n_branches.max()
    wanted = node[known] * width + taken[known].astype(np.intp)
    if rule.empty_branches:
        splitting = np.flatnonzero(feature != NONE)
        keys = ranges(splitting * width, n_branches[feature[splitting]])
    else:
        keys = np.unique(wanted)
    parent, branch = np.divmod(keys, width)
    child = np.searchsorted(keys, wanted)

    lacking, source = source[~known], source[known]
    share = flow.share[source]
    if len(lacking):
        # A row that lacks the value goes to every child, in proportion to the rows that have it.
        weight = np.bincount(child, level.piece_weight[source], len(keys))
        proportion = weight / np.bincount(parent, weight)[parent]
        filled = np.flatnonzero(weight)
        n_filled = np.bincount(parent[filled], minlength=level.n_nodes)
        at = flow.node[lacking]
        spread = filled[ranges(np.searchsorted(parent[filled], at), n_filled[at])]
        lacking = np.repeat(lacking, n_filled[at])
        source, child = np.concatenate([source, lacking]), np.concatenate([child, spread])
        share = np.concatenate([share, flow.share[lacking] * proportion[spread]])
        order = np.argsort(source, kind="stable")
        source, child, share = source[order], child[order], share[order]
    below = Level(table, Flow(flow.row[source], child, share), len(keys))
    return Children(below, parent, branch, source)


def _deal(
    blocks: list[SortedCells], n_pieces: int, children: Children, stop: Ints
) -> list[SortedCells]:
    """Pass the sorted cells on to those children that may still split."""
    node = children.level.flow.node
    growing = np.flatnonzero(stop[node] == Stop.NO)
    copies = np.bincount(children.source[growing], minlength=n_pieces)
    first = np.cumsum(copies) - copies
    # NumPy sorts small integers by radix, in linear time.
    branch = children.branch[node[growing]].astype(np.min_scalar_type(children.branch.max()))
    dealt = (cells.deal(first, copies, growing, branch) for cells in blocks)
    return [cells for cells in dealt if len(cells.piece)]
