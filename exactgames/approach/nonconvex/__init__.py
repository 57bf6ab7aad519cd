"""Targets that need not be convex: B-sets, approachability, exclusion and finite horizons."""
