"""What reports on a game begin and end with: the game, the target, and what the verdict rests on."""

from collections.abc import Sequence

from exactgames.exact.result import Evidence, Result
from exactgames.model.game import Game
from exactgames.problems.problem import Problem
from exactgames.reductions.reduction import Reduction
from exactgames.reports.content import notation
from exactgames.reports.content.notation import MOST_ROWS, label, listed, number, vector
from exactgames.reports.content.sets import definition
from exactgames.reports.document import (
    TONES,
    Block,
    Code,
    Figure,
    Inline,
    Math,
    Paragraph,
    Rows,
    Section,
    Table,
    Verdict,
    joined,
    prose,
    say,
)
from exactgames.reports.figure import shortened
from exactgames.reports.pictures.games import MOST_SEGMENTS, segments
from exactgames.sets.convex import ConvexSet
from exactgames.sets.target import Target

# The table of payoffs is cut to the width of a page and half its height, and texts to what someone might read.
_MOST_COLUMNS = 8
_MOST_ROWS = 12
_LONGEST_FORMULA = 300
_LONGEST_NOTES = 20_000
_LONGEST_SENTENCE = 1500
BLACKWELL = (
    "By Blackwell's theorem (Perchet 2014, Thm 1.3), the closed convex set $C$ is approachable if and only "
    "if every mix $y$ of Nature has a reply $x$ with $g(x, y) ∈ C$. "
)


def letter(target: Target) -> str:
    return "C" if isinstance(target, ConvexSet) else "E"


def who(player: int) -> str:
    return "the row player" if player == 1 else "the column player"


def is_drawn(game: Game) -> bool:
    return game.dimension <= 2


def setting(
    game: Game, target: Target | None, player: int, problem: Problem | None, folded: bool = True
) -> Section:
    played = game.for_player(player)
    blocks: list[Block] = []
    if player == 2:
        blocks.append(
            say(
                "The column player approaches, so the table is transposed: that player's actions are its "
                "rows."
            )
        )
    blocks += _game(played)
    if target is not None:
        blocks.append(
            Paragraph([_origin(problem), "The player wants the average payoff to approach the set"])
        )
        blocks += definition(letter(target), target, notation.coordinates(game))
    if is_drawn(game):
        caption = "What each action can lead to, as the opponent's mix varies."
        few = max(len(game.rows), len(game.columns)) <= MOST_SEGMENTS
        blocks.append(Figure(segments(played, target), caption if few else "The payoffs."))
    return Section("The game" if target is None else "The game and the target", blocks, folded)


def asked(reduction: Reduction) -> Section:
    """The user's own table and target, and the step from them to the game that is decided."""
    blocks: list[Block] = [Paragraph(shortened(reduction.question, _LONGEST_SENTENCE))]
    if (game := reduction.given) is not None:
        blocks += as_given(game)
        if (target := reduction.given_target) is not None:
            blocks += [say("The given target is"), *definition("T", target, notation.coordinates(game))]
    step = Paragraph(
        f"{reduction.step} The question comes down to the game and the target that follow.".strip()
    )
    return Section("The question", [*blocks, step], folded=True)


def as_given(game: Game) -> list[Block]:
    point, key = _payoff(game)
    named = [prose(f", with payoffs ${point}$"), key] if game.dimension > 1 else []
    return [Paragraph(["This is the table as it was given", named, "."]), *_table(game)]


def _payoff(game: Game) -> tuple[str, Inline]:
    """The payoff's coordinates as variables, and a key to those that could not keep their labels."""
    names = notation.coordinates(game)
    pairs = zip(names, game.coordinates)
    key: Rows = [[Math(n), f" is “{label(given)}”"] for n, given in pairs if n != notation.symbol(given)]
    return listed(names) if len(names) > 1 else names[0], [", where ", notation.some(key)] if key else ""


def _game(game: Game) -> list[Block]:
    point, key = _payoff(game)
    introduction = [
        prose(
            "At each stage the player picks a row $i$ and Nature picks a column $j$. The table gives the "
            f"payoff $g(i, j) = {point}$"
        ),
        key,
        prose(
            f". For mixes $x$ of the rows and $y = {listed(notation.nature_weights(game))}$ of the columns, "
            "$g(x, y)$ is its expectation."
        ),
    ]
    return [Paragraph(introduction), *_table(game)]


def _table(game: Game) -> list[Block]:
    columns = _MOST_COLUMNS if game.dimension <= 4 else _MOST_COLUMNS // 2
    rows: Rows = [
        [label(name), *(Math(vector(g)) for g in row[:columns])]
        for name, row in zip(game.rows[:_MOST_ROWS], game.payoffs)
    ]
    blocks: list[Block] = [Table(["", *map(label, game.columns[:columns])], rows)]
    if len(game.rows) > _MOST_ROWS or len(game.columns) > columns:
        blocks.append(
            say(
                f"This is a corner of the table, which has {len(game.rows)} rows and {len(game.columns)} "
                "columns."
            )
        )
    return blocks


def _origin(problem: Problem | None) -> Inline:
    """The target and the parameters as the file has them."""
    if problem is None:
        return ""
    typed, parts = problem.source.get("target"), list[Inline]()
    if isinstance(typed, str) and not problem.reduction:
        parts += [
            "The target was given as ",
            Code(shortened(" ".join(typed.split()), _LONGEST_FORMULA)),
            ". ",
        ]
    values: Rows = [[Code(label(name)), " = ", Math(number(v))] for name, v in problem.parameters.items()]
    if values:
        parts += [f"The parameter{'s are' if values[1:] else ' is'} ", joined(values[:MOST_ROWS]), ". "]
    return parts


def sentences(result: Result, verdict: bool | None) -> list[Block]:
    """A result in its own words, with its headline as the verdict."""
    first, *others = (shortened(line, _LONGEST_SENTENCE) for line in (result.headline(), *result.reasons()))
    return [Verdict(first, TONES[verdict]), *map(Paragraph, others)]


def evidence(kind: Evidence | None, command: str | None, has_figures: bool = True) -> list[Block]:
    """`command` asks this very question, if it was asked on the command line."""
    if kind is None:
        return []
    words: Inline = "This verdict comes from the Z3 solver. It is exact, but gives no certificate to check."
    if kind == "certificate":
        again: Inline = (
            [Code(f"{command} --certificate OUT"), " writes it, and ", Code("exactgames verify OUT")]
            if command
            else ["It is the result's ", Code("certificate"), ", and ", Code("exactgames.verify")]
        )
        words = [
            "The checker has accepted a certificate of this verdict in exact arithmetic, including whatever "
            "is only summarised here. ",
            again,
            " checks it again.",
            " Figures are drawn in floating point, and prove nothing." if has_figures else "",
        ]
    return [Section("Evidence", [Paragraph(words)], folded=True)]


def notes(text: str) -> Sequence[Block]:
    parts = [" ".join(part.split()) for part in text[:_LONGEST_NOTES].split("\n\n") if part.strip()]
    if len(text) > _LONGEST_NOTES:
        parts.append("…")
    section = Section("Notes from the file (not checked)", list(map(Paragraph, parts)), folded=True)
    return [section] if parts else []
