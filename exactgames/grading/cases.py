"""A response by cases, as people type it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, unknown
from exactgames.exact.numbers import is_sequence
from exactgames.grading.vectors import key, split, tidied

MAX_CASE_LENGTH = 2000

_KEYWORD = re.compile(
    r"\b(?:if|elif|when|otherwise|else)\b|[<≤≥∈]|(?<!-)>|\bfor\b(?=.*(?:=|\bin\b))", re.IGNORECASE
)
_IF, _ELSE = r"(?:(?:else |otherwise,? )?if|elif|when|for)\b", r"(?:otherwise|else)\b"
_THEN = r"(?:[:→⇒]|->|=>(?= )|\bthen\b|\bplay\b|, ?(?=x\b|[(\[]))"
_SHAPES = [
    re.compile(shape, re.IGNORECASE | re.DOTALL)
    for shape in (
        rf"{_IF}(?P<where>.+?){_THEN}[ :]*(?P<mix>.+)",
        rf"{_ELSE}[ ,:]*(?P<mix>.+)",
        rf"(?P<mix>.+?)\b{_IF}(?P<where>.+)",
        rf"(?P<mix>.+?)\b{_ELSE}",
        rf"(?P<where>[^:]*?[<>=≤≥∈].*?){_THEN}[ :]*(?P<mix>.+)",
    )
]
_PREFIX = re.compile(
    r"(?:(?:then|always:?|play|x ?(?:\(y\))? ?(?:=|:|is\b|(?=∝|\\?prop)))\s*)*", re.IGNORECASE
)
_PROPORTIONAL = re.compile(r"(?:∝|\\propto|proportional(?:ly)? to)\s*", re.IGNORECASE)
_INTERVAL = re.compile(r"(\w+) ?(?:∈|\\in\b|\bin\b) ?([\[(\]])([^,;]+)[,;]([^\])\[]+)([\])\[])")


class Written(NamedTuple):
    """Play `mix`, or the mix `proportional` to it, where the condition `where` holds. None is everywhere."""

    where: str | None
    mix: Any
    proportional: bool = False


def read_cases(written: Any) -> list[Written]:
    """One mix, text with "if" and "otherwise", or a list of such texts or of tables with `if` and `mix`."""
    if isinstance(written, str):
        written = re.sub(r"\s+for (?:all|every|any) \w+", "", tidied(written))
        return (
            list(map(_from_text, _clauses(written))) if _KEYWORD.search(written) else [_case(None, written)]
        )
    if not is_sequence(written):
        return [Written(None, written)]
    entries = list(written)
    if entries and all(isinstance(entry, Mapping) for entry in entries):
        return list(map(_from_table, entries))
    if all(isinstance(entry, str) for entry in entries) and _KEYWORD.search(lines := "\n".join(entries)):
        return read_cases(lines)
    return [Written(None, entries)]


def _clauses(written: str) -> Iterator[str]:
    """Each ends with its line, at a semicolon, before "else", or at a comma after a condition."""
    written = re.sub(r"(?m)^[ \t]*(?:[-*•]|\d[.)]) ", "", written)
    written = re.sub(
        r"(:|\bthen|\belse|\botherwise(?=\s*\n[ \t]))[ \t]*\n\s*", r"\1 ", written, flags=re.IGNORECASE
    )
    written = re.sub(rf"(?<=\S)[ ,]+(?={_ELSE}[ ,:]*[^\s;,.])", "\n", written, flags=re.IGNORECASE)
    for line in split(written, ";\n"):
        if len(line) > MAX_CASE_LENGTH:
            raise InputError(f"a line of cases is longer than the limit of {MAX_CASE_LENGTH} characters")
        clause, *pieces = split(line, ",") or [""]
        for i, piece in enumerate(pieces):
            if _KEYWORD.search(clause) and _KEYWORD.search(",".join(pieces[i:])) and _shape(clause):
                yield clause
                clause = piece
            else:
                clause += ", " + piece
        yield clause


def _shape(clause: str) -> re.Match[str] | None:
    return next(filter(None, (shape.fullmatch(tidied(clause)) for shape in _SHAPES)), None)


def _from_text(clause: str) -> Written:
    if not (match := _shape(clause)):
        raise InputError(
            f"{clause[:60]!r} is not a case such as 'if y1 <= 1/2: (1, 0)' or 'otherwise: (0, 1)'"
        )
    return _case(match.groupdict().get("where"), match["mix"])


def _from_table(table: Mapping[Any, Any]) -> Written:
    roles = dict.fromkeys(("if", "when", "where"), "if") | dict.fromkeys(("mix", "x", "play", "then"), "mix")
    for name in table:
        if key(str(name)) not in roles:
            raise unknown("key", str(name), roles)
    parts = {roles[key(name)]: value for name, value in table.items()}
    if "mix" not in parts or not isinstance(parts.get("if", ""), str):
        raise InputError("a case has a `mix`, and a condition in quotes under `if`")
    return _case(None if key(parts.get("if", "else")) in ("else", "otherwise") else parts["if"], parts["mix"])


def _case(where: str | None, mix: Any) -> Written:
    where = where and _INTERVAL.sub(_as_inequalities, tidied(where))
    if not isinstance(mix, str):
        return Written(where, mix)
    *scaled, mix = _PROPORTIONAL.split(_PREFIX.sub("", mix.strip(), count=1), maxsplit=1)
    labels, _, weights = (split(side, ":") for side in mix.partition("="))
    if len(labels) == len(weights) > 1 and mix.count("=") == 1:  # T : B = y2 : y1
        return Written(where, dict(zip(labels, weights)), True)
    if any(scaled):
        raise InputError(f"{scaled[0][:40]!r} is not expected before 'proportional to'")
    return Written(where, mix, bool(scaled))


def _as_inequalities(interval: re.Match[str]) -> str:
    name, opening, low, high, closing = interval.groups()
    return f"({low} {'<=' if opening == '[' else '<'} {name} {'<=' if closing == ']' else '<'} {high})"
