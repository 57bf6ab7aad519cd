"""Reading an answer, checking each of its claims, and giving one grade."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from exactgames.exact.errors import InputError, unknown
from exactgames.grading.conclusion import REQUIREMENTS, SLOW, conclusion
from exactgames.grading.exercise import Exercise
from exactgames.grading.measures import grade_on_chain
from exactgames.grading.reading.context import in_context
from exactgames.grading.reading.lemmas import read_lemma_claims
from exactgames.grading.reading.submission import read_claims
from exactgames.grading.reading.tokens import Vocabulary
from exactgames.grading.result import Grade
from exactgames.grading.scopes import grade_on_game
from exactgames.lemmas.lemma import Lemma
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import limited
from exactgames.model.chain import Chain
from exactgames.problems.problem import Problem
from exactgames.sets.convex import ConvexSet

if TYPE_CHECKING:
    from exactgames.grading.lemmas import LemmaExercise

TIME_LIMIT = 20.0


def grade(
    problem: Any,
    answer: Any,
    *,
    time_limit: float | None = TIME_LIMIT,
    player: int = 1,
    require: str | Collection[str] = (),
) -> Grade:
    """Check a claimed answer to a problem, a zero-sum game, a chain or a lemma, with a counterexample if it is wrong.

    `answer` is a text, or a table with `x` (a fixed mix, or a response by cases or formulas in y), `y` (Nature's
    mix), `e` and `p` (a pair at which the B-set condition fails), `measure`, `measures`, `value`, `threshold` or
    a `verdict`. On a lemma the keys are `holds`, `counterexample` and `threshold`.
    `require` names what a right answer must give: "witness", "value" or "threshold".

    >>> pennies = {"payoffs": [[1, -1], [-1, 1]], "columns": ["L", "R"], "target": "z1 >= 0"}
    >>> problem = Problem.from_table(pennies)
    >>> grade(problem, "It is approachable, by playing (1/2, 1/2).").correct
    True
    >>> grade(problem, {"x": "(2/3, 1/3)"}).explanation
    'against (R), the mix (row 1: 2/3, row 2: 1/3) pays (z1 = -1/3), which breaks z1 >= 0.'
    >>> grade(problem, "It is approachable.", require="witness").status
    'review'
    """
    return Grader(problem, time_limit=time_limit, player=player, require=require).grade(answer)


class Grader:
    """Grades many answers to one problem. `time_limit` is for each answer."""

    def __init__(
        self,
        problem: Any,
        *,
        time_limit: float | None = TIME_LIMIT,
        player: int = 1,
        require: str | Collection[str] = (),
    ) -> None:
        self.time_limit, self.required = time_limit, [require] if isinstance(require, str) else list(require)
        Deadline.after(time_limit)  # refuses a limit that is no number of seconds, once for all answers
        for name in self.required:
            if name not in REQUIREMENTS:
                raise unknown("requirement", str(name), REQUIREMENTS)
        self.subject: Exercise | Chain | LemmaExercise
        title = getattr(problem, "title", "")
        if isinstance(chain := getattr(problem, "chain", problem), Chain):
            self.subject, names = chain, tuple(symbol.name for symbol in chain.symbols)
            self.vocabulary = Vocabulary(chain.states, names, title)
        elif isinstance(problem, Problem):
            self.subject = Exercise(problem, player, time_limit)
            game = self.subject.game
            if problem.target is None and (player != 1 or self.subject.zero_sum is None):
                problem.required_target()
            names = (*game.coordinates, *problem.parameters)
            self.vocabulary = Vocabulary((*game.rows, *game.columns), names, title, player)
        elif isinstance(problem, Lemma):
            from exactgames.grading import lemmas  # it loads the prover

            self.subject = lemmas.LemmaExercise(problem)
        else:
            raise InputError(
                "answers are graded against a problem, as `load` gives it, or a chain or a lemma"
            )

    def grade(self, answer: Any) -> Grade:
        """Raises InputError if the answer is empty or malformed."""
        deadline = Deadline.after(self.time_limit)
        try:
            return limited(deadline, lambda: self._grade(answer, deadline))
        except OutOfTime:
            return SLOW

    def _grade(self, answer: Any, deadline: Deadline) -> Grade:
        subject = self.subject
        if not isinstance(subject, Exercise | Chain):
            student, claims = in_context(read_lemma_claims(answer, subject.lemma), False)
            return replace(conclusion(subject.grade(claims, deadline), self.required), student=student)
        is_convex = isinstance(subject, Exercise) and isinstance(subject.problem.target, ConvexSet)
        student, claims = in_context(read_claims(answer, self.vocabulary), is_convex)
        if isinstance(subject, Chain):
            grades = grade_on_chain(subject, claims, deadline)
        else:
            grades = grade_on_game(subject, claims, deadline)
        return replace(conclusion(grades, self.required), student=student)
