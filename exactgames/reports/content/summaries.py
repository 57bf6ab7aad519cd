"""Results whose report is their answer and its numbers, with no proof to follow."""

from collections.abc import Iterable, Sequence
from functools import singledispatch

from exactgames.approach.convex.response import Response
from exactgames.approach.nonconvex.bsets.pairs import PairCheck
from exactgames.approach.nonconvex.horizon import HorizonValue
from exactgames.batch_jobs.check import SuiteResult
from exactgames.chains.trees import TreeFormula
from exactgames.equilibria.games import player_name
from exactgames.equilibria.membership import Membership
from exactgames.equilibria.optimum import Optimum
from exactgames.equilibria.value import Value
from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector
from exactgames.formats.chains import ChainFile
from exactgames.model.chain import Chain
from exactgames.model.normal_form import NormalForm
from exactgames.replay.laws import Law
from exactgames.replay.learners import SelfPlay
from exactgames.replay.worst import WorstCase
from exactgames.reports.content import notation
from exactgames.reports.content.chains import matrix_blocks, writer
from exactgames.reports.content.convex import approachable
from exactgames.reports.content.notation import MOST_ROWS, counted, label, left_out, number, vector
from exactgames.reports.content.runs import real
from exactgames.reports.content.sets import definition
from exactgames.reports.content.setting import letter, sentences
from exactgames.reports.document import (
    TONES,
    Block,
    Inline,
    Math,
    Paragraph,
    Table,
    Verdict,
    joined,
    prose,
    say,
)
from exactgames.sets.curved import Projection
from exactgames.sets.target import Target
from exactgames.solvers.lp import GameValue, Solution
from exactgames.strategies.calibration.scores import Record
from exactgames.strategies.calibration.summary import MEANINGS, Scores

Summary = tuple[str, list[Block]]
_CHECKED = say("The checker has accepted a certificate of this in exact arithmetic.")


@singledispatch
def summary(result: object) -> Summary:
    """The title and the blocks."""
    raise InputError(f"there is no report for a {type(result).__name__}")


def _table(header: Sequence[Inline], rows: Iterable[Sequence[Inline]], things: str = "rows") -> list[Block]:
    listed = list(rows)
    return [Table(header, listed[:MOST_ROWS]), *left_out(len(listed), things)] if listed else []


def _equation(name: str, value: Real) -> Inline:
    return [Math(f"{name} ="), " ", real(value)]


@summary.register
def _game_value(result: GameValue) -> Summary:
    mixes: list[list[Inline]] = [
        ["row player", Math(vector(result.row))],
        ["column player", Math(vector(result.column))],
    ]
    verdict = Verdict(prose(f"The value is ${number(result.value)}$."), "yes")
    return "The value of a game", [verdict, Table(["", "an optimal mix"], mixes)]


@summary.register
def _value(result: Value) -> Summary:
    game = result.game
    mixes: list[list[Inline]] = [
        [label(player_name(game, i)), notation.mix(mix, game.actions[i])]
        for i, mix in enumerate((result.row, result.column))
    ]
    verdict = Verdict(["The value to ", mixes[0][0], " is ", Math(number(result.value)), "."], "yes")
    return "The value of a game", [verdict, Table(["", "an optimal mix"], mixes), _CHECKED]


@summary.register
def _linear_program(result: Solution) -> Summary:
    statement = {
        "optimal": f"**Optimal.** The maximum is ${number(result.value)}$.",
        "infeasible": "**Infeasible.** The multipliers add the constraints up to a contradiction.",
        "unbounded": "**Unbounded.** The objective has no maximum.",
    }[result.status]
    vectors = (("point", result.point), ("multipliers", result.dual))
    rows: list[list[Inline]] = [[name, Math(vector(values))] for name, values in vectors if values]
    verdict = Verdict(prose(statement), TONES[result.status == "optimal"])
    return "A linear program", [verdict, *_table(["", "value"], rows)]


def _distribution(game: NormalForm, weights: Vector, heading: str) -> list[Block]:
    used = ((profile, weight) for profile, weight in zip(game.profiles(), weights) if weight)
    rows: Iterable[list[Inline]] = ([label(game.profile_name(s)), Math(number(q))] for s, q in used)
    return _table(["profile", heading], rows, "profiles that are played")


@summary.register
def _optimum(result: Optimum) -> Summary:
    words = prose(f" is ${number(result.value)}$, with payoffs ${vector(result.payoffs)}$.")
    verdict = Verdict([f"The maximum over {result.set}", words], "yes")
    weights = _distribution(result.set.game, result.weights, "probability")
    return "An optimal distribution", [verdict, *weights, _CHECKED]


@summary.register
def _membership(result: Membership) -> Summary:
    weights = _distribution(result.set.game, result.distribution, "probability")
    return "A distribution", [*sentences(result, result.member), *weights]


