"""Games whose action sets are polytopes (Perchet 2014, Section 1.1.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Matrix, Vector, dot
from exactgames.exact.words import point
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.reductions.reduction import Answer, Obstacle, Reduction, check_size, identity
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron, nearest_combination
from exactgames.sets.target import Target
from exactgames.tables.arguments import to_matrix, to_vector


@dataclass(frozen=True, kw_only=True, repr=False)
class PolytopeReduction(Reduction):
    """Rows are the vertices of the player's polytope, and columns are those of Nature's."""

    player_vertices: Matrix
    nature_vertices: Matrix

    def obstacle(self, nature: Vector) -> Obstacle:
        chosen = _mean(nature, self.nature_vertices)
        return Obstacle(f"Nature prevents it by choosing {point(chosen)} at every stage.", {"nature": chosen})

    def respond(self, answer: Answer, nature: Any) -> Vector:
        """The point of the player's polytope that replies to a point of Nature's, if `answer` is yes."""
        response = getattr(answer.decision, "response", None)
        if response is None:
            raise InputError(
                "this answer has no response: it needs an approachable target, with a certificate"
            )
        chosen = to_vector(nature, "Nature's point", len(self.nature_vertices[0]))
        weights = nearest_combination([(*vertex, 1) for vertex in self.nature_vertices], (*chosen, 1))
        mix = [weights.get(j, Fraction(0)) for j in range(len(self.nature_vertices))]
        if sum(mix) != 1 or _mean(mix, self.nature_vertices) != chosen:
            raise InputError(f"Nature's point {point(chosen)} is outside her polytope")
        return _mean(response(mix), self.player_vertices)


def polytope_game(
    game: Any, target: Any = None, *, player: Any = None, nature: Any = None
) -> PolytopeReduction:
    """The player picks x in a polytope, Nature picks u in another, and the payoff is Σ x_i·u_j·payoffs[i][j].

    `player` and `nature` are bounded polyhedra or lists of vertices; one that is left out is the simplex.
    The target must be convex: only then is a point as good as a lottery on the vertices around it.

    >>> from exactgames import box
    >>> polytope_game([[1]], box(upper=[0]), player=box(-1, 2), nature=[[3]]).game.rows
    ('(-1)', '(2)')
    """
    game, target = read_question(game, target)
    if not isinstance(target, ConvexSet):
        raise InputError("target: with polytopes as action sets, the target must be convex")
    own, rows = _vertices(player, "player", game.rows)
    others, columns = _vertices(nature, "nature", game.columns)
    check_size(len(own), len(others), game.dimension)
    by_column = [game.scaled.against(u) for u in others]
    payoffs = [[_mean(x, against) for against in by_column] for x in own]
    return PolytopeReduction(
        game=Game(payoffs, rows, columns, game.coordinates),
        target=target,
        goal="approach the target with the points of a polytope",
        given=game,
        given_target=target,
        step=(
            "The new rows and columns are the vertices of the two polytopes. The vertices x and u pay the sum "
            "of x[i] u[j] times the given payoff in row i and column j."
        ),
        player_vertices=own,
        nature_vertices=others,
    )


def _vertices(polytope: Any, name: str, labels: Sequence[str]) -> tuple[Matrix, Sequence[str]]:
    if polytope is None:
        return identity(len(labels)), labels
    if isinstance(polytope, Target):
        if not isinstance(polytope, Polyhedron) or polytope.generators.rays or polytope.generators.lines:
            raise InputError(f"{name}: the action set must be a bounded polyhedron")
        polytope = sorted(polytope.generators.vertices)
    if not (vertices := to_matrix(polytope, name, len(labels), (None, labels))):
        raise InputError(f"{name}: the action set is empty")
    return vertices, list(map(point, vertices))


def _mean(weights: Sequence[Fraction], points: Sequence[Sequence[Fraction]]) -> Vector:
    return tuple(dot(weights, values) for values in zip(*points))
