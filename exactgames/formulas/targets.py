"""A target as users state it: a formula, a table, or constraints in sympy or cvxpy."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import Node, constant, quantity, quoted, substitute
from exactgames.exact.expressions.tree import apply, number
from exactgames.exact.numbers import is_infinite, to_fraction
from exactgames.exact.vectors import opposite
from exactgames.formulas import Names, coordinate, coordinate_labels, names_of, read_condition, to_target
from exactgames.formulas.foreign import translated
from exactgames.sets import shapes
from exactgames.sets.combinations import intersect, union
from exactgames.sets.convex import ConvexSet
from exactgames.sets.target import Target
from exactgames.tables.arguments import to_entries
from exactgames.tables.containers import is_sequence, read_array
from exactgames.tables.keys import Keys, known_keys, map_entries, read_parameters, substituted

FORMS = ("halfspaces", "vertices", "box", "ball", "constraints", "semidefinite", "union", "intersection")


def read_target(written: Any, coordinates: Sequence[str] | int, parameters: Keys | None = None) -> Target:
    """The set that a formula or a table describes. A list stands for the intersection of its entries.

    >>> read_target({"box": {"upper": ["t", "inf"]}}, 2, {"t": "1/4"})
    <Polyhedron {4 z1 <= 1}>
    """
    labels, values = coordinate_labels(coordinates), read_parameters(parameters)
    return _Reader(labels, values).target(translated(written, labels, values))


def target_formula(written: Any, coordinates: Sequence[str], parameters: Names) -> Node:
    """The same target as one formula. Here a parameter may stand for a formula, and so may vary."""
    return _FormulaReader(coordinates, parameters).formula(translated(written, coordinates, parameters))


def semidefinite(matrix: Any, coordinates: Sequence[str] | int, parameters: Keys | None = None) -> Target:
    """The points at which a symmetric matrix of affine formulas is positive semidefinite.

    >>> (2, 1) in semidefinite([["u", 1], [1, "v"]], ["u", "v"])
    True
    """
    return read_target({"semidefinite": matrix}, coordinates, parameters)


def _form_of(written: Any) -> tuple[str, Any]:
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


def _members(form: str, content: Any) -> Iterator[tuple[str, Any]]:
    """The entries of a union, an intersection or a list of constraints, each with its place."""
    for i, entry in enumerate(content if is_sequence(content) else [content]):
        yield f"{form}[{i}]", entry


def read_quantity(entry: Any, names: Names) -> Node:
    if not isinstance(entry, str):
        return number(to_fraction(entry))
    with located(quoted(entry)):
        return substitute(quantity(entry), names)


def _read_matrix(rows: Any, names: Names) -> Node:
    entries = map_entries(lambda entry: read_quantity(entry, names), rows, "semidefinite")
    if isinstance(entries, Node) or not entries or any(_length(row) != len(entries) for row in entries):
        raise InputError("semidefinite: a square matrix is needed, as a list of rows")
    return apply("semidefinite", *(entry for row in entries for entry in row))


def _length(row: Any) -> int | None:
    return len(row) if isinstance(row, list) and all(isinstance(entry, Node) for entry in row) else None


class _Reader:
    """Walks through a table's lists, unions and intersections. Formulas stay formulas, and shapes become sets."""

    def __init__(self, coordinates: Sequence[str], parameters: Mapping[str, Any]) -> None:
        self.coordinates, self.dimension, self.parameters = coordinates, len(coordinates), parameters

    @cached_property
    def names(self) -> Names:
        return names_of(self.coordinates, self.parameters)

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
            return [substitute(written, self.names)]
        if isinstance(written, str):
            return [read_condition(written, self.names)]
        form, content = _form_of(written)
        if form == "semidefinite":
            return [_read_matrix(content, self.names)]
        if form == "union":
            return [self.union(content)]
        if form == "vertices":
            return [self.hull(content)]
        if form in ("constraints", "intersection"):
            parts = []
            for place, member in _members(form, content):
                with located(place):
                    parts += self.parts(member)
            return parts
        with located(form):
            return [self.shape(form, content)]

    def union(self, content: Any) -> Node | Target:
        pieces, entries = [], list(_members("union", content))
        for place, member in entries:
            with located(place):
                pieces.append(self.target(member, lift=len(entries) == 1))
        return union(*pieces) if pieces else shapes.hull([], dimension=self.dimension)

    def hull(self, table: Keys) -> Node | Target:
        return self.fitting(shapes.hull(**self.numbers(table), dimension=self.dimension))

    def shape(self, form: str, content: Any) -> Node | Target:
        if form == "halfspaces":
            table = known_keys(content, ("A", "b"), ("A", "b"))
            return self.fitting(shapes.halfspaces(**self.numbers(table), dimension=self.dimension))
        if form == "box":
            table = known_keys(content, ("lower", "upper"))
            sides = {key: map_entries(self.bound, side, key) for key, side in table.items()}
            return self.fitting(shapes.box(**sides, dimension=self.dimension))
        table = dict(known_keys(content, ("center", "radius", "norm"), ["radius"]))
        table.setdefault("center", [0] * self.dimension)
        norm = table.pop("norm", 2)
        return self.fitting(shapes.ball(**self.numbers(table), norm=norm))

    def numbers(self, table: Keys) -> dict[str, Any]:
        return {key: substituted(value, self.parameters, key) for key, value in table.items()}

    def bound(self, entry: Any) -> Any:
        is_formula = isinstance(entry, str) and not is_infinite(entry)
        return constant(entry, self.parameters) if is_formula else entry

    def fitting(self, target: Target) -> Target:
        if target.dimension != self.dimension:
            raise InputError(f"has dimension {target.dimension}, but the payoffs have {self.dimension}")
        target.require_order(self.coordinates)
        return target


