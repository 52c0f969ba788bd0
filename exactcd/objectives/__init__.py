"""The objectives: each has its literal formula, and its reduction to the one problem."""
