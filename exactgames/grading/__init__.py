"""Checking someone's claimed answer, with a small counterexample when it is wrong."""
