"""``slm practice``: problem sheets and their keys."""

from typing import Any


def add_command(commands: Any) -> None:
    """Describe the command to the parser."""
