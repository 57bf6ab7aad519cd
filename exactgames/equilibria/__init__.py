"""Values of zero-sum games, the Hannan set and correlated equilibria, each with a certificate."""

from exactgames.equilibria.membership import Membership, in_hannan_set, is_correlated_equilibrium
from exactgames.equilibria.optimum import Optimum, optimal_correlated_equilibrium, optimal_hannan_distribution
from exactgames.equilibria.value import Value, zero_sum_value
from exactgames.model.normal_form import NormalForm

__all__ = [
    "Membership",
    "NormalForm",
    "Optimum",
    "Value",
    "in_hannan_set",
    "is_correlated_equilibrium",
    "optimal_correlated_equilibrium",
    "optimal_hannan_distribution",
    "zero_sum_value",
]
