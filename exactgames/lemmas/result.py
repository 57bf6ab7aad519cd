"""The answer on a lemma."""

from dataclasses import dataclass, replace
from decimal import Context
from fractions import Fraction
from importlib import import_module
from typing import Any

from exactgames.checker.lemma import failing_outcome, read_point, undefined_term, written_value
from exactgames.checker.lemma.notation import written
from exactgames.checker.lemma.terms import Condition
from exactgames.checker.lemma.values import Interval, Valuation
from exactgames.checker.reading import number
from exactgames.exact.result import Evidence, Json, Result
from exactgames.exact.words import text
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.readable import Line, as_text, proof_lines

_LONGEST_FRACTION = 70
# A longer proof is not read in a terminal. `proof` and the certificate have all of it.
_MOST_CHARACTERS = 6000


@dataclass(frozen=True, repr=False)
class LemmaResult(Result):
    """`holds` is None if the lemma is undecided, and `evidence` is "certificate", "solver" or None.

    A lemma with a term that is not defined at some point that meets the hypotheses does not hold; `undefined` is
    that term. `link` counts from 1, and `sides` has the values of its two sides at the counterexample.
    """

    lemma: Lemma
    holds: bool | None = None
    evidence: Evidence | None = None
    certificate: Json | None = None
    proof: tuple[Line, ...] = ()
    link: int | None = None
    sides: tuple[str, ...] = ()
    undefined: str | None = None
    point: Json | None = None
    reason: str = ""

    @classmethod
    def of(cls, lemma: Lemma, certificate: Json) -> "LemmaResult":
        """From a certificate that the checker has accepted."""
        statement, claim, proof = lemma.statement, certificate["claim"], certificate["proof"]
        if claim in ("holds", "contradictory"):
            return cls(lemma, True, "certificate", certificate, tuple(proof_lines(statement, proof)))
        outcomes, link = (
            read_point(statement, proof["point"], proof["digits"]),
            statement.claim[proof["link"]],
        )
        result = cls(lemma, False, "certificate", certificate, link=proof["link"] + 1, point=proof["point"])
        if outcome := failing_outcome(statement, link, outcomes):
            return replace(result, sides=_sides(link, outcome))
        return replace(result, undefined=written(undefined_term(link, outcomes)))

    def with_example(self, point: Json) -> "LemmaResult":
        return replace(self, point=point)

    def noting(self, reason: str) -> "LemmaResult":
        return replace(self, reason=reason)

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """Each name's fraction, or a vector's tuple of them, or a random vector's tuple of equally likely values."""
        return (
            None
            if self.holds or self.point is None
            else {n: _exact(value) for n, value in self.point.items()}
        )

    @property
    def example(self) -> dict[str, Any] | None:
        """For a true lemma, a point that meets the hypotheses."""
        return {n: _exact(value) for n, value in self.point.items()} if self.holds and self.point else None

    @property
    def is_contradictory(self) -> bool:
        return self.certificate is not None and self.certificate["claim"] == "contradictory"

    def content(self) -> Json:
        return {
            "holds": self.holds,
            "counterexample": self.point if self.holds is False else None,
            "link": self.link,
            "sides": list(self.sides) or None,
            "undefined": self.undefined,
            "contradictory": self.is_contradictory,
            "example": self.point if self.holds else None,
            "note": self.reason or None,
            "proof": as_text(self.proof) or None,
            "lemma": self.lemma.to_json(),
        }

    def to_latex(self) -> str:
        """The lemma and its proof, for a document with amsmath, amssymb, amsthm and a `lemma` environment."""
        # The reports are a higher layer, and are loaded only when this is asked for.
        return str(import_module("exactgames.reports.fragment").lemma_fragment(self))

    def lines(self) -> list[str]:
        proof = as_text(self.proof)
        if len(proof) > _MOST_CHARACTERS:
            proof = (
                f"The proof has {len(proof)} characters. It is in the JSON, the LaTeX and the certificate."
            )
        return list(filter(None, (repr(self.lemma), self.headline(), proof)))

    def headline(self) -> str:
        note = f" Note: {self.reason}." if self.reason else ""
        at = ", ".join(f"{name} = {written_value(value)}" for name, value in (self.point or {}).items())
        if self.holds is None:
            return f"Undecided: {self.reason}."
        if self.is_contradictory:
            return "True, but only because the hypotheses contradict each other. Look for a typing slip."
        if self.holds:
            verdict = (
                "True, with a certificate." if self.certificate else "True by Z3, without a certificate."
            )
            return verdict + (f" The hypotheses hold, for example, at {at}." if at else "") + note
        claim = self.lemma.statement.claim
        place = (f" at {at}" if at else "") + (f", in link {self.link}" if len(claim) > 1 else "")
        if self.undefined:
            return f"False as stated{place}: {self.undefined} is not defined there.{note}"
        values = ": the left side is {} and the right side is {}".format(*self.sides) if self.sides else ""
        return f"False{place}{values}.{note}"


def _exact(value: Any) -> Any:
    return Fraction(number(value)) if isinstance(value, str) else tuple(map(_exact, value))


def _sides(link: Condition, outcome: Valuation) -> tuple[str, ...]:
    """Exactly, or with as many digits as tell the two sides apart."""
    if link[0] in ("and", "or"):
        return ()
    left, right = map(outcome.of, link[1:])
    digits = next((k for k in range(6, outcome.digits) if _rounded(left[0], k) != _rounded(right[0], k)), 6)

    def shown(entry: Interval) -> str:
        is_short = entry[0] == entry[1] and len(text(entry[0])) <= max(_LONGEST_FRACTION, 3 * digits)
        return text(entry[0]) if is_short else f"about {_rounded(entry, digits + 1):g}"

    return tuple(
        shown(side[0]) if len(side) == 1 else f"({', '.join(map(shown, side))})" for side in (left, right)
    )


def _rounded(entry: Interval, digits: int) -> Any:
    return Context(digits, Emin=-(10**8), Emax=10**8).divide(entry[0].numerator, entry[0].denominator)
