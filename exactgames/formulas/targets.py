"""A target as users state it: a formula, a table, or constraints in sympy or cvxpy."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import Node, constant, quantity, quoted, substitute
from exactgames.exact.expressions.tree import apply, number
from exactgames.exact.numbers import is_infinite, to_fraction
from exactgames.formulas import Names, coordinate_labels, names_of, read_condition, to_target
from exactgames.formulas.foreign import translated
from exactgames.model.game import Game
from exactgames.sets import shapes
from exactgames.sets.combinations import intersect, union
from exactgames.sets.convex import ConvexSet
from exactgames.sets.target import Target
from exactgames.tables.containers import is_sequence
from exactgames.tables.keys import Keys, known_keys, map_entries, read_parameters, substituted

FORMS = ("halfspaces", "vertices", "box", "ball", "constraints", "semidefinite", "union", "intersection")


def read_target(written: Any, coordinates: Sequence[str] | int, parameters: Keys | None = None) -> Target:
    """The set that a formula or a table describes. A list stands for the intersection of its entries.

    >>> read_target({"box": {"upper": ["t", "inf"]}}, 2, {"t": "1/4"})
    <Polyhedron {4 z1 <= 1}>
    """
    labels, values = coordinate_labels(coordinates), read_parameters(parameters)
    return _Reader(labels, values).target(translated(written, labels, values))


def as_target(thing: Any, game: Game | Sequence[str] | int, parameters: Keys | None = None) -> Target:
    """The set that a function which takes a target makes of `thing`, for a game or in the given coordinates.

    `thing` is a Target, a formula, a table as in problem files, a sympy relation in the coordinates' names,
    a cvxpy constraint, or a list of these, which must all hold. The cvxpy constraints are on one vector
    variable, or on scalar variables named as the coordinates. What cannot be taken exactly is refused.

    >>> from sympy.abc import u, v
    >>> as_target([u + v / 3 <= 1, "v >= 0"], ["u", "v"])
    <Polyhedron {3 z1 + z2 <= 3, z2 >= 0}>
    """
    return read_target(thing, game.coordinates if isinstance(game, Game) else game, parameters)


def semidefinite(matrix: Any, coordinates: Sequence[str] | int, parameters: Keys | None = None) -> Target:
    """The points at which a symmetric matrix of affine formulas is positive semidefinite.

    >>> (2, 1) in semidefinite([["u", 1], [1, "v"]], ["u", "v"])
    True
    """
    return read_target({"semidefinite": matrix}, coordinates, parameters)


def form_of(written: Any) -> tuple[str, Any]:
    """Which of FORMS a table has, and its content. Of a hull, the content is the table itself."""
    if is_sequence(written):
        return "intersection", written
    if isinstance(written, bool):
        raise InputError(
            f"a formula is needed, not {written}; in sympy, an equation is Eq(a, b) and not a == b"
        )
    if not isinstance(written, Mapping):
        raise InputError(f"a formula in quotes is needed, or a table with one of {', '.join(FORMS)}")
    known_keys(written, (*FORMS, "rays"))
    if written.keys() <= {"vertices", "rays"} and written:
        return "vertices", known_keys(written, ("vertices", "rays"), ["vertices"])
    if len(written) != 1:
        raise InputError(f"exactly one of {', '.join(FORMS)} is needed; list several under `intersection`")
    return next(iter(written.items()))


def members(form: str, content: Any) -> Iterator[tuple[str, Any]]:
    """The entries of a union, an intersection or a list of constraints, each with its place."""
    for i, entry in enumerate(content if is_sequence(content) else [content]):
        yield f"{form}[{i}]", entry


def read_quantity(entry: Any, names: Names) -> Node:
    if not isinstance(entry, str):
        return number(to_fraction(entry))
    with located(quoted(entry)):
        return substitute(quantity(entry), names)


def read_matrix(rows: Any, names: Names) -> Node:
    entries = map_entries(lambda entry: read_quantity(entry, names), rows, "semidefinite")
    if isinstance(entries, Node) or not entries or any(_length(row) != len(entries) for row in entries):
        raise InputError("semidefinite: a square matrix is needed, as a list of rows")
    return apply("semidefinite", *(entry for row in entries for entry in row))


def _length(row: Any) -> int | None:
    return len(row) if isinstance(row, list) and all(isinstance(entry, Node) for entry in row) else None


class _Reader:
    def __init__(self, coordinates: Sequence[str], parameters: Mapping[str, Fraction]) -> None:
        self.coordinates, self.dimension, self.parameters = coordinates, len(coordinates), parameters

    def target(self, written: Any, lift: bool = True) -> Target:
        """Constraints are taken together: z1*z2 >= 1 is convex beside z1 >= 0, and not alone."""
        parts = self.parts(written)
        if len(parts) == 1 and isinstance(parts[0], Target):
            return parts[0]
        formulas = [part for part in parts if isinstance(part, Node)]
        convex = [part for part in parts if isinstance(part, ConvexSet)]
        others = [part for part in parts if not isinstance(part, Node | ConvexSet)]
        return intersect(
            to_target(apply("and", *formulas), self.dimension, convex, lift and not others), *others
        )

    def parts(self, written: Any) -> list[Node | Target]:
        if isinstance(written, Target):
            return [self.fitting(written)]
        if isinstance(written, Node):
            return [substitute(written, names_of(self.coordinates, self.parameters))]
        if isinstance(written, str):
            return [read_condition(written, names_of(self.coordinates, self.parameters))]
        form, content = form_of(written)
        if form == "semidefinite":
            return [read_matrix(content, names_of(self.coordinates, self.parameters))]
        if form == "union":
            return [self.union(content)]
        if form == "vertices":
            return [self.fitting(shapes.hull(**self.numbers(content), dimension=self.dimension))]
        if form in ("constraints", "intersection"):
            parts = []
            for place, member in members(form, content):
                with located(place):
                    parts += self.parts(member)
            return parts
        with located(form):
            return [self.fitting(self.shape(form, content))]

    def union(self, content: Any) -> Target:
        pieces, entries = [], list(members("union", content))
        for place, member in entries:
            with located(place):
                pieces.append(self.target(member, lift=len(entries) == 1))
        return union(*pieces) if pieces else shapes.hull([], dimension=self.dimension)

    def shape(self, form: str, content: Any) -> Target:
        if form == "halfspaces":
            table = known_keys(content, ("A", "b"), ("A", "b"))
            return shapes.halfspaces(**self.numbers(table), dimension=self.dimension)
        if form == "box":
            table = known_keys(content, ("lower", "upper"))
            sides = {key: map_entries(self.bound, side, key) for key, side in table.items()}
            return shapes.box(**sides, dimension=self.dimension)
        table = {
            "center": [0] * self.dimension,
            **known_keys(content, ("center", "radius", "norm"), ["radius"]),
        }
        norm = table.pop("norm", 2)
        return shapes.ball(**self.numbers(table), norm=norm)

    def numbers(self, table: Keys) -> dict[str, Any]:
        return {key: substituted(value, self.parameters, key) for key, value in table.items()}

    def bound(self, entry: Any) -> Any:
        return (
            constant(entry, self.parameters) if isinstance(entry, str) and not is_infinite(entry) else entry
        )

    def fitting(self, target: Target) -> Target:
        if target.dimension != self.dimension:
            raise InputError(f"has dimension {target.dimension}, but the payoffs have {self.dimension}")
        target.require_order(self.coordinates)
        return target
