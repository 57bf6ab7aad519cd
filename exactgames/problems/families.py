"""A problem with one parameter left free. Its table has been read once already, so it is well formed."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq_poly

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import Node, evaluate, substitute
from exactgames.exact.expressions.tree import apply, number
from exactgames.exact.linear import to_flint
from exactgames.exact.numbers import is_infinite
from exactgames.formulas import Names, coordinate, names_of, read_condition
from exactgames.formulas.foreign import translated
from exactgames.formulas.targets import form_of, members, read_matrix, read_quantity
from exactgames.sets.shapes import hull
from exactgames.tables.containers import is_sequence
from exactgames.tables.keys import Keys, map_entries


class Family:
    """The free parameter is the variable that follows the coordinates. Others may depend on it."""

    def __init__(self, source: Keys, coordinates: Sequence[str], name: str) -> None:
        self.source, self.labels, self.free = source, coordinates, coordinate(len(coordinates))
        self.coordinates = list(map(coordinate, range(len(coordinates))))
        self.parameters: dict[str, Node | Fraction] = {}
        for other, value in (source.get("parameters") or {}).items():
            self.parameters[other] = self.free if other == name else read_quantity(value, self.parameters)
        if name not in self.parameters:
            raise unknown("parameter", name, self.parameters)

    def payoffs(self) -> list[list[list[fmpq_poly]]]:
        def polynomial(entry: Any) -> fmpq_poly:
            node = read_quantity(entry, self.parameters)
            return evaluate(node, {self.free.name: fmpq_poly([0, 1])}, lambda v: fmpq_poly([to_flint(v)]))

        table = map_entries(polynomial, self.source["payoffs"], "payoffs")
        return [[cell if isinstance(cell, list) else [cell] for cell in row] for row in table]

    def target(self) -> Node:
        with located("target"):
            return self.formula(translated(self.source["target"], self.labels, self.parameters))

    @property
    def names(self) -> Names:
        return names_of(self.labels, self.parameters)

    def formula(self, written: Any) -> Node:
        if isinstance(written, Node):
            return substitute(written, self.names)
        if isinstance(written, str):
            return read_condition(written, self.names)
        form, content = form_of(written)
        if form == "semidefinite":
            return read_matrix(content, self.names)
        if form in ("constraints", "intersection", "union"):
            parts = (self.formula(member) for _, member in members(form, content))
            return apply("or" if form == "union" else "and", *parts)
        shapes = {"halfspaces": self.halfspaces, "vertices": self.hull, "box": self.box, "ball": self.ball}
        return apply("and", *shapes[form](content))

    def vector(self, values: Any) -> list[Node]:
        return [read_quantity(v, self.parameters) for v in (values if is_sequence(values) else [values])]

    def at_most(self, normal: Sequence[Node], bound: Node) -> Node:
        return apply(">=", bound, apply("+", *map(Node.__mul__, normal, self.coordinates)))

    def halfspaces(self, table: Keys) -> list[Node]:
        return [self.at_most(self.vector(row), b) for row, b in zip(table["A"], self.vector(table["b"]))]

    def hull(self, table: Keys) -> list[Node]:
        vertices, rays = (
            [self.vector(point) for point in table.get(key, ())] for key in ("vertices", "rays")
        )
        if not all(entry.is_number for point in vertices + rays for entry in point):
            raise InputError("vertices that move with the parameter give no polynomial condition")
        points, directions = ([[entry.value for entry in v] for v in part] for part in (vertices, rays))
        polyhedron = hull(points, directions, len(self.coordinates))
        if polyhedron.auxiliary:
            raise InputError("the hull has too many facets to list")
        return [
            self.at_most([number(-v) for v in form[:-1]], number(form[-1]))
            for form in polyhedron.inequalities
        ]

    def box(self, table: Keys) -> list[Node]:
        comparisons = []
        for key, side in table.items():
            for z, entry in zip(
                self.coordinates, side if is_sequence(side) else [side] * len(self.coordinates)
            ):
                if entry is not None and not is_infinite(entry):
                    bound = read_quantity(entry, self.parameters)
                    comparisons.append(apply(">=", z, bound) if key == "lower" else apply(">=", bound, z))
        return comparisons

    def ball(self, table: Keys) -> list[Node]:
        center = self.vector(table.get("center", [0] * len(self.coordinates)))
        offsets = list(map(Node.__sub__, self.coordinates, center))
        norm = str(table.get("norm", 2)).strip()
        sizes = [apply("abs", offset) for offset in offsets]
        distance = apply("norm", *offsets) if norm == "2" else apply("+" if norm == "1" else "max", *sizes)
        return [apply(">=", read_quantity(table["radius"], self.parameters), distance)]
