"""Cells of a non-negative orthant, and the rules that split them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .reading import Invalid, at, dot, integers, items, primitive, require

Vertex = tuple[int, ...]


class Cell(NamedTuple):
    """The points Σ μ_i·vertices[i] with μ >= 0 at which each of the linear `forms` is >= 0."""

    vertices: tuple[Vertex, ...]
    forms: tuple[Vertex, ...] = ()

    def local(self, form: Sequence[int]) -> list[int]:
        """A linear form as a function of μ."""
        return [dot(form, vertex) for vertex in self.vertices]


def orthant(size: int) -> Cell:
    return Cell(tuple((0,) * i + (1,) + (0,) * (size - 1 - i) for i in range(size)))


def cut(cell: Cell, weights: Sequence[int]) -> list[Cell]:
    """Split at the point Σ weights[i]·vertices[i], which replaces in turn each vertex that it uses."""
    require(min(weights) >= 0 and any(weights), "a cut needs non-negative weights, not all zero")
    vertices, new = cell.vertices, primitive([dot(weights, entries) for entries in zip(*cell.vertices)])
    return [Cell((*vertices[:i], new, *vertices[i + 1 :]), cell.forms) for i, w in enumerate(weights) if w]


def largest(cell: Cell, forms: Sequence[Sequence[int]]) -> list[Cell]:
    """Split by which form is largest: part i gains forms[i] − forms[j] for every j, itself included."""
    require(forms, "a split needs at least one form")
    return [
        Cell(cell.vertices, (*cell.forms, *(tuple(a - b for a, b in zip(own, other)) for other in forms)))
        for own in forms
    ]


def leaves(size: int, steps: Any) -> Iterator[tuple[str, Cell, Any]]:
    """Follow the steps depth first, and yield each cell that is not split with its step."""
    pending = [orthant(size)]
    for number, step in enumerate(items(steps), 1):
        place = f"step {number}"
        with at(place):
            require(pending, "no cell is left for this step")
            cell, rule = pending.pop(), step["rule"]
            if rule == "cut":
                pending += reversed(cut(cell, integers(step["at"], size)))
            elif rule == "largest":
                pending += reversed(largest(cell, [integers(form, size) for form in items(step["forms"])]))
        if rule not in ("cut", "largest"):
            yield place, cell, step
    if pending:
        raise Invalid(f"the steps end with {len(pending)} of the cells not covered")
