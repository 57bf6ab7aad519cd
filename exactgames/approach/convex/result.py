"""The decision for a convex target, with its reasons."""

from dataclasses import dataclass
from fractions import Fraction

from exactgames.approach.convex.response import Response
from exactgames.approach.decision import Decision, mix_in_words
from exactgames.checker.games import coordinate_names
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import combination, point, text

_CASES_SHOWN = 8
_LONGEST_CASE = 240
_MOST_COLUMNS_IN_CASES = 40


@dataclass(frozen=True, kw_only=True, repr=False)
class ConvexDecision(Decision):
    """A convex set is approachable or excludable (Perchet 2014, Thm 1.3).

    Approachable: `response` answers every mix of Nature. Excludable: ⟨direction, z⟩ <= bound on the target,
    while every action against `nature` gives at least bound + gap; the direction is zero if the set is empty.
    Undecided: the search had answered the share `covered` of its cells. `bounds` holds offsets, in the sup norm,
    at which the target is proved excludable and approachable; a negative one narrows it, and None is no proof.
    """

    response: Response | None = None
    direction: Vector | None = None
    bound: Fraction | None = None
    gap: Fraction | None = None
    covered: float = 0.0
    bounds: tuple[Fraction | None, Fraction | None] = (None, None)

    def reasons(self) -> list[str]:
        if self.response:
            return self._how_to_respond(self.response)
        if self.nature and self.direction and self.bound is not None and self.gap:
            if not any(self.direction):
                return ["The target is empty: its constraints contradict each other."]
            level = combination(self.direction, coordinate_names(self.game.coordinates))
            return [
                f"Nature excludes it by playing {mix_in_words(self.nature, self.played.columns)}.",
                f"Then every action gives {level} >= {text(self.bound + self.gap)} on average, "
                f"while the target has {level} <= {text(self.bound)}.",
                f"The gap is {text(self.gap)}, in the direction {point(self.direction)}.",
            ]
        if self.approachable is not None:
            return []
        lines = [
            f"The search stopped with {self.covered:.0%} of its cells answered, and no mix that excludes."
        ]
        for verdict, offset in zip(("excludable", "approachable"), self.bounds):
            if offset is not None:
                change = f"{'widened' if offset > 0 else 'narrowed'} by {text(abs(offset))}"
                lines.append(f"Proved so far: {change} in every coordinate, the target is {verdict}.")
        return lines

    def _how_to_respond(self, response: Response) -> list[str]:
        if mix := response.known_fixed.mix:
            return [f"One fixed mix is enough: play {mix_in_words(mix, self.played.rows)}."]
        fixed = "No fixed mix is enough" if response.known_fixed.refutation else "No fixed mix was found"
        reason = f"{fixed}, but every mix y of Nature has a reply that keeps the average in the target"
        is_short = len(response.game.columns) <= _MOST_COLUMNS_IN_CASES
        table = response.table() if is_short and 0 < (response.case_count or 0) <= _CASES_SHOWN else []
        if table and max(map(len, table)) <= _LONGEST_CASE:
            return [f"{reason}:", *(f"  {line}" for line in table)]
        return [f"{reason}."]

    def content(self) -> Json:
        content = super().content() | {"direction": self.direction, "gap": self.gap}
        if self.response:
            fixed = self.response.known_fixed
            content |= {"fixed_mix": fixed.mix, "fixed_mix_is_enough": fixed.exists}
        if self.approachable is None:
            content |= {"covered": self.covered, "bounds": self.bounds}
        return content
