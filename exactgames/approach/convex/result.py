"""The decision for a convex target, with its reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from exactgames.approach.convex.response import Response
from exactgames.approach.convex.search import UncheckedVerdict
from exactgames.approach.decision import Decision, mix_in_words
from exactgames.checker.convex import check_exclusion
from exactgames.checker.games import coordinate_names
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import combination, point, text
from exactgames.model.certificates import certify, problem_json
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet

_CASES_SHOWN, _LONGEST_CASE, _MOST_COLUMNS_IN_CASES = 8, 240, 40  # a larger table is not printed unasked


@dataclass(frozen=True, kw_only=True, repr=False)
class ConvexDecision(Decision):
    """A convex set is approachable or excludable (Perchet 2014, Thm 1.3).

    Approachable: `response` replies to every mix of Nature. Excludable: ⟨direction, z⟩ <= bound on the target,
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

    def reasons(self) -> Iterator[str]:
        if self.response:
            yield from self._how_to_respond(self.response)
        elif self.direction and not any(self.direction):
            yield "The target is empty: its constraints contradict each other."
        elif self.nature and self.direction and self.bound is not None and self.gap:
            level = combination(self.direction, coordinate_names(self.game.coordinates))
            least, most = f"{level} >= {text(self.bound + self.gap)}", f"{level} <= {text(self.bound)}"
            yield f"Nature excludes it by playing {mix_in_words(self.nature, self.played.columns)}."
            yield f"Then every action gives {least} on average, while the target has {most}."
            yield f"The gap is {text(self.gap)}, in the direction {point(self.direction)}."
        elif self.approachable is None:
            yield f"The search stopped with {self.covered:.0%} of its cells answered, and no mix that excludes."
            for verdict, offset in zip(("excludable", "approachable"), self.bounds):
                if offset is not None:
                    change = f"{'widened' if offset > 0 else 'narrowed'} by {text(abs(offset))}"
                    yield f"Proved so far: {change} in every coordinate, the target is {verdict}."

    def _how_to_respond(self, response: Response) -> list[str]:
        if mix := response.known_fixed.mix:
            return [f"One fixed mix is enough: play {mix_in_words(mix, self.played.rows)}."]
        fixed = "No fixed mix was found" if response.known_fixed.exists is None else "No fixed mix is enough"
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


def checked_decision(game: Game, target: ConvexSet, player: int, verdict: UncheckedVerdict) -> ConvexDecision:
    """Have the checker confirm what the search found, and put it in the user's terms."""
    (approachable, proof), played = verdict, game.for_player(player)
    claim = "approachable" if approachable else "excludable"
    decision = ConvexDecision(
        game=game,
        target=target,
        player=player,
        approachable=approachable,
        excludable=not approachable,
        evidence="certificate" if proof else "solver",
        certificate=proof and certify("convex", claim, problem_json(game, target, player), proof),
        response=Response(played, target, proof) if approachable else None,
    )
    if approachable or not proof:
        return decision
    mix, (*inward, bound), gap = check_exclusion(played.scaled, target, proof)
    nature, direction = tuple(map(Fraction, mix)), tuple(Fraction(-entry) for entry in inward)
    return replace(decision, nature=nature, direction=direction, bound=Fraction(bound), gap=gap)
