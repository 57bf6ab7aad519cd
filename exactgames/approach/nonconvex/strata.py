"""The B-set test for a union of polyhedra: one convex question for each stratum."""

from collections.abc import Sequence
from typing import NamedTuple

from exactgames.approach.convex import prove
from exactgames.approach.nonconvex.atlas import Atlas, to_point, written
from exactgames.checker.cones import Ray
from exactgames.checker.convex import check_exclusion
from exactgames.checker.games import Game
from exactgames.checker.reading import primitive
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form, opposite
from exactgames.checker.strata import sides, supporting_forms
from exactgames.exact.deadline import Deadline
from exactgames.exact.numbers import Vector, normalized
from exactgames.model.certificates import Json
from exactgames.model.convex import ConvexSet
from exactgames.model.polyhedron import Polyhedron
from exactgames.model.unions import forms_json

# With more pieces than this, asking of each whether it is approachable costs more than it saves.
FEW_PIECES = 32
# One hard convex question may take this share of the time that is left.
_SHARE_OF_TIME = 1 / 2


class Refutation(NamedTuple):
    """`form` is >= 0 on a convex set, and negative at g(a, nature) for every action a."""

    form: Form
    nature: Vector

    @property
    def normal(self) -> Form:
        return opposite(self.form[:-1])


class Failure(NamedTuple):
    """A positive multiple of `normal` is a proximal normal at `point`, and `nature` leaves it no answer."""

    point: Vector
    normal: Form
    nature: Vector


class Holds(NamedTuple):
    """A claim is true. Without a proof, it rests on Z3."""

    proof: Json | None


class ConvexQuestions:
    """Whether convex sets are approachable in one game. Each is settled once."""

    def __init__(self, game: Game, deadline: Deadline) -> None:
        self.game, self.deadline = game, deadline
        self._answers: dict[tuple[Form, ...], Holds | Refutation | None] = {}

    def polyhedron(self, forms: Sequence[Form]) -> Holds | Refutation | None:
        key = tuple(forms)
        if key not in self._answers:
            self._answers[key] = self.convex(Polyhedron(self.game.shape[2], key))
        return self._answers[key]

    def convex(self, target: ConvexSet) -> Holds | Refutation | None:
        self.deadline.check()
        allowed = self.deadline.within(self.deadline.remaining * _SHARE_OF_TIME)
        approachable, proof = prove(self.game, target, allowed)
        if approachable:
            return Holds(proof)
        return None if proof is None else refutation(self.game, target, proof)


def refutation(game: Game, target: ConvexSet, exclusion: Json) -> Refutation:
    nature, form, _ = check_exclusion(game, target, exclusion)
    return Refutation(primitive(form), normalized(nature))


def supported_failure(target: ConvexSet, refuted: Refutation) -> Failure | None:
    """The refutation's normal where it supports the set: exactly for a polyhedron, else nearly."""
    if not any(refuted.normal) or (isinstance(target, Polyhedron) and target.is_empty):
        return None
    point = target.support_point(refuted.normal)
    return None if point is None else Failure(point[: target.dimension], refuted.normal, refuted.nature)


class Fails(Exception):
    """A normal at `point` has no answer."""

    def __init__(self, point: Ray, refuted: Refutation) -> None:
        self.point, self.failure = point, Failure(to_point(point), refuted.normal, refuted.nature)


class Strata:
    """Builds the proof that `check_b_set` accepts, a piece at a time."""

    def __init__(self, questions: ConvexQuestions, atlas: Atlas) -> None:
        self.questions, self.atlas = questions, atlas
        self.is_settled = True
        self._covers: dict[tuple[Form, ...], tuple[int, Json | None]] = {}
        self._steps: dict[frozenset[Ray], Json] = {}

    def test(self) -> Holds | Failure | None:
        """For a union that is not empty. None if a convex question stays open and no other one fails."""
        try:
            pieces = [self.piece(k) for k in range(len(self.atlas.pieces))]
        except Fails as fails:
            return fails.failure
        if not self.is_settled:
            return None
        sets = [{"inequalities": forms_json(forms), "cover": c} for forms, (_, c) in self._covers.items()]
        return Holds({"sets": sets, "pieces": pieces} if all(entry["cover"] for entry in sets) else None)

    def piece(self, k: int) -> Json:
        """Raises Fails at the first point of the piece that has a normal without an answer."""
        region = self.atlas.regions[k]
        if len(self.atlas.pieces) <= FEW_PIECES:
            answer = self.questions.polyhedron(region.forms)
            if isinstance(answer, Holds):
                return self._cite(region.forms, answer)
        return {"faces": [{"face": active} | self._stratum(face) for active, face in region.faces()]}

    def _stratum(self, stratum: Region) -> Json:
        key = frozenset(stratum.generators)
        if key not in self._steps:
            self.questions.deadline.check()
            self._steps[key] = self._new_stratum(stratum)
        return self._steps[key]

    def _new_stratum(self, stratum: Region) -> Json:
        centre, regions = stratum.centre(), self.atlas.regions
        at_centre = self.atlas.through(centre)
        throughout = [k for k in at_centre if all(map(stratum.satisfies, regions[k].forms))]
        if not (forms := supporting_forms(centre, [regions[k] for k in throughout])):
            return {"pieces": throughout}
        answer = self.questions.polyhedron(forms)
        if isinstance(answer, Holds):
            return {"pieces": throughout} | self._cite(tuple(forms), answer)
        if answer is None:
            self.is_settled = False
            return {}
        blocking = next((regions[k] for k in at_centre if not regions[k].satisfies(answer.form)), None)
        if blocking is None:
            raise Fails(centre, answer)
        form = next(filter(stratum.straddles, blocking.forms))
        return {"split": written(form), "parts": list(map(self._stratum, sides(stratum, form)))}

    def _cite(self, forms: tuple[Form, ...], answer: Holds) -> Json:
        number, _ = self._covers.setdefault(forms, (len(self._covers), answer.proof))
        return {"set": number}
