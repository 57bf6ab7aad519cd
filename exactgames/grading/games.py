"""Checking the claims of one answer on a game, at one value of its parameters."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, quantity, substitute
from exactgames.exact.expressions.tree import apply, number
from exactgames.exact.vectors import Vector
from exactgames.formulas.targets import read_target
from exactgames.grading.comparisons import algebraic, grade_comparison
from exactgames.grading.exclusions import grade_exclusion
from exactgames.grading.findings import Finding, finding, left, tentative, together
from exactgames.grading.formulas import free_weights
from exactgames.grading.names import NatureNames
from exactgames.grading.pairs import grade_pair
from exactgames.grading.reading.claims import (
    Claim,
    Comparison,
    Described,
    Fact,
    Role,
    Unread,
    Value,
    Verdict,
    Witness,
)
from exactgames.grading.reading.vectors import Typed, VectorReader, is_mix, listed
from exactgames.grading.responses import grade_response, read_response
from exactgames.grading.result import Grade, in_words
from exactgames.grading.setting import Setting
from exactgames.grading.verdicts import grade_verdict
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet

_IMPLIED = {
    "fixed mix": {"approachable": True, "excludable": False},
    "response": {"approachable": True, "excludable": False},
    "excluding mix": {"approachable": False, "excludable": True, "b_set": False},
    "failing pair": {"b_set": False},
}


def _side(verdicts: Sequence[Verdict]) -> Role | None:
    """Whose mix would bear the verdicts out. An approachable set need not be a B-set, so that comes second."""
    main = [verdict for verdict in verdicts if verdict.question != "b_set"] or verdicts
    favours = {verdict.answer != (verdict.question == "excludable") for verdict in main}
    return None if len(favours) != 1 else "response" if favours.pop() else "nature"


class GameAnswer:
    """Gives each vector its part, and checks it. The witnesses come first, since they may settle the verdicts."""

    def __init__(self, setting: Setting, claims: Sequence[Claim], deadline: Deadline) -> None:
        self.setting, self.deadline = setting, deadline
        self.claims = [claim for claim in claims if not isinstance(claim, Witness)]
        self.side = _side([claim for claim in claims if isinstance(claim, Verdict)])
        self.names = NatureNames(setting)
        self.witnesses: list[Witness] = []
        given = [claim for claim in claims if isinstance(claim, Witness)]
        for witness in given:
            placed = self._placed(witness, {other.role for other in given})
            if placed.role != "nature" or not self._names_weights(placed):
                self.witnesses.append(placed)

    def findings(self) -> list[Finding]:
        found = list(self._pair() if self._given("point") else self._mixes())
        found += [
            left(w, "a measure answers a chain, and this is a game")
            for w in self._given("measure", "measures")
        ]
        proved = {q: f.grade for f in found if f.grade.correct for q in _IMPLIED.get(f.grade.kind, ())}
        return found + [self._statement(claim, proved) for claim in self.claims]

    def _given(self, *roles: Role) -> list[Witness]:
        return [witness for witness in self.witnesses if witness.role in roles]

    def _placed(self, witness: Witness, roles: set[Role]) -> Witness:
        """A mix that is not said to be x or y belongs to the side that the verdict favours."""
        is_scalar = self.setting.zero_sum is not None
        has_direction = self.side == "nature" or ("nature" in roles and not is_scalar)
        if witness.role == "normal" and "point" not in roles and not has_direction:  # p is the player's mix
            return replace(witness, role="response", tentative=witness.tentative or not is_scalar)
        if witness.role != "mix":
            return witness
        if self.claims and not _may_be_a_mix(witness):  # a payoff, perhaps
            witness = replace(witness, tentative=True)
        if self.side is None and witness.where is None:
            if not self._fits(self.setting.rows, witness) and self._fits(self.setting.columns, witness):
                return replace(witness, role="nature")
            return witness
        return replace(witness, role="response" if witness.where is not None else self.side or "response")

    def _fits(self, reader: VectorReader, witness: Witness) -> bool:
        with suppress(InputError):
            self.names.entries(reader, witness)
            return True
        return False

    def _names_weights(self, witness: Witness) -> bool:
        """Whether this is like y = (q, 1 - q). Its new letters are noted."""
        try:
            entries = self.names.entries(self.setting.columns, witness).entries
        except InputError:
            return False
        if all(entry.names <= self.setting.parameters.keys() for entry in entries):
            return False
        if not self.names.define(entries) or self.side == "nature" or witness.optimal:
            self.claims.append(
                Unread("it neither gives a mix nor just names the weights", quote=witness.quote)
            )
        return True

    def _vector(self, witness: Witness, reader: VectorReader) -> Vector:
        return reader.typed(witness).values(self.setting.parameters)

    def _pair(self) -> Iterator[Finding]:
        parts = [
            self._given("point"),
            self._given("normal"),
            self._given("response", "mix"),
            self._given("nature"),
        ]
        if (
            not parts[1]
            or any(w.where for w in self.witnesses)
            or any(len({str(w.written) for w in part}) > 1 for part in parts)
        ):
            cause = "a pair needs one point `e` and one normal `p`"
            yield from (left(witness, cause) for part in parts for witness in part)
            return

        def check() -> Grade:
            space, rows, columns = self.setting.space, self.setting.rows, self.setting.columns
            e, p = self._vector(parts[0][0], space), self._vector(parts[1][0], space)
            x, y = (self._vector(part[0], r) if part else None for part, r in zip(parts[2:], (rows, columns)))
            return grade_pair(self.setting, e, p, x, y, self.deadline)

        given = [witness for part in parts for witness in part]
        if parts[2] and parts[3]:
            yield left(parts[3][0], "a pair is answered by x or defeated by y, not both")
        yield finding(together(given), "pair" if parts[2] else "failing pair", check)

    def _mixes(self) -> Iterator[Finding]:
        ours, natures, directions = (
            self._given("response", "mix"),
            self._given("nature"),
            self._given("normal"),
        )
        cases = [witness for witness in ours if witness.where is not None]
        for written in [[w] for w in ours if w.where is None] + ([cases] if cases else []):
            yield self._ours(written, bool(natures))
        for witness in natures:
            yield self._natures(witness, bool(ours), directions[0] if directions else None)
        excludes = any(not self._is_optimal(witness, "nature", bool(ours)) for witness in natures)
        yield from (
            left(w, "a direction goes with one excluding mix") for w in directions[1 if excludes else 0 :]
        )

    def _is_optimal(self, witness: Witness, role: Role, has_both: bool) -> bool:
        """Whether the mix is put forward as optimal in a zero-sum game, rather than as reaching or excluding."""
        if self.setting.zero_sum is None or witness.where is not None:
            return False
        if witness.optimal or self.setting.problem.target is None:
            return True
        return self.side != role and (has_both or any(isinstance(claim, Value) for claim in self.claims))

    def _optimal(self, witness: Witness, role: Role) -> Finding:
        def check() -> Grade:
            assert self.setting.zero_sum is not None
            typed = (self.setting.rows if role == "response" else self.setting.columns).typed(witness)
            return self.setting.zero_sum.grade_mix(
                typed.values(self.setting.parameters), role == "response", typed.implicit
            )

        found = finding(witness, "optimal mix", check, role)
        return (
            tentative(found)
            if found.grade.correct is False and self._may_mean_else(witness, role, found.grade)
            else found
        )

    def _may_mean_else(self, witness: Witness, role: Role, grade: Grade) -> bool:
        """Whether a mix that is not optimal may have been meant as something else."""
        if self.setting.is_unusual or (
            witness.role == "mix" and (self.claims or "other player" in grade.slips)
        ):
            return True
        if witness.optimal:
            return False
        if witness.written in (
            *self.setting.game.rows,
            *self.setting.game.columns,
        ):  # a reply, in an argument
            return True
        if self.side is not None or self.setting.problem.target is None:
            return False
        as_witness = self._response([witness]) if role == "response" else self._exclusion(witness, None)
        return as_witness.grade.correct is not False

    def _ours(self, written: Sequence[Witness], has_nature: bool) -> Finding:
        first = written[0]
        if self.setting.problem.target is None and first.tentative and first.role == "mix" and not has_nature:
            as_value = self._value(Value(str(first.written), quote=first.quote, tentative=True))
            if as_value.grade.status != "unreadable":  # a number by itself
                return as_value
        if self._is_optimal(first, "response", has_nature) and self._is_fixed(first):
            return self._optimal(first, "response")
        if self.side == "nature":
            return left(together(written), "the player's mix cannot bear out a verdict against the player")
        found = self._response(written)
        if "missing case" in found.grade.slips and not any(
            re.search("[<>≤≥]| in ", w.where or "") for w in written
        ):
            return tentative(found)  # examples of replies, as in "for y1 = 1/2, play ..."
        if (
            found.grade.correct is False
            and first.role == "mix"
            and self._exclusion(first, None).grade.correct
        ):
            return tentative(found)  # it is right as Nature's mix
        return tentative(found) if (has_nature and not self.setting.zero_sum) or self._is_working else found

    def _natures(self, witness: Witness, has_ours: bool, direction: Witness | None) -> Finding:
        if witness.where is not None or (witness.supposed and self.side != "nature"):
            return left(Unread(quote=witness.quote), "it is not clear what is claimed of this mix of Nature")
        if self._is_optimal(witness, "nature", has_ours):
            return self._optimal(witness, "nature")
        if self.side == "response" or (has_ours and self.side is None):
            return left(witness, "it is not clear what is claimed of this mix of Nature")
        found = self._exclusion(witness, direction)
        return tentative(found) if has_ours or witness.supposed or self._is_working else found

    @property
    def _is_working(self) -> bool:
        """Whether there are calculations and no verdict, so that a mix may be one that is being tried."""
        return self.side is None and any(isinstance(claim, Comparison) for claim in self.claims)

    def _is_fixed(self, witness: Witness) -> bool:
        with suppress(InputError):
            return all(
                e.names <= self.setting.parameters.keys() for e in self.setting.rows.typed(witness).entries
            )
        return True

    def _response(self, written: Sequence[Witness]) -> Finding:
        def check() -> Grade:
            response = read_response(self.setting, written, self.names)
            grade = grade_response(self.setting, response, self.deadline)
            return replace(grade, kind="fixed mix" if response.fixed else "response")

        return finding(together(written), "response", check)

    def _exclusion(self, witness: Witness, direction: Witness | None) -> Finding:
        def check() -> Grade:
            p = self._vector(direction, self.setting.space) if direction else None
            return grade_exclusion(self.setting, self.setting.columns.typed(witness), p, self.deadline)

        return finding(together([witness, direction or witness]), "excluding mix", check, "nature")

    def _statement(self, claim: Claim, proved: dict[str, Grade]) -> Finding:
        match claim:
            case Verdict(question, answer):
                topic = "b_set" if question == "b_set" else "verdict"
                return finding(claim, "verdict", partial(self._verdict, question, answer, proved), topic)
            case Value():
                return self._value(claim)
            case Comparison():
                return self._comparison(claim)
            case Described(formula) if self._is_target(formula):
                return finding(claim, "remark", lambda: Grade("right", "this is the target."))
            case Described():
                return left(Unread(quote=claim.quote), "the set may not be the problem's target")
            case Fact(name):
                return self._fact(claim, name)
        return left(claim, getattr(claim, "cause", "") or "it was not read")

    def _is_target(self, formula: str) -> bool:
        with suppress(InputError):
            setting = self.setting
            return setting.target.same_set(read_target(formula, setting.game.coordinates, setting.parameters))
        return False

    def _verdict(self, question: str, answer: bool, proved: dict[str, Grade]) -> Grade:
        if question not in proved:
            return grade_verdict(self.setting, question, answer, self.deadline)
        truth = _IMPLIED[proved[question].kind][question]
        fact = f"the answer's own witness shows that {in_words(question, truth)}."
        return Grade("right" if truth == answer else "wrong", fact, evidence=proved[question].evidence)

    def _value(self, claim: Value) -> Finding:
        if (game := self.setting.zero_sum) is None:
            return left(claim, "only a game with numbers for payoffs has a value")
        values = self.setting.parameters
        found = finding(claim, "value", lambda: game.grade_value(algebraic(quantity(claim.formula), values)))
        return tentative(found) if self.setting.is_unusual else found

    def _fact(self, claim: Claim, name: str) -> Finding:
        def no_fixed_mix() -> Grade:
            if self.setting.decision.approachable is False or self.setting.needs_a_response:
                return Grade("right", "no fixed mix keeps the payoff in the target.")
            return Grade("review", "it was not shown")

        if name == "no fixed mix":
            return finding(claim, "remark", no_fixed_mix)
        if name == "closed" or (name == "convex" and isinstance(self.setting.problem.target, ConvexSet)):
            return finding(claim, "remark", lambda: Grade("right", f"the target is {name}."))
        if name == "works" and self.witnesses:
            return finding(claim, "remark", lambda: Grade("right", "this is checked with the witness."))
        return left(claim, "it was not shown")

    def _comparison(self, claim: Comparison) -> Finding:
        """A false one may be part of a proof by contradiction, or may set a parameter, so it is never held against
        the answer."""
        claim = replace(claim, left=self.names.spelled(claim.left), right=self.names.spelled(claim.right))
        found = tentative(finding(claim, "remark", partial(self._compare, claim)))
        if not found.grade.correct and claim.left in self.setting.parameters:
            return left(Unread(quote=claim.quote), "it may be about another value of the parameter")
        return found

    def _compare(self, claim: Comparison) -> Grade:
        """With the answer's own mix put in, it must hold for every mix of the other side."""
        setting, game = self.setting, self.setting.game
        x, y = (
            self._only(*pair) for pair in ((setting.rows, "response", "mix"), (setting.columns, "nature"))
        )
        size = len(game.rows) if y and not x else len(game.columns)
        values = self.names.values(y or free_weights(size), {name for weight in x for name in weight.names})
        x = [substitute(weight, values) for weight in x] or (free_weights(size) if y else [])
        y = [substitute(weight, values) for weight in y] or free_weights(size)
        payoff: list[Node] = []
        if x:
            cells = [(p * q, g) for p, row in zip(x, game.payoffs) for q, g in zip(y, row)]
            payoff = [apply("+", *(w * number(g[k]) for w, g in cells)) for k in range(game.dimension)]
            values = (
                {a: x[i] for a, i in setting.rows.aliases.items()}
                | dict(zip(game.coordinates, payoff))
                | values
            )
        return grade_comparison(claim, values, size, payoff, self.deadline)

    def _only(self, reader: VectorReader, *roles: Role) -> list[Node]:
        """The weights of the one mix in these roles, if there is just one."""
        given = self._given(*roles)
        return (
            self.names.entries(reader, given[0]).entries if len(given) == 1 and given[0].where is None else []
        )


def _may_be_a_mix(witness: Witness) -> bool:
    with suppress(InputError):
        if (
            isinstance(witness.written, str)
            and not witness.proportional
            and len(entries := listed(witness.written)) > 1
        ):
            return is_mix(Typed(entries).values({}))
    return True
