"""Faults on demand, for testing front ends. None of this is reached without `--test-mode`."""
