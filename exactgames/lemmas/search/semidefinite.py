"""An identity from a semidefinite program, made exact.

The program makes the least eigenvalue of all the matrices as large as it can. If that is positive, most entries are
rounded and the others solved for (Peyrl and Parrilo, Computing sum of squares decompositions with rational
coefficients, 2008). If it is 0, the matrices are restricted to the face on which they lie, and it is solved again.
"""

import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import cvxpy
import numpy as np
from scipy import sparse
from scipy.linalg import orth, qr, solve_triangular

from exactgames.exact.linear import solve
from exactgames.exact.vectors import dot
from exactgames.lemmas.search.faces import complement
from exactgames.lemmas.search.floats import Array
from exactgames.lemmas.search.linear import factored, paired, weigh
from exactgames.lemmas.search.program import (
    Block,
    BlockSquare,
    Column,
    Combination,
    Decomposition,
    Program,
)
from exactgames.limits.deadline import Deadline

# An iteration of Clarabel takes time as the sixth power of a matrix's size. Past this much work, which takes about
# a second in all, SCS is used: it is less accurate on singular matrices, but its time grows as the third power.
_MOST_INTERIOR_WORK = 50**6
_MOST_ITERATIONS = 2000  # SCS needs a few hundred where the matrices can be definite
_MOST_ENTRIES = 9000  # beyond this, rounding alone takes many seconds
_MOST_SOLVES = 14  # for all the faces of one program; a search that succeeds seldom needs more
_EXACT_IN_FLOATS = 2**50
# With the traces adding up to 1: what counts as 0 for the solver, and the largest eigenvalue that may stand for 0.
_ACCURACY = 1e-10
_INFEASIBLE = 1e-6
_MAY_BE_ZERO = 1e-4
_LEAST_GAP = 8  # the ratio of two neighbouring eigenvalues at which the smaller may be the last 0
# Denominators to round to. The first have many divisors, which gives small fractions.
_GRIDS = (1, 2, 4, 12, 60, 240, *(10**k for k in range(3, 15)))
_MOST_ENTRIES_TO_SHORTEN = 700  # a longer identity is unreadable either way
# Solving again makes the equations dense. It magnifies eigenvalues down to the second number.
_MOST_ENTRIES_TO_REFINE = 450
_MAGNIFIED_FROM = 1e-8


class GramFace(NamedTuple):
    """A block, restricted to the combinations of its basis in the rows of `span`.

    `products` has a column for each ordered pair of them, and a row for each monomial.
    """

    block: Block
    span: Array
    products: Any

    def restricted(self, rows: list[list[int]]) -> "GramFace":
        change = sparse.csr_array(np.array(rows, dtype=float).T)
        return GramFace(self.block, np.array(rows) @ self.span, self.products @ sparse.kron(change, change))


