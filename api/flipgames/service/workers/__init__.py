"""Processes for long computations. Threads would not do, because they would still hold the GIL."""
