"""The browser checks themselves, on a page that has one fault of each kind."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.browser.faults import maths_faults, sideways_scrolling, watch
from tools.browser import PHONE, read, serve

PROSE = r"""# Faults

Sound: $\frac{9}{15}$, from \$5 to \$6.

Refused: $x^1^2$. Unknown: $\entropy(D)$. Unclosed: $\left{ x \right.$

<div style="width: 600px">Too wide</div>

<script>console.error("planted")</script>
"""
# The book, unlike JupyterLab, does not read dollars in an output as maths.
DOLLARS = "from IPython.display import HTML\nHTML('<p>$x^2$</p>')"


@pytest.fixture(scope="module")
def folder(build_book):
    process, built = build_book(new_markdown_cell(PROSE), new_code_cell(DOLLARS))
    assert process.returncode == 0, process.stderr
    return built


@pytest.fixture(scope="module")
def site(folder):
    with serve(folder) as address:
        yield address


def test_broken_unknown_and_raw_maths_are_found(page, site):
    read(page, f"{site}chapters/page.html")
    broken, unknown, unclosed, dollars = maths_faults(page.locator("body"))
    assert broken.startswith("broken maths: Double exponent")
    assert unknown == r"unknown command: \entropy"
    assert unclosed.startswith(r"raw maths: \(\left{ x \right.")
    assert dollars.startswith("raw maths: $x^2$")


def test_a_box_wider_than_a_phone_is_found(page, site):
    read(page, f"{site}chapters/page.html")
    assert sideways_scrolling(page) == []
    page.set_viewport_size(PHONE)
    assert sideways_scrolling(page) != []


def test_console_errors_and_outside_requests_are_found(page, site, folder):
    faults = watch(page, site)
    read(page, f"{site}chapters/page.html")
    with serve(folder) as elsewhere:
        page.evaluate("url => fetch(url).catch(() => null)", elsewhere)
    assert any(fault.startswith("console error: planted") for fault in faults)
    assert f"request leaves the site: {elsewhere}" in faults
