"""Matrices pasted from LaTeX, MATLAB, R, Python and Markdown."""

import re
from functools import cache
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError

_GRAMMAR = r"""
start: _NAME? (group | environment) ";"?
environment: BEGIN (TEX | AMPERSAND | BREAK)* _END
group: "[" _items "]" | "{" _items "}" | ROUND _items ")" | FUNCTION _items ")"
_items: (group | option | CELL | COMMA | SEMICOLON | NEWLINE)*
option: KEY (CELL | group)

_NAME.3: /[^\W\d][\w.]*\s*(=|<-|:=)\s*/
FUNCTION.2: /[A-Za-z][\w.]*\(/
KEY.2: /[a-z]+ *=/
CELL: /"[^"\n]*"|'[^'\n]*'|[^\s,;=()\[\]{}'"]+( *\/ *[0-9]+)?/
ROUND: "("
COMMA: ","
SEMICOLON: ";"
NEWLINE: "\n"
BEGIN.2: /\\begin\{(array|tabular)\}(\[\w\])?\{([^{}]|\{[^{}]*\})*\}|\\begin\{\w*matrix\*?\}(\[\w\])?/
_END.2: /\\end\{[a-zA-Z]+\*?\}/
AMPERSAND: "&"
BREAK.2: /\\\\(\[[^\]]*(pt|em|ex|mm|cm)\])?|\\cr\b/
TEX: /([^&\\]|\\(?!\\|end\b|cr\b).)+/s
%ignore /[^\S\n]+/
"""
# A table's first label may be in brackets too, but then the file does not end with one.
_IS_CODE = re.compile(
    r"\s*([^\W\d][\w.]*\s*(=|<-|:=)\s*)?([\[{]|\(\s*[(\[]|[A-Za-z.]*(array|[mM]atrix|bind|tensor)\()"
    r".*[\])}][\s;']*$|.*\\begin\{",
    re.DOTALL,
)
_ASIDES = re.compile(
    r"(?<![\d\\])(?<!\d )%.*|(?<=\s)% *[^\W\d].*|(?:^|(?<=\s))#.*"  # comments
    r"|^ *(?:```|import |from \w+ import |library\().*"
    r"|^ *(?:>{1,3}|\+(?= )|In \[\d+\]:|Out\[\d+\]:)(?: *(?:print\()?[^\W\d]\w*\)? *$)?",  # prompts
    re.MULTILINE,
)
_LOOSE_ROWS = re.compile(r"\s*\[[^\[\]]*\](?:[\s,]*\[[^\[\]]*\])+[\s,]*")
_AROUND_TEX = re.compile(
    r"\$|(?<!\\)\\[\[\]()]|\\(left|right)\s*[.(\[)\]]|\\(hline|toprule|midrule|bottomrule|centering|displaystyle)\b"
    r"|\\(begin|end)\{(equation|align|displaymath|center|table)\*?\}(\[\w+!?\])?|\\(label|caption|cline)\{[^{}]*\}"
)
_IN_A_CELL = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\phantom\{[^{}]*\}|\\[,;:! ]|\$|\*\*(?!\d)|^\*\*|`", ""),
        (r"\\(?:text\w*|math\w+|mbox)\{([^{}]*)\}", r"\1"),
        (r"\{,\}", ","),
        (r"\\%", "%"),
        # A digit before the fraction makes a mixed number, which is left to be refused.
        (
            r"^\s*([-+]?)\s*\\[a-z]*frac\s*(?:\{\s*(-?\w+)\s*\}|(\d))\s*(?:\{\s*(\w+)\s*\}|(\d))",
            r"\1\2\3/\4\5",
        ),
    )
]
_MARKDOWN_RULE = re.compile(r"^(?=.*[|+])[ \t|+:]*[-=]+[-= \t|+:]*$", re.MULTILINE)
_R_INDEX = re.compile(r"\[,(\d+)\]|\[(\d+),\]")
_CONSOLE = re.compile(r"\A\s*(>>? .*\s*)?([^\W\d]\w* =|\d+×\d+ \S+:)[^\S\n]*$", re.MULTILINE)
_ABRIDGED = re.compile(r"^\s*([\d.]+e[-+]\d+ \*|Columns? \d+( through \d+| and \d+)?:?)\s*$", re.MULTILINE)
_LISTS = ("", "c", "list", "array", "matrix", "rbind", "cbind", "tensor")


class Pasted(NamedTuple):
    """Each row's line and cells. Code has no labels among its entries, so it is `bare`."""

    rows: list[tuple[int, list[str]]]
    bare: bool


def as_delimited(source: str) -> tuple[str, str | None]:
    """A table of Markdown, or a console's display, as lines of cells; and the separator, if this shows it."""
    if source.startswith("%%MatrixMarket"):
        raise InputError("Matrix Market files are not read; in Python, pass the result of scipy.io.mmread")
    if abridged := _ABRIDGED.search(source):
        raise InputError(
            f"{abridged[1]!r}: MATLAB has scaled or wrapped this display; paste the result of mat2str instead"
        )
    if "```" in source:
        source = re.sub(r"^ *```.*", "", source, flags=re.MULTILINE)
    if "|" in source and _MARKDOWN_RULE.search(source):
        lines = _MARKDOWN_RULE.sub("", source).split("\n")
        # Every line gets the outer bar, which Markdown lets it omit.
        cells = (map(_cell, line.strip().removeprefix("|").split("|")) for line in lines)
        return "\n".join(map("|".join, cells)), "|"
    shown = _CONSOLE.sub(lambda heading: "\n" * heading[0].count("\n"), source, count=1)
    if "[" in shown and _R_INDEX.search(shown):
        return _R_INDEX.sub(r"\1\2", shown), " "
    return shown, None


