"""What the grower saw at a node, worked out again from the training rows when someone asks."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from slm._types import Floats, Ints
from slm.tables.table import Table
from slm.tree.grower import score_node, split
from slm.tree.level import Level
from slm.tree.routing import Flow
from slm.tree.splits import Candidates, SplitRule
from slm.tree.structure import Tree


@dataclass(frozen=True, eq=False)
class Contest:
    """The features competing at one node. ``level`` holds the node's rows and no others."""

    node: int
    level: Level
    rule: SplitRule
    candidates: Candidates

    @property
    def winners(self) -> Ints:
        """The best feature, then any that tie with it."""
        return np.flatnonzero(self.rule.winners(self.candidates))

    def branches(self, feature: int) -> tuple[Ints, Level]:
        """The branches of a feature's split, holding the rows that have a value for it."""
        level = self.level
        known = ~np.isnan(level.table.values[level.flow.row, feature])
        cut: Floats = self.candidates.cut[feature]
        children = split(
            Level(level.table, level.flow[known], 1), np.array([feature]), cut, self.rule
        )
        return children.branch, children.level


def contests(tree: Tree, table: Table, rule: SplitRule, nodes: Ints) -> Iterator[Contest]:
    """Replay the choice at each of ``nodes``, from the root down."""
    for level, (flow, _) in zip(tree.levels, tree.descend(table.values), strict=False):
        for node in nodes[(level.start <= nodes) & (nodes < level.stop)]:
            here = flow[(flow.node == node) & (table.weights[flow.row] > 0)]
            alone = Level(table, Flow(here.row, np.zeros_like(here.node), here.share), 1)
            yield Contest(int(node), alone, rule, score_node(alone, rule))
        if level.stop > nodes.max(initial=0):
            return
