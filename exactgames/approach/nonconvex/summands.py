"""Recognising polyhedra as products, in any affine coordinates."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.linear import echelon
from exactgames.exact.vectors import dot, opposite, primitive

Summands = list[list[Form]]
"""A basis for each of several subspaces whose sum is direct."""

_MOST_VERTICES = 256


def summands(polytopes: Sequence[Region]) -> Summands:
    """Split the span of the polytopes' edges as finely as can be, with each edge in one summand.

    There are none if it cannot be split, or if a polytope is too large to look at.
    """
    if any(len(polytope.generators) > _MOST_VERTICES for polytope in polytopes):
        return []
    edges = list(dict.fromkeys(edge for polytope in polytopes for edge in _edges(polytope)))
    basis = echelon(list(zip(*edges)))
    groups = _linked({j for j, entry in enumerate(row) if entry} for row in basis.values())
    return [[edges[j] for j in basis if j in group] for group in groups] if len(groups) > 1 else []


def _edges(polytope: Region) -> Iterator[Form]:
    zeros = {
        v: sum(1 << k for k, f in enumerate(polytope.forms) if not dot(f, v)) for v in polytope.generators
    }
    for u, v in combinations(zeros, 2):
        shared = zeros[u] & zeros[v]
        if not any(shared & zeros[w] == shared for w in zeros if w not in (u, v)):
            yield primitive([a * v[-1] - b * u[-1] for a, b in zip(u[:-1], v)])


def _linked(sets: Iterable[set[int]]) -> list[set[int]]:
    """The unions of the sets that chains of overlaps connect."""
    groups: list[set[int]] = []
    for members in sets:
        touched = [group for group in groups if group & members]
        groups = [group for group in groups if group not in touched] + [members.union(*touched)]
    return groups


def factored(forms: Sequence[Form], parts: Summands) -> list[tuple[Form, ...]]:
    """Inequalities for the same polyhedron, in as many groups as can be with no summand seen by two."""
    basis = [(k, vector) for k, part in enumerate(parts) for vector in part]

    def with_slopes(form: Form) -> Form:
        return (*(dot(vector, form) for _, vector in basis), *form)

    equations = echelon([with_slopes(form) for form in forms if opposite(form) in forms])
    rows = [side for row in equations.values() for side in (row, opposite(row))]
    for row in (with_slopes(form) for form in forms if opposite(form) not in forms):
        for j, equation in equations.items():
            row = primitive([equation[j] * entry - row[j] * other for entry, other in zip(row, equation)])
        rows.append(row)
    seen = {row[len(basis) :]: {k for (k, _), slope in zip(basis, row) if slope} or {-1} for row in rows}
    return [tuple(sorted(primitive(f) for f in seen if seen[f] <= group)) for group in _linked(seen.values())]
