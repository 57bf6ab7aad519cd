"""The search for a proof either way. Nothing here is trusted: every proof goes to the checker.

Blackwell's condition (Perchet 2014, Thm 1.3) can be restated over Nature's mixes, the target's normals or all
directions. The number of cells grows exponentially with the dimension, so the restatement of least dimension gets
most of the time. The methods for a zero margin join in once a subdivision finds a point with almost no slack.
"""

import math
from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from exactgames.approach.convex.exclusion.witness import Excluded, exclusion_proof
from exactgames.approach.convex.restatement import Over, Restatement
from exactgames.approach.convex.shortcuts import cover_without_margin, quick_cover
from exactgames.checker.games import Game as IntegerGame
from exactgames.checker.reading import Invalid
from exactgames.checker.systems import facets_and_choices
from exactgames.exact.result import Json
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.processes import one_blas_thread
from exactgames.sets.combinations import as_set
from exactgames.sets.convex import ConvexSet
from exactgames.solvers.turns import Handicapped, SitOut, take_turns

if TYPE_CHECKING:
    from exactgames.approach.convex.subdivision import Subdivision

_HEAD_START = 0.04  # seconds in which the best restatement runs alone; most searches need no more
_COST_PER_DIMENSION, _MOST_HANDICAP = 3.0, 200  # a guess at how cells multiply, capped so that none starves
_FEW_COLUMNS = 3  # up to here a response by cases of Nature's mix is easy to read
_Z3_VARIABLES = 40  # with more, Z3 has no hope
_ZERO_MARGIN_HANDICAP = 2  # `cover_without_margin` gets half the time of the best subdivision
# Z3 gives no certificate, so it starts this long after the margin looks zero, or after its patience has run out.
_Z3_DELAY, _Z3_PATIENCE = 1.0, 20.0
_SECONDS_AFTER_Z3 = 3.0  # for a certificate of what Z3 has said

CoverAttempt = Generator[Json | SitOut | None, None, None]
"""It yields a cover if it finds one, and raises `Excluded` if it finds that there is none."""


class UncheckedVerdict(NamedTuple):
    """A verdict and its proof. A verdict without a proof is Z3's."""

    approachable: bool | None
    proof: Json | None = None


def search_convex(
    game: IntegerGame,
    target: ConvexSet,
    deadline: Deadline,
    *,
    progress: Progress | None = None,
    mixes_only: bool = False,
) -> UncheckedVerdict:
    """Decide Blackwell's condition. With `mixes_only`, a cover is one of Nature's mixes."""
    return ConvexSearch(Restatement("mixes", game, target, deadline), None, progress).run(mixes_only)


