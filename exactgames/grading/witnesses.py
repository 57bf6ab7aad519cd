"""Grading the mixes and pairs of one answer on a game, at one value of its parameters."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector
from exactgames.grading.conclusion import ClaimGrade, graded, tentative, together, unchecked
from exactgames.grading.exclusions import grade_exclusion
from exactgames.grading.pairs import grade_pair
from exactgames.grading.reading.claims import ClaimedValue, ClaimedVector, Compared, Unread, VectorRole
from exactgames.grading.reading.vectors import VectorReader
from exactgames.grading.responses import grade_response, read_response
from exactgames.grading.result import Grade
from exactgames.grading.roles import GameAnswer
from exactgames.grading.statements import grade_statements, grade_value


class WitnessGrader(GameAnswer):
    """Decides what each vector is put forward as, and checks it as that."""

    def grades(self) -> list[ClaimGrade]:
        """The witnesses come first, since they may settle the verdicts."""
        found = list(self._pair() if self.given("point") else self._mixes())
        for measure in self.given("measure", "measures"):
            found.append(unchecked(measure, "a measure answers a chain, and this is a game"))
        return found + grade_statements(self, found)

    def _vector(self, witness: ClaimedVector, reader: VectorReader) -> Vector:
        return reader.typed(witness).values(self.exercise.parameters)

    def _pair(self) -> Iterator[ClaimGrade]:
        points, normals = self.given("point"), self.given("normal")
        ours, natures = self.given("response", "mix"), self.given("nature")
        given = [*points, *normals, *ours, *natures]
        parts = points, normals, ours, natures
        is_repeated = any(len({str(witness.written) for witness in part}) > 1 for part in parts)
        if not normals or is_repeated or any(witness.where for witness in self.witnesses):
            for witness in given:
                yield unchecked(witness, "a pair needs one point `e` and one normal `p`")
            return

        def check() -> Grade:
            e, p = self._vector(points[0], self.exercise.space), self._vector(normals[0], self.exercise.space)
            x = self._vector(ours[0], self.exercise.rows) if ours else None
            y = self._vector(natures[0], self.exercise.columns) if natures else None
            return grade_pair(self.exercise, e, p, x, y, self.deadline)

        if ours and natures:
            yield unchecked(natures[0], "a pair is answered by x or defeated by y, not both")
        yield graded(together(given), "pair" if ours else "failing pair", check)

    def _mixes(self) -> Iterator[ClaimGrade]:
        ours, natures = self.given("response", "mix"), self.given("nature")
        directions = self.given("normal")
        cases = [witness for witness in ours if witness.where is not None]
        for written in [[w] for w in ours if w.where is None] + ([cases] if cases else []):
            yield self._ours(written, bool(natures))
        for witness in natures:
            yield self._natures(witness, bool(ours), directions[0] if directions else None)
        excludes = any(not self._is_optimal(witness, "nature", bool(ours)) for witness in natures)
        for unused in directions[1:] if excludes else directions:
            yield unchecked(unused, "a direction goes with one excluding mix")

    def _is_optimal(self, witness: ClaimedVector, role: VectorRole, has_both: bool) -> bool:
        """Whether the mix is put forward as optimal in a zero-sum game, rather than as reaching or excluding."""
        if self.exercise.zero_sum is None or witness.where is not None:
            return False
        if witness.optimal or self.exercise.problem.target is None:
            return True
        has_value = any(isinstance(claim, ClaimedValue) for claim in self.claims)
        return self.side != role and (has_both or has_value)

    def _optimal(self, witness: ClaimedVector, role: VectorRole) -> ClaimGrade:
        def check() -> Grade:
            assert self.exercise.zero_sum is not None
            typed = (self.exercise.rows if role == "response" else self.exercise.columns).typed(witness)
            mix = typed.values(self.exercise.parameters)
            return self.exercise.zero_sum.grade_mix(mix, role == "response", typed.implicit)

        found = graded(witness, "optimal mix", check, role)
        if found.grade.correct is False and self._may_mean_else(witness, role, found.grade):
            return tentative(found)
        return found

    def _may_mean_else(self, witness: ClaimedVector, role: VectorRole, grade: Grade) -> bool:
        """Whether a mix that is not optimal may have been meant as something else."""
        may_be_natures = witness.role == "mix" and (self.claims or "other player" in grade.slips)
        if self.exercise.is_unusual or may_be_natures:
            return True
        if witness.optimal:
            return False
        if witness.written in (*self.exercise.game.rows, *self.exercise.game.columns):
            return True  # a reply, in an argument
        if self.side is not None or self.exercise.problem.target is None:
            return False
        as_witness = self._response([witness]) if role == "response" else self._exclusion(witness, None)
        return as_witness.grade.correct is not False

    def _ours(self, written: Sequence[ClaimedVector], has_nature: bool) -> ClaimGrade:
        first = written[0]
        if (
            self.exercise.problem.target is None
            and first.tentative
            and first.role == "mix"
            and not has_nature
        ):
            as_value = grade_value(
                self.exercise, ClaimedValue(str(first.written), quote=first.quote, tentative=True)
            )
            if as_value.grade.status != "unreadable":  # a number by itself
                return as_value
        if self._is_optimal(first, "response", has_nature) and self._is_fixed(first):
            return self._optimal(first, "response")
        if self.side == "nature":
            return unchecked(
                together(written), "the player's mix cannot bear out a verdict against the player"
            )
        found = self._response(written)
        has_ranges = any(re.search("[<>≤≥]| in ", case.where or "") for case in written)
        if "missing case" in found.grade.slips and not has_ranges:
            return tentative(found)  # examples of replies, as in "for y1 = 1/2, play ..."
        may_be_natures = found.grade.correct is False and first.role == "mix"
        if may_be_natures and self._exclusion(first, None).grade.correct:
            return tentative(found)  # it is right as Nature's mix
        return tentative(found) if (has_nature and not self.exercise.zero_sum) or self._is_working else found

    def _natures(self, witness: ClaimedVector, has_ours: bool, direction: ClaimedVector | None) -> ClaimGrade:
        if witness.where is not None or (witness.supposed and self.side != "nature"):
            return unchecked(
                Unread(quote=witness.quote), "it is not clear what is claimed of this mix of Nature"
            )
        if self._is_optimal(witness, "nature", has_ours):
            return self._optimal(witness, "nature")
        if self.side == "response" or (has_ours and self.side is None):
            return unchecked(witness, "it is not clear what is claimed of this mix of Nature")
        found = self._exclusion(witness, direction)
        return tentative(found) if has_ours or witness.supposed or self._is_working else found

    @property
    def _is_working(self) -> bool:
        """Whether there are calculations and no verdict, so that a mix may be one that is being tried."""
        return self.side is None and any(isinstance(claim, Compared) for claim in self.claims)

    def _is_fixed(self, witness: ClaimedVector) -> bool:
        with suppress(InputError):
            return self.is_constant(self.exercise.rows.typed(witness).entries)
        return True

    def _response(self, written: Sequence[ClaimedVector]) -> ClaimGrade:
        def check() -> Grade:
            response = read_response(self.exercise, written, self.names)
            grade = grade_response(self.exercise, response, self.deadline)
            return replace(grade, kind="fixed mix" if response.fixed else "response")

        return graded(together(written), "response", check)

    def _exclusion(self, witness: ClaimedVector, direction: ClaimedVector | None) -> ClaimGrade:
        def check() -> Grade:
            p = self._vector(direction, self.exercise.space) if direction else None
            return grade_exclusion(self.exercise, self.exercise.columns.typed(witness), p, self.deadline)

        return graded(together([witness, direction or witness]), "excluding mix", check, "nature")
