"""Blackwell's condition for a closed convex target (Perchet 2014, Thm 1.3): a proof for, or against."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from .cover import check_cover
from .games import Game, read_setting
from .reading import Invalid, Rational, at, dot, mix, require, text, vector
from .sets import Conic, read_convex
from .wording import point, relation


def check(claim: str, problem: Any, proof: Any) -> str:
    with at("problem"):
        game, player, coordinates, description = read_setting(problem)
        target = read_convex(problem["target"]["convex"], len(coordinates))
        require(len(problem["target"]) == 1, "the target names more than one set")
    may_be_open = target.auxiliary and (target.cones or target.matrices)  # as z·u >= 1 leaves out z = 0
    setting = f"the {'closure of the set' if may_be_open else 'set'} {target.describe(coordinates)} in {description}"
    if claim == "approachable":
        check_cover(game, target, proof)
        where = "that closure" if may_be_open else "the set"
        return f"The {player} can approach {setting}: every mix of the opponent has an answer in {where}."
    if claim == "excludable":
        nature, form, gap = check_exclusion(game, target, proof)
        if not any(form[:-1]):
            return f"The {player} cannot approach {setting}: the set is empty."
        return (
            f"The {player} cannot approach {setting}: the set lies in {relation(form, coordinates)}, and "
            f"against the opponent's mix {point(nature)} every action misses that bound by at least {text(gap)}."
        )
    raise Invalid("unknown claim")


def check_exclusion(
    game: Game, target: Conic, proof: Any
) -> tuple[Sequence[Rational], list[Rational], Fraction]:
    """A form that is >= 0 on the target is <= −gap < 0 at g(a, y) for every a. Returns y, form and gap."""
    with at("exclusion"):
        nature = mix(proof["nature"], game.shape[1])
        form = target.valid_inequality(vector(proof["multipliers"], len(target.forms)))
        gap = -Fraction(max(dot(form, (*payoff, 1)) for payoff in game.against(nature)))
        require(gap > 0, "some action is not separated from the set")
    return nature, form, gap
