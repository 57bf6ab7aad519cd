"""One point of a set and one normal there (Perchet 2014, Def 1.3 and Lemma 1.2)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from exactgames.approach.decision import mix_in_words
from exactgames.approach.nonconvex.context import Context, Refutation
from exactgames.approach.nonconvex.pieces import inside, written
from exactgames.checker.pieces import Piece, value_at
from exactgames.checker.polynomials import combine
from exactgames.checker.strata import negative_on_ball
from exactgames.exact.errors import InputError
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import And, Atom, ring
from exactgames.exact.result import Evidence, Json, Result
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive
from exactgames.exact.words import point as point_in_words, rows_json, text
from exactgames.limits.deadline import Deadline
from exactgames.limits.watchdog import Overrun, time_limited
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.combinations import pieces_of
from exactgames.sets.polyhedron import Polyhedron, nearest_combination
from exactgames.sets.unions import PolyhedralUnion, active_gradients, common_normals
from exactgames.solvers.lp import solve_game
from exactgames.solvers.z3 import Z3Result, satisfy
from exactgames.tables.arguments import to_vector

_Z3_SHRINKING = 64  # each try at a shorter normal is a call of Z3, so the steps are large


class FailingPair(NamedTuple):
    """Against the mix `nature` every action has ⟨normal, g − point⟩ > 0, and `normal` is proximal at `point`.

    In a `BSet`, the open ball of centre point + normal and radius |normal| misses the set. Within the searches
    only the normal's direction is right, until `made_proximal` shortens it.
    """

    point: Vector
    normal: Vector
    nature: Vector

    @classmethod
    def of(cls, point: Vector, refuted: Refutation) -> "FailingPair":
        return cls(point, tuple(map(Fraction, refuted.normal)), refuted.nature)


class RoundedPair(FailingPair):
    """A failing pair that Z3 has shown to exist, with its numbers rounded."""


@dataclass(frozen=True, kw_only=True, repr=False)
class PairCheck(Result):
    """`value` is min_x max_y ⟨normal, g(x, y) − point⟩, and `mix` and `nature` are optimal for it.

    `proximal` tells whether the open ball of centre point + normal and radius |normal| misses the set.
    """

    game: Game
    point: Vector
    normal: Vector
    proximal: bool | None
    value: Fraction
    mix: Vector
    nature: Vector
    evidence: Evidence | None = "arithmetic"

    @property
    def holds(self) -> bool | None:
        """False if the pair shows that the set is not a B-set, and None if that is undecided."""
        if self.value <= 0:
            return True
        return None if self.proximal is None else not self.proximal

    def content(self) -> Json:
        names = ("holds", "proximal", "value", "point", "normal", "mix", "nature")
        return {name: getattr(self, name) for name in names}

    def headline(self) -> str:
        verb = {True: "is", False: "is not", None: "may or may not be"}[self.proximal]
        p, e = point_in_words(self.normal), point_in_words(self.point)
        return f"p = {p} {verb} a proximal normal at e = {e}."

    def reasons(self) -> Iterator[str]:
        if self.value <= 0:
            mix = mix_in_words(self.mix, self.game.rows)
            yield f"The mix ({mix}) answers it: <p, g - e> <= {text(self.value)} against every mix."
        else:
            mix = mix_in_words(self.nature, self.game.columns)
            yield f"It has no answer: against ({mix}), every action has <p, g - e> >= {text(self.value)}."


@time_limited
def check_pair(
    game: Any,
    target: Any = None,
    point: Any = None,
    normal: Any = None,
    *,
    time_limit: float | None = 60,
    player: int = 1,
) -> PairCheck:
    """Test one pair (e, p) of the B-set condition (Perchet 2014, Def 1.3 and Lemma 1.2).

    A `Problem` stands for the game and the target, as in `check_pair(problem, point, normal)`.

    >>> check_pair([[1, -1], [-1, 1]], "z1 >= 1/2", "1/2", -1)
    p = (-1) is a proximal normal at e = (1/2).
    It has no answer: against (column 1: 1/2, column 2: 1/2), every action has <p, g - e> >= 1/2.
    """
    if normal is None and hasattr(game, "target"):
        target, point, normal = None, target, point
    game, target = read_question(game, target)
    played = game.for_player(player)
    e, p = to_vector(point, "point", game.dimension), to_vector(normal, "normal", game.dimension)
    if not target.contains(e):
        raise InputError("point: proximal normals are defined at points of the set only")
    deadline = Deadline.after(time_limit)
    value, mix, nature = solve_game([[dot(p, e) - dot(p, g) for g in row] for row in played.payoffs])
    check = partial(PairCheck, game=played, point=e, normal=p, value=-value, mix=mix, nature=nature)
    with suppress(Overrun):
        if isinstance(target, Polyhedron | PolyhedralUnion):
            return check(proximal=target.squared_distance([a + b for a, b in zip(e, p)]) == dot(p, p))
        if (status := point_in_ball(pieces_of(target), e, p, deadline).status) != "unknown":
            return check(proximal=status == "unsat", evidence="solver")
    return check(proximal=None, evidence="arithmetic" if value >= 0 else None)


def point_in_ball(pieces: Sequence[Piece], e: Vector, p: Vector, deadline: Deadline) -> Z3Result:
    """Ask Z3 for a point of the set in the open ball of centre e + p and radius |p|."""
    z = ring(len(e)).gens()
    first, *others = ((variable - to_flint(a + b)) ** 2 for variable, a, b in zip(z, e, p))
    return satisfy(And([inside(pieces, z), Atom(to_flint(dot(p, p)) - sum(others, first), ">")]), deadline)


def failing_pair_at(context: Context, pieces: Sequence[Piece], e: Vector) -> FailingPair | None:
    """Look among the normals that the active gradients give at a point of the set."""
    forms = [primitive([*opposite(p), dot(p, e)]) for p in common_normals(pieces, e)]
    outcome = context.decide_polyhedron(forms) if forms else None
    return FailingPair.of(e, outcome) if isinstance(outcome, Refutation) else None


def made_proximal(
    pair: FailingPair, pieces: Sequence[Piece], deadline: Deadline
) -> tuple[FailingPair, Json | None]:
    """Shorten the normal until its ball misses the set, and give the proof for `check_failing_pair`.

    If some piece's gradients do not give the normal, there is no proof, and Z3 tests the ball.
    """
    e, p, nature = pair
    multipliers = [_multipliers(piece, e, primitive(p)) for piece in pieces]
    if not all(map(any, multipliers)):
        while point_in_ball(pieces, e, p, deadline).status != "unsat":
            deadline.check()
            p = tuple(entry / _Z3_SHRINKING for entry in p)
        return FailingPair(e, p, nature), None
    bounds = [combine(zip(weights, piece.constraints)) for weights, piece in zip(multipliers, pieces)]
    passed = k = 0
    while passed < len(bounds):  # until all pass in a row, with the same p
        deadline.check()
        if negative_on_ball(bounds[k], e, p):
            passed, k = passed + 1, (k + 1) % len(bounds)
        else:
            passed, p = 0, tuple(entry / 2 for entry in p)
    proof = {"point": written(e), "normal": written(p), "nature": written(nature)}
    return FailingPair(e, p, nature), proof | {"multipliers": rows_json(multipliers)}


def _multipliers(piece: Piece, e: Vector, normal: Sequence[int]) -> Sequence[Rational]:
    """Weights of constraints whose sum is negative at e, or zero there with gradient −normal; else zeros."""
    constraints = piece.constraints
    depths = [
        Fraction(value_at(f, e)) / sum(max(w, -w) for m, w in f.items() if m or len(f) == 1)
        for f in constraints
    ]
    if min(depths, default=0) < 0:
        deepest = depths.index(min(depths))
        return [int(k == deepest) for k in range(len(constraints))]
    active = active_gradients(piece, e)
    slopes, goal = list(active.values()), opposite(normal)
    weights = nearest_combination(slopes, goal)
    if any(sum(w * slopes[j][i] for j, w in weights.items()) != entry for i, entry in enumerate(goal)):
        return [0] * len(constraints)
    by_constraint = {k: weights.get(j, 0) for j, k in enumerate(active)}
    return [by_constraint.get(k, 0) for k in range(len(constraints))]
