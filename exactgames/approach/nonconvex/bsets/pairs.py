"""One point of a set and one normal there (Perchet 2014, Def 1.3 and Lemma 1.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from exactgames.approach.decision import mix_in_words
from exactgames.approach.nonconvex.atlas import written
from exactgames.approach.nonconvex.conditions import meets_ball
from exactgames.approach.nonconvex.questions import ConvexQuestions, Failure, Refutation
from exactgames.checker.pieces import Piece, value_at
from exactgames.checker.polynomials import combine
from exactgames.checker.strata import negative_on_ball
from exactgames.exact.errors import InputError
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive
from exactgames.exact.words import point as point_in_words, text
from exactgames.limits.deadline import Deadline
from exactgames.limits.watchdog import time_limited
from exactgames.model.display import AboutATable
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.combinations import pieces_of
from exactgames.sets.polyhedron import Polyhedron, nearest_combination
from exactgames.sets.unions import PolyhedralUnion, active_gradients, common_normals
from exactgames.solvers.lp import solve_game
from exactgames.tables.arguments import to_vector


class FailingPair(NamedTuple):
    """The open ball of centre point + normal and radius |normal| misses the set, yet against the mix
    `nature` every action has ⟨normal, g − point⟩ > 0."""

    point: Vector
    normal: Vector
    nature: Vector


@dataclass(frozen=True, kw_only=True, repr=False)
class PairCheck(AboutATable):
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

    @property
    def holds(self) -> bool | None:
        """False if the pair shows that the set is not a B-set, and None if that is undecided."""
        if self.value <= 0:
            return True
        return None if self.proximal is None else not self.proximal

    def to_json(self) -> Json:
        vectors = {name: written(getattr(self, name)) for name in ("point", "normal", "mix", "nature")}
        return {"holds": self.holds, "proximal": self.proximal, "value": text(self.value)} | vectors

    def __repr__(self) -> str:
        verb = {True: "is", False: "is not", None: "may or may not be"}[self.proximal]
        first = (
            f"p = {point_in_words(self.normal)} {verb} a proximal normal at e = {point_in_words(self.point)}."
        )
        if self.value <= 0:
            mix = mix_in_words(self.mix, self.game.rows)
            return f"{first}\nThe mix ({mix}) answers it: <p, g - e> <= {text(self.value)} against every mix."
        mix = mix_in_words(self.nature, self.game.columns)
        return (
            f"{first}\nIt has no answer: against ({mix}), every action has <p, g - e> >= {text(self.value)}."
        )


@time_limited
def check_pair(
    game: Any, target: Any, point: Any, normal: Any, *, time_limit: float | None = 60, player: int = 1
) -> PairCheck:
    """Test one pair (e, p) of the B-set condition (Perchet 2014, Def 1.3 and Lemma 1.2).

    >>> check_pair([[1, -1], [-1, 1]], "z1 >= 1/2", "1/2", -1)
    p = (-1) is a proximal normal at e = (1/2).
    It has no answer: against (column 1: 1/2, column 2: 1/2), every action has <p, g - e> >= 1/2.
    """
    game, target = read_question(game, target)
    played = game.for_player(player)
    e, p = to_vector(point, "point", game.dimension), to_vector(normal, "normal", game.dimension)
    if not target.contains(e):
        raise InputError("point: proximal normals are defined at points of the set only")
    deadline = Deadline.after(time_limit)
    proximal: bool | None
    if isinstance(target, Polyhedron | PolyhedralUnion):
        proximal = target.squared_distance([a + b for a, b in zip(e, p)]) == dot(p, p)
    else:
        status = meets_ball(pieces_of(target), e, p, deadline).status
        proximal = None if status == "unknown" else status == "unsat"
    value, mix, nature = solve_game([[dot(p, e) - dot(p, g) for g in row] for row in played.payoffs])
    return PairCheck(game=played, point=e, normal=p, proximal=proximal, value=-value, mix=mix, nature=nature)


def failure_at(questions: ConvexQuestions, pieces: Sequence[Piece], e: Vector) -> Failure | None:
    """A normal without an answer, among those that the active gradients give at a point of the set."""
    forms = [primitive([*opposite(p), dot(p, e)]) for p in common_normals(pieces, e)]
    answer = questions.polyhedron(forms) if forms else None
    return Failure(e, answer.normal, answer.nature) if isinstance(answer, Refutation) else None


def with_ball(
    pieces: Sequence[Piece], failure: Failure, p: Vector, deadline: Deadline
) -> tuple[FailingPair, Json | None]:
    """The failure with p, a multiple of its normal, shortened to a proximal normal.

    With it comes the proof for `check_failing_pair`, unless some piece's gradients do not give the normal.
    """
    e, direction, nature = failure
    multipliers = [_multipliers(piece, e, direction) for piece in pieces]
    if not all(map(any, multipliers)):
        while meets_ball(pieces, e, p, deadline).status != "unsat":
            deadline.check()
            p = tuple(entry / 64 for entry in p)
        return FailingPair(e, p, nature), None
    bounds = [combine(zip(weights, piece.constraints)) for weights, piece in zip(multipliers, pieces)]
    passed = k = 0
    while passed < len(bounds):
        deadline.check()
        if negative_on_ball(bounds[k], e, p):
            passed, k = passed + 1, (k + 1) % len(bounds)
        else:
            passed, p = 0, tuple(entry / 2 for entry in p)
    proof = {"point": written(e), "normal": written(p), "nature": written(nature)}
    return FailingPair(e, p, nature), proof | {"multipliers": list(map(written, multipliers))}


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
