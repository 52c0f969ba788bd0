"""Solving a problem that is a mixture of others from their duals and columns, with no pricing of its own."""
