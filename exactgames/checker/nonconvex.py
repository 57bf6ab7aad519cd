"""Three questions on a closed set: is it a B-set, can the player approach it, can the opponent exclude it."""

from collections.abc import Sequence
from typing import Any

from . import convex
from .cover import check_cover
from .games import Game, read_setting
from .pieces import Piece, check_convex_inclusion, check_inclusion, describe_union, read_union
from .reading import Invalid, at, index, items, mix, number, require, text
from .regions import Region, read_forms
from .removals import check_growth, check_haven, check_removals, outer_cells
from .sets import read_convex
from .strata import check_b_set, check_failing_pair
from .wording import point


def check(claim: str, problem: Any, proof: Any) -> str:
    with at("problem"):
        game, player, coordinates, description = read_setting(problem)
        (kind,) = problem["target"].keys()
    if kind == "convex" and claim in ("b_set", "not_b_set"):
        verdict = convex.check("approachable" if claim == "b_set" else "excludable", problem, proof)
        return f"{verdict} The set is convex, so it is {'a' if claim == 'b_set' else 'not a'} B-set."
    with at("problem"):
        pieces = read_union(problem["target"]["union"], len(coordinates))
    rules = {
        "b_set": b_set,
        "not_b_set": not_b_set,
        "approachable": approachable,
        "not_approachable": not_approachable,
        "excludable": excludable,
        "neither": neither,
    }
    if claim not in rules:
        raise Invalid("unknown claim")
    verdict = rules[claim](game, pieces, proof)
    return f"For the {player} in {description}, the set {describe_union(pieces, coordinates)} {verdict}."


def b_set(game: Game, pieces: Sequence[Piece], proof: Any) -> str:
    require(not any(piece.polynomials for piece in pieces), "strata need a union of polyhedra")
    check_b_set(game, [piece.inequalities for piece in pieces], proof)
    return "is a B-set: every proximal normal has an answer"


def not_b_set(game: Game, pieces: Sequence[Piece], proof: Any) -> str:
    if "removals" in proof:
        return f"is not a B-set, as it {not_approachable(game, pieces, proof)}"
    e, p, nature, gap = check_failing_pair(game, pieces, proof)
    return (
        f"is not a B-set: p = {point(p)} is a proximal normal at e = {point(e)}, and against the opponent's "
        f"mix {point(nature)} every action has <p, g - e> >= {text(gap)}"
    )


def approachable(game: Game, pieces: Sequence[Piece], proof: Any) -> str:
    dimension = game.shape[2]
    if "convex" in proof:
        subset = read_convex(proof["convex"], dimension)
        check_convex_inclusion(subset, pieces[index(proof["piece"], len(pieces))])
        check_cover(game, subset, proof["cover"])
    elif "subset" in proof:
        polyhedra = [read_forms(forms, dimension) for forms in items(proof["subset"])]
        for k, (forms, tree) in enumerate(zip(polyhedra, items(proof["inclusions"], len(polyhedra)))):
            with at(f"inclusion {k + 1}"):
                check_inclusion(Region.of(forms, dimension), pieces, tree)
        check_b_set(game, polyhedra, proof["b_set"])
    else:
        b_set(game, pieces, proof["b_set"])
    return "is approachable, and so not excludable: it contains a B-set"


def not_approachable(game: Game, pieces: Sequence[Piece], proof: Any) -> str:
    check_removals(*outer_cells(game, pieces, proof), proof["removals"])
    return "is not approachable: it contains no B-set"


def excludable(game: Game, pieces: Sequence[Piece], proof: Any) -> str:
    if "haven" in proof:
        with at("haven"):
            check_haven(*outer_cells(game, pieces, proof), proof["haven"])
        return "is excludable, and so not approachable: the opponent has a B-set that stays clear of it"
    (step,) = items(proof["removals"], 1)
    nature = mix(step["nature"], game.shape[1])
    require(number(step["share"]) == 1, "a fixed mix is played throughout, so its share is 1")
    not_approachable(game, pieces, proof)
    return f"is excludable, and so not approachable: the opponent's mix {point(nature)} stays clear of it"


def neither(game: Game, pieces: Sequence[Piece], proof: Any) -> str:
    not_approachable(game, pieces, proof)
    check_growth(game, pieces, proof["growth"])
    return "is neither approachable nor excludable: it holds no B-set, and meets each B-set of the opponent"
