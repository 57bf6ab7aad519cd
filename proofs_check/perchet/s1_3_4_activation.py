"""Section 1.3.4, activation.

X is 1 on the coordinates that a stage activates, N counts activations, and ḡ averages each coordinate over
its active stages; f = ḡ − π. The box C = Π[0, b^k] has the cone C̃ = {0 ≤ z^k ≤ b^k·ω^k} over it, in which
the average (z, ω) of the payoffs (X·g, X) is measured. Instances are triples (game, box, activation).
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from exactgames import Activation, Game, Inequality, Stage, Target, activation_game, box, game_value
from exactgames.exact.balls import sqrt
from proofs_check import (
    REFUTED,
    VERIFIED,
    Domain,
    Facts,
    Hypothesis,
    at_most,
    claim,
    equal,
    instance,
    provided,
)
from proofs_check.plays import every_stage, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import on_states, ratios_agree
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import corners, decision, nearest_points, squared_norm, whole_weights

_SMALL_PENNIES = instance(
    "always active pennies(1/5)", *on.pennies(Fraction(1, 5)).arguments, [[1, 1], [1, 1]]
)
_SLEEPY = instance(
    "pennies with an idle column", Game([[1, -1, 1], [-1, 1, 1]]), box(0, HALF), [[1, 1, 0], [1, 1, 0]]
)
_OWN_ROW = [[[0, 1], [0, 1]], [[1, 0], [1, 0]]]
_BY_ROW = instance("Zapechelnyuk's game activated by rows", *on.REGRETS.arguments, _OWN_ROW)
_TWO_SIDES = instance(
    "a box in the plane",
    Game([[[2, -1], [-1, 0]], [[0, 3], [1, 1]]]),
    box([0, 0], [1, 2]),
    [[1, [1, 0]], [[0, 1], 1]],
)
_PRODUCTS = Domain((_SMALL_PENNIES, _SLEEPY, _BY_ROW))
_BOXES = Domain((_SMALL_PENNIES, _SLEEPY, _TWO_SIDES))
_FINITE_SPACE = "Ω is a finite set of coordinates"


class _Anything(Activation):
    """Any move at all."""

    def weights(self, state: Any) -> Sequence[int]:
        return (0,) * len(self.rows)


class _Tilted(Activation):
    """Optimal play in the game with the payoffs Σ_k (X/N)·f·(g − π)."""

    def weights(self, state: Any) -> Sequence[int]:
        at = Stage(self, state[0], state)
        table = [
            [-sum(_terms(at, a, b)["cross"]) for b in range(len(self.columns))] for a in range(len(self.rows))
        ]
        return whole_weights(game_value(table).row)


def _terms(at: Stage, a: int, b: int) -> dict[str, list[Fraction]]:
    """For each coordinate, the three terms of the bound on the next f²."""
    then, d = at.after(a, b), len(at.average)
    rates = [
        Fraction(new > old, new or 1) * at.strategy.guide.denominator
        for old, new in zip(at.state[-d:], then.state[-d:])
    ]
    parts = list(zip(rates, at.average, at.nearest, then.payoff))
    return {
        "shrunk": [(1 - 2 * rate) * (z - p) ** 2 for rate, z, p, _ in parts],
        "cross": [2 * rate * (z - p) * (g - p) for rate, z, p, g in parts],
        "noise": [(rate * (g - z)) ** 2 for rate, z, _, g in parts],
    }


@claim(
    "perchet.thm-1.6",
    "Theorem 1.6",
    REFUTED,
    given=["the target is a product of intervals, and each coordinate is active infinitely often"],
    case=_FINITE_SPACE,
    note="One column pays 1 or −1, the target is {0} and the player mixes evenly, so that g(x, y) = 0. A "
    "stage is active if it is odd or pays 1. Pairs of stages are independent, so ḡ tends to the ratio of "
    "their means, 1/3. The theorem holds if activation is known before the stage.",
)
def tilted_b_set() -> Facts:
    """If ⟨(X'/N)·f, g(x', y') − π⟩ ≤ 0 at each stage, where x' and y' are the mixes played, then f tends to 0."""
    pairs = list(product((1, -1), repeat=2))
    yield provided(equal(Game([[1], [-1]]).payoff([HALF, HALF], [1]), [0], "g(x, y)"))
    total, active = sum(odd + max(even, 0) for odd, even in pairs), sum(1 + (even > 0) for _, even in pairs)
    yield equal(Fraction(total, active), 0, "the limit of ḡ")


@tilted_b_set.corrected(on=_PRODUCTS, broken={"play": _Anything})
def tilted_b_set_corrected(game: Game, target: Target, active: Any, play: Any = _Tilted) -> Facts:
    """Require E⟨(X'/N')·f, g' − π⟩ ≤ 0, with the activation inside the expectation. Then
    E‖f'‖² ≤ E Σ_k [(1 − 2X'/N')·f² + X'(g' − ḡ)²/N'²], and the sum of X/N² is at most π²/6.
    """

    def sides(at: Stage, b: int) -> tuple[Any, Any]:
        bound = at.expect(
            lambda then: sum(sum(_terms(at, then.row, b)[part]) for part in ("shrunk", "noise")), b
        )
        return at.expected_square(b), bound

    yield from every_stage(play(game, target, active), Inequality("the tilted step", sides))


@claim(
    "perchet.thm-1.6.step",
    "Theorem 1.6, one stage",
    VERIFIED,
    on=Domain((_SMALL_PENNIES, _BY_ROW, _TWO_SIDES)),
    broken={"parts": ("shrunk", "noise")},
    reading="The weight divides by the new count, since the old one can be 0. The text omits the step; this "
    "form is ours.",
)
def tilted_step(
    game: Game, target: Target, active: Any, parts: Sequence[str] = ("shrunk", "cross", "noise")
) -> Facts:
    """In each coordinate, f'² ≤ (1 − 2X'/N')·f² + 2(X'/N')·f·(g' − π) + X'(g' − ḡ)²/N'²."""

    def line(k: int) -> Inequality:
        def sides(at: Stage, a: int, b: int) -> tuple[Any, Any]:
            then, terms = at.after(a, b), _terms(at, a, b)
            return (then.average[k] - then.nearest[k]) ** 2, sum(terms[part][k] for part in parts)

        return Inequality(f"the step in coordinate {k + 1}", sides, over="moves")

    yield from every_stage(_Anything(game, target, active), *map(line, range(game.dimension)), free="uniform")


_UNEVEN, _CHANCES = Game([[2, -1], [-1, 2]]), [[1, HALF], [HALF, 1]]


@claim(
    "perchet.prop-1.9",
    "Proposition 1.9",
    VERIFIED,
    given=["activation depends on the current actions alone, and every pair may activate each coordinate"],
    on=Domain(
        tuple(instance(f"a 2 x 2 game aimed at [0, {b}]", _UNEVEN, box(0, b), _CHANCES) for b in ("1", "3/4"))
    ),
    broken={"counted": lambda active: [[1, 1], [1, 1]]},
    computed_by="exactgames.activation_game",
)
def reduction_to_a_cone(
    game: Game, target: Target, active: Any, counted: Callable[[Any], Any] = list
) -> Facts:
    """C is approachable with activation if and only if C̃ is approachable with the payoffs (X·g, X)."""
    cone = activation_game(game, target, counted(active))
    yield from ratios_agree(game, target, active, decision(cone.game, cone.target))


def _projected_weight(b: Any, z: Any, weight: Any) -> Any:
    return nearest_points(activation_game([[0]], box(0, b), [[1]]).target, (z, weight))[0][1]


@claim(
    "perchet.prop-1.9.weights",
    "Proposition 1.9, the projection",
    REFUTED,
    given=["|z| ≤ Mω"],
    step_of="perchet.prop-1.9",
    note="For b = 2 and M = 3, the projection of (3, 1) has ω_e = 7/5 > 4/3.",
)
def weights_of_the_projection() -> Facts:
    """The projection (z_e, ω_e) of (z, ω) on C̃ has ω ≤ ω_e ≤ ω(M+1)/(b+1) ≤ (M+1)ω."""
    b, top = 2, 3
    yield at_most(_projected_weight(b, top, 1), Fraction(top + 1, b + 1), "ω_e", b=b, M=top, z=top, ω=1)


@weights_of_the_projection.corrected(broken={"extra": -1})
def weights_corrected(extra: int = 1) -> Facts:
    """The outer bounds hold: ω ≤ ω_e ≤ (M+1)ω."""
    for b, ratio, weight in product(range(3), range(-3, 4), (QUARTER, Fraction(1))):
        projected = _projected_weight(b, ratio * weight, weight)
        yield at_most(weight, projected, b=b, M=abs(ratio), ω=weight)
        yield at_most(projected, (abs(ratio) + extra) * weight, b=b, M=abs(ratio), ω=weight)


def _on_the_cone(at: Stage) -> Any:
    """The squared distance from (z, ω) to C̃."""
    return at.strategy.guide.squared_distance(at.state)


def _discounted(at: Stage) -> Any:
    """(d_C·min ω)², over the coordinates that have been active."""
    return at.strategy.share(at.state) ** 2 * at.squared_distance


def _stretch(game: Game, target: Target) -> Any:
    """1 + β²."""
    return 1 + min(max(map(max, corners(target))) ** 2, squared_norm(game))


@claim(
    "perchet.prop-1.9.upper",
    "Proposition 1.9, the upper bound",
    REFUTED,
    on=Domain((_SMALL_PENNIES,)),
    step_of="perchet.prop-1.9",
    note="In pennies(1/5), always active and with C = {0}, both distances are 1/5 after one stage, and 2M < "
    "1.",
)
def upper_bound(game: Game, target: Target, active: Any) -> Facts:
    """d_C(z/ω) ≤ 2M·d_C̃(z, ω)/min ω."""
    line = on_states(
        "(d_C·min ω)² ≤ 4L·d_C̃²", lambda at: (_discounted(at), 4 * squared_norm(game) * _on_the_cone(at))
    )
    yield from every_stage(_Anything(game, target, active), line, free="uniform")


@upper_bound.corrected(on=_BOXES, broken={"stretch": lambda game, target: 1})
def upper_bound_corrected(
    game: Game, target: Target, active: Any, stretch: Callable[..., Any] = _stretch
) -> Facts:
    """d_C(z/ω) ≤ √(1 + β²)·d_C̃(z, ω)/min ω, where β is the largest of the min(b^k, M). This implies the
    transcribed inequality when L ≥ 1/3.
    """
    factor = stretch(game, target)
    line = on_states("(d_C·min ω)² ≤ (1 + β²)·d_C̃²", lambda at: (_discounted(at), factor * _on_the_cone(at)))
    yield from every_stage(_Anything(game, target, active), line, free="uniform")


@claim(
    "perchet.prop-1.9.lower",
    "Proposition 1.9, the lower bound",
    VERIFIED,
    on=_BOXES,
    broken={"share": Fraction(9, 10)},
)
def lower_bound(game: Game, target: Target, active: Any, share: Any = 1) -> Facts:
    """d_C̃(z, ω) ≤ d_C(z/ω), since ω ≤ 1."""
    line = on_states("d_C̃² ≤ d_C²", lambda at: (_on_the_cone(at), share * at.squared_distance))
    yield from every_stage(_Anything(game, target, active), line, free="uniform")


def _cone_is_approachable(game: Game, target: Target, active: Any) -> Any:
    cone = activation_game(game, target, active)
    return decision(cone.game, cone.target).approachable


@claim(
    "perchet.prop-1.9.rate",
    "Proposition 1.9, the rate",
    REFUTED,
    given=[Hypothesis("C̃ is approachable", _cone_is_approachable)],
    on=Domain((_SMALL_PENNIES,)),
    note="In pennies(1/5), always active and with C = {0}, every first stage gives d_C = 1/5 > 4/25.",
)
def rate(game: Game, target: Target, active: Any) -> Facts:
    """Some strategy keeps d_C ≤ 4L/(√n·X_n) in mean, where X_n is the least positive frequency of activation."""
    strategy = Activation(game, target, active)
    start = Stage(strategy, 0, strategy.start)
    least = min(
        _discounted(start.after(a, b)) for a, b in product(range(len(game.rows)), range(len(game.columns)))
    )
    yield at_most(sqrt(least), 4 * squared_norm(game), "the least X_n·d_C", n=1)


@rate.corrected(on=Domain((_SMALL_PENNIES, _SLEEPY)), broken={"play": _Anything})
def rate_corrected(game: Game, target: Target, active: Any, play: Any = Activation) -> Facts:
    """Blackwell's strategy for C̃ keeps the mean of (X_n·d_C)² at most (1 + β²)(L + K)/n in dimension K,
    where β is the largest of the min(b^k, M).
    """
    bound = _stretch(game, target) * (squared_norm(game) + game.dimension)
    yield from in_mean(play(game, target, active), lambda n: bound / n, _discounted, horizons=[1, 12])
