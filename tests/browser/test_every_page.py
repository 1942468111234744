"""Each page of the built book, with its solutions unfolded."""

import pytest

from tests.browser.faults import maths_faults, sideways_scrolling, watch
from tools.browser import PHONE, read
from tools.checks.contents import notebooks

pytestmark = pytest.mark.parametrize("name", notebooks())


def test_it_loads_from_the_site_alone_and_its_maths_is_typeset(page, site, name):
    faults = watch(page, site)
    read(page, f"{site}{name}.html")
    assert faults + maths_faults(page.locator("body")) == []


def test_it_fits_a_phone(page, site, name):
    page.set_viewport_size(PHONE)
    read(page, f"{site}{name}.html")
    assert sideways_scrolling(page) == []
