"""What a parsed sentence claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any, TypeVar

from lark import Token, Tree

from exactgames.grading.reading.claims import (
    Asked,
    Claim,
    Comparison,
    Described,
    Fact,
    Heading,
    Question,
    Reply,
    Role,
    Threshold,
    Value,
    Verdict,
    Witness,
)
from exactgames.grading.reading.tokens import Vocabulary
from exactgames.grading.reading.vectors import split, unbracketed

T = TypeVar("T")
Parts = list[Any]

_LETTERS: dict[str, Role] = {
    "x": "response", "y": "nature", "q": "nature", "tau": "nature", "sigma": "mix", "P": "mix", "e": "point",
    "p": "normal", "pi": "measure", "mu": "measure", "nu": "measure",
}  # fmt: skip
_SYMBOL = re.compile(
    r"(pi|mu|nu|sigma|tau|[xyqepP])(?:_star)?(?:\(y\)|\^T|(\d+|_\w+|[(\[][\w ]+[)\]]|[A-Z])(?:\(y\))?)?"
)
_VALUE = re.compile(r"(?:[vV]|val)(?:_star|\(\w\))?")
_ORDINALS = {"first": "1", "second": "2", "third": "3"}
_PLAYERS = {
    1: re.compile(r"(row|first|maximi\w+)( player)?|player (1|i|one)|p1"),
    2: re.compile(r"(column|second|minimi\w+)( player)?|player (2|ii|two)|p2"),
}
_NAME_WORDS = 4


class Mark(Enum):
    NOT = auto()
    OPTIMAL = auto()
    PLAYER = auto()
    NATURE = auto()
    OTHERWISE = auto()
    UNSURE = auto()


class Where(str):
    """The text of a condition."""


class Senseless(Exception):
    """The sentence fits the grammar but has no meaning here, as when Nature is said to approach."""


def _of(kind: type[T], parts: Parts) -> list[T]:
    return [part for part in parts if isinstance(part, kind)]


def _texts(parts: Parts) -> list[str]:
    """What the rules below gave as text, which is not the rule's own tokens."""
    return [part for part in parts if type(part) is str]


def _spelling(parts: Parts) -> list[str]:
    return [token.casefold() for token in _of(Token, parts)]


def _owner(parts: Parts) -> Role:
    if Mark.PLAYER in parts and Mark.NATURE in parts:
        raise Senseless
    return "response" if Mark.PLAYER in parts else "nature" if Mark.NATURE in parts else "mix"


def _cast(parts: Parts, role: Role) -> Parts:
    """The claims, with their vectors in this role. Only x and y are never anyone else's."""
    claims = _of(Claim, parts)
    if not _of(Witness, claims):
        raise Senseless
    for i, claim in enumerate(claims):
        if isinstance(claim, Witness) and not claim.supposed:
            if {claim.role, role} == {"response", "nature"}:
                raise Senseless
            keeps = role == "mix" and claim.role in ("response", "nature", "point", "normal")
            tentative = claim.tentative or Mark.UNSURE in parts
            optimal = claim.optimal or Mark.OPTIMAL in parts
            claims[i] = replace(
                claim, role=claim.role if keeps else role, optimal=optimal, tentative=tentative
            )
    return list(claims)


def _links(sides: Sequence[str], relations: Sequence[str]) -> Parts:
    return [Comparison(*link) for link in zip(sides, relations, sides[1:])]


