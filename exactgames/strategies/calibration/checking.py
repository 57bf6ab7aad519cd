"""Calibration for finitely many checking rules (Perchet 2014, Def 3.4, Thm 4.6 and Prop 4.6)."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot, normalized, primitive
from exactgames.solvers.lp import solve_game
from exactgames.strategies.calibration.fixed_points import TOTAL, LatticeLaw, fixed_point
from exactgames.strategies.calibration.forecaster import Forecaster
from exactgames.strategies.calibration.grids import Grid, as_forecast, as_law, label, to_forecast
from exactgames.strategies.machine import STATES_CACHED, State, Weights
from exactgames.tables.arguments import to_count

# Each stage looks at every rule.
MAX_RULES = 1000
ONE = 1 << 64
"""Conditional chances are recorded in units of 1/ONE, since exact ones would add digits at each stage."""
# Added to each chance, so that every universe has one. A small step keeps the forecast near the fixed point.
_LARGEST_LIFT = TOTAL // 64


def sum_of_ratios(terms: Iterable[tuple[int, int]]) -> Fraction:
    """Σ top/bottom, reduced once at the end."""
    numerator, denominator = 0, 1
    for top, bottom in terms:
        numerator, denominator = numerator * bottom + top * denominator, denominator * bottom
    return Fraction(numerator, denominator)


@dataclass(frozen=True)
class CheckingRule:
    """On the active stages, the frequency of `tested` should match its mean forecast given `universe`.

    A stage is active if its outcome is in `universe` (by default any), `when(n, past outcomes)` holds after
    the n stages before it, and `forecasts(its forecast)` holds. Outcomes are numbered from 0.

    >>> even = CheckingRule({1}, when=lambda n, past: n % 2 == 1)
    >>> even.score(["1/2"] * 4, [0, 1, 0, 1])
    Fraction(1, 4)
    """

    tested: Collection[int]
    universe: Collection[int] | None = None
    when: Callable[[int, Sequence[int]], bool] | None = None
    forecasts: Callable[[Vector], bool] | None = None

    def __post_init__(self) -> None:
        if self.universe is not None and not set(self.tested) <= set(self.universe):
            raise InputError("the tested outcomes of a checking rule must lie in its universe")

    def masses(self, law: Sequence[Any]) -> tuple[Any, Any]:
        """What a law gives to the tested outcomes, and to the universe."""
        whole = sum(law) if self.universe is None else sum(law[k] for k in self.universe)
        return sum(law[k] for k in self.tested), whole

    def score(self, forecasts: Iterable[Any], outcomes: Sequence[int]) -> Fraction:
        """|Σ(1{tested} − p(tested | universe))|/n over the active stages of a history."""
        total = Fraction(0)
        for n, (written, outcome) in enumerate(zip(forecasts, outcomes)):
            forecast = to_forecast(written, f"forecasts[{n}]")
            if (
                (self.universe is None or outcome in self.universe)
                and (self.when is None or self.when(n, outcomes[:n]))
                and (self.forecasts is None or self.forecasts(forecast))
            ):
                part, whole = self.masses(as_law(forecast))
                if not whole:
                    raise InputError(f"forecasts[{n}]: the universe has no chance, so the score is infinite")
                total += (outcome in self.tested) - part / whole
        return abs(total) / (len(outcomes) or 1)


def context_rules(outcomes: int, recall: int) -> list[CheckingRule]:
    """Test each outcome after each run of up to `recall` outcomes."""
    if outcomes ** min(recall + 1, MAX_RULES) > MAX_RULES:
        raise InputError(f"recall: would need more rules than the limit of {MAX_RULES}")

    def after(run: tuple[int, ...]) -> Callable[[int, Sequence[int]], bool]:
        return lambda n, past: n >= len(run) and tuple(past[len(past) - len(run) :]) == run

    runs = (run for length in range(recall + 1) for run in product(range(outcomes), repeat=length))
    tested = [1] if outcomes == 2 else range(outcomes)  # one of two outcomes tells all
    return [CheckingRule({k}, when=after(run)) for run in runs for k in tested]


class RuleForecaster(Forecaster):
    """A strategy judged by the mean of e² over the rules, with e a rule's mean error on its N active stages.

    It keeps the drift, the mean of e·(next error)/(N + 1), below a tolerance. The state is (n, the last
    `recall` outcomes, each rule's N and sum of errors). Without `rules`, they are those of `context_rules`.
    """

    def __init__(self, game: Any, rules: Any, recall: Any) -> None:
        super().__init__(game)
        self.recall = to_count(recall, "recall", 0)
        self.rules = context_rules(len(self.columns), self.recall) if rules is None else list(rules)
        if not self.rules or not all(isinstance(rule, CheckingRule) for rule in self.rules):
            raise InputError("rules: a list of CheckingRule objects is needed")
        named = {k for rule in self.rules for k in (*rule.tested, *(rule.universe or ()))}
        if not named <= set(range(len(self.columns))):
            raise InputError(f"rules: the outcomes are numbered from 0 to {len(self.columns) - 1}")
        self.start = (0, (), ((0, 0),) * len(self.rules))

    @abstractmethod
    def law(self, state: State, a: int) -> Sequence[int]:
        """The forecast of row a, as positive integers in its proportions."""

    @abstractmethod
    def tolerance(self, state: State) -> Fraction: ...

    def open_rules(self, state: State) -> list[int]:
        """The rules that the past does not rule out."""
        return [k for k, rule in enumerate(self.rules) if rule.when is None or rule.when(*state[:2])]

    def errors(self, k: int, law: Sequence[int]) -> dict[int, int]:
        """The error of an open rule for each outcome that makes it active."""
        rule = self.rules[k]
        if rule.forecasts is not None and not rule.forecasts(as_forecast(normalized(law))):
            return {}
        part, whole = rule.masses(law)
        chance = ONE * part // (whole or 1)
        outcomes = range(len(law)) if rule.universe is None else rule.universe
        return {outcome: ONE * (outcome in rule.tested) - chance for outcome in outcomes}

    def coefficients(self, state: State) -> dict[int, int]:
        """e/(N + 1) for the open rules where it is not 0, rounded to units of 1/ONE."""
        tallies = ((k, *state[2][k]) for k in self.open_rules(state))
        return {k: total // (count * (count + 1)) for k, count, total in tallies if total}

    def drifts(self, coefficients: dict[int, int], law: Sequence[int]) -> list[int]:
        """The drift at each outcome, times ONE² and the number of rules."""
        drifts = [0] * len(law)
        for k, coefficient in coefficients.items():
            for outcome, error in self.errors(k, law).items():
                drifts[outcome] += coefficient * error
        return drifts

    def step(self, state: State, a: int, b: int) -> State:
        n, past, tallies = state[0], state[1], list(state[2])
        law = self.law(state, a)
        for k in self.open_rules(state):
            if (error := self.errors(k, law).get(b)) is not None:
                tallies[k] = (tallies[k][0] + 1, tallies[k][1] + error)
        return n + 1, (*past, b)[-self.recall :] if self.recall else (), tuple(tallies)

    def forecast(self, state: State) -> Vector:
        """The mean of the next forecast."""
        mix = {a: chance for a, chance in enumerate(self.mixed(state)) if chance}
        laws = (normalized(self.law(state, a)) for a in mix)
        return as_forecast([dot(mix.values(), chances) for chances in zip(*laws)])

    def squared_distance(self, state: State) -> Real:
        squares = sum_of_ratios((total**2, count**2) for count, total in state[2] if total)
        return squares / (ONE**2 * len(self.rules))


class CheckingRules(RuleForecaster):
    """Pass checking rules without chance, by a drift of at most 1/(n+1)² (Perchet 2014, Thm 4.6).

    No rule may look at the current forecast. There is one row, and `forecast` gives the law.
    """

    chance_unit = ONE
    """The sums in a state are whole multiples of 1/chance_unit, and are stored as those whole numbers."""

    def __init__(self, game: Any = 2, rules: Any = None, recall: Any = 1) -> None:
        super().__init__(game, rules, recall)
        if any(rule.forecasts for rule in self.rules):
            raise InputError("rules: one looks at the current forecast, so the forecaster must use chance")
        self.rows = ("forecast",)
        self._law = lru_cache(STATES_CACHED)(self._fixed_point)

    def tolerance(self, state: State) -> Fraction:
        return Fraction(1, (state[0] + 1) ** 2)

    def _fixed_point(self, state: State) -> LatticeLaw:
        coefficients, size = self.coefficients(state), len(self.columns)
        # Half the tolerance covers the rounding of the coefficients, and a quarter the step into the interior.
        allowed = int(self.tolerance(state) * ONE**2 * len(self.rules)) // 2
        sensitivity = 2 * size * ONE * sum(map(abs, coefficients.values())) + 1
        lift = min(_LARGEST_LIFT, TOTAL * allowed // sensitivity) or 1

        def interior(node: LatticeLaw) -> LatticeLaw:
            return tuple([weight + lift for weight in node])

        return interior(fixed_point(lambda node: self.drifts(coefficients, interior(node)), size, allowed))

    def law(self, state: State, a: int) -> Sequence[int]:
        return self._law(state)

    def weights(self, state: State) -> Weights:
        return (1,)


class RandomCheckingRules(RuleForecaster):
    """Pass checking rules by the mix on a grid with the least expected drift (Perchet 2014, Prop 4.6).

    Rules may look at the current forecast. The grid is the regular one, drawn half a step into the interior.
    """

    def __init__(self, game: Any = 2, rules: Any = None, recall: Any = 1, grid: Any = 10) -> None:
        super().__init__(game, rules, recall)
        self.steps = to_count(grid, "grid")
        points = Grid.regular(self.steps, len(self.columns)).points
        self._laws = [tuple(int(2 * self.steps * chance) + 1 for chance in as_law(p)) for p in points]
        self.rows = tuple(label(as_forecast(normalized(law))) for law in self._laws)

    def tolerance(self, state: State) -> Fraction:
        """Every law is within 3Ω/(4·steps + 2Ω) of the grid in total variation, which bounds a mean error."""
        size = len(self.columns)
        total = sum(abs(coefficient) + 1 for coefficient in self.coefficients(state).values())
        mean = Fraction(total, ONE * len(self.rules))
        return mean * Fraction(3 * size, 4 * self.steps + 2 * size) + Fraction(4, ONE)

    def law(self, state: State, a: int) -> Sequence[int]:
        return self._laws[a]

    def weights(self, state: State) -> Weights:
        coefficients = self.coefficients(state)
        gains = [[-drift for drift in self.drifts(coefficients, law)] for law in self._laws]
        return primitive(solve_game(gains).row)
