"""An answer in plain text, among titles and prose."""

import re
from collections.abc import Iterator

from exactgames.exact.errors import InputError
from exactgames.grading.submission import KEYS, VERDICT, WITNESSES, read_verdict
from exactgames.grading.vectors import key, split, tidied

MAX_TYPED_LINE = 20_000
MAX_TYPED_LINES = 3000

_ASSIGNMENT = re.compile(r"([^:=∝]{1,40}?)\s*(?::?=|:|(?=∝)|\bis (?=proportional))\s*(.*)")
_COMPONENT = re.compile(r"(x|y|mu|μ|pi|π)(?:\d+|_\w+|[(\[]\w+[)\]])")
_CASE = re.compile(
    r"(?i)\b(?:if|elif|when|otherwise|else)\b|^(?!\w{3,}:)(?>.*?(?:[<≤≥∈]|(?<!-)>|\bin [\[(])).*(?::|->|→)"
)
_MATHEMATICS = re.compile(r"[()\[\]<>=≤≥%]|\d[/.,]\d|^[\d\s]+$|with probability")
_PROSE = re.compile(r"(?i)(?<![\\\w])(?!with prob|probab)[a-z']{2,} (?!with prob)[a-z']{2,}\b|^\w+ \w+ [(\[]")
_REASON = re.compile(
    r"(?i)(?:^|[ ,;.(]+)(?:since|because|so|hence|thus|therefore|this|which|indeed|gives|works|excludes)\b"
)
_VECTOR = r"([(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*[)\]])"
_CHANCES = r"([\w' -]{1,40} with probability (?:[^.\n]|\.(?=\d))+)"
_ASIDE = re.compile(r" (?:each|(?:at|in|on) (?:each|every|all)|every|always|forever|independently)\b")
_PLAYS = {
    "response": r"\b(?:I|we|player) (?:play|use|choose|pick)s?",
    "nature": r"\bNature (?:play|use|choose|pick)s?",
}
_IN_PROSE = {
    "response": rf"\bx\*?(?:\(y\))? ?=|{_PLAYS['response']}",
    "nature": rf"\by\*? ?=|\bagainst|{_PLAYS['nature']}",
    "point": r"\be ?=",
    "normal": r"\bp ?=",
    "measure": r"(?:\bpi|\bmu|π|μ) ?=|\b(?:measure|distribution) is",
}


def parse_answer(source: str) -> dict[str, str]:
    """Read lines such as "x = (1/3, 2/3)". Only if there are none is the answer looked for in sentences.

    >>> parse_answer("Homework 3\\nName: Ada\\nThe set is not approachable, since Nature plays (1/2, 1/2).")
    {'student': 'Ada', 'verdict': 'The set is not approachable', 'nature': '(1/2, 1/2)'}
    """
    sheet = _Sheet()
    for line in _statements(source):
        sheet.add(line)
    answer = {name: _unquoted(value.strip()) for name, value in sheet.values.items() if value.strip()}
    return answer if sheet.has_witness else answer | _from_prose(sheet.unplaced, answer.get("verdict", ""))


class _Sheet:
    """The text under each key so far, and the lines that belong under none."""

    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self.current = ""
        self.unplaced: list[str] = []

    @property
    def has_witness(self) -> bool:
        return any(self.values.get(name, "").strip() for name in WITNESSES)

    def add(self, line: str) -> None:
        assigned, in_notes = _assignment(line), self.current == "notes"
        if in_notes and self.has_witness and (not assigned or assigned[0] in WITNESSES):
            return
        if assigned:
            self._assign(*assigned)
        elif self._is_case(line) or re.match(r"(?i)\s*(always )?play ", line):
            self._append("mix" if self.values.get("mix") else "response", line)
        elif self._continues(line):
            self._append(self.current, line)
        else:
            self.unplaced.append(line)
            if "?" not in line and (verdict := VERDICT.search(line)):
                self._assign("verdict", verdict[0])

    def _assign(self, name: str, value: str) -> None:
        if name in WITNESSES or name == "verdict":
            value = _REASON.split(value)[0] or value
        before = self.values.get(name, "")
        if name == "verdict" and before and read_verdict(before) and (later := read_verdict(value)):
            name, value, before = later[0], str(later[1]), self.values.get(later[0], "")
        if not before or name in ("notes", "heading") or _CASE.search(before + value) or "=" in value:
            self._append(name, value)
        elif key(before) != key(value):
            raise InputError(f"the {name} is given twice")

    def _append(self, name: str, value: str) -> None:
        self.values[name] = f"{self.values[name]}\n{value}" if name in self.values else value
        self.current = name

    def _is_case(self, line: str) -> bool:
        if self.current == "notes" or not _CASE.search(line) or _REASON.match(line.strip()):
            return False
        return bool(_MATHEMATICS.search(line) or re.search(r"(?i)^\s*(else|otherwise)|otherwise\W*$", line))

    def _continues(self, line: str) -> bool:
        """Whether the value before it is unfinished, or is a list that goes on line by line."""
        if self.current not in self.values or self.current == "notes":
            return False
        value = self.values[self.current]
        if re.search(r"(?i)(^|[:,]|\bthen|\belse)$", value) or value.count("(") > value.count(")"):
            return not (value == "" and VERDICT.search(line))
        listed = value.startswith("\n") or line.lstrip()[0] in "([])"
        return (
            self.current in WITNESSES
            and listed
            and not _PROSE.search(line)
            and bool(re.search(r"[\d:)\]]", line))
        )


