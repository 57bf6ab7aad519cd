"""LaTeX, Markdown and program output as plain lines. Only notation is rewritten: no word is dropped."""

import re
from collections.abc import Callable, Iterator
from unicodedata import normalize

_GROUP = r"\{((?:[^{}]|\{[^{}]*\}){0,300})\}"
_ARGUMENT = rf" ?(?:{_GROUP}|(\w))"
_WHOLE, _VULGAR = r"(?<![\w.^])\d+", "[¼-¾⅐-⅞]"
_DOUBT = " [?] "  # marks notation with two readings; no sentence of the grammar has it
_DEEPEST = 6
_COMMANDS = {
    "le leq leqslant": "<=", "ge geq geqslant": ">=", "ne neq": "!=", "lt": "<", "gt": ">", "approx": "≈",
    "cdot times": "*", "propto": "∝", "in": " in ", "star ast": "*", "top intercal": "T", "iff Leftrightarrow": " iff ",
    "to rightarrow mapsto": "->", "Rightarrow implies": "⇒", "therefore": " therefore ", "forall": " for all ",
    "qed square blacksquare Box": " qed ", "quad qquad": " ", "max": " max", "min": " min", "item": "\n", "mid": "|",
    "left right big Big bigl bigr Bigl Bigr displaystyle noindent": "",
    "pi": " pi", "mu": " mu", "nu": " nu", "sigma": " sigma", "tau": " tau", "alpha": " alpha", "beta": " beta",
    "lambda": " lambda",
}  # fmt: skip
_MEANINGS = {name: meaning for names, meaning in _COMMANDS.items() for name in names.split()}
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "third": 3, "quarter": 4, "fifth": 5}
_LETTERS = str.maketrans(
    {"π": " pi", "μ": " mu", "µ": " mu", "ν": " nu", "σ": " sigma", "τ": " tau", "ᵀ": "^T", "⊤": "T", "∈": " in "}
    | {"∴": " therefore ", "∀": " for all ", "⇔": " iff ", "⟺": " iff ", "⟹": "⇒", "→": "->", "∎": " qed", "□": " qed"}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉−–×·⋅∗⁄’“”⩽⩾", "0123456789--****/'\"\"≤≥"))
    | {"\ufeff": "", "—": " — "}
)  # fmt: skip


def _matrix(match: re.Match[str]) -> str:
    """A row or a column is a vector. Anything else keeps its command, and so is not read."""
    if "&" in match[2] and "\\\\" in match[2].strip().removesuffix("\\\\"):
        return match[0]
    entries = filter(None, map(str.strip, re.split(r"&|\\\\", match[2])))
    return f"({', '.join(entries)})"


def _cases(match: re.Match[str]) -> str:
    cases = []
    for row in filter(str.strip, match[1].split("\\\\")):
        mix, _, where = (" ".join(part.split()).rstrip(",;") for part in row.partition("&"))
        cases.append(f"{mix} {where}" if re.match("if|for|when|else|other", where) else f"{mix} if {where}")
    return "; ".join(cases)


def _table(match: re.Match[str]) -> str:
    """A Markdown table of two columns, or of one row under its labels, as "label: entry"."""
    head, _, *rows = (
        [cell.strip() for cell in line.strip().strip("|").split("|")] for line in match[0].splitlines()
    )
    captions = r"(?i)states?|actions?|prob(ability|\.)?|weight|mass|pi|mu|"
    if len(head) == 2 and all(re.fullmatch(captions, cell) for cell in head):
        pairs = rows
    elif len(rows) == 1 and len(rows[0]) == len(head):
        pairs = [[a, b] for a, b in zip(head, rows[0]) if not all(re.fullmatch(captions, c) for c in (a, b))]
    else:
        return match[0]
    return ", ".join(map(": ".join, pairs)) + "\n"


