"""Branch-and-cut on one variable for each pair of nodes."""
