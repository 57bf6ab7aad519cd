"""What the searches on one problem share: its geometry, its deadline, and the convex questions settled so far."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from exactgames.approach.convex.search import search_convex
from exactgames.approach.nonconvex.payoffs import PayoffHull, factored
from exactgames.approach.nonconvex.pieces import PieceIndex, inside, outside
from exactgames.checker.convex import check_exclusion
from exactgames.checker.games import Game as IntegerGame
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.checker.strata import Factor, are_independent, factor
from exactgames.exact.mixes import spread_over
from exactgames.exact.polynomials import And, ring
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector, dot, normalized, opposite, primitive
from exactgames.exact.words import rows_json
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.solvers.z3 import Z3Result, satisfy

if TYPE_CHECKING:
    from exactgames.approach.nonconvex.bsets.pairs import FailingPair

_TIME_FOR_A_CONVEX_SET = 1 / 2  # of what is left, so that one hard set does not starve the other searches
_MOST_EQUATIONS = 3  # each one doubles a cover by single actions


class Proved(NamedTuple):
    """A claim is true. Without a proof, it rests on Z3."""

    proof: Json | None


class Refutation(NamedTuple):
    """`form` is >= 0 on a convex set, and negative at g(a, nature) for every action a."""

    form: Form
    nature: Vector

    @classmethod
    def of(cls, game: IntegerGame, target: ConvexSet, exclusion: Json) -> "Refutation":
        nature, form, _ = check_exclusion(game, target, exclusion)
        return cls(primitive(form), normalized(nature))

    @property
    def normal(self) -> Form:
        return primitive(opposite(self.form[:-1]))


ConvexOutcome = Proved | Refutation | None
"""Whether a convex set is approachable; None if that stays open."""


class Context:
    """The row player of `game` aims at the union of `pieces`.

    Searches leave two things here: a `failing_pair` of the whole union, and `remaining`, polytopes outside which
    no B-set inside the union has a point of the payoffs' hull.
    """

    def __init__(self, game: IntegerGame, pieces: Sequence[Piece], deadline: Deadline) -> None:
        self.game, self.pieces, self.deadline = game, pieces, deadline
        self.dimension, self.hull = game.shape[2], PayoffHull(game)
        self.is_polyhedral = not any(piece.polynomials for piece in pieces)
        self.failing_pair: FailingPair | None = None
        self.remaining: Sequence[Region] | None = None
        self.complements: dict[object, list[Region]] = {}  # `exclusion` needs them again after the verdict
        self._polyhedra: dict[tuple[Form, ...], ConvexOutcome] = {}
        self._for_strata: dict[tuple[Form, ...], ConvexOutcome] = {}
        self._factors: dict[tuple[Form, ...], tuple[Factor, ConvexOutcome]] = {}

    def sooner(self, part: float, seconds: float = math.inf) -> Deadline:
        """A deadline after this part of the time that is left, or after these seconds."""
        return self.deadline.within(min(seconds, self.deadline.remaining * part))

    @cached_property
    def index(self) -> PieceIndex:
        regions = []
        for piece in self.pieces:
            self.deadline.check()
            regions.append(Region.of(piece.inequalities, self.dimension))
        return PieceIndex(regions, self.pieces)

    @cached_property
    def clipped_pieces(self) -> dict[int, Region]:
        """By number, the pieces that meet the payoffs' bounds: cut down to them, and without their polynomials."""
        clipped = {}
        for k, region in enumerate(self.index.regions):
            self.deadline.check()
            if (part := region.cut(*self.hull.bounds)).generators:
                clipped[k] = part
        return clipped

    def point_outside(self, others: Sequence[Piece], deadline: Deadline) -> Z3Result:
        """Ask Z3 for a point of the other pieces that is not in the union."""
        z = ring(self.dimension).gens()
        return satisfy(And([inside(others, z), outside(self.pieces, z)]), deadline)

    def decide_convex(self, target: ConvexSet) -> ConvexOutcome:
        """Whether a convex set is approachable in this game, with a cover as the proof."""
        self.deadline.check()
        approachable, proof = search_convex(self.game, target, self.sooner(_TIME_FOR_A_CONVEX_SET))
        if approachable:
            return Proved(proof)
        return None if proof is None else Refutation.of(self.game, target, proof)

    def decide_polyhedron(self, forms: Sequence[Form]) -> ConvexOutcome:
        """The same for a polyhedron. Each is settled once."""
        if (key := tuple(forms)) not in self._polyhedra:
            if steps := _cover_by_single_actions(self.game, key):
                self._polyhedra[key] = Proved({"over": "normals", "steps": steps})
            else:
                self._polyhedra[key] = self.decide_convex(Polyhedron(self.dimension, key))
        return self._polyhedra[key]

    def decide_for_strata(self, forms: tuple[Form, ...]) -> ConvexOutcome:
        """The same, with the proof as an entry of the `sets` that the strata of a B-set cite."""
        if forms not in self._for_strata:
            self._for_strata[forms] = self._by_factors(forms) or self._by_cover(forms)
        return self._for_strata[forms]

    def _by_cover(self, forms: tuple[Form, ...]) -> ConvexOutcome:
        outcome = self.decide_polyhedron(forms)
        if isinstance(outcome, Proved) and outcome.proof:
            return Proved({"inequalities": rows_json(forms), "cover": outcome.proof})
        return outcome

    def _by_factors(self, forms: tuple[Form, ...]) -> ConvexOutcome:
        """In a product of games the convex search is slow, while each factor's question is tiny."""
        if not self.hull.summands or not (groups := factored(forms, self.hull.summands)):
            return None
        for group in groups:
            if group not in self._factors:
                own = factor(self.game, self.hull.rows, group)
                self._factors[group] = own, Context(own.game, (), self.deadline)._by_cover(group)
        factors, outcomes = zip(*(self._factors[group] for group in groups))
        for own, outcome in zip(factors, outcomes):
            if isinstance(outcome, Refutation):
                return outcome._replace(nature=spread_over(self.game.shape[1], own.columns, outcome.nature))
        if None in outcomes or not are_independent(factors):
            return None
        proofs = [outcome.proof for outcome in outcomes]
        return Proved({"rows": self.hull.rows, "factors": proofs} if all(proofs) else None)


