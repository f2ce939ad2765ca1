"""Benchmarks of speed and memory. Run them with `make bench`; docs/reference/performance.md gives the method."""
