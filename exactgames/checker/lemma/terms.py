"""Lemmas as trees. A term is a number, a name, or a tuple of an operation and its operands."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ..reading import Invalid, items, number, require
from ..wording import plain

Term = Any
Condition = tuple[Any, ...]
Sorts = Mapping[str, str]

SORTS = ("numbers", "integers", "vectors", "random")
ARITY = {"+": None, "*": None, "max": None, "min": None, "^": 2, "dot": 2} | dict.fromkeys(
    ("abs", "sqrt", "exp", "log", "cosh", "sinh", "tanh", "norm", "E"), 1
)
OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}
HALF = Fraction(1, 2)
NAME = re.compile(r"[^\W\d⁰¹²³⁴-⁹¼-¾⅐-⅞][^\W⁰¹²³⁴-⁹¼-¾⅐-⅞]*'*")


class Statement(NamedTuple):
    """For all values of the names in `sorts` that meet `given`, each link of `claim` is defined and holds."""

    sorts: dict[str, str]
    given: tuple[Condition, ...]
    claim: tuple[Condition, ...]


def read_statement(written: Any) -> Statement:
    sorts: dict[str, str] = {}
    for sort in SORTS:
        for name in items(written[sort]):
            declare(sorts, name, sort)
    given, claim = (tuple(read_condition(c, sorts) for c in items(written[k])) for k in ("given", "claim"))
    require(claim, "there is no claim")
    return Statement(sorts, given, claim)


def declare(sorts: dict[str, str], name: str, sort: str) -> None:
    is_word = name.casefold() in (*ARITY, "ln", "and", "or")
    require(NAME.fullmatch(name) and plain(name) == name and not is_word, f"{name[:40]!r} cannot be a name")
    require(name not in sorts, f"{name} is declared twice")
    sorts[name] = sort


def read_condition(written: Any, sorts: Sorts) -> Condition:
    operation, *parts = items(written)
    if operation in ("and", "or"):
        require(parts, f"'{operation}' joins nothing")
        return (operation, *(read_condition(part, sorts) for part in parts))
    require(operation == "=" or operation in OPPOSITE, "unknown comparison")
    left, right = map(tree, parts)
    vectors = [is_vector(side, sorts) for side in (left, right) if side != 0]
    require(not any(vectors) or (operation == "=" and all(vectors)), "a vector can only equal a vector, or 0")
    return (operation, left, right)


def read_term(written: Any, sorts: Sorts, vector: bool | None = False) -> Term:
    """A vector or a number, as `vector` asks. None accepts either."""
    term = tree(written)
    require(vector in (is_vector(term, sorts), None), f"a {'vector' if vector else 'number'} is needed")
    return term


def tree(written: Any) -> Term:
    if isinstance(written, str):
        return written if NAME.fullmatch(written) else number(written)
    operation, *operands = items(written)
    require(operands and ARITY[operation] in (None, len(operands)), "the number of operands is wrong")
    return (operation, *map(tree, operands))


def is_vector(term: Term, sorts: Sorts) -> bool:
    """Whether the term is a vector. It is rejected if it is neither that nor a number."""
    if not isinstance(term, tuple):
        return isinstance(term, str) and sorts[term] in ("vectors", "random")
    operation, vectors = term[0], [is_vector(operand, sorts) for operand in term[1:]]
    if operation in ("dot", "norm"):
        require(all(vectors), f"{operation} takes vectors")
        return False
    if operation == "+":
        require(all(vectors) or not any(vectors), "a vector and a number cannot be added")
    elif operation == "*":
        require(sum(vectors) <= 1, "two vectors cannot be multiplied; write dot(u, v)")
    elif operation != "E":
        word = "a power or quotient" if operation == "^" else operation
        require(not any(vectors), f"{word} takes numbers; write norm(v)")
    return any(vectors)


def walk(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, tuple):
        for operand in term[1:]:
            yield from walk(operand)


def is_random(term: Term, sorts: Sorts) -> bool:
    """Whether a random vector stands in it outside every E."""
    if isinstance(term, tuple):
        return term[0] != "E" and any(is_random(operand, sorts) for operand in term[1:])
    return sorts.get(term) == "random"


def is_plain(term: Term, sorts: Sorts) -> bool:
    """Whether random parts are only added, multiplied and squared, so that all outcomes share its translation."""
    if not isinstance(term, tuple) or not is_random(term, sorts):
        return True
    match term:
        case ("^", ("norm", u), 2) | ("^", u, 1 | 2):
            return is_plain(u, sorts)
    return term[0] in ("+", "*", "dot") and all(is_plain(operand, sorts) for operand in term[1:])


def minus(term: Term) -> Term:
    if isinstance(term, int | Fraction):
        return -term
    return term[2] if isinstance(term, tuple) and term[:-1] == ("*", -1) else ("*", -1, term)


def difference(comparison: Condition) -> tuple[Term, str]:
    """The comparison as "term >= 0", "term > 0" or "term = 0"."""
    relation, left, right = comparison
    if relation in ("<=", "<"):
        relation, left, right = relation.replace("<", ">"), right, left
    return left if right == 0 else minus(right) if left == 0 else ("+", left, minus(right)), relation


def negation(condition: Condition, sorts: Sorts) -> Condition:
    """What holds where the condition is defined and false."""
    operation, *parts = condition
    if operation in ("and", "or"):
        return ("or" if operation == "and" else "and", *(negation(part, sorts) for part in parts))
    if operation != "=":
        return (OPPOSITE[operation], *parts)
    if is_vector(gap := difference(condition)[0], sorts):
        return (">", ("^", ("norm", gap), 2), 0)
    return ("or", ("<", *parts), (">", *parts))


def unfolded(term: Term) -> Term:
    """The definition of the term's operation, if it is one of those that others define."""
    operation, u = term[:2]
    match operation:
        case "abs":
            return ("max", u, minus(u))
        case "cosh":
            return ("*", HALF, ("+", ("exp", u), ("exp", minus(u))))
        case "sinh":
            return ("*", HALF, ("+", ("exp", u), minus(("exp", minus(u)))))
        case "tanh":
            return ("*", ("sinh", u), ("^", ("cosh", u), -1))
        case "sqrt":
            return ("^", u, HALF)
    raise Invalid(f"{operation} has no rule here")


def substituted(term: Term, name: str, value: Term) -> Term:
    if not isinstance(term, tuple):
        return value if term == name else term
    require(term[0] != "E" or name not in walk(term), "nothing is substituted inside E")
    return (term[0], *(substituted(operand, name, value) for operand in term[1:]))


def derivative(term: Term, name: str) -> Term:
    """By the usual rules. Where the result is defined, the term is differentiable within its domain."""
    if name not in walk(term):
        return 0
    if term == name:
        return 1
    operation, u, *others = term
    match operation:
        case "+":
            return ("+", *(derivative(operand, name) for operand in term[1:] if name in walk(operand)))
        case "*":
            varying = [k for k in range(1, len(term)) if name in walk(term[k])]
            return ("+", *((*term[:k], derivative(term[k], name), *term[k + 1 :]) for k in varying))
        case "^" if name in walk(others[0]):
            return derivative(("exp", ("*", others[0], ("log", u))), name)
        case "^":
            return ("*", others[0], ("^", u, ("+", others[0], -1)), derivative(u, name))
        case "exp" | "log":
            return ("*", term if operation == "exp" else ("^", u, -1), derivative(u, name))
    return derivative(unfolded(term), name)
