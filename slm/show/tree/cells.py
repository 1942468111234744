"""A tree on two continuous features, drawn as the cells into which it cuts the plane."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from slm.show.charts import Chart
from slm.show.notation import plural
from slm.show.palette import GREY, colour
from slm.show.tree.drawing import MAX_NODES
from slm.tree.model import TreeModel


def partition(model: TreeModel, *, size: float = 6, **settings: Any) -> Chart:
    """The cells of a classification tree on two continuous features, under its training rows.

    A cell has the colour of its majority, the stronger the purer it is. ``size`` is that of a
    row's marker, and ``settings`` go to :class:`Chart`.

    Examples
    --------
    >>> import slm
    >>> partition(slm.ID3().fit(*slm.load("watermelon-numeric")))
    [Chart: The plane of density and sugar, cut into 5 cells, with the training rows]
    """
    check_is_fitted(model)
    tree, table = model.tree_, model.table_
    if tree.classes is None or table.schema.discrete.tolist() != [False, False]:
        raise ValueError("Only a classifier on exactly two continuous features has such a picture.")
    if max(tree.n_nodes, len(table)) > MAX_NODES:
        raise ValueError(f"At most {MAX_NODES} nodes and {MAX_NODES} rows can be drawn.")
    across, up = (column.name for column in table.schema.columns)
    cells = plural(tree.n_leaves, "cell")
    alt = f"The plane of {across} and {up}, cut into {cells}, with the training rows"
    chart = Chart(alt, across, up, **settings)
    chart.points(table.values, tree.classes[table.target], tree.classes, size)
    chart.ax.set(xlim=chart.ax.get_xlim(), ylim=chart.ax.get_ylim())

    bounds = np.empty((tree.n_nodes, 2, 2))  # By node, by feature: the low and the high edge.
    bounds[0] = chart.ax.get_xlim(), chart.ax.get_ylim()
    for node in range(1, tree.n_nodes):
        parent = tree.parent[node]
        bounds[node] = bounds[parent]
        bounds[node, tree.feature[parent], 1 - tree.branch[node]] = tree.cut[parent]
    for leaf in np.flatnonzero(tree.is_leaf):
        (left, right), (low, high) = bounds[leaf]
        tint = colour(tree.label[leaf]), round(0.3 * tree.value[leaf].max() ** 2, 2)
        corners = [left, right, right, left], [low, low, high, high]
        chart.ax.fill(*corners, facecolor=tint, edgecolor=GREY, linewidth=0.8)
    return chart
