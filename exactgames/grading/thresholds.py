"""Grading a threshold, or a verdict for all the values of a parameter on one side of a number."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exactgames.exact.algebraic import Algebraic
from exactgames.exact.errors import InputError
from exactgames.exact.numbers import simplest_between
from exactgames.exact.polynomials import atoms
from exactgames.exact.result import Evidence
from exactgames.exact.words import text
from exactgames.grading.comparisons import MAX_DIGITS
from exactgames.grading.result import Grade, in_words
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.problems.problem import Problem
from exactgames.thresholds.family import payoffs_move, read_family
from exactgames.thresholds.monotone import monotonicity, slacks_are_monotone
from exactgames.thresholds.result import Threshold
from exactgames.thresholds.search import threshold

# The search looks this far on each side of the claimed number, as a share of its size.
REACHES = (Fraction(1, 2), Fraction(1), Fraction(8), Fraction(1000))


class HalfLine(NamedTuple):
    """The values of `name` above `end` if `side` is 1, or below it if that is -1."""

    name: str
    end: Algebraic
    side: int
    closed: bool

    def holds(self, value: Algebraic) -> bool:
        return self.closed if value == self.end else (self.end < value) == (self.side > 0)

    def complement(self) -> "HalfLine":
        return self._replace(side=-self.side, closed=not self.closed)


@dataclass
class Parameter:
    """How the verdict depends on one parameter. A change that is found serves the answers that follow."""

    problem: Problem
    name: str
    _only_change: Threshold | None = field(default=None, init=False)

    @cached_property
    def is_monotone(self) -> bool:
        """Whether the verdict is proved to change at most once on the whole line.

        Where the parameter enters linearly, slopes are constant, so a proof on [0, 1] holds everywhere.
        """
        problem, ends = self.problem, (Fraction(0), Fraction(1))
        family = read_family(problem, self.name)
        if family and len(family.slacks) == 2 and slacks_are_monotone(family, *ends):
            return True
        if monotonicity(problem, self.name, None, ends, False) is None:
            return False
        return all(atom.polynomial.degrees()[-1] <= 1 for atom in atoms(problem.joint_condition(self.name)))

    @cached_property
    def nests_targets(self) -> bool:
        """Whether the payoffs stand still, and the target only grows or only shrinks."""
        return not self.problem.reduction and self.is_monotone and not payoffs_move(self.problem, self.name)

    def searches(self, near: Algebraic, deadline: Deadline) -> Iterator[Threshold]:
        """On ever wider intervals around the number, until the verdict changes."""
        if max(map(abs, near.coefficients)) > 10**MAX_DIGITS:
            raise InputError(f"a threshold is longer than the limit of {MAX_DIGITS} digits")
        if self._only_change is not None:
            yield self._only_change
            return
        low, high = next(near.enclosures())
        center = simplest_between(low - abs(low) / 16, high + abs(high) / 16)
        for reach in REACHES:
            deadline.check()
            radius, seconds = reach * (abs(center) or 1), min(deadline.remaining, 10**6)
            try:
                found = threshold(
                    self.problem, self.name, center - radius, center + radius, time_limit=seconds
                )
            except InputError:  # the problem has no meaning that far out, as with a negative radius
                if reach == REACHES[0]:
                    raise
                return
            if found.exact and self.is_monotone:
                self._only_change = found
            yield found
            if found.changes is not False:
                return

    def grade_threshold(self, claimed: Algebraic, deadline: Deadline) -> Grade:
        for found in self.searches(claimed, deadline):
            low, high = found.values
            if found.exact == claimed:
                return Grade("right", f"{self._change(found)}.", evidence=_evidence(found))
            is_elsewhere = found.exact or claimed.compare(low) < 0 or claimed.compare(high) > 0
            if found.changes and found.monotone and is_elsewhere:
                return Grade("wrong", f"{self._change(found)}, not at {claimed}.", evidence=_evidence(found))
            if found.changes is False and found.monotone:
                fact = in_words("approachable", bool(found.decisions[0].approachable))
                why = f"{fact} for every {self.name} from {text(low)} to {text(high)}."
                return Grade("wrong", why, evidence=_evidence(found))
        raise OutOfTime

    def grade_range(self, values: HalfLine, approachable: bool, deadline: Deadline) -> Grade:
        """The claim is that the verdict is `approachable` at all these values."""
        for found in self.searches(values.end, deadline):
            exact = found.exact if isinstance(found.exact, Algebraic) else None  # as it is for a game
            known = [(Algebraic.rational(v), d.approachable) for v, d in zip(found.values, found.decisions)]
            for value, verdict in [(exact, True), *known] if exact else known:
                if verdict is (not approachable) and values.holds(value):
                    why = f"at {self.name} = {value}, {in_words('approachable', not approachable)}."
                    return Grade("wrong", why, evidence=_evidence(found))
            if exact and self.is_monotone:
                upward = 1 if found.decisions[1].approachable else -1
                truth = HalfLine(self.name, exact, upward, True)
                truth = truth if approachable else truth.complement()
                within = values.side == truth.side and (values.end == truth.end or truth.holds(values.end))
                iff = f"the target is approachable iff {self.name} {'>=' if upward > 0 else '<='} {found.exact}."
                kind = "verdict" if within and values.end != truth.end else "threshold"
                return Grade("right" if within else "wrong", iff, kind=kind, evidence=_evidence(found))
        return Grade("undecided", f"no counterexample was found, and no proof for every such {self.name}.")

    def _change(self, found: Threshold) -> str:
        low, high = map(text, found.values)
        return f"the verdict changes at {self.name} = {found.exact or f'a value between {low} and {high}'}"


def _evidence(found: Threshold) -> Evidence:
    return "solver" if any(decision.evidence == "solver" for decision in found.decisions) else "arithmetic"
