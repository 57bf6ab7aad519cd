"""Section 1.3.6, unbounded payoffs and the law of large numbers.

v_m is the mean of ‖g_m‖². In the instances, stage m is pennies played for the stake u_m, so that v_m = u_m².
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import sympy
from sympy import symbols

from exactgames import Constant, Inequality, Stage, Target, Weighted, box, law
from exactgames.exact.balls import exp
from proofs_check import (
    PROVED,
    REFUTED,
    VERIFIED,
    Domain,
    Facts,
    at_most,
    beside,
    claim,
    equal,
    holds,
    identity,
    instance,
    misreading,
)
from proofs_check.plays import every_stage, in_mean, in_probability
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import late_tail
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import corners, kappa, largest_square, square

_PENNIES, _ORIGIN = on.PENNIES.arguments
_TARGETS = Domain(
    (
        instance("growing pennies", _ORIGIN),
        instance("growing pennies aimed at [−1/2, 1/2]", box("-1/2", "1/2")),
    )
)
_LAST = 12


def _stake(m: int) -> int:
    return m.bit_length()


class _Growing(Weighted):
    """Blackwell's strategy in pennies with growing stakes, judged by the plain average."""

    def __init__(self, target: Target) -> None:
        super().__init__(_PENNIES, target, _stake)

    def position(self, state: Any) -> tuple[Sequence[int], int]:
        return state[self.summed], state[0] or 1


def _past(n: int) -> Fraction:
    """Σ_{m≤n} v_m/n²."""
    return Fraction(square(map(_stake, range(1, n + 1))), n**2)


def _future(n: int) -> Any:
    """Σ_{m>n} v_m/m², when nothing is paid after the last stage."""
    return square(Fraction(_stake(m), m) for m in range(n + 1, _LAST + 1))


@claim(
    "perchet.sec-1.3.6",
    "Section 1.3.6, the mean",
    VERIFIED,
    given=["condition (2) holds at each stage"],
    on=_TARGETS,
    broken={"two": Fraction(9, 10)},
    note="The proof that the text indicates puts ‖E_g‖² inside the sum. The bound is checked with it "
    "outside.",
)
def unbounded_mean(target: Target, two: Any = 2) -> Facts:
    """The mean of d_n² is at most 2·(Σ_{m≤n} v_m + ‖E_g‖²)/n²."""
    radius = largest_square(corners(target))
    yield from in_mean(
        _Growing(target), lambda n: two * (_past(n) + radius / n**2), horizons=[1, 4, _LAST], ceiling=4
    )


@claim(
    "perchet.sec-1.3.6.z",
    "Section 1.3.6, the supermartingale",
    VERIFIED,
    given=["condition (2) holds at each stage"],
    on=_TARGETS,
    broken={"two": Fraction(9, 10)},
    case=f"nothing is paid after stage {_LAST}",
)
def unbounded_z(target: Target, two: Any = 2) -> Facts:
    """Z_n is a supermartingale, and its mean is at most 4‖E_g‖²/n + 2·(Σ_{m≤n} v_m/n² + Σ_{m>n} v_m/m²)."""
    strategy, radius = _Growing(target), largest_square(corners(target))

    def drift(at: Stage, b: int) -> tuple[Any, Any]:
        spent = at.expect(lambda then: (_stake(then.n) * then.payoff[0] - at.nearest[0]) ** 2, b)
        return at.expected_square(b), at.squared_distance + spent / (at.n + 1) ** 2

    def above_z(at: Stage) -> Any:
        """Each later ‖g − π‖² is at most 2v + 2‖E_g‖²; with the target {0} it is v."""
        return at.squared_distance + (2 * _future(at.n) + 2 * radius / at.n if radius else _future(at.n))

    def bound(n: int) -> Any:
        return 4 * radius / n + two * (_past(n) + _future(n))

    yield from every_stage(strategy, Inequality("Z does not rise in mean", drift, first=1))
    yield from in_mean(strategy, bound, above_z, horizons=[1, 4, _LAST], ceiling=_stake(_LAST) ** 2)


@claim(
    "perchet.sec-1.3.6.slln",
    "Section 1.3.6, Kolmogorov's law",
    VERIFIED,
    given=["the X_m are independent, with variances v_m"],
    broken={"share": Fraction(1, 50)},
    case=f"X_m = ±u_m at even odds up to m = {_LAST}, and 0 after that",
)
def hajek_renyi(share: Any = 1) -> Facts:
    """The average of X_1, …, X_m is at least η from its mean for some m ≥ n with probability at most
    (Σ_{m≤n} v_m/n² + Σ_{m>n} v_m/m²)/η².
    """

    def bound(n: int, eta: Fraction) -> Any:
        return share * (_past(n) + _future(n)) / eta**2

    for eta, since in ((Fraction(2), 3), (Fraction(3, 2), 8)):
        yield in_probability(_Growing(_ORIGIN), bound, eta, since, _LAST, free="uniform")


@claim(
    "perchet.sec-1.3.6.exponential",
    "Section 1.3.6, exponential decay",
    REFUTED,
    given=["the X_m are independent, and Σ v_m/m² is finite"],
    note="Let X_n = ±n with probability 1/(2n²) each, and else 0. Then v_n = 1, and by symmetry the average "
    "is at least 1 from 0 with probability at least 1/(2n²).",
)
def exponential_decay() -> Facts:
    """That probability decays exponentially in n."""
    sums = {0: Fraction(1)}
    for m in range(1, 13):
        chances = {m: Fraction(1, 2 * m**2), -m: Fraction(1, 2 * m**2), 0: 1 - Fraction(1, m**2)}
        previous, sums = sums, defaultdict(Fraction)
        for (total, p), (x, q) in product(previous.items(), chances.items()):
            sums[total + x] += p * q
        far = sum(p for total, p in sums.items() if abs(total) >= m)
        yield from beside(
            [equal(sum(q * x**2 for x, q in chances.items()), 1), at_most(chances[m], far, n=m)]
        )
    n = symbols("n", positive=True)
    exponent = sympy.limit(sympy.log(2 * n**2) / n, n, sympy.oo)
    yield holds(exponent > 0, f"the exponent of the decay is positive: it is at most {exponent}")


@exponential_decay.corrected(
    given=["the X_m are independent, and at most R from their means"], broken={"two": HALF}
)
def exponential_decay_corrected(two: Any = 2) -> Facts:
    """That probability is at most 2·exp(−nη²/(2R²)). The check is on fair signs."""
    yield late_tail(Constant(_PENNIES, _ORIGIN), lambda n, eta: 2 * exp(-n * eta**2 / two))


@claim(
    "perchet.sec-1.3.6.tight",
    "Section 1.3.6, the last display",
    PROVED,
    broken={"signs": (2, -2)},
    reading="The middle term is the mean of d², not of d, which is 1/2 at n = 3.",
)
def fair_signs(signs: Sequence[int] = (1, -1)) -> Facts:
    """For fair signs and the target {0}, the mean of d² is exactly 1/n = κ/n."""
    total = symbols("S")
    yield identity(sum((total + sign) ** 2 for sign in signs) / 2, total**2 + 1)  # so the mean of S_n² is n
    three = law(Constant(_PENNIES, _ORIGIN), "random", 3)
    yield from beside([equal(three.expect(lambda at: at.squared_distance), kappa(_PENNIES, _ORIGIN) / 3)])
    yield misreading(equal(three.expect(lambda at: abs(at.average[0])), Fraction(1, 3), "the mean of d"))
