"""Z3 on the real numbers, in a process of its own because it can overrun its time-out."""

import json
import math
import subprocess
import sys
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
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
    variables = max((atom.polynomial.context().nvars() for atom in atoms(condition)), default=0)
    declarations = "".join(f"(declare-const v{i} Real)" for i in range(variables))
    seconds = None if math.isinf(deadline.end) else deadline.remaining
    question = [f"{declarations}(assert {_condition(condition)})", variables, digits, seconds]
    try:
        # -P keeps this folder, which has a numbers.py, off the worker's import path.
        reply = subprocess.run(
            [sys.executable, "-P", _WORKER],
            input=json.dumps(question),
            capture_output=True,
            text=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        return Answer("unknown")
    if reply.returncode:
        return Answer("unknown")
    status, values = json.loads(reply.stdout)
    return Answer(status, tuple(Fraction(number(value)) for value in values))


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