class Meaning:
    """A method for each rule that means something. It takes the rule's tokens, and what the rules below gave."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def claims(self, tree: Tree[Token]) -> list[Claim]:
        below: dict[int, Parts] = {}
        for node in tree.iter_subtrees():  # from the leaves up
            parts = [part for c in node.children for part in (below[id(c)] if isinstance(c, Tree) else [c])]
            method = getattr(self, f"on_{node.data}", None)
            below[id(node)] = (
                list(method(parts)) if method else [p for p in parts if not isinstance(p, Token)]
            )
        return _of(Claim, below[id(tree)])

    # Words and formulas

    def on_formula(self, parts: Parts) -> Parts:
        return [" ".join(parts)]

    on_side = on_letter = on_name = on_formula

    def on_label(self, parts: Parts) -> Parts:
        return [str(parts[-1])]

    def on_ignored(self, parts: Parts) -> Parts:
        return []

    on_lead = on_whatever = on_every_nature = on_sought = on_ignored

    def on_negation(self, parts: Parts) -> Parts:
        return [Mark.NOT]

    def on_optimal(self, parts: Parts) -> Parts:
        return [Mark.OPTIMAL, *_of(Mark, parts)]

    def on_maximin(self, parts: Parts) -> Parts:
        """Some courses mean the best that a pure action guarantees."""
        return [Mark.UNSURE]

    def on_guarantees(self, parts: Parts) -> Parts:
        """This is true if the mix is optimal and the number is the value, and may be true otherwise."""
        return [Fact("optimal", tentative=True), Value(parts[-1], tentative=True)]

    def on_guaranteed(self, parts: Parts) -> Parts:
        claims = [part for part in parts if not isinstance(part, Fact)]
        return _cast([*claims, Mark.OPTIMAL, Mark.UNSURE], _owner(parts))

    def on_response(self, parts: Parts) -> Parts:
        return [Mark.PLAYER]

    def on_excluding(self, parts: Parts) -> Parts:
        return [Mark.NATURE]

    def on_actor(self, parts: Parts) -> Parts:
        said = " ".join(_spelling(parts))
        if said.endswith(("nature", "opponent", "adversary")):
            return [Mark.NATURE]
        other = _PLAYERS[2 if self.vocabulary.player == 1 else 1]
        return [Mark.NATURE if other.fullmatch(said.removeprefix("the ")) else Mark.PLAYER]

    # Verdicts

    def on_property(self, parts: Parts) -> Parts:
        questions: dict[str, Question] = {"a": "approachable", "e": "excludable", "b": "b_set"}
        return [Verdict(questions[_spelling(parts)[0][0]], True)]

    def on_blackwells_condition(self, parts: Parts) -> Parts:
        return [Verdict("b_set", True)]

    def on_verdict(self, parts: Parts) -> Parts:
        (verdict,) = _of(Verdict, parts)
        if (Mark.PLAYER if verdict.question == "excludable" else Mark.NATURE) in parts:
            raise Senseless
        answer = Mark.NOT not in parts and all(reply.yes for reply in _of(Reply, parts))
        return [replace(verdict, answer=answer), *_of(Described, parts), *_of(Fact, parts)]

    def on_approach(self, parts: Parts) -> Parts:
        return [Verdict("approachable", True), *_of(Claim, parts)]

    def on_exclude(self, parts: Parts) -> Parts:
        return [Verdict("excludable", True), *_of(Claim, parts)]

    def on_criterion(self, parts: Parts) -> Parts:
        """A reply to each mix shows approachability, and is implied by it, if the target is convex."""
        return [Fact("convex"), replace(self.on_approach([])[0], tentative=True), *_of(Claim, parts)]

    def on_neither(self, parts: Parts) -> Parts:
        return [replace(c, answer=False) if isinstance(c, Verdict) else c for c in _of(Claim, parts)]

    def on_in_set(self, parts: Parts) -> Parts:
        return [Described(str(parts[0]))]

    def on_paid(self, parts: Parts) -> Parts:
        sides = _texts(parts) or [str(parts[-1])]
        relations = [str(token) for token in _of(Token, parts) if "RELATION" in token.type]
        return _links(["payoff", *sides], ["=", *relations][-len(sides) :])

    def on_unanswered(self, parts: Parts) -> Parts:
        return [*_of(Claim, parts), Fact("works"), Verdict("b_set", False, tentative=True)]

    def on_scoped_verdict(self, parts: Parts) -> Parts:
        return self.on_conditional([*self.on_verdict(parts), *_of(Where, parts), *_of(Comparison, parts)])

    def on_reply(self, parts: Parts) -> Parts:
        return [Reply(_spelling(parts) == ["yes"])]

    def on_opening_reply(self, parts: Parts) -> Parts:
        return [Reply(_spelling(parts)[0] in ("yes", "true"), opens=True)]

    def on_reply_in_full(self, parts: Parts) -> Parts:
        if parts[1:] and parts[0].yes == ("not" in _spelling(parts)):
            raise Senseless
        return parts[:1]

    def on_named_fact(self, parts: Parts) -> Parts:
        return [Fact(_spelling(parts)[0].replace("only", "unique"))]

    def on_exactly_one(self, parts: Parts) -> Parts:
        return [Fact("unique")]

    def on_no_fixed_mix(self, parts: Parts) -> Parts:
        return [Fact("no fixed mix")]

    def on_works(self, parts: Parts) -> Parts:
        return [Fact("works")]

    on_invariant = on_works

    def on_calculated(self, parts: Parts) -> Parts:
        """A mix that "gives u = 1/2" may be one that is being tried."""
        return [Fact("works", tentative=True), *_of(Claim, parts)]

    def on_approaches(self, parts: Parts) -> Parts:
        return [Fact("works"), Verdict("approachable", True, tentative=True), *_of(Claim, parts)]

    def on_excludes(self, parts: Parts) -> Parts:
        if Mark.NATURE in parts:
            raise Senseless
        return [Fact("works"), Verdict("excludable", True, tentative=True), *_of(Claim, parts)]

    def on_unanswerable(self, parts: Parts) -> Parts:
        if Mark.NATURE in parts:
            raise Senseless
        return _cast(parts, "nature")

    def on_optimal_for(self, parts: Parts) -> Parts:
        return [Fact("optimal"), *_of(Mark, parts)]

    def on_statement(self, parts: Parts) -> Parts:
        """In "(1/4, 3/4) is optimal for Nature", the end tells whose mix it is."""
        return (
            _cast(parts, _owner(parts))
            if Mark.OPTIMAL in parts and _of(Witness, parts)
            else self.on_tail(parts)
        )

    # Mixes

    def on_vector(self, parts: Parts) -> Parts:
        written = " ".join("," if part == "and" else part for part in parts)
        # A number by itself may be a value, a threshold or a page.
        return [Witness("mix", written, tentative=bool(re.fullmatch(r"\(*-?[\d.]+[()/\d]*", written)))]

    def on_pure(self, parts: Parts) -> Parts:
        (label,) = _texts(parts)
        return [Witness("mix", label, tentative=label.isdigit() and len(parts) == 1)]

    def on_position(self, parts: Parts) -> Parts:
        said = _spelling(parts)
        return [f"{said[-1]} {_ORDINALS[said[1]]}" if said[0] == "the" else " ".join(said)]

    def on_uniform(self, parts: Parts) -> Parts:
        return [Witness("mix", "uniform")]

    def on_fair_coin(self, parts: Parts) -> Parts:
        return [Witness("mix", "(1/2, 1/2)")]

    def on_evenly(self, parts: Parts) -> Parts:
        labels = _texts(parts)
        return [Witness("mix", dict.fromkeys(labels, f"1/{len(labels)}") or "uniform")]

    def on_each(self, parts: Parts) -> Parts:
        return [Witness("mix", f"each {_texts(parts)[0]}")]

    def on_proportional(self, parts: Parts) -> Parts:
        return [replace(parts[-1], proportional=True)]

    def on_ratio(self, parts: Parts) -> Parts:
        texts = _texts(parts)
        half = len(_texts(parts[: parts.index("=")]))
        if len(texts) != 2 * half or len(set(texts[:half])) != half:
            raise Senseless
        return [Witness("mix", dict(zip(texts[:half], texts[half:])), proportional=True)]

    def on_pair(self, parts: Parts) -> Parts:
        return [Witness("mix", {parts[0]: str(parts[-1])})]

    on_weighed = on_pair

    def on_chance_of(self, parts: Parts) -> Parts:
        texts = _texts(parts)
        *labels, chance = texts[::-1] if {"on", "to", "for"} & {*_spelling(parts)} else texts
        return [Witness("mix", dict.fromkeys(labels, chance))]

    def on_pairs(self, parts: Parts) -> Parts:
        given = [pair for witness in _of(Witness, parts) for pair in witness.written.items()]
        given += [(label, " - ".join(["1", *(f"({w})" for _, w in given)])) for label in _texts(parts)]
        if len(dict(given)) < len(given):
            raise Senseless
        return [Witness("mix", dict(given))]

    on_chances = on_pairs

    def on_played(self, parts: Parts) -> Parts:
        return _cast(parts, _owner(parts))

    def on_in_order_to(self, parts: Parts) -> Parts:
        """To say how it is done suggests that it can be done."""
        return [replace(c, tentative=True) if isinstance(c, Verdict) else c for c in _of(Claim, parts)]

    def on_played_by_someone(self, parts: Parts) -> Parts:
        return self.on_played([*parts, Mark.UNSURE])

    def on_in_turn(self, parts: Parts) -> Parts:
        labels, weights = _texts(parts), split(unbracketed(_of(Witness, parts)[0].written), ",;")
        if not len(labels) == len(set(labels)) == len(weights):
            raise Senseless
        return [Witness("mix", dict(zip(labels, weights)))]

    def on_named_mix(self, parts: Parts) -> Parts:
        lettered = [self._role(letter) for letter in _texts(parts)]
        role = next((r for r in lettered if r in ("response", "nature")), "mix")
        if role != "mix":
            parts = [*parts, Mark.PLAYER if role == "response" else Mark.NATURE]
        return _cast(parts, _owner(parts))

    def on_chosen(self, parts: Parts) -> Parts:
        if not _of(Witness, parts) and not _of(Mark, parts):  # "with t = 1/4"
            return _of(Claim, parts)
        return self.on_played(parts) + _of(Mark, parts)

    def on_tail(self, parts: Parts) -> Parts:
        if Fact("optimal") in parts and _owner(parts) != "mix":
            raise Senseless
        return _of(Claim, parts)

    def on_played_by_both(self, parts: Parts) -> Parts:
        return _cast(parts, "response") + _cast(parts, "nature")

    def on_played_by_each(self, parts: Parts) -> Parts:
        if len(mixes := _of(Witness, parts)) != 2 or len(_of(Claim, parts)) != 2:
            raise Senseless
        roles: list[Role] = ["nature", "response"] if mixes[0].role == "nature" else ["response", "nature"]
        return [cast for mix, role in zip(mixes, roles) for cast in _cast([mix, Mark.OPTIMAL], role)]

    def on_all_optimal(self, parts: Parts) -> Parts:
        return [replace(c, optimal=True) if isinstance(c, Witness) else c for c in _of(Claim, parts)]

    def on_defined(self, parts: Parts) -> Parts:
        return [replace(c, tentative=_spelling(parts)[0] in ("let", "consider")) for c in _of(Claim, parts)]

    def on_supposed(self, parts: Parts) -> Parts:
        if Mark.PLAYER in parts:
            raise Senseless
        return [replace(witness, supposed=True) for witness in _cast(parts, "nature")]

    def _role(self, symbol: str) -> Role | None:
        """The role that a symbol such as x, y* or pi_1 has in this problem."""
        match = _SYMBOL.fullmatch(symbol.replace("X", "x", 1).replace("Y", "y", 1))
        if (
            not match
            or symbol in self.vocabulary.labels
            or (symbol in self.vocabulary.names and symbol != "pi")
        ):
            return None
        return _LETTERS[match[1]]

    def on_equation(self, parts: Parts) -> Parts:
        """By its left side it gives a vector, some of its weights, a value or a threshold, or it just compares."""
        if "VECTOR" in getattr(parts[-1], "type", ()):  # the rule of_nature has only tokens
            return [Witness("nature", str(parts[-1]))]
        sides, relations = _texts(parts), [sign.replace(":=", "=") for sign in _spelling(parts)]
        name, role = sides[0], self._role(sides[0])
        if _of(Claim, parts):
            if role is None or _is_weight(name):
                raise Senseless
            return [replace(claim, tentative=False) for claim in _cast(parts, role)]
        if relations[0] != "=":
            if role in ("response", "measure") and not _is_weight(name):
                raise Senseless
            return _links(sides, relations)
        if len(names := split(unbracketed(name), ",")) > 1 and all(
            self._role(n) or self.vocabulary.is_label(n) for n in names
        ):
            if len(sides) != 2 or len(entries := split(unbracketed(sides[1]), ",")) != len(names):
                raise Senseless
            return [
                c for n, e in zip(names, entries) for c in self.on_equation([n, Token("RELATION", "="), e])
            ]
        if role is not None:
            return list(self._vectors(role, sides, relations))
        if self.vocabulary.is_label(name) and len(sides) == 2:
            return [Witness("mix", {name: sides[1]})]
        if _VALUE.fullmatch(name) and name not in self.vocabulary.names:
            return self.on_value(self.on_number(parts))
        if name not in self.vocabulary.names and self._parameter(name):
            return self.on_threshold(self.on_number(parts))
        return _links(sides, relations)

    def _vectors(self, role: Role, sides: list[str], relations: list[str]) -> Iterator[Claim]:
        """Such as x = (1, 2)/3 = (1/3, 2/3), or y1 = y2 = 1/2."""
        if (
            len(sides) > 2
            and relations[1] == "="
            and self._role(sides[1]) not in (None, role)
            and not _is_weight(sides[1])
        ):
            yield from self.on_equation([sides[0], Token("RELATION", "="), sides[2]])  # x = y = (1/2, 1/2)
            role, sides, relations = self._role(sides[1]) or role, sides[1:], relations[1:]
        count = 1
        while count < len(relations) and relations[count] == "=" and self._role(sides[count]) == role:
            count += 1
        names, written = sides[:count], sides[count]
        if all(map(_is_weight, names)) and len(split(unbracketed(written), ",")) == 1:
            yield Witness(role, {name.replace("_star", "").removesuffix("(y)"): written for name in names})
        else:
            yield Witness(role, written, tentative=_is_weight(names[0]))
        yield from _links(sides[count:], relations[count:])

    # Conditions

    def on_condition(self, parts: Parts) -> Parts:
        if parts[3:] and parts[-2] == "≈":  # t >= 6 - 4 sqrt(2) ≈ 0.343
            return [Where(" ".join(parts[:-2])), Comparison(*map(str, parts[-3:]))]
        return [Where(" ".join(parts))]

    def on_otherwise(self, parts: Parts) -> Parts:
        return [Mark.OTHERWISE]

    def on_conditional(self, parts: Parts) -> Parts:
        claims = _of(Claim, parts)
        if any(claim.where is not None for claim in claims):
            raise Senseless
        return [replace(c, where="".join(_of(Where, parts)), unless=Mark.OTHERWISE in parts) for c in claims]

    def on_elif_case(self, parts: Parts) -> Parts:
        end = parts.index(_of(Where, parts)[0]) + 1
        return self.on_conditional(parts[:end]) + parts[end:]

    def on_only_if(self, parts: Parts) -> Parts:
        (verdict,) = _of(Verdict, self.on_conditional(parts))
        others = [claim for claim in _of(Claim, parts) if not isinstance(claim, Verdict)]
        return [replace(verdict, answer=not verdict.answer, unless=True), *others]

    def on_iff(self, parts: Parts) -> Parts:
        return _of(Verdict, self.on_conditional(parts)) + self.on_only_if(parts)

    # Pairs, measures, values and thresholds

    def on_paired_noun(self, parts: Parts) -> Parts:
        return [Witness("point" if _spelling(parts) == ["point"] else "normal", None)]

    def on_paired(self, parts: Parts) -> Parts:
        noun, *given = _of(Claim, parts)
        if not isinstance(noun, Witness) or noun.written is not None:
            return [noun, *given]
        if given and not (isinstance(given[0], Witness) and given[0].role == noun.role):
            raise Senseless
        return given or [replace(noun, written=_texts(parts)[0])]

    def on_at_point(self, parts: Parts) -> Parts:
        return [Witness("point", parts[-1])]

    def on_pair_equation(self, parts: Parts) -> Parts:
        e, p = _texts(parts)
        return [Witness("point", e), Witness("normal", p)]

    def on_measure_noun(self, parts: Parts) -> Parts:
        """To speak of "the" measure suggests that there is no other."""
        is_definite = _spelling(parts)[:1] in (["the"], ["its"])
        return _of(Fact, parts) or ([Fact("unique", tentative=True)] if is_definite else [])

    def on_measure(self, parts: Parts) -> Parts:
        return _cast(parts, "measure")

    def on_count(self, parts: Parts) -> Parts:
        return [2 + ("two", "three", "four").index(_spelling(parts)[0])]

    def on_measures(self, parts: Parts) -> Parts:
        vectors = _texts(parts)
        if _of(int, parts) not in ([], [len(vectors)]):
            raise Senseless
        inner = split(unbracketed(vectors[0]), ",;")
        if len(vectors) == 1 and all(
            len(split(unbracketed(part), ", ")) > 1 and part[0] in "([" for part in inner
        ):
            vectors = inner  # [[1, 0], [0, 1]]
        return [Witness("measures", written) for written in vectors]

    def on_about(self, parts: Parts) -> Parts:
        return [Token("RELATION", "≈")]

    def _parameter(self, symbol: str) -> str:
        name = re.sub(r"_(?:star|c|crit|min)$", "", symbol)
        return name if name in self.vocabulary.names else ""

    def on_number(self, parts: Parts) -> Parts:
        """A number, perhaps after its symbol, and the comparisons that follow it."""
        sides, relations = _texts(parts), [sign for sign in _spelling(parts) if sign[0] in "<>!=≤≥≠≈"]
        symbol = ""
        if relations[:1] == ["="] and (_VALUE.fullmatch(sides[0]) or self._parameter(sides[0])):
            symbol, sides, relations = sides[0], sides[1:], relations[1:]
        return [Threshold(sides[0], self._parameter(symbol)), *_links(sides, relations)]

    def on_value(self, parts: Parts) -> Parts:
        number, *links = _of(Claim, parts)
        if not isinstance(number, Threshold) or number.parameter:
            raise Senseless
        return [Value(number.formula, tentative=Mark.UNSURE in parts), *links]

    def on_threshold(self, parts: Parts) -> Parts:
        (number,) = _of(Threshold, parts)
        named = next((str(token) for token in _of(Token, parts) if "NAME" in token.type), number.parameter)
        return [replace(number, parameter=named), *_of(Comparison, parts)]

    def on_extremum(self, parts: Parts) -> Parts:
        (extreme, name), (number,) = _texts(parts), _of(Threshold, parts)
        relation = ">=" if extreme.casefold().startswith(("smallest", "least", "min")) else "<="
        where = Where(f"{name} {relation} {number.formula}")
        return self.on_iff([*(claim for claim in _of(Claim, parts) if claim is not number), where])

    # Matter that claims nothing

    def on_asked(self, parts: Parts) -> Parts:
        return [Asked(next(iter(_of(Verdict, parts)), None)), *_of(Described, parts)]

    def on_claim(self, parts: Parts) -> Parts:
        return [Heading("claim")]

    def on_solution(self, parts: Parts) -> Parts:
        return [Heading("solution")]

    def on_exercise(self, parts: Parts) -> Parts:
        return [Heading("exercise", "".join(re.findall(r"\d+", " ".join(parts))[:1]))]

    def on_student(self, parts: Parts) -> Parts:
        (name,) = _texts(parts)
        if len(re.findall(r"\w\w+", name)) > _NAME_WORDS and "@" not in name:
            raise Senseless
        return [Heading("student", re.sub(r" ([-']) | (?=[.,])", r"\1", name))]

    def on_signature(self, parts: Parts) -> Parts:
        return [replace(self.on_student(parts)[0], kind="name"), *_of(Claim, parts)]

    def on_closing(self, parts: Parts) -> Parts:
        return [Heading("closing"), *_of(Claim, parts)]


def _is_weight(symbol: str) -> bool:
    match = _SYMBOL.fullmatch(symbol)
    return bool(match and match[2])
