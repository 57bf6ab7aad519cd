"""What is claimed of each approachability strategy. The notation is that of `distance`."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache

from exactgames.exact.balls import Real, maximum, root_above, sqrt
from exactgames.exact.vectors import dot
from exactgames.exact.words import text
from exactgames.replay.inequalities import distance
from exactgames.replay.inequality import (
    SQUARED_DISTANCE,
    Bound,
    Inequality,
    Rate,
    Sides,
    standard_inequalities,
)
from exactgames.replay.stage import Stage
from exactgames.sets.convex import ConvexSet
from exactgames.sets.projection import CURVED_PRECISION
from exactgames.strategies.blackwell import Biased, Blackwell, Minimax, Weighted
from exactgames.strategies.guided import BoundedMemory, Durations, Information, InLaw, Reduced, Restarts
from exactgames.strategies.machine import State

_BIASED = "Perchet 2014, Cor 1.6"
_ERRORS = "Perchet 2014, Prop 1.7, corrected"
_IN_LAW = "Perchet 2014, Section 1.3.1"
_WEIGHTS = "Perchet 2014, Prop 1.10"


def mean_distance(at: Stage) -> Real:
    return sqrt(at.squared_distance)


def projection_error(strategy: Blackwell) -> tuple[distance.Error | None, Fraction]:
    """The ε_n, and the addition to κ, for knowing π on a curved set to within e = CURVED_PRECISION/scale².

    With r >= d, ‖g − π‖ and e, separation fails by at most 3re. The widths of the distances' balls and 2nε_n
    add at most 16r·CURVED_PRECISION to the one-step inequality.
    """
    if strategy.projector.exact:
        return None, Fraction(0)
    reach = 2 * root_above(strategy.kappa) + 1
    return (
        lambda state: 3 * reach * CURVED_PRECISION / strategy.position(state)[1] ** 2,
        16 * reach * CURVED_PRECISION,
    )


@standard_inequalities.register
def blackwell(strategy: Blackwell) -> list[Bound]:
    error, more = projection_error(strategy)
    kappa = strategy.kappa + more
    if error:
        return [
            distance.separation(error=error),
            distance.one_step(kappa),
            distance.mean_square(kappa),
            distance.doob_tail(kappa),
        ]
    claims = [*distance.blackwell_proof(kappa), distance.variance_rate(strategy.squared_norm)]
    return claims + [distance.convex_tail(strategy.squared_norm)] * isinstance(strategy.target, ConvexSet)


@standard_inequalities.register
def biased(strategy: Biased) -> list[Bound]:
    """Blackwell's proof for the δ-neighbourhood of the target, from which the distance is (d − δ)⁺."""
    error, more = projection_error(strategy)
    delta, reach = strategy.margin, root_above(strategy.kappa + more) + strategy.margin

    def separation(at: Stage, b: int) -> Sides:
        return distance.drift(at, b), delta * mean_distance(at) + (at.read(error) if error else 0)

    def excess(at: Stage) -> Real:
        return (at.n * maximum(mean_distance(at) - delta, 0)) ** 2

    return [
        Inequality(
            "separation",
            separation,
            statement=f"⟨ḡ − π, E g − π⟩ ≤ δd, δ = {text(delta)}",
            source=_BIASED,
            first=1,
        ),
        Inequality(
            "one-step",
            lambda at, b: (at.expect(excess, b), excess(at) + reach**2),
            statement="(n+1)² E (d' − δ)⁺² ≤ n² (d − δ)⁺² + (√κ + δ)²",
            source=_BIASED,
        ),
        Rate(
            "mean-distance",
            lambda n: delta + reach / sqrt(n),
            quantity=mean_distance,
            statement="E d ≤ δ + (√κ + δ)/√n",
            source=_BIASED,
        ),
    ]


@standard_inequalities.register
def minimax(strategy: Minimax) -> list[Bound]:
    source = "Sorin 2015, minimax theorem"
    path = Inequality(
        "every-path",
        lambda at: (at.n * at.squared_distance, strategy.squared_norm),
        over="state",
        statement=f"n d² ≤ L, L = {text(strategy.squared_norm)}",
        source=source,
        first=1,
        vectorized=True,
    )
    lines = [
        distance.separation(source=source),
        distance.sorin_step(),
        distance.one_step(strategy.kappa, source),
    ]
    return [*lines, path, distance.mean_square(strategy.kappa, source)]


@standard_inequalities.register
def weighted(strategy: Weighted) -> list[Bound]:
    error, more = projection_error(strategy)
    kappa = strategy.kappa + more

    def step(at: Stage, b: int) -> Sides:
        mass, weight = at.read(lambda state: state[-1]), at.read(lambda state: strategy.weight(state[0] + 1))
        return (mass + weight) ** 2 * at.expected_square(b), mass**2 * at.squared_distance + kappa * weight**2

    @cache
    def bound(n: int) -> Fraction:
        weights = [Fraction(strategy.weight(m)) for m in range(1, n + 1)]
        return kappa * dot(weights, weights) / sum(weights) ** 2

    statement = f"(Ω + ω)² E d'² ≤ Ω² d² + κω², κ = {text(kappa)}"
    return [
        distance.separation(error=error),
        Inequality("one-step", step, statement=statement, source=_WEIGHTS, vectorized=True),
        Rate("mean-square", bound, statement="E d² ≤ κ Σω²/Ω²", source=_WEIGHTS),
    ]


