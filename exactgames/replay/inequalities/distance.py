"""The lines of Blackwell's proof, for any strategy that averages vector payoffs.

Write g for the next payoff, ḡ for the average after n stages, π for its nearest target point, d for the distance,
d' for the next one, and E for the expectation over the player's mix against one column.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactgames.checker.reading import dot, text
from exactgames.exact.balls import Real, exp
from exactgames.replay.inequality import Claim, Inequality, Rate, Sides, Tail
from exactgames.replay.stage import Stage


def minus(left: Sequence[Any], right: Sequence[Any]) -> list[Any]:
    return [x - y for x, y in zip(left, right)]


def next_square(at: Stage, b: int) -> Real:
    """E d'²."""
    return at.expect(lambda then: then.squared_distance, b)


def separation(*, identity: bool = False, source: str = "Perchet 2014, Def 1.2") -> Inequality:
    """The expected payoff is on the far side of the hyperplane through π; on it, if this is an `identity`."""

    def sides(at: Stage, b: int) -> Sides:
        normal = minus(at.average, at.nearest)
        return at.expect(lambda then: dot(normal, then.payoff), b) - dot(normal, at.nearest), 0

    statement = f"⟨ḡ − π, E g − π⟩ {'=' if identity else '≤'} 0"
    name = "orthogonality" if identity else "separation"
    return Inequality(
        name, sides, statement=statement, source=source, first=1, identity=identity, vectorized=True
    )


def one_step(kappa: Fraction, source: str = "Perchet 2014, Cor 1.1") -> Inequality:
    """n²d² − nκ is a supermartingale."""

    def sides(at: Stage, b: int) -> Sides:
        return (at.n + 1) ** 2 * next_square(at, b), at.n**2 * at.squared_distance + kappa

    statement = f"(n+1)² E d'² ≤ n² d² + κ, κ = {text(kappa)}"
    return Inequality("one-step", sides, statement=statement, source=source, vectorized=True)


def mean_square(kappa: Fraction, source: str = "Perchet 2014, Cor 1.1") -> Rate:
    return Rate("mean-square", lambda n: kappa / n, statement=f"E d² ≤ κ/n, κ = {text(kappa)}", source=source)


def cosh_tail(kappa: Fraction) -> Tail:
    return Tail(
        "cosh-tail",
        lambda n, eta: 2 * exp(-n * eta**2 / (2 * kappa)) if kappa else 0,
        statement=f"P(sup d ≥ η) ≤ 2 exp(−nη²/2κ), κ = {text(kappa)}",
        source="Ville's inequality on the cosh step",
    )


def blackwell_proof(kappa: Fraction) -> list[Claim]:
    return [separation(), one_step(kappa), mean_square(kappa), cosh_tail(kappa)]


def cone_proof(squared_norm: Fraction, *, source: str, identity: bool = False) -> list[Claim]:
    """For a convex cone, with ‖g‖² <= squared_norm: separation, the one-step and cosh inequalities, their rates."""
    return [
        separation(identity=identity, source=source),
        one_step(squared_norm, source),
        mean_square(squared_norm, source),
        cosh_tail(squared_norm),
    ]
