"""The value of a parameter at which a target becomes approachable."""
