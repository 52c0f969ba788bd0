"""Networks, partitions, numbers and results: what every other part shares."""
