"""Decisions about approaching a set: convex or not, with margins and thresholds."""
