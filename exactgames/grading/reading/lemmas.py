"""The claims of an answer on a lemma: a verdict, a counterexample, or a best constant. A sentence is read whole."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from exactgames.exact.errors import InputError, unknown
from exactgames.exact.numbers import to_fraction
from exactgames.exact.words import text
from exactgames.grading.reading.claims import Assertion, Heading, Unread
from exactgames.grading.reading.notation import fragments, plain_notation
from exactgames.grading.reading.submission import EMPHASIS, KEYS, MAX_LENGTH, read_claims
from exactgames.grading.reading.tokens import Vocabulary
from exactgames.grading.reading.vectors import key
from exactgames.lemmas.lemma import Lemma

_LONGEST_SENTENCE = 2000  # characters; the patterns below are quadratic in this

_SUBJECT = r"(?:(?:the|this) (?:lemma|claim|inequality|statement|bound)|it|this)"
_TRUE = rf"(?:yes[,:] )?(?:true|holds|{_SUBJECT} (?:is (?:always )?(?:true|correct|valid)|(?:always )?holds))"
_FALSE = (
    rf"(?:no[,:] )?(?:false|not true|{_SUBJECT} "
    r"(?:is (?:false|wrong|incorrect|invalid|not (?:true|correct|valid))|fails|does not hold))(?: in general)?"
)
_TAKE = r"(?:take|let|try|consider|choose|set|put|at|for|when|with)"
_NAMED = r"(?:(?:an? |one |the )?counter-? ?example(?: is(?: given by)?)? ?[:=]?)"
_SUCH_AS = r"(?:(?:namely|for example|for instance),? )?"
_VALUES = r"(?P<values>[^=]{1,100}=.+?)"
_LABEL = re.compile(r"(?i)(?:(?:final )?answer|verdict|conclusion|solution) ?: ?|so,? ")
_VERDICTS = {True: re.compile(_TRUE, re.I), False: re.compile(_FALSE, re.I)}
# Each form, and whether it says by itself that the lemma is false.
_POINTS = [
    (re.compile(form, re.I), is_refutation)
    for form, is_refutation in (
        (rf"{_FALSE}[,:;] (?:since |as )?{_VALUES} (?:is|gives) a counter-? ?example", True),
        (rf"{_FALSE} ?[,:;—-]? ?{_SUCH_AS}(?:{_TAKE} |{_NAMED} ?)?{_VALUES}", True),
        (rf"{_FALSE} \({_SUCH_AS}{_TAKE} {_VALUES}\)", True),
        (rf"{_NAMED} ?(?:{_TAKE} )?{_VALUES}", True),
        (rf"{_VALUES} (?:is|gives) a counter-? ?example", True),
        (rf"{_SUCH_AS}{_TAKE} {_VALUES}", False),
    )
]
_SIDES = dict.fromkeys(("least", "smallest", "minimal", "minimum"), 1)
_SIDES |= dict.fromkeys(("greatest", "largest", "maximal", "maximum"), -1)
_SIDES |= dict.fromkeys(("best", "optimal", "sharp", "sharpest"), 0)
_CONSTANT = re.compile(
    rf"(?:the )?(?:(?P<side>{'|'.join(_SIDES)})(?: possible| such)?(?: constant| value(?: of)?)?|threshold)"
    r"(?: (?P<name>(?!is\b)[^\W\d]\w*'*))?(?: for which " + _TRUE + r")?"
    r"(?: is| ?[:=]) ?(?:(?P<again>[^\W\d]\w*'*) ?= ?)?(?P<formula>.+)",
    re.I,
)
LEMMA_KEYS = {"holds": "holds", "verdict": "holds", "counterexample": "counterexample"}
LEMMA_KEYS |= dict.fromkeys(("threshold", key("best constant"), "constant"), "threshold")


@dataclass(frozen=True)
class ClaimedTruth(Assertion):
    holds: bool


@dataclass(frozen=True)
class ClaimedPoint(Assertion):
    """Each name's number, list or text. A point that is not called a counterexample may be only an example."""

    values: Mapping[str, Any]
    is_refutation: bool = True


@dataclass(frozen=True)
class ClaimedConstant(Assertion):
    """`side` is 1 for "least", -1 for "greatest" and 0 for "best". `parameter` is empty if none is named."""

    formula: str
    parameter: str = ""
    side: int = 0