class _FormulaReader(_Reader):
    """Shapes become formulas too. The table has been read as a set before, so it is well formed."""

    def formula(self, written: Any) -> Node:
        formulas = [part for part in self.parts(written) if isinstance(part, Node)]
        return apply("and", *formulas)

    def fitting(self, target: Target) -> Target:
        raise InputError("a formula in quotes is needed, or a table, in place of a set that is built already")

    def union(self, content: Any) -> Node:
        return apply("or", *(self.formula(member) for _, member in _members("union", content)))

    def hull(self, table: Keys) -> Node:
        given = read_array(table["vertices"], "vertices")
        tables = given, read_array(table.get("rays", ()), "rays").in_order(None, given.columns)
        vertices, rays = (list(map(self.vector, part.entries)) for part in tables)
        if not all(entry.is_number for point in vertices + rays for entry in point):
            raise InputError("vertices that move with the parameter give no polynomial condition")
        points, directions = ([[entry.value for entry in v] for v in part] for part in (vertices, rays))
        if (polyhedron := shapes.hull(points, directions, self.dimension)).auxiliary:
            raise InputError("the hull has too many facets to list")
        forms = polyhedron.inequalities
        return self.shape("halfspaces", {"A": [opposite(f[:-1]) for f in forms], "b": [f[-1] for f in forms]})

    def shape(self, form: str, content: Any) -> Node:
        z = list(map(coordinate, range(self.dimension)))
        if form == "halfspaces":
            normals = read_array(content["A"], "A")
            bounds = self.vector(to_entries(content["b"], "b", normals.rows))
            sums = (apply("+", *map(Node.__mul__, self.vector(row), z)) for row in normals.entries)
            return apply("and", *(apply(">=", b, total) for b, total in zip(bounds, sums)))
        if form == "box":
            comparisons = []
            for key, side in content.items():
                for value, entry in zip(z, side if is_sequence(side) else [side] * len(z)):
                    if entry is not None and not is_infinite(entry):
                        bound = read_quantity(entry, self.parameters)
                        comparisons.append(
                            apply(">=", *((value, bound) if key == "lower" else (bound, value)))
                        )
            return apply("and", *comparisons)
        offsets = list(map(Node.__sub__, z, self.vector(content.get("center", [0] * len(z)))))
        norm, sizes = str(content.get("norm", 2)).strip(), [apply("abs", offset) for offset in offsets]
        distance = apply("norm", *offsets) if norm == "2" else apply("+" if norm == "1" else "max", *sizes)
        return apply(">=", read_quantity(content["radius"], self.parameters), distance)

    def vector(self, values: Any) -> list[Node]:
        return [read_quantity(v, self.parameters) for v in (values if is_sequence(values) else [values])]