def _cover_by_single_actions(game: IntegerGame, forms: Sequence[Form]) -> list[Json] | None:
    """A cover of the normals with one action for each side of the equations, or None.

    Most strata of a large union have one, and it takes no linear program to find.
    """
    guaranteed = [  # for each action, the forms that are >= 0 whatever Nature does
        {k for k, f in enumerate(forms) if all(dot(f, (*g, game.denominator)) >= 0 for g in row)}
        for row in game.payoffs
    ]
    equations = [(i, j) for i, j in combinations(range(len(forms)), 2) if forms[i] == opposite(forms[j])]

    def steps(needed: set[int], pairs: Sequence[tuple[int, int]]) -> list[Json] | None:
        if (a := next((a for a, own in enumerate(guaranteed) if needed <= own), None)) is not None:
            return [{"rule": "linear", "response": [_indicator([a], len(guaranteed))] * len(forms)}]
        if not pairs:
            return None
        (i, j), *others = pairs
        first = steps(needed - {i}, others)
        second = first and steps(needed - {j}, others)
        return first and second and [{"rule": "cut", "at": _indicator([i, j], len(forms))}, *first, *second]

    is_simple = forms and len(set(forms)) == len(forms) and len(equations) <= _MOST_EQUATIONS
    return steps(set(range(len(forms))), equations) if is_simple else None


def _indicator(chosen: Sequence[int], size: int) -> list[str]:
    return ["1" if k in chosen else "0" for k in range(size)]
