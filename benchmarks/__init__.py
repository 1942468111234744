"""Timings against other programs. `make bench` runs them; docs/performance.md has the figures."""
