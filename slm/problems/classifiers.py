"""Problems on chapters 1 to 4. Each function draws one, or gives None if it would not do."""

import numpy as np

from slm.metrics import MEASURES, confusion
from slm.naive_bayes import NaiveBayes
from slm.neighbors.distance import lp_distance
from slm.neighbors.kdtree import KDTree
from slm.perceptron import Perceptron
from slm.problems.answers import Answer, Entries, Number, Whole, Word
from slm.problems.dice import Dice
from slm.problems.stories import CLASSES, STORIES, column, random_table
from slm.problems.task import Task, clear

_POSITIVE_AND_NEGATIVE = (("spam", "ham"), ("ill", "well"), ("faulty", "sound"), ("fake", "real"))


def metrics(dice: Dice) -> Task | None:
    """A confusion matrix with no empty cell, and four measures that cannot be confused."""
    labels = dice.pick(_POSITIVE_AND_NEGATIVE)
    true = column(dice, labels, 2 * dice.between(7, 10), 5)
    called = [label if dice.chance(0.3) else dice.pick(labels) for label in true]
    result = confusion(true, called, labels[0])
    counts = {name: getattr(result, name) for name in ("tp", "fp", "fn", "tn")}
    measures = {name: getattr(result, name) for name in MEASURES}
    if not all(counts.values()) or not clear(np.diff(sorted(measures.values())), 0.02):
        return None
    answers: dict[str, Answer] = {name: Whole(n) for name, n in counts.items()}
    # F1 may be worked from a rounded precision and recall.
    answers |= {name: Number.rational(x, 0.001 * (name == "f1")) for name, x in measures.items()}
    return Task({"y_true": true, "y_pred": called, "positive": labels[0]}, result, answers)


def perceptron(dice: Dice) -> Task | None:
    """Four separable points that take a few updates, and never lie on the line once it exists."""
    *X, row = points = [(dice.between(-3, 4), dice.between(-3, 4)) for _ in range(5)]
    hidden = dice.between(-3, 3), dice.between(-3, 3)
    y = np.where(np.dot(X, hidden) > dice.between(-4, 4), 1, -1).tolist()
    if len(set(points)) < len(points) or sum(y) != 0:
        return None
    model = Perceptron().fit(X, y)
    if not (4 <= model.n_updates_ <= 7 and np.count_nonzero(model.alpha_) >= 3):
        return None
    margins = [model.after(update + 1).margins for update in range(model.n_updates_)]
    if not (clear(margins, 1) and clear(model.decision_function([row]), 1)):
        return None
    answers = {
        "updates": Entries.whole(model.updates_, prefix="x"),
        "w": Entries.whole(model.coef_[0]),
        "b": Whole(round(model.intercept_[0])),
        "alpha": Entries.whole(model.alpha_),
        "prediction": Whole(int(model.predict([row])[0])),
    }
    return Task({"X": X, "y": y, "row": row}, model, answers)


def kd_tree(dice: Dice) -> Task | None:
    """Seven points, so that every median is plain, and a search that both crosses and skips."""
    across, up = (dice.shuffled(range(1, 13))[:8] for _ in range(2))
    *points, row = zip(across, up, strict=True)
    tree = KDTree(points)
    search = tree.search(row)
    planes = [step for step in search.steps if step.action in ("cross", "skip")]
    measured = [step.node for step in search.steps if step.action == "measure"]
    distances = np.sort(lp_distance(tree.points, search.query, 2))
    if not (
        {step.action for step in planes} == {"cross", "skip"}
        and measured[0].row != search.indices[0]
        and clear([step.distance - step.radius for step in planes], 0.05)
        and clear(np.diff(distances), 0.05)
    ):
        return None
    nodes = [tree.root]
    for node in nodes:
        nodes += filter(None, (node.left, node.right))
    answers = {
        "tree": Entries.whole(np.ravel([node.point for node in nodes]), width=2),
        "measured": Entries.whole(np.ravel([node.point for node in measured]), width=2),
        "nearest": Entries.whole(points[search.indices[0]]),
        "distance": Number(float(search.distances[0])),
    }
    return Task({"points": points, "row": row}, search, answers)


def naive_bayes(dice: Dice) -> Task | None:
    """Classes of unequal size, so that the prior counts, and a row that is in some doubt."""
    story = dice.pick(STORIES)
    X, y = random_table(dice, story, story.features, dice.between(9, 12))
    row = [dice.pick(story.features[name]) for name in X.columns]
    model = NaiveBayes(smoothing=1).fit(X, y)
    values = model.table_.schema.encode([row])
    prior = np.exp(model.estimates_.log_prior)
    joint = np.exp(model.estimates_.log_joint(values))[:, 0]
    posterior = np.exp(model.estimates_.log_posterior(values))[:, 0]
    if not (clear([*np.diff(prior), *joint, *np.diff(joint)], 0.01) and clear(posterior, 0.1)):
        return None
    answers = {
        "prior": Number.rational(prior[0]),
        **{f"joint_{c}": Number.rational(p, 0.0005) for c, p in zip(CLASSES, joint, strict=True)},
        "posterior": Number.rational(posterior[0], 0.003),
        "prediction": Word(CLASSES[joint.argmax()], CLASSES),
    }
    return Task({"X": X, "y": y, "row": row, "smoothing": model.smoothing}, model, answers)
