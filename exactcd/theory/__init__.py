"""The two papers' claims: derivations, checks against exact optima, mergers and fusion methods compared."""
