"""Asking Z3 whether the facts of a context can hold together.

Atoms are its variables, with their definitions where these are algebraic. Inner products are written in coordinates,
of which k vectors need k. Of exp, log and integers Z3 is told only the facts, so "unsat" is right for them too, while a
point has to be checked.
"""

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq_mpoly

from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import Condition, difference, is_vector
from exactgames.checker.polynomials import Polynomial
from exactgames.checker.reading import Invalid
from exactgames.exact import polynomials as logic
from exactgames.exact.vectors import Rational
from exactgames.limits.deadline import Deadline
from exactgames.solvers.z3 import satisfy

_Written = tuple[str, list["_Written"]] | tuple[str, Polynomial]


def ask(context: Context, deadline: Deadline) -> tuple[str, list[Rational], int]:
    """Z3's answer, the numbers of its point in the order of the names, and their dimension."""
    context = context.branch()
    for name, sort in context.sorts.items():
        context.translate(("E", name) if sort == "random" else name)
    choices = []
    for choice in context.alternatives:  # which grows, if a max stands in one
        try:
            choices.append(_translated(context, choice))
        except Invalid:  # leaving a fact out is sound
            continue
    coordinates = _Coordinates(context)
    facts = [(fact.relation, fact.polynomial) for fact in context.facts.values()]
    conditions = [
        *map(coordinates.condition, facts),
        *map(coordinates.condition, choices),
        *coordinates.definitions(),
    ]
    answer = satisfy(logic.And(conditions), deadline)
    return (
        answer.status,
        coordinates.point(answer.point) if answer.status == "sat" else [],
        coordinates.dimension,
    )


def _translated(context: Context, condition: Condition) -> _Written:
    if condition[0] in ("and", "or"):
        return condition[0], [_translated(context, part) for part in condition[1:]]
    term, relation = difference(condition)
    return relation, context.translate(("dot", term, term) if is_vector(term, context.sorts) else term)


class _Coordinates:
    """By a rotation, the k-th vector has k coordinates. A random vector has a second list, for its centred part."""

    def __init__(self, context: Context) -> None:
        self.context, atoms = context, context.atoms
        vectors = [i for i, atom in enumerate(atoms) if atom.kind == "vector"]
        self.dimension = max(len(vectors), 1)
        self.places: dict[tuple[str, int], range] = {}
        size = len(atoms)
        for kind, group in (("dot", vectors), ("covariance", [i for i in vectors if atoms[i].is_random])):
            for k, i in enumerate(group, 1):
                self.places[kind, i] = range(size, size := size + k)
        gens = logic.ring(max(size, 1)).gens()
        self.values = [
            sum(
                (gens[a] * gens[b] for a, b in zip(*(self.places[atom.kind, j] for j in atom.indices))),
                gens[0] * 0,
            )
            if atom.kind in ("dot", "covariance")
            else gens[i]
            for i, atom in enumerate(atoms)
        ] or list(gens)

    def lift(self, polynomial: Polynomial) -> fmpq_mpoly:
        return logic.to_mpoly(polynomial, self.values)

    def condition(self, written: _Written) -> logic.Condition:
        relation, content = written
        if isinstance(content, list):
            return (logic.And if relation == "and" else logic.Or)(list(map(self.condition, content)))
        return logic.Atom(self.lift(content), "=" if relation == "=" else ">" if relation == ">" else ">=")

    def definitions(self) -> Iterator[logic.Condition]:
        for w, atom in zip(self.values, self.context.atoms):
            if atom.kind == "root":
                yield logic.Atom(w ** atom.indices[0] - self.lift(atom.arguments[0]), "=")
            elif atom.kind == "reciprocal":
                yield logic.Atom(w * self.lift(atom.arguments[0]) - 1, "=")

    def point(self, values: tuple[Fraction, ...]) -> list[Rational]:
        """A random vector takes the two values mean ± centred part, which may not suit the hypotheses."""
        index = {
            atom.term: i for i, atom in enumerate(self.context.atoms) if atom.kind in ("number", "vector")
        }

        def vector(kind: str, i: int) -> list[Rational]:
            entries: list[Rational] = [values[k] for k in self.places[kind, i]]
            return entries + [0] * (self.dimension - len(entries))

        numbers: list[Rational] = []
        for name, sort in self.context.sorts.items():
            if sort == "random":
                mean, centred = vector("dot", index["E", name]), vector("covariance", index[name])
                numbers += [m + sign * c for sign in (1, -1) for m, c in zip(mean, centred)]
            else:
                numbers += vector("dot", index[name]) if sort == "vectors" else [values[index[name]]]
        return numbers
