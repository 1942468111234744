"""Chapter 5 laid out. Importing a module here registers it with ``explain`` or ``draw``."""

from slm.show.tree import ccp, drawing, ebp, growth, loss, mep, paths, pep, pre, rep

__all__ = ["ccp", "drawing", "ebp", "growth", "loss", "mep", "paths", "pep", "pre", "rep"]
