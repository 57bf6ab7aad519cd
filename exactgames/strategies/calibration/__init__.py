"""Calibrated forecasters, their scores, and approachability by way of calibration."""

from exactgames.strategies.calibration.by_approach import BoxCalibration, Foster, MinimaxCalibration
from exactgames.strategies.calibration.by_regret import GridCalibration, NeighbourCalibration
from exactgames.strategies.calibration.checking import CheckingRule, CheckingRules, RandomCheckingRules
from exactgames.strategies.calibration.grids import Grid
from exactgames.strategies.calibration.scores import Record
from exactgames.strategies.calibration.smooth import RoundedCalibration, SmoothCalibration
from exactgames.strategies.calibration.summary import Scores, score
from exactgames.strategies.calibration.to_approach import FromCalibration

__all__ = [
    "BoxCalibration", "CheckingRule", "CheckingRules", "Foster", "FromCalibration", "Grid", "GridCalibration",
    "MinimaxCalibration", "NeighbourCalibration", "RandomCheckingRules", "Record", "RoundedCalibration",
    "Scores", "SmoothCalibration", "score",
]  # fmt: skip
