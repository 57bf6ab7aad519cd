"""Proofs by one mix of Nature, which she plays at every stage."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from exactgames.checker.convex import check_exclusion
from exactgames.checker.polynomials import linear
from exactgames.checker.reading import vector as read_vector
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive
from exactgames.model.game import Game
from exactgames.reports.content import notation, sets
from exactgames.reports.content.notation import (
    MOST_ROWS,
    label,
    left_out,
    number,
    polynomial,
    vector,
)
from exactgames.reports.content.setting import BLACKWELL, is_drawn
from exactgames.reports.document import (
    Block,
    Display,
    Figure,
    Inline,
    Math,
    Paragraph,
    Rows,
    Section,
    Table,
    prose,
    say,
)
from exactgames.reports.pictures import games as pictures
from exactgames.sets.convex import ConvexSet
from exactgames.sets.target import Target


def excludable(game: Game, target: ConvexSet, proof: Json) -> list[Block]:
    nature, form, gap = check_exclusion(game.scaled, target, proof)
    if not any(form[:-1]):
        return [Section("Proof", [say("The constraints of $C$ contradict each other, so it has no point.")])]
    y, names = tuple(map(Fraction, nature)), notation.coordinates(game)
    p = tuple(map(Fraction, opposite(primitive(form[:-1]))))
    scale = next(-a / b for a, b in zip(p, form) if b)
    bound, level = form[-1] * scale, polynomial(linear(p), names)
    blocks: list[Block] = [
        Paragraph(
            [
                prose(BLACKWELL + "Here is a mix $y$ that has none: Nature plays "),
                notation.mix(y, game.columns),
                ".",
            ]
        ),
        say(f"Take $p = {vector(p)}$. Every point $z$ of $C$ has"),
        Display(Math(f"⟨p, z⟩ = {level} ≤ {number(bound)},")),
        *_derivation(target, [m * scale for m in read_vector(proof["multipliers"])], names),
        say(f"But against $y$ every row gives at least ${number(bound + gap * scale)}$:"),
        *against(game, y, "⟨p, g(i, y)⟩", lambda g: dot(p, g)),
        say(
            f"So does every mix of the rows, which misses the bound by ${number(gap * scale)}$ or more. If "
            "Nature plays $y$ at every stage, then by the law of large numbers the average payoff ends up "
            "staying away from $C$."
        ),
    ]
    if is_drawn(game):
        caption = prose("Whatever the player does against $y$, the expected payoff is beyond the bound.")
        blocks.append(Figure(pictures.exclusion(game, target, y, (p, bound)), caption))
    return [Section("Proof", blocks)]


def _derivation(target: ConvexSet, multipliers: Sequence[Fraction], names: Sequence[str]) -> list[Block]:
    used = [(m, form) for m, form in zip(multipliers, target.forms) if m]
    if any(multipliers[len(target.inequalities) :]):
        return [
            say("as follows from its constraints, weighted by the certificate's point of their dual cone.")
        ]
    names = [*names, *notation.indexed("ξ", target.auxiliary)]
    if len(used) == 1 and not target.auxiliary:
        return [say("which is one of its constraints.")]
    rows = [
        [Math(number(m * sets.scale_of(form))), Math(sets.relation(form, names, at_most=True).formula)]
        for m, form in used[:MOST_ROWS]
    ]
    return [
        say("since this is a weighted sum of its constraints:"),
        Table(["weight", "constraint"], rows),
        *left_out(len(used), "constraints"),
    ]


def against(
    game: Game, y: Vector, heading: str = "", value: Callable[[Vector], Rational] | None = None
) -> list[Block]:
    """The payoff of each row against y, and a function of it."""
    rows: Rows = [
        [label(name), Math(vector(g)), *([Math(number(value(g)))] if value else [])]
        for name, g in zip(game.rows[:MOST_ROWS], game.against(y))
    ]
    header: list[Inline] = [prose("row $i$"), Math("g(i, y)"), *([Math(heading)] if value else [])]
    return [Table(header, rows), *left_out(len(game.rows), "rows")]


def fixed_nature(game: Game, target: Target, y: Vector) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(
            [prose("Let Nature play the mix $y$ at every stage: "), notation.mix(y, game.columns), "."]
        ),
        *against(game, y),
        say(
            "The convex hull of these payoffs does not meet $E$. By the law of large numbers the average "
            "payoff approaches that hull, whatever the player does, and so it ends up staying away from "
            "$E$."
        ),
    ]
    if is_drawn(game):
        blocks.append(
            Figure(pictures.exclusion(game, target, y, None), prose("No payoff against $y$ is in $E$."))
        )
    return blocks
