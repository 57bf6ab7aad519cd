"""How far a convex set is from being approachable, and how much room an approachable one has."""

from exactgames.approach.margin.measure import margin
from exactgames.approach.margin.result import Margin

__all__ = ["Margin", "margin"]
