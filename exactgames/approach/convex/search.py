"""The search for a proof either way. Nothing here is trusted: every proof goes to the checker."""

import math
from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from exactgames.approach.convex.replies import CommonReply
from exactgames.approach.convex.shortcuts import cover_without_margin, quick_cover
from exactgames.approach.convex.side import Over, Side
from exactgames.approach.convex.witness import Excluded, exclusion_proof
from exactgames.checker.games import Game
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

# Times are in seconds on a runner's clock.
_HEAD_START = 0.04
_SOLVER_WAIT = 1.0
_SOLVER_PATIENCE = 20.0
_SOLVER_VARIABLES = 40
_SEARCH_AFTER_SOLVER = 3.0


class UncheckedVerdict(NamedTuple):
    """A verdict and its proof. A verdict without a proof is Z3's."""

    approachable: bool | None
    proof: Json | None = None


CoverAttempt = Generator[Json | SitOut | None, None, None]
"""It yields a cover if it finds one, and raises `Excluded` if it finds that there is none."""


def search_convex(
    game: Game,
    target: ConvexSet,
    deadline: Deadline,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    mixes_only: bool = False,
) -> UncheckedVerdict:
    """Decide Blackwell's condition. With `mixes_only`, a cover is one of Nature's mixes."""
    return ConvexSearch(game, target, deadline, executor, progress).run(mixes_only)


def _is_rounded_polyhedron(target: ConvexSet) -> bool:
    """Whether the set is a polyhedron whose facets are moved by a point of a ball."""
    try:
        choices = facets_and_choices(target)[1]
    except Invalid:
        return False
    return bool(choices and as_set(choices).as_ball)


class ConvexSearch:
    def __init__(
        self,
        game: Game,
        target: ConvexSet,
        deadline: Deadline,
        executor: Executor | None,
        progress: Progress | None,
    ) -> None:
        self.mixes = Side("mixes", game, target, deadline)
        self.deadline, self.executor, self.progress = deadline, executor, progress
        self.subdivisions: list[Subdivision] = []
        self.running = 0
        self.fixed = CommonReply()
        self.solver_verdict: bool | None = None

    @property
    def covered(self) -> float:
        return max((subdivision.covered for subdivision in self.subdivisions), default=0.0)

    def run(self, mixes_only: bool = False) -> UncheckedVerdict:
        try:
            self.deadline.check()
            steps, self.fixed = quick_cover(self.mixes)
            if steps:
                return UncheckedVerdict(True, {"over": "mixes", "steps": steps})
            with ExitStack() as started:
                runners = self._runners(mixes_only)
                started.enter_context(one_blas_thread())
                for runner in runners:
                    started.callback(runner.attempt.close)  # type: ignore[attr-defined]
                if proof := self._first_cover(runners):
                    return UncheckedVerdict(True, proof)
        except Excluded as excluded:
            return UncheckedVerdict(False, exclusion_proof(self.mixes, excluded.witness))
        except OutOfTime:
            pass
        return UncheckedVerdict(self.solver_verdict)

    def _runners(self, mixes_only: bool) -> list[Handicapped[Json]]:
        """Subdivide the side of least dimension first, and the others with less and less of the time."""
        # Loaded now, so that no runner's clock is charged for it.
        import exactgames.approach.convex.subdivision  # noqa: F401

        mixes, target = self.mixes, self.mixes.target
        flat = len(mixes.equations)
        # Half a dimension breaks ties in favour of a response that users can read; equations make it a poor bet.
        dimensions: dict[Over, float] = {
            "mixes": mixes.size - (1.5 if mixes.size <= 3 else 0.5) + min(flat, 2)
        }
        if not mixes_only:
            if target.has_facets_only:
                dimensions["normals"] = len(mixes.binding) - flat / 2
            elif _is_rounded_polyhedron(target):
                # Its cells are linear programs, which cost far less than the conic ones over mixes.
                dimensions["normals"] = len(target.inequalities) - flat / 2 - 2
            if "normals" not in dimensions or len(target.inequalities) > 2 * target.dimension:
                dimensions["directions"] = 1.5 * target.dimension + 0.5
        least, self.running = min(dimensions.values()), len(dimensions)
        runners: list[Handicapped[Json]] = []
        for over, dimension in dimensions.items():
            handicap = min(3.0 ** min(dimension - least, 10), 200)
            runners.append(
                Handicapped(self._subdivide(over), handicap, _HEAD_START * handicap * (dimension > least))
            )
        if target.has_facets_only:
            runners.append(Handicapped(self._without_margin(), 2, 2 * _HEAD_START))
        if mixes.size + len(mixes.binding) <= _SOLVER_VARIABLES and not mixes_only:
            runners.append(Handicapped(self._by_solver(), 1, _HEAD_START))
        return runners

    def _first_cover(self, attempts: list[Handicapped[Json]]) -> Json | None:
        for cover in take_turns(attempts):
            if cover:
                return cover
            self.deadline.check()
            if self.progress:
                cells = sum(subdivision.leaves for subdivision in self.subdivisions)
                self.progress(self.covered, f"{cells} cells answered")
        return None

    def _subdivide(self, over: Over) -> CoverAttempt:
        from exactgames.approach.convex.subdivision import Subdivision
        from exactgames.approach.convex.tree import Stuck

        mixes = self.mixes
        side = mixes if over == "mixes" else Side(over, mixes.game, mixes.target, self.deadline)
        subdivision = Subdivision(side, mixes, self.executor)
        self.subdivisions.append(subdivision)
        try:
            yield from subdivision.run()
        except Stuck:
            self.running -= 1
        else:
            yield subdivision.proof()

    def _until_tight(self, patience: float) -> Iterator[SitOut]:
        """Sit out until the margin looks like zero, every subdivision is stuck, or `patience` seconds pass."""
        while patience > 0 and self.running and not any(s.lookout.tight for s in self.subdivisions):
            patience -= _HEAD_START
            yield SitOut(_HEAD_START)

    def _without_margin(self) -> CoverAttempt:
        yield from self._until_tight(math.inf)
        steps = yield from cover_without_margin(self.mixes)
        yield {"over": "mixes", "steps": steps} if steps else None

    def _by_solver(self) -> CoverAttempt:
        """Z3 works in a process of its own, while the search goes on for a certificate."""
        yield from self._until_tight(_SOLVER_PATIENCE)
        yield SitOut(_SOLVER_WAIT)
        from exactgames.approach.convex.fallback import exclusion_system, is_complete, try_solution
        from exactgames.solvers.z3 import asking

        mixes = self.mixes
        with asking(exclusion_system(mixes), self.deadline, mixes.working_bits) as wait:
            while not (answer := wait(0.001 if self.running else 0.2)):
                yield SitOut(_HEAD_START * 5)
        if answer.status == "sat":
            try_solution(mixes, answer.point)
        if answer.status == "sat" or (answer.status == "unsat" and is_complete(mixes, self.deadline)):
            self.solver_verdict = answer.status == "unsat"
            self.deadline = self.deadline.within(_SEARCH_AFTER_SOLVER)
