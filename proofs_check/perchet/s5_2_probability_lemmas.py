"""Section 5.2, almost sure convergence.

f_n are functions on a probability space, with the norm of L₂. X_n is an activation, S_n the sum of the first
n, ḡ_n the mean of the payoffs g_m with those weights, and f_n its offset from a product set C. The payoffs
are bounded by B.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, product
from typing import Any

import sympy
from sympy import symbols

from exactgames import box, hull
from exactgames.exact.balls import exp, log
from proofs_check import (
    REFUTED,
    VERIFIED,
    Facts,
    at_most,
    below,
    beside,
    claim,
    equal,
    for_all,
    identity,
    vectors,
)
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import dot, fractions, plus, square
from proofs_check.shared.regret import mean

_LEMMA = "perchet.lem-5.5"


def _tent(step: int, rises: int) -> Fraction:
    return Fraction(min(step, 2 * rises - step), rises)


@claim(
    "perchet.lem-5.4",
    "Lemma 5.4",
    REFUTED,
    note="On [0, 1], for q = 4, 8, 16, …, visit the q² intervals of length 1/q² in turn. From index n, "
    "raise f from 0 to the interval's indicator and back in 2R equal steps, with R = ⌈n/(q − 2)⌉. Both "
    "hypotheses hold, yet each point has f = 1 once for each q. The hypotheses are proved for every q, and "
    "the first three are computed.",
)
def slow_sequences() -> Facts:
    """If Σ‖f_n‖²/n is finite and ‖f_{n+1} − f_n‖ ≤ 1/n, then f_n → 0 almost everywhere."""
    q, first, n, R = symbols("q m n R")
    ranges = {q: (4, None), first: (1, None), n: (first, None), R: (n / (q - 2), n / (q - 2) + 1)}
    steps = for_all(1 / (q * R), 1 / (n + 2 * R), ranges)
    # A level that starts at index m adds at most 2/(q − 2) + 2/m to the series, and both q and m then double.
    series = for_all(2 * R / n, 2 / (q - 2) + 2 / first, ranges)
    yield from beside([steps, series, for_all(n, q**2 * 2 * R, ranges)])
    index = 1
    for size in (4, 8, 16):
        peaks = []
        for _ in range(size**2):
            rises = -(-index // (size - 2))
            yield from beside([at_most(_tent(1, rises) / size, Fraction(1, index + 2 * rises), q=size)])
            peaks.append(max(_tent(step, rises) for step in (0, rises, 2 * rises)))
            index += 2 * rises
    yield below(min(peaks), 1, "the least, over the points, of the peak of f in the last level", q=size)


@slow_sequences.corrected(given=["|f_{n+1} − f_n| ≤ B/n at each point"], broken={"four": QUARTER})
def slow_sequences_corrected(four: Any = 4) -> Facts:
    """With the bound on the steps at each point, each return to |f| ≥ c adds at least c³/(4(2B + c)) to Σ
    f_n²/n there, however fast f then falls. The series is finite almost everywhere, so f_n → 0.
    """
    for c, B, start in product((QUARTER, Fraction(1)), (1, 4), (1, 10, 60)):
        value, n, added = c, start, Fraction(0)
        while value > 0:
            value, n, added = value - Fraction(B, n), n + 1, added + value**2 / n
        yield at_most(c**3 / (four * (2 * B + c)), added, c=c, B=B, n=start)


@claim(
    "perchet.lem-5.4.exponent",
    "the proof of Lemma 5.4",
    REFUTED,
    step_of="perchet.lem-5.4",
    note="The exponent is 1 + 1/6 = 7/6. For k = 2 take ‖f‖² = 0.499.",
)
def exponent() -> Facts:
    """If ‖f_k‖² < 1/k, then ‖f_k‖²/k^(1/6) ≤ k^(−6/5)."""
    yield at_most(
        Fraction(499, 1000) * exp(log(2) * Fraction(-1, 6)),
        exp(log(2) * Fraction(-6, 5)),
        "the left side",
        k=2,
    )


@exponent.corrected(broken={"seven": 8})
def exponent_corrected(seven: int = 7) -> Facts:
    """Then ‖f_k‖²/k^(1/6) ≤ k^(−7/6), which is still summable."""
    root, norm = symbols("r f")  # r⁶ = k
    yield for_all(norm / root, root**-seven, {root: (1, None), norm: (0, root**-6)})


def _worst_sequence(activations: Sequence[Any], start: int, obey: bool, stages: int) -> Fraction:
    """Σ⟨X·f/S, f⟩ for C = {0} on two equal atoms, when each stage takes the allowed move that makes it largest."""
    counts, means, total = [Fraction(1)] * 2, [Fraction(start)] * 2, Fraction(0)
    moves = list(product(product(activations, repeat=2), product((-1, 1), repeat=2)))
    for _ in range(stages):
        options = []
        for active, payoff in moves:
            shares = [X / (S + X) for X, S in zip(active, counts)]
            if not obey or sum(t * f * g for t, f, g in zip(shares, means, payoff)) <= 0:
                later = [f + t * (g - f) for f, t, g in zip(means, shares, payoff)]
                options.append((mean(t * f * f for t, f in zip(shares, means)), square(later), later, active))
        gain, _, means, active = max(options)
        counts, total = list(plus(counts, active)), total + gain
    return total


@claim(
    _LEMMA,
    "Lemma 5.5",
    VERIFIED,
    broken={"obey": False},
    case="two atoms, C = {0}, B = 1, and a greedy sequence of 90 stages; the bound on the series from which "
    "convergence follows",
    note="Its proof uses Lemma 5.4, but has the bound at each point that the corrected lemma needs.",
)
def convergence_with_activation(obey: bool = True) -> Facts:
    """Let the activations be 0 or 1, and ⟨X·f_n/S_{n+1}, g_{n+1} − π_n⟩ ≤ ε_n with Σε_n finite. Then
    Σ⟨X·f_n/S_{n+1}, f_n⟩ ≤ ‖f_1‖²/2 + π²‖B‖²/3 + Σε_n, and ḡ_n converges to C almost everywhere that S_n → ∞.
    """
    yield at_most(sympy.Rational(_worst_sequence((0, 1), 1, obey, 90)), HALF + sympy.pi**2 / 3, "the series")


def _expansion(two: int) -> tuple[Any, Any]:
    """Both sides at one point, with t = X/S', h = g' − π, and ε the product in the hypothesis."""
    t, (f, h) = symbols("t"), vectors("f h")
    return square(f + t * (h - f)), square(f) - 2 * t * square(f) + square(t * (h - f)) + two * t * dot(f, h)


@claim(
    f"{_LEMMA}.step",
    "the proof of Lemma 5.5",
    REFUTED,
    step_of=_LEMMA,
    note="A factor 2 is missing. On one atom with C = {0}, g₁ = g₂ = 1 and ε₁ = 1/2, it reads 1 ≤ 1/2.",
)
def one_step() -> Facts:
    """‖f_{n+1}‖² ≤ ‖f_n‖² − 2⟨X·f_n/S, f_n⟩ + ‖X·(g − ḡ)/S‖² + ε_n."""
    f, g, share = 1, 1, HALF
    yield at_most(
        (f + share * (g - f)) ** 2,
        f * f - 2 * share * f * f + (share * (g - f)) ** 2 + share * f * g,
        "‖f₂‖²",
    )


@one_step.corrected(broken={"two": 1})
def one_step_corrected(two: int = 2) -> Facts:
    """The same with 2ε_n: at each point, the squared distance from ḡ_{n+1} to π_n is exactly the first three
    terms plus twice the product in the hypothesis.
    """
    yield identity(*_expansion(two))


@claim(
    f"{_LEMMA}.increments",
    "the proof of Lemma 5.5",
    VERIFIED,
    broken={"four": 1},
    step_of=_LEMMA,
    case="B = 1, and C is a point or an interval",
    reading="The norm of the step is at most, not equal to, the bound.",
)
def increments(four: int = 4) -> Facts:
    """From the n-th activation of a point to the next, f moves there by at most 4B/(n + 1). And Σ X/S² ≤ π²/6."""
    for target, n, average, payoff in product(
        (hull([[0]]), box([QUARTER], [HALF])), (1, 2, 9), fractions([-1, 0, HALF, 1]), (-1, 1)
    ):
        old, new = (z - target.project([z])[0] for z in (average, Fraction(n * average + payoff, n + 1)))
        yield at_most(abs(new - old), Fraction(four, n + 1), n=n)
    k = symbols("k")
    yield equal(sympy.summation(1 / k**2, (k, 1, sympy.oo)), sympy.pi**2 / 6)


@claim(
    "perchet.cor-5.6",
    "Corollary 5.6",
    REFUTED,
    note="Take atoms 0, 1, 2, … of masses 1/7 and (3/7)·2^(1−k), and C = {0}. Atom 0 always has X = g = 1. "
    "Atom k starts with X = 3^(−2^(k−1)) and g = 1/2, and for 2^(k−1) < n ≤ 2^k it has X = 2S and g = −2ḡ, "
    "so that its mean alternates. The hypothesis holds with ε_n = 0, yet ḡ = 1 for ever at atom 0. It is "
    "computed to n = 128.",
)
def fractional_activation() -> Facts:
    """Lemma 5.5 also holds for activations in [0, 1]."""
    levels = range(1, 8)
    masses = [Fraction(1, 7), *(Fraction(3, 7 * 2 ** (k - 1)) for k in levels)]
    counts = [Fraction(1), *(Fraction(1, 3**2 ** (k - 1)) for k in levels)]
    means = [Fraction(1), *(HALF for _ in levels)]
    for n in range(2, 2 ** levels[-1] + 1):
        k, drift = (n - 1).bit_length(), Fraction(0)
        for atom, active, payoff in ((0, Fraction(1), Fraction(1)), (k, 2 * counts[k], -2 * means[k])):
            counts[atom] += active
            drift += masses[atom] * active * means[atom] * payoff / counts[atom]
            means[atom] += active * (payoff - means[atom]) / counts[atom]
            yield from beside([at_most(max(active, abs(payoff)), 1, "the activation or the payoff", n=n)])
        yield from beside([at_most(drift, 0, "the product in the hypothesis", n=n)])
    yield below(means[0], 1, "ḡ at atom 0", n=n)


@fractional_activation.corrected(
    given=["X₀ = S₀ = 1 and g₀ = 0, and the hypothesis is about the mean that includes them"],
    broken={"obey": False},
)
def fractional_activation_corrected(obey: bool = True) -> Facts:
    """With that first term, the series Σ⟨X·f_n/S_{n+1}, f_n⟩ is at most 2‖B‖² + Σε_n, and the lemma holds.
    The bound is checked on two atoms, along a greedy sequence of 60 stages.
    """
    yield at_most(_worst_sequence((HALF, 1), 0, obey, 60), 2, "the series")


@claim(
    "perchet.cor-5.6.sum",
    "the proof of Corollary 5.6",
    REFUTED,
    step_of="perchet.cor-5.6",
    note="A block can have a mass of nearly 2. With X₀ = 1 and X₁ = 3/4, both lie in the block where 1 ≤ S "
    "< 2.",
)
def blocks_of_mass_one() -> Facts:
    """The indices m with n ≤ S_m < n + 1 have Σ X_m ≤ 1, which bounds Σ X²/S² by π²/6."""
    activations = [Fraction(1), Fraction(3, 4)]
    yield at_most(
        sum(X for X, S in zip(activations, accumulate(activations)) if 1 <= S < 2),
        1,
        "the mass of the block",
        n=1,
    )


@blocks_of_mass_one.corrected(broken={"c": HALF})
def blocks_of_mass_one_corrected(c: Any = 1) -> Facts:
    """X_n²/S_n² ≤ 1/S_{n−1} − 1/S_n for every n ≥ 1, so the sum over n ≥ 1 is at most 1."""
    X, S = symbols("X S")
    yield for_all((X / (S + X)) ** 2, c * (1 / S - 1 / (S + X)), {X: (0, 1), S: (1, None)})
