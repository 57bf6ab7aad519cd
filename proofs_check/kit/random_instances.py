"""Hypothesis strategies for small exact objects. They shrink towards fewer actions and simpler numbers."""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from exactgames import Game, Polyhedron, Target, box, halfspaces, hull, union

Vector = tuple[Fraction, ...]
Numbers = SearchStrategy[Fraction]


@cache
def numbers(largest: int = 3, max_denominator: int = 2) -> Numbers:
    """Fractions in [−largest, largest], few enough that ties and zeros are common."""
    denominators = range(1, max_denominator + 1)
    values = {Fraction(p, q) for q in denominators for p in range(-largest * q, largest * q + 1)}
    return st.sampled_from(sorted(values, key=lambda value: (value.denominator, abs(value), value < 0)))


@cache
def points(dimension: int, entries: Numbers | None = None) -> SearchStrategy[Vector]:
    return st.tuples(*[numbers() if entries is None else entries] * dimension)


@cache
def mixes(size: int) -> SearchStrategy[Vector]:
    """Probability vectors, with pure ones and other zeros among them."""
    counts = st.lists(st.integers(0, 4), min_size=size, max_size=size).filter(any)
    return counts.map(lambda weights: tuple(Fraction(weight, sum(weights)) for weight in weights))


@st.composite
def games(
    draw: DrawFn,
    max_rows: int = 3,
    max_columns: int = 3,
    max_dimension: int = 2,
    entries: Numbers | None = None,
) -> Game:
    """Games with vector payoffs."""
    entries = numbers(draw(st.sampled_from([1, 3]))) if entries is None else entries
    payoff = points(draw(st.integers(1, max_dimension)), entries)
    row = st.tuples(*[payoff] * draw(st.integers(1, max_columns)))
    return Game([draw(row) for _ in range(draw(st.integers(1, max_rows)))])


def scalar_games(
    max_rows: int = 3, max_columns: int = 3, entries: Numbers | None = None
) -> SearchStrategy[Game]:
    """Games with one number in each cell: by default 0, 1/2 or 1."""
    unit = st.sampled_from([Fraction(0), Fraction(1), Fraction(1, 2)])
    return games(max_rows, max_columns, 1, unit if entries is None else entries)


@cache
def polytopes(dimension: int, max_vertices: int = 4) -> SearchStrategy[Polyhedron]:
    """Non-empty convex hulls, often flat or a single point."""
    return st.lists(points(dimension), min_size=1, max_size=max_vertices).map(hull)


@cache
def polyhedra(dimension: int) -> SearchStrategy[Polyhedron]:
    """Polytopes, orthants and intersections of half-spaces, which may be empty or the whole space."""
    sides = st.lists(st.tuples(points(dimension), numbers()), min_size=1, max_size=3)
    orthants = points(dimension).map(lambda corner: box(upper=corner))
    return (
        polytopes(dimension)
        | orthants
        | sides.map(lambda rows: halfspaces([a for a, _ in rows], [b for _, b in rows]))
    )


@cache
def unions(dimension: int, max_pieces: int = 3) -> SearchStrategy[Target]:
    """Unions of points and segments, which are seldom convex."""
    lists = st.lists(polytopes(dimension, 2), min_size=2, max_size=max_pieces)
    return lists.map(lambda pieces: union(*pieces))


@st.composite
def approachable_sets(draw: DrawFn, game: Game) -> Polyhedron:
    """Polytopes that are approachable in the game, often with no room to spare.

    Draw a row r(b) for each column. The answer x(y) = Σ y_b·r(b) pays a convex combination of the midpoints
    of g(r(b), c) and g(r(c), b), so their hull meets Blackwell's condition.
    """
    replies = [draw(st.sampled_from(game.payoffs)) for _ in game.columns]
    pairs = combinations_with_replacement(range(len(replies)), 2)
    return hull([[(u + v) / 2 for u, v in zip(replies[b][c], replies[c][b])] for b, c in pairs])


@st.composite
def problems(draw: DrawFn, convex: bool = False, max_dimension: int = 2) -> tuple[Game, Target]:
    """Pairs (game, target), approachable or not. With `convex`, the target is a polyhedron."""
    game = draw(games(max_dimension=max_dimension))
    targets: SearchStrategy[Target] = approachable_sets(game) | polyhedra(game.dimension)
    return game, draw(targets if convex else targets | unions(game.dimension))


@st.composite
def cone_problems(draw: DrawFn) -> tuple[Game, Target]:
    """Pairs (game, target) in which the target is an approachable convex cone."""
    game = draw(games())
    return game, hull([[0] * game.dimension], draw(approachable_sets(game)).generators.vertices)


@st.composite
def box_problems(draw: DrawFn) -> tuple[Game, Target]:
    """Pairs (game, target) with payoffs in [−1, 1], in which the target is an approachable box."""
    game = draw(games(entries=numbers(1)))
    values = list(zip(*draw(approachable_sets(game)).generators.vertices))
    return game, box(list(map(min, values)), list(map(max, values)))


@st.composite
def chains(draw: DrawFn, max_states: int = 4) -> tuple[Vector, ...]:
    """Transition matrices, often reducible or periodic."""
    size = draw(st.integers(1, max_states))
    return tuple(draw(mixes(size)) for _ in range(size))


def histories(game: Game, max_length: int = 12) -> SearchStrategy[list[tuple[int, int]]]:
    """Non-empty lists of (row, column) in the game."""
    pair = st.tuples(st.integers(0, len(game.rows) - 1), st.integers(0, len(game.columns) - 1))
    return st.lists(pair, min_size=1, max_size=max_length)
