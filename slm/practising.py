"""A fresh problem for pencil and paper."""

from slm.problems.topics import task_for, topic_named
from slm.show.problems.problem import Problem


def practice(topic: str, seed: int = 1) -> Problem:
    """A problem small enough to work by hand, with its solution and a way to check an answer.

    No decision in it is a tie, or so close that arithmetic to three places could reverse it.

    Parameters
    ----------
    topic : str
        One of metrics, perceptron, kd-tree, naive-bayes, information-gain, cart, pre-pruning,
        penalised-loss, rep, pep, mep, ebp and ccp. Case, spaces and hyphens make no difference.
    seed : int
        Which problem, from 0 to 999,999,999. A seed gives the same one on every machine.

    Returns
    -------
    Problem
        It displays as its statement, and has ``check``, ``solution`` and ``answers``.

    Examples
    --------
    >>> import slm
    >>> problem = slm.practice("Naive Bayes", seed=1)
    >>> print(problem)  # doctest: +ELLIPSIS
    Naive Bayes (naive-bayes, seed 1)
    ...
    >>> marks = problem.check(prior="4/7", prediction="yes")
    >>> marks.right, marks.wrong
    (['prior'], ['prediction'])
    """
    topic = topic_named(topic)
    task = task_for(topic, seed)
    return Problem(topic, int(seed), task)
