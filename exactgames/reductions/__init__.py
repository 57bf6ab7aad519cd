"""Builders: each turns a question into a game and a target, and maps the decision back."""

from exactgames.reductions.averages import activation_game, duration_game, information_game
from exactgames.reductions.calibration import calibration_game, regular_grid
from exactgames.reductions.incomplete import incomplete_information_game
from exactgames.reductions.polytopes import polytope_game
from exactgames.reductions.reduction import Answer, Reduction
from exactgames.reductions.regret import (
    blackwell_game,
    external_maps,
    external_regret_game,
    internal_maps,
    internal_regret_game,
    phi_regret_game,
    swap_maps,
    swap_regret_game,
)
from exactgames.reductions.table import build

__all__ = [
    "Answer",
    "Reduction",
    "activation_game",
    "blackwell_game",
    "build",
    "calibration_game",
    "duration_game",
    "external_maps",
    "external_regret_game",
    "incomplete_information_game",
    "information_game",
    "internal_maps",
    "internal_regret_game",
    "phi_regret_game",
    "polytope_game",
    "regular_grid",
    "swap_maps",
    "swap_regret_game",
]
