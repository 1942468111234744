"""Regions of the plane as a few polygons, so that a picture of them is light."""

from collections.abc import Callable
from typing import Any

import numpy as np

from slm._types import Bools, Floats, Ints

#: The cells across and up of the first grid, and how many times they are halved at a border.
CELLS, HALVINGS = (64, 48), 2
#: How far, in the finest cells, an outline may stray when its corners are thinned out.
STRAY = 0.9


def survey(region: Callable[[Floats], Ints], low: Floats, high: Floats, seeds: Floats) -> Ints:
    """The ``region`` of each point of a fine grid from ``low`` to ``high``, indexed across, up.

    Only cells near a border or one of the ``seeds`` are looked into, so an island that holds no
    seed and no corner of the first grid can be missed.
    """
    from scipy.ndimage import maximum_filter, minimum_filter  # Slow to load, and rarely needed.

    grid = np.zeros(np.add(CELLS, 1), dtype=np.intp)
    unsure = np.ones(grid.shape, dtype=bool)
    for halving in range(HALVINGS + 1):
        if halving:
            unsure = maximum_filter(grid, 3) != minimum_filter(grid, 3)
            at = (seeds - low) / (high - low) * np.subtract(grid.shape, 1)
            at = at[((at >= 0) & (at < np.subtract(grid.shape, 1))).all(axis=1)]
            unsure[tuple(at.astype(np.intp).T)] = True
            grid, unsure = (a.repeat(2, 0).repeat(2, 1)[:-1, :-1] for a in (grid, unsure))
            unsure[::2, ::2] = False
        if unsure.any():
            shares = np.argwhere(unsure) / np.subtract(grid.shape, 1)
            grid[unsure] = region(low + shares * (high - low))
    return grid


def outline(inside: Bools, low: Floats, high: Floats) -> Any:
    """A Matplotlib path round the marked points of a grid, holes included."""
    from matplotlib.figure import Figure
    from matplotlib.path import Path

    # A region that meets the edge is closed well outside it, where its outline cannot be seen.
    margin = 4
    padded = np.pad(np.pad(inside, margin - 1, mode="edge"), 1)
    loops = Figure().add_axes((0, 0, 1, 1)).contour(padded.T.astype(float), [0.5]).allsegs[0]
    cell = (high - low) / np.subtract(inside.shape, 1)
    return Path.make_compound_path(
        *(Path(low + (_thin(np.asarray(loop)) - margin) * cell, closed=True) for loop in loops)
    )


def _thin(line: Floats) -> Floats:
    """Drop the corners that hardly bend a line, by the method of Douglas and Peucker."""
    keep = np.zeros(len(line), dtype=bool)
    half, last = len(line) // 2, len(line) - 1
    keep[[0, half, last]] = True
    stretches = [(0, half), (half, last)]
    while stretches:
        a, b = stretches.pop()
        (across, up), between = line[b] - line[a], line[a : b + 1] - line[a]
        areas = np.abs(across * between[:, 1] - up * between[:, 0])
        if areas.max() ** 2 > STRAY**2 * (across**2 + up**2):
            corner = a + int(areas.argmax())
            keep[corner] = True
            stretches += [(a, corner), (corner, b)]
    return line[keep]
