"""What is claimed of each approachability strategy. The notation is that of `distance`."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from operator import add
from typing import Any

from exactgames.exact.balls import Real, exp, log, maximum, root_above, sqrt, working_bits
from exactgames.exact.vectors import Vector, dot
from exactgames.exact.words import text
from exactgames.replay.inequalities import distance
from exactgames.replay.inequality import Bound, Inequality, Rate, Sides, Tail, standard_inequalities
from exactgames.replay.stage import Stage
from exactgames.sets.convex import ConvexSet
from exactgames.sets.projection import CURVED_PRECISION
from exactgames.strategies.blackwell import Biased, Blackwell, Minimax, Weighted
from exactgames.strategies.guided import BoundedMemory, Durations, Information, InLaw, Reduced, Restarts
from exactgames.strategies.machine import STATES_CACHED, State
from exactgames.strategies.potentials import SOFTMAX_UNIT, CumulativePotential, Descent, Potential, SoftMax

_BIASED = "Perchet 2014, Cor 1.6"
_ERRORS = "Perchet 2014, Prop 1.7, corrected"
_IN_LAW = "Perchet 2014, Section 1.3.1"
_WEIGHTS = "Perchet 2014, Prop 1.10"
_AVERAGE = "Perchet 2014, Thm 1.8, corrected"
_CUMULATIVE = "Perchet 2014, Prop 1.14, corrected"
_SOFT_MAX = "Perchet 2014, Cor 1.16, corrected"


def projection_error(strategy: Blackwell) -> tuple[distance.Error | None, Fraction]:
    """The ε_n, and the addition to κ, for knowing π on a curved set to within e = CURVED_PRECISION/scale².

    With r >= d, ‖g − π‖ and e, separation fails by at most 3re. The widths of the distances' balls and 2nε_n
    add at most 16r·CURVED_PRECISION to the one-step inequality.
    """
    if strategy.projector.exact:
        return None, Fraction(0)
    reach = 2 * root_above(strategy.kappa) + 1
    cost = reach * CURVED_PRECISION
    return lambda state: 3 * cost / strategy.position(state)[1] ** 2, 16 * cost


@standard_inequalities.register
def blackwell(strategy: Blackwell) -> list[Bound]:
    error, more = projection_error(strategy)
    kappa = strategy.kappa + more
    if error:
        lines = [distance.separation(error=error), distance.one_step(kappa)]
        return [*lines, distance.mean_square(kappa), distance.doob_tail(kappa)]
    claims = [*distance.blackwell_proof(kappa), distance.variance_rate(strategy.squared_norm)]
    if isinstance(strategy.target, ConvexSet):
        claims.append(distance.convex_tail(strategy.squared_norm))
    return claims


@standard_inequalities.register
def biased(strategy: Biased) -> list[Bound]:
    """Blackwell's proof for the δ-neighbourhood of the target, from which the distance is (d − δ)⁺."""
    error, more = projection_error(strategy)
    delta, reach = strategy.margin, root_above(strategy.kappa + more) + strategy.margin

    def separation(at: Stage, b: int) -> Sides:
        return distance.drift(at, b), delta * distance.distance_at(at) + (at.read(error) if error else 0)

    def excess(at: Stage) -> Real:
        return (at.n * maximum(distance.distance_at(at) - delta, 0)) ** 2

    def step(at: Stage, b: int) -> Sides:
        return at.expect(excess, b), excess(at) + reach**2

    def bound(n: int) -> Real:
        return delta + reach / sqrt(n)

    line, rate = partial(Inequality, source=_BIASED), partial(Rate, source=_BIASED)
    return [
        line("separation", separation, statement=f"⟨ḡ − π, E g − π⟩ ≤ δd, δ = {text(delta)}", first=1),
        line("one-step", step, statement="(n+1)² E (d' − δ)⁺² ≤ n² (d − δ)⁺² + (√κ + δ)²"),
        rate("mean-distance", bound, quantity=distance.distance_at, statement="E d ≤ δ + (√κ + δ)/√n"),
    ]


