"""Immutable exact objects: games, sets and problems."""
