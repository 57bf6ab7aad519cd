"""Proofs that a set holds no B-set, of the player or of Nature (Perchet 2014, proof of Prop 1.4).

They rest on one fact. If e is in a B-set, y is a mix of the opponent and 0 <= s <= 1, then the B-set also
contains (1 − s)·e + s·g(x, y) for some x.
"""

from collections.abc import Sequence
from typing import Any

from .games import Game
from .pieces import Piece, check_inclusion, enclosure
from .reading import Rational, at, dot, integers, items, mix, number, primitive, require
from .regions import Region, convex_hull, image, read_forms, without
from .sets import Form
from .strata import check_b_set


def reachable(game: Game, nature: Sequence[Rational]) -> Region:
    """R(y), the convex hull of the g(a, y), by its points alone."""
    return Region((), tuple(dict.fromkeys(primitive((*payoff, 1)) for payoff in game.against(nature))))


def least(form: Form, payoffs: Sequence[Sequence[Rational]]) -> Rational:
    return min(dot(form, (*payoff, 1)) for payoff in payoffs)


def viewed(game: Game, matrix: Sequence[Sequence[int]]) -> Game:
    """The game whose payoffs are the images of these under a linear map."""
    return Game(
        [[[dot(row, g) for row in matrix] for g in cells] for cells in game.payoffs], game.denominator
    )


def outer_cells(game: Game, pieces: Sequence[Piece], proof: Any) -> tuple[Game, list[Region]]:
    """Polytopes that cover the set within the payoffs' convex hull, or the images of game and cover."""
    dimension = game.shape[2]
    bounds = read_forms(proof["bounds"], dimension)
    payoffs = Region((), tuple((*g, game.denominator) for row in game.payoffs for g in row))
    require(all(map(payoffs.satisfies, bounds)), "a bound fails at a payoff")
    trees = iter(items(proof.get("enclosures", []), sum(bool(piece.polynomials) for piece in pieces)))
    cells = []
    for piece in pieces:
        region = Region.of(piece.inequalities + bounds, dimension)
        require(all(ray[-1] for ray in region.generators), "the bounds leave a piece unbounded")
        if piece.polynomials:
            cells += enclosure(region, piece, next(trees))
        elif region.generators:
            cells.append(region)
    if "view" not in proof:
        return game, cells
    matrix = [integers(row, dimension) for row in items(proof["view"])]
    require(matrix, "a view needs a row")
    return viewed(game, matrix), [image(cell, matrix) for cell in cells]


def doomed(game: Game, nature: Sequence[Rational], share: Rational, separators: Sequence[Form]) -> list[Form]:
    """The forms that are >= 0 at z when each separator is >= 0 on (1 − share)·z + share·R(nature)."""
    payoffs = game.against(nature)
    return [
        primitive(
            [*((1 - share) * w for w in form[:-1]), (1 - share) * form[-1] + share * least(form, payoffs)]
        )
        for form in separators
    ]


def merged(cells: Sequence[Region], larger: Region) -> list[Region]:
    """One cell in place of all those inside it. It gives points back, which is always sound."""
    return [*(cell for cell in cells if not larger.includes(cell)), larger]


def check_removals(game: Game, cells: Sequence[Region], steps: Any) -> None:
    """Each step removes points from which Nature can steer clear of all that remains, until nothing does."""
    for count, step in enumerate(items(steps), 1):
        with at(f"removal {count}"):
            nature, share = mix(step["nature"], game.shape[1]), number(step["share"])
            require(0 < share <= 1, "the share must be in (0, 1]")
            separators = read_forms(step["separators"], game.shape[2])
            require(all(any(map(c.violates, separators)) for c in cells), "a remaining piece blocks it")
            cells = without(cells, doomed(game, nature, share, separators))
            for forms in items(step.get("merged", [])):
                cells = merged(cells, Region.of(read_forms(forms, game.shape[2]), game.shape[2]))
    require(not cells, "the removals leave part of the set")


def check_haven(game: Game, cells: Sequence[Region], proof: Any) -> None:
    """A B-set of the opponent that meets none of the cells."""
    haven = [read_forms(forms, game.shape[2]) for forms in items(proof["pieces"])]
    check_b_set(game.transposed(), haven, proof["b_set"])
    require(not any(cell.cut(*forms).generators for forms in haven for cell in cells), "it meets the set")


def widened(forms: Sequence[Form], payoffs: Sequence[Sequence[Rational]]) -> Region:
    """The z for which some s in [0, 1) puts (1 − s)·z + s·co(payoffs) in the non-empty polyhedron."""
    d = len(payoffs[0])
    # With t = s/(1 − s) as one more coordinate, the condition is linear.
    lifted = [primitive((*form[:-1], least(form, payoffs), form[-1])) for form in forms]
    region = Region.of([*lifted, (0,) * d + (1, 0)], d + 1)
    require(region.generators, "a polyhedron is empty")
    return image(region, [[i == j for j in range(d + 1)] for i in range(d)])


def check_growth(game: Game, pieces: Sequence[Piece], proof: Any) -> None:
    """The set grows by points that a B-set of the opponent would avoid too, up to some {g(x, y) : y}."""
    rows, _, dimension = game.shape
    opponent, grown = game.transposed(), list(pieces)
    for count, step in enumerate(items(proof["steps"]), 1):
        with at(f"growth {count}"):
            forms = read_forms(step["from"], dimension)
            check_inclusion(Region.of(forms, dimension), grown, step["inclusion"])
            grown.append(Piece(widened(forms, opponent.against(mix(step["mix"], rows))).forms))
    with at("last mix"):
        held = convex_hull(reachable(opponent, mix(proof["mix"], rows)).generators, dimension)
        check_inclusion(held, grown, proof["inclusion"])