def read_code(source: str) -> Pasted | None:
    """The matrix that the text spells in brackets or as a LaTeX environment. None if it is no such text."""
    if not any(mark in source for mark in "[{(&") or _R_INDEX.search(source):
        return None
    code = _ASIDES.sub("", source)
    if _LOOSE_ROWS.fullmatch(code):
        code = f"[{code}]"
    elif "&" in code and "\\\\\n" in code.replace(" ", "") and "\\begin" not in code:
        code = f"\\begin{{array}}{{}}{code}\\end{{array}}"
    elif code.count("[") == 1:  # MATLAB continues a line with dots, where numpy would mean a gap
        code = re.sub(r"\.\.\. *\n", " ", code)
    if not _IS_CODE.match(code):
        return None
    from lark import UnexpectedInput

    if "\\begin" in code:  # the matrix's name may be set in any way
        code = re.sub(r"\A([^=&]*)=", lambda name: "\n" * name[1].count("\n"), _AROUND_TEX.sub("", code))
        code = code.rstrip().rstrip(".,")
    skipped = code[: len(code) - len(code.lstrip())].count("\n")
    try:
        [matrix] = _parser().parse(code.strip()).children
    except UnexpectedInput as error:
        raise InputError(
            f"line {skipped + max(error.line, 1)}: this is not one pasted matrix with nothing around it but its "
            f"name; reading stopped at {code.strip()[error.pos_in_stream or 0 :][:20]!r}"
        ) from None
    try:
        rows = _environment(matrix.children) if matrix.data == "environment" else _rows(matrix)
    except RecursionError:
        raise InputError("the brackets are nested too deeply") from None
    # The header of a LaTeX table may be numbers.
    bare = matrix.data != "environment" or "matrix" in matrix.children[0]
    return Pasted([(skipped + line, cells) for line, cells in rows], bare)


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True)


def _cell(written: str) -> str:
    for pattern, replacement in _IN_A_CELL:
        written = pattern.sub(replacement, written.strip())
    return written


def _runs(items: list[Any], *ends: str) -> list[list[Any]]:
    """The stretches between tokens of these types."""
    runs: list[list[Any]] = [[]]
    for item in items:
        if _kind(item) in ends:
            runs.append([])
        else:
            runs[-1].append(item)
    return runs


def _kind(item: Any) -> str:
    return str(getattr(item, "type", None) or item.data)


def _environment(tokens: list[Any]) -> list[tuple[int, list[str]]]:
    return [
        (row[-1].line, [_cell("".join(cell)) for cell in _runs(row, "AMPERSAND")])
        for row in _runs(tokens[1:], "BREAK")
        if row
    ]


def _function(group: Any) -> str:
    name = "".join(item for item in group.children if _kind(item) == "FUNCTION").rstrip("(")
    return name.rpartition(".")[2].lower()