def solve_exactly(program: Program, deadline: Deadline) -> Decomposition | None:
    # Products with a repeated factor add nothing to the cone, and would only make the program degenerate.
    blocks = [b for b in program.blocks if b.closes or len(set(b.factors)) == len(b.factors)]
    sizes = [len(block.basis) for block in blocks]
    if sum(n * n // 2 + 1 for n in sizes) > _MOST_ENTRIES:
        return None
    groups = [[program.entry(b, i, j) for i in range(n) for j in range(n)] for b, n in zip(blocks, sizes)]
    columns = [column for group in (*groups, program.free) for column in group]
    if any(abs(c.numerator) > _EXACT_IN_FLOATS for column in columns for c in column.values()):
        return None
    row_of = {m: row for row, m in enumerate({m for column in columns for m in column})}
    faces = [
        GramFace(b, np.eye(n, dtype=int), _matrix(group, row_of))
        for b, n, group in zip(blocks, sizes, groups)
    ]
    free, solves = _matrix(program.free, row_of), iter(range(_MOST_SOLVES))

    def on(faces: list[GramFace]) -> Decomposition | None:
        problem = _Problem(faces, free)
        for solve_it in (problem.solve, problem.solve_again):
            deadline.check()
            if next(solves, None) is None or not solve_it(deadline):
                return None
            if problem.least > _ACCURACY and (solution := problem.rounded()):
                return _shortened(program, faces, solution, deadline)
            if solution := next(filter(None, map(on, problem.smaller_faces())), None):
                return solution
        return None

    return on(faces)


def _matrix(columns: Sequence[Column], row_of: dict[int, int]) -> Any:
    entries = np.array([float(c) for column in columns for c in column.values()])
    rows = np.array([row_of[m] for column in columns for m in column], dtype=int)
    starts = np.array(list(accumulate(map(len, columns), initial=0)))
    return sparse.csc_array((entries, rows, starts), shape=(len(row_of), len(columns)))


def _positions(size: int) -> Array:
    """For each entry of a symmetric matrix, its place in the upper triangle."""
    places = np.zeros((size, size), dtype=int)
    places[np.triu_indices(size)] = range(size * (size + 1) // 2)
    return np.maximum(places, places.T)


class _Problem:
    """The unknowns are the upper triangles and the free weights, each divided by its `scales`."""

    def __init__(self, faces: list[GramFace], free: Any) -> None:
        self.faces = faces
        parts, scales, self.places = [], [], []
        start = 0
        for face in faces:
            places = _positions(len(face.span))
            count = int(places.max()) + 1
            spread = sparse.csr_array((np.ones(places.size), places.ravel(), np.arange(places.size + 1)))
            parts.append(face.products @ spread)
            scales += [1 / max(1.0, np.abs(face.products.data).max(initial=0))] * count
            self.places.append(places + start)
            start += count
        self.matrix = sparse.hstack([*parts, free], format="csr")
        self.matrix.eliminate_zeros()
        self.matrix = self.matrix[np.diff(self.matrix.indptr) > 0]
        self.scales = np.array(scales + [1.0] * free.shape[1])
        self.bounded = start
        scaled = self.matrix @ sparse.diags_array(self.scales)
        sizes = abs(scaled).max(axis=1).toarray().ravel() if scaled.shape[0] else np.ones(0)
        self.scaled = sparse.diags_array(1 / sizes) @ scaled
        self.targets = [
            i
            for face, places in zip(faces, self.places)
            if face.block.closes or face.block.has_goal
            for i in places.diagonal()
        ]
        self.least, self.point, self.solved = 0.0, np.zeros(len(self.scales)), np.zeros(len(self.scales))
        self.bases = [np.eye(len(places)) for places in self.places]  # in which `solved` is the point

    def solve(self, deadline: Deadline) -> bool:
        """Whether there seems to be an identity that involves the goal."""
        return self._solve(self.scaled, deadline)

    def solve_again(self, deadline: Deadline) -> bool:
        """In bases in which the last solution is nearly the identity, which tells small eigenvalues from 0."""
        if len(self.scales) > _MOST_ENTRIES_TO_REFINE:
            return False
        change = np.eye(len(self.scales))
        for k, places in enumerate(self.places):
            values, vectors = np.linalg.eigh(self.point[places])
            self.bases[k] = basis = vectors * np.sqrt(np.maximum(values, 0) + _MAGNIFIED_FROM)
            upper = np.triu_indices(len(places))
            spread = places.reshape(-1, 1) == places[upper]
            block = np.kron(basis, basis)[upper[0] * len(places) + upper[1]] @ spread
            change[np.ix_(places[upper], places[upper])] = block
        rows = orth(orth(self.scaled.toarray().T).T.dot(change).T, rcond=1e-15).T
        is_feasible = self._solve(rows, deadline)
        self.point = change @ self.solved
        return is_feasible

    def _solve(self, equations: Any, deadline: Deadline) -> bool:
        if not self.targets:
            return False
        x, least = cvxpy.Variable(len(self.scales)), cvxpy.Variable()
        diagonal = np.concatenate([places.diagonal() for places in self.places])
        constraints = [cvxpy.sum(x[diagonal]) == 1, x[diagonal] >= least]
        if equations.shape[0]:
            constraints.append(equations @ x == 0)
        for places in self.places:
            if len(places) > 1:
                matrix = cvxpy.reshape(x[places.ravel()], places.shape, order="F")
                constraints.append(matrix - least * np.eye(len(places)) >> 0)
        problem = cvxpy.Problem(cvxpy.Maximize(least), constraints)
        tolerances = dict.fromkeys(("tol_gap_abs", "tol_gap_rel", "tol_feas"), _ACCURACY / 10)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # an inaccurate solution may still round well
            try:
                if sum(len(places) ** 6 for places in self.places) > _MOST_INTERIOR_WORK:
                    seconds = deadline.timeout or 0  # to SCS, 0 is no limit
                    problem.solve(
                        cvxpy.SCS, time_limit_secs=seconds, eps=10 * _ACCURACY, max_iters=_MOST_ITERATIONS
                    )
                else:
                    problem.solve(
                        cvxpy.CLARABEL, time_limit=deadline.remaining, accept_unknown=True, **tolerances
                    )
            except cvxpy.SolverError:
                return False
        if x.value is None or not np.isfinite(x.value).all():
            return False
        self.least, self.point, self.solved = float(least.value), x.value, x.value
        return bool(self.least > -_INFEASIBLE and self.point[self.targets].max() > _INFEASIBLE)

    def smaller_faces(self) -> Iterator[list[GramFace]]:
        """One proposal for each wide gap among the small eigenvalues, the widest first."""
        spectra = [np.linalg.eigh(self.solved[places]) for places in self.places]
        floor = max(_ACCURACY, abs(self.least))
        ordered = np.sort(np.maximum(np.concatenate([values for values, _ in spectra]), floor))
        gaps = [(b / a, a) for a, b in pairwise(ordered) if a < _MAY_BE_ZERO and b > _LEAST_GAP * a]
        without_irrational = []
        for _, zero in sorted(gaps, reverse=True)[:2]:
            faces, rational = [], []
            for face, basis, (values, vectors) in zip(self.faces, self.bases, spectra):
                kernel = np.linalg.solve(basis.T, vectors[:, values <= zero])
                rows = complement(np.linalg.qr(kernel)[0].T) if kernel.size else None
                if rows != []:
                    faces.append(face if rows is None else face.restricted(rows))
                    if rows or not kernel.size:
                        rational.append(faces[-1])
            if sum(len(face.span) for face in faces) < len(ordered):
                yield faces
            # A kernel that could not be told may be so irrational that no rational vector is orthogonal to it.
            if 0 < len(rational) < len(faces):
                without_irrational.append(rational)
        yield from without_irrational[:1]

    def rounded(self) -> Decomposition | None:
        """On the coarsest grid that keeps the matrices positive semidefinite."""
        unit = max(self.targets, key=lambda i: self.point[i])
        point = self.point * self.scales / (self.point[unit] * self.scales[unit])
        # Free weights are solved for first, since any value suits them, and the goal's weight last.
        preference = np.where(np.arange(len(point)) < self.bounded, 1.0, 100.0)
        preference[unit] = 1e-3
        scales = self.scales * preference
        triangle, order = qr(self.scaled.toarray() * preference, mode="r", pivoting=True)
        rank = int((np.abs(triangle.diagonal()) > 1e-9).sum())
        solved, kept = order[:rank], order[rank:]
        for grid in _GRIDS:
            trial = np.round(point * grid) / grid
            right = -triangle[:rank, rank:] @ (trial[kept] / scales[kept])
            trial[solved] = solve_triangular(triangle[:rank, :rank], right) * scales[solved]
            matrices = (trial[places] for places in self.places)
            if all(np.linalg.eigvalsh(m)[0] >= -1e-13 * np.abs(m).max() for m in matrices):
                numerators = {int(k): round(point[k] * grid) for k in kept}
                if solution := self._completed(numerators, grid, solved):
                    return solution
        return None

    def _completed(self, numerators: dict[int, int], grid: int, solved: Array) -> Decomposition | None:
        rows = self.matrix.tocsr()
        right = [
            -dot(map(_exact, rows.data[a:b]), (numerators.get(k, 0) for k in rows.indices[a:b]))
            for a, b in pairwise(rows.indptr)
        ]
        left = [list(map(_exact, row)) for row in rows[:, solved].toarray().tolist()]
        if (values := solve(left, right) if left else ()) is None:
            return None
        entries: dict[int, int | Fraction] = {**numerators, **dict(zip(map(int, solved), values))}
        faces = [(face.block, face.span.tolist()) for face in self.faces]
        found = factored(faces, [Fraction(entries[k]) / grid for k in range(len(entries))])
        return found if found and any(s.block.closes or s.block.has_goal for _, s in found.squares) else None


def _exact(entry: float) -> Any:
    """Entries are integers, unless an equation has fractions."""
    return int(entry) if entry.is_integer() else Fraction(entry).limit_denominator(10**9)


def _shortened(
    program: Program, faces: list[GramFace], solution: Decomposition, deadline: Deadline
) -> Decomposition:
    """Choose among the squares that were found, and the simple ones that lie on the same faces."""
    if sum(len(face.span) ** 2 for face in faces) > _MOST_ENTRIES_TO_SHORTEN:
        return solution
    squares = [square for _, square in solution.squares]
    for face in faces:
        rows: list[Combination] = [{i: c for i, c in enumerate(row) if c} for row in face.span.tolist()]
        squares += [BlockSquare(face.block, combination) for combination in (*rows, *paired(rows))]
    other = weigh(program, squares, deadline)
    if other is None or not any(square.block.closes for _, square in other.squares):
        return solution  # which yields the most equations
    return min(other, solution, key=_size)


def _size(solution: Decomposition) -> int:
    numbers = [c for weight, square in solution.squares for c in (weight, *square.combination.values())]
    return sum(8 + c.numerator.bit_length() + c.denominator.bit_length() for c in numbers)
