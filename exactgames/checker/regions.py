"""Polyhedra with both descriptions: inequalities, and the generators that the checker computes from them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .cones import Ray, TooManyRays, generators
from .reading import dot, integers, items
from .sets import Form, opposite

MAX_RAYS = 1_000
MAX_FACES = 100_000


def dual(vectors: Sequence[Sequence[int]], width: int) -> list[Ray]:
    """Vectors whose non-negative combinations are the v with u·v >= 0 for each u of `vectors`."""
    lines, rays = generators(vectors, width, MAX_RAYS)
    return [*(side for line in lines for side in (line, opposite(line))), *rays]


class Region(NamedTuple):
    """The z at which each of `forms` is >= 0, and also co(points) + cone(directions).

    A generator (v, t) with t > 0 is the point v/t, and (v, 0) is a direction. An empty region has none.
    """

    forms: tuple[Form, ...]
    generators: tuple[Ray, ...]

    @classmethod
    def of(cls, forms: Iterable[Form], dimension: int) -> "Region":
        forms = tuple(forms)
        found = dual([(0,) * dimension + (1,), *forms], dimension + 1)
        return cls(forms, tuple(found) if any(ray[-1] for ray in found) else ())

    def values(self, form: Sequence[int]) -> list[int]:
        return [dot(form, ray) for ray in self.generators]

    def satisfies(self, form: Sequence[int]) -> bool:
        """Whether the form is >= 0 everywhere."""
        return all(dot(form, ray) >= 0 for ray in self.generators)

    def violates(self, form: Sequence[int]) -> bool:
        """Whether the form is negative everywhere."""
        return all(dot(form, ray) < (0 if ray[-1] else 1) for ray in self.generators)

    def straddles(self, form: Sequence[int]) -> bool:
        values = self.values(form)
        return min(values) < 0 < max(values)

    def touching(self, forms: Iterable[Form]) -> list[Form]:
        """Those of the forms that vanish at some generator. The region's other inequalities are redundant."""
        return [form for form in forms if 0 in self.values(form)]

    def centre(self) -> Ray:
        """A point of the relative interior."""
        return tuple(map(sum, zip(*self.generators)))

    def cut(self, *forms: Form) -> "Region":
        """The part on which these forms are >= 0 too."""
        if all(map(self.satisfies, forms)):
            return self
        if any(map(self.violates, forms)):
            return Region((*self.forms, *forms), ())
        return Region.of([*self.touching(self.forms), *forms], len(forms[0]) - 1)

    def contains(self, point: Ray) -> bool:
        return all(dot(form, point) >= 0 for form in self.forms)

    def includes(self, other: "Region") -> bool:
        return all(map(self.contains, other.generators))

    def faces(self) -> Iterator[tuple[list[int], "Region"]]:
        """Each non-empty face, the region itself first, with the indices of the forms that vanish on it."""
        zeros = [frozenset(ray for ray in self.generators if not dot(form, ray)) for form in self.forms]
        found = [frozenset(self.generators)] if self.generators else []
        seen = set(found)
        for face in found:
            active = [k for k, rays in enumerate(zeros) if face <= rays]
            forms = (*self.forms, *(opposite(self.forms[k]) for k in active))
            yield active, Region(forms, tuple(ray for ray in self.generators if ray in face))
            for smaller in (face & rays for rays in zeros):
                if smaller not in seen and any(ray[-1] for ray in smaller):
                    seen.add(smaller)
                    found.append(smaller)
            if len(found) > MAX_FACES:
                raise TooManyRays(f"a polyhedron has more than {MAX_FACES} faces")


def without(cells: Iterable[Region], forms: Sequence[Form]) -> list[Region]:
    """Regions whose union is the closure of the part of the cells on which one of the forms is negative.

    A cell that is met gives a part for each form. These overlap, and those inside another region are dropped.
    """
    kept, parts = [], []
    for cell in cells:
        if (common := cell.cut(*forms)).generators:
            parts += [cell.cut(opposite(form)) for form in common.touching(forms) if not cell.satisfies(form)]
        else:
            kept.append(cell)
    while parts:
        part = parts.pop()
        if not any(other.includes(part) for other in (*parts, *kept)):
            kept.append(part)
    return kept


def read_forms(written: Any, dimension: int) -> tuple[Form, ...]:
    return tuple(tuple(integers(form, dimension + 1)) for form in items(written))


def parts(region: Region, tree: Any) -> Iterator[tuple[Region, Any]]:
    """Follow a tree of splits into form <= 0 and form >= 0, and yield each non-empty part with its leaf."""
    if not region.generators:
        return
    if "split" not in tree:
        yield region, tree
        return
    form = tuple(integers(tree["split"], len(region.generators[0])))
    for side, branch in zip((opposite(form), form), items(tree["parts"], 2)):
        yield from parts(region.cut(side), branch)


def convex_hull(vectors: Iterable[Sequence[int]], dimension: int) -> Region:
    """The region with these points and directions, written as its generators are."""
    return Region.of(dual(list(vectors), dimension + 1), dimension)


def image(region: Region, matrix: Sequence[Sequence[int]]) -> Region:
    """The image of a non-empty region under a linear map."""
    mapped = ((*(dot(row, ray[:-1]) for row in matrix), ray[-1]) for ray in region.generators)
    return convex_hull(mapped, len(matrix))
