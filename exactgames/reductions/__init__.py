"""Builders: each turns a question into a game and a target, and maps the decision back.

A builder, such as `external_regret_game`, reads the user's game and returns a `Reduction`. Its `decide` runs the
ordinary search on the new game, and words the decision as an `Answer`. The certificate is about the new game; the
step from the question to that game is the theorem that the builder cites.
"""

from exactgames.reductions.averages import (
    activation_game as activation_game,
    duration_game as duration_game,
    information_game as information_game,
)
from exactgames.reductions.calibration import (
    calibration_game as calibration_game,
    regular_grid as regular_grid,
)
from exactgames.reductions.incomplete import incomplete_information_game as incomplete_information_game
from exactgames.reductions.polytopes import polytope_game as polytope_game
from exactgames.reductions.reduction import Answer as Answer, Reduction as Reduction
from exactgames.reductions.regret import (
    blackwell_game as blackwell_game,
    external_maps as external_maps,
    external_regret_game as external_regret_game,
    internal_maps as internal_maps,
    internal_regret_game as internal_regret_game,
    phi_regret_game as phi_regret_game,
    swap_maps as swap_maps,
    swap_regret_game as swap_regret_game,
)
