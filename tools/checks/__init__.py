"""Checks on the notebooks as they are stored. Each returns its complaints as sentences."""
