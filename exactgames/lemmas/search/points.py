"""Points that meet some conditions exactly: counterexamples, and examples that meet the hypotheses.

Random points at many scales, in dimension 1, 2 and 3, are tried first. Then the least slack of the conditions is
maximised from the best of them, by sequential quadratic programming. A point in floats is rounded to ever finer
fractions, its equations are solved exactly, and the checker's evaluation decides. Last, its numbers are simplified.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from math import ceil, floor, prod
from typing import Any

import numpy as np

from exactgames.checker.lemma import meets, read_point
from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import Condition, Statement, difference
from exactgames.checker.lemma.values import Valuation
from exactgames.checker.reading import Invalid
from exactgames.exact.linear import solve
from exactgames.exact.vectors import Rational
from exactgames.exact.words import text
from exactgames.lemmas.search.floats import NOISE, Array, Points, with_size
from exactgames.lemmas.search.samples import Bounds, bounds, random_points
from exactgames.lemmas.search.trees import Json, calls, names, simple
from exactgames.limits.deadline import Deadline

DIGITS = 120  # of enclosures: enough to see a claim fail by 1e-100

_DRAWN = 3000  # points at a time, which takes a few milliseconds
_DECADES = (2, 7, 60)  # near 1, far out, and as far out as a root needs to overtake a logarithm
_CLEAR, _CLOSE = 6, 12  # how many clear and how many borderline points of one draw are tested exactly
# Several short climbs find more than one long one. There are twice `_STARTS` in each dimension.
_STARTS, _ITERATIONS = 4, 35
_REACH = 3  # a climb stays within this multiple of its start's size
_ROUNDINGS = (
    0.3,
    0.1,
    1e-2,
    1e-3,
    1e-4,
    1e-6,
    1e-8,
    1e-11,
    1e-14,
)  # relative errors; coarse points read best
_MOST_SIMPLIFIED = 60  # numbers in a point; each costs about 30 exact evaluations


class Finder:
    """Looks for a point that meets the hypotheses and passes `test`. `aim` is a condition that leads there.

    A point is a flat list of numbers: each name's outcomes, and each outcome's coordinates.
    """

    def __init__(
        self, statement: Statement, aim: Condition, test: Callable[[list[Valuation]], object]
    ) -> None:
        self.statement, self.aim, self.test = statement, aim, test
        self.limits: Bounds = {}
        with suppress(Invalid):
            simple_ones = [c for c in statement.given if not calls(c, "norm", "dot", "E")]
            self.limits = bounds(Context(statement.sorts).branch(*simple_ones))
        self.equations = [difference(c)[0] for c in statement.given if c[0] == "="]

    def dimensions(self) -> Sequence[int]:
        count = sum(sort in ("vectors", "random") for sort in self.statement.sorts.values())
        return range(1, min(max(count, 2), 4) + 1) if count else (1,)

    def draw(self, deadline: Deadline) -> Json | None:
        """Among random points, those that seem to pass, and then those that floats cannot tell."""
        for dimension in self.dimensions():
            for decades in _DECADES:
                rows, slack = self._drawn(dimension, decades, seed=0)
                clear, close = np.flatnonzero(slack > NOISE), np.flatnonzero(np.abs(slack) <= NOISE)
                if decades == _DECADES[0]:  # small points read best
                    clear = clear[np.argsort(np.abs(rows[clear]).sum(axis=1), kind="stable")]
                borderline = list({rows[k].tobytes(): k for k in close[: 20 * _CLOSE]}.values())
                trials = [(k, _ROUNDINGS) for k in clear[:_CLEAR]] + [
                    (k, _ROUNDINGS[-1:]) for k in borderline[:_CLOSE]
                ]
                if self.equations:  # random points miss them, and solving them may keep the rest true
                    loose = self._slack(self._points(rows, dimension), equations=False)
                    trials += [(k, _ROUNDINGS[1:2]) for k in np.flatnonzero(loose > NOISE)[::40][:_CLEAR]]
                for k, errors in trials:
                    deadline.check()
                    if point := self.near(rows[k], dimension, errors):
                        return point
        return None

    def optimise(self, deadline: Deadline, seed: int = 0) -> Json | None:
        """By local search, in the plane first. Odd seeds start far out, and higher ones take more dimensions."""
        dimensions = (
            sorted(self.dimensions(), key=lambda d: d != 2)[: 2 + seed] if self.statement.sorts else []
        )
        starts = {dimension: self._starts(dimension, seed) for dimension in dimensions}
        for k, dimension in product(range(2 * _STARTS), dimensions):
            deadline.check()
            for row in self._climbed(starts[dimension][k], dimension, k % 4 != 3, is_rescaled=seed % 2 == 1):
                if point := self.near(row, dimension):
                    return point
        return None

    def _starts(self, dimension: int, seed: int) -> Array:
        """Points near 1 and points with high slack, in turn. Simple values are often stationary, so not those."""
        rows, slack = self._drawn(dimension, _DECADES[seed % 2], seed)
        rows, slack = rows[_DRAWN // 3 :], slack[_DRAWN // 3 :]
        plain = np.argsort(-slack[: _DRAWN // 3])[::5][:_STARTS]
        best = np.argsort(np.where(np.abs(slack) > NOISE, -slack, np.inf))[::20][:_STARTS]
        return np.asarray(rows[np.column_stack([plain, best]).ravel()])

    def _shapes(self, dimension: int) -> dict[str, tuple[int, int]]:
        shape = {"random": (2, dimension), "vectors": (1, dimension)}
        return {name: shape.get(sort, (1, 1)) for name, sort in self.statement.sorts.items()}

    def _points(self, rows: Array, dimension: int) -> dict[str, Array]:
        points, start = {}, 0
        for name, shape in self._shapes(dimension).items():
            points[name] = rows[:, start : (start := start + prod(shape))].reshape(-1, *shape)
        return points

    def _drawn(self, dimension: int, decades: float, seed: int) -> tuple[Array, Array]:
        points = random_points(self.statement.sorts, self.limits, _DRAWN, dimension, decades, seed)
        rows = np.hstack([np.zeros((_DRAWN, 0)), *(values.reshape(_DRAWN, -1) for values in points.values())])
        return rows, self._slack(points)

    def _slack(self, points: Points, equations: bool = True) -> Array:
        """That of the aim where the hypotheses seem to hold, and below -1 elsewhere."""
        given = [c for c in self.statement.given if equations or c[0] != "="]
        worst = reduce(np.minimum, (_slack(c, points).min(axis=(1, 2)) for c in given), np.zeros(_DRAWN))
        return np.where(worst >= -NOISE, _slack(self.aim, points).max(axis=(1, 2)), worst - 1)

    def _climbed(self, start: Array, dimension: int, is_relative: bool, is_rescaled: bool) -> Iterator[Array]:
        """The best point for the aim, if that seems to be met, after one that has slack in the hypotheses too."""
        from scipy.optimize import minimize  # slow to load

        # Within a box, since the slack of many claims tends to its largest value at infinity.
        scale = np.maximum(np.abs(start), 1e-3) if is_rescaled else np.ones(len(start))
        reach = _REACH * max(1, np.abs(start / scale).max())
        given = [c for c in self.statement.given if c[0] != "="]

        def values(rows: Array) -> tuple[Array, ...]:
            points = self._points(rows * scale, dimension)
            parts = [
                [_slack(self.aim, points, is_relative)[:, :1]],
                [_slack(c, points, False) for c in given],
            ]
            parts.append([np.nan_to_num(with_size(term, points)[0]) for term in self.equations])
            flat = [
                [np.broadcast_to(v, (len(rows), *v.shape[1:])).reshape(len(rows), -1) for v in p]
                for p in parts
            ]
            return tuple(np.clip(np.hstack([np.zeros((len(rows), 0)), *p]), -1e30, 1e30) for p in flat)

        cache: dict[bytes, list[tuple[Array, Array]]] = {}

        def part(x: Array, k: int, order: int) -> Array:
            if x.tobytes() not in cache:
                steps = 1e-6 * np.maximum(np.abs(x), 1e-2)
                around = values(np.vstack([x, x + np.diag(steps), x - np.diag(steps)]))
                cache[x.tobytes()] = [
                    (v[0], (v[1 : len(x) + 1] - v[len(x) + 1 :]).T / (2 * steps)) for v in around
                ]
            return cache[x.tobytes()][k][order]

        def climb(x: Array, margin: float) -> Array:
            constraints: Any = [
                {
                    "type": kind,
                    "fun": lambda x, k=k, m=m: part(x, k, 0) - m,
                    "jac": lambda x, k=k: part(x, k, 1),
                }
                for kind, k, m in (("ineq", 1, margin), ("eq", 2, 0))
                if part(x, k, 0).size
            ]
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                result = minimize(  # type: ignore[call-overload]
                    lambda x: -part(x, 0, 0)[0], x, jac=lambda x: -part(x, 0, 1)[0], method="SLSQP",
                    bounds=[(-reach, reach)] * len(x), constraints=constraints,
                    options={"maxiter": _ITERATIONS, "ftol": 1e-15},
                )  # fmt: skip
            return np.asarray(result.x)

        best = climb(start / scale, 0)
        gain = float(part(best, 0, 0)[0])
        if gain > -1e-9 and part(best, 1, 0).min(initial=0) > -1e-6:
            for margin in (min(gain, 1) / 10, min(gain, 1) / 1000) if given and gain > 1e-12 else ():
                yield climb(best, margin) * scale
            yield best * scale

    def near(self, row: Array, dimension: int, errors: Sequence[float] = _ROUNDINGS) -> Json | None:
        if not np.isfinite(row).all():
            return None
        largest = float(np.abs(row).max(initial=0))
        # Entries far below the largest are either noise around 0, or small on purpose.
        roundings = (
            tuple(simple(x, error * size) for x, size in zip(map(float, row), sizes))
            for error in errors
            for sizes in ([min(largest, 1.0)] * len(row), np.abs(row).tolist())
        )
        points = (self._on_spheres(list(point), row, dimension) for point in dict.fromkeys(roundings))
        return next(filter(None, (self.exactly(point, dimension) for point in points)), None)

    def _on_spheres(self, point: list[Rational], row: Array, dimension: int) -> list[Rational]:
        """Where an equation seems to fix a rational length, keep that length, by stereographic projection."""
        owners = [name for name, shape in self._shapes(dimension).items() for _ in range(prod(shape))]
        for term in self.equations:
            places = [i for i, name in enumerate(owners) if name in names(term)]
            radius = simple(length := float(np.linalg.norm(row[places])), 1e-7 * length)
            if calls(term, "norm", "^") and len(places) > 1 and radius and radius.denominator <= 100:
                pole = max(places, key=lambda i: abs(row[i]))
                line = [
                    point[i] + (radius if row[pole] > 0 else -radius) if i == pole else point[i]
                    for i in places
                ]
                stretch = (
                    2 * radius * abs(Fraction(line[places.index(pole)])) / Fraction(sum(x * x for x in line))
                )
                for i, x in zip(places, line):
                    point[i] = stretch * x - ((radius if row[pole] > 0 else -radius) if i == pole else 0)
        return point

    def exactly(self, numbers: list[Rational], dimension: int) -> Json | None:
        """This point, or one with its integers rounded and its equations solved, if it passes."""
        sorts = [
            self.statement.sorts[n]
            for n, shape in self._shapes(dimension).items()
            for _ in range(prod(shape))
        ]
        for rounded in (floor, ceil) if "integers" in sorts else (floor,):
            point = [rounded(x) if sort == "integers" else x for x, sort in zip(numbers, sorts)]
            for trial in islice(self._solved(point, dimension, sorts), 3):
                if self._passes(trial, dimension):
                    return self._written(self._simplified(trial, dimension), dimension)
        return None

    def _written(self, numbers: Sequence[Rational], dimension: int) -> Json:
        entries, point = map(text, numbers), {}
        for name, (outcomes, size) in self._shapes(dimension).items():
            rows = [list(islice(entries, size)) for _ in range(outcomes)]
            point[name] = {"random": rows, "vectors": rows[0]}.get(self.statement.sorts[name], rows[0][0])
        return {"point": point, "digits": DIGITS}

    def _outcomes(self, numbers: Sequence[Rational], dimension: int) -> list[Valuation]:
        return read_point(self.statement, self._written(numbers, dimension)["point"], DIGITS)

    def _passes(self, numbers: Sequence[Rational], dimension: int) -> bool:
        try:
            outcomes = self._outcomes(numbers, dimension)
        except Invalid:
            return False
        return bool(self.test(outcomes)) and meets(self.statement, outcomes)

    def _solved(self, point: list[Rational], dimension: int, sorts: list[str]) -> Iterator[list[Rational]]:
        """Points near this one that meet the equations, if these are affine in enough of the numbers together."""

        def errors(changes: dict[int, Rational]) -> list[Rational]:
            outcomes = self._outcomes([x + changes.get(i, 0) for i, x in enumerate(point)], dimension)
            return [low for term in self.equations for outcome in outcomes for low, _ in outcome.of(term)]

        with suppress(Invalid):
            if not self.equations or not any(base := errors({})):
                yield point
                return
            slopes = {
                i: [b - a for a, b in zip(base, errors({i: 1}))]
                for i, s in enumerate(sorts)
                if s != "integers"
            }
            for order in (list(slopes), list(slopes)[::-1]):
                chosen: list[int] = []
                for i in (i for i in order if any(slopes[i])):
                    probe: dict[int, Rational] = {j: 2 + k for k, j in enumerate([*chosen, i])}
                    if errors(probe) == [
                        e + sum(c * slopes[j][r] for j, c in probe.items()) for r, e in enumerate(base)
                    ]:
                        chosen.append(i)
                chosen.sort(key=lambda i: -max(slope * slope for slope in slopes[i]))
                rows = [[slopes[i][r] for i in chosen] for r in range(len(base))]
                if chosen and (moves := solve(rows, [-e for e in base])):
                    changes = dict(zip(chosen, moves))
                    yield [x + changes.get(i, 0) for i, x in enumerate(point)]

    def _simplified(self, point: list[Rational], dimension: int) -> list[Rational]:
        for i in [*range(len(point))] * 2 if len(point) <= _MOST_SIMPLIFIED else ():
            x = Fraction(point[i])
            coarser = [x.limit_denominator(10**k) for k in (0, 1, 2, 3, 4, 6)]
            coarser.insert(1, floor(x) + ceil(x) - coarser[0])  # the other integer beside it
            rounder = [round(x, -k) for k in range(len(text(abs(floor(x)))) - 1, 0, -1)[:12]]
            candidates: list[Rational] = [0, 1, -1, 2, Fraction(1, 2), *rounder, *coarser]
            for candidate in dict.fromkeys(candidates):
                if candidate == x or self._passes([*point[:i], candidate, *point[i + 1 :]], dimension):
                    point[i] = candidate
                    break
        return point


def _slack(condition: Condition, points: Points, is_relative: bool = True) -> Array:
    """Positive where the condition holds with room, and negative where it fails or is not defined."""
    if condition[0] in ("and", "or"):
        parts = [_slack(part, points, is_relative) for part in condition[1:]]
        return (
            reduce(np.minimum if condition[0] == "and" else np.maximum, parts)
            if parts
            else np.ones((1, 1, 1))
        )
    term, relation = difference(condition)
    result, size = with_size(term, points)
    with np.errstate(all="ignore"):
        if is_relative:
            result = np.where(np.isinf(result), np.sign(result), result / (size + 1e-300))
        if relation == "=":
            result = -np.abs(result).max(axis=2, keepdims=True)
    return np.nan_to_num(result, nan=-1.0 if is_relative else -1e6)
