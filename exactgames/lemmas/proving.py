"""`prove`, the entry point for users."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.result import LemmaResult
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import apart, is_ctrl_c, time_limited
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.model.question import StatedGame
from exactgames.tables.keys import Keys

Names = str | Sequence[str]


@time_limited
def prove(
    claim: Any,
    given: Any = (),
    *,
    numbers: Names = (),
    integers: Names = (),
    vectors: Names = (),
    random: Names = (),
    parameters: Keys | None = None,
    time_limit: float | None = 60,
) -> LemmaResult:
    """Prove the claim wherever the hypotheses `given` hold, or find an exact counterexample.

    The claim is a `Lemma`, or a comparison or chain as text or from sympy; `given` is one of the latter, or a list.
    A name such as x, x1 or eta is a real number unless it is declared otherwise. At the time limit, `holds` is None.

    >>> prove("p(1 - p) <= 1/4", "0 <= p <= 1").holds
    True
    >>> prove("norm(u + v)^2 <= norm(u)^2 + norm(v)^2", vectors="u v").counterexample
    {'u': (Fraction(1, 1),), 'v': (Fraction(1, 1),)}
    """
    if isinstance(claim, StatedGame | Game | NormalForm):
        raise InputError("this is a game, and a lemma is needed; `decide` takes games")
    table = {"given": given, "numbers": numbers, "integers": integers, "vectors": vectors, "random": random}
    if not isinstance(claim, Lemma):
        lemma = Lemma.from_table({**table, "claim": claim, "parameters": parameters}, infer=True)
    elif any(entry != () for entry in table.values()):
        raise InputError("a Lemma has its own hypotheses and variables")
    else:
        lemma = claim.with_parameters(**parameters) if parameters else claim
    try:
        return apart(partial(_settled, lemma))
    except (OutOfTime, KeyboardInterrupt) as stop:
        if is_ctrl_c(stop):
            raise
        return LemmaResult(lemma, reason="the time limit was reached")


def _settled(lemma: Lemma) -> LemmaResult:
    from exactgames.lemmas.prover import settle

    return settle(lemma, Deadline.after(None))
