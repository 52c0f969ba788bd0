"""The methods. They see only the one problem, never a network."""
