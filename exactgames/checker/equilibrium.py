"""Values of zero-sum games, the Hannan set and correlated equilibria (Perchet 2014, Sect. 2.3).

docs/certificates-chains.md has the argument. Among profiles, the last player's action changes fastest.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from .games import LARGEST_GAME_IN_WORDS
from .reading import (
    Invalid,
    Rational,
    at,
    dot,
    index,
    items,
    mix,
    number,
    over_common_denominator,
    require,
    text,
    vector,
)
from .wording import point

SETS = {"hannan": "the Hannan set", "correlated": "the set of correlated equilibria"}


class Form(NamedTuple):
    """Player i has shape[i] actions, and receives tables[i][s] at the profile numbered s."""

    shape: Sequence[int]
    tables: Sequence[Sequence[Rational]]

    def profiles_by_action(self, i: int) -> list[list[int]]:
        """For each action of player i, the profiles that have it, in the order of the others' actions."""
        step = prod(self.shape[i + 1 :])
        first = [s for s in range(prod(self.shape)) if s // step % self.shape[i] == 0]
        return [[s + a * step for s in first] for a in range(self.shape[i])]


class Deviation(NamedTuple):
    """`player` plays `new` in place of `old`, or in place of every action if `old` is None."""

    player: int
    old: int | None
    new: int


def check(claim: str, problem: Any, proof: Any) -> str:
    with at("problem"):
        form = read_form(problem)
    game = f"the {' x '.join(map(str, form.shape))} game " + (
        f"with payoffs {', '.join(map(point, zip(*form.tables)))}"
        if len(form.shape) * prod(form.shape) <= LARGEST_GAME_IN_WORDS
        else "that the certificate lists"
    )
    with at("proof"):
        if claim == "value":
            return f"In {game}, {_check_value(form, proof)}."
        return f"In {game}, {_check_distribution(claim, form, proof)}."


def read_form(problem: Any) -> Form:
    shape = items(problem["shape"])
    require(shape and all(type(count) is int and count > 0 for count in shape), "a player needs an action")
    return Form(shape, [vector(table, prod(shape)) for table in items(problem["payoffs"], len(shape))])


def _check_value(form: Form, proof: Any) -> str:
    require(len(form.shape) == 2, "a value needs two players")
    require(len({u + v for u, v in zip(*form.tables)}) == 1, "the payoffs' sum is not constant")
    rows, columns = form.shape
    row, column, value = mix(proof["row"], rows), mix(proof["column"], columns), number(proof["value"])
    payoffs, scale = over_common_denominator(form.tables[0])
    (x, x_scale), (y, y_scale) = over_common_denominator(row), over_common_denominator(column)
    least = min(dot(x, payoffs[b::columns]) for b in range(columns))
    most = max(dot(y, payoffs[a * columns : (a + 1) * columns]) for a in range(rows))
    require(least >= value * scale * x_scale, "the row player's mix does not guarantee the value")
    require(most <= value * scale * y_scale, "the column player's mix does not hold the payoff to the value")
    return (
        f"the value to player 1 is {text(value)}, and the mixes {point(row)} and {point(column)} are optimal"
    )


def _check_distribution(claim: str, form: Form, proof: Any) -> str:
    concept, distribution = proof["set"], mix(proof["distribution"], prod(form.shape))
    players = [index(i, len(form.shape)) for i in items(proof["players"])]
    require(concept in SETS and players and players == sorted(set(players)), "unknown set")
    where = SETS[concept]
    if len(players) < len(form.shape):
        where += " of player " + " and ".join(str(i + 1) for i in players)
    subject = f"the distribution {_listed(distribution)}"
    gain = dict(gains(form, concept, players, distribution))
    if claim == "non-member":
        deviation = Deviation(*items(proof["deviation"], 3))
        require(all(type(part) is int or part is None for part in deviation), "an index is not an integer")
        require(gain.get(deviation, 0) > 0, "the deviation gains nothing")
        require(gain[deviation] == max(gain.values()), "another deviation gains more")
        replaced = "every action" if deviation.old is None else f"action {deviation.old + 1}"
        return (
            f"{subject} is not in {where}: player {deviation.player + 1} gains {text(gain[deviation])} "
            f"by playing action {deviation.new + 1} in place of {replaced}, and no deviation gains more"
        )
    require(max(gain.values(), default=0) <= 0, "some deviation gains")
    if claim == "member":
        return f"{subject} is in {where}"
    if claim == "optimal":
        objective = vector(proof["objective"], len(distribution))
        value = dot(objective, distribution)
        _check_bound(form, concept, players, [c - value for c in objective], proof["multipliers"])
        return f"{subject} maximises the mean of {_listed(objective)} over {where}, at {text(value)}"
    raise Invalid("unknown claim")


def gains(
    form: Form, concept: str, players: Sequence[int], distribution: Sequence[Rational]
) -> Iterator[tuple[Deviation, Fraction]]:
    """What each deviation adds to its player's mean payoff. Those from unplayed actions are left out."""
    weights, scale = over_common_denominator(distribution)
    for i in players:
        payoffs, denominator = over_common_denominator(form.tables[i])
        profiles = form.profiles_by_action(i)
        u = [[payoffs[s] for s in row] for row in profiles]
        q = [[weights[s] for s in row] for row in profiles]
        # Each case is the action to replace, how the others play in that case, and what it earns as it is.
        cases: list[tuple[int | None, list[int], int]] = (
            [(None, list(map(sum, zip(*q))), dot(weights, payoffs))]
            if concept == "hannan"
            else [(a, others, dot(others, u[a])) for a, others in enumerate(q) if any(others)]
        )
        for old, others, earned in cases:
            for new, row in enumerate(u):
                yield Deviation(i, old, new), Fraction(dot(others, row) - earned, scale * denominator)


def gain_by_profile(
    table: Sequence[Rational], profiles: Sequence[Sequence[int]], old: int | None, new: int
) -> dict[int, Rational]:
    """A deviation's gain as a linear form in the distribution. `profiles` is `profiles_by_action`'s list."""
    replaced = profiles if old is None else [profiles[old]]
    return {s: table[t] - table[s] for row in replaced for s, t in zip(row, profiles[new])}


def _check_bound(
    form: Form, concept: str, players: Sequence[int], excess: list[Rational], written: Any
) -> None:
    """At each profile, objective − value <= Σ multiplier·gain. On the set, the right side's mean is <= 0."""
    profiles = {i: form.profiles_by_action(i) for i in players}
    for entry in items(written):
        i, old, new, multiplier = items(entry, 4)
        require(index(i, len(form.shape)) in players, "a multiplier is for a player outside the set's")
        require((old is None) == (concept == "hannan"), "a multiplier is for a deviation of the other set")
        require((weight := number(multiplier)) >= 0, "a multiplier is negative")
        old, new = old if old is None else index(old, form.shape[i]), index(new, form.shape[i])
        for s, gain in gain_by_profile(form.tables[i], profiles[i], old, new).items():
            excess[s] -= weight * gain
    require(max(excess) <= 0, "the multipliers do not bound the objective by its value")


def _listed(values: Sequence[Rational]) -> str:
    return point(values) if len(values) <= LARGEST_GAME_IN_WORDS else "(as the certificate lists)"
