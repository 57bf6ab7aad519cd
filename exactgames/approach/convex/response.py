"""The response y -> x(y) that keeps the expected payoff in an approachable set."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import groupby
from math import prod
from typing import Any

from exactgames.approach.convex.replies import CommonReply, common_reply, fixed_reply
from exactgames.approach.convex.search import search_convex
from exactgames.approach.convex.side import Side
from exactgames.approach.decision import mix_in_words
from exactgames.approach.size import needs_own_process
from exactgames.checker.cells import Cell, leaves
from exactgames.checker.polynomials import Polynomial, combine, linear, product, read_polynomial
from exactgames.checker.reading import integers
from exactgames.checker.sets import Form
from exactgames.exact.errors import InputError
from exactgames.exact.linear import inverse
from exactgames.exact.result import Displayed, Json
from exactgames.exact.vectors import Matrix, Vector, dot, normalized, opposite, primitive, weighted_sum
from exactgames.exact.words import combination, plain
from exactgames.limits.deadline import NEVER, Deadline, OutOfTime, enclosing
from exactgames.limits.watchdog import apart, limited
from exactgames.model.certificates import certify, problem_json
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet
from exactgames.solvers.lp import maximize
from exactgames.tables.arguments import to_played_mix

_READABLE = 12
_SECONDS_FOR_FIXED, _SECONDS_TO_PREPARE = 10, 1
# A fixed mix is ruled out in milliseconds up to this many rows · columns · constraints.
_SMALL = 500
# With so few columns a table of cases is worth a short search, if the proof is not one already.
_FEW_COLUMNS = 2


@dataclass(frozen=True)
class Case:
    """Where every form of `conditions` is >= 0 at y, play in proportion to `weights`, polynomials in y.

    The case lies in the simplex of mixes whose corners are `vertices`.
    """

    conditions: tuple[Form, ...]
    weights: tuple[Polynomial, ...]
    vertices: Matrix

    def at(self, nature: Sequence[Fraction]) -> Vector | None:
        """The mix at y, or None if y is not in the case or all the weights vanish there."""
        if any(dot(form, nature) < 0 for form in self.conditions):
            return None
        values = [
            sum(c * prod(nature[b] for b in monomial) for monomial, c in p.items()) for p in self.weights
        ]
        return normalized(values) if any(values) else None

    def condition_in_words(self, game: Game) -> str:
        names = _variables(game)

        def side(form: Form) -> str:
            return combination([max(entry, 0) for entry in form], names)

        return " and ".join(f"{side(form)} >= {side(opposite(form))}" for form in self.conditions) or "always"

    def mix_in_words(self, game: Game) -> str:
        names, used = _variables(game), [(label, p) for label, p in zip(game.rows, self.weights) if p]
        if len(used) == 1 or all(list(p) == [()] for _, p in used):
            return mix_in_words(
                normalized([sum(map(abs, p.values())) for _, p in used]), [label for label, _ in used]
            )

        def monomial(factors: tuple[int, ...]) -> str:
            powers = ((names[b], len(list(run))) for b, run in groupby(factors))
            return " ".join(name + f"^{power}" * (power > 1) for name, power in powers)

        formulas = (combination([p[m] for m in sorted(p)], map(monomial, sorted(p))) for _, p in used)
        return f"{' : '.join(plain(label) for label, _ in used)} = {' : '.join(formulas)}"


def _variables(game: Game) -> list[str]:
    return [f"y[{plain(label)}]" for label in game.columns]


class Response(Displayed):
    """Call it on a mix y of Nature for a mix x with g(x, y) in the target.

    >>> from exactgames import Game, decide
    >>> decide(Game([[0, -1], [1, 0]]), "z1 = 0").response(["1/3", "2/3"])
    (Fraction(1, 3), Fraction(2, 3))
    """

    def __init__(
        self, game: Game, target: ConvexSet, proof: Json | None, fixed: CommonReply | None = None
    ) -> None:
        self.game, self.target = game, target
        self.known_fixed = fixed or CommonReply()
        """What is known of a fixed mix without a further search."""
        self.proof = proof if proof and proof["over"] == "mixes" else None

    @cached_property
    def _side(self) -> Side:
        return Side("mixes", self.game.scaled, self.target, NEVER)

    def __call__(self, nature: Any) -> Vector:
        y = to_played_mix(nature, "Nature's mix", self.game.columns)
        by_case = (mix for case in self._cases if (mix := case.at(y))) if self.proof else iter(())
        if mix := next(by_case, None) or common_reply(self._side, [primitive(y)]).mix:
            return mix
        raise InputError("Nature's mix: it has a reply, but none in rational numbers was found")

    def prepare_to_print(self) -> None:
        """Run the short searches whose results a decision shows, since printing runs none."""
        if len(self.game.rows) * len(self.game.columns) * len(self.target.forms) <= _SMALL:
            self._settle_fixed(_SECONDS_TO_PREPARE)
        if not self.known_fixed.mix and len(self.game.columns) <= _FEW_COLUMNS and not self.proof:
            self.cases(_SECONDS_TO_PREPARE)

    def _settle_fixed(self, seconds: float) -> None:
        if not (self.known_fixed.mix or self.known_fixed.refutation):
            side = Side("mixes", self.game.scaled, self.target, Deadline.after(seconds))
            with suppress(OutOfTime):
                self.known_fixed = limited(side.deadline, partial(fixed_reply, side))

    @cached_property
    def fixed(self) -> Vector | None:
        """One mix that answers every y, if one was found. In a large game this may take a search."""
        self._settle_fixed(_SECONDS_FOR_FIXED)
        return self.known_fixed.mix

    @property
    def fixed_is_enough(self) -> bool | None:
        """Whether one mix answers every y. None if that is too close to call, or takes too long."""
        return True if self.fixed else self.known_fixed.exists

    @property
    def case_count(self) -> int | None:
        """How many cases are in hand; None if the proof ran over the target's normals instead."""
        return (
            self.proof and sum(step["rule"] in ("linear", "polynomial") for step in self.proof["steps"])
        ) or None

    def cases(self, time_limit: float | None = 10) -> list[Case] | None:
        """A table of cases that covers every y. It may take a search, and is None if that runs out of time."""
        with suppress(OutOfTime):
            return limited(Deadline.after(time_limit), self._find_cases)
        return None

    def _find_cases(self) -> list[Case] | None:
        if not self.proof:
            search = partial(search_convex, self.game.scaled, self.target, enclosing.get(), mixes_only=True)
            outcome = apart(search, needed=needs_own_process(self.game, self.target))
            if not outcome.approachable or not outcome.proof:
                return None
            self.proof = certify(
                "convex", "approachable", problem_json(self.game, self.target), outcome.proof
            )["proof"]
        return self._cases

    def table(self, time_limit: float | None = 10) -> list[str]:
        """The cases as lines of text."""
        lines = [
            (case.condition_in_words(self.game), case.mix_in_words(self.game))
            for case in self.cases(time_limit) or ()
        ]
        return [f"{'if ' * (when != 'always')}{when}: play {mix}" for when, mix in lines]

    @cached_property
    def _cases(self) -> list[Case]:
        assert self.proof
        return [_case(cell, step) for _, cell, step in leaves(len(self.game.columns), self.proof["steps"])]

    def __repr__(self) -> str:
        return (
            "\n".join(self.table()) if self.proof else "<Response: call it on a mix, or ask for its cases()>"
        )


