"""Conic programs over standard cones, in floating point, by Clarabel (the solver behind cvxpy)."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import clarabel
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from exactgames.checker.polynomials import Polynomial, combine, product

Floats = NDArray[np.float64]

_TOLERANCE = 1e-11  # near the best that floats allow, since the optimum is rounded to fractions


class ConeLayout(NamedTuple):
    """A product of cones, by their sizes: zeros, non-negative entries, Lorentz cones, semidefinite matrices.

    A matrix takes one coordinate for each of its entries. But for the zeros, the cone is its own dual.
    """

    zeros: int
    linear: int
    cones: tuple[int, ...] = ()
    matrices: tuple[int, ...] = ()

    def spans(self) -> tuple[list[range], list[range]]:
        """The coordinates of each Lorentz cone and of each matrix."""
        sizes = [*self.cones, *(n * n for n in self.matrices)]
        ends = list(accumulate(sizes, initial=self.zeros + self.linear))
        spans = list(map(range, ends, ends[1:]))
        return spans[: len(self.cones)], spans[len(self.cones) :]

    def center(self, *, curved_only: bool = False) -> Floats:
        """The point of the cone along which slack is measured."""
        parts = [np.zeros(self.zeros), np.full(self.linear, float(not curved_only))]
        parts += [np.eye(1, n).ravel() for n in self.cones] + [np.eye(n).ravel() for n in self.matrices]
        return np.concatenate(parts)

    def complementarity(self, s: Sequence[Polynomial], w: Sequence[Polynomial]) -> list[Polynomial]:
        """Equations that hold when s is in the cone, w is in its dual, and ⟨s, w⟩ = 0: their Jordan product."""

        def total(*pairs: tuple[int, int]) -> Polynomial:
            return combine((1, product(s[i], w[j])) for i, j in pairs)

        equations = [*s[: self.zeros], *(total((i, i)) for i in range(self.zeros, self.zeros + self.linear))]
        cones, matrices = self.spans()
        for head, *tail in cones:
            equations += [total((head, head), *zip(tail, tail)), *(total((head, i), (i, head)) for i in tail)]
        for n, span in zip(self.matrices, matrices):
            for i in range(n):
                for j in range(n):
                    equations.append(total(*zip(span[i * n : (i + 1) * n], span[j::n])))
                    equations.append(combine([(1, w[span[i * n + j]]), (-1, w[span[j * n + i]])]))
        return equations


class FloatOptimum(NamedTuple):
    """If `solved` is false, the program is infeasible or unbounded and the vectors are only hints."""

    solved: bool
    point: Floats
    dual: Floats


def minimize(
    cost: Floats, forms: Floats, layout: ConeLayout, curvature: Floats | None = None
) -> FloatOptimum:
    """Minimise cost·v + Σ curvature_i·v_i²/2 subject to forms·(v, 1) in the cone."""
    cones = [clarabel.ZeroConeT(layout.zeros), clarabel.NonnegativeConeT(layout.linear)]
    cones += [*map(clarabel.SecondOrderConeT, layout.cones), *map(clarabel.PSDTriangleConeT, layout.matrices)]
    plain = layout.zeros + layout.linear + sum(layout.cones)
    if layout.matrices:
        packing = sparse.block_diag([sparse.identity(plain), *map(_triangle, layout.matrices)])
        forms = packing @ forms
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = _TOLERANCE
    quadratic = sparse.csc_array((len(cost),) * 2 if curvature is None else sparse.diags_array(curvature))
    rows, bounds = sparse.csc_array(-forms[:, :-1]), forms[:, -1]
    found = clarabel.DefaultSolver(quadratic, cost, rows, bounds, cones, settings).solve()
    point, dual = np.nan_to_num(found.x), np.nan_to_num(found.z)
    return FloatOptimum(
        "Infeasible" not in str(found.status), point, packing.T @ dual if layout.matrices else dual
    )


def _triangle(n: int) -> Floats:
    """The isometry from symmetric matrices to Clarabel's columns of the upper triangle."""
    places = [(i, j) for j in range(n) for i in range(j + 1)]
    packing = np.zeros((len(places), n, n))
    for row, (i, j) in enumerate(places):
        packing[row, i, j] = packing[row, j, i] = 1 if i == j else 0.5**0.5
    return packing.reshape(len(places), -1)
