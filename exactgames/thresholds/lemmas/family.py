"""A lemma as a function of one parameter, and the further lemmas that speak of that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from exactgames.checker.lemma.terms import (
    OPPOSITE,
    Condition,
    Statement,
    Term,
    difference,
    is_vector,
    minus,
    negation,
)
from exactgames.exact.errors import InputError
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.search.trees import names, replaced, times, total

Outcome = Mapping[str, Sequence[Term]]
"""The coordinates of each name. A number has one."""
Point = Sequence[Outcome]
"""Equally likely outcomes. Only random vectors differ between them."""


@dataclass(frozen=True)
class LemmaFamily:
    """The parameter `name` stands in `statement` as a name. The lemma fails in the direction `outward`."""

    statement: Statement
    name: str
    outward: int

    @classmethod
    def of(cls, lemma: Lemma, name: str, outward: int) -> "LemmaFamily | None":
        """None if another parameter is a formula in this one."""
        source = lemma.source
        others = {key: value for key, value in source["parameters"].items() if key != name}
        try:
            free = Lemma.from_table({**source, "parameters": others, "numbers": [*source["numbers"], name]})
        except InputError:
            return None
        return cls(free.statement._replace(sorts=lemma.statement.sorts), name, outward)

    def at(self, value: Term) -> Statement:
        sorts, *parts = self.statement
        return Statement(sorts, *(tuple(replaced(c, self.name, value) for c in part) for part in parts))

    @property
    def distance(self) -> str:
        """The name for the distance from the best constant."""
        return self.fresh("ε")

    def fresh(self, name: str) -> str:
        while name in self.statement.sorts or name == self.name:
            name += "'"
        return name

    def refutation(self, value: Term, point: Point, link: int) -> list[Condition]:
        """What says that the point meets the hypotheses and breaks the link, at this value of the parameter."""
        sorts, given, claim = self.at(value)
        meets = [self.written_out(c, point, k) for c in given for k in range(len(point))]
        fails = [self.written_out(negation(claim[link], sorts), point, k) for k in range(len(point))]
        return [*dict.fromkeys(meets), ("or", *fails) if len({*fails}) > 1 else fails[0]]

    def written_out(self, condition: Condition, point: Point, outcome: int) -> Condition:
        """The condition at one outcome of the point, in numbers alone."""
        operation, *parts = condition
        if operation in ("and", "or"):
            return (operation, *(self.written_out(part, point, outcome) for part in parts))
        gap = difference(condition)[0]
        if is_vector(gap, {**self.statement.sorts, **dict.fromkeys(names(gap) - {*point[0]}, "numbers")}):
            return ("and", *(("=", entry, 0) for entry in _coordinates(gap, point, outcome)))
        return (operation, *(_coordinates(side, point, outcome)[0] for side in parts))

    def monotony(self, inside: Fraction | None, outside: Fraction | None) -> Lemma | None:
        """That a step inwards adds no point to the hypotheses, and slack to each link. An end None is infinite."""
        far, near, sorts = self.name, self.fresh(self.name), self.statement.sorts
        links = [link for link in self.statement.claim if far in names(link)]
        if any(link[0] not in OPPOSITE for link in links):
            return None
        order = [end for end in (outside, far, near, inside) if end is not None]
        relation = ">=" if self.outward > 0 else "<="
        gaps = [difference(link)[0] for link in links]
        claim = [c for c in self.statement.given if far in names(c)]
        claim += [(">=", replaced(gap, far, near), gap) for gap in gaps]
        given = [*self.at(near).given, *((relation, a, b) for a, b in pairwise(order))]
        return Lemma.from_trees({**sorts, far: "numbers", near: "numbers"}, given, claim) if claim else None

    def beyond(self, value: Term, distance: Term) -> Term:
        return total([value, distance if self.outward > 0 else minus(distance)])


def _coordinates(term: Term, point: Point, outcome: int) -> Sequence[Term]:
    if not isinstance(term, tuple):
        return point[outcome].get(term, [term])
    operation, *operands = term
    if operation == "E":
        columns = zip(*(_coordinates(operands[0], point, k) for k in range(len(point))))
        return [times(Fraction(1, len(point)), total(column)) for column in columns]
    if operation == "^" and isinstance(operands[0], tuple) and operands[0][0] == "norm" and operands[1] == 2:
        return _coordinates(("dot", operands[0][1], operands[0][1]), point, outcome)
    values = [_coordinates(operand, point, outcome) for operand in operands]
    if operation == "dot":
        return [total(map(times, *values))]
    if operation == "norm":
        return [("sqrt", total(("^", entry, 2) for entry in values[0]))]
    size = max(map(len, values))  # a number multiplies each coordinate
    return [(operation, *(value[k % len(value)] for value in values)) for k in range(size)]