def read_lemma_claims(answer: Any, lemma: Lemma) -> list[Assertion]:
    """Every sentence gives its claims, or is Unread."""
    if isinstance(answer, str):
        claims = list(_from_text(answer, lemma))
    elif isinstance(answer, Mapping):
        claims = [
            c
            for name, value in answer.items()
            if value is not None
            for c in _from_entry(str(name), value, lemma)
        ]
    else:
        raise InputError(
            'an answer is a text, or a table such as {"holds": false, "counterexample": {"p": "1/2"}}'
        )
    if not claims:
        raise InputError("there is no answer: give `holds`, a `counterexample` or a `threshold`")
    is_denied = any(isinstance(claim, ClaimedTruth) and not claim.holds for claim in claims)
    return [
        Unread("it may not be meant as a counterexample", quote=claim.quote)
        if isinstance(claim, ClaimedPoint) and not (claim.is_refutation or is_denied)
        else claim
        for claim in claims
    ]


def _from_entry(name: str, value: Any, lemma: Lemma) -> Iterator[Assertion]:
    match LEMMA_KEYS.get(key(name)) or KEYS.get(key(name)):
        case "counterexample" if isinstance(value, Mapping):
            yield ClaimedPoint(value, quote=name)
        case "counterexample":
            yield from _from_text(f"counterexample: {value}", lemma)
        case "threshold":
            yield from _from_text(
                f"threshold: {value if isinstance(value, str) else text(to_fraction(value))}", lemma
            )
        case "holds" | "verdict" | "answer" | "notes":
            for line in value if isinstance(value, list) else [value]:
                yield from _from_text(str(line), lemma)
        case "name" | "title" | "exercise" | "date" | "id":
            yield from _headings(read_claims({name: value}, _vocabulary(lemma)), f"{name}: {value}")
        case _:
            raise unknown("key", name, [*LEMMA_KEYS, "name", "notes"])


def _vocabulary(lemma: Lemma) -> Vocabulary:
    return Vocabulary((), (*lemma.statement.sorts, *lemma.parameters), lemma.title)


def _headings(claims: list[Assertion], quote: str) -> list[Assertion]:
    """Names, dates and the like are read as in any answer. What else is read there is about games."""
    return claims if all(isinstance(claim, Heading) for claim in claims) else [Unread(quote=quote)]


def _from_text(source: str, lemma: Lemma) -> Iterator[Assertion]:
    if len(source) > MAX_LENGTH:
        raise InputError(f"the text is longer than the limit of {MAX_LENGTH} characters")
    for piece in fragments(plain_notation(source)):
        quote = piece.strip("# ")
        words = re.sub(r"(?<!\.)[.!]$", "", quote).split()
        sentence = " ".join(word for word in words if word.casefold().rstrip(",") not in EMPHASIS)
        if label := _LABEL.match(sentence):
            sentence = sentence[label.end() :]
        if len(sentence) <= _LONGEST_SENTENCE and (claims := _sentence(sentence, lemma)):
            yield from (replace(c, quote=quote, tentative=piece.startswith("#")) for c in claims)
        else:
            yield from _headings(read_claims(piece, _vocabulary(lemma)), quote)


def _sentence(sentence: str, lemma: Lemma) -> list[Assertion]:
    for holds, form in _VERDICTS.items():
        if form.fullmatch(sentence):
            return [ClaimedTruth(holds)]
    if (said := re.fullmatch(r"(?i)holds ?[:=] ?(true|false)", sentence)) is not None:
        return [ClaimedTruth(said[1].casefold() == "true")]
    for form, is_refutation in _POINTS:
        if (found := form.fullmatch(sentence)) and (values := _assignments(found["values"], lemma)):
            return [ClaimedPoint(values, is_refutation), *([ClaimedTruth(False)] if is_refutation else [])]
    if found := _CONSTANT.fullmatch(sentence):
        named = {_declared(name, lemma.parameters) for name in (found["name"], found["again"]) if name}
        if None not in named and len(named) <= 1:
            side = _SIDES.get((found["side"] or "").casefold(), 0)
            return [ClaimedConstant(found["formula"], next(iter(named), None) or "", side)]
    return []


def _declared(written: str, names: Collection[str]) -> str | None:
    """The one name that is written so, once both are in plain notation."""
    written = written.strip().removeprefix("\\")
    found = [name for name in names if written in (name, plain_notation(name))]
    return found[0] if len(found) == 1 else None


def _assignments(source: str, lemma: Lemma) -> dict[str, str]:
    """From "x = y = 1 and v = (1, 2)". Empty unless each part gives variables their only value."""
    values: dict[str, str] = {}
    for part in re.split(r"(?:,? and |[,;] ?)(?=\\?[^\W\d]\w*'* ?=)", source):
        *targets, value = part.split("=")
        if not targets:
            return {}
        for target in targets:
            if (name := _declared(target, lemma.statement.sorts)) is None or name in values:
                return {}
            values[name] = value.strip()
    return values
