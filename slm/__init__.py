"""The algorithms of Li Hang's *Statistical Learning Methods*, chapters 1-5, with their working.

The public names are those of ``__all__`` here and in :mod:`slm.show`.
"""

from slm import show
from slm.metrics import confusion
from slm.naive_bayes import NaiveBayes
from slm.neighbors.estimators import KNNClassifier, KNNRegressor
from slm.neighbors.kdtree import KDTree
from slm.perceptron import Perceptron
from slm.show.checking import check
from slm.show.dispatch import draw, explain
from slm.show.sliding import slider
from slm.show.working import Working
from slm.tables.bundled import load
from slm.tree.estimators import C45, ID3
from slm.tree.gain import gain_ratio, information_gain
from slm.tree.impurity import entropy, gini
from slm.tree.pruning.loss import LossPruning
from slm.tree.structure import Tree

__all__ = [
    "C45",
    "ID3",
    "KDTree",
    "KNNClassifier",
    "KNNRegressor",
    "LossPruning",
    "NaiveBayes",
    "Perceptron",
    "Tree",
    "Working",
    "check",
    "confusion",
    "draw",
    "entropy",
    "explain",
    "gain_ratio",
    "gini",
    "information_gain",
    "load",
    "show",
    "slider",
]
