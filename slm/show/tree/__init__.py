"""Chapter 5 laid out. Importing a module here registers it with ``explain`` or ``draw``."""

from slm.show.tree import drawing, growth, loss, paths

__all__ = ["drawing", "growth", "loss", "paths"]
