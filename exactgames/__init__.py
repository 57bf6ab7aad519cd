"""Exact decisions, with checkable proofs, for Blackwell approachability, regret and calibration.

Each name is loaded when it is first used, so that start-up is short and importing the checker loads nothing
else. Strategies and replays have more names in `exactgames.strategies` and `exactgames.replay`.
"""

# ruff: noqa: F403
from importlib import import_module
from typing import TYPE_CHECKING, Any

_NAMES = {
    "exact": "InputError game_value linear_program rationalize",
    "model": (
        "ConvexSet Game Polyhedron Problem Target ball box formula halfspaces hull intersect "
        "semidefinite union"
    ),
    "formats": (
        "as_target check_files gallery load load_problem nfg_text parse_nfg read_chain "
        "read_csv_game read_nfg read_normal_form verify"
    ),
    "approach": "ConvexDecision Decision decide",
    "approach.margin": "Margin margin",
    "approach.threshold": "Algebraic Threshold threshold",
    "approach.nonconvex": (
        "BSet FailingPair HorizonValue NonconvexDecision PairCheck Removal bset check_pair "
        "decide_nonconvex finite_horizon_value"
    ),
    "chains": ("Chain InvariantMeasures TreeFormula invariant_measures invariant_weights spanning_trees"),
    "equilibria": (
        "Membership NormalForm Optimum Value in_hannan_set is_correlated_equilibrium "
        "optimal_correlated_equilibrium optimal_hannan_distribution zero_sum_value"
    ),
    "reductions": (
        "Answer Reduction activation_game blackwell_game build calibration_game duration_game "
        "external_maps external_regret_game incomplete_information_game information_game "
        "internal_maps internal_regret_game phi_regret_game polytope_game regular_grid "
        "swap_maps swap_regret_game"
    ),
    "grading": "Grade Grader grade",
    "reports": "draw_chain report",
    "replay": "law make_nature worst_case",
    "strategies": "make_strategy",
}
_HOMES = {name: package for package, names in _NAMES.items() for name in names.split()}

if TYPE_CHECKING:
    from exactgames.approach import *
    from exactgames.approach.margin import *
    from exactgames.approach.nonconvex import *
    from exactgames.approach.threshold import *
    from exactgames.chains import *
    from exactgames.equilibria import *
    from exactgames.exact import *
    from exactgames.formats import *
    from exactgames.grading import *
    from exactgames.model import *
    from exactgames.reductions import *
    from exactgames.replay import law as law
    from exactgames.replay import make_nature as make_nature
    from exactgames.replay import worst_case as worst_case
    from exactgames.reports import draw_chain as draw_chain
    from exactgames.reports import report as report
    from exactgames.strategies import make_strategy as make_strategy
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'exactgames' has no attribute {name!r}")
        return getattr(import_module(f"exactgames.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
