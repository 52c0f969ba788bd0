"""Column generation: each column is a community, and the optimum an exact cover of the nodes."""
