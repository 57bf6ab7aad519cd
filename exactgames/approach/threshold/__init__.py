"""The value of a parameter at which a target becomes approachable."""

from exactgames.approach.threshold.result import Threshold
from exactgames.approach.threshold.search import threshold
from exactgames.exact.algebraic import Algebraic

__all__ = ["Algebraic", "Threshold", "threshold"]