_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]
_SIGNS: tuple[_Rewrite, ...] = (
    (r"([⁰¹²³⁴-⁹]+)[⁄/]([₀-₉]+)", lambda match: normalize("NFKC", rf"\frac{{{match[1]}}}{{{match[2]}}}")),
    (rf"(?<!/)({_WHOLE}·\d+)(?!/|\.?\d)", rf"\1{_DOUBT}"),  # a product, or a decimal with a raised point
)
_NESTED: tuple[_Rewrite, ...] = (
    (rf"\\(?:text(?:bf|it|rm)?|emph|mbox|(?:sub)?section\*?|paragraph|underline) ?{_GROUP}", r" \1 "),
    (rf"\\(?:math(?:bf|rm|it|cal|sf)|boldsymbol|bm|vec|operatorname|boxed) ?{_GROUP}", r"\1"),
    (rf"\\(?:[dtcs]|nice)?frac{_ARGUMENT}{_ARGUMENT}", r"((\1\2)/(\3\4))"),
    (rf"\\sqrt{_ARGUMENT}", r" sqrt(\1\2)"),
)
_LATEX: tuple[_Rewrite, ...] = (
    (r"(?s)\\begin\{([pb]?(?:small)?matrix)\}(.{0,3000}?)\\end\{\1\}", _matrix),
    (r"(?s)\\begin\{d?cases\}(.{0,3000}?)\\end\{d?cases\}", _cases),
    (
        r"\\(?:begin|end)\{(?:equation|align|aligned|gather|proof|solution|document|itemize|enumerate)\*?\}",
        "\n",
    ),
    (r"\\documentclass(?:\[[\w, ]*\])?\{\w+\}|\\usepackage(?:\[[\w, ]*\])?\{[\w, ]+\}", ""),
    (r"\\\\", "\n"),
    (r"\\([A-Za-z]+)", lambda match: _MEANINGS.get(match[1], match[0])),
    (r"\\[,;:! ]|&(?= ?[=<>])", " "),
    (r"\\[][()]|\$", ""),
    (r"\\([%{}])", r"\1"),
    (r"\^ ?\{ ?([*T]) ?\}", r"^\1"),
    (r"_ ?\{ ?(\w+) ?\}", r"_\1"),
)
_MARKDOWN: tuple[_Rewrite, ...] = (
    (r"(?m)^ ?```(?:text|python|r|math|latex|toml|json|matlab)?$|`|^ ?(?:[-=_*] ?){3,}$", ""),
    (r"(?m)^ ?(?:[*•+] |- (?![\d.]+(?:/\d+)?$))", ""),
    (r"(?<![\w)*^])(\*{1,3}|__?)(?=[^\s*])(.{1,300}?)(?<=\S)\1(?![\w*])", r"\2"),
    (r"(?m)^ ?\|.*\n ?\|[-:| ]+\n(?: ?\|.*\n?)+", _table),
    (
        r"(?im)^( ?#* ?)(?:\(?(?:[a-d]|i{1,3})\)|\(\d\d?\)|\d\d?[.)](?:[a-d]\))?) (?=\S)(?![-+*/]|[\d. ]+$)",
        r"\1",
    ),
)
_PROGRAMS: tuple[_Rewrite, ...] = (
    (r"(?m)^ ?(?:\[1\] |Out ?\[\d+\]: ?|ans =|>>> (?:print\((?:pi|mu)\)|pi|mu)$)", ""),
    (r"<-(?= ?c\()", "="),
    (r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)", r"(\1/\2)"),
    (r"(?m), ?dtype=(?:float\d*|object)(?=\))|^dtype: (?:float\d*|object)$", ""),
    (r"\b(?:(?:np|numpy|sympy|sp)\.)?(?:array|[mM]atrix|float64)(?=\()|\bc(?=\([^()]*,)", ""),
    (r"(?m)^ ?[\d./]+(?:\n ?[\d./]+$)+", lambda match: match[0].replace("\n", " ")),
    (r'(?m)^([\w ]{1,30}[:=] ?)"([^"\n]*)"$', r"\1\2"),
)
_SPELLING: tuple[_Rewrite, ...] = (
    (rf"({_WHOLE})({_VULGAR})", r"(\1+\2)"),
    (rf"({_WHOLE})(?= ?\{{?\(\([\d ]+\)/\([\d ]+\)\)| {_VULGAR})", rf"\1{_DOUBT}"),  # a sum or a product
    (r"\(\((\d+)\)/\((\d+)\)\)", r"(\1/\2)"),
    (_VULGAR, lambda match: f"({normalize('NFKC', match[0]).replace('⁄', '/')})"),
    (r"(?<![\d.])(\d[\d.]{0,30}) ?(?:%|per ?cent\b)", r"\1e-2"),
    (rf"({_WHOLE}(?:\.\d+)?)(?= \(\d+/\d+\))", rf"\1{_DOUBT}"),
    (r"(?<=[\d)]) (?=\((?:\d*\.\d+|[\d.]+e-2)\))", _DOUBT),  # a factor, or the same number again
    (r"(?<=\w) ?:-(?=\.?\d)|(?<== 0)\. (?=\d)", rf"\g<0>{_DOUBT}"),  # a sign or a stop, or neither
    (r"\b[xy]\^\{?1\b\}?", rf"\g<0>{_DOUBT}"),  # an index, and so y^2 may be one too
    (r"(?:√|\bsqrt) ?(\d+)", r" sqrt(\1)"),
    (r"(?<![\w/.])50 ?[-/:] ?50\b|\b[Ff]ifty-fifty|\bhalf[- ]and[- ]half", "(1/2, 1/2)"),
    (r"\b([A-Za-z]{1,5})(?:\^\*|\*(?= ?(?:[=∝,.:]|\(y\)|$)| [a-z]{2,} ))", r"\1_star"),
    (r"\b[gru] ?\( ?x(?:_star)?(?:\(y\))? ?, ?y(?:_star)? ?\)", "payoff"),
    (r"\b(pi|mu) ?\*? ?[PM] ?= ?\1\b|\b(pi|mu) ?= ?\2 ?\*? ?[PM]\b|\b(?:pi|mu) ?Q ?= ?0\b", "balance"),
    (r"\b(?:P[Ii]|M[Uu])(?![A-Za-z])|\b[XY](?=_?\d)", lambda match: match[0].lower()),
    (r"(?i)\b(?:is |are )?at least\b", ">="),
    (r"(?i)\b(?:is |are )?at most\b", "<="),
    (r"(?<![a-z])([xy]_?[\dA-Z])(?=[xy]_?[\dA-Z])", r"\1 "),
    (r"(?i)\bb[-_ ]?set\b", "Bset"),
    (r"(?i)\b(?:non-? ?|un|in)(?=approachable|excludable)", "not "),
    (r"(?i)\bcan(?:not|'t)\b", "can not"),
    (r"(?i)\b(is|does|do)n't\b", r"\1 not"),
    (
        r"(?i)\b(?:one[- ]half|half(?= (?:of )?the time))(?: of(?= the time))?( the time)?",
        lambda m: "1/2 of the time" if m[1] else "1/2",
    ),
    (
        r"(?i)\b(a|one|two|three)[- ](third|quarter|fifth)s?(?= of the time| *[,.;]| and | on |$)",
        lambda match: f"{_COUNTS[match[1].lower()]}/{_COUNTS[match[2].lower()]}",
    ),
    (r"(?i)\bit's\b", "it is"),
    (r"(?i)\bif and only if\b|\b(?:exactly|precisely) (?:when|if|for)\b|<=>", " iff "),
    (r"(?i)\bw\. ?p\b\.?|\bwith prob\b\.?", "with probability"),
    (r"(?i)\b(?:i\.e|e\.g)\.", " namely "),
    (r"(?im)^(?:name|author|student) ?:.*", lambda match: re.sub(r"(?<=\b[A-Z])\.", " ", match[0])),
    (r"(?i)\bq\.e\.d\b", "qed"),
    (r"(?i)\bno\.(?= ?:? ?\d{4})", "number"),
    (r"(?i)\b(dr|prof|ex|jan|feb|oct|nov|dec)\.", r"\1 "),
)


