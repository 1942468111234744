"""Chapter 4 laid out. Importing a module here registers it with ``explain`` or ``draw``."""

from slm.show.naive_bayes import drawing, estimates

__all__ = ["drawing", "estimates"]
