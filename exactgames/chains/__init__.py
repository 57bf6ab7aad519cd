"""Invariant measures of non-negative matrices."""
