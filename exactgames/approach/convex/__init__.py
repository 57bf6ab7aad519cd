"""Blackwell's condition for convex targets: every mix of Nature has a reply in the set."""

from exactgames.approach.convex.search import Outcome, prove

__all__ = ["Outcome", "prove"]
