import pytest

import slm


@pytest.fixture
def loan_tree():
    return slm.ID3().fit(*slm.load("loan")).tree_


@pytest.fixture
def figure_4_4():
    return slm.ID3(empty_branches=True).fit(*slm.load("watermelon")).tree_


@pytest.fixture
def figure_4_5():
    X, y = slm.load("watermelon", subset="train")
    return slm.ID3(empty_branches=True).fit(X[["navel", *X.columns.drop("navel")]], y).tree_


@pytest.fixture
def eighty_rows():
    return slm.Tree.from_counts([[[(44, 1), (2, 3)], [(4, 0), (0, 6)]], [(4, 1), (1, 14)]])
