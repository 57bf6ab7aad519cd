"""The rules of a proof. Each adds facts to its context, and returns whether it has shown them contradictory."""

from collections.abc import Callable
from typing import Any

from ..polynomials import Polynomial, combine
from ..reading import at, index, items, number, require
from .facts import Context, constant
from .terms import (
    Condition,
    Term,
    declare,
    derivative,
    difference,
    minus,
    negation,
    read_condition,
    read_term,
    substituted as put,
)
from .values import Interval, Valuation

BOX_DIGITS = 20

# Each holds wherever its terms are defined. Only the first takes vectors.
KNOWN: dict[str, Callable[..., Condition]] = {
    "cauchy-schwarz": lambda u, v: ("<=", ("dot", u, v), ("*", ("norm", u), ("norm", v))),
    "exp-tangent": lambda u, a: (">=", ("exp", u), ("*", ("exp", a), ("+", 1, u, minus(a)))),
    "log-tangent": lambda u, a: ("<=", ("log", u), ("+", ("log", a), ("*", u, ("^", a, -1)), -1)),
    "exp-sum": lambda *us: ("=", ("exp", ("+", 0, *us)), ("*", 1, *(("exp", u) for u in us))),
    "log-product": lambda *us: ("=", ("log", ("*", 1, *us)), ("+", 0, *(("log", u) for u in us))),
}


def follow(context: Context, steps: Any) -> bool:
    """Whether the steps end in a contradiction."""
    is_closed = False
    for position, step in enumerate(items(steps), 1):
        with at(f"step {position}"):
            require(not is_closed and step["rule"] in RULES, "no such step can stand here")
            is_closed = bool(RULES[step["rule"]](context, step))
    return is_closed


def refute(context: Context, condition: Condition, steps: Any) -> None:
    require(follow(context.branch(condition), steps), "the proof ends without a contradiction")


def lemma(context: Context, step: Any) -> None:
    """Prove a fact by refuting its negation."""
    context.define(fact := read_condition(step["fact"], context.sorts))
    refute(context, negation(fact, context.sorts), step["proof"])
    context.assume(fact)


def cases(context: Context, step: Any) -> bool:
    """Refute each option of a disjunction that is known, or that is a condition and its negation."""
    choice = read_condition(step["of"], context.sorts)
    if choice not in context.alternatives:
        context.define(choice)  # which names max, min and abs, with their alternatives
        is_split = choice == ("or", choice[1], negation(choice[1], context.sorts))
        require(is_split or choice in context.alternatives, "the cases are not known to cover everything")
    for option, proof in zip(choice[1:], items(step["proofs"], len(choice) - 1)):
        refute(context, option, proof)
    return True


def squares(context: Context, step: Any) -> bool:
    """Terms that are at least 0 add up to 0, so each is 0."""
    total: list[tuple[Any, Polynomial]] = []
    zeros = []
    for pair in items(step["equations"]):
        equation, multiplier = _numbers(context, pair)
        total.append((1, context.times(context.cite(equation, "="), context.translate(multiplier))))
    for summand in items(step["sum"]):
        require((weight := number(summand["weight"])) > 0, "a weight is not positive")
        strict, weak = _numbers(context, summand["positive"]), _numbers(context, summand["nonnegative"])
        factors = [context.cite(t, ">") for t in strict] + [context.cite(t, ">=") for t in weak]
        square = read_term(summand["square"], context.sorts)
        zeros.append(vanishing(weak, square))
        total.append((weight, context.times(*factors, context.translate(square))))
    require(context.is_zero(combine(total)), "the terms do not add up to 0")
    if any(constant(context.translate(zero)) for zero in zeros):
        return True
    for zero in zeros:
        context.assume(("=", zero, 0))
    return False


def _numbers(context: Context, written: Any) -> list[Term]:
    return [read_term(term, context.sorts) for term in items(written)]


def vanishing(weak: list[Term], square: Term) -> Term:
    """What is 0 if the product of these factors and the square is. A square is 1, t², ‖v‖² or E of one."""
    match square:
        case 1 | ("E", ("^", _, 2)):
            base = square
        case _:
            require(isinstance(square, tuple) and square[::2] == ("^", 2), "a square is expected")
            base = square[1][1] if isinstance(square[1], tuple) and square[1][0] == "norm" else square[1]
    return ("*", *weak, base) if weak else base