@dataclass
class ConvexSearch:
    """One search. It keeps its subdivisions, so that an undecided one can say how far it came."""

    mixes: Restatement
    executor: Executor | None
    progress: Progress | None
    subdivisions: list["Subdivision"] = field(default_factory=list)
    z3_verdict: bool | None = None
    subdividing: int = field(default=0, init=False)  # the subdivisions that have not given up, started or not
    deadline: Deadline = field(init=False)  # that of `mixes`, until Z3's verdict brings it forward

    @property
    def covered(self) -> float:
        return max((subdivision.covered for subdivision in self.subdivisions), default=0.0)

    def run(self, mixes_only: bool = False) -> UncheckedVerdict:
        self.deadline = self.mixes.deadline
        try:
            self.deadline.check()
            if cover := quick_cover(self.mixes) or self._first_cover(mixes_only):
                return UncheckedVerdict(True, cover)
        except Excluded as excluded:
            return UncheckedVerdict(False, exclusion_proof(self.mixes, excluded.witness))
        except OutOfTime:
            pass
        return UncheckedVerdict(self.z3_verdict)

    def _first_cover(self, mixes_only: bool) -> Json | None:
        with ExitStack() as stack:
            attempts = [
                Handicapped(stack.enter_context(closing(attempt)), handicap, handicap * delay)
                for attempt, handicap, delay in self._attempts(mixes_only)
            ]
            stack.enter_context(one_blas_thread())
            for cover in take_turns(attempts):
                if cover:
                    return cover
                self.deadline.check()
                if self.progress:
                    cells = sum(subdivision.leaves for subdivision in self.subdivisions)
                    self.progress(self.covered, f"{cells} cells answered")
        return None

    def _attempts(self, mixes_only: bool) -> Iterator[tuple[CoverAttempt, float, float]]:
        """Each with its handicap, and the delay before its first turn."""
        # Loaded now, so that no attempt is charged for it.
        import exactgames.approach.convex.subdivision  # noqa: F401

        mixes = self.mixes
        dimensions: dict[Over, float] = {"mixes": 0} if mixes_only else _dimensions(mixes)
        least, self.subdividing = min(dimensions.values()), len(dimensions)
        for over, dimension in dimensions.items():
            excess = min(dimension - least, math.log(_MOST_HANDICAP, _COST_PER_DIMENSION))
            yield self._subdivide(over), _COST_PER_DIMENSION**excess, _HEAD_START if excess else 0
        if mixes.target.has_facets_only:
            yield self._without_margin(), _ZERO_MARGIN_HANDICAP, _HEAD_START
        if mixes.size + len(mixes.breakable) <= _Z3_VARIABLES and not mixes_only:
            yield self._by_z3(), 1, _HEAD_START

    def _subdivide(self, over: Over) -> CoverAttempt:
        from exactgames.approach.convex.subdivision import Subdivision

        subdivision = Subdivision(self.mixes.restated_over(over), self.mixes, self.executor)
        self.subdivisions.append(subdivision)
        yield from subdivision.run()
        self.subdividing -= 1

    def _until_margin_looks_zero(self, patience: float) -> Iterator[SitOut]:
        """Sit out until then, or until every subdivision has given up, or for `patience` seconds."""
        while patience > 0 and self.subdividing and not any(s.margin_looks_zero for s in self.subdivisions):
            patience -= _HEAD_START
            yield SitOut(_HEAD_START)

    def _without_margin(self) -> CoverAttempt:
        yield from self._until_margin_looks_zero(math.inf)
        yield from cover_without_margin(self.mixes)

    def _by_z3(self) -> CoverAttempt:
        yield from self._until_margin_looks_zero(_Z3_PATIENCE)
        yield SitOut(_Z3_DELAY)
        from exactgames.approach.convex.z3 import ask_z3

        self.z3_verdict = yield from ask_z3(self.mixes, others_work=lambda: self.subdividing > 0)
        if self.z3_verdict is not None:
            self.deadline = self.deadline.within(_SECONDS_AFTER_Z3)


def _dimensions(mixes: Restatement) -> dict[Over, float]:
    """How hard each possible restatement is to subdivide: the dimension of its orthant, with rules of thumb."""
    target, equations = mixes.target, len(mixes.equations)
    # The numbers only rank the restatements: one unit more is `_COST_PER_DIMENSION` times less time.
    # A cover of mixes is a response that users can read, so it wins ties. Equations make it less likely to end.
    preference = 1.5 if mixes.size <= _FEW_COLUMNS else 0.5
    dimensions: dict[Over, float] = {"mixes": mixes.size - preference + min(equations, 2)}
    if target.has_facets_only:
        # A cell keeps only one of an equation's two facets, but the equation doubles the cells.
        dimensions["normals"] = len(mixes.breakable) - equations / 2
    elif _is_rounded_polyhedron(target):
        # Its cells are linear programs, which cost far less than the conic ones over mixes.
        dimensions["normals"] = len(target.inequalities) - equations / 2 - 2
    if "normals" not in dimensions or len(target.inequalities) > 2 * target.dimension:
        dimensions["directions"] = 1.5 * target.dimension + 0.5  # each axis counts as an equation does
    return dimensions


def _is_rounded_polyhedron(target: ConvexSet) -> bool:
    """Whether the set is a polyhedron whose facets are moved by a point of a ball."""
    try:
        choices = facets_and_choices(target)[1]
    except Invalid:
        return False
    return bool(choices and as_set(choices).as_ball)
