"""The response y -> x(y) that keeps the expected payoff in an approachable set."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from math import prod
from typing import Any

from exactgames.approach.convex.restatement import CommonReply, Restatement
from exactgames.approach.convex.search import search_convex
from exactgames.approach.decision import mix_in_words
from exactgames.approach.size import needs_own_process
from exactgames.checker.cells import Cell, leaves
from exactgames.checker.polynomials import Polynomial, combine, linear, product, read_polynomial
from exactgames.checker.reading import integers
from exactgames.checker.sets import Form
from exactgames.exact.errors import InputError
from exactgames.exact.linear import inverse
from exactgames.exact.polynomials import monomial_text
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

_READABLE = 12  # nobody reads more conditions than this, so they are not simplified
_SECONDS_FOR_FIXED, _SECONDS_TO_PREPARE = 10, 1  # for a search that the user asked for, and for one unasked
_SMALL = 500  # a fixed mix is ruled out in milliseconds up to this many rows · columns · constraints
_FEW_COLUMNS = 2  # then a table of cases is worth a short search, if the proof is not one already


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
        values = [sum(c * prod(nature[b] for b in term) for term, c in p.items()) for p in self.weights]
        return normalized(values) if any(values) else None

    def condition_in_words(self, game: Game) -> str:
        names = _variables(game)

        def side(form: Form) -> str:
            return combination([max(entry, 0) for entry in form], names)

        return " and ".join(f"{side(form)} >= {side(opposite(form))}" for form in self.conditions) or "always"

    def mix_in_words(self, game: Game) -> str:
        names, used = _variables(game), [(label, p) for label, p in zip(game.rows, self.weights) if p]
        if len(used) == 1 or all(list(p) == [()] for _, p in used):
            labels, sizes = zip(*((label, sum(map(abs, p.values()))) for label, p in used))
            return mix_in_words(normalized(sizes), labels)

        formulas = (
            combination([p[m] for m in sorted(p)], (monomial_text(m, names) for m in sorted(p)))
            for _, p in used
        )
        return f"{' : '.join(plain(label) for label, _ in used)} = {' : '.join(formulas)}"


def _variables(game: Game) -> list[str]:
    return [f"y[{plain(label)}]" for label in game.columns]


class Response(Displayed):
    """Call it on a mix y of Nature for a mix x with g(x, y) in the target.

    >>> from exactgames import Game, decide
    >>> decide(Game([[0, -1], [1, 0]]), "z1 = 0").response(["1/3", "2/3"])
    (Fraction(1, 3), Fraction(2, 3))
    """

    def __init__(self, game: Game, target: ConvexSet, proof: Json | None) -> None:
        self.game, self.target = game, target
        self.known_fixed = CommonReply()
        """What is known of a fixed mix without a further search."""
        self.proof = proof if proof and proof["over"] == "mixes" else None

    @cached_property
    def _mixes(self) -> Restatement:
        return Restatement("mixes", self.game.scaled, self.target, NEVER)

    def __call__(self, nature: Any) -> Vector:
        y = to_played_mix(nature, "Nature's mix", self.game.columns)
        by_case = (mix for case in self._cases if (mix := case.at(y))) if self.proof else iter(())
        if mix := next(by_case, None) or self._mixes.common_reply([primitive(y)]).mix:
            return mix
        raise InputError("Nature's mix: it has a reply, but none in rational numbers was found")

    def prepare_to_print(self, known_fixed: CommonReply) -> None:
        """Run the short searches whose results a decision shows, since printing runs none."""
        self.known_fixed = known_fixed
        if len(self.game.rows) * len(self.game.columns) * len(self.target.forms) <= _SMALL:
            self._settle_fixed(_SECONDS_TO_PREPARE)
        if not self.known_fixed.mix and len(self.game.columns) <= _FEW_COLUMNS and not self.proof:
            self.cases(_SECONDS_TO_PREPARE)

    def _settle_fixed(self, seconds: float) -> None:
        if self.known_fixed.exists is None:
            mixes = Restatement("mixes", self.game.scaled, self.target, Deadline.after(seconds))
            with suppress(OutOfTime):
                self.known_fixed = limited(mixes.deadline, mixes.fixed_reply)

    @cached_property
    def fixed(self) -> Vector | None:
        """One mix that is a reply to every y, if one was found. In a large game this may take a search."""
        self._settle_fixed(_SECONDS_FOR_FIXED)
        return self.known_fixed.mix

    @property
    def fixed_is_enough(self) -> bool | None:
        """Whether one mix is a reply to every y. None if that is too close to call, or takes too long."""
        return True if self.fixed else self.known_fixed.exists

    @property
    def case_count(self) -> int | None:
        """How many cases are in hand; None if the proof ran over the target's normals instead."""
        steps = self.proof["steps"] if self.proof else []
        return sum(step["rule"] in ("linear", "polynomial") for step in steps) or None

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
            certify("convex", "approachable", problem_json(self.game, self.target), outcome.proof)
            self.proof = outcome.proof
        return self._cases

    def table(self, time_limit: float | None = 10) -> list[str]:
        """The cases as lines of text."""
        lines = []
        for case in self.cases(time_limit) or ():
            when = f"if {case.condition_in_words(self.game)}" if case.conditions else "always"
            lines.append(f"{when}: play {case.mix_in_words(self.game)}")
        return lines

    @cached_property
    def _cases(self) -> list[Case]:
        assert self.proof
        return [_case(cell, step) for _, cell, step in leaves(len(self.game.columns), self.proof["steps"])]

    def __repr__(self) -> str:
        if not self.proof:
            return "<Response: call it on a mix, or ask for its cases()>"
        return "\n".join(self.table())


def _irredundant(forms: list[Form]) -> tuple[Form, ...]:
    """Drop each condition that the others imply on mixes, unless there are too many for anyone to read."""
    for form in list(forms) if len(forms) <= _READABLE else ():
        others = [other for other in forms if other != form]
        by_column = [[other[b] for other in others] for b in range(len(form))]
        if maximize([0] * len(others), by_column, form).status == "optimal":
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
        local = (read_polynomial(written, len(mu)) for written in step["response"])
        weights = [combine((c, product({(): 1}, *(mu[i] for i in m))) for m, c in p.items()) for p in local]
    simplest = iter(primitive([c for p in weights for c in p.values()]))
    forms = dict.fromkeys([*map(primitive, coordinates), *map(primitive, cell.forms)])
    conditions = _irredundant([form for form in forms if min(form) < 0])
    polynomials = tuple({monomial: next(simplest) for monomial in p} for p in weights)
    return Case(conditions, polynomials, tuple(map(normalized, cell.vertices)))