@standard_inequalities.register
def minimax(strategy: Minimax) -> list[Bound]:
    source = "Sorin 2015, minimax theorem"
    kappa, norm = strategy.kappa, strategy.squared_norm
    return [
        distance.separation(source=source),
        distance.sorin_step(),
        distance.one_step(kappa, source),
        distance.on_every_path(
            "every-path", lambda at: (at.n * at.squared_distance, norm), f"n d² ≤ L, L = {text(norm)}", source
        ),
        distance.mean_square(kappa, source),
    ]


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

    claims = of_guide(blackwell(strategy.guide))
    if isinstance(strategy.target, ConvexSet):
        statement = "n √(E d²) ≤ Σ √(κ × length) over the blocks"
        claims.append(Rate("mean-square", bound, statement=statement, source="Perchet 2014, Section 1.3.7"))
    return claims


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

    def bound(n: int) -> Real:
        # Rounding moves γ by at most 2AM/resolution, and d <= √κ. Sampling adds a variance of M² a stage.
        unit = Fraction(1, guide.resolution)
        largest_error = 2 * len(guide.rows) * root_above(guide.squared_norm * kappa) * unit + unit**2
        return (sqrt(kappa / n + largest_error) + sqrt(guide.squared_norm / n)) ** 2

    lines = [
        distance.separation(error=error, source=_ERRORS),
        distance.one_step(kappa, _ERRORS, guide.error),
        distance.on_every_path("every-path", path, "n² d(γ̄)² ≤ nκ + Σ 2mε", _IN_LAW),
    ]
    claims = of_guide(lines)
    if not projecting:  # its two sides are often equal, which balls cannot show
        statement = "d² ≤ (d(γ̄) + ‖ḡ − γ̄‖)²"
        claims.append(distance.on_every_path("triangle", triangle, statement, _IN_LAW, vectorized=False))
    return [*claims, Rate("mean-square", bound, statement="√(E d²) ≤ √(κ/n + max ε) + M/√n", source=_IN_LAW)]


@standard_inequalities.register
def reduced(strategy: Reduced) -> list[Bound]:
    """Blackwell's proof for the guide, and the step from its distance to the strategy's own."""
    guide, stretch = strategy.guide, strategy.stretch
    kappa = stretch * (guide.kappa + projection_error(guide)[1])

    def scaled(at: Stage) -> Real:
        return at.read(strategy.share) ** 2 * at.squared_distance  # type: ignore[no-any-return]

    measure, rate = "d²", distance.mean_square(kappa)
    if isinstance(strategy, Durations):
        source = "Perchet 2014, Prop 1.11, sharpened"
    elif isinstance(strategy, Information):
        source = "Perchet 2014, Lemma 1.12"
    else:
        source = "Perchet 2014, Prop 1.9, corrected"
        measure, rate = "(least activation frequency)² d²", replace(rate, quantity=scaled)
    transfer = distance.on_every_path(
        "transfer",
        lambda at: (scaled(at), stretch * at.read(guide.squared_distance)),
        f"{measure} ≤ {text(stretch)} × the guide's d²",
        source,
    )
    rate = replace(rate, statement=f"E {measure} ≤ {text(kappa)}/n", source=source)
    return [*of_guide(blackwell(guide)), transfer, rate]


def _readers(strategy: Descent) -> tuple[Callable[[Stage], Any], Callable[[Stage], Any]]:
    """Φ and its gradient at a stage, or at arrays of them."""

    @lru_cache(STATES_CACHED)
    def potential(state: State) -> Fraction:
        return strategy.potential(strategy.point(state))

    def gradient(state: State) -> Vector:
        return strategy.gradient(strategy.point(state))

    return lambda at: at.read(potential), lambda at: at.read(gradient)


@standard_inequalities.register
def average_descent(strategy: Potential) -> list[Bound]:
    """As printed, the theorem asks for descent above the level only, and fails. Here it is everywhere."""
    (potential, gradient), kappa, beta = _readers(strategy), strategy.kappa, strategy.beta

    def excess(at: Stage) -> Any:
        return potential(at) - strategy.level

    def slope(at: Stage, b: int) -> Any:
        return at.expected_along(gradient(at), b) - distance.inner(gradient(at), at.average)

    def descent(at: Stage, b: int) -> Sides:
        return slope(at, b), -beta * excess(at)

    def taylor(at: Stage, b: int) -> Sides:
        return at.expect(potential, b), potential(at) + (slope(at, b) + kappa / (at.n + 1)) / (at.n + 1)

    def step(at: Stage, b: int) -> Sides:
        return at.expect(excess, b), (1 - beta / (at.n + 1)) * excess(at) + kappa / (at.n + 1) ** 2

    def bound(n: int) -> Real:
        opening = max(strategy.potential(g) for row in strategy.game.payoffs for g in row) - strategy.level
        if beta > 1:
            return max(kappa / (beta - 1), opening) / n
        return max(kappa, opening) * (log(n) + 1) / (n if beta == 1 else exp(beta * log(n)))

    line = partial(Inequality, source=_AVERAGE, first=1, vectorized=True)
    claims: list[Bound] = [
        line("descent", descent, statement="⟨∇Φ(ḡ), E g − ḡ⟩ ≤ −β(Φ − δ)"),
        line("taylor", taylor, statement=f"E Φ' ≤ Φ + ⟨∇Φ(ḡ), E g − ḡ⟩/(n+1) + κ/(n+1)², κ = {text(kappa)}"),
        line("potential-step", step, statement="E Φ' − δ ≤ (1 − β/(n+1))(Φ − δ) + κ/(n+1)²"),
    ]
    if beta <= 2:  # beyond 2 the induction starts later than stage 1
        right = "max(κ/(β − 1), Φ₁ − δ)/n" if beta > 1 else "max(κ, Φ₁ − δ)(log n + 1)/n^β"
        statement = f"E Φ − δ ≤ {right}"
        claims.append(Rate("potential-rate", bound, quantity=excess, statement=statement, source=_AVERAGE))
    return claims


