"""The worst case over Nature."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgames.exact.balls import Real, between, compare, enclosure
from exactgames.exact.numbers import to_fraction
from exactgames.replay.audit import Check, Status, Tally
from exactgames.replay.inequalities import standard_inequalities
from exactgames.replay.inequality import Claim, Inequality, Rate, Tail
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import Strategy


@dataclass(frozen=True)
class Verdict:
    claim: Rate | Tail
    value: Real
    bound: Real
    status: Status


@dataclass(frozen=True)
class WorstCase:
    mean_square: Fraction | None
    tail_probability: Real | None
    tallies: dict[str, Tally]
    bounds: dict[str, Verdict]
    violations: tuple[Check, ...]
    states: int


def worst_case(
    strategy: Strategy,
    horizon: int,
    *,
    inequalities: Iterable[Claim] | None = None,
    eta: Any = None,
    since: int | None = None,
) -> WorstCase:
    claims = list(standard_inequalities(strategy) if inequalities is None else inequalities)
    tallies = {claim.name: Tally(claim) for claim in claims if isinstance(claim, Inequality)}
    columns = range(len(strategy.columns))
    layers = [{strategy.start: Stage(strategy, 0, strategy.start)}]
    for n in range(horizon + 1):
        for at in layers[n].values():
            for tally in tallies.values():
                if n < horizon or tally.inequality.over == "state":
                    tally.examine(at)
        if n < horizon:
            following = (at.after(a, b) for at in layers[n].values() for a in at.support for b in columns)
            layers.append({then.state: then for then in following})

    def largest(final: Callable[[Stage], Any], stops: Callable[[Stage], bool] = lambda at: False) -> Any:
        values = {state: 1 if stops(at) else final(at) for state, at in layers[-1].items()}
        for layer in layers[-2::-1]:
            values = {
                state: 1 if stops(at) else max(at.expect(lambda then: values[then.state], b) for b in columns)
                for state, at in layer.items()
            }
        return values[strategy.start]

    def mean(quantity: Callable[[Stage], Real]) -> Real:
        return between(*(largest(lambda at: enclosure(quantity(at))[side]) for side in (0, 1)))

    def judged(claim: Any, value: Real, bound: Callable[[], Any], ceiling: Real) -> Verdict:
        order = compare(lambda: (value, bound())).sign
        if order is None or order < 0:
            return Verdict(claim, value, bound(), "undecided" if order is None else "violated")
        return Verdict(
            claim, value, bound(), "holds" if compare(lambda: (ceiling, bound())).sign == -1 else "vacuous"
        )

    level, first = None if eta is None else to_fraction(eta), since or horizon

    def chance(sides: Any) -> Any:
        event = sides or (lambda at, eta: (eta**2, at.squared_distance))
        return largest(
            lambda at: 0, lambda at: at.n >= first and compare(lambda: event(at, level)).sign != -1
        )

    bounds = {}
    for claim in claims:
        if isinstance(claim, Rate) and horizon >= claim.first:
            root = layers[0][strategy.start]
            ones = (claim.quantity(root.after(a, b)) for a in range(len(strategy.rows)) for b in columns)
            ceiling = claim.ceiling or max(enclosure(one)[0] for one in ones)
            bounds[claim.name] = judged(claim, mean(claim.quantity), lambda: claim.bound(horizon), ceiling)
        elif isinstance(claim, Tail) and level is not None and claim.bound(first, level) is not None:
            bounds[claim.name] = judged(claim, chance(claim.sides), lambda: claim.bound(first, level), 1)
    square = mean(lambda at: at.squared_distance)
    violations = tuple(tally.violation for tally in tallies.values() if tally.violation)
    tail = None if level is None else chance(None)
    exact = square if isinstance(square, Fraction) else None
    return WorstCase(exact, tail, tallies, bounds, violations, sum(map(len, layers)))
