"""The search for the smallest network that breaks a claim."""
