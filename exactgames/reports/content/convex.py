"""The proofs for a convex target: a reply to every mix of Nature, or one mix of hers that has none."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice

from exactgames.approach.convex.response import Case, Response
from exactgames.checker.cells import leaves
from exactgames.checker.convex import check_exclusion
from exactgames.checker.polynomials import linear
from exactgames.checker.reading import vector as read_vector
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, Vector, dot, normalized, opposite, primitive
from exactgames.model.game import Game
from exactgames.reports.content import notation, sets
from exactgames.reports.content.leaves import ARGUMENTS, leaf
from exactgames.reports.content.notation import (
    MOST_ROWS,
    counted,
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

_SECONDS_FOR_CASES = 1  # a notebook should show a result at once
_MOST_CASES_PROVED = 6  # two or three pages
_MOST_CASES = 500  # with more cases or columns, they are not worked out for the report
_MOST_COLUMNS, _MOST_COLUMNS_SEARCHED = 60, 8
_MOST_TERMS = 40  # in one weight; longer ones do not fit a table
_LIMIT = "A $y$ at which all the weights vanish is a limit of others. $C$ is closed, so it has a reply too."


def approachable(response: Response, proof: Json | None) -> list[Block]:
    game, target = response.game, response.target
    if fixed := response.fixed:
        return [Section("Proof", _fixed(game, target, fixed))]
    needed = "No single mix answers them all. " if response.fixed_is_enough is False else ""
    count = response.case_count or 0
    is_small = count <= _MOST_CASES and len(game.columns) <= (
        _MOST_COLUMNS if count else _MOST_COLUMNS_SEARCHED
    )
    cases = response.cases(_SECONDS_FOR_CASES) if proof and is_small else None
    if not cases or not response.proof:
        summary = _summary(proof) if proof else "The solver has shown that every $y$ has a reply."
        return [Section("The proof, in summary", [say(BLACKWELL + needed), say(summary)])]
    blocks = [say(BLACKWELL + needed), *_replies(game, cases)]
    if len(game.columns) in (2, 3) and len(cases) > 1:
        blocks.append(
            Figure(pictures.cover(cases, game.columns), "Nature's mixes, by case. A corner is a pure column.")
        )
    if is_drawn(game):
        drawing = pictures.replies(game, target, lambda y: next(filter(None, (c.at(y) for c in cases)), None))
        blocks.append(
            Figure(drawing, prose("The payoff $g(x, y)$ of the reply, for some of Nature's mixes $y$."))
        )
    checks = _checks(game, target, response.proof, len(cases))
    if not all(map(_is_constant, cases)):
        checks.append(say(_LIMIT))
    return [Section("Proof", blocks), Section("The inequalities to check", checks, folded=True)]


def _fixed(game: Game, target: ConvexSet, x: Vector) -> list[Block]:
    payoffs = game.transposed().against(x)
    points = [([label(name)], g) for name, g in zip(game.columns[:MOST_ROWS], payoffs)]
    blocks: list[Block] = [
        Paragraph(
            [prose(BLACKWELL + "Here one mix $x$ answers them all: play "), notation.mix(x, game.rows), "."]
        ),
        say(
            "Its payoff against each column is in $C$. Against a mix it is an average of these, so it is "
            "in $C$ too."
        ),
        sets.membership([prose("column $j$"), Math("g(x, j)")], points, target, notation.coordinates(game)),
        *left_out(len(payoffs), "columns"),
    ]
    if is_drawn(game):
        drawing = pictures.replies(game, target, lambda _: x)
        blocks.append(Figure(drawing, prose("The payoff $g(x, y)$, for some of Nature's mixes $y$.")))
    return blocks


def _is_constant(case: Case) -> bool:
    used = [p for p in case.weights if p]
    return len(used) == 1 or all(list(p) == [()] for p in used)


def _replies(game: Game, cases: Sequence[Case]) -> list[Block]:
    y = notation.nature_weights(game)

    def where(case: Case) -> Inline:
        sides = (
            [polynomial(linear([max(w, 0) for w in f]), y) for f in (form, opposite(form))]
            for form in case.conditions
        )
        return notation.some([Math(" ≥ ".join(pair)) for pair in sides]) if case.conditions else "always"

    def play(case: Case) -> Inline:
        used = [(row, p) for row, p in zip(game.rows, case.weights) if p]
        if _is_constant(case):
            return notation.mix(
                normalized([abs(Fraction(next(iter(p.values()), 0))) for p in case.weights]), game.rows
            )
        return notation.some([[label(row), ": ", Math(polynomial(p, y))] for row, p in used], "; ")

    longest = max(sum(map(len, (*case.weights, *map(linear, case.conditions)))) for case in cases)
    if longest > _MOST_TERMS * (3 if len(cases) == 1 else 1):
        return [say(f"The reply has {counted(len(cases), 'case')}, with formulas too long to be read.")]
    if len(cases) == 1:
        rows: Rows = [
            [label(row), Math(polynomial(p, y))] for row, p in zip(game.rows, cases[0].weights) if p
        ]
        return [
            say("Against $y$, play the rows in proportion to these weights:"),
            Table(["row", "weight"], rows),
        ]
    table = [[str(k + 1), where(case), play(case)] for k, case in enumerate(cases[:MOST_ROWS])]
    return [
        say(f"The reply has {len(cases):,} cases, which together cover every $y$."),
        Table(["case", "if", "play in proportion to"], table),
        *left_out(len(cases), "cases"),
    ]


def _checks(game: Game, target: ConvexSet, proof: Json, count: int) -> list[Block]:
    found = list(islice(leaves(len(game.columns), proof["steps"]), _MOST_CASES_PROVED))
    written = {
        k: shown for k, (_, cell, step) in enumerate(found) if (shown := leaf(game, target, cell, step))
    }
    rules = {found[k][2]["rule"] for k in written}
    blocks: list[Block] = [say(words) for rule, words in ARGUMENTS.items() if rule in rules]
    for k, proved in written.items():
        blocks += [Section(f"Case {k + 1}", proved)] if count > 1 else proved
    if len(written) < count:
        blocks.append(say(f"The rest is summarised. {_summary(proof)}" if written else _summary(proof)))
    return blocks


def _summary(proof: Json) -> str:
    rules = Counter(step["rule"] for step in proof["steps"])
    cells = counted(rules.total() - rules["cut"] - rules["largest"], "cell")
    if proof["over"] == "mixes":
        return (
            f"The certificate covers Nature's mixes by {cells}. On each, the reply's weights are "
            "polynomials in $y$, and every constraint of $C$ comes down to finitely many exact comparisons."
        )
    return (
        "By the minimax theorem, that is the case exactly when the player can hold the payoff in each "
        f"half-space that contains $C$. The certificate covers these half-spaces by {cells}, by their "
        "normals. On each cell it gives a mix that does so against every column, and finitely many exact "
        "comparisons that prove it."
    )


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
