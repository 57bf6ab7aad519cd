"""Sections 1.3.1 to 1.3.3, procedures in law, payoffs in L₂ and infinite action sets.

γ = g(x, b) is the payoff expected from the mix played, and γ̄ its average. f = ḡ − π.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from sympy import symbols

from exactgames import Game, Inequality, InLaw, Polyhedron, Stage, Target, halfspaces
from exactgames.exact.balls import Real
from proofs_check import (
    VERIFIED,
    Facts,
    Hypothesis,
    agree,
    beside,
    certified,
    claim,
    convex_problems,
    equal,
    identity,
    problems,
)
from proofs_check.plays import every_stage
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import (
    CAN_BE_STEERED,
    Natures,
    Steered,
    answers_every_mix,
    characterisation,
    normal_pairs,
    on_states,
    pure_mixes,
    tested_mixes,
)
from proofs_check.shared.hypotheses import AIMED_AT_E_G, CONVEX, NOT_EMPTY, POLYHEDRAL
from proofs_check.shared.notation import (
    decision,
    kappa,
    minus,
    payoffs,
    projected_value,
    restricted,
    roots_in_order,
    square,
    squared_distance,
)

_FINITE_SPACE = "Ω is the finite set of coordinates, and the mass of the k-th is proportional to k²"
_GEOMETRIC: list[Hypothesis | str] = [
    "|g| ≤ F pointwise, with F in L₂",
    "⟨ḡ − π, g' − π⟩ ≤ 0 at each stage",
    CONVEX,
    POLYHEDRAL,
    CAN_BE_STEERED,
]


def _in_l2(game: Game, target: Polyhedron) -> tuple[Game, Polyhedron]:
    """The problem in coordinates whose Euclidean norm is a multiple of that of L₂(μ)."""
    table = [[[k * z for k, z in enumerate(g, 1)] for g in row] for row in game.payoffs]
    forms = target.unlifted.inequalities
    normals = [[Fraction(-entry, k) for k, entry in enumerate(form[:-1], 1)] for form in forms]
    return Game(table), halfspaces(normals, [form[-1] for form in forms], game.dimension)


def _squared_envelope(game: Game) -> Any:
    """‖F‖², for the least F."""
    return square(max(map(abs, values)) for values in zip(*payoffs(game)))


def _on_every_path(strategy: InLaw, bound: Real) -> Inequality:
    def sides(at: Stage) -> tuple[Any, Any]:
        guide, state = strategy.guide, strategy.guide_state(at.state)
        return guide.squared_distance(state), bound / at.n + guide.debt(state) / at.n**2

    return on_states("d(γ̄)² ≤ κ/n, plus the error of rounding", sides)


@claim(
    "perchet.sec-1.3.1",
    "Section 1.3.1",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(on.STEERING, on.MACHINES, on.CHEVRON),
    broken={"share": Fraction(1, 5)},
    note="Mixes are rounded to keep the numbers short, and the error is added to the bound as in "
    "Proposition 1.7.",
    computed_by="exactgames.strategies.InLaw",
)
def in_law(game: Game, target: Target, share: Any = 1) -> Facts:
    """Blackwell's strategy run on γ keeps d(γ̄)² ≤ κ/n on every path, and d(ḡ) ≤ d(γ̄) + ‖ḡ − γ̄‖."""
    inner = restricted(game, target)
    strategy = InLaw(game, inner)

    def triangle(at: Stage) -> tuple[Any, Any]:
        expected = strategy.guide.average(strategy.guide_state(at.state))
        sampling = square(minus(at.average, expected))
        return roots_in_order(at.squared_distance, squared_distance(inner, expected), sampling)

    lines = _on_every_path(strategy, share * kappa(game, inner)), on_states("d(ḡ) ≤ d(γ̄) + ‖ḡ − γ̄‖", triangle)
    yield from every_stage(strategy, *lines)


@claim(
    "perchet.thm-1.4",
    "Theorem 1.4",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL],
    on=convex_problems(on.MACHINES, on.REGRETS, on.MIXED_EXCLUSION),
    broken={"natures": pure_mixes},
    case=_FINITE_SPACE,
    reading="The set of Definition 1.5 lies in L₂.",
)
def payoffs_in_l2(game: Game, target: Polyhedron, natures: Natures = tested_mixes) -> Facts:
    """For payoffs in L₂(μ) and convergence μ-almost everywhere, a closed convex set is approachable if and
    only if each mix y has an answer x with g(x, y) in the set.
    """
    yield from characterisation(*_in_l2(game, target), natures)