def _irredundant(forms: list[Form]) -> tuple[Form, ...]:
    """Drop each condition that the others imply on mixes, unless there are too many for anyone to read."""
    for form in list(forms) if len(forms) <= _READABLE else ():
        others = [other for other in forms if other != form]
        if (
            maximize(
                [0] * len(others), [[other[b] for other in others] for b in range(len(form))], form
            ).status
            == "optimal"
        ):
            forms = others
    return tuple(forms)


def _case(cell: Cell, step: Json) -> Case:
    """Rewrite a leaf from its cell's coordinates to Nature's weights."""
    coordinates = inverse(list(zip(*cell.vertices)))
    if step["rule"] == "linear":
        responses = [integers(x) for x in step["response"]]
        weights = [linear(weighted_sum(column, coordinates)) for column in zip(*responses)]
    else:
        mu = list(map(linear, coordinates))
        polynomials = (read_polynomial(written, len(mu)) for written in step["response"])
        weights = [
            combine((c, product({(): 1}, *(mu[i] for i in m))) for m, c in p.items()) for p in polynomials
        ]
    simplest = iter(primitive([c for p in weights for c in p.values()]))
    conditions = dict.fromkeys(
        form for form in (*map(primitive, coordinates), *map(primitive, cell.forms)) if min(form) < 0
    )
    return Case(
        _irredundant(list(conditions)),
        tuple({monomial: next(simplest) for monomial in p} for p in weights),
        tuple(map(normalized, cell.vertices)),
    )
