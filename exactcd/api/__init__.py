"""Solving, for objectives and for the networks and options that describe them."""
