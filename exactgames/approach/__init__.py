"""Decisions about approaching a set: convex or not, with margins and thresholds."""

from exactgames.approach.convex.response import Case, Response
from exactgames.approach.convex.result import ConvexDecision
from exactgames.approach.decide import decide
from exactgames.approach.decision import Decision

__all__ = ["Case", "ConvexDecision", "Decision", "Response", "decide"]