def _members(items: list[Any]) -> list[Any]:
    """The cells and groups of one list. Commas part all of them or none, since 0,9 0,1 is not four numbers."""
    parts = [[item for item in run if _kind(item) in ("CELL", "group")] for run in _runs(items, "COMMA")]
    for part in parts if len(parts) > 1 else ():
        if len(part) > 1:
            raise InputError(f"line {_line(part[0])}: entries are parted by both commas and spaces")
    return [member for part in parts for member in part]


def _line(item: Any) -> int:
    return int(item.line if _kind(item) == "CELL" else item.meta.line)


def _rows(group: Any) -> list[tuple[int, list[str]]]:
    """A list of lists, MATLAB's rows between semicolons, or a call that makes a matrix."""
    name, items = _function(group), group.children
    if name not in _LISTS:
        raise InputError(f"line {_line(group)}: {name}(...) is not read; paste the matrix that it gives")
    options = {item.children[0].rstrip("= "): item.children[1] for item in items if _kind(item) == "option"}
    if not any(_kind(item) == "group" for item in items):
        lines = filter(None, map(_members, _runs(items, "SEMICOLON", "NEWLINE")))
        return [(_line(line[0]), list(map(_entry, line))) for line in lines]
    members = _members(items)
    if name == "matrix" and _kind(members[0]) == "group" and _function(members[0]) == "c":
        return _filled(_line(group), _entries(members[0]), members[1:], options)
    if options.keys() - {"dtype"}:
        raise InputError(f"line {_line(group)}: the option {next(iter(options))} is not read")
    if name and name not in ("rbind", "cbind", "list") and len(members) == 1:
        return _rows(members[0])
    if any(_kind(item) == "SEMICOLON" for item in items) and len(_runs(items, "SEMICOLON")) != len(members):
        raise InputError(f"line {_line(group)}: brackets inside rows are not read")
    rows = [(_line(member), _entries(member)) for member in members]
    if name != "cbind":
        return rows
    if len({len(cells) for _, cells in rows}) > 1:
        raise InputError(f"line {_line(group)}: the columns differ in length")
    return [(_line(group), list(cells)) for cells in zip(*(cells for _, cells in rows))]


def _entries(item: Any) -> list[str]:
    if _kind(item) != "group" or any(_kind(part) in ("SEMICOLON", "option") for part in item.children):
        raise InputError(f"line {_line(item)}: a row of entries in brackets is needed")
    if _function(item) not in ("", "c"):
        raise InputError(f"line {_line(item)}: {_function(item)}(...) is not read as a row")
    return list(map(_entry, _members(item.children)))


def _entry(item: Any) -> str:
    """A cell as a CSV file would have it, with a vector in its brackets."""
    if _kind(item) == "CELL":
        return str(item).strip("'\"")
    if _function(item) in ("fraction", "rational"):
        return "/".join(map(_entry, _members(item.children)))
    return (
        f"({', '.join(_entries(item))})" if item.children[:1] == ["("] else f"[{', '.join(_entries(item))}]"
    )


def _filled(
    line: int, entries: list[str], given: list[Any], options: dict[str, Any]
) -> list[tuple[int, list[str]]]:
    """R's matrix(entries, nrow, ncol, byrow), which fills columns first unless it is told otherwise."""
    keys = [key for key in ("nrow", "ncol", "byrow") if key not in options]
    values = {key: str(value) for key, value in (dict(zip(keys, given)) | options).items()}
    sizes = {
        key: int(values[key])
        for key in ("nrow", "ncol")
        if re.fullmatch("[1-9][0-9]{0,5}", values.get(key, ""))
    }
    height = sizes.get("nrow") or len(entries) // sizes.get("ncol", 1) or 1
    width = sizes.get("ncol") or len(entries) // height
    by_row = {"TRUE": True, "T": True, "FALSE": False, "F": False}.get(values.pop("byrow", "F"))
    if by_row is None or values.keys() != sizes.keys() or len(given) > len(keys):
        raise InputError(f"line {line}: matrix(...) is read with plain values of nrow, ncol and byrow only")
    if height * width != len(entries):
        raise InputError(f"line {line}: {len(entries)} entries do not fill {height} rows of {width}")
    return [
        (line, entries[i * width : (i + 1) * width] if by_row else entries[i::height]) for i in range(height)
    ]
