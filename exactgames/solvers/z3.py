"""Z3 on the real numbers, in a process of its own because it can overrun its time-out."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Literal, NamedTuple

from flint import fmpq, fmpq_mpoly

from exactgames.checker.reading import number
from exactgames.exact.polynomials import And, Atom, Condition, atoms, monomial_of
from exactgames.exact.vectors import Vector
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.solvers.turns import waiting

_MEMORY_MEGABYTES = 700  # past this Z3 gives up, well before a small machine would swap
# A question with more factors in its monomials takes seconds to write out, and Z3 would not answer it.
_MOST_FACTORS = 2_000_000


class Z3Result(NamedTuple):
    """With "sat", `point` has a value for each variable: exact if rational, else right to `digits` decimals."""

    status: Literal["sat", "unsat", "unknown"]
    point: Vector = ()


def satisfy(condition: Condition, deadline: Deadline, digits: int = 80) -> Z3Result:
    """Whether some real point meets the condition. The answer is exact, but comes without a certificate."""
    with asking(condition, deadline, digits) as wait:
        return wait(math.inf) or Z3Result("unknown")


@contextmanager
def asking(
    condition: Condition, deadline: Deadline, digits: int = 80
) -> Iterator[Callable[[float], Z3Result | None]]:
    """Start Z3, and give a function that waits some seconds for its answer. Leaving the block stops it."""
    from exactgames.limits.workers import borrowed

    if _is_too_long(condition):
        yield lambda _: Z3Result("unknown")
        return
    variables = max((atom.polynomial.context().nvars() for atom in atoms(condition)), default=0)
    declarations = "".join(f"(declare-const v{i} Real)" for i in range(variables))
    question = partial(_solve, f"{declarations}(assert {_condition(condition)})", variables, digits)

    def wait(seconds: float) -> Z3Result | None:
        try:
            with waiting():
                return worker.result(deadline.within(seconds))  # type: ignore[no-any-return]
        except OutOfTime:
            return None if deadline.remaining else Z3Result("unknown")
        except Exception as error:
            warnings.warn(f"Z3 could not be run, so less can be decided: {error}", RuntimeWarning, 2)
            return Z3Result("unknown")

    with borrowed() as worker:
        worker.begin(question)
        yield wait


def _solve(script: str, variables: int, digits: int) -> Z3Result:
    import z3

    z3.set_param("memory_max_size", _MEMORY_MEGABYTES)
    # A context of its own, since what Z3 tries first depends on the terms that it has seen.
    context = z3.Context()
    solver = z3.SolverFor("QF_NRA", ctx=context)
    try:
        solver.from_string(script)
        status = solver.check()
    except z3.Z3Exception:  # out of memory
        return Z3Result("unknown")
    if status != z3.sat:
        return Z3Result("unsat" if status == z3.unsat else "unknown")
    values = (solver.model().eval(z3.Real(f"v{i}", context), model_completion=True) for i in range(variables))
    rationals = (value.approx(digits) if z3.is_algebraic_value(value) else value for value in values)
    return Z3Result("sat", tuple(Fraction(number(value.as_string())) for value in rationals))


def _is_too_long(condition: Condition) -> bool:
    sizes = (1 + len(atom.polynomial) * int(atom.polynomial.total_degree()) for atom in atoms(condition))
    return any(size > _MOST_FACTORS for size in accumulate(sizes))


def _condition(condition: Condition) -> str:
    if isinstance(condition, Atom):
        return f"({condition.relation} {_polynomial(condition.polynomial)} 0)"
    parts = " ".join(map(_condition, condition.parts))
    return f"(and true {parts})" if isinstance(condition, And) else f"(or false {parts})"


def _polynomial(polynomial: fmpq_mpoly) -> str:
    def term(powers: Sequence[int], weight: fmpq) -> str:
        factors = "".join(f" v{i}" for i in monomial_of(powers))
        return f"(* (/ ({'-' if weight < 0 else '+'} {abs(weight.p)}) {weight.q}){factors})"

    return f"(+ 0 {' '.join(term(powers, weight) for powers, weight in polynomial.terms())})"
