"""Facts: the single comparisons that a check yields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from proofs_check.kit.reals import Real, in_words, sign


class Role(Enum):
    CONCLUSION = "conclusion"
    HYPOTHESIS = "hypothesis"
    ASIDE = "aside"


@dataclass(frozen=True)
class Fact:
    """The outcome of one comparison; `holds` is None if it could not be settled.

    `where` names the case, such as {"n": 5}. A `general` fact covers every case of the statement. A fact that
    sums up many comparisons gives their `count`. `words` may be a function, since few facts are ever printed.
    """

    holds: bool | None
    words: str | Callable[[], str]
    where: Mapping[str, object] = field(default_factory=dict)
    general: bool = False
    vacuous: bool = False
    tight: bool = False
    count: int = 1
    role: Role = Role.CONCLUSION

    def __str__(self) -> str:
        place = ", ".join(f"{name} = {in_words(value)}" for name, value in self.where.items())
        words = self.words if isinstance(self.words, str) else self.words()
        return f"at {place}, {words}" if place else words

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        word = {True: "Holds", False: "Fails", None: "Not settled"}[self.holds]
        return notebook_form(self.holds, f"{word}: {self}")

    def __bool__(self) -> bool:
        raise TypeError("a fact may be unsettled: yield it, or test its `holds` attribute")


Facts = Iterator[Fact]


def at_most(left: Real, right: Real, what: str = "", /, *, trivial: Real = None, **where: object) -> Fact:
    """left ≤ right, exactly. The fact is vacuous if `right` is no better than the `trivial` bound.

    >>> print(at_most(3, 2, "E d²", n=1))
    at n = 1, E d² = 3 > 2
    """
    order = sign(left - right)
    vacuous = trivial is not None and sign(right - trivial) != -1
    verdict = None if order is None else order <= 0
    return Fact(verdict, _comparison(what, left, order, right), where, vacuous=vacuous, tight=order == 0)


def below(left: Real, right: Real, what: str = "", /, **where: object) -> Fact:
    """left < right, exactly."""
    order = sign(left - right)
    return Fact(None if order is None else order < 0, _comparison(what, left, order, right), where)


def equal(left: Any, right: Any, what: str = "", /, **where: object) -> Fact:
    """left = right, exactly: two numbers, or two vectors or tables of numbers."""
    verdict = _same(left, right)
    return Fact(verdict, _sides(what, left, {True: "=", False: "≠", None: "?"}[verdict], right), where)


def holds(truth: bool | None, what: str, /, **where: object) -> Fact:
    """The statement `what`, whose truth was computed exactly. None is a search that did not finish."""
    verdict = None if truth is None else bool(truth)
    opening = {True: "", False: "it is false that ", None: "it is not settled whether "}[verdict]
    return Fact(verdict, opening + what, where)


def agree(first: bool | None, second: bool | None, what: str, /, **where: object) -> Fact:
    """The equivalence `what` between two verdicts, of which either may be undecided."""
    if first is None or second is None:
        return holds(None, what, **where)
    return holds(first == second, f"{what} (left side {first}, right side {second})", **where)


def certified(result: Any, **expected: bool) -> Fact:
    """A result of exactgames has these verdicts, such as `approachable=False`.

    With a certificate the fact is general, since the certificate covers every mix of both players.
    """
    verdicts = [getattr(result, name) for name in expected]
    wrong = any(found is not None and found != wanted for found, wanted in zip(verdicts, expected.values()))
    verdict = False if wrong else None if None in verdicts else True
    return Fact(verdict, lambda: " ".join(repr(result).split()), general=result.evidence == "certificate")


def provided(fact: Fact) -> Fact:
    """The fact is a hypothesis. Where it is false the check stops, and the statement does not apply."""
    return replace(fact, role=Role.HYPOTHESIS)


def beside(facts: Iterable[Fact]) -> Facts:
    """Facts that must hold but are not the statement, such as a sharper bound. They earn it no status."""
    return (replace(fact, role=Role.ASIDE) for fact in facts)


def misreading(fact: Fact) -> Fact:
    """The fact must be false: it is another reading of the statement, which this example rules out."""
    return replace(fact, holds=None if fact.holds is None else not fact.holds, role=Role.ASIDE)


def _same(left: Any, right: Any) -> bool | None:
    if isinstance(left, list | tuple):
        parts = [_same(*pair) for pair in zip(left, right)]
        return False if len(left) != len(right) or False in parts else None if None in parts else True
    order = sign(left - right)
    return None if order is None else order == 0


def _comparison(what: str, left: Real, order: int | None, right: Real) -> Callable[[], str]:
    return _sides(what, left, {-1: "<", 0: "=", 1: ">", None: "?"}[order], right)


def _sides(what: str, left: object, relation: str, right: object) -> Callable[[], str]:
    return lambda: f"{what + ' = ' if what else ''}{in_words(left)} {relation} {in_words(right)}"


def notebook_form(holds: bool | None, headline: str, *details: str) -> dict[str, str]:
    """What Jupyter shows of a fact or an outcome: the headline in a coloured box, then the details."""
    from exactgames.reports import Document, Paragraph, Verdict

    box = Verdict(headline, "open" if holds is None else "yes" if holds else "no")
    return Document(headline, [box, *map(Paragraph, details)])._repr_mimebundle_()
