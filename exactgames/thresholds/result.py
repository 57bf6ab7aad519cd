"""The answer to "at which value of the parameter does the verdict change?"."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from exactgames.approach.decision import Decision
from exactgames.exact.algebraic import Algebraic
from exactgames.exact.result import Displayed, Json
from exactgames.exact.words import interval, plain, text


@dataclass(frozen=True, kw_only=True, repr=False)
class Threshold(Displayed):
    """The decisions at two values of the parameter `name`, as close together as the search brought them.

    If their verdicts differ, the values are `lower` and `upper`; otherwise those are None. `exact` is a value
    between them at which the verdict is proved to change, for the reason `exact_proof`. `monotone_proof` is
    why it changes at most once in the interval that was searched, or None if that was not proved.
    """

    name: str
    values: tuple[Fraction, Fraction]
    decisions: tuple[Decision, Decision]
    precision: Fraction
    exact: Algebraic | None = None
    exact_proof: str | None = None
    monotone_proof: str | None = None

    @property
    def changes(self) -> bool | None:
        """Whether the two verdicts differ; None if one is undecided."""
        first, second = (decision.approachable for decision in self.decisions)
        return None if first is None or second is None else first != second

    @property
    def lower(self) -> Fraction | None:
        return self.values[0] if self.changes else None

    @property
    def upper(self) -> Fraction | None:
        return self.values[1] if self.changes else None

    @property
    def monotone(self) -> bool:
        """Whether monotonicity was proved. False does not mean that it fails."""
        return self.monotone_proof is not None

    @property
    def settled(self) -> bool:
        """Whether both ends are decided and, if they differ, as close as was asked."""
        return self.changes is False or bool(
            self.changes and self.values[1] - self.values[0] <= self.precision
        )

    def to_json(self) -> Json:
        return {
            "lower": None if self.lower is None else text(self.lower),
            "upper": None if self.upper is None else text(self.upper),
            "exact": self.exact and str(self.exact),
            "minimal_polynomial": self.exact and self.exact.minimal_polynomial,
            "exact_proof": self.exact_proof,
            "monotone": self.monotone,
            "monotone_proof": self.monotone_proof,
            "changes": self.changes,
            "settled": self.settled,
            "statement": self._headline(),
            "ends": [{"value": text(v)} | d.to_json() for v, d in zip(self.values, self.decisions)],
        }

    def __repr__(self) -> str:
        return "\n".join([self._headline(), *self._details()])

    def _headline(self) -> str:
        name, (low, high) = plain(self.name), self.values
        if self.changes is None:
            return "Undecided: the verdict at an end is not settled."
        if not self.changes:
            verdict = "approachable" if self.decisions[0].approachable else "not approachable"
            return (
                f"No threshold found: the target is {verdict} at both {name} = {text(low)} and {text(high)}."
            )
        if self.exact:
            return f"Threshold: the verdict changes at {name} = {self.exact}."
        return f"Threshold: the verdict changes for {name} {interval(low, high)}."

    def _details(self) -> Iterator[str]:
        if self.exact and self.exact.degree > 1:
            yield f"It is the root of {self.exact.minimal_polynomial} {interval(*self.values)}."
        for value, decision in zip(self.values, self.decisions):
            verdict = {True: "approachable", False: "not approachable", None: "undecided"}[
                decision.approachable
            ]
            evidence = (
                f" ({decision.evidence})" if decision.evidence and decision.approachable is not None else ""
            )
            yield f"At {plain(self.name)} = {text(value)}: {verdict}{evidence}."
        if self.changes:
            if not self.settled:
                yield "The ends are further apart than was asked: the values between them stayed undecided."
            yield (
                f"Exact value: proved, since {self.exact_proof}."
                if self.exact
                else "Exact value: not proved."
            )
        if self.monotone_proof:
            count = "only once" if self.changes else "nowhere in between"
            yield f"Monotone: proved, since {plain(self.monotone_proof)}. So it changes {count}."
        elif self.changes is not None:
            yield "Monotone: not proved, so the verdict may change elsewhere in the interval."
