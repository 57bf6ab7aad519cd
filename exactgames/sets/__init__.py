"""Closed sets of payoffs."""
