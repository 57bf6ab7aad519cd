"""What a parsed sentence claims.

Each rule of sentences.lark turns its parts, which are its own tokens and what the rules below it gave, into new
parts. It does so by an entry in a table here, or by a method `on_<rule>`; any other rule passes on what is below it.
"""

import re
from dataclasses import replace

from lark import Token, Tree

from exactgames.grading.reading.claims import (
    Asked,
    Assertion,
    ClaimedThreshold,
    ClaimedValue,
    ClaimedVector,
    ClaimedVerdict,
    Compared,
    Described,
    Heading,
    Question,
    Remark,
    YesOrNo,
)
from exactgames.grading.reading.equations import EquationRules
from exactgames.grading.reading.mixes import MixRules
from exactgames.grading.reading.parts import Cue, Parts, Senseless, Where, links_of, of, spelling, texts_of

_PLAYERS = {
    1: re.compile(r"(row|first|maximi\w+)( player)?|player (1|i|one)|p1"),
    2: re.compile(r"(column|second|minimi\w+)( player)?|player (2|ii|two)|p2"),
}
_NAME_WORDS = 4  # more words after "Name:" are likely a sentence


# What a rule means whatever its words are.
_FIXED: dict[str, Parts] = {
    **{rule: [] for rule in ("ignored", "lead", "whatever", "every_nature", "sought")},
    "negation": [Cue.NOT],
    "maximin": [Cue.UNSURE],  # some courses mean the best that a pure action guarantees
    "response": [Cue.PLAYER],
    "excluding": [Cue.NATURE],
    "otherwise": [Cue.OTHERWISE],
    "about": [Token("RELATION", "≈")],
    "blackwells_condition": [ClaimedVerdict("b_set", True)],
    "exactly_one": [Remark("unique")],
    "no_fixed_mix": [Remark("no fixed mix")],
    "works": [Remark("works")],
    "invariant": [Remark("works")],
    "uniform": [ClaimedVector("mix", "uniform")],
    "fair_coin": [ClaimedVector("mix", "(1/2, 1/2)")],
    "claim": [Heading("claim")],
    "solution": [Heading("solution")],
}
# What a rule claims, ahead of the claims that are made inside it.
_ADDED: dict[str, Parts] = {
    "approach": [ClaimedVerdict("approachable", True)],
    "exclude": [ClaimedVerdict("excludable", True)],
    "approaches": [Remark("works"), ClaimedVerdict("approachable", True, tentative=True)],
    # A reply to each mix shows approachability, and is implied by it, if the target is convex.
    "criterion": [Remark("convex"), ClaimedVerdict("approachable", True, tentative=True)],
    "calculated": [
        Remark("works", tentative=True)
    ],  # a mix that "gives u = 1/2" may be one that is being tried
    "closing": [Heading("closing")],
}


