"""The papers' experiments with exact optima, and the same study on any network."""
