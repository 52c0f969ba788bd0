"""Questions answered with many solves, or about a partition found elsewhere."""
