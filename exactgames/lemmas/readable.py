"""A certificate's proof in sentences and formulas, from which text and LaTeX are printed. Nothing is computed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from exactgames.checker.lemma.notation import written
from exactgames.checker.lemma.steps import KNOWN, mean_value_equation
from exactgames.checker.lemma.terms import (
    OPPOSITE,
    Condition,
    Statement,
    Term,
    difference,
    minus,
    negation,
    substituted,
    tree,
)
from exactgames.checker.reading import number
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.trees import Steps, power, times, total, whole

_REASONS = {
    "cauchy-schwarz": "By the Cauchy–Schwarz inequality, ",
    "exp-tangent": "Since exp lies above its tangents, ",
    "log-tangent": "Since log lies below its tangents, ",
    "exp-sum": "We have ",
    "log-product": "We have ",
}


class Formula(NamedTuple):
    """A term or a condition. One that `is_displayed` stands on a line of its own."""

    term: Term
    is_displayed: bool = False


class Line(NamedTuple):
    """A few sentences, within `depth` other proofs."""

    depth: int
    parts: tuple[str | Formula, ...]


def as_text(lines: Sequence[Line]) -> str:
    def shown(part: str | Formula, indent: str) -> str:
        if isinstance(part, str):
            return part
        return f"\n{indent}    {written(part.term)}\n{indent}" if part.is_displayed else written(part.term)

    indents = ["  " * line.depth for line in lines]
    return "\n".join(
        i + "".join(shown(part, i) for part in line.parts).rstrip() for i, line in zip(indents, lines)
    )


def proof_lines(statement: Statement, proof: Json) -> Iterator[Line]:
    """A one-line fact is told once for all the steps that follow it or lie within those."""
    said: list[Line] = []
    for depth, parts in _lines(statement, proof):
        line = Line(
            depth, tuple(p if isinstance(p, str) else p._replace(term=_shortened(p.term)) for p in parts)
        )
        said = [earlier for earlier in said if earlier.depth <= depth]
        is_fact = parts[0] in ("We have ", "Clearly ", "By interval arithmetic, ")
        if not (is_fact and any(earlier.parts == line.parts for earlier in said)):
            yield line
        if is_fact:
            said.append(line)


def _lines(statement: Statement, proof: Json) -> Iterator[Line]:
    writer = _Writer(statement)
    if not proof["links"]:  # the hypotheses are contradictory
        steps = proof["steps"]
        if len(steps) > 1 and steps[-2].get("fact") == [">", "0", "0"]:  # its proof is the contradiction
            steps = steps[:-2] + steps[-2]["proof"]
        yield from writer.steps(steps, None, 0)
        return
    yield from writer.steps(proof["steps"], None, 0)
    for k, (link, steps) in enumerate(zip(statement.claim, proof["links"]), 1):
        if len(statement.claim) > 1:
            yield Line(0, (f"Link {k}: ", Formula(link), "."))
        yield from writer.steps(steps, link, int(len(statement.claim) > 1))


def _condition(written: Any) -> Condition:
    operation, *parts = written
    return (operation, *map(_condition if operation in ("and", "or") else tree, parts))


class _Writer:
    """`goal` is what the steps prove. The checker refutes its negation; where it can be, that is told directly."""

    def __init__(self, statement: Statement) -> None:
        self.sorts = dict(statement.sorts)

    def steps(self, steps: Steps, goal: Condition | None, depth: int) -> Iterator[Line]:
        if goal and goal[0] == "or":
            yield Line(depth, ("We may assume ", Formula(negation(goal[:-1], self.sorts)), "."))
            goal = goal[-1]
        told: list[Term] = []  # equations that a sentence has just given, and that are used without comment
        for k, step in enumerate(steps, 1):
            if step["rule"] == "lemma":
                yield from self._lemma(_condition(step["fact"]), step["proof"], depth)
            elif step["rule"] == "cases":
                yield from self._cases(step, goal, depth)
            elif step["rule"] == "squares":
                yield Line(depth, _told(self._identity(step, goal, told), goal, is_last=k == len(steps)))
            elif step["rule"] == "mean_value":
                self.sorts[step["name"]] = "numbers"
                f, a, b = (tree(step[key]) for key in ("function", "from", "to"))
                told.append(difference(mean_value_equation(f, step["name"], a, b))[0])
                yield Line(depth, _sentence(step))
                shown = [other.get("fact") for other in step["defined"]]
                smooth = [other for other in step["smooth"] if other.get("fact", ()) not in shown]
                yield from self.steps(step["defined"] + smooth, None, depth + 1)
            else:
                yield Line(depth, _sentence(step))

    def _lemma(self, fact: Condition, proof: Steps, depth: int) -> Iterator[Line]:
        """One that only adds up facts, or is only a calculation, takes one line."""
        if len(proof) == 1 and proof[0]["rule"] == "intervals":
            yield Line(depth, (f"By {_intervals(proof[0])}, ", Formula(fact), "."))
            return
        if len(proof) == 1 and proof[0]["rule"] == "squares":
            left, right, zeros = self._identity(proof[0], fact, [])
            is_comparison = fact[0] in OPPOSITE
            if left == [1] and is_comparison and _is_same(total(right + zeros), difference(fact)[0]):
                yield Line(depth, ("Clearly ", Formula(fact), "."))
                return
            if left == [1] and not zeros and all(summand["square"] == "1" for summand in proof[0]["sum"]):
                reason = (", as the sum ", Formula(total(right))) if len(right) > 1 else ()
                yield Line(depth, ("We have ", Formula(fact), *reason, "."))
                return
        yield Line(depth, ("We show ", Formula(fact), "."))
        yield from self.steps(proof, fact, depth + 1)

    def _cases(self, step: Json, goal: Condition | None, depth: int) -> Iterator[Line]:
        choice = _condition(step["of"])
        is_of_goal = goal is not None and choice == negation(goal, self.sorts)
        for option, proof in zip(choice[1:], step["proofs"]):
            part = negation(option, self.sorts) if is_of_goal else goal
            yield Line(
                depth, ("We show ", Formula(part), ".") if is_of_goal else ("Case ", Formula(option), ".")
            )
            yield from self.steps(proof, part, depth + 1)

    def _identity(self, step: Json, goal: Condition | None, told: list[Term]) -> "_Identity":
        denied = difference(negation(goal, {}))[0] if goal and goal[0] in OPPOSITE else None
        identity = _Identity([], [], [])
        for summand in step["sum"]:
            factors = Counter(map(tree, (*summand["positive"], *summand["nonnegative"])))
            side = identity.left if factors[denied] > 0 else identity.right
            factors[denied] -= 1
            powers = (power(factor, k) if k > 1 else factor for factor, k in factors.items() if k > 0)
            side.append(_weighted(number(summand["weight"]), *powers, tree(summand["square"])))
        for equation, multiplier in ((tree(e), tree(m)) for e, m in step["equations"]):
            if equation not in told:
                identity.zeros.append(_whole(times(multiplier, equation)))
        return identity


class _Identity(NamedTuple):
    """(Σ left)·(the goal's difference) = Σ right + Σ zeros."""

    left: list[Term]
    right: list[Term]
    zeros: list[Term]


def _weighted(weight: Rational, *factors: Term) -> Term:
    """As 3*x^2/4, which is how it is said."""
    if weight.denominator == 1 or times(*factors) == 1:
        return _whole(times(weight, *factors))
    return times(weight.numerator, *factors, ("^", weight.denominator, -1))


def _is_same(first: Term, second: Term) -> bool:
    return written(_shortened(first)) == written(_shortened(second))


def _shortened(term: Term) -> Term:
    """With sums of numbers worked out, and without the terms 0 that substitution leaves."""
    if not isinstance(term, tuple):
        return term
    operation, *operands = term[0], *map(_shortened, term[1:])
    if operation in ("+", "*") and all(isinstance(operand, int | Fraction) for operand in operands):
        return whole(sum(operands) if operation == "+" else prod(operands))
    return total(operands) if operation == "+" else (operation, *operands)


def _whole(term: Term) -> Term:
    """A sum keeps its brackets as one term of an identity."""
    return ("*", term) if isinstance(term, tuple) and term[0] == "+" else term


def _told(identity: _Identity, goal: Condition | None, is_last: bool) -> tuple[str | Formula, ...]:
    left, right, zeros = identity
    if not right:
        signs = "and the right side is 0"
    elif zeros:
        last = "term is" if len(zeros) == 1 else f"{len(zeros)} terms are"
        signs = f"where the last {last} 0 and each other term on the right is at least 0"
    else:
        signs = "where each term on the right is at least 0"
    if goal is None or not left:
        ending = "One of them is positive, so this cannot happen." if is_last else "So each is 0."
        return "We have", Formula(("=", 0, total(right + zeros)), True), f"{signs}. {ending}"
    formula = Formula(("=", times(total(left), difference(goal)[0]), total(right + zeros)), True)
    if is_last and left == [1] and goal[0] in ("<=", ">="):
        return "We have", formula, f"{signs}."
    ending = ", the left side is at most 0, so each term is 0. Assume this."
    if is_last:
        ending = ", the left side would be less than the right."
    return "We have", formula, f"{signs}. If ", Formula(negation(goal, {})), ending


def _sentence(step: Json) -> tuple[str | Formula, ...]:
    if step["rule"] == "known":
        return _REASONS[step["name"]], Formula(KNOWN[step["name"]](*map(tree, step["terms"]))), "."
    if step["rule"] == "integer":
        return "Here ", Formula(step["name"]), " is an integer."
    if step["rule"] == "average":
        return "Taking expectations, ", Formula((step["relation"], ("E", tree(step["term"])), 0)), "."
    if step["rule"] == "intervals":
        return (f"This follows by {_intervals(step)}.",)
    f, t, a, b = tree(step["function"]), step["name"], tree(step["from"]), tree(step["to"])
    if step["rule"] == "substitute":
        return (
            "Since ",
            Formula(("=", a, b)),
            ", we have ",
            Formula(("=", *(substituted(f, t, x) for x in (a, b)))),
            ".",
        )
    between = ("and", (step["order"], a, t), (step["order"], t, b))
    return (
        "By the mean value theorem, ", Formula(f), " changes from ", Formula(("=", t, a)), " to ",
        Formula(("=", t, b)), " by ", Formula(total([b, minus(a)])), " times its derivative at some ", Formula(t),
        " with ", Formula(between), ".",
    )  # fmt: skip


def _intervals(step: Json) -> str:
    count = _leaves(step["pieces"])
    return f"interval arithmetic{f' on {count} pieces of the range' if count > 1 else ''}"


def _leaves(pieces: Any) -> int:
    return 1 if isinstance(pieces, int) else _leaves(pieces[2]) + _leaves(pieces[3])
