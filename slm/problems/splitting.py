"""Problems on the choice of a split. Each function draws one, or gives None if it would not do."""

import numpy as np

from slm._types import Floats
from slm.problems.answers import Answer, Number, Word
from slm.problems.dice import Dice
from slm.problems.stories import STORIES, random_table
from slm.problems.task import Task, clear, lead
from slm.tree.cart import CARTClassifier
from slm.tree.id3 import C45
from slm.tree.impurity import entropy, gini
from slm.tree.model import TreeModel
from slm.tree.replay import Contest, contests

#: What a gain, a ratio or a Gini index can lose when every step is rounded to three places.
_SLACK = 0.002
#: The least lead of a winner over the next.
_MARGIN = 0.02


def information_gain(dice: Dice) -> Task | None:
    """Three features that all gain something, with a clear winner by gain and one by ratio."""
    story = dice.pick(STORIES)
    X, y = random_table(dice, story, story.features, dice.between(9, 12))
    model = C45(max_depth=1).fit(X, y)
    found, names = _root(model).candidates, tuple(X.columns)
    gains, ratios = found.gain[:, 0], found.ratio[:, 0]
    if not (_ranked(gains) and _ranked(ratios) and _labelled(model)):
        return None
    answers: dict[str, Answer] = {"entropy": Number(entropy(y), _SLACK)}
    for measure, scores in (("gain", gains), ("ratio", ratios)):
        for name, score in zip(names, scores, strict=True):
            answers[f"{measure}_{name}"] = Number(float(score), _SLACK)
        answers[f"best_{measure}"] = Word(names[scores.argmax()], names)
    return Task({"X": X, "y": y}, model, answers)


def cart(dice: Dice) -> Task | None:
    """A feature of three values, one of two and a quantity, each with a clear best test."""
    story = dice.pick(STORIES)
    three, *others = story.features
    features = {name: story.features[name] for name in (three, dice.pick(others))}
    amounts = dice.shuffled(range(1, 10))[:4]
    X, y = random_table(dice, story, {**features, story.quantity: amounts}, dice.between(9, 11))
    model = CARTClassifier(max_depth=1).fit(X, y)
    contest, names = _root(model), tuple(X.columns)
    before, gains = gini(y), contest.candidates.gain[:, 0]
    # A perfect split can be seen without any sums.
    if not (_ranked(gains) and _labelled(model) and clear(before - gains, _MARGIN)):
        return None
    trials = {name: contest.trials(j) for j, name in enumerate(names)}
    if not clear([lead(tried.gain) for tried in trials.values()], _MARGIN / 2):
        return None

    answers: dict[str, Answer] = {"gini": Number.rational(before, _SLACK)}
    for (name, tried), gain in zip(trials.items(), gains, strict=True):
        if name == three:
            answers[f"value_{name}"] = Word(features[name][tried.best], features[name])
        elif name == story.quantity:
            answers[f"cut_{name}"] = Number(float(tried.cut[tried.best]))
        answers[f"gini_{name}"] = Number.rational(before - gain, _SLACK)
    answers["best"] = Word(names[gains.argmax()], names)
    return Task({"X": X, "y": y}, model, answers)


def _root(model: TreeModel) -> Contest:
    return next(contests(model.tree_, model.table_, model.rule_, np.array([0])))


def _ranked(scores: Floats) -> bool:
    """Whether the scores differ from 0 and from each other, and the best has a clear lead."""
    return clear(np.diff([0, *np.sort(scores)]), _MARGIN / 4) and clear(lead(scores), _MARGIN)


def _labelled(model: TreeModel) -> bool:
    """Whether every leaf has a majority, so that no tie shows even in the drawing."""
    tree = model.tree_
    return clear(np.diff(tree.counts[tree.is_leaf]), 1)
