"""The best element of the Hannan set or of the correlated equilibria, for a linear objective."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgames.checker.equilibrium import Deviation, gain_by_profile, gains
from exactgames.equilibria.games import EquilibriumSet
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import evaluate, quantity
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.polynomials import ring
from exactgames.exact.result import Json, Result
from exactgames.exact.vectors import Rational, Vector, dot, normalized
from exactgames.exact.words import plain, point, text
from exactgames.limits.deadline import Deadline
from exactgames.limits.watchdog import time_limited
from exactgames.model.normal_form import NormalForm, flattened, nested
from exactgames.solvers.lp import Solution, maximize
from exactgames.tables.choices import Reading

# Optimal weights of 1e-10 are common, and floats find the basis only if they are scaled clear of the solver's
# tolerance. Too large a scale upsets it on other games, so several are tried before exact pivoting.
_MASSES = (10**4, 10**7, 1)


@dataclass(frozen=True, repr=False)
class Optimum(Result):
    """`weights`, in the order of the game's `profiles()`, is an element of `set` of greatest `value`."""

    set: EquilibriumSet
    value: Fraction
    weights: Vector
    certificate: Json
    evidence = "certificate"

    @property
    def reading(self) -> Reading:
        return self.set.game.reading

    @property
    def distribution(self) -> list[Any]:
        """The weights as an array q[s1][s2]..."""
        return nested(self.weights, self.set.game.shape)

    @property
    def payoffs(self) -> Vector:
        """Each player's mean payoff."""
        return tuple(dot(table, self.weights) for table in self.set.game.tables)

    def content(self) -> Json:
        keys = ("value", "distribution", "payoffs")
        return {key: getattr(self, key) for key in keys} | {"set": self.set.concept}

    def headline(self) -> str:
        return f"The maximum over {self.set} is {text(self.value)}, with payoffs {point(self.payoffs)}, at:"

    def reasons(self) -> Iterator[str]:
        for profile, weight in zip(self.set.game.profiles(), self.weights):
            if weight:
                yield plain(f"  {self.set.game.profile_name(profile)}: {text(weight)}")


@time_limited
def optimal_correlated_equilibrium(
    game: Any, objective: Any = None, *, player: int | str | None = None, time_limit: float | None = None
) -> Optimum:
    """A correlated equilibrium (Aumann 1974) that maximises the mean of `objective`.

    That is a linear formula in the payoffs u1, u2, ..., or an array c[s1][s2]...; by default, their sum.
    With `player`, only that player's deviations count. Past `time_limit` seconds, OutOfTime is raised.

    >>> optimal_correlated_equilibrium([[(6, 6), (2, 7)], [(7, 2), (0, 0)]]).value
    Fraction(21, 2)
    """
    return optimum(EquilibriumSet.of(game, "correlated", player), objective, time_limit)


@time_limited
def optimal_hannan_distribution(
    game: Any, objective: Any = None, *, player: int | str | None = None, time_limit: float | None = None
) -> Optimum:
    """As `optimal_correlated_equilibrium`, over the Hannan set (Perchet 2014, Sect. 2.3).

    >>> optimal_hannan_distribution([[3, 0], [0, 1]], "-u1").payoffs
    (Fraction(3, 4), Fraction(-3, 4))
    """
    return optimum(EquilibriumSet.of(game, "hannan", player), objective, time_limit)


def optimum(equilibria: EquilibriumSet, objective: Any, time_limit: float | None) -> Optimum:
    costs = _costs(equilibria.game, objective)
    deviations, solution = _solve(equilibria, costs, Deadline.after(time_limit))
    multipliers = [[*deviation, y] for deviation, y in zip(deviations, solution.dual[1:]) if y]
    certificate = equilibria.certified("optimal", solution.point, objective=costs, multipliers=multipliers)
    return Optimum(equilibria, dot(costs, solution.point), solution.point, certificate)


def _solve(equilibria: EquilibriumSet, costs: Vector, deadline: Deadline) -> tuple[list[Deviation], Solution]:
    """Add the constraints of the deviations that gain, until none does. Most are never needed.

    They describe a cone, so with positive costs Σq <= mass holds with equality.
    """
    form, concept, players = equilibria.form, equilibria.concept, equilibria.players
    shift = (max(costs) - min(costs) or 1) - min(costs)
    positive = [cost + shift for cost in costs]
    profiles = {i: form.profiles_by_action(i) for i in players}
    deviations: list[Deviation] = []
    rows: list[dict[int, Rational]] = [dict.fromkeys(range(len(costs)), 1)]
    while True:
        for mass, give_up in (*((mass, True) for mass in _MASSES), (1, False)):
            bounds = [mass] + [0] * len(deviations)
            solution = maximize(positive, rows, bounds, deadline=deadline, give_up=give_up)
            if solution.status == "optimal":
                break
        solution = solution._replace(point=normalized(solution.point))
        gaining = [deviation for deviation, gain in gains(form, concept, players, solution.point) if gain > 0]
        if not gaining:
            return deviations, solution
        deviations += gaining
        rows += [gain_by_profile(form.tables[i], profiles[i], old, new) for i, old, new in gaining]


def _costs(game: NormalForm, objective: Any) -> Vector:
    """The objective at each profile."""
    if objective is None:
        return tuple(sum(payoff, Fraction(0)) for payoff in zip(*game.tables))
    if not isinstance(objective, str):
        return flattened(objective, game.shape, "objective", game.actions)
    space = ring(len(game.players))
    payoffs = {f"u{i + 1}": variable for i, variable in enumerate(space.gens())}
    with located("objective"):
        linear = evaluate(quantity(objective), payoffs, lambda c: space.constant(to_flint(c)))
        if linear.total_degree() > 1:
            raise InputError("it must be linear in the payoffs")
    return tuple(from_flint(linear(*map(to_flint, payoff))) for payoff in zip(*game.tables))
