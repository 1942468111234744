"""The wording of the practice problems, their marks, and their printed sheets."""