@summary.register
def _normal_form(game: NormalForm) -> Summary:
    cells = zip(game.profiles(), zip(*game.tables))
    rows: Iterable[list[Inline]] = ([label(game.profile_name(s)), Math(vector(u))] for s, u in cells)
    return "A game", _table(
        ["profile", ["payoffs to ", joined(list(map(label, game.players)))]], rows, "profiles"
    )


@summary.register
def _set(target: Target) -> Summary:
    return "A set", definition(letter(target), target, notation.indexed("z", target.dimension))


@summary.register
def _projection(result: Projection) -> Summary:
    if not result.error:
        return "A nearest point", [say(f"The nearest point is ${vector(result.point)}$.")]
    point = joined(list(map(real, result.point)))
    return "A nearest point", [
        Paragraph(["The nearest point is within ", real(result.error), " of (", point, ")."])
    ]


@summary.register
def _response(response: Response) -> Summary:
    return "A response", approachable(response, response.proof) if response.proof else [
        say("Call it on a mix.")
    ]


@summary.register
def _pair(result: PairCheck) -> Summary:
    return "A point and a normal", sentences(result, result.holds)


@summary.register
def _horizon(result: HorizonValue) -> Summary:
    return "The value of a finite game", sentences(result, None if result.value is None else True)


@summary.register
def _chain(chain: Chain) -> Summary:
    return "A chain", matrix_blocks(chain)


@summary.register
def _chain_file(file: ChainFile) -> Summary:
    return file.title or "A chain", matrix_blocks(file.chain)


@summary.register
def _trees(result: TreeFormula) -> Summary:
    write = writer(result.chain.symbols)
    rows: Iterable[list[Inline]] = (
        [label(state), f"{len(trees):,}", Math(write(weight))]
        for state, trees, weight in zip(result.chain.states, result.trees, result.weights)
    )
    lead = say("Within its class, a state's mass is proportional to the weight of the trees that lead to it.")
    return "Spanning trees", [lead, *_table(["state", "trees", "their weight"], rows, "states")]


@summary.register
def _law(law: Law) -> Summary:
    lead = [
        f"After {counted(law.n, 'stage')} against this Nature, ",
        _equation("E d^{2}", law.mean_square),
        ".",
    ]
    rows = (list(map(real, pair)) for pair in law.squares)
    return "The law of the distance", [
        Verdict(lead, "yes"),
        *_table([Math("d^{2}"), "probability"], rows, "values"),
    ]


@summary.register
def _worst_case(result: WorstCase) -> Summary:
    stages = counted(result.plays.horizon, "stage")
    lead = [f"After {stages} against the worst Nature, ", _equation("E d^{2}", result.square.value), "."]
    tail = (
        [Paragraph(["The largest chance of the tail event is ", real(result.tail.value), "."])]
        if result.tail
        else []
    )
    bounds = ([label(name), v.status, real(v.value), real(v.bound)] for name, v in result.bounds.items())
    tallies = ([label(name), tally.status, f"{tally.checks:,}"] for name, tally in result.tallies.items())
    return "The worst case", [
        Verdict(lead, TONES[not result.violated]),
        *tail,
        *_table(["bound", "status", "worst case", "claimed"], bounds),
        *_table(["inequality", "status", "checks"], tallies),
    ]


@summary.register
def _self_play(result: SelfPlay) -> Summary:
    players = (
        [label(name), real(external), real(internal), f"{run.checks:,}"]
        for name, external, internal, run in zip(
            result.game.players, result.external_regrets, result.internal_regrets, result.runs
        )
    )
    lead = f"{counted(result.stages, 'stage')} of self-play, with {counted(len(result.violations), 'violation')}."
    return "Self-play", [
        Verdict(lead, TONES[not result.violations]),
        *_table(["player", "external regret", "internal regret", "checks"], players),
        *_distribution(result.game, result.distribution, "frequency"),
    ]


@summary.register
def _record(record: Record) -> Summary:
    rows: Iterable[list[Inline]] = (
        [Math(vector(p)), f"{stages:,}", Math(vector(mean))] for p, mean, stages in record.bins()
    )
    return "Forecasts", _table(["forecast", "stages", "mean outcome"], rows, "forecasts")


@summary.register
def _scores(result: Scores) -> Summary:
    rows = ([name, real(value), MEANINGS[name]] for name, value in result.scores.items() if value is not None)
    return "Calibration scores", [
        *map(Paragraph, result.headline().splitlines()),
        *_table(["score", "value", "meaning"], rows),
        *_record(result.record)[1],
    ]


@summary.register
def _suite(result: SuiteResult) -> Summary:
    rows = [[file.status, label(file.path), label(file.detail)] for file in result.files]
    verdict = Verdict(result.headline(), TONES[bool(result)])
    return "Checked files", [verdict, Table(["status", "file", ""], rows)]
