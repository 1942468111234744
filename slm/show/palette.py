"""One colour and one marker for each class, throughout the book.

The hues follow Okabe and Ito's palette for colour-blind readers, at a lightness that shows on
both a white and a dark page. Colour is never the only sign: a marker or a word goes with it.
"""

COLOURS = ("#2b8cd6", "#dd7500", "#009e73", "#cc6aa5", "#8f7ee7", "#a08c00", "#e0524d", "#7d8b99")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

#: In a chart, black becomes the colour of the page's text and white that of its background.
INK, PAPER = "#000000", "#ffffff"
GREY = "#8a8f98"


def colour(k: int) -> str:
    """The colour of the ``k``-th declared class.

    Parameters
    ----------
    k : int
        The position of the class, from 0. After eight classes the colours repeat.

    Examples
    --------
    >>> import slm
    >>> slm.show.colour(0), slm.show.colour(8)
    ('#2b8cd6', '#2b8cd6')
    """
    return COLOURS[k % len(COLOURS)]


def marker(k: int) -> str:
    """The Matplotlib marker of the ``k``-th declared class.

    Parameters
    ----------
    k : int
        The position of the class, from 0. After eight classes the markers repeat.

    Examples
    --------
    >>> import slm
    >>> slm.show.marker(0), slm.show.marker(1)
    ('o', 's')
    """
    return MARKERS[k % len(MARKERS)]
