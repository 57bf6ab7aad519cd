"""The shape of an identity Σ (product of inequalities)·(sum of squares) + Σ (polynomial)·(equation) = 0.

Each product gets a basis of monomials, or of monomials times vectors, and an unknown positive semidefinite matrix
on it (Parrilo, Semidefinite programming relaxations for semialgebraic problems, 2003). The bases are kept small
in three ways: by the scalings and changes of sign that leave every fact as it is, by the degree in each variable,
and by dropping a monomial whose square nothing could cancel (Löfberg, Pre- and post-processing sum-of-squares
programs in practice, 2009).

A monomial is one integer, with a field of bits for each variable, so that multiplying is adding.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from operator import xor
from typing import NamedTuple

from flint import fmpq_mpoly

from exactgames.exact.linear import from_flint, null_space, to_flint
from exactgames.exact.vectors import Rational, dot, primitive
from exactgames.lemmas.search.system import Summand, System
from exactgames.lemmas.search.trees import Json, whole

Column = dict[int, Rational]
Element = tuple[int, int | None]  # a monomial, and the vector atom that it multiplies
Combination = dict[int, Rational]  # of the elements of a basis, by position

_BITS = 12  # holds twice the checker's largest degree, and a spare bit for comparing
_GRADE_BITS = 40  # for each scaling
# Past these sizes a program takes more than a few seconds to build or to solve.
_MOST_MONOMIALS = 6000
_MOST_PAIRS = 150_000


class ProgramTooLarge(Exception):
    """The program is not worth building."""


class Level(NamedTuple):
    """The degree of the identity, and whether the goal may be multiplied by more than a constant.

    With `is_capped`, the degree in each variable is no higher than in the goal or some fact.
    """

    degree: int
    has_multiplier: bool = False
    is_capped: bool = False
    most_products: int = 0


class Monomial(NamedTuple):
    """`grade` says how it changes under the scalings, and `parity` under the changes of sign."""

    packed: int = 0
    degree: int = 0
    grade: int = 0
    parity: int = 0

    def times(self, other: "Monomial") -> "Monomial":
        return Monomial(self[0] + other[0], self[1] + other[1], self[2] + other[2], self[3] ^ other[3])


@dataclass(frozen=True)
class Block:
    """`polynomial` is `scale` times the product of the inequalities at the positions `factors`.

    It `closes` if a positive weight on it is a contradiction.
    """

    factors: tuple[int, ...]
    polynomial: Column
    scale: Fraction
    basis: Sequence[Element]
    kind: str = "dot"
    closes: bool = False

    @property
    def has_goal(self) -> bool:
        return 0 in self.factors


class BlockSquare(NamedTuple):
    block: Block
    combination: Combination


class Decomposition(NamedTuple):
    """Positive weights on squares, and a weight for each of the program's `free` columns."""

    squares: list[tuple[Fraction, BlockSquare]]
    free: Sequence[Fraction]