def _statements(source: str) -> Iterator[str]:
    """The lines without comments and Markdown. One such as "e = (0, 0), p = (1, 1)" holds two statements."""
    if len(lines := source.splitlines()) > MAX_TYPED_LINES:
        raise InputError(f"the text has more lines than the limit of {MAX_TYPED_LINES}")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_TYPED_LINE:
            raise InputError(f"line {number}: is longer than the limit of {MAX_TYPED_LINE} characters")
        bare = re.sub(r"^\s*[-*•] |^\s*```.*|`|^\s*\*\*(.*?)\*\*", r"\1", line.partition("#")[0]).strip()
        parts = split(re.sub(r"\s(?:and|with)\s(?=\w ?=)", ",", bare), ",;")
        if (
            parts[1:]
            and not _CASE.search(bare)
            and all(_assignment(part) or read_verdict(part) for part in parts)
        ):
            yield from parts
        elif bare:
            yield " " * line[0].isspace() + bare


def _assignment(line: str) -> tuple[str, str] | None:
    """The canonical key that the line gives a value to, and that value."""
    if not (match := _ASSIGNMENT.fullmatch(line.strip())):
        return None
    name = re.sub(r"^\\|(?<=[xy])\*|^(?:response|mix) (?=[xy])", "", tidied(match[1]))
    if key(name) in KEYS:
        return KEYS[key(name)], match[2]
    component = _COMPONENT.fullmatch(name)
    return component and (KEYS[component[1]], f"{name} = {match[2]}")


def _from_prose(lines: list[str], verdict: str) -> dict[str, str]:
    """A vector of the side that the verdict goes against is part of an argument, not the answer."""
    prose, found = tidied("\n".join(lines)), {}
    for name, lead in _IN_PROSE.items():
        vectors = set(re.findall(rf"(?i)(?:{lead}) ?{_VECTOR}", prose))
        if not vectors and name in _PLAYS:
            vectors = set(map(_listed_chances, re.findall(rf"(?i){_PLAYS[name]} {_CHANCES}", prose)))
        if len(vectors) == 1:
            found[name] = vectors.pop()
        elif vectors:
            raise InputError(
                f"the text has several candidates for the {name}; put the answer on a line of its own"
            )
    claim = read_verdict(verdict)
    if claim in (("approachable", False), ("excludable", True)):
        found.pop("response", None)
    elif claim == ("approachable", True) and "response" not in found:
        found.pop("nature", None)
    bare = [
        _listed_chances(line) if _only_chances(line) else line
        for line in lines
        if (_MATHEMATICS.search(line) and not _PROSE.search(line)) or _only_chances(line)
    ]
    return found or ({"mix": "\n".join(bare)} if bare else {})


def _listed_chances(sentence: str) -> str:
    """The chances in a sentence, without asides. Other words stay, since "1 minus q" is not 1.

    >>> _listed_chances("L and M with probability 1/4 each, and R with probability 1/2 at every stage")
    'L with probability 1/4, M with probability 1/4, R with probability 1/2'
    """
    chances, labels = [], []
    for part in re.split(r"[,;]? and |[,;] (?![^()]*\))", _REASON.split(sentence)[0]):
        label, given, chance = part.partition(" with probability ")
        labels.append(label)
        if given:
            chance = _ASIDE.split(chance)[0]
            chances += [label + given + chance for label in labels]
            labels = []
    return ", ".join(chances + labels)


def _only_chances(line: str) -> bool:
    """Whether the line gives several actions their chances. Labels of two words make it look like prose."""
    parts = split(_listed_chances(tidied(line)), ",;")
    return len(parts) > 1 and all(
        re.fullmatch(_CHANCES, part) and not re.match(f"(?i).*(?:{'|'.join(_PLAYS.values())})", part)
        for part in parts
    )


def _unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', value) else value
