"""Each page of the built book, with its solutions unfolded."""

import pytest

from tests.browser.faults import (
    barriers,
    excess_weight,
    maths_faults,
    print_faults,
    sideways_scrolling,
    watch,
)
from tools.browser import DESKTOP, PHONE, read
from tools.checks.contents import notebooks


# One test makes every check, since loading the page is the slow part.
@pytest.mark.parametrize("name", notebooks())
def test_it_is_sound_on_a_phone_on_a_desktop_and_on_paper(page, site, name):
    found = {"loading": watch(page, site)}
    page.set_viewport_size(PHONE)
    read(page, f"{site}{name}.html")
    found["maths"] = maths_faults(page.locator("body"))
    found["phone"] = sideways_scrolling(page)
    found["light, phone"] = barriers(page, "light")
    page.set_viewport_size(DESKTOP)
    found["dark, desktop"] = barriers(page, "dark")
    found["weight"] = excess_weight(page)
    found["print"] = print_faults(page)
    faults = [f"{check}: {fault}" for check in found for fault in found[check]]
    assert not faults, "\n".join(faults)
