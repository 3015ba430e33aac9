"""Speed and memory, as ratios within one run. docs/performance.md has the method."""