@standard_inequalities.register
def cumulative_descent(strategy: CumulativePotential) -> list[Bound]:
    (potential, gradient), kappa = _readers(strategy), strategy.kappa
    start = strategy.potential(strategy.point(strategy.start))

    def ceiling(n: int) -> Fraction:
        return max(strategy.potential(tuple(n * z for z in g)) for row in strategy.game.payoffs for g in row)

    def step(at: Stage, b: int) -> Sides:
        return at.expect(potential, b), potential(at) + kappa / 2

    line = partial(Inequality, source=_CUMULATIVE, vectorized=True)
    rate = partial(Rate, quantity=potential, ceiling=ceiling, source=_CUMULATIVE)
    return [
        line("descent", lambda at, b: (at.expected_along(gradient(at), b), 0), statement="⟨∇Φ(G), E g⟩ ≤ 0"),
        line("potential-step", step, statement=f"E Φ(G') ≤ Φ(G) + κ/2, κ = {text(kappa)}"),
        rate("potential-rate", lambda n: start + n * kappa / 2, statement="E Φ(G) ≤ Φ(0) + nκ/2"),
    ]


@standard_inequalities.register
def soft_max(strategy: SoftMax) -> list[Bound]:
    """Hoeffding's lemma bounds each step of Φ. Over all blocks, d is at most `growth` plus a martingale."""
    size, count, unit = strategy.size, len(strategy.memory), strategy.unit
    rounding = size * count / SOFTMAX_UNIT

    def descent(at: Stage, b: int) -> Sides:
        gradient = strategy.gradient(at.state)
        slope = sum(at.weights[a] * dot(gradient, strategy.excesses[a][b]) for a in at.support)
        return Fraction(slope, sum(gradient) * sum(at.weights) * unit), 0

    @lru_cache(STATES_CACHED)
    def potential(bits: int, block: int, sums: tuple[int, ...]) -> Real:
        """A play comes back to the same sums within a block. `bits` is the precision of the ball."""
        eta: Any = strategy.rate(2**block - 1) / Fraction(unit)
        return log(sum(times * exp(eta * total) for total, times in Counter(sums).items())) / (eta * unit)  # type: ignore[no-any-return]

    @lru_cache(64)
    def rise(bits: int, block: int) -> Real:
        return strategy.rate(2**block - 1) * size**2 / 2 + rounding

    def step(at: Stage, b: int) -> Sides:
        setting, sums = (working_bits(), (at.n + 1).bit_length() - 1), tuple(strategy.remembered(at.state))
        following = [potential(*setting, tuple(map(add, sums, strategy.excesses[a][b]))) for a in at.support]
        return at.mean(following), potential(*setting, sums) + rise(*setting)

    def growth(n: int) -> Real:
        return (2 + sqrt(2)) * size * sqrt(Fraction(2, n) * log(count)) + rounding

    def event(at: Stage, eta: Fraction) -> Sides:
        return growth(at.n) + eta, sqrt(at.squared_distance)

    line = partial(Inequality, source=_SOFT_MAX)
    mean = f"E d∞ ≤ (2 + √2) s √(2 log K/n) + rounding, K = {count}"
    return [
        line("descent", descent, statement="⟨∇Φ(H), E h⟩ ≤ 0"),
        line("potential-step", step, statement=f"E Φ(H + h) ≤ Φ(H) + ηs²/2 + rounding, s = {text(size)}"),
        Rate("mean-distance", growth, quantity=distance.distance_at, statement=mean, source=_SOFT_MAX),
        Tail(
            "soft-max-tail",
            lambda n, eta: exp(-n * eta**2 / (2 * size**2)),
            sides=event,
            statement="P(some d∞ ≥ that bound + η) ≤ exp(−nη²/2s²)",
            source="Hoeffding's and Ville's inequalities",
        ),
    ]
