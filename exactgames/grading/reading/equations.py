"""The rules for equations, values and thresholds, as in "x = (1, 2)/3" or "v = 3/4"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lark import Token

from exactgames.grading.reading.claims import (
    Assertion,
    ClaimedThreshold,
    ClaimedValue,
    ClaimedVector,
    Compared,
    VectorRole,
)
from exactgames.grading.reading.parts import (
    Cue,
    Parts,
    Rules,
    Senseless,
    in_role,
    is_weight,
    links_of,
    of,
    spelling,
    texts_of,
)
from exactgames.grading.reading.vectors import split, unbracketed

_VALUE = re.compile(r"(?:[vV]|val)(?:_star|\(\w\))?")


class EquationRules(Rules):
    def on_equation(self, parts: Parts) -> Parts:
        """By its left side it gives a vector, some of its weights, a value or a threshold, or it just compares."""
        if "VECTOR" in getattr(parts[-1], "type", ()):  # the rule of_nature has only tokens
            return [ClaimedVector("nature", str(parts[-1]))]
        sides, relations = texts_of(parts), [sign.replace(":=", "=") for sign in spelling(parts)]
        name, role = sides[0], self.role_of(sides[0])
        if of(Assertion, parts):
            if role is None or is_weight(name):
                raise Senseless
            return [replace(claim, tentative=False) for claim in in_role(parts, role)]
        if relations[0] != "=":
            if role in ("response", "measure") and not is_weight(name):
                raise Senseless
            return links_of(sides, relations)
        names = split(unbracketed(name), ",")
        if len(names) > 1 and all(self.role_of(n) or self.vocabulary.is_label(n) for n in names):
            if len(sides) != 2 or len(entries := split(unbracketed(sides[1]), ",")) != len(names):
                raise Senseless
            return [claim for pair in zip(names, entries) for claim in self._equal(*pair)]
        if role is not None:
            return list(self._vectors(role, sides, relations))
        if self.vocabulary.is_label(name) and len(sides) == 2:
            return [ClaimedVector("mix", {name: sides[1]})]
        if _VALUE.fullmatch(name) and name not in self.vocabulary.names:
            return self.on_value(self.on_number(parts))
        if name not in self.vocabulary.names and self._parameter(name):
            return self.on_threshold(self.on_number(parts))
        return links_of(sides, relations)

    def _equal(self, left: str, right: str) -> Parts:
        return self.on_equation([left, Token("RELATION", "="), right])

    def _vectors(self, role: VectorRole, sides: list[str], relations: list[str]) -> Iterator[Assertion]:
        """Such as x = (1, 2)/3 = (1/3, 2/3), or y1 = y2 = 1/2."""
        second = self.role_of(sides[1])
        if len(sides) > 2 and relations[1] == "=" and second not in (None, role) and not is_weight(sides[1]):
            yield from self._equal(sides[0], sides[2])  # x = y = (1/2, 1/2)
            role, sides, relations = second or role, sides[1:], relations[1:]
        count = 1
        while count < len(relations) and relations[count] == "=" and self.role_of(sides[count]) == role:
            count += 1
        names, written = sides[:count], sides[count]
        if all(map(is_weight, names)) and len(split(unbracketed(written), ",")) == 1:
            yield ClaimedVector(
                role, {name.replace("_star", "").removesuffix("(y)"): written for name in names}
            )
        else:
            yield ClaimedVector(role, written, tentative=is_weight(names[0]))
        yield from links_of(sides[count:], relations[count:])

    def _parameter(self, symbol: str) -> str:
        name = re.sub(r"_(?:star|c|crit|min)$", "", symbol)
        return name if name in self.vocabulary.names else ""

    def on_number(self, parts: Parts) -> Parts:
        """A number, perhaps after its symbol, and the comparisons that follow it."""
        sides, relations = texts_of(parts), [sign for sign in spelling(parts) if sign[0] in "<>!=≤≥≠≈"]
        symbol = ""
        if relations[:1] == ["="] and (_VALUE.fullmatch(sides[0]) or self._parameter(sides[0])):
            symbol, sides, relations = sides[0], sides[1:], relations[1:]
        return [ClaimedThreshold(sides[0], self._parameter(symbol)), *links_of(sides, relations)]

    def on_value(self, parts: Parts) -> Parts:
        number, *links = of(Assertion, parts)
        if not isinstance(number, ClaimedThreshold) or number.parameter:
            raise Senseless
        return [ClaimedValue(number.formula, tentative=Cue.UNSURE in parts), *links]

    def on_threshold(self, parts: Parts) -> Parts:
        (number,) = of(ClaimedThreshold, parts)
        named = next((str(token) for token in of(Token, parts) if "NAME" in token.type), number.parameter)
        return [replace(number, parameter=named), *of(Compared, parts)]