def _rewritten(text: str, *rewrites: _Rewrite) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text


def _spaced(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def plain_notation(source: str) -> str:
    r"""The text in the notation of problem files, without blank lines.

    >>> plain_notation(r"**So** $y^* = \left(\tfrac12,\, 50\%\right)$")
    'So y_star = ((1/2), 50e-2)'
    """
    text = _spaced(_rewritten(source, *_SIGNS).translate(_LETTERS))
    for _ in range(_DEEPEST):
        text = _rewritten(text, *_NESTED)
    for stage in (_LATEX, _MARKDOWN, _PROGRAMS, _SPELLING):
        text = _spaced(_rewritten(text, *stage))
    return text


def fragments(text: str) -> Iterator[str]:
    """The sentences of each line, and its comment with the # before it. An open bracket joins the next line."""
    depth, start = 0, 0
    for mark in re.finditer(r"[][(){}]|(?<!\.)[.!?](?=\s)|\n|(?<![#\d])(?=#+(?!\d))|\Z", text):
        if mark[0] and mark[0] in "([{)]}":
            depth = max(0, depth + (1 if mark[0] in "([{" else -1))
        elif not depth or mark.start() == len(text):
            if (fragment := " ".join(text[start : mark.end()].split())).strip("#. "):
                yield fragment
            start = mark.end()
