"""A `Math` as MathML, which browsers set by themselves."""

import re
from collections.abc import Iterator
from html import escape

_TOKEN = re.compile(r"\\math(?:it|rm)\{[^{}]*\}|\\[a-z]+|[0-9]+(?:\.[0-9]+)?|\S")
_OPENING, _CLOSING = "([⟨⦃", ")]⟩⦄"
_INFIX = "=<>≤≥≈∈∉⊂⪰∪+−:,"
_FUNCTIONS = (r"\exp", r"\log", r"\cosh", r"\sinh", r"\tanh", r"\max", r"\min")
_SHOWN_AS = {"⦃": "{", "⦄": "}"}
_LONGEST_UNBROKEN = 50  # a longer formula may wrap, so that it fits a narrow window


def mathml(source: str, display: bool = False) -> str:
    """Browsers do not break a formula, so a long one comes in parts, each ending with an operator."""
    parts = [""]
    for token, element in _row(iter(_TOKEN.findall(source))):
        parts[-1] += element
        if len(source) > _LONGEST_UNBROKEN and token in _INFIX and 'form="infix"' in element:
            parts.append("")
    opening = '<math displaystyle="true">' if display else "<math>"
    return "<wbr>".join(f"{opening}{part}</math>" for part in parts if part)


def _row(tokens: Iterator[str]) -> list[tuple[str, str]]:
    """Up to the closing brace, each element with its first token."""
    row: list[tuple[str, str]] = []
    for token in tokens:
        if token == "}":
            break
        if token in "^_":
            tag, (first, base) = "msup" if token == "^" else "msub", row.pop()
            row.append((first, f"<{tag}>{base}{_element(next(tokens), tokens)}</{tag}>"))
        else:
            follows_value = bool(row) and row[-1][0] not in (*_INFIX, *_OPENING, r"\quad")
            row.append((token, _element(token, tokens, follows_value)))
    return row


def _element(token: str, tokens: Iterator[str], follows_value: bool = False) -> str:
    if token == "{":
        return f"<mrow>{''.join(element for _, element in _row(tokens))}</mrow>"
    if token == r"\frac":
        return f"<mfrac>{_element(next(tokens), tokens)}{_element(next(tokens), tokens)}</mfrac>"
    if token == r"\sqrt":
        return f"<msqrt>{_element(next(tokens), tokens)}</msqrt>"
    if token in _FUNCTIONS:
        return f'<mo lspace="{"0.17em" if follows_value else "0"}" rspace="0">{token[1:]}</mo>'
    if token == r"\quad":
        return '<mspace width="1em"></mspace>'
    if token.startswith(r"\math"):
        word = escape(token[8:-1].replace(r"\_", "_"))
        return f'<mi mathvariant="normal" class="{token[5:7]}">{word}</mi>'
    if token[0].isdigit():
        return f"<mn>{token}</mn>"
    if token.isalpha() or token in "…∅":
        return f"<mi>{token}</mi>"
    if token in f"{_OPENING}{_CLOSING}‖|′/.":
        return f'<mo stretchy="false" lspace="0" rspace="0">{_SHOWN_AS.get(token, token)}</mo>'
    if token == ":":
        return '<mo form="infix" lspace="0.3em" rspace="0.3em">:</mo>'
    return f'<mo form="{"infix" if follows_value and token != "∑" else "prefix"}">{escape(token)}</mo>'
