"""How far a convex set is from being approachable, and how much room an approachable one has."""
