"""What is claimed of each regret strategy.

Write S for the vector of cumulative regrets, S' for the next one, R for one stage's, and E for the
expectation over the player's mix against one column. s is the largest gap between two payoffs of one column.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from exactgames.exact.balls import Real, log, sqrt, working_bits
from exactgames.exact.vectors import dot
from exactgames.replay.inequalities import distance
from exactgames.replay.inequality import Bound, Inequality, Rate, Sides, standard_inequalities
from exactgames.replay.stage import Stage
from exactgames.strategies import regret
from exactgames.strategies.regret.leaders import FINE, SmoothedLeader

_GRADIENT = "Perchet 2014, proof of Thm 2.1"
_LEADERS = "Perchet 2014, Section 2.3.2"
_REDUCTION = "Perchet 2014, Section 2.1.3"
_DIRECTIONS = "Perchet 2014, Section 4.5"


@standard_inequalities.register
def matching(strategy: regret.RegretMatching | regret.PhiRegretMatching) -> list[Bound]:
    if isinstance(strategy, regret.RegretMatching):
        result = "Prop 4.1"
    else:
        result = "Prop 4.3" if isinstance(strategy, regret.InternalRegretMatching) else "Thm 4.1"
    return distance.cone_proof(strategy.squared_norm, source=f"Perchet 2014, {result}", identity=True)


def regret_rate(
    strategy: regret.RegretStrategy, total: Callable[[int], Real], statement: str, source: str
) -> Rate:
    """The largest cumulative regret is at most total(n) in mean, in the strategy's units."""
    return Rate(
        "regret-rate",
        lambda n: total(n) * Fraction(1, n * strategy.denominator),
        quantity=lambda at: strategy.regret(at.state),
        statement=statement,
        source=source,
    )


@standard_inequalities.register
def fictitious_play(strategy: regret.FictitiousPlay) -> list[Bound]:
    def sides(at: Stage) -> Sides:
        average = at.average
        return max(average), dot(at.mix, average)

    return [Inequality("best-reply", sides, over="state", statement="max S ≤ ⟨x, S⟩", source=_LEADERS)]


@standard_inequalities.register
def smoothed_leader(strategy: SmoothedLeader) -> list[Bound]:
    potential, summed, unit = strategy.potential, strategy.summed, Fraction(1, strategy.denominator)

    @lru_cache(1)  # each column asks for the same, at the precision `bits`
    def allowed(n: int, regrets: tuple[int, ...], bits: int) -> Real:
        return (potential.value(n, regrets) + potential.growth(n)) * unit

    def sides(at: Stage, b: int) -> Sides:
        if strategy.external:  # the rows' regrets differ by a constant, which passes through the potential
            shift = Fraction(strategy.expected_regrets(at.weights, b)[0], sum(at.weights))
            later = potential.value(at.n + 1, at.after(0, b).state[summed]) + shift
        else:
            later = at.expect(lambda then: potential.value(then.n, then.state[summed]), b)
        return later * unit, allowed(at.n, at.state[summed], working_bits())

    return [
        Inequality("potential", sides, statement="E W(S') ≤ W(S) + curvature", source=_LEADERS),
        regret_rate(strategy, potential.regret_bound, "E max S ≤ (max S − W) + Σ curvature", _LEADERS),
    ]


@standard_inequalities.register
def exponential_weights(strategy: regret.ExponentialWeights) -> list[Bound]:
    spread = Fraction(strategy.spread, strategy.denominator)
    positive_part = Rate(
        "positive-regret-rate",
        lambda n: 2 * spread * sqrt(log(len(strategy.rows)) * Fraction(1, n)),
        quantity=lambda at: strategy.positive_regret(at.state),
        statement="E‖r̄⁺‖∞ ≤ 2s√(log A/n)",
        source="Perchet 2014, Thm 2.1",
    )
    return [*smoothed_leader(strategy), positive_part] if strategy.external else smoothed_leader(strategy)


@standard_inequalities.register
def external_to_phi(strategy: regret.ExternalToPhi) -> list[Bound]:
    potential, unit = strategy.potential, Fraction(1, FINE * strategy.denominator)

    def fixed_point(at: Stage, b: int) -> Sides:
        theta = strategy.theta(at.n, strategy.auxiliary_regrets(at.state))
        scale = sum(theta) * sum(at.weights) * strategy.denominator
        return Fraction(dot(theta, strategy.expected_regrets(at.weights, b)), scale), 0

    def value(at: Stage) -> Real:
        return potential.value(at.n, strategy.auxiliary_regrets(at.state))

    def step(at: Stage, b: int) -> Sides:
        return value(at.after(at.support[0], b)) * unit, (value(at) + potential.growth(at.n)) * unit

    def total(n: int) -> Real:
        # The rounding hides 1 a stage. Sampling adds the largest of the martingales ΣR − ΣE R.
        sampling = strategy.spread * sqrt(2 * n * log(len(strategy.maps)))
        return (potential.regret_bound(n) + n) * Fraction(1, FINE) + sampling

    statement = "E max S ≤ the auxiliary game's bound + s√(2n log #Φ)"
    return [
        Inequality("fixed-point", fixed_point, statement="⟨θ, E R⟩ = 0", source=_REDUCTION, identity=True),
        Inequality("potential", step, statement="W(ΣE R') ≤ W(ΣE R) + curvature", source=_REDUCTION),
        regret_rate(strategy, total, statement, "Perchet 2014, Thm 2.3"),
    ]