@claim(
    "perchet.lem-1.8",
    "Lemma 1.8",
    VERIFIED,
    given=_GEOMETRIC,
    on=convex_problems(on.STEERING, on.MACHINES, on.REGRETS),
    broken={"c": 3},
    case=_FINITE_SPACE + ", so that convergence in norm is pointwise",
)
def geometric_principle(game: Game, target: Polyhedron, c: int = 4) -> Facts:
    """‖f‖ ≤ 2‖F‖/√n, and f tends to 0 μ-almost everywhere."""
    game, target = _in_l2(game, target)
    rate = on_states("‖f‖² ≤ 4‖F‖²/n", lambda at: (at.squared_distance, c * _squared_envelope(game) / at.n))
    yield from every_stage(Steered(game, target), rate)


@claim(
    "perchet.lem-1.8.step",
    "Lemma 1.8, the increments",
    VERIFIED,
    given=_GEOMETRIC,
    on=convex_problems(on.STEERING, on.MACHINES, on.REGRETS),
    broken={"c": 3},
    case=_FINITE_SPACE,
    note="The first factor 2 is not needed, and is left out of the check.",
)
def small_increments(game: Game, target: Polyhedron, c: int = 4) -> Facts:
    """‖f' − f‖ ≤ 2‖ḡ' − ḡ‖ ≤ 4‖F‖/(n+1)."""
    game, target = _in_l2(game, target)

    def move(at: Stage, a: int, b: int) -> tuple[Any, Any]:
        moved = square(minus(at.after(a, b).average, at.average))
        return moved, c * _squared_envelope(game) / (at.n + 1) ** 2

    def change(at: Stage, a: int, b: int) -> tuple[Any, Any]:
        then = at.after(a, b)
        before, after = minus(at.average, at.nearest), minus(then.average, then.nearest)
        return square(minus(after, before)), square(minus(then.average, at.average))

    lines = {"‖f' − f‖² ≤ ‖ḡ' − ḡ‖²": change, "‖ḡ' − ḡ‖² ≤ 4‖F‖²/(n+1)²": move}
    yield from every_stage(
        Steered(game, target), *(Inequality(*line, over="moves", first=1) for line in lines.items())
    )


@claim(
    "perchet.thm-1.5",
    "Theorem 1.5",
    VERIFIED,
    given=[
        "|g| is dominated in L₂, each {g(x, y) : x} is compact and convex, and projected games have values",
        CONVEX,
        POLYHEDRAL,
        NOT_EMPTY,
    ],
    on=convex_problems(on.STEERING, on.MACHINES, on.MIXED_EXCLUSION),
    broken={"natures": pure_mixes},
    case="the actions are the mixes of a finite game",
    reading="Assumption a) bounds the absolute value of g.",
)
def infinite_action_sets(game: Game, target: Target, natures: Natures = tested_mixes) -> Facts:
    """C is approachable in pure strategies if and only if it meets {g(x, y) : x} for each y, and if and only
    if each projected game has a value of at most 0. If it is not, it is excludable.
    """
    found = decision(game, target)
    yield agree(
        found.approachable, answers_every_mix(game, target, natures), "approachable ⇔ each y is answered"
    )
    projected = all(projected_value(game, p, e) <= 0 for e, p in normal_pairs(game, target))
    yield agree(found.approachable, projected, "approachable ⇔ no projected value is positive")
    if found.approachable:
        strategy = InLaw(game, inner := restricted(game, target))
        yield from every_stage(strategy, _on_every_path(strategy, kappa(game, inner)))
    else:
        yield certified(found, excludable=True)


@claim(
    "perchet.thm-1.5.step",
    "Theorem 1.5, nearly optimal moves",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(on.PENNIES, on.MACHINES, on.CHEVRON),
    broken={"slack": lambda n: 1},
    note="The bound is ours, from the corrected Proposition 1.7.",
)
def nearly_optimal_moves(
    game: Game, target: Target, slack: Callable[[int], Any] = lambda n: Fraction(1, 2**n)
) -> Facts:
    """It is enough to play within 2^(−n) of the value of the projected game: then d² ≤ κ/n + 4/n²."""
    inner = restricted(game, target)
    bound = kappa(game, inner)
    rate = on_states("d² ≤ κ/n + 4/n²", lambda at: (at.squared_distance, bound / at.n + Fraction(4, at.n**2)))
    yield from every_stage(Steered(game, inner, slack), rate)
    n = symbols("n", positive=True)
    errors = 4 - (n + 1) * 2 ** (2 - n)  # Σ_{m<n} 2m·2^(−m)
    yield from beside([equal(errors.subs(n, 1), 0), identity(errors.subs(n, n + 1), errors + 2 * n * 2**-n)])
