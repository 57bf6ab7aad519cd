"""Blackwell's condition for convex targets: every mix of Nature has a reply in the set."""