def of_guide(claims: Iterable[Bound]) -> list[Bound]:
    """The stage inequalities among these, as claims on the guide."""
    return [replace(claim, guided=True) for claim in claims if isinstance(claim, Inequality)]


@standard_inequalities.register
def bounded_memory(strategy: BoundedMemory) -> list[Bound]:
    """Each move separates the window's average, but no recursion follows: payoffs also leave the window."""
    return of_guide(blackwell(strategy.guide)[:1])


@standard_inequalities.register
def restarts(strategy: Restarts) -> list[Bound]:
    kappa, length = strategy.guide.kappa + projection_error(strategy.guide)[1], strategy.length

    def bound(n: int) -> Real:
        blocks, rest = divmod(n, length)
        return (blocks**2 * length + rest + 2 * blocks * sqrt(length * rest)) * kappa / n**2

    rate = Rate(
        "mean-square",
        bound,
        statement="n √(E d²) ≤ Σ √(κ × length) over the blocks",
        source="Perchet 2014, Section 1.3.7",
    )
    return of_guide(blackwell(strategy.guide)) + [rate] * isinstance(strategy.target, ConvexSet)


@standard_inequalities.register
def in_law(strategy: InLaw) -> list[Bound]:
    guide = strategy.guide
    projecting, more = projection_error(guide)
    kappa = guide.kappa + more

    def error(state: State) -> Fraction:
        return guide.error(state) + (projecting(state) if projecting else 0)

    def path(at: Stage) -> Sides:
        return at.n**2 * at.squared_distance, at.n * kappa + at.read(guide.debt)

    def triangle(at: Stage) -> Sides:
        law = strategy.guide_state(at.state)
        gap = distance.minus(at.average, guide.average(law))
        near, noise = guide.squared_distance(law), dot(gap, gap)
        return at.squared_distance, near + noise + 2 * sqrt(near * noise)

    # Rounding moves γ by at most 2AM/resolution, and d <= √κ. Sampling adds a variance of M² a stage.
    drift = 2 * len(guide.rows) * root_above(guide.squared_norm * kappa) / guide.resolution + Fraction(
        1, guide.resolution**2
    )
    lines = [
        distance.separation(error=error, source=_ERRORS),
        distance.one_step(kappa, _ERRORS, guide.error),
        Inequality(
            "every-path",
            path,
            over="state",
            statement="n² d(γ̄)² ≤ nκ + Σ 2mε",
            source=_IN_LAW,
            first=1,
            vectorized=True,
        ),
    ]
    claims = of_guide(lines)
    if not projecting:  # its two sides are often equal, which balls cannot show
        claims.append(
            Inequality(
                "triangle",
                triangle,
                over="state",
                statement="d² ≤ (d(γ̄) + ‖ḡ − γ̄‖)²",
                source=_IN_LAW,
                first=1,
            )
        )
    return [
        *claims,
        Rate(
            "mean-square",
            lambda n: (sqrt(kappa / n + drift) + sqrt(guide.squared_norm / n)) ** 2,
            statement="√(E d²) ≤ √(κ/n + max ε) + M/√n",
            source=_IN_LAW,
        ),
    ]


@standard_inequalities.register
def reduced(strategy: Reduced) -> list[Bound]:
    """Blackwell's proof for the guide, and the step from its distance to the strategy's own."""
    guide, stretch = strategy.guide, strategy.stretch
    kappa = stretch * (guide.kappa + projection_error(guide)[1])

    def scaled(at: Stage) -> Real:
        return at.read(strategy.share) ** 2 * at.squared_distance  # type: ignore[no-any-return]

    measure, quantity = "d²", SQUARED_DISTANCE
    if isinstance(strategy, Durations):
        source = "Perchet 2014, Prop 1.11, sharpened"
    elif isinstance(strategy, Information):
        source = "Perchet 2014, Lemma 1.12"
    else:
        source = "Perchet 2014, Prop 1.9, corrected"
        measure, quantity = "(least activation frequency)² d²", scaled
    transfer = Inequality(
        "transfer",
        lambda at: (scaled(at), stretch * at.read(guide.squared_distance)),
        over="state",
        statement=f"{measure} ≤ {text(stretch)} × the guide's d²",
        source=source,
        first=1,
        vectorized=True,
    )
    rate = replace(distance.mean_square(kappa, source), quantity=quantity)
    return [*of_guide(blackwell(guide)), transfer, replace(rate, statement=f"E {measure} ≤ {text(kappa)}/n")]
