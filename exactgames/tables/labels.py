"""The labels of rows and columns, and how two lists of them are matched."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from exactgames.exact.errors import InputError

FROM = re.compile(
    r"(from|source|src|origin|prev|previous|current|today|before|row)( ?(state|node|id))?|state"
)
TO = re.compile(r"(to|target|dst|dest|destination|next|tomorrow|after|col|column)( ?(state|node|id))?")
# These two are compiled on first use, to keep start-up short.
_HEADS_THE_LABELS = (
    r"|(row|action|strategy|player|state|from|to|id|index|name|label)s?|strategies|unnamed: 0|\D+[\\/]\D+"
)
_MARGIN = (
    r"((row|col|column|grand)s?\W*)?((?P<sum>totals?|sums?|all|margin(al)?|σ|∑)|(?P<mean>mean|average|avg)"
    r"|(?P<min>min|minim(um|a)|maximin|worst( case)?|security level)|(?P<max>max|maxim(um|a)|minimax))"
    r"(\W*(of |per )?(row|col|column)s?)?\W*"
)


def folded(label: Any) -> str:
    """A heading or label without the differences of case and spacing that people do not mean."""
    return " ".join(str(label).replace("_", " ").casefold().split())


def _stem(label: Any) -> str:
    """The state in a label such as "to sun", and the 2 of 2.0, as which pandas may hold it."""
    return re.sub(r"^(from|to|next|current)\b\W*(?=\w)|(?<=\d)\.0$", "", folded(label))


def matching(wanted: Sequence[Any], given: Sequence[Any]) -> list[int] | None:
    """The position in `given` of each of `wanted`, if they are the same distinct labels in some order."""
    # R puts an X before a column's label that starts with a digit.
    for spelling in (str, folded, _stem, lambda label: re.sub(r"^x(?=\d)", "", _stem(label))):
        positions = {spelling(label): i for i, label in enumerate(given)}
        if len(positions) == len(given) == len(wanted) and positions.keys() == set(map(spelling, wanted)):
            return [positions[spelling(label)] for label in wanted]
    return None


def aligned(wanted: Sequence[Any] | None, given: Sequence[Any] | None, count: int) -> Sequence[int]:
    """As `matching`. Labels that are worded otherwise go by position, unless that contradicts one of them.

    A range is the numbering of a container that was given no labels, and contradicts nothing.
    """
    if wanted is None or given is None:
        return range(count)
    if (positions := matching(wanted, given)) is not None:
        return positions
    if range in (type(wanted), type(given)):
        return range(count)
    known = set(map(_stem, wanted))
    are_reworded = all(any(_resemble(name, stem) for name in known) for stem in map(_stem, given))
    for expected, label in zip(wanted, given):
        one, other = _stem(expected), _stem(label)
        if (one != other and other in known) or (are_reworded and not _resemble(one, other)):
            raise InputError(f"the label {str(label)[:60]!r} stands where {str(expected)[:60]!r} is expected")
    return range(count)


def _resemble(one: str, other: str) -> bool:
    """Whether a word of one label starts as the other label does, as with s, sun, sunny and p(sun)."""
    short, long = sorted((one, other), key=len)
    return short in long and re.search(rf"(?<!\w){re.escape(short)}", long) is not None


def are_alike(labels: Sequence[Any]) -> bool:
    """Whether the labels are of one series, as L, C, R or s1, s2, s3, so that none stands out as a heading."""
    letters = (re.sub(r"\b[A-Z]{1,2}\b", "A", re.sub(r"\b[a-z]{1,2}\b", "a", str(label))) for label in labels)
    shapes = {re.sub(r"[\d.]+", "#", label) for label in letters}
    return len(shapes) == 1


def are_counted(labels: Sequence[Any], starts: Sequence[int] = (0, 1)) -> bool:
    """Whether the labels are the whole numbers from 0 or from 1, in order."""
    return any(all(str(label) == str(start + k) for k, label in enumerate(labels)) for start in starts)


def heads_labels(heading: str) -> bool:
    """Whether this is what people write above the rows' labels."""
    return re.fullmatch(_HEADS_THE_LABELS, folded(heading)) is not None


def is_word(entry: Any) -> bool:
    """Whether the entry is text that starts as a name does."""
    return isinstance(entry, str) and entry[:1].isalpha()


def is_binary(entries: Iterable[Any]) -> bool:
    """Whether all are 0 or 1, so that a line of them often looks like a numbering or a summary by chance."""
    return all(str(entry) in ("0", "1") for entry in entries)


def margin_kind(label: Any) -> str | None:
    """Which summary of the other rows or columns the label announces: sum, mean, min or max."""
    match = re.fullmatch(_MARGIN, folded(label)) if isinstance(label, str) else None
    return next(filter(match.group, match.groupdict())) if match else None


def hints_at_margin(label: Any) -> bool:
    """Whether a word of the label starts as the name of a summary does, as in "min payoff" or "Summe"."""
    return re.search(r"\b(min|max|sum|tot|mean|av[eg]|worst|best|guarant|secur)", folded(label)) is not None


def origin_of(corner: str, rows: Sequence[Any] | None, columns: Sequence[Any] | None) -> str | None:
    """Whether the labels say that a step leaves the "rows" or the "columns"."""
    side, _, top = (part.strip(" ↓→") for part in folded(corner).replace("\\", "/").partition("/"))
    for origin, (start, end), (starts, ends) in (
        ("rows", (side, top), (rows, columns)),
        ("columns", (top, side), (columns, rows)),
    ):
        if FROM.fullmatch(start) and TO.fullmatch(end):
            return origin
        for labels, word in ((starts, "from "), (ends, "to ")):
            if labels and all(folded(label).startswith(word) for label in labels):
                return origin
    return None
