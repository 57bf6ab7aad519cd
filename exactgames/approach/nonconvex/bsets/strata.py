"""The B-set test for a union of polyhedra: one convex question for each stratum."""

from exactgames.approach.nonconvex.atlas import Atlas, to_point, written
from exactgames.approach.nonconvex.questions import ConvexQuestions, Failure, Holds, Refutation
from exactgames.checker.cones import Ray
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.checker.strata import sides, supporting_forms
from exactgames.exact.result import Json

# With more pieces than this, asking of each whether it is approachable costs more than it saves.
FEW_PIECES = 32


class Fails(Exception):
    """A normal at `point` has no answer."""

    def __init__(self, point: Ray, refuted: Refutation) -> None:
        self.point, self.failure = point, Failure(to_point(point), refuted.normal, refuted.nature)


class Strata:
    """Builds the proof that `check_b_set` accepts, a piece at a time."""

    def __init__(self, questions: ConvexQuestions, atlas: Atlas) -> None:
        self.questions, self.atlas = questions, atlas
        self.is_settled = True
        self._sets: dict[tuple[Form, ...], tuple[int, Json | None]] = {}
        self._steps: dict[frozenset[Ray], Json] = {}

    def test(self) -> Holds | Failure | None:
        """For a union that is not empty. None if a convex question stays open and no other one fails."""
        try:
            pieces = [self.piece(k) for k in range(len(self.atlas.pieces))]
        except Fails as fails:
            return fails.failure
        if not self.is_settled:
            return None
        sets = [entry for _, entry in self._sets.values()]
        return Holds({"sets": sets, "pieces": pieces} if all(sets) else None)

    def piece(self, k: int) -> Json:
        """Raises Fails at the first point of the piece that has a normal without an answer."""
        region = self.atlas.regions[k]
        if len(self.atlas.pieces) <= FEW_PIECES:
            answer = self.questions.entry(region.forms)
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
        answer = self.questions.entry(tuple(forms))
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
        number, _ = self._sets.setdefault(forms, (len(self._sets), answer.proof))
        return {"set": number}
