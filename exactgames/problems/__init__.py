"""A game with its target and parameters, as a file states them."""
