"""The two papers' benchmarks."""
