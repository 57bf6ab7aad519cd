"""Why the reply of one case keeps the payoff in a convex target: a leaf of a cover, written out."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactgames.checker.cells import Cell, orthant
from exactgames.checker.cover import nonnegative_term, pairs
from exactgames.checker.polynomials import Polynomial, combine, linear, product, read_polynomial
from exactgames.checker.reading import integers
from exactgames.checker.systems import system_over
from exactgames.exact.linear import inverse
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, normalized, primitive
from exactgames.model.game import Game
from exactgames.reports.content import notation, sets
from exactgames.reports.content.notation import (
    MOST_ROWS,
    factor,
    indexed,
    label,
    monomial,
    polynomial,
    vector,
)
from exactgames.reports.document import Block, Inline, Math, Paragraph, Table, joined, prose, table_if_any
from exactgames.sets.convex import ConvexSet

# A reader would not check a longer identity, or a larger cell, by hand.
_MOST_TERMS = 16
_MOST_CORNERS = 4

_BY_POINTS = (
    "Where a case lists corners $y^{k}$ with weights $w^{k}$, write $y = ∑ μ_k y^{k}$ with $μ ≥ 0$ and "
    "play in proportion to $∑ μ_k w^{k}$. Since $g$ is bilinear, the payoff is a weighted average of one "
    "point for each pair $k ≤ l$: the sum $g(w^{k}, y^{l}) + g(w^{l}, y^{k})$, divided by the total weight "
    "in $w^{k}$ and $w^{l}$. $C$ is convex, so it is enough that these points are in $C$."
)
_BY_IDENTITIES = (
    "Where slacks are listed, put $g(x, y)$ into a constraint of $C$, take the larger side less the "
    "smaller, and clear the denominators with sums of the weights and of the entries of $y$. The result is "
    "a polynomial. It is written as a sum of products of squares and of factors that the case keeps "
    "non-negative, so it is at least 0."
)
ARGUMENTS = {"linear": _BY_POINTS, "polynomial": _BY_IDENTITIES}
"""What to say first, by the rule of a leaf."""


def leaf(game: Game, target: ConvexSet, cell: Cell, step: Json) -> list[Block]:
    """Nothing, if it is too long to be read."""
    if step["rule"] == "linear":
        return _control_points(game, target, cell, step) if len(cell.vertices) <= _MOST_CORNERS else []
    return [] if target.auxiliary or target.matrices else _identities(game, target, cell, step)


def _control_points(game: Game, target: ConvexSet, cell: Cell, step: Json) -> list[Block]:
    corners = list(map(normalized, cell.vertices))
    rescaled = [Fraction(w, sum(v)) for x, v in zip(step["response"], cell.vertices) for w in integers(x)]
    weights = list(zip(*[iter(primitive(rescaled))] * len(game.rows)))
    points: list[tuple[list[Inline], list[Fraction]]] = []
    for k, m in pairs(cell):
        terms = [(sum(weights[a]), a, b) for a, b in ((k, m), (m, k)) if any(weights[a])]
        payoffs = [
            [total * g for g in game.payoff(normalized(weights[a]), corners[b])] for total, a, b in terms
        ]
        if terms:
            point = [
                sum(values, Fraction(0)) / sum(total for total, _, _ in terms) for values in zip(*payoffs)
            ]
            points.append(([Math(f"{k + 1}, {m + 1}")], point))
    rows = [
        [Math(str(k + 1)), Math(vector(y)), notation.mix(w, game.rows) if len(w) > 8 else Math(vector(w))]
        for k, (y, w) in enumerate(zip(corners, weights))
    ]
    return [
        Table([Math("k"), prose("corner $y^{k}$"), prose("weights $w^{k}$")], rows),
        sets.membership([Math("k, l"), "point"], points, target, notation.coordinates(game)),
    ]


def _conditions(
    game: Game, target: ConvexSet, cell: Cell, x: Sequence[Polynomial]
) -> Iterator[tuple[Inline, Polynomial]]:
    """What must be >= 0, in the order in which a certificate's terms count them."""
    system, names = system_over("mixes", game.scaled, target), notation.coordinates(game)
    at_corners = [system.at_vertex(vertex) for vertex in cell.vertices]
    values = [
        combine(
            (1, product(weight, linear([matrix[k][a] for matrix in at_corners])))
            for a, weight in enumerate(x)
        )
        for k in range(len(target.forms))
    ]
    inequalities, cones, _ = target.blocks(values)
    yield from ((f"weight of {label(row)}", weight) for row, weight in zip(game.rows, x))
    yield from (
        (Math(sets.relation(form, names).formula), f) for form, f in zip(target.inequalities, inequalities)
    )
    for cone, (left, right, *terms) in zip(target.cones, cones):
        for form, f in ((cone.left, left), (cone.right, right)):
            yield Math(sets.relation(form, names).formula) if any(form[:-1]) else "", f
        squares = [(-weight, product(term, term)) for weight, term in zip(cone.weights, terms)]
        yield Math(sets.quadratic(cone, names).formula), combine([(1, product(left, right)), *squares])


def _identities(game: Game, target: ConvexSet, cell: Cell, step: Json) -> list[Block]:
    size, y = len(cell.vertices), notation.nature_weights(game)
    x = [read_polynomial(p, size) for p in step["response"]]
    if len(target.forms) > MOST_ROWS or sum(map(len, x)) > MOST_ROWS * _MOST_TERMS:
        return []
    is_whole = cell.vertices == orthant(size).vertices
    names, rows = y if is_whole else indexed("μ", size), []
    for k, (name, f) in enumerate(conditions := list(_conditions(game, target, cell, x))):
        terms = [term for term in step.get("terms", []) if term["condition"] == k]
        if name and f and (terms or k >= len(x)):
            parts = _visibly_nonnegative(f, terms, cell, names)
            if len(parts) > _MOST_TERMS:
                return []
            weights, products = zip(*parts)
            rows.append([name, Math(notation.weighted(zip(primitive(weights), products)))])
    blocks = table_if_any(["condition", "its slack, up to a positive factor"], rows)
    if not all(f for _, f in conditions[len(x) :]):
        blocks.append(Paragraph("Every other slack is 0." if rows else "Every slack is 0."))
    if not is_whole:
        forms = (polynomial(linear(row), y) for row in inverse(list(zip(*cell.vertices))))
        defined = joined([Math(f"{name} = {form}") for name, form in zip(names, forms)])
        blocks.insert(0, Paragraph(["Let ", defined, ". In this case none of them is negative."]))
    return blocks


def _visibly_nonnegative(
    f: Polynomial, terms: Sequence[Json], cell: Cell, names: Sequence[str]
) -> list[tuple[Rational, str]]:
    """f as positive multiples of products of variables, of the cell's forms and of squares."""
    size, parts = len(cell.vertices), []
    for term in terms:
        forms = [linear(cell.local(cell.forms[k])) for k in term.get("forms", [])]
        root = [read_polynomial(term["square"], size)] if "square" in term else []
        written = " ".join(
            [*(factor(form, names) for form in forms), *(factor(r, names) + "^{2}" for r in root)]
        )
        parts += [
            (w, f"{monomial(m, names)} {written}".strip())
            for m, w in read_polynomial(term["weight"], size).items()
        ]
    rest = combine([(1, f), *((-1, nonnegative_term(cell, term)) for term in terms)])
    return [*parts, *((rest[m], monomial(m, names)) for m in sorted(rest))]
