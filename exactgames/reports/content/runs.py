"""A replay: the lines of the proof, how each fared, and both sides of each at the early stages."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from exactgames.exact.balls import Real, estimate
from exactgames.exact.words import text
from exactgames.problems.problem import Problem
from exactgames.replay import wording
from exactgames.replay.batch.checking import examine, tightest_by_stage
from exactgames.replay.batch.rationals import integers
from exactgames.replay.batch.stages import Batch
from exactgames.replay.hypotheses import standing_rates
from exactgames.replay.inequality import Check, Inequality
from exactgames.replay.run import Run
from exactgames.replay.stage import SQUARED_DISTANCE, Stage
from exactgames.reports.content import notation
from exactgames.reports.content.notation import counted, label, number
from exactgames.reports.content.setting import as_given, asked, setting
from exactgames.reports.document import (
    Block,
    Figure,
    Inline,
    Math,
    Paragraph,
    Section,
    Step,
    Stepper,
    Strong,
    Table,
    Tone,
    Verdict,
    say,
    table_if_any,
)
from exactgames.reports.figure import Mark, shortened
from exactgames.reports.pictures import runs as pictures
from exactgames.strategies.machine import Averaging

_MOST_STEPS = 100  # every one is in the page, so this bounds its size
_LARGEST_DIMENSION_DRAWN = 12  # beyond it, two coordinates say little and are slow to project
_LONGEST_STATEMENT = 300  # about three lines
_BOUNDS = (
    "If the inequalities hold at every history, the dashed lines bound the root mean square over all runs. "
    "One run may cross them."
)


def run_blocks(run: Run, problem: Problem | None) -> list[Block]:
    strategy = run.strategy
    headline = wording.tallies_headline(run.tallies, counted(run.stages, "stage"))
    certain = run.checks and not any(tally.undecided for tally in run.tallies.values())
    late = f" The time ran out before stage {run.planned:,}." if run.out_of_time else ""
    tone: Tone = "no" if run.violations else "yes" if certain else "open"
    blocks: list[Block] = [
        Verdict([shortened(headline, _LONGEST_STATEMENT), late], tone),
        Paragraph(
            [
                f"The seed is {text(run.seed)}. At the end the squared distance is ",
                real(run.final.squared_distance),
                ". Expectations are exact, and are taken against every column, not only the one that "
                "Nature played. A run tests a proof at the histories that it visits, and says nothing of "
                "the others.",
            ]
        ),
    ]
    if isinstance(strategy, Averaging):
        blocks += _setting(strategy, problem)
    blocks.append(Section("The inequalities", _tallies(run)))
    standing, reason = standing_rates(run)
    if reason:
        blocks.append(
            Paragraph(f"The published bounds are left out, because their hypothesis fails: {reason}.")
        )
    has_bounds = any(rate.quantity is SQUARED_DISTANCE for rate in standing)
    if run.stages > 1 and (has_bounds or any(estimate(at.squared_distance) for at in run.trace[1:])):
        caption = "A distance of 0 is drawn at the bottom."
        if has_bounds:
            caption = f"{_BOUNDS} {caption}"
        blocks.append(
            Section("The distance", [Figure(pictures.decay(run, standing, reason), caption)], folded=True)
        )
    return [*blocks, Section("Stage by stage", _stages(run))]


def _setting(strategy: Averaging, problem: Problem | None) -> list[Block]:
    """A strategy may play the problem's game for either player, or build a vector game of its own from it."""
    if problem is None:
        return [setting(strategy.game, strategy.target, 1, None)]
    for player in (1, 2):
        if problem.game.for_player(player) == strategy.game:
            stated = problem if problem.target is strategy.target else None
            question = [asked(problem.reduction)] if stated and problem.reduction else []
            return [*question, setting(problem.game, strategy.target, player, stated)]
    given = problem.reduction.given if problem.reduction and problem.reduction.given else problem.game
    step = "The strategy builds the game and the target below from this table."
    if strategy.columns == given.rows != given.columns:
        step += " It plays for the column player, whose actions become the rows."
    own = Section("The game as given", [*as_given(given), Paragraph(step)], folded=True)
    return [own, setting(strategy.game, strategy.target, 1, None)]


def real(value: Real) -> Inline:
    """Exact if that is short, and else marked as rounded."""
    short = wording.short(value)
    return Math(number(Fraction(short))) if short.lstrip("-")[0].isdigit() else short.replace("-", "−")


def _where(run: Run, check: Check) -> str:
    actions = ((run.strategy.rows, check.row), (run.strategy.columns, check.column))
    return ", ".join(label(names[k]) for names, k in actions if k is not None)


