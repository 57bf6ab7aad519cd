"""Habits of writing that the grammar lacks. Those with one meaning are spelled out, and the others are refused."""

import re
from collections.abc import Collection
from itertools import pairwise

from exactgames.checker.lemma.terms import NAME
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node

_FUNCTIONS = ("log", "ln", "exp", "sqrt", "abs", "cosh", "sinh", "tanh", "max", "min", "norm", "dot")
_ATOM = rf"(?:{NAME.pattern}|[0-9]+(?:\.[0-9]+)?)"
_WORD_STARTS = r"(?<![^\W\d])"
_RELATIONS = "<>=≤≥≠⩽⩾≦≧!"
# A space is used up where there is one, so that later columns stay in place.
_TERM_ENDS = rf"(?:\s(?=\s*(?:[-+−–{_RELATIONS}]|and\b|or\b))|(?=\s*(?:$|[)\]}},{_RELATIONS}])))"
_BARE_CALL = re.compile(rf"{_WORD_STARTS}(log|ln|exp|sqrt|cosh|sinh|tanh)\s+({_ATOM}){_TERM_ENDS}")
_BARE_ROOT = re.compile(rf"(√)\s*({_ATOM}){_TERM_ENDS}")
_BARE_MEAN = re.compile(rf"{_WORD_STARTS}([E𝔼])\s*(‖[^‖]+‖(?:\s*\^2|\s*²)?|⟨[^⟨⟩]+⟩){_TERM_ENDS}")
_ANGLES = re.compile(rf"<([^{_RELATIONS},]+),([^{_RELATIONS},]+)>")
_LISTED = re.compile(rf"\s*({NAME.pattern}(?:\s*,\s*{NAME.pattern})+)(\s*[{_RELATIONS}]+\s*-?{_ATOM})\s*")
_EUCLIDEAN = re.compile(r"(?:(?<=‖)|(?<=\|\|))(?:_2|₂)(?![0-9₀-₉])")
_SCIENTIFIC = re.compile(r"(?<![\w.])(?!1[eE])[0-9.]+(([eE])[-+−–]?[0-9]+)")
_MISLEADING = {
    r"=>": "=> is ambiguous; write >=, or put the hypotheses in `given`",
    r"(?:\^|\*\*)\s*(?:\+|[-−–][-+−–\s])|_\+": "write max(x, 0) for a positive part, and max(-x, 0) for a negative",
    r"(?:\^|\*\*)\s*[-−–]?1\s*/\s*[0-9]": "a power like x^1/2 is ambiguous; write x^(1/2)",
}


def spelled_out(text: str, declared: Collection[str], vectors: Collection[str]) -> str:
    """With `log x`, `√x`, `‖u‖₂`, `E‖g‖²`, `<u, v>` and `x, y >= 0` as the grammar has them."""

    def angles(pair: re.Match[str]) -> str:
        is_product = all({*NAME.findall(side)} & {*vectors} for side in pair.groups())
        return f"⟨{pair[1]},{pair[2]}⟩" if is_product else pair[0]

    for pattern, advice in _MISLEADING.items():
        if found := re.search(pattern, text):
            raise _error(found.start(), advice)
    if listed := _LISTED.fullmatch(text):
        return " and ".join(name + listed[2] for name in listed[1].split(","))
    text = _EUCLIDEAN.sub(lambda index: " " * len(index[0]), text)
    text = _BARE_ROOT.sub(r"\1(\2)", _BARE_CALL.sub(r"\1(\2)", _ANGLES.sub(angles, text)))
    text = text if "E" in declared else _BARE_MEAN.sub(r"\1[\2]", text)
    for word in NAME.finditer(text):
        _require_no_other_use(word, declared)
    return text


def _require_no_other_use(word: re.Match[str], declared: Collection[str]) -> None:
    """A function or an index would be read as a product."""
    name, after = word[0], word.string[word.end() :]
    if name in declared or name.casefold() not in (*_FUNCTIONS, "e", "𝔼", "and", "or"):
        if re.match(rf"\[{_ATOM}\]", after) and name != "E":
            raise _error(word.start(), f"there are no indices; write {name[:40]}_1, or * for a product")
    elif name in _FUNCTIONS and not after.lstrip().startswith(("(", "[", "{")):
        raise _error(word.start(), f"{name} needs its argument in brackets, as in {name}(...)")
    elif name in ("E", "𝔼") and re.match(rf"\s*[‖⟨|]*(?!and\b|or\b){NAME.pattern}|\s*[‖⟨]", after):
        raise _error(word.start(), "write E[...] for an expectation; if E is a variable, declare it")


def require_one_reading(text: str, formula: Node, numbers: Collection[str]) -> None:
    """Refuse 2e-3 if e is among the numbers, and bars that can be paired in two ways."""
    for number in _SCIENTIFIC.finditer(text):
        if name := next((name for name in number.groups() if name in numbers), None):
            advice = f"{number[0][:40]} is ambiguous beside the name {name}; write * or a power of 10"
            raise _error(number.start(), advice)
    opening = {node.column for node in formula.walk() if node.operation == "abs"}
    bars = [k for k, letter in enumerate(text) if letter == "|"]
    for left, right in pairwise(bars):
        between = text[left + 1 : right].strip()
        is_double = text[left - 1] == "|" == text[right + 1 : right + 2]
        is_between_pairs = left + 1 not in opening and right + 1 in opening and not is_double
        if is_between_pairs and _could_stand_in_bars(between):
            raise _error(left, "these bars can be paired in two ways; write abs(...) or *")


def _could_stand_in_bars(text: str) -> bool:
    """A leading sign is not counted, since |x| + 2|y| has one meaning on paper."""
    is_whole = re.fullmatch(rf"(?![²³])[\w(][^{_RELATIONS},]*(?<=[\w)'])", text)
    return bool(is_whole) and text.count("(") == text.count(")") and not {"and", "or"} & {*text.split()}


def _error(position: int, message: str) -> InputError:
    return InputError(f"column {position + 1}: {message}")
