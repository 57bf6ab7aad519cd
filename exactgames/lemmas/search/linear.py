"""Identities that need no semidefinite program.

If the squares are chosen beforehand, their weights solve a linear program. The choice is the elements of each basis,
their sums and differences (Ahmadi and Majumdar, DSOS and SDSOS optimization, 2019), and the expressions that the user
wrote. If the linear equations leave no freedom at all, the one matrix that meets them is factored exactly.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, combinations

import highspy
from flint import fmpq

from exactgames.exact.linear import from_flint, null_space, solve, to_flint
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.program import (
    Block,
    BlockSquare,
    Column,
    Combination,
    Decomposition,
    Element,
    Program,
)
from exactgames.limits.deadline import Deadline

# Above these sizes, building the program takes longer than a semidefinite one.
_MOST_PAIRED = 2500
_MOST_FORCED_ENTRIES = 400
_NEGLIGIBLE = 1e-11


def usual_squares(
    program: Program, written: Sequence[dict[Element, Rational]], *, with_pairs: bool = True
) -> list[BlockSquare]:
    """`written` are expressions of the lemma. Each is offered times any monomial with which it fits a basis."""
    squares = []
    has_pairs = with_pairs and sum(len(block.basis) ** 2 for block in program.blocks) <= _MOST_PAIRED
    for block in program.blocks:
        units: list[Combination] = [{i: 1} for i in range(len(block.basis))]
        squares += [BlockSquare(block, c) for c in (*units, *(paired(units) if has_pairs else ()))]
        position = {element: i for i, element in enumerate(block.basis)}
        for expression in written if len(block.basis) > 1 else ():
            first, vector = next(iter(expression))
            for shift in {m - first for m, v in block.basis if v == vector}:
                if all((m + shift, v) in position for m, v in expression):
                    squares.append(
                        BlockSquare(block, {position[m + shift, v]: c for (m, v), c in expression.items()})
                    )
    return squares


def paired(members: Sequence[Combination]) -> Iterator[Combination]:
    for u, v in combinations(members, 2):
        for sign in (1, -1):
            yield {i: c for i in sorted({*u, *v}) if (c := u.get(i, 0) + sign * v.get(i, 0))}


def weigh(program: Program, squares: Sequence[BlockSquare], deadline: Deadline) -> Decomposition | None:
    """Weights for few and short squares. A contradiction is preferred to an identity that only yields equations."""
    columns = [program.expanded(square) for square in squares] + program.free
    costs = [_length(square) for square in squares]
    closing = [square.block.closes for square in squares]
    with_goal = [square.block.has_goal and bool(column) for square, column in zip(squares, columns)]
    for is_target in (closing, with_goal) if closing != with_goal else (closing,):
        support = _support(columns, costs, is_target, deadline) if any(is_target) else []
        if not any(k < len(squares) and is_target[k] for k in support):
            continue
        normal = [int(k < len(squares) and is_target[k]) for k in support]
        # A constant that is below the solver's tolerance may be all that is missing.
        support += [k for k, column in enumerate(columns) if column.keys() == {0} and k not in support]
        normal += [0] * (len(support) - len(normal))
        rows = _rows([columns[k] for k in support])
        weights = dict(zip(support, solve([*rows, normal], [0] * len(rows) + [1]) or ()))
        if weights and all(weight >= 0 for k, weight in weights.items() if k < len(squares)):
            free = [weights.get(k, Fraction(0)) for k in range(len(squares), len(columns))]
            return Decomposition(
                [(w, squares[k]) for k, w in weights.items() if w and k < len(squares)], free
            )
    return None


def _length(square: BlockSquare) -> float:
    """About how much there is to read."""
    digits = sum(c.numerator.bit_length() + c.denominator.bit_length() for c in square.combination.values())
    return 4 + len(square.block.factors) + digits / 8


def _rows(columns: Sequence[Column]) -> list[list[Rational]]:
    return [[column.get(m, 0) for column in columns] for m in {m for column in columns for m in column}]


def _support(
    columns: list[Column], costs: list[float], is_target: list[bool], deadline: Deadline
) -> list[int]:
    """The columns that HiGHS uses to add up to 0 with weight 1 on the targets. Those past `costs` are free."""
    row_of = {m: row for row, m in enumerate({m for column in columns for m in column}, 1)}
    entries = []
    for k, column in enumerate(columns):
        size = max((max(c, -c) for c in column.values()), default=1)
        entries.append([(row_of[m], float(c / size)) for m, c in column.items()])
        if k < len(costs) and is_target[k]:
            entries[-1].append((0, 1.0))
    model, free = highspy.HighsLp(), len(columns) - len(costs)
    model.num_col_, model.num_row_ = len(columns), len(row_of) + 1
    model.col_cost_ = costs + [0.0] * free
    model.col_lower_ = [0.0] * len(costs) + [-highspy.kHighsInf] * free
    model.col_upper_ = [highspy.kHighsInf] * len(columns)
    model.row_lower_ = model.row_upper_ = [1.0] + [0.0] * len(row_of)
    model.a_matrix_.start_ = list(accumulate(map(len, entries), initial=0))
    model.a_matrix_.index_ = [row for column in entries for row, _ in column]
    model.a_matrix_.value_ = [entry for column in entries for _, entry in column]
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("primal_feasibility_tolerance", 1e-9)
    solver.setOptionValue("time_limit", deadline.remaining)
    solver.passModel(model)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [k for k, weight in enumerate(solver.getSolution().col_value) if abs(weight) > _NEGLIGIBLE]


def forced(program: Program) -> Decomposition | None:
    """The identity, if there is just one up to scale: with no hypothesis, or else with all of them."""
    plain = [block for block in program.blocks if set(block.factors) <= {0}]
    for blocks in (plain, program.blocks) if len(plain) < len(program.blocks) else (plain,):
        places = [(block, i, j) for block in blocks for i, j in upper_triangle(len(block.basis))]
        if not places or len(places) + len(program.free) > _MOST_FORCED_ENTRIES:
            continue
        columns = [
            {m: c if i == j else 2 * c for m, c in program.entry(b, i, j).items()} for b, i, j in places
        ]
        lines = null_space(_rows(columns + program.free), len(columns) + len(program.free))
        for sign in (1, -1) if len(lines) == 1 else ():
            found = factored(
                [(block, None) for block in blocks], [Fraction(sign * entry) for entry in lines[0]]
            )
            if found and any(square.block.closes for _, square in found.squares):
                return found
    return None


def upper_triangle(size: int) -> list[tuple[int, int]]:
    return [(i, j) for i in range(size) for j in range(i, size)]


def factored(
    faces: Sequence[tuple[Block, Sequence[Sequence[int]] | None]], entries: Sequence[Fraction]
) -> Decomposition | None:
    """Complete the squares, or give None if a matrix is not positive semidefinite.

    `entries` are the upper triangles of the matrices, and then the free weights. Each matrix is on the given
    combinations of its block's basis or, without any, on that basis.
    """
    remaining, squares = iter(entries), []
    for block, face in faces:
        size = len(block.basis if face is None else face)
        matrix = [[fmpq(0)] * size for _ in range(size)]
        for i, j in upper_triangle(size):
            matrix[i][j] = to_flint(next(remaining))
        for i, row in enumerate(matrix):
            if row[i] < 0 or (row[i] == 0 and any(row[i:])):
                return None
            if row[i] == 0:
                continue
            unit = [entry / row[i] for entry in row]
            for j in range(i + 1, size):
                if unit[j]:
                    matrix[j][j:] = [a - unit[j] * b for a, b in zip(matrix[j][j:], row[j:])]
            if face is not None:
                unit = [sum((u * c for u, c in zip(unit, column) if c), fmpq(0)) for column in zip(*face)]
            squares.append(
                (
                    from_flint(row[i]),
                    BlockSquare(block, {k: from_flint(c) for k, c in enumerate(unit) if c}),
                )
            )
    return Decomposition(squares, list(remaining))
