"""Speed and memory, as ratios within one run. docs/operating/performance.md has the method."""
