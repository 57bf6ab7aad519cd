"""Reading formulas as they are typed on paper."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args
from lark.lark import PostLex

from exactgames.exact.decimals import read_decimal
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions.tree import FUNCTIONS, MAX_NESTING, Node, apply, number

MAX_LENGTH = 100_000

# One grammar serves quantities and conditions, since a bracket may open either. _Builder keeps them apart.
_GRAMMAR = r"""
?items: either (COMMA either)*
?either: both (_OR both)*
?both: chain (_AND chain)*
?chain: sum (RELATION sum)*
?sum: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: SIGN signed | adjacent
?adjacent: power | adjacent_
adjacent_: power power+
?power: atom | atom _POWER exponent | atom SUPERSCRIPT -> superscript
?exponent: power | SIGN exponent -> signed
?atom: NUMBER -> number | NAME -> name | OPEN items _CLOSE -> bracket | FUNCTION OPEN items _CLOSE -> call
    | LEFT_BAR items _RIGHT_BAR -> bars | LEFT_ANGLE items _RIGHT_ANGLE -> angles

NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
NAME: /[^\W\d⁰¹²³⁴-⁹¼-¾⅐-⅞][^\W⁰¹²³⁴-⁹¼-¾⅐-⅞]*'*/
FUNCTION.2: /(?i:abs|max|min|norm|sqrt|exp|log|ln|√)(?=\s*[(\[{])/
_AND.2: /(?i:and)\b|&&?|∧/
_OR.2: /(?i:or)\b|∨/
RELATION: /[<>!=]=|=[<>]|[<>=≤≥≠]/
SIGN: /[-+]/
TIMES: /[*\/]/
_POWER.2: /\^|\*\*/
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
COMMA: ","
OPEN: /[(\[{]/
_CLOSE: /[)\]}]/
LEFT_BAR: /[|‖]/
LEFT_ANGLE: "⟨"
_RIGHT_ANGLE: "⟩"
%declare _RIGHT_BAR
%ignore /\s+/
"""
_TYPOGRAPHY = str.maketrans("−–×·⋅∗÷⁄⩽⩾≦≧", "--****//≤≥≤≥")
_CLOSING = dict(zip("([{|‖⟨", ")]}|‖⟩"))
_ENDS_OF_OPERANDS = ("NUMBER", "NAME", "SUPERSCRIPT", "_CLOSE", "_RIGHT_BAR", "_RIGHT_ANGLE")
_NUMBER_THEN_COMMA = re.compile(r"[=<>≤≥][-+−\d\s./]+,$")
_COMMA_THEN_NUMBER = re.compile(r",[-+−\d\s./]+[=<>≤≥]")
_INTERVAL = "; write an interval as 0 <= u <= 1"
_ADVICE = {
    "∈": _INTERVAL,
    "\\": "; in place of LaTeX, write <=, >=, a/b and max(u, v)",
    ";": "; join conditions by 'and', and separate arguments by commas",
    "%": "; write 50% as 0.5",
}
_SYNONYMS = {"√": "sqrt", "ln": "log", "e": "E", "𝔼": "E"}


def read_formula(text: str, functions: tuple[str, ...] = ()) -> Node:
    """`functions` are names to take as functions too. With "dot" among them, ⟨u, v⟩ is dot(u, v)."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than the limit of {MAX_LENGTH} characters")
    try:
        parsed: Any = _parser(functions).parse(text.translate(_TYPOGRAPHY))
    except UnexpectedCharacters as error:
        raise InputError(
            f"column {1 + (error.pos_in_stream or 0)}: {error.char!r} has no meaning here"
            + _ADVICE.get(error.char, "")
        ) from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise InputError("the formula ends too early" if text.strip() else "it is empty") from None
        raise _error(error.token, f"{error.token[:20]!r} is not expected here") from None
    return _listed_conditions(parsed, text) if parsed.operation == "list" else _checked(parsed, None)


@cache
def _parser(functions: tuple[str, ...]) -> Lark:
    return Lark(
        _GRAMMAR,
        start="items",
        parser="lalr",
        lexer="basic",
        postlex=_Brackets(functions),
        transformer=_Builder(),
    )


def _column(token: Token) -> int:
    """Counted from the start of the formula, even if that spans lines."""
    return 1 + (token.start_pos or 0)


def _error(token: Token, message: object) -> InputError:
    return InputError(f"column {_column(token)}: {message}")


class _Brackets(PostLex):
    """Matches brackets, tells closing bars from opening ones, and refuses numbers that no sign precedes."""

    always_accept = ()

    def __init__(self, functions: tuple[str, ...]) -> None:
        self.functions = functions

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened: list[Token] = []
        after_operand = False
        for token in map(self._classified, stream):
            if token.type == "LEFT_BAR" and after_operand and opened and opened[-1] == token.value:
                token = token.update("_RIGHT_BAR")
            if token.type in ("OPEN", "LEFT_BAR", "LEFT_ANGLE"):
                opened.append(token)
                if len(opened) > MAX_NESTING:
                    raise _error(token, f"the nesting is deeper than the limit of {MAX_NESTING}")
            elif token.type in ("_CLOSE", "_RIGHT_BAR", "_RIGHT_ANGLE"):
                if not opened or _CLOSING[opened.pop().value] != token.value:
                    raise _error(token, f"{token.value!r} does not close the last bracket that was opened")
            elif token.type == "NUMBER" and after_operand:
                raise _error(token, f"an operator is missing before {token[:20]}")
            after_operand = token.type in _ENDS_OF_OPERANDS
            yield token
        if opened:
            raise _error(opened[-1], f"{opened[-1].value!r} is never closed")

    def _classified(self, token: Token) -> Token:
        if token.type == "LEFT_ANGLE" and "dot" not in self.functions:
            raise _error(token, f"{token.value!r} has no meaning here")
        return token.update("FUNCTION") if token.type == "NAME" and token.value in self.functions else token


def _checked(node: Node, condition: bool | None = False) -> Node:
    """The node, if it is a condition or a quantity as asked; None accepts either."""
    if node.operation == "list":
        raise node.error("a list can stand only in max, min or norm")
    if condition is not None and node.is_condition != condition:
        raise node.error("a comparison is needed here" if condition else "a comparison is not a quantity")
    return replace(node, operation="*") if node.operation == "adjacent" else node


def _listed_conditions(listed: Node, text: str) -> Node:
    """Commas mean "and", but not in "0 <= u, v <= 1" or "u <= 0,5", which people read otherwise."""
    comma = 0
    for part, following in pairwise(listed.operands):
        start = comma
        comma = text.rindex(",", 0, min(node.column for node in following.walk() if node.column))
        if re.match(r"\d,\d", text[comma - 1 : comma + 2]):
            raise InputError(f"column {comma + 1}: write decimals with a point, and join conditions by 'and'")
        beside_number = _NUMBER_THEN_COMMA.search(text, start, comma + 1) or _COMMA_THEN_NUMBER.match(
            text, comma
        )
        if not (part.is_condition and following.is_condition and beside_number):
            raise InputError(f"column {comma + 1}: the comma is ambiguous; join whole comparisons by 'and'")
    if any(part.operation == "or" for part in listed.operands):
        raise listed.error("commas beside 'or' are ambiguous; use 'and'")
    return apply("and", *listed.operands)


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    """One method for each rule. The operations "list" and "adjacent" live only while a formula is read."""

    def number(self, token: Token) -> Node:
        with located(f"column {_column(token)}"):
            return Node("number", value=read_decimal(token), column=_column(token))

    def name(self, token: Token) -> Node:
        return Node("name", name=token.value, column=_column(token))

    def items(self, *parts: Any) -> Node:
        return apply("list", *parts[::2])

    def bracket(self, _: Token, inner: Node) -> Node:
        return inner if inner.operation == "list" else _checked(inner, None)

    def bars(self, bar: Token, inner: Node) -> Node:
        return _call("abs" if bar == "|" else "norm", inner, _column(bar))

    def angles(self, angle: Token, inner: Node) -> Node:
        return _call("dot", inner, _column(angle))

    def call(self, function: Token, _: Token, inner: Node) -> Node:
        return _call(_SYNONYMS.get(function.casefold(), function.casefold()), inner, _column(function))

    def power(self, base: Node, exponent: Node) -> Node:
        return apply("^", _checked(base), _checked(exponent))

    def superscript(self, base: Node, digits: Token) -> Node:
        return self.power(base, number(read_decimal(normalize("NFKC", digits).translate(_TYPOGRAPHY))))

    def adjacent_(self, *factors: Node) -> Node:
        for first, second in pairwise(factors):
            if first.operation == "name" and second.operation == "list":
                if first.name == "in":
                    raise first.error(f"'in' has no meaning here{_INTERVAL}")
                raise first.error(unknown("function", first.name, FUNCTIONS))
        return apply("adjacent", *map(_checked, factors))

    def signed(self, sign: Token, operand: Node) -> Node:
        signed = -_checked(operand) if sign == "-" else _checked(operand)
        kind = "adjacent" if operand.operation == "adjacent" else signed.operation
        return replace(signed, operation=kind, column=operand.column)

    def product(self, first: Node, *rest: Any) -> Node:
        factors = [_checked(first)]
        for operator, factor in zip(rest[::2], rest[1::2]):
            if operator == "/" and factor.operation == "adjacent":
                raise _error(operator, "a quotient like 1/2u is ambiguous; write (1/2)u or 1/(2u)")
            factors.append(_checked(factor) ** -1 if operator == "/" else _checked(factor))
        return apply("*", *factors)

    def sum(self, first: Node, *rest: Any) -> Node:
        return apply("+", *map(_checked, [first, *map(self.signed, rest[::2], rest[1::2])]))

    def chain(self, *parts: Any) -> Node:
        sides = list(map(_checked, parts[::2]))
        comparisons = list(map(_comparison, sides, parts[1::2], sides[1:]))
        return comparisons[0] if len(comparisons) == 1 else apply("and", *comparisons)

    def both(self, *parts: Node) -> Node:
        return apply("and", *(_checked(part, True) for part in parts))

    def either(self, *parts: Node) -> Node:
        return apply("or", *(_checked(part, True) for part in parts))


def _comparison(left: Node, relation: Token, right: Node) -> Node:
    if relation.value in ("<", ">"):
        return Node(">", (left, right) if relation == ">" else (right, left), column=_column(relation))
    if relation.value in ("!=", "≠"):
        return apply("or", *(_comparison(left, relation.update(value=sign), right) for sign in "<>"))
    sides = (right, left) if relation.value in ("<=", "=<", "≤") else (left, right)
    return Node("=" if relation.value in ("=", "==") else ">=", sides, column=left.column)


def _call(function: str, inner: Node, column: int) -> Node:
    arguments = inner.operands if inner.operation == "list" else (inner,)
    if function == "norm" and len(arguments) == 2 and arguments[0].operation == "list":
        return _norm_of_order(arguments[0].operands, arguments[1], column)
    call = Node(function, tuple(map(_checked, arguments)), column=column)
    if function == "dot" and len(arguments) != 2:
        raise call.error("an inner product takes two vectors")
    if len(arguments) > 1 and function not in ("max", "min", "norm", "dot"):
        raise call.error(f"{function} takes one argument; the length of a vector is norm(u, v)")
    return call


def _norm_of_order(entries: Sequence[Node], order: Node, column: int) -> Node:
    """norm([u, v], p), as in numpy."""
    if order == number(2):
        return Node("norm", tuple(map(_checked, entries)), column=column)
    if order != number(1) and order.name.casefold() != "inf":
        raise order.error("the order of a norm must be 1, 2 or inf")
    return apply("+" if order.is_number else "max", *(_call("abs", _checked(v), column) for v in entries))