def known(context: Context, step: Any) -> None:
    takes_vectors = step["name"] == "cauchy-schwarz"
    terms = [read_term(term, context.sorts, takes_vectors) for term in items(step["terms"])]
    context.define(fact := KNOWN[step["name"]](*terms))
    context.assume(fact)


def integer(context: Context, step: Any) -> None:
    """No integer lies strictly between k and k + 1."""
    name, k = step["name"], number(step["at_most"])
    require(context.sorts[name] == "integers" and k.denominator == 1, "integers are expected")
    context.assume(("or", ("<=", name, k), (">=", name, k + 1)))


def average(context: Context, step: Any) -> None:
    """What holds at every outcome holds in the mean."""
    term, relation = read_term(step["term"], context.sorts), step["relation"]
    require(relation in (">=", ">", "="), "unknown comparison")
    require(context.is_outermost, "inside a proof, a fact may hold at some outcomes only")
    context.cite(term, relation)
    context.define(mean := (relation, ("E", term), 0))
    context.assume(mean)


def _function(context: Context, step: Any) -> tuple[Term, str, Term, Term]:
    """A term f in a new name t, and two values for t."""
    require(not context.is_outermost, "a new name can stand only inside a proof")
    a, b = _numbers(context, [step["from"], step["to"]])
    context.define(("=", a, b))
    declare(context.sorts, step["name"], "numbers")
    return read_term(step["function"], context.sorts), step["name"], a, b


def substitute(context: Context, step: Any) -> None:
    """If a = b, then f(a) = f(b)."""
    f, t, a, b = _function(context, step)
    context.cite(*difference(("=", a, b)))
    context.define(equation := ("=", put(f, t, a), put(f, t, b)))
    context.assume(equation)


def mean_value(context: Context, step: Any) -> None:
    """If a <= b, then f(b) − f(a) = (b − a)·f′(t) for some t between them, and strictly between if a < b."""
    f, t, a, b = _function(context, step)
    order = step["order"]
    require(order in ("<=", "<"), "the order is <= or <")
    context.cite(*difference((order, a, b)))
    for function, relation, steps in ((f, "<=", step["defined"]), (derivative(f, t), order, step["smooth"])):
        segment = context.branch((relation, a, t), (relation, t, b))
        follow(segment, steps)
        segment.translate(function)
    context.assume(("and", (order, a, t), (order, t, b), mean_value_equation(f, t, a, b)))


def mean_value_equation(f: Term, t: str, a: Term, b: Term) -> Condition:
    return ("=", ("+", put(f, t, b), minus(put(f, t, a))), ("*", ("+", b, minus(a)), derivative(f, t)))


def intervals(context: Context, step: Any) -> bool:
    """The variables lie in a box, and on each piece of it one of the facts is false."""
    facts = [read_condition(fact, context.sorts) for fact in items(step["facts"])]
    for fact in facts:
        require(fact[0] in ("<=", "<", ">=", ">"), "an inequality is expected")
        context.cite(*difference(fact))
    whole = {}
    for name, (low, high) in step["box"].items():
        require(context.sorts[name] in ("numbers", "integers"), "a box bounds numbers")
        whole[name] = (number(low), number(high))
        context.cite(*difference((">=", name, whole[name][0])))
        context.cite(*difference(("<=", name, whole[name][1])))

    def exclude(box: dict[str, Interval], pieces: Any) -> None:
        if isinstance(pieces, int):
            values = Valuation([{name: [ends] for name, ends in box.items()}], BOX_DIGITS)
            require(values.holds(negation(facts[index(pieces, len(facts))], {})), "a piece is not excluded")
            return
        name, written, below, above = items(pieces)
        (low, high), cut = box[name], number(written)
        require(low <= cut <= high, "a cut is outside its piece")
        exclude(box | {name: (low, cut)}, below)
        exclude(box | {name: (cut, high)}, above)

    exclude(whole, step["pieces"])
    return True


RULES: dict[str, Callable[[Context, Any], bool | None]] = {
    rule.__name__: rule
    for rule in (lemma, cases, squares, known, integer, average, substitute, mean_value, intervals)
}
