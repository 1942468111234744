"""The checks, applied to the book itself."""

import nbformat
import pytest

from tools.checks.contents import ROOT, contents_problems, notebooks
from tools.checks.prose import prose_problems
from tools.checks.stored import execution_problems, installs_by_name, output_problems

every_page = pytest.mark.parametrize("name", notebooks())


def read(name):
    return nbformat.read(ROOT / f"{name}.ipynb", as_version=4)


def fail_on(problems, name):
    if problems:
        pytest.fail("\n".join(f"{name}.ipynb, {problem}" for problem in problems), pytrace=False)


def test_the_contents_list_exactly_the_notebooks():
    assert contents_problems() == []


@every_page
def test_every_cell_was_executed_in_order(name):
    fail_on(execution_problems(read(name)), name)


@every_page
def test_stored_outputs_suit_any_machine(name):
    fail_on(output_problems(read(name)), name)


@every_page
def test_outputs_bear_out_the_prose(name):
    fail_on(prose_problems(read(name)), name)


@every_page
def test_no_page_installs_the_package_by_name(name):
    assert [cell.source for cell in read(name).cells if installs_by_name(cell.source)] == []