class Shapes:
    """What the programs of one system share: its monomials, their degrees and their symmetries."""

    def __init__(self, system: System) -> None:
        self.system = system
        atoms = system.context.atoms
        self._weights = [
            2 if i < len(atoms) and atoms[i].kind in system.groups else 1 for i in range(system.size)
        ]
        self.guard = sum(1 << (_BITS * (i + 1) - 1) for i in range(system.size))
        self.inner = {key: self.column(polynomial) for key, polynomial in system.inner.items()}
        self._find_symmetries()
        self.inequalities = [self.extent(inequality.polynomial) for inequality in system.inequalities]
        self.equations = [self.extent(equation.polynomial) for equation in system.equations]

    def _find_symmetries(self) -> None:
        """They act on numbers and vectors, and through the vectors on inner products."""
        system, size = self.system, self.system.size
        pairs = {i: atom.indices for i, atom in enumerate(system.context.atoms) if atom.kind in system.groups}

        def exponents(polynomial: fmpq_mpoly) -> Iterator[list[int]]:
            for monomial in polynomial.monoms():
                row = list(map(int, monomial))
                for i, (u, v) in pairs.items():
                    row[u] += row[i]
                    row[v] += row[i]
                    row[i] = 0
                yield row

        equations = [*system.equations, *(equation for _, equation in system.solved)]
        even = [list(exponents(inequality.polynomial)) for inequality in system.inequalities]
        rows = even + [list(exponents(equation.polynomial)) for equation in equations]
        gaps = {tuple(a - b for a, b in zip(row, group[0])) for group in rows for row in group}
        scalings = null_space(list(gaps), size)
        span: list[int] = []
        for row in (*gaps, *(group[0] for group in even if group)):
            if mask := _modulo(sum((entry & 1) << i for i, entry in enumerate(row)), span):
                span.append(mask)
        grades = [
            sum(scaling[i] << (_GRADE_BITS * k) for k, scaling in enumerate(scalings)) for i in range(size)
        ]
        self.units = [Monomial(1 << (_BITS * i), 1, grades[i], _modulo(1 << i, span)) for i in range(size)]
        for i, (u, v) in pairs.items():
            self.units[i] = self.units[u].times(self.units[v])._replace(packed=1 << (_BITS * i))

    def pack(self, exponents: Sequence[int]) -> int:
        return sum(int(count) << (_BITS * i) for i, count in enumerate(exponents) if count > 0)

    def unpack(self, packed: int) -> tuple[int, ...]:
        return tuple((packed >> (_BITS * i)) % (1 << _BITS) for i in range(self.system.size))

    def column(self, polynomial: fmpq_mpoly) -> Column:
        return {self.pack(exponents): whole(from_flint(c)) for exponents, c in polynomial.terms()}

    def extent(self, polynomial: fmpq_mpoly) -> Monomial:
        """The degrees in each variable, the degree, and the grade and parity that all its terms share."""
        rows = [list(map(int, monomial)) for monomial in polynomial.monoms()] or [[0]]
        parity = reduce(xor, (unit.parity for unit, count in zip(self.units, rows[0]) if count % 2), 0)
        grade = dot(rows[0], (unit.grade for unit in self.units))
        return Monomial(
            self.pack(polynomial.degrees()), max(dot(row, self._weights) for row in rows), grade, parity
        )

    def divides(self, packed: int, other: int) -> bool:
        return (other + self.guard - packed) & self.guard == self.guard


def _modulo(mask: int, span: list[int]) -> int:
    """The least member of its class modulo the span, over the field with two elements."""
    for member in span:
        mask = min(mask, mask ^ member)
    return mask


