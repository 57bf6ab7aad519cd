"""Searches for a B-set inside the target, which makes it approachable (Perchet 2014, Thm 1.2)."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, islice, product
from random import Random

from exactgames.approach.nonconvex.arena import Arena, Finding, Search
from exactgames.approach.nonconvex.atlas import Atlas, NotShownInside, to_point
from exactgames.approach.nonconvex.bsets.strata import Strata
from exactgames.approach.nonconvex.mixes import mixes_through
from exactgames.approach.nonconvex.payoffs import few_facets
from exactgames.approach.nonconvex.questions import Holds
from exactgames.checker.games import Game
from exactgames.checker.pieces import Piece
from exactgames.checker.polynomials import combine
from exactgames.checker.regions import Region
from exactgames.checker.removals import reachable
from exactgames.checker.sets import Cone
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.polynomials import ring, to_mpoly
from exactgames.exact.vectors import Vector, normalized, opposite
from exactgames.exact.words import rows_json
from exactgames.formulas.quadratics import NotConvex, two_sided_cones
from exactgames.limits.deadline import OutOfTime
from exactgames.sets.combinations import convex_set, from_pieces
from exactgames.sets.convex import ConvexSet, tidy
from exactgames.sets.target import Target

_GRID_MIXES = 120
_MOST_CORNERS = 40
_MOST_NAPPES = 8
# Z3 gets this long for a candidate, and twice as long at each later try.
_SOLVER_SECONDS = 6.0
_MOST_SOLVER_SECONDS = 100


def as_target(regions: Iterable[Region], dimension: int) -> Target:
    return from_pieces(dimension, (Piece(tidy(region.forms)) for region in regions))


def propose(arena: Arena, regions: Sequence[Region]) -> Finding | None:
    """The proof of approachability, if the non-empty regions lie in the target and make up a B-set."""
    try:
        inclusions = [arena.atlas.inclusion(region, arena.deadline) for region in regions]
    except NotShownInside:
        return None
    answer = Strata(arena.questions, Atlas.of_regions(regions)).test()
    if not isinstance(answer, Holds):
        return None
    proof = {
        "subset": [rows_json(r.forms) for r in regions],
        "inclusions": inclusions,
        "b_set": answer.proof,
    }
    return Finding("approachable", answer.proof and proof, subset=as_target(regions, arena.dimension))


def convex_parts(arena: Arena) -> Search:
    """A piece that is convex and approachable, or such a part of a piece given by quadratics."""
    for k, piece in enumerate(arena.pieces):
        for part in _convex_parts(piece, arena.dimension):
            answer = (
                arena.questions.convex(part) if piece.polynomials else arena.questions.polyhedron(part.forms)
            )
            if isinstance(answer, Holds):
                proof = part.to_json() | {"piece": k, "cover": answer.proof}
                yield Finding("approachable", answer.proof and proof, subset=part)
        yield None


def _convex_parts(piece: Piece, dimension: int) -> Iterator[ConvexSet]:
    choices: list[list[Cone]] = []
    for f in piece.polynomials:
        try:
            (cone,) = two_sided_cones(to_mpoly(f, ring(dimension).gens()), dimension)
        except (NotConvex, ValueError):
            return
        nappes = (cone, cone._replace(left=opposite(cone.left), right=opposite(cone.right)))
        choices.append([c for c in nappes if all(any(f[:-1]) or f[-1] >= 0 for f in (c.left, c.right))])
    for cones in islice(product(*choices), _MOST_NAPPES):
        yield convex_set(dimension, piece.inequalities, cones=cones)


def held_by(game: Game, mix: Vector) -> list[Region]:
    """The polytope {g(x, y) : y}, in which a fixed mix x keeps the expected payoff, if it has few facets."""
    forms = few_facets(reachable(game.transposed(), mix))
    return [] if forms is None else [Region.of(forms, game.shape[2])]


def fixed_mixes(arena: Arena) -> Search:
    """A mix whose polytope lies in the target, where it may cross several pieces."""
    opponent = arena.game.transposed()
    on_grid = islice(simple_mixes(arena.game.shape[0], arena.payoffs.rows), _GRID_MIXES)
    for mix in chain(on_grid, _mixes_at_corners(arena)):
        is_plausible = all(map(arena.atlas.through, reachable(opponent, mix).generators))
        yield propose(arena, held) if is_plausible and (held := held_by(arena.game, mix)) else None


def _mixes_at_corners(arena: Arena) -> Iterator[Vector]:
    """A polytope that only just fits passes through a corner of the common part of two pieces."""
    corners = (ray for common in Atlas.of_regions(arena.cells).overlaps() for ray in common.generators)
    random = Random(0)
    opponent, used = arena.game.transposed(), (arena.payoffs.columns, arena.payoffs.rows)
    for corner in dict.fromkeys(islice(corners, _MOST_CORNERS)):
        runs = [mixes_through(opponent, used, to_point(corner), random, arena.deadline) for _ in range(3)]
        between = [normalized([a + b for a, b in zip(u[-1], v[-1])]) for u, v in combinations(runs, 2)]
        yield from dict.fromkeys(chain(*runs, between))


def curved_parts(arena: Arena) -> Search:
    """The target, one piece, or one curved side of a piece, within the payoffs' hull. Z3 tests each."""
    if arena.is_polyhedral:
        return
    within = [Piece(piece.inequalities + arena.payoffs.bounds, piece.polynomials) for piece in arena.pieces]
    candidates = [within, *([piece] for piece in within if piece.polynomials and len(within) > 1)]
    candidates += [list(arena.pieces)] * (arena.failure is None)
    for piece in within:
        sides = (combine([(-1, f)]) for f in piece.polynomials)
        candidates += [
            [Piece(piece.inequalities, (*piece.polynomials, f))] for f in sides if f not in piece.polynomials
        ]
    seconds = _SOLVER_SECONDS / 2
    while candidates:
        waiting, candidates, seconds = candidates, [], 2 * seconds
        for pieces in waiting:
            answer = None
            with suppress(OutOfTime):
                answer = Arena(arena.game, pieces, arena.deadline).sooner(1 / 2, seconds).b_set_test()
            candidates += [pieces] * (answer is None and seconds < _MOST_SOLVER_SECONDS)
            subset = from_pieces(arena.dimension, pieces)
            yield Finding("approachable", None, subset=subset) if isinstance(answer, Holds) else None