def _sides(run: Run, check: Check) -> list[Inline]:
    signs = ("=", "≠") if run.tallies[check.name].inequality.identity else ("≤", ">")
    sign = "?" if check.holds is None else signs[not check.holds]
    return [_where(run, check), real(check.left), sign if check.holds else Strong(sign), real(check.right)]


def _tallies(run: Run) -> list[Block]:
    if not run.tallies:
        return [say("None was checked.")]
    claims = (tally.inequality for tally in run.tallies.values())
    stated = [[label(c.name), shortened(c.statement, _LONGEST_STATEMENT), label(c.source)] for c in claims]
    fared = [
        [
            label(name),
            tally.status,
            f"{tally.checks:,}",
            *([f"{c.n:,}", *_sides(run, c)] if (c := tally.tightest) else [""] * 5),
        ]
        for name, tally in run.tallies.items()
    ]
    blocks: list[Block] = [
        Paragraph(
            "After n stages, ḡ is the average payoff, π its nearest point of the target and d their "
            "distance, or the score that the strategy drives to 0. E is the expectation over the next "
            "move, and a prime marks the next stage."
        ),
        Table(["name", "statement", "source"], stated),
        say("Here is each one where it was tightest."),
        Table(["name", "status", "checks", "n", "at", "left", "", "right"], fared),
    ]
    for check in run.violations[:1]:
        history = shortened(wording.history_text(run.strategy, check.history), 5 * _LONGEST_STATEMENT)
        blocks.append(Paragraph([Strong("The play up to the violation"), f", as (row, column): {history}"]))
    return blocks


def _stages(run: Run) -> list[Block]:
    stages = [*run.trace[:-1][: _MOST_STEPS + 1], run.final]
    strategy, figure, marks = run.strategy, None, [list[Mark]()] * len(stages)
    if isinstance(strategy, Averaging) and strategy.game.dimension <= _LARGEST_DIMENSION_DRAWN and run.stages:
        plane = pictures.trajectory(run)
        shown = {1: ", with time running upwards", 2: ""}.get(
            strategy.game.dimension, ", in the first two coordinates"
        )
        figure = Figure(plane, f"The path of the average payoff{shown}. It ends at the black dot.")
        marks = [pictures.step(plane, run, *pair) for pair in zip([stages[0], *stages], stages)]
    steps = [
        Step(f"After {counted(at.n, 'stage')}", _stage(run, at, checks), drawn)
        for at, checks, drawn in zip(stages, _checks(run, stages), marks)
    ]
    return [say("Each inequality is shown at the actions that make it tightest."), Stepper(steps, figure)]


def _checks(run: Run, stages: Sequence[Stage]) -> list[dict[str, Check]]:
    """The tightest of the checks that the run made at each of these stages, of which the last is its end."""
    *played, final = stages
    claims = [tally.inequality for tally in run.tallies.values()]

    def examined(part: Sequence[Stage], due: Sequence[Inequality], mixes: Any) -> list[dict[str, Check]]:
        batch = Batch(run.strategy, np.array([at.n for at in part]), [at.state for at in part], mixes)
        return tightest_by_stage(examine(due, batch, every=True), len(part))

    (last,) = examined([final], [claim for claim in claims if claim.over == "state"], None)
    earlier = examined(played, claims, integers([at.weights for at in played])) if played else []
    return [*earlier, last | {check.name: check for check in run.violations}]


def _stage(run: Run, at: Stage, checks: dict[str, Check]) -> list[Block]:
    strategy, words = run.strategy, list[Inline]()
    if isinstance(strategy, Averaging) and at.n:
        words += ["The average is ḡ = ", _point(at.average), ", and π = ", _point(at.nearest), ". "]
    words += ["The squared distance is ", real(at.squared_distance), ". "]
    if at.n < run.stages or run.violations:
        weights = [[label(row), ": ", real(w)] for row, w in zip(strategy.rows, at.mix) if w]
        words += ["The next mix is ", notation.some(weights), ". "]
    if at.n < len(run.records) and (move := run.records[at.n].move):
        words.append(
            f"The player draws {label(strategy.rows[move[0]])}, and Nature plays "
            f"{label(strategy.columns[move[1]])}."
        )
    rows = [
        [shortened(tally.inequality.statement or name, _LONGEST_STATEMENT), *_sides(run, checks[name])]
        for name, tally in run.tallies.items()
        if name in checks
    ]
    return [Paragraph(words), *table_if_any(["inequality", "at", "left", "", "right"], rows)]


def _point(z: Sequence[Real]) -> Inline:
    return ["(", notation.some(list(map(real, z))), ")"] if len(z) > 1 else real(z[0])
