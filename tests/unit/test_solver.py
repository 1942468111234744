import pytest

import slm


@pytest.mark.parametrize(
    ("fields", "phrase"),
    [
        ({}, "A tie: weather and wind"),
        ({"predict": "rain, gusty"}, "walk = no"),
        ({"drop": "weather", "settings": "max_depth=0"}, "depth limit, 0"),
        ({"pruning": "loss", "settings": "alpha=9; exact=true"}, "to 1 leaf"),
        ({"or type one": "a;b\n1;p\nNA;q\n3;q", "settings": "sep=;; missing=NA"}, "Split on a"),
        ({"target": "<b>"}, "target= names '&lt;b&gt;'"),
        ({"settings": "depth"}, "name=value"),
    ],
)
def test_the_form_solves_what_is_typed(fields, phrase):
    *controls, button, view = slm.solver().widget().children
    for control in controls:
        if control.description in fields:
            control.value = fields[control.description]
    button.click()
    assert phrase in view.value
