"""Section 3.1.2, Foster's algorithm.

There are two outcomes, and the forecasts are p_ℓ = (2ℓ + 1)ε. The excess of a cell is e = f·(ω̄ − p − ε), and
its deficit, once corrected, is d = f·(p − ε − ω̄).
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from sympy import symbols

from exactgames import Foster, Record, law
from exactgames.replay import replay
from proofs_check import REFUTED, VERIFIED, Facts, at_most, claim, for_all, holds, identity
from proofs_check.plays import in_mean
from proofs_check.shared.calibration import cells
from proofs_check.shared.instances import QUARTER
from proofs_check.shared.regret import positive, proof_steps

_SECTION = "Section 3.1.2"
_FOSTER = "perchet.alg-3.1.2"


@claim(
    f"{_FOSTER}.scores",
    _SECTION,
    REFUTED,
    step_of=_FOSTER,
    note="The sign of d is reversed. For ε = 1/4, the forecast 1/4 and the outcome 1, the printed scores "
    "are 1/2 and 1.",
)
def scores() -> Facts:
    """With d = f·(ω̄ − (p − ε)), the scores e and d of a cell are never both positive, and the first d is
    never positive.
    """
    ((p, f, outcome),) = cells(Record.of([QUARTER], [1]))
    yield at_most(min(f * (outcome - p - QUARTER), f * (outcome - p + QUARTER)), 0, "the smaller score")


@scores.corrected(broken={"sign": -1})
def scores_corrected(sign: int = 1) -> Facts:
    """With d = f·(p − ε − ω̄) the sum e + d = −2εf is never positive, and nor is the first d."""
    f, outcome, p, epsilon = symbols("f omega p epsilon")
    deficit, ranges = sign * f * (p - epsilon - outcome), {f: (0, 1), outcome: (0, 1), epsilon: (0, 1)}
    yield identity(f * (outcome - p - epsilon) + deficit, -2 * epsilon * f)
    yield for_all(deficit.subs(p, epsilon), 0, ranges)


class _AsPrinted(Foster):
    """Foster's algorithm on two cells, with the two weights exchanged."""

    def weights(self, state: Any) -> Sequence[int]:
        weights = super().weights(state)
        return weights[::-1] if all(weights) else weights


@claim(
    _FOSTER,
    _SECTION,
    REFUTED,
    given=["the sign of d is corrected"],
    computed_by="exactgames.strategies.calibration.Foster",
    note="The two weights are exchanged. Take ε = 1/4, and let the outcome be 0 exactly when the lower cell "
    "has an excess and the upper no deficit. The cumulative excess never falls, and it rises more surely "
    "the larger it is.",
)
def foster() -> Facts:
    """Forecast a cell with e, d ≤ 0 if there is one. Else, where e_{ℓ−1} and d_ℓ are positive, forecast p_ℓ
    and p_{ℓ−1} at odds d_ℓ : e_{ℓ−1}. Then the positive scores vanish, as in Blackwell's theorem: their
    squares sum to at most 2/n in mean.
    """
    outcomes = law(_AsPrinted(cells=2), lambda at: int(not at.average[0] > 0 >= at.average[3]), 60)
    yield at_most(outcomes.mean_square, Fraction(2, 60), "the mean of the squared scores", n=60)


@foster.corrected(broken={"kind": _AsPrinted})
def foster_corrected(kind: type[Foster] = Foster) -> Facts:
    """At odds e_{ℓ−1} : d_ℓ the expected payoff is orthogonal to the positive scores, and their squares sum
    to at most 1/n in mean.
    """
    for count in (2, 3):
        yield from proof_steps(strategy := kind(cells=count))
        yield from in_mean(strategy, lambda n: Fraction(1, n), horizons=[1, 12 if count == 2 else 6])


@claim(
    f"{_FOSTER}.grid",
    _SECTION,
    REFUTED,
    step_of=_FOSTER,
    note="For ε = 2/5 the grid is {2/5}, and after the outcome 1 its only cell has the excess 1/5.",
)
def last_excess() -> Facts:
    """On the grid with ℓ ≤ (⌊1/ε⌋ − 1)/2 the last excess is never positive, so the algorithm always has a move."""
    epsilon = Fraction(2, 5)
    last = (2 * ((int(1 / epsilon) - 1) // 2) + 1) * epsilon
    yield at_most(Record.of([last], [1]).largest_error(epsilon), 0, "the last excess", ε=epsilon)


@last_excess.corrected(broken={"fewer": 2})
def last_excess_corrected(fewer: int = 1) -> Facts:
    """For ε = 1/2m and ℓ ≤ m − 1 the last excess is never positive, for every m."""
    m, outcome = symbols("m omega")
    yield for_all(outcome - (2 * (m - fewer) + 1) / (2 * m) - 1 / (2 * m), 0, {m: (1, None), outcome: (0, 1)})


class _Watched(list[int]):
    """A state that notes which cells are looked at."""

    def __init__(self, state: Iterable[int]) -> None:
        super().__init__(state)
        self.cells: set[int] = set()

    def __getitem__(self, place: Any) -> Any:
        self.cells.add((place - 1) // 2)
        return super().__getitem__(place)


@claim(
    f"{_FOSTER}.bisection",
    _SECTION,
    VERIFIED,
    given=["the sign of d and the grid are corrected"],
    broken={"spare": -2},
    step_of=_FOSTER,
)
def bisection(spare: int = 1) -> Facts:
    """θ = e⁺ − d⁺ is at least 0 in the first cell and at most 0 in the last. Bisection finds a zero of θ, or
    a step from positive to negative, after looking at no more than 1 + log₂ m of the m cells.
    """
    for count in (2, 5, 16):
        strategy = Foster(cells=count)
        for record in replay(strategy, "oakes-dawid", 40, inequalities=[], keep=True).records:
            state = _Watched(record.at.state)
            theta = [
                positive(e) - positive(d) for e, d in zip(record.at.average[::2], record.at.average[1::2])
            ]
            chosen = [theta[cell] for cell, weight in enumerate(strategy.weights(state)) if weight]
            yield holds(theta[0] >= 0 >= theta[-1], "θ starts at 0 or above and ends at 0 or below", m=count)
            yield holds(
                chosen == [0] or chosen[0] > 0 > chosen[-1], "the move is at a change of sign", m=count
            )
            yield at_most(len(state.cells), count.bit_length() - 1 + spare, "the cells looked at", m=count)
