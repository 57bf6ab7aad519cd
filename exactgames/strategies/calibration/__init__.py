"""Calibrated forecasters, their scores, and approachability by way of calibration."""

from exactgames.strategies.calibration.boxes import BoxCalibration
from exactgames.strategies.calibration.by_regret import GridCalibration, NeighbourCalibration
from exactgames.strategies.calibration.checking import CheckingRule, CheckingRules, RandomCheckingRules
from exactgames.strategies.calibration.foster import Foster
from exactgames.strategies.calibration.grids import Grid
from exactgames.strategies.calibration.minimax import MinimaxCalibration
from exactgames.strategies.calibration.scores import Record
from exactgames.strategies.calibration.smooth import RoundedCalibration, SmoothCalibration
from exactgames.strategies.calibration.summary import Scores, score
from exactgames.strategies.calibration.to_approach import FromCalibration
from exactgames.strategies.names import Builder

STRATEGIES: dict[str, Builder] = {
    "foster": Foster,
    "grid-calibration": GridCalibration,
    "neighbour-calibration": NeighbourCalibration,
    "minimax-calibration": MinimaxCalibration,
    "box-calibration": BoxCalibration,
    "checking-rules": CheckingRules,
    "random-checking-rules": RandomCheckingRules,
    "smooth-calibration": SmoothCalibration,
    "rounded-calibration": RoundedCalibration,
    "from-calibration": FromCalibration,
}

__all__ = [
    "BoxCalibration", "CheckingRule", "CheckingRules", "Foster", "FromCalibration", "Grid", "GridCalibration",
    "MinimaxCalibration", "NeighbourCalibration", "RandomCheckingRules", "Record", "RoundedCalibration",
    "Scores", "SmoothCalibration", "score",
]  # fmt: skip
