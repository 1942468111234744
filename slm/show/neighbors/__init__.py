"""Chapter 3 laid out. Importing a module here registers it with ``explain`` or ``draw``."""

from slm.show.neighbors import cuts, regions, steps, votes

__all__ = ["cuts", "regions", "steps", "votes"]