class Program:
    """The `blocks` and the `free` columns, one for each monomial by which an equation may be multiplied."""

    def __init__(self, shapes: Shapes, level: Level) -> None:
        self.shapes, self.level, system = shapes, level, shapes.system
        extents = [shapes.unpack(extent.packed) for extent in (*shapes.inequalities, *shapes.equations)]
        self._cap = shapes.pack(
            [max(degrees) if level.is_capped else level.degree for degrees in zip(*extents)]
        )
        self._monomials = [[Monomial()]]
        products = self._products()
        self._is_graded = not system.inequalities[0].polynomial.is_zero()
        self._grades = {shapes.inequalities[0].grade}
        for factors, extent in products:
            if level.has_multiplier and 0 in factors:
                self._grades |= {extent.grade + 2 * m.grade for m, _, _ in self._elements(extent)}
        self.blocks = [block for factors, extent in products for block in self._blocks(factors, extent)]
        if (
            sum(len(block.basis) ** 2 // 2 * len(block.polynomial) for block in self.blocks)
            > 10 * _MOST_PAIRS
        ):
            raise ProgramTooLarge
        self._multiples = [
            (k, m.packed)
            for k, extent in enumerate(shapes.equations)
            for m in self._up_to(level.degree - extent.degree)
            if shapes.divides((both := m.times(extent)).packed, self._cap)
            and not both.parity
            and self._fits(both.grade)
        ]
        equations = [shapes.column(equation.polynomial) for equation in system.equations]
        self.free = [{m + shift: c for m, c in equations[k].items()} for k, shift in self._multiples]
        while self._prune():
            pass
        if sum(len(block.basis) ** 2 // 2 for block in self.blocks) > _MOST_PAIRS:
            raise ProgramTooLarge

    def _fits(self, grade: int) -> bool:
        return not self._is_graded or grade in self._grades

    def _up_to(self, degree: int) -> list[Monomial]:
        layers, shapes = self._monomials, self.shapes
        units = [shapes.units[i] for i in shapes.system.variables]
        while len(layers) <= degree:
            layer = {
                m.times(unit) for unit in units if unit.degree <= len(layers) for m in layers[-unit.degree]
            }
            layers.append(sorted(m for m in layer if shapes.divides(m.packed, self._cap)))
            if sum(map(len, layers)) > _MOST_MONOMIALS:
                raise ProgramTooLarge
        return [m for layer in layers[: max(0, degree + 1)] for m in layer]

    def _products(self) -> list[tuple[tuple[int, ...], Monomial]]:
        """Products of more and more inequalities, as long as all of that many factors fit in."""
        extents, first = self.shapes.inequalities, 0 if self.level.has_multiplier else 1
        found: list[tuple[tuple[int, ...], Monomial]] = [((), Monomial())]
        layer = list(found)
        for count in range(1, max(self.level.degree, 1) + 1):
            layer = [
                ((*factors, k), both)
                for factors, extent in layer
                for k in range(factors[-1] if factors else first, len(extents))
                if (extents[k].degree or not factors)
                and (both := extent.times(extents[k])).degree <= self.level.degree
                and self.shapes.divides(both.packed, self._cap)
            ]
            if count > 1 and len(found) + len(layer) > self.level.most_products:
                break
            found += layer
        return found if self.level.has_multiplier else [((0,), extents[0]), *found]

    def _elements(self, extent: Monomial) -> Iterator[tuple[Monomial, int | None, str]]:
        """What may be squared beside a product. The monomial includes the vector's grade and parity."""
        shapes, room = self.shapes, (self.level.degree - extent.degree) // 2
        atoms = shapes.system.context.atoms
        for m in self._up_to(room):
            if shapes.divides(extent.packed + 2 * m.packed, self._cap):
                yield m, None, "dot"
                for kind, group in shapes.system.groups.items() if m.degree < room else ():
                    if kind == "dot" or not any(
                        k and a.is_random for k, a in zip(shapes.unpack(m.packed), atoms)
                    ):
                        yield from ((m.times(shapes.units[v]._replace(packed=0)), v, kind) for v in group)

    def _blocks(self, factors: tuple[int, ...], extent: Monomial) -> Iterator[Block]:
        system = self.shapes.system
        is_strict = not any(system.inequalities[k].nonnegative for k in factors)
        classes: dict[tuple[object, ...], list[Element]] = {}
        # A repeated factor is part of a square. It only adds a term that is strictly positive, or easy to read.
        if (self.level.has_multiplier or factors != (0,)) and len(set(factors)) == len(factors):
            for m, vector, kind in self._elements(extent):
                if self._fits(extent.grade + 2 * m.grade):
                    classes.setdefault((kind, vector is None, m.grade, m.parity), []).append(
                        (m.packed, vector)
                    )
        alone = [(0, None)]
        is_goal_strict = bool(system.inequalities[0].nonnegative)
        closes = is_strict and (0 in factors or is_goal_strict)
        if self._fits(extent.grade) and alone not in classes.values() and (closes or not classes):
            classes["dot",] = list(alone)
        if not classes:
            return
        product = reduce(fmpq_mpoly.__mul__, (system.inequalities[k].polynomial for k in factors), system.one)
        exact = self.shapes.column(product)
        column: Column = dict(zip(exact, primitive(list(exact.values())))) if exact else {}
        scale = next((Fraction(column[m]) / c for m, c in exact.items()), Fraction(1))
        for key, basis in classes.items():
            yield Block(factors, column, scale, basis, str(key[0]), closes and basis == alone)

    def entry(self, block: Block, i: int, j: int) -> Column:
        """The block's polynomial times the product of two elements of its basis."""
        (a, u), (b, v) = block.basis[i], block.basis[j]
        if u is None or v is None:
            return {a + b + m: c for m, c in block.polynomial.items()}
        column: Column = {}
        for n, d in self.shapes.inner[block.kind, u, v].items():
            for m, c in block.polynomial.items():
                column[a + b + m + n] = column.get(a + b + m + n, 0) + c * d
        return {m: c for m, c in column.items() if c}

    def expanded(self, square: BlockSquare) -> Column:
        column: Column = {}
        for i, a in square.combination.items():
            for j, b in square.combination.items():
                for m, c in self.entry(square.block, i, j).items() if i <= j else ():
                    column[m] = column.get(m, 0) + (a * b * c if i == j else 2 * a * b * c)
        return {m: c for m, c in column.items() if c}

    def _prune(self) -> bool:
        """Drop what stands in a monomial that nothing else could cancel. True if anything was dropped."""
        either_sign: set[int] = set()
        diagonals = [[self.entry(block, i, i) for i in range(len(block.basis))] for block in self.blocks]
        for block in self.blocks:
            if block.basis[0][1] is None:
                sums = {a + b for i, (a, _) in enumerate(block.basis) for b, _ in block.basis[:i]}
                either_sign.update(s + m for s in sums for m in block.polynomial)
            else:
                either_sign.update(
                    m for i in range(len(block.basis)) for j in range(i) for m in self.entry(block, i, j)
                )
        signed = {(m, c > 0) for diagonal in diagonals for column in diagonal for m, c in column.items()}
        uses = Counter(m for column in self.free for m in column)
        is_kept = [
            all(
                uses[m] > 1 or m in either_sign or (m, True) in signed or (m, False) in signed for m in column
            )
            for column in self.free
        ]
        either_sign.update(uses)
        blocks = []
        for block, diagonal in zip(self.blocks, diagonals):
            basis = [
                element
                for element, column in zip(block.basis, diagonal)
                if all(m in either_sign or (m, c < 0) in signed for m, c in column.items())
            ]
            if basis:
                blocks.append(block if len(basis) == len(block.basis) else replace(block, basis=basis))
        has_dropped = blocks != self.blocks or not all(is_kept)
        self.blocks = blocks
        self.free = [column for column, keep in zip(self.free, is_kept) if keep]
        self._multiples = [multiple for multiple, keep in zip(self._multiples, is_kept) if keep]
        return has_dropped

    def step(self, solution: Decomposition) -> Json:
        system = self.shapes.system

        def monomial(packed: int, c: Rational) -> fmpq_mpoly:
            return system.flint.from_dict({self.shapes.unpack(packed): to_flint(c)})

        summands = []
        for weight, (block, combination) in sorted(solution.squares, key=lambda s: not s[1].block.has_goal):
            parts: dict[int | None, fmpq_mpoly] = {}
            for i, c in combination.items():
                packed, vector = block.basis[i]
                parts[vector] = parts.get(vector, 0) + monomial(packed, c)
            factors = [system.inequalities[k] for k in block.factors]
            summands.append(Summand(weight * block.scale, factors, parts, block.kind))
        multipliers = [system.one * 0 for _ in system.equations]
        for (k, packed), c in zip(self._multiples, solution.free):
            multipliers[k] += monomial(packed, c)
        return system.step(summands, multipliers)
