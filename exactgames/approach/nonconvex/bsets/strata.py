"""The B-set test for a union of polyhedra.

A stratum is the relative interior of a face. All its points have the same normals to the pieces that contain it,
and none of these fails exactly when the half-spaces that they bound have an approachable intersection. That is one
convex question. If a normal fails, but another piece crosses the stratum and spoils that normal, the stratum is
split along a facet of that piece.
"""

from exactgames.approach.nonconvex.bsets.pairs import FailingPair
from exactgames.approach.nonconvex.context import Context, Proved
from exactgames.approach.nonconvex.pieces import PieceIndex, to_point, written
from exactgames.checker.cones import Ray
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.checker.strata import sides, supporting_forms
from exactgames.exact.result import Json

FEW_PIECES = 32  # with more, asking of each whether it is approachable alone costs more than it saves


def by_strata(context: Context, index: PieceIndex) -> Proved | FailingPair | None:
    """Test the non-empty union of the index. None if a convex question stays open and no other one fails."""
    proof = StrataProof(context, index)
    try:
        pieces = [proof.piece(k) for k in range(len(index.pieces))]
    except StratumFails as failed:
        return failed.pair
    if not proof.is_settled:
        return None
    sets = [entry for _, entry in proof.sets.values()]
    return Proved({"sets": sets, "pieces": pieces} if all(sets) else None)


class StratumFails(Exception):
    def __init__(self, pair: FailingPair) -> None:
        self.pair = pair


class StrataProof:
    """Builds the proof that `check_b_set` accepts, a piece at a time. It numbers the approachable `sets` it cites."""

    def __init__(self, context: Context, index: PieceIndex) -> None:
        self.context, self.index, self.is_settled = context, index, True
        self.sets: dict[tuple[Form, ...], tuple[int, Json | None]] = {}
        self._strata: dict[frozenset[Ray], Json] = {}

    def piece(self, k: int) -> Json:
        """Raises StratumFails at the piece's first failing pair. A piece that is approachable alone has none."""
        region, are_few = self.index.regions[k], len(self.index.pieces) <= FEW_PIECES
        if are_few and isinstance(outcome := self.context.decide_for_strata(region.forms), Proved):
            return self._cite(region.forms, outcome)
        return {"faces": [{"face": active} | self._stratum(face) for active, face in region.faces()]}

    def _stratum(self, stratum: Region) -> Json:
        if (key := frozenset(stratum.generators)) not in self._strata:
            self.context.deadline.check()
            self._strata[key] = self._new_stratum(stratum)
        return self._strata[key]

    def _new_stratum(self, stratum: Region) -> Json:
        centre, regions = stratum.centre(), self.index.regions
        at_centre = self.index.through(centre)
        throughout = [k for k in at_centre if all(map(stratum.satisfies, regions[k].forms))]
        if not (forms := tuple(supporting_forms(centre, [regions[k] for k in throughout]))):
            return {"pieces": throughout}
        outcome = self.context.decide_for_strata(forms)
        if isinstance(outcome, Proved):
            return {"pieces": throughout} | self._cite(forms, outcome)
        if outcome is None:
            self.is_settled = False
            return {}
        crossing = next((regions[k] for k in at_centre if not regions[k].satisfies(outcome.form)), None)
        if crossing is None:
            raise StratumFails(FailingPair.of(to_point(centre), outcome))
        form = next(filter(stratum.straddles, crossing.forms))
        return {"split": written(form), "parts": list(map(self._stratum, sides(stratum, form)))}

    def _cite(self, forms: tuple[Form, ...], outcome: Proved) -> Json:
        number, _ = self.sets.setdefault(forms, (len(self.sets), outcome.proof))
        return {"set": number}
