"""Was it luck? A finished game split into luck and play, and what a player does with that."""
