"""Z3 on the real numbers, in a process of its own because it can overrun its time-out."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from typing import Literal, NamedTuple

from flint import fmpq_mpoly

from exactgames.checker.reading import number
from exactgames.exact.deadline import Deadline
from exactgames.exact.logic import And, Atom, Condition, atoms
from exactgames.exact.numbers import Vector

_WORKER = Path(__file__).with_name("solver_process.py")


class Answer(NamedTuple):
    """With "sat", `point` has a value for each variable: exact if rational, else right to `digits` decimals."""

    status: Literal["sat", "unsat", "unknown"]
    point: Vector = ()


def satisfy(condition: Condition, deadline: Deadline, digits: int = 80) -> Answer:
    """Whether some real point meets the condition. The answer is exact, but comes without a certificate."""
    with asking(condition, deadline, digits) as wait:
        return wait(math.inf) or Answer("unknown")


@contextmanager
def asking(
    condition: Condition, deadline: Deadline, digits: int = 80
) -> Iterator[Callable[[float], Answer | None]]:
    """Start Z3, and give a function that waits some seconds for its answer. Leaving the block stops it."""
    variables = max((atom.polynomial.context().nvars() for atom in atoms(condition)), default=0)
    declarations = "".join(f"(declare-const v{i} Real)" for i in range(variables))
    limit = None if math.isinf(deadline.end) else deadline.remaining
    with TemporaryFile("w+") as question:
        json.dump([f"{declarations}(assert {_condition(condition)})", variables, digits, limit], question)
        question.seek(0)
        # -P keeps this folder, which has a numbers.py, off the worker's import path.
        process = Popen([sys.executable, "-P", _WORKER], stdin=question, stdout=PIPE, stderr=DEVNULL)

    def wait(seconds: float) -> Answer | None:
        patience = min(seconds, deadline.remaining)
        try:
            reply, _ = process.communicate(timeout=None if math.isinf(patience) else patience)
        except TimeoutExpired:
            return None if deadline.remaining else Answer("unknown")
        status, values = json.loads(reply if process.returncode == 0 else '["unknown", []]')
        return Answer(status, tuple(Fraction(number(value)) for value in values))

    with process:
        try:
            yield wait
        finally:
            process.kill()


def _condition(condition: Condition) -> str:
    if isinstance(condition, Atom):
        return f"({condition.relation} {_polynomial(condition.polynomial)} 0)"
    parts = " ".join(map(_condition, condition.parts))
    return f"(and true {parts})" if isinstance(condition, And) else f"(or false {parts})"


def _polynomial(polynomial: fmpq_mpoly) -> str:
    def factors(exponents: Sequence[int]) -> str:
        return "".join(f" v{i}" * int(power) for i, power in enumerate(exponents))

    terms = (
        f"(* (/ ({'-' if c < 0 else '+'} {abs(c.p)}) {c.q}){factors(exponents)})"
        for exponents, c in polynomial.terms()
    )
    return f"(+ 0 {' '.join(terms)})"
