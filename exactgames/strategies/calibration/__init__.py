"""Calibrated forecasters, their scores, and approachability by way of calibration.

A forecaster's rows are the forecasts of a grid (`grids`), and its columns the outcomes. It is calibrated by way
of approachability (`by_approach`), of internal regret (`by_regret`), or of a fixed point (`smooth`, `checking`).
Its state gives a `Record` of what followed each forecast, as a user's table does; `scores` measures a record,
and `summary` gathers the scores.
"""

from exactgames.strategies.calibration.by_approach import BoxCalibration, Foster, MinimaxCalibration
from exactgames.strategies.calibration.by_regret import FromCalibration, GridCalibration, NeighbourCalibration
from exactgames.strategies.calibration.checking import CheckingRule, CheckingRules, RandomCheckingRules
from exactgames.strategies.calibration.grids import Grid
from exactgames.strategies.calibration.scores import Record
from exactgames.strategies.calibration.smooth import RoundedCalibration, SmoothCalibration
from exactgames.strategies.calibration.summary import Scores, score

__all__ = [
    "BoxCalibration", "CheckingRule", "CheckingRules", "Foster", "FromCalibration", "Grid", "GridCalibration",
    "MinimaxCalibration", "NeighbourCalibration", "RandomCheckingRules", "Record", "RoundedCalibration",
    "Scores", "SmoothCalibration", "score",
]  # fmt: skip