@standard_inequalities.register
def experts(strategy: regret.Experts) -> list[Bound]:
    unit, size = Fraction(1, strategy.denominator), len(strategy.rows)

    def sides(at: Stage) -> Sides | None:
        largest = Fraction(max(strategy.auxiliary_regrets(at.state)) + at.n, FINE * at.n) * unit
        bound = 2 * strategy.spread * unit * sqrt(log(size) * Fraction(1, at.n))
        return (largest, bound) if size > 1 else None

    statement = "the regret of the mixes is at most 2s√(log k/n) on every path"
    source = "Perchet 2014, Cor 2.3"
    every_path = distance.on_every_path("experts", sides, statement, source, vectorized=False)
    return [*external_to_phi(strategy), every_path]


@standard_inequalities.register
def projected_gradient(strategy: regret.ProjectedGradient) -> list[Bound]:
    size, unit = len(strategy.rows), strategy.denominator

    def sides(at: Stage, b: int) -> Sides:
        old, inverse = at.state[strategy.summed.stop :], strategy.inverse_step(at.n)
        new, total, played = strategy.ascended(at.n, old, b), sum(old), sum(at.weights)
        common = dot(new, new) - dot(old, old)  # ‖a − x‖² = 1 − 2x[a] + ‖x‖²
        worst = max(
            2 * total**2 * gain + played * inverse * (common - 2 * total * (after - before))
            for gain, after, before in zip(strategy.expected_regrets(at.weights, b), new, old)
        )
        gains = strategy.gains[b]
        return Fraction(worst, 2 * total**2 * played * unit), Fraction(dot(gains, gains), 2 * inverse * unit)

    def total(n: int) -> Fraction:
        blocks = ((strategy.inverse_step(first), stages) for first, stages in strategy.blocks.begun(n))
        terms = (Fraction(k, size) + Fraction(t * strategy.spread**2, k) for k, t in blocks)
        return Fraction(size - 1, 2) * sum(terms)

    statement = "E R[a] + (‖a − x'‖² − ‖a − x‖²)/2η ≤ η‖U‖²/2 for every a"
    return [
        Inequality("gradient-step", sides, statement=statement, source=_GRADIENT),
        regret_rate(strategy, total, "E max S ≤ (1 − 1/A)(1/2η + ηnAs²/2) in each block", _GRADIENT),
    ]


@standard_inequalities.register
def from_regret(strategy: regret.FromRegret) -> list[Bound]:
    def separation(at: Stage, b: int) -> Sides:
        theta = strategy.direction(at.state)
        mean = at.expect(lambda then: dot(theta, then.payoff), b) if any(theta) else 0
        return mean, dot(theta, strategy.support_point(theta))

    def projection(at: Stage, a: int, b: int) -> Sides | None:
        """‖u − θ'‖ ≤ ‖u − raw‖ on the unit ball means 2‖raw − θ'‖ ≤ ‖raw‖² − ‖θ'‖², here in squares."""
        if strategy.blocks.starts(at.n + 1):
            return None
        raw, new = strategy.climbed(at.state, a, b), strategy.direction(at.after(a, b).state)
        if raw == new:
            return 0, 0
        shift, gain = distance.minus(raw, new), dot(raw, raw) - dot(new, new)
        return 4 * dot(shift, shift), gain * abs(gain)

    def bound(n: int) -> Fraction:
        blocks = ((strategy.inverse_step(first), stages) for first, stages in strategy.blocks.begun(n))
        return sum((k + t * strategy.squared_reach / k for k, t in blocks), Fraction()) / (2 * n)

    nearer = "‖u − θ'‖ ≤ ‖u − θ − η(g − c)‖ for every u in the unit ball"
    mean = "n E d ≤ 1/2η + ηn max‖g − c‖²/2 in each block"
    return [
        Inequality("separation", separation, statement="⟨θ, E g⟩ ≤ ⟨θ, c(θ)⟩", source=_DIRECTIONS),
        Inequality("projection", projection, over="moves", statement=nearer, source=_DIRECTIONS),
        Rate("distance-rate", bound, quantity=distance.distance_at, statement=mean, source=_DIRECTIONS),
    ]
