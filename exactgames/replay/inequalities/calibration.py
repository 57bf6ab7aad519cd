"""What is claimed of each forecaster.

Write p for a forecast, ω for an outcome, f for the frequency of p, ω̄ for the mean outcome after it, and E
for the expectation over the forecaster's mix against one outcome.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactgames.exact.balls import Real, sqrt
from exactgames.exact.vectors import dot
from exactgames.replay.inequalities import distance
from exactgames.replay.inequality import Bound, Inequality, Rate, Sides, standard_inequalities
from exactgames.replay.natures import OakesDawid as OakesDawid  # the catalogue names her here
from exactgames.replay.stage import Stage
from exactgames.strategies.calibration.by_approach import BoxCalibration, Foster, MinimaxCalibration
from exactgames.strategies.calibration.by_regret import ByRegret, FromCalibration, GridCalibration
from exactgames.strategies.calibration.checking import ONE, RuleForecaster, sum_of_ratios
from exactgames.strategies.calibration.fixed_points import TOTAL
from exactgames.strategies.calibration.grids import as_law, squared_distance
from exactgames.strategies.calibration.smooth import TOLERANCE, RoundedCalibration, SmoothCalibration

_SMOOTH = "Perchet 2014, Thm 4.7"
_ROUNDING = "Perchet 2014, Section 3.3"
_RULES = "Perchet 2014, Thm 4.6 and Lemma 5.5"
_FORECASTS = "Perchet 2014, Section 4.4"


@standard_inequalities.register
def foster(strategy: Foster) -> list[Bound]:
    # A forecast changes one excess and one deficit, but at most one of them is positive: so 1, not ‖g‖².
    source = "Perchet 2014, Section 3.1.2"
    orthogonality = distance.separation(identity=True, source=source)
    return [orthogonality, distance.one_step(1, source), distance.mean_square(1, source)]


@standard_inequalities.register
def by_regret(strategy: ByRegret) -> list[Bound]:
    return standard_inequalities(strategy.learner)


@standard_inequalities.register
def grid_calibration(strategy: GridCalibration) -> list[Bound]:
    grid = strategy.grid
    mesh = grid.squared_radius + max(grid.weights) - min(grid.weights)
    top, bottom = (mesh * grid.unit**2).as_integer_ratio()

    def sides(at: Stage) -> Sides:
        errors = (
            Fraction(grid.squared_error(k, counts) * bottom - top * stages**2, stages)
            for k, counts in enumerate(strategy.counts(at.state))
            if (stages := sum(counts))
        )
        return max(errors) / (at.n * bottom * grid.unit**2), strategy.learner.positive_regret(at.state)

    statement = "f(‖ω̄ − p‖² − δ²) ≤ the largest internal regret, with δ the mesh of the grid"
    near = Inequality("mesh", sides, over="state", statement=statement, source="Sorin 2015", first=1)
    return [*standard_inequalities(strategy.learner), near]


@standard_inequalities.register
def minimax_calibration(strategy: MinimaxCalibration) -> list[Bound]:
    source = "Perchet 2014, Prop 4.5"
    variance = strategy.grid.squared_diameter / (4 if len(strategy.grid.points[0]) == 1 else 2)
    return [distance.one_step(variance, source), distance.mean_square(variance, source)]


@standard_inequalities.register
def box_calibration(strategy: BoxCalibration) -> list[Bound]:
    claims = standard_inequalities(strategy.guide)
    return [replace(claim, guided=True) if isinstance(claim, Inequality) else claim for claim in claims]


def _smooth_rate(strategy: SmoothCalibration) -> Fraction:
    return strategy.grid.squared_diameter + 2 * TOLERANCE


@standard_inequalities.register
def smooth_calibration(strategy: SmoothCalibration) -> list[Bound]:
    kappa = _smooth_rate(strategy)

    def drift(at: Stage, b: int) -> Sides:
        return Fraction(strategy.drifts(at.state[1], strategy.law(at.state[1]))[b], TOTAL**4), TOLERANCE

    def step(at: Stage, b: int) -> Sides:
        later = strategy.smooth_square(at.after(at.support[0], b).state)
        return (at.n + 1) ** 2 * later, at.n**2 * strategy.smooth_square(at.state) + kappa

    def path(at: Stage) -> Sides:
        return strategy.smooth_square(at.state), kappa / at.n

    return [
        Inequality("drift", drift, statement="Σ μ_v(p)⟨S_v, ω − p⟩ ≤ tolerance", source=_SMOOTH),
        Inequality("one-step", step, statement="Σ‖S_v'‖² ≤ Σ‖S_v‖² + ‖ω − p‖² + 2·tolerance", source=_SMOOTH),
        distance.on_every_path(
            "smooth-rate", path, "Σ‖S_v‖²/n² ≤ κ/n on every path", _SMOOTH, vectorized=False
        ),
    ]


@standard_inequalities.register
def rounded_calibration(strategy: RoundedCalibration) -> list[Bound]:
    grid = strategy.grid
    # Two corners differ by a step in each coordinate.
    reach = Fraction(len(grid.points[0]), strategy.steps**2)

    def unbiased(at: Stage) -> Sides:
        smooth = SmoothCalibration.forecast(strategy, at.state)
        return squared_distance(strategy.forecast(at.state), smooth), 0

    def nearby(at: Stage) -> Sides:
        smooth = SmoothCalibration.forecast(strategy, at.state)
        return max(squared_distance(grid.points[a], smooth) for a in at.support), reach

    def bound(n: int) -> Real:
        return (sqrt(reach) + sqrt(_smooth_rate(strategy) / n) + sqrt(grid.squared_diameter / n)) ** 2

    return [
        *smooth_calibration(strategy),
        Inequality("unbiased", unbiased, over="state", statement="E v = p", source=_ROUNDING, identity=True),
        Inequality("nearby", nearby, over="state", statement="‖v − p‖² ≤ ε²", source=_ROUNDING),
        Rate("mean-square", bound, statement="√E d² ≤ ε + the smooth rate + sampling", source=_ROUNDING),
    ]


@standard_inequalities.register
def checking_rules(strategy: RuleForecaster) -> list[Bound]:
    size = len(strategy.rules)

    def active(at: Stage, then: Stage) -> Iterator[tuple[int, int, int]]:
        """N, the sum of errors and the next error of each rule that is active between two stages."""
        for (count, total), (later, new) in zip(at.state[2], then.state[2]):
            if later > count:
                yield count, total, new - total

    def drift(at: Stage, b: int) -> Sides:
        def inner(then: Stage) -> Real:
            terms = ((total * error, n * (n + 1)) for n, total, error in active(at, then) if total)
            return sum_of_ratios(terms)

        return at.expect(inner, b) * Fraction(1, size * ONE**2), strategy.tolerance(at.state)

    def step(at: Stage, b: int) -> Sides:
        def credited(then: Stage) -> Real:
            terms = (
                (2 * (n + 1) * total**2 - 4 * (ONE * (n or 1)) ** 2, ((n or 1) * (n + 1)) ** 2)
                for n, total, _ in active(at, then)
            )
            return then.squared_distance + sum_of_ratios(terms) / (size * ONE**2)

        return at.expect(credited, b), at.squared_distance + 2 * strategy.tolerance(at.state)

    statement = "E[d'² + mean over the active rules of (2e²/N' − 4/N'²)] ≤ d² + 2·tolerance"
    return [
        Inequality("drift", drift, statement="E mean of e·(next error)/N' ≤ tolerance", source=_RULES),
        Inequality("one-step", step, statement=statement, source=_RULES),
    ]


@standard_inequalities.register
def from_calibration(strategy: FromCalibration) -> list[Bound]:
    forecaster = strategy.forecaster
    grid = forecaster.grid

    def near_aim(at: Stage) -> Sides:
        return at.squared_distance, squared_distance(at.average, strategy.aim(at.state))

    def bound(n: int) -> Real:
        payoffs = ([strategy.original.payoff(x, as_law(ω)) for ω in grid.outcomes] for x in strategy.replies)
        lipschitz = max(squared_distance(*g) if len(g) == 2 else sum(dot(z, z) for z in g) for g in payoffs)
        error = grid.squared_radius + sqrt(len(grid.points) * forecaster.squared_norm / n)
        return (sqrt(lipschitz * error) + sqrt(strategy.squared_norm / n)) ** 2

    source, kappa = "Perchet 2014, Thm 4.3", forecaster.squared_norm
    statement = "d ≤ ‖ḡ − Σ f·g(x, y)‖ over the forecasts y and their replies x"
    calibrated = [distance.separation(identity=True, source=source), distance.one_step(kappa, source)]
    return [
        *(replace(claim, name=f"forecast-{claim.name}", guided=True) for claim in calibrated),
        Inequality("convexity", near_aim, over="state", statement=statement, source=_FORECASTS, first=1),
        Rate("mean-square", bound, statement="√E d² ≤ Lipschitz × calibration + sampling", source=_FORECASTS),
    ]
