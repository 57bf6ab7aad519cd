"""TOML and JSON files, with their numbers digit for digit."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

from exactgames.checker.reading import MAX_DIGITS
from exactgames.exact.decimals import MAX_EXPONENT, Unquoted, rounded_fraction, unquoted
from exactgames.exact.errors import InputError
from exactgames.formats.files import read_text

MAX_NESTING = 100  # far below the depth at which Python stops recursing
_TOO_DEEP = f"lists and tables are nested deeper than the limit of {MAX_NESTING}"
_LEMMA_KEYS = {"claim", "given", "numbers", "integers", "vectors", "random"}
_SLIPS = {
    r"^\s*```": "remove the lines with ```",
    r"^\s*(//|#)": "JSON has no comments, and TOML's start with #",
    r"\xa0": "replace the no-break spaces by ordinary ones",
    r"[“”„‘’]": "use straight quotes",
    r"[\[,]\s*\(|\bpayoffs\s*=\s*\(": "a vector needs square brackets, as in [1, 0]",
    r"[\[,=:]\s*-?\.[0-9]": "a decimal needs a digit before its point, as in 0.5",
    r"[0-9]\s?/\s?[0-9]": 'a fraction needs quotes, as in "1/3"',
    r"\b(True|False)\b": "write true and false in lower case",
    r"\bNone\b|=.*\bnull\b": 'write an unbounded side as "inf" or "-inf"',
    r",\s*}|^\s*}|\x22:.*,\s*]": "a comma before a closing bracket may be the cause",
    r"^\s*target\s*=\s*[^\s\x22'{\[]": "a formula needs quotes",
}


def read_document(path: str | Path, rationalize: bool = False) -> dict[str, Any]:
    """The table in a TOML or JSON file. Decimals come as `Unquoted`, for `to_fraction` to read.

    With `rationalize`, one that looks like a rounded fraction comes as that fraction.
    """
    source = read_text(path)
    if not source.strip():
        raise InputError("the file is empty")
    is_json = Path(path).suffix.lower() == ".json" or source.lstrip().startswith("{")
    try:
        with _long_integers():
            document = (_parse_json if is_json else _parse_toml)(
                source, _rounded if rationalize else unquoted
            )
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError as error:
        if type(error) is ValueError:  # from int(); a syntax error is of a subclass
            raise InputError(f"a number is longer than the limit of {MAX_DIGITS} digits") from None
        raise InputError(
            f"not valid {'JSON' if is_json else 'TOML'}: {error}{_advice(source, error)}"
        ) from None
    if not isinstance(document, dict):
        raise InputError('a table of keys is needed, such as {"payoffs": ..., "target": ...}')
    _require_shallow(document)
    return document


def read_subject(path: str | Path, rationalize: bool = False) -> dict[str, Any]:
    """As `read_document`, where a game, a chain or a lemma is meant."""
    document = read_document(path, rationalize)
    if "proof" in document and "claim" in document:
        raise InputError("this is a certificate; `exactgames verify` takes certificates")
    return document


def is_lemma(keys: Collection[str]) -> bool:
    """Whether a file with these keys is meant as a lemma, even if one of them is missing or misspelt."""
    return not {"payoffs", "question", "matrix"} & {*keys} and not _LEMMA_KEYS.isdisjoint(keys)


def _parse_json(source: str, decimal: Callable[[str], Any]) -> Any:
    return json.loads(source, parse_float=decimal, parse_constant=unquoted, object_pairs_hook=_unique)


def _parse_toml(source: str, decimal: Callable[[str], Any]) -> Any:
    import tomllib

    return tomllib.loads(source, parse_float=decimal)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {repeated[:60]!r} is given twice")
    return table


def _rounded(literal: str) -> Unquoted | Fraction:
    value = unquoted(literal)
    # What is no number, or too large, is left to be refused where its place is known.
    return (
        value.is_finite() and abs(value.adjusted()) < MAX_EXPONENT // 2 and rounded_fraction(value)
    ) or value


@contextmanager
def _long_integers() -> Iterator[None]:
    """Both parsers call int(), which by default stops at 4,300 digits."""
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(MAX_DIGITS)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(usual)


def _advice(source: str, error: ValueError) -> str:
    """The usual cause of a syntax error, if the text around it shows one."""
    if "overwrite" in str(error):
        return "; a key is given twice"
    place = re.search(r"line (\d+)", str(error))
    line = re.sub(r'"[^"]*"', '""', source.split("\n")[int(place[1]) - 1 if place else -1])
    return next((f"; {advice}" for slip, advice in _SLIPS.items() if re.search(slip, line)), "")


def _require_shallow(document: dict[str, Any]) -> None:
    level: list[Any] = [document]
    for _ in range(MAX_NESTING):
        level = [
            entry
            for part in level
            for entry in (part.values() if type(part) is dict else part)
            if type(entry) is list or type(entry) is dict
        ]
    if level:
        raise InputError(_TOO_DEEP)
