"""Speed, each figure measured beside its baseline in one run. See docs/benchmarks.md."""
