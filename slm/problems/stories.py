"""Small invented tables: the names of their columns, and rows to fill them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from slm.problems.dice import Dice

CLASSES = ("yes", "no")


@dataclass(frozen=True)
class Story:
    """A yes-or-no ``target``, discrete ``features`` of 3, 2 and 2 values, and a ``quantity``."""

    target: str
    features: dict[str, tuple[str, ...]]
    quantity: str


def _story(target: str, quantity: str, **features: str) -> Story:
    return Story(
        target, {name: tuple(values.split()) for name, values in features.items()}, quantity
    )


# The labels are drawn at random, so no feature should suggest which way it ought to point.
STORIES = (
    _story("cycle", "km", sky="clear hazy grey", wind="east west", route="park river"),
    _story("sprout", "depth", soil="sand loam clay", light="sun shade", water="daily weekly"),
    _story("ripe", "days", skin="green yellow red", shape="round long", size="small large"),
    _story("late", "stops", ride="bus tram train", time="am pm", line="north south"),
    _story("sold", "price", colour="blue white black", cloth="wool linen", fit="slim loose"),
)


def column(dice: Dice, values: Sequence[Any], n_rows: int, least: int = 2) -> list[Any]:
    """Cells in which each of the values occurs ``least`` times or more."""
    sure = [*values] * least
    return dice.shuffled([*sure, *(dice.pick(values) for _ in range(n_rows - len(sure)))])


def frame(story: Story, cells: Mapping[str, Sequence[Any]]) -> tuple[pd.DataFrame, pd.Series]:
    """The features and the labels, with their values declared in the story's order."""
    declared = {**story.features, story.target: CLASSES}
    X = pd.DataFrame(
        {
            name: pd.Categorical(values, declared[name]) if name in declared else values
            for name, values in cells.items()
        }
    )
    return X, X.pop(story.target)


def random_table(
    dice: Dice, story: Story, features: Mapping[str, Sequence[Any]], n_rows: int
) -> tuple[pd.DataFrame, pd.Series]:
    """Rows of some features, in any order of columns, with four or more of each class."""
    cells = {name: column(dice, features[name], n_rows) for name in dice.shuffled(features)}
    return frame(story, {**cells, story.target: column(dice, CLASSES, n_rows, 4)})
