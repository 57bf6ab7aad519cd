"""Finding out what an answer claims, and grading that."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from exactgames.exact.deadline import Deadline, OutOfTime
from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import Vector, is_sequence
from exactgames.grading.exclusions import grade_exclusion
from exactgames.grading.measures import grade_measures
from exactgames.grading.pairs import grade_pair
from exactgames.grading.responses import grade_response, read_response
from exactgames.grading.result import Grade
from exactgames.grading.setting import Setting
from exactgames.grading.submission import QUESTIONS, read_submission
from exactgames.grading.typed import parse_answer
from exactgames.grading.vectors import VectorReader, split, tidied, unbracketed
from exactgames.grading.verdicts import grade_verdict, in_words
from exactgames.model.chain import Chain
from exactgames.model.problem import Problem

Parts = Mapping[str, Any]

TIME_LIMIT = 20.0
_IMPLIED = {
    "fixed mix": {"approachable": True, "excludable": False},
    "response": {"approachable": True, "excludable": False},
    "excluding mix": {"approachable": False, "excludable": True, "b_set": False},
    "failing pair": {"b_set": False},
}


def grade(problem: Any, answer: Any, *, time_limit: float | None = TIME_LIMIT, player: int = 1) -> Grade:
    """Check a claimed answer to a problem or a chain exactly, with a small counterexample if it is wrong.

    `answer` is a table with `x` (a fixed mix, or a response by cases or formulas in y), `y` (a mix that
    excludes), `e` and `p` (a pair at which the B-set condition fails), `measure`, `measures` or a `verdict`.
    It may also be the text of an answer file.

    >>> pennies = {"payoffs": [[1, -1], [-1, 1]], "columns": ["L", "R"], "target": "z1 >= 0"}
    >>> problem = Problem.from_table(pennies)
    >>> grade(problem, "x = (1/2, 1/2)").correct
    True
    >>> grade(problem, {"x": "(2/3, 1/3)"}).explanation
    'against (R), the mix (row 1: 2/3, row 2: 1/3) pays (z1 = -1/3), which breaks z1 >= 0.'
    """
    return Grader(problem, time_limit=time_limit, player=player).grade(answer)


class Grader:
    """Grades many answers to one problem. `time_limit` is for each answer."""

    def __init__(self, problem: Any, *, time_limit: float | None = TIME_LIMIT, player: int = 1) -> None:
        self.time_limit = time_limit
        self.subject: Setting | Chain
        if isinstance(chain := getattr(problem, "chain", problem), Chain):
            self.subject = chain
        elif isinstance(problem, Problem):
            game = problem.game.for_player(player)
            self.subject = Setting(game, problem.required_target(), problem.parameters, time_limit)
        else:
            raise InputError("answers are graded against a problem with a target, or a chain")

    def grade(self, answer: Any) -> Grade:
        """Raises InputError if the answer cannot be read."""
        parts, deadline = (
            read_submission(parse_answer(answer) if isinstance(answer, str) else answer),
            Deadline.after(self.time_limit),
        )
        if isinstance(self.subject, Chain):
            result = _on_chain(self.subject, parts)
        else:
            try:
                result = _on_game(self.subject, parts, deadline)
            except OutOfTime:
                result = Grade("undecided", "no counterexample and no proof were found.")
        return replace(result, student=str(parts.get("student", "")))


def _on_chain(chain: Chain, parts: Parts) -> Grade:
    given = [name for name in ("measure", "measures", "mix", "response", "normal") if name in parts]
    if len(given) != 1:
        raise InputError("an answer on a chain has either `measure`, or `measures` for all the extreme ones")
    written, complete = parts[given[0]], given == ["measures"]
    reader = VectorReader(chain.states, ("mu", "μ", "pi", "π", "p", "x"))
    with located("measures" if complete else "measure"):
        claimed = list(map(reader.read, _several(written) if complete else [written]))
        return replace(grade_measures(chain, claimed, complete), kind="measures" if complete else "measure")


def _several(written: Any) -> list[Any]:
    """A list of vectors, or a lone one."""
    if isinstance(written, str):
        lines = re.sub(r"(?<=[)\]])\s*(?:and\b|(?=[(\[]))", "\n", tidied(written))
        parts = split(unbracketed(lines), "\n;,")
        return parts if all(part != unbracketed(part) for part in parts) else split(lines, "\n")
    entries = list(written) if is_sequence(written) else []
    return (
        entries if any(is_sequence(entry) or isinstance(entry, Mapping) for entry in entries) else [written]
    )


def _on_game(setting: Setting, parts: Parts, deadline: Deadline) -> Grade:
    """The witness is graded first, then each verdict that it does not settle."""
    result = _witness(setting, _with_roles(parts), deadline)
    for question in (question for question in QUESTIONS if question in parts):
        if result is not None and not result.correct:
            break
        implied = None if result is None else _IMPLIED.get(result.kind, {}).get(question)
        if implied is None:
            verdict = replace(grade_verdict(setting, question, parts[question], deadline), kind="verdict")
            result = verdict if result is None or not verdict.correct else result
        elif implied != parts[question]:
            return Grade(
                "wrong", f"the answer's own witness shows that {in_words(question, implied)}.", kind="verdict"
            )
    if result is None:
        raise InputError("there is no answer: give `x`, `y`, `e` and `p`, or a `verdict`")
    return result


def _with_roles(parts: Parts) -> Parts:
    """A mix that is not said to be x or y is Nature's if the verdict is against the player."""
    if "measure" in parts or "measures" in parts:
        raise InputError("a measure answers a chain, and this problem is a game")
    if "mix" not in parts:
        return parts
    against = parts.get("excludable") or False in (parts.get("approachable"), parts.get("b_set"))
    if (role := "nature" if against else "response") in parts:
        raise InputError(f"the {role} is given twice")
    return {**parts, role: parts["mix"]}


def _witness(setting: Setting, parts: Parts, deadline: Deadline) -> Grade | None:
    def vector(name: str, reader: VectorReader) -> Vector | None:
        with located(name):
            return reader.read(parts[name]).values(setting.parameters) if name in parts else None

    space = VectorReader(setting.game.coordinates, ("e", "p", "z"), is_mix=False)
    e, p = vector("point", space), vector("normal", space)
    if e is not None and p is not None:
        mix, nature = vector("response", setting.rows), vector("nature", setting.columns)
        return replace(
            grade_pair(setting, e, p, mix, nature, deadline), kind="pair" if mix else "failing pair"
        )
    if e is not None or (p is not None and ("nature" not in parts or "response" in parts)):
        raise InputError("a pair needs both the point `e` and the normal `p`")
    if "response" in parts:
        letters = _letters(setting, parts["nature"]) if "nature" in parts else {}
        with located("x"):
            response = read_response(setting, parts["response"], letters)
        return replace(
            grade_response(setting, response, deadline), kind="fixed mix" if response.fixed else "response"
        )
    if "nature" in parts:
        with located("y"):
            return replace(
                grade_exclusion(setting, setting.columns.read(parts["nature"]), p, deadline),
                kind="excluding mix",
            )
    return None


def _letters(setting: Setting, nature: Any) -> dict[str, int]:
    """Beside a response, a line such as y = (q, 1 - q) names Nature's weights."""
    with located("y"):
        entries = setting.columns.read(nature).entries
    letters = {entry.name: i for i, entry in enumerate(entries) if entry.operation == "name"}
    if not letters:
        raise InputError("both x and y are given: give the player's response, or Nature's mix, but not both")
    return letters
