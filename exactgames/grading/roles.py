"""Whose each vector of an answer is, and the names under which the answer refers to Nature's weights."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, substitute
from exactgames.grading.conditions import branches, free_weights
from exactgames.grading.exercise import Exercise
from exactgames.grading.reading.claims import Assertion, ClaimedVector, ClaimedVerdict, Unread, VectorRole
from exactgames.grading.reading.vectors import TypedVector, VectorReader, is_mix, listed
from exactgames.limits.deadline import Deadline


class NatureNames:
    """y1, y_L, y(L), L and their like, and the student's own `letters`."""

    def __init__(self, exercise: Exercise) -> None:
        self.columns, self.parameters = exercise.columns, exercise.parameters
        self.size = len(exercise.game.columns)
        self.letters: dict[str, int] = {}

    @property
    def lone(self) -> set[str]:
        """The letters that stand for the chance of the first of two columns, though nothing says so."""
        taken = {*self.columns.aliases, *self.parameters, *self.letters}
        return {"y", "p", "q"} - taken if self.size == 2 else set()

    def define(self, entries: Sequence[Node]) -> bool:
        """Take the letters of y = (q, 1 - q). False if the entries are then not the weights of every mix."""
        used = {name for entry in entries for name in entry.names}
        known = self.columns.counting_as(used).aliases
        self.letters |= {e.name: i for i, e in enumerate(entries) if e.name and e.name not in known}
        y = free_weights(self.size)
        try:
            values = self.values(y, used)
            gaps = [substitute(entry, values) - weight for entry, weight in zip(entries, y)]
            found = branches(gaps, self.size)
        except InputError:
            return False
        return len(found) == 1 and all(top.is_zero() for top in found[0].tops)

    def values(self, y: Sequence[Node], used: Collection[str]) -> dict[str, Fraction | Node]:
        """What each name stands for at the mix y."""
        places = self.columns.counting_as(used).aliases | {f"y__{i}": i for i in range(self.size)}
        own = self.letters | dict.fromkeys(self.lone, 0)
        weights: dict[str, Fraction | Node] = {name: y[i] for name, i in places.items()}
        return weights | dict(self.parameters) | {name: y[i] for name, i in own.items()}

    def spelled(self, written: str) -> str:
        """With y(L) and y[column 1] under names that a formula can hold."""

        def name(match: re.Match[str]) -> str:
            label = match[1].strip("\"'")
            if label.isdigit():  # whether positions count from 0 is seen later
                return f"y_{label}"
            return match[0] if (i := self.columns.aliases.get(f"y_{label}")) is None else f"y__{i}"

        return re.sub(r"(?<![^\W\d])y[(\[]([^()\[\]]+)[)\]]", name, written)

    def entries(self, reader: VectorReader, witness: ClaimedVector) -> TypedVector:
        def spelled(entry: object) -> object:
            return self.spelled(entry) if isinstance(entry, str) else entry

        written = witness.written
        if isinstance(written, Mapping):
            written = {label: spelled(entry) for label, entry in written.items()}
        elif isinstance(written, list):
            written = list(map(spelled, written))
        typed = reader.typed(replace(witness, written=spelled(written)))
        if typed.implicit and typed.entries[0].name in self.columns.labels:
            raise InputError(f"{typed.entries[0].name!r} is an action of Nature, not a mix of the player")
        return typed


def _side(verdicts: Sequence[ClaimedVerdict]) -> VectorRole | None:
    """Whose mix would bear the verdicts out. An approachable set need not be a B-set, so that comes second."""
    main = [verdict for verdict in verdicts if verdict.question != "b_set"] or verdicts
    favours = {verdict.answer != (verdict.question == "excludable") for verdict in main}
    return None if len(favours) != 1 else "response" if favours.pop() else "nature"


class GameAnswer:
    """The vectors of one answer, each with its role, as `witnesses`; and its other `claims`.

    `side` is the role of a mix that would bear out its verdicts, if they agree.
    """

    def __init__(self, exercise: Exercise, claims: Sequence[Assertion], deadline: Deadline) -> None:
        self.exercise, self.deadline = exercise, deadline
        self.claims = [claim for claim in claims if not isinstance(claim, ClaimedVector)]
        self.side = _side([claim for claim in claims if isinstance(claim, ClaimedVerdict)])
        self.names = NatureNames(exercise)
        self.witnesses: list[ClaimedVector] = []
        given = [claim for claim in claims if isinstance(claim, ClaimedVector)]
        for witness in given:
            placed = self._placed(witness, {other.role for other in given})
            if placed.role != "nature" or not self._names_weights(placed):
                self.witnesses.append(placed)

    def given(self, *roles: VectorRole) -> list[ClaimedVector]:
        return [witness for witness in self.witnesses if witness.role in roles]

    def _placed(self, witness: ClaimedVector, roles: set[VectorRole]) -> ClaimedVector:
        """A mix that is not said to be x or y belongs to the side that the verdict favours."""
        is_scalar = self.exercise.zero_sum is not None
        has_direction = self.side == "nature" or ("nature" in roles and not is_scalar)
        if witness.role == "normal" and "point" not in roles and not has_direction:  # p is the player's mix
            return replace(witness, role="response", tentative=witness.tentative or not is_scalar)
        if witness.role != "mix":
            return witness
        if self.claims and not _may_be_a_mix(witness):  # a payoff, perhaps
            witness = replace(witness, tentative=True)
        if self.side is None and witness.where is None:
            if not self._fits(self.exercise.rows, witness) and self._fits(self.exercise.columns, witness):
                return replace(witness, role="nature")
            return witness
        return replace(witness, role="response" if witness.where is not None else self.side or "response")

    def _fits(self, reader: VectorReader, witness: ClaimedVector) -> bool:
        with suppress(InputError):
            self.names.entries(reader, witness)
            return True
        return False

    def _names_weights(self, witness: ClaimedVector) -> bool:
        """Whether this is like y = (q, 1 - q). Its new letters are noted."""
        try:
            entries = self.names.entries(self.exercise.columns, witness).entries
        except InputError:
            return False
        if self.is_constant(entries):
            return False
        if not self.names.define(entries) or self.side == "nature" or witness.optimal:
            cause = "it neither gives a mix nor just names the weights"
            self.claims.append(Unread(cause, quote=witness.quote))
        return True

    def is_constant(self, entries: Sequence[Node]) -> bool:
        return all(entry.names <= self.exercise.parameters.keys() for entry in entries)

    def only(self, reader: VectorReader, *roles: VectorRole) -> list[Node]:
        """The weights of the one mix in these roles, if there is just one."""
        given = self.given(*roles)
        if len(given) != 1 or given[0].where is not None:
            return []
        return self.names.entries(reader, given[0]).entries


def _may_be_a_mix(witness: ClaimedVector) -> bool:
    if isinstance(witness.written, str) and not witness.proportional:
        with suppress(InputError):
            entries = listed(witness.written)
            return len(entries) <= 1 or is_mix(TypedVector(entries).values({}))
    return True