class Meaning(MixRules, EquationRules):
    """The rules for words, verdicts, conditions and headings, and the walk that applies all rules."""

    def claims(self, tree: Tree[Token]) -> list[Assertion]:
        below: dict[int, Parts] = {}
        for node in tree.iter_subtrees():  # from the leaves up
            parts = [part for c in node.children for part in (below[id(c)] if isinstance(c, Tree) else [c])]
            below[id(node)] = self._apply(node.data, parts)
        return of(Assertion, below[id(tree)])

    def _apply(self, rule: str, parts: Parts) -> Parts:
        if rule in _FIXED:
            return _FIXED[rule]
        if rule in _ADDED:
            return _ADDED[rule] + of(Assertion, parts)
        method = getattr(self, f"on_{rule}", None)
        return method(parts) if method else [part for part in parts if not isinstance(part, Token)]

    # Words and formulas

    def on_formula(self, parts: Parts) -> Parts:
        return [" ".join(parts)]

    on_side = on_letter = on_name = on_formula

    def on_label(self, parts: Parts) -> Parts:
        return [str(parts[-1])]

    def on_optimal(self, parts: Parts) -> Parts:
        return [Cue.OPTIMAL, *of(Cue, parts)]

    def on_guarantees(self, parts: Parts) -> Parts:
        """This is true if the mix is optimal and the number is the value, and may be true otherwise."""
        return [Remark("optimal", tentative=True), ClaimedValue(parts[-1], tentative=True)]

    def on_actor(self, parts: Parts) -> Parts:
        said = " ".join(spelling(parts))
        if said.endswith(("nature", "opponent", "adversary")):
            return [Cue.NATURE]
        other = _PLAYERS[2 if self.vocabulary.player == 1 else 1]
        return [Cue.NATURE if other.fullmatch(said.removeprefix("the ")) else Cue.PLAYER]

    # Verdicts

    def on_property(self, parts: Parts) -> Parts:
        questions: dict[str, Question] = {"a": "approachable", "e": "excludable", "b": "b_set"}
        return [ClaimedVerdict(questions[spelling(parts)[0][0]], True)]

    def on_verdict(self, parts: Parts) -> Parts:
        (verdict,) = of(ClaimedVerdict, parts)
        if (Cue.PLAYER if verdict.question == "excludable" else Cue.NATURE) in parts:
            raise Senseless
        answer = Cue.NOT not in parts and all(reply.yes for reply in of(YesOrNo, parts))
        return [replace(verdict, answer=answer), *of(Described, parts), *of(Remark, parts)]

    def on_neither(self, parts: Parts) -> Parts:
        return [
            replace(c, answer=False) if isinstance(c, ClaimedVerdict) else c for c in of(Assertion, parts)
        ]

    def on_in_set(self, parts: Parts) -> Parts:
        return [Described(str(parts[0]))]

    def on_paid(self, parts: Parts) -> Parts:
        sides = texts_of(parts) or [str(parts[-1])]
        relations = [str(token) for token in of(Token, parts) if "RELATION" in token.type]
        return links_of(["payoff", *sides], ["=", *relations][-len(sides) :])

    def on_unanswered(self, parts: Parts) -> Parts:
        return [*of(Assertion, parts), Remark("works"), ClaimedVerdict("b_set", False, tentative=True)]

    def on_scoped_verdict(self, parts: Parts) -> Parts:
        return self.on_conditional([*self.on_verdict(parts), *of(Where, parts), *of(Compared, parts)])

    def on_reply(self, parts: Parts) -> Parts:
        return [YesOrNo(spelling(parts) == ["yes"])]

    def on_opening_reply(self, parts: Parts) -> Parts:
        return [YesOrNo(spelling(parts)[0] in ("yes", "true"), opens=True)]

    def on_reply_in_full(self, parts: Parts) -> Parts:
        if parts[1:] and parts[0].yes == ("not" in spelling(parts)):
            raise Senseless
        return parts[:1]

    def on_named_fact(self, parts: Parts) -> Parts:
        return [Remark(spelling(parts)[0].replace("only", "unique"))]

    def on_excludes(self, parts: Parts) -> Parts:
        if Cue.NATURE in parts:
            raise Senseless
        return [Remark("works"), ClaimedVerdict("excludable", True, tentative=True), *of(Assertion, parts)]

    def on_optimal_for(self, parts: Parts) -> Parts:
        return [Remark("optimal"), *of(Cue, parts)]

    # Conditions

    def on_condition(self, parts: Parts) -> Parts:
        if parts[3:] and parts[-2] == "≈":  # t >= 6 - 4 sqrt(2) ≈ 0.343
            return [Where(" ".join(parts[:-2])), Compared(*map(str, parts[-3:]))]
        return [Where(" ".join(parts))]

    def on_conditional(self, parts: Parts) -> Parts:
        claims = of(Assertion, parts)
        if any(claim.where is not None for claim in claims):
            raise Senseless
        return [replace(c, where="".join(of(Where, parts)), unless=Cue.OTHERWISE in parts) for c in claims]

    def on_elif_case(self, parts: Parts) -> Parts:
        end = parts.index(of(Where, parts)[0]) + 1
        return self.on_conditional(parts[:end]) + parts[end:]

    def on_only_if(self, parts: Parts) -> Parts:
        (verdict,) = of(ClaimedVerdict, self.on_conditional(parts))
        others = [claim for claim in of(Assertion, parts) if not isinstance(claim, ClaimedVerdict)]
        return [replace(verdict, answer=not verdict.answer, unless=True), *others]

    def on_iff(self, parts: Parts) -> Parts:
        return of(ClaimedVerdict, self.on_conditional(parts)) + self.on_only_if(parts)

    def on_extremum(self, parts: Parts) -> Parts:
        (extreme, name), (number,) = texts_of(parts), of(ClaimedThreshold, parts)
        relation = ">=" if extreme.casefold().startswith(("smallest", "least", "min")) else "<="
        where = Where(f"{name} {relation} {number.formula}")
        return self.on_iff([*(claim for claim in of(Assertion, parts) if claim is not number), where])

    # Matter that claims nothing

    def on_asked(self, parts: Parts) -> Parts:
        return [Asked(next(iter(of(ClaimedVerdict, parts)), None)), *of(Described, parts)]

    def on_exercise(self, parts: Parts) -> Parts:
        return [Heading("exercise", "".join(re.findall(r"\d+", " ".join(parts))[:1]))]

    def on_student(self, parts: Parts) -> Parts:
        (name,) = texts_of(parts)
        if len(re.findall(r"\w\w+", name)) > _NAME_WORDS and "@" not in name:
            raise Senseless
        return [Heading("student", re.sub(r" ([-']) | (?=[.,])", r"\1", name))]

    def on_signature(self, parts: Parts) -> Parts:
        return [replace(self.on_student(parts)[0], kind="name"), *of(Assertion, parts)]
