"""Which questions are searched in the caller's own process."""

from itertools import chain

from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet
from exactgames.sets.target import Target
from exactgames.sets.unions import PolyhedralUnion

# Rows · columns · constraints, for short numbers. Up to here the compiled libraries return within a
# second, and searches are too quick to start a process for.
_MOST_FOR_FACETS, _MOST_FOR_CONES = 40_000, 2_000


def needs_own_process(game: Game, target: Target) -> bool:
    """Whether one call of a compiled library could overrun a time limit. With polynomials it always can."""
    if isinstance(target, ConvexSet):
        forms, most = list(target.forms), _MOST_FOR_FACETS if target.has_facets_only else _MOST_FOR_CONES
        constraints = len(forms)
    elif isinstance(target, PolyhedralUnion):
        forms, most = [form for piece in target.pieces for form in piece.inequalities], _MOST_FOR_FACETS
        constraints = max(len(piece.inequalities) for piece in target.pieces)
    else:
        return True
    longest = max(map(abs, chain.from_iterable(chain(forms, *game.scaled.payoffs))))
    words = 1 + longest.bit_length() // 256
    return len(game.rows) * len(game.columns) * max(constraints, game.dimension) * words**2 > most
