"""From a formula as it was typed to the checker's tree. What has two readings is refused."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb
from unicodedata import category, normalize

from exactgames.checker.lemma.terms import (
    ARITY,
    OPPOSITE,
    Condition,
    Sorts,
    Term,
    difference,
    is_vector,
    read_condition,
)
from exactgames.checker.polynomials import MAX_DEGREE
from exactgames.checker.reading import Invalid
from exactgames.exact.errors import InputError, unknown
from exactgames.exact.expressions import Node
from exactgames.lemmas.search.trees import to_json
from exactgames.lemmas.spelling import spelled_out

MAX_LENGTH = 20_000
MAX_TERMS = 20_000

_FUNCTIONS = ("cosh", "sinh", "tanh", "dot", "𝔼")
GREEK = (
    "alpha", "beta", "gamma", "delta", "eps", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "lam",
    "mu", "nu", "xi", "rho", "sigma", "tau", "phi", "chi", "psi", "omega",
)  # fmt: skip
# A name that needs no declaration: one letter, or the name of a Greek one, and then digits, a subscript or primes.
_SYMBOL = re.compile(rf"(?:[^\W\d_]|(?i:{'|'.join(GREEK)}))(?:[0-9₀-₉ᵢⱼₐ-ₜ]+|_(?=\w)[^\W\d_]*\d*)?'*")
_CONSTANTS = (
    {"e": "write exp(x) for e^x"}
    | dict.fromkeys(("pi", "π"), "π is not available")
    | dict.fromkeys("ΣΠ", "sums and products must be written out")
)


def parse(text: str, sorts: Sorts, parameters: Collection[str]) -> tuple[str, Node]:
    """The text spelled out, and its tree. E is the expectation if a bracket follows it, and then no variable."""
    from exactgames.exact.expressions.grammar import read_formula  # lark takes long to import

    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than the limit of {MAX_LENGTH} characters")
    declared = {*sorts, *parameters}
    text = spelled_out(text, declared, vector_names(sorts))
    call = re.search(r"(?<![^\W\d])E\s*[(\[{]", text)
    if call and "E" in declared:
        raise InputError(
            f"column {call.start() + 1}: E is declared as a variable; write E*(...), or rename it"
        )
    formula = read_formula(text, (*_FUNCTIONS, "E") if call else _FUNCTIONS)
    if not formula.is_condition:
        raise InputError("a comparison with <=, <, >=, > or = is needed")
    return text, formula


def vector_names(sorts: Sorts) -> set[str]:
    return {name for name in sorts if is_vector(name, sorts)}


def undeclared_numbers(
    formulas: Sequence[tuple[str, Node]], sorts: Sorts, parameters: Collection[str]
) -> list[str]:
    """The other names, if each can only be meant as a real variable. `formulas` pairs each text with its tree."""
    declared, vectors = {*sorts, *parameters}, vector_names(sorts)
    places: dict[str, list[bool]] = {}
    for text, formula in formulas:
        for node in formula.walk():
            takes_vectors = node.operation in ("norm", "dot", "E") or _is_double_bar(node)
            if takes_vectors and node.names - declared and not node.names & vectors:
                option = "random" if node.operation == "E" else "vectors"
                raise InputError(
                    f"declare the vectors, as in --{option} {','.join(sorted(node.names - declared))}"
                )
            if node.operation == "name" and node.name not in declared:
                after = text[(node.column or 1) - 1 + len(node.name) :]
                places.setdefault(node.name, []).append(after.lstrip().startswith(("(", "[")))
    for name, is_called in places.items():
        if all(is_called) and name not in _CONSTANTS:
            raise InputError(f"{name[:40]} is no known function; for a product, write {name[:40]}*(...)")
        _require_variable(name, {*declared, *places} - {name})
    return list(places)


def _require_variable(name: str, others: set[str]) -> None:
    """Refuse a name that may be meant as a constant, a product, an index, or another name spelled otherwise."""

    def spelling(name: str) -> str:
        return normalize("NFKC", name).replace("_", "")

    if advice := _CONSTANTS.get(spelling(name)):
        raise InputError(f"{advice}; if {name} is a variable, declare it among the numbers")
    if twin := min((other for other in others if spelling(other) == spelling(name)), default=None):
        raise InputError(
            f"{name[:40]} and {twin[:40]} are spelled differently; if they are two variables, declare both"
        )
    cuts = ((name[:k], name[k:]) for k in range(name.find("_") + 2, len(name)) if "_" in name)
    parts = next((parts for parts in cuts if {*parts} <= others), ())
    if parts or not _SYMBOL.fullmatch(name) or category(name[0]) not in ("Ll", "Lu"):
        factors = parts or (name if 1 < len(name) < 5 and name.isalpha() else ())
        product = f"for a product, write {'*'.join(factors)}; " if factors else ""
        raise InputError(
            f"{name[:40]!r} is ambiguous: {product}for one variable, declare it among the numbers"
        )


def _is_double_bar(node: Node) -> bool:
    """||v|| is ‖v‖, and for a number it is |v|."""
    return node.operation == "abs" == node.operands[0].operation


def conditions(formula: Node, sorts: Sorts, parameters: Mapping[str, Fraction]) -> list[Condition]:
    """The links of a chain, or the parts of a conjunction."""
    if formula.operation == "and":
        return [link for part in formula.operands for link in conditions(part, sorts, parameters)]
    try:
        return [read_condition(to_json(_Reader(sorts, parameters).condition(formula)), sorts)]
    except Invalid as error:
        raise InputError(str(error)) from None


class _Reader:
    def __init__(self, sorts: Sorts, parameters: Mapping[str, Fraction]) -> None:
        self.sorts, self.parameters = sorts, parameters

    def condition(self, node: Node) -> Condition:
        if node.operation in ("and", "or"):
            match condition := (node.operation, *map(self.condition, node.operands)):
                case ("or", ("<", u, v), (">", *sides)) if sides == [u, v]:  # u != v
                    if is_vector(gap := difference(("=", u, v))[0], self.sorts):
                        return (">", ("norm", gap), 0)
            return condition
        if node.operation not in ("=", *OPPOSITE):
            raise node.error("a comparison is needed")
        first, second = map(self.term, node.operands)
        # The grammar turns a <= b round. The columns tell how it was typed.
        starts = [
            min((part.column or 0 for part in side.walk() if part.column), default=0)
            for side in node.operands
        ]
        if node.operation in OPPOSITE and starts[0] > starts[1]:
            return (node.operation.replace(">", "<"), second, first)
        return (node.operation, first, second)

    def term(self, node: Node) -> Term:
        if node.is_number:
            return node.value
        if node.operation == "name":
            return self._name(node)
        if _is_double_bar(node):
            return self.term(replace(node.operands[0], operation="norm"))
        term = self._operation(node, [self.term(operand) for operand in node.operands])
        try:
            is_vector(term, self.sorts)
        except Invalid as error:
            raise node.error(error) from None
        return term

    def _operation(self, node: Node, operands: list[Term]) -> Term:
        operation = node.operation
        if operation == "norm" and len(operands) > 1:
            raise node.error("norm takes one vector; for numbers, write sqrt(a^2 + b^2)")
        if operation == "norm" and not is_vector(operands[0], self.sorts):
            return ("abs", *operands)
        if operation == "*" and len(operands) == 2 and isinstance(operands[0], Fraction):
            match operands[1]:
                case ("^", Fraction() as bottom, -1) if (
                    bottom and operands[0].denominator == bottom.denominator == 1
                ):
                    return operands[0] / bottom
        if operation == "^" and isinstance(exponent := operands[1], Fraction):
            self._require_small(node, exponent)
        if operation not in ARITY:
            raise node.error("a comparison is not a quantity")
        return (operation, *operands)

    def _require_small(self, power: Node, exponent: Fraction) -> None:
        base, k = power.operands[0], abs(exponent.numerator)
        if not base.names - {*self.parameters}:
            return
        if max(k, exponent.denominator) > MAX_DEGREE:
            raise power.error(f"the exponent passes the limit of {MAX_DEGREE}")
        if base.operation == "+" and comb(len(base.operands) + k - 1, k) > MAX_TERMS:
            raise power.error(f"the power has more terms than the limit of {MAX_TERMS}")

    def _name(self, node: Node) -> Term:
        name, known = node.name, [*self.sorts, *self.parameters]
        if name in self.sorts:
            return name
        if name in self.parameters:
            return self.parameters[name]
        if 1 < len(name) < 5 and all(letter in known for letter in name):
            raise node.error(f"unknown name {name!r}; for a product, write {'*'.join(name)}")
        if name == "e":
            raise node.error(f"unknown name 'e'; {_CONSTANTS['e']}")
        raise node.error(unknown("name", name, known) if known else f"{name[:40]!r} is not declared")
