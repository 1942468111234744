"""The topics, the ways of spelling them, and the problem that belongs to a seed."""

from collections.abc import Callable

from slm.estimator import check_number, letters
from slm.problems import classifiers, pruning, splitting
from slm.problems.dice import Dice
from slm.problems.task import Task

MAX_SEED = 999_999_999

#: For each topic, the function that draws a problem, and the topic's other names.
TOPICS: dict[str, tuple[Callable[[Dice], Task | None], tuple[str, ...]]] = {
    "metrics": (
        classifiers.metrics,
        ("confusion matrix", "precision and recall", "f1", "混淆矩阵"),
    ),
    "perceptron": (classifiers.perceptron, ("感知机",)),
    "kd-tree": (classifiers.kd_tree, ("kd-tree search", "kd", "kd树")),
    "naive-bayes": (classifiers.naive_bayes, ("naïve bayes", "bayes", "朴素贝叶斯")),
    "information-gain": (
        splitting.information_gain,
        ("info gain", "gain", "gain ratio", "id3", "c4.5", "信息增益"),
    ),
    "cart": (splitting.cart, ("gini", "gini index", "基尼指数")),
    "pre-pruning": (pruning.pre_pruning, ("预剪枝",)),
    "penalised-loss": (pruning.penalised_loss, ("penalized loss", "loss")),
    "rep": (pruning.rep, ("reduced error",)),
    "pep": (pruning.pep, ("pessimistic error", "pessimistic")),
    "mep": (pruning.mep, ("minimum error",)),
    "ebp": (pruning.ebp, ("error-based",)),
    "ccp": (pruning.ccp, ("cost-complexity",)),
}


def topic_named(name: str) -> str:
    """The topic that a name stands for, whatever its case, spaces and hyphens.

    >>> topic_named("Naive_Bayes"), topic_named("reduced-error pruning")
    ('naive-bayes', 'rep')
    """
    for topic, (_, others) in TOPICS.items():
        if _key(name) in map(_key, (topic, *others)):
            return topic
    raise ValueError(f"There is no topic {name!r}. The topics are {', '.join(TOPICS)}.")


def _key(name: str) -> str:
    return letters(name).removesuffix("pruning")


def task_for(topic: str, seed: int) -> Task:
    """The first draw from the seed that makes a good problem."""
    check_number("seed", seed, 0, MAX_SEED, whole=True)
    draw, dice = TOPICS[topic][0], Dice(topic, seed)
    while (task := draw(dice)) is None:
        pass
    return task
