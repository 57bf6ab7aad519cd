"""The proofs for a set that need not be convex: a B-set in it, a pair at which that fails, or removals."""

from collections.abc import Iterator, Sequence

from exactgames.approach.convex.response import Response
from exactgames.approach.nonconvex.bsets.decide import BSet
from exactgames.approach.nonconvex.bsets.pairs import FailingPair
from exactgames.approach.nonconvex.result import NonconvexDecision, Removal
from exactgames.checker.pieces import Piece
from exactgames.checker.reading import vector as read_vector
from exactgames.checker.regions import read_forms
from exactgames.checker.sets import read_convex
from exactgames.exact.result import Json
from exactgames.exact.vectors import dot
from exactgames.model.game import Game
from exactgames.reports.content import notation, sets
from exactgames.reports.content.convex import against, approachable, excludable, fixed_nature
from exactgames.reports.content.notation import MOST_ROWS, counted, left_out, number, vector
from exactgames.reports.content.setting import is_drawn, letter
from exactgames.reports.document import (
    Block,
    Figure,
    Inline,
    Math,
    Paragraph,
    Section,
    Table,
    prose,
    say,
    table_if_any,
)
from exactgames.reports.pictures import games as pictures
from exactgames.sets.combinations import as_set, pieces_of
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.sets.unions import PolyhedralUnion

_MOST_REMOVALS = 12  # half a page
_MOST_PARTS_DRAWN = 3000  # each removal is clipped to each piece, exactly
_CRITERION = (
    "A closed set is approachable if and only if it contains a B-set (Perchet 2014, Thm 1.1 and Thm 1.2)."
)
_DEFINITION = (
    "A vector $p$ is a proximal normal at a point $e$ of a closed set if the open ball with centre $e + p$ "
    "and radius $‖p‖$ misses the set. A non-empty set is a **B-set** if each such pair has an answer: a "
    "mix $x$ with $⟨p, g(x, y) − e⟩ ≤ 0$ for every $y$ (Perchet 2014, Def 1.3 and Lemma 1.2)."
)


def nonconvex_proof(decision: NonconvexDecision) -> list[Block]:
    game, target = decision.played, decision.target
    proof = decision.certificate["proof"] if decision.certificate else {}
    sections: list[Block] = []
    if decision.objection:
        sections.append(Paragraph(f"The proposed subset was not used: {decision.objection}."))
    if decision.subset is not None:
        sections += _contains(game, target, decision.subset, proof)
    elif decision.nature is not None:
        sections.append(Section("Proof", fixed_nature(game, target, decision.nature)))
    elif decision.haven is not None:
        sections.append(Section("Proof", _haven(game, target, decision.haven, proof)))
    elif decision.removals:
        sections.append(Section("Why it is not approachable", _removals(game, target, decision.removals)))
    elif decision.remaining is not None:
        known = say(f"{_CRITERION} Within the convex hull of the payoffs, a B-set in $E$ would lie in")
        remaining = _second_set(game, target, decision.remaining, "R", "not ruled out")
        sections.append(Section("What is known", [known, *remaining]))
    if "growth" in proof:
        sections.append(Section("Why Nature cannot exclude it", _growth(game, proof["growth"])))
    return sections


def _second_set(game: Game, target: Target, other: Target, name: str, text: str) -> list[Block]:
    blocks = sets.definition(name, other, notation.coordinates(game))
    if is_drawn(game):
        caption = prose(f"The set ${name}$ and the target.")
        blocks.append(Figure(pictures.with_set(game, target, other, text), caption))
    return blocks


def _as_numbered(polyhedra: Json, dimension: int) -> Target:
    """A union with its pieces in the order in which a proof counts them."""
    return PolyhedralUnion(dimension, tuple(Piece(read_forms(forms, dimension)) for forms in polyhedra))


def _contains(game: Game, target: Target, subset: Target, proof: Json) -> list[Block]:
    opening = [say(_DEFINITION), say(_CRITERION)]
    if "cover" in proof:
        convex, cover = as_set(read_convex(proof["convex"], game.dimension)), proof["cover"]
        claim = say("Here $E$ contains a convex set, which is a B-set as soon as it is approachable:")
        inside = Section(
            "A B-set in the target", [*opening, claim, *_second_set(game, target, convex, "C", "the B-set")]
        )
        return [inside, *approachable(Response(game, convex, cover), cover)]
    if "subset" in proof:
        subset = _as_numbered(proof["subset"], game.dimension)
    name = "B" if "subset" in proof or (subset is not target and not proof) else "E"
    blocks: list[Block] = [say("Here $E$ is itself a B-set.")]
    if name == "B":
        blocks = [say("Here $E$ contains the B-set"), *_second_set(game, target, subset, name, "the B-set")]
    if not proof:
        return [Section("The reason", [*opening, *blocks])]
    return [Section("Proof", [*opening, *blocks, *_strata(game, proof["b_set"], name)])]


def _haven(game: Game, target: Target, haven: Target, proof: Json) -> list[Block]:
    why: list[Block] = []
    if "haven" in proof and "view" not in proof:  # a view has coordinates of its own
        haven = _as_numbered(proof["haven"]["pieces"], game.dimension)
        why = _strata(game.transposed(), proof["haven"]["b_set"], "H")
    return [
        say(
            f"{_DEFINITION} With the roles exchanged, this set is a B-set for Nature, so she can approach it:"
        ),
        *_second_set(game, target, haven, "H", "Nature's B-set"),
        *why,
        say(
            "Within the convex hull of the payoffs $H$ does not meet $E$, so the average stays away from $E$."
        ),
    ]


def _removals(game: Game, target: Target, removals: Sequence[Removal]) -> list[Block]:
    names = notation.coordinates(game)
    rows = [
        [
            str(k + 1),
            notation.some([sets.in_line(piece, names) for piece in pieces_of(region)], "; or "),
            notation.mix(nature, game.columns),
            Math(number(share)),
        ]
        for k, (nature, share, region) in enumerate(removals[:_MOST_REMOVALS])
    ]
    blocks: list[Block] = [
        say(
            f"{_CRITERION} Suppose that $E$ contains one. Then it contains one within the convex hull of "
            "the payoffs. If $e$ is a point of it, $y$ is a mix of Nature and $0 < s ≤ 1$, then it also "
            "holds $(1 − s) e + s g(x, y)$ for some $x$ (Perchet 2014, proof of Prop 1.4): Nature may play "
            "$y$ until those stages are the share $s$ of all, and the average must stay near the B-set."
        ),
        say(
            "So a point $e$ can be removed if, for some $y$ and $s$, no $(1 − s) e + s g(x, y)$ is in what "
            f"remains of $E$. After {counted(len(removals), 'removal')} nothing remains, so there is no "
            "B-set."
        ),
        Table(["step", "where it removes", Math("y"), Math("s")], rows),
        *left_out(len(removals), "removals", _MOST_REMOVALS),
    ]
    if is_drawn(game) and len(removals) * len(pieces_of(target)) <= _MOST_PARTS_DRAWN:
        blocks.append(
            Figure(pictures.pruning(game, target, removals), "The target, by the step that removes it.")
        )
    return blocks


def _growth(game: Game, proof: Json) -> list[Block]:
    names, steps = notation.coordinates(game), proof["steps"]
    rows = [
        [
            str(k + 1),
            sets.in_line(Polyhedron(game.dimension, read_forms(step["from"], game.dimension)), names),
            notation.mix(read_vector(step["mix"]), game.rows),
        ]
        for k, step in enumerate(steps[:_MOST_REMOVALS])
    ]
    return [
        say(
            "To exclude $E$, Nature needs a B-set of her own that avoids it. Let $F$ be a set that this "
            "B-set avoids; at first $F = E$. If for some $x$ and $s < 1$ every $(1 − s) z + s g(x, y)$ is "
            "in a convex part of $F$, then by the same fact, with the roles exchanged, it avoids $z$ too. "
            "Each step adds these $z$ to $F$."
        ),
        *table_if_any(["step", prose("the part of $F$"), Math("x")], rows),
        *left_out(len(steps), "steps", _MOST_REMOVALS),
        Paragraph(
            [
                prose("In the end $F$ holds $g(x, y)$ for every $y$, where $x$ plays "),
                notation.mix(read_vector(proof["mix"]), game.rows),
                ". But a B-set of Nature contains one of these payoffs. So she has none that avoids the "
                "target.",
            ]
        ),
    ]


def b_set_proof(result: BSet) -> list[Block]:
    game, target = result.game.for_player(result.player), result.target
    proof = result.certificate and result.certificate["proof"]
    blocks: list[Block] = [say(_DEFINITION)]
    if result.failure:
        blocks += _failure(game, target, result.failure)
    elif result.is_empty:
        blocks.append(say("The target has no point."))
    elif proof and isinstance(target, ConvexSet):
        blocks.append(
            say("A convex set is a B-set exactly when it is approachable, so that is what is settled below.")
        )
        settled = (
            approachable(Response(game, target, proof), proof)
            if result.b_set
            else excludable(game, target, proof)
        )
        return [Section("The question", blocks, folded=True), *settled]
    elif proof and result.b_set:
        blocks += _strata(game, proof, "E")
    elif result.near:
        blocks.append(
            say(f"A normal without an answer exists near ${vector(result.near)}$. No rational one was found.")
        )
    return [Section("Proof" if result.certificate or result.failure else "The question", blocks)]


def _failure(game: Game, target: Target, failure: FailingPair) -> list[Block]:
    e, p, y = failure
    centre, gap = [a + b for a, b in zip(e, p)], min(dot(p, g) for g in game.against(y)) - dot(p, e)
    blocks: list[Block] = [
        say(
            f"Take the point $e = {vector(e)}$ of ${letter(target)}$, and $p = {vector(p)}$. No point of "
            f"${letter(target)}$ is nearer than $e$ to $e + p = {vector(centre)}$, so $p$ is a proximal "
            "normal."
        ),
        Paragraph([prose("Let Nature play the mix $y$: "), notation.mix(y, game.columns), "."]),
        *against(game, y, "⟨p, g(i, y) − e⟩", lambda g: dot(p, g) - dot(p, e)),
        say(
            f"Every row gives at least ${number(gap)} > 0$, and so does every mix of the rows. The pair has "
            "no answer."
        ),
    ]
    if is_drawn(game):
        caption = prose(
            "The open ball misses the target, and every payoff against $y$ is on its side of the line."
        )
        blocks.append(Figure(pictures.failing_pair(game, target, e, p, y), caption))
    return blocks


def _strata(game: Game, proof: Json, name: str) -> list[Block]:
    """The approachable convex sets of a proof that the union `name` is a B-set, and where each one serves."""
    names, served = notation.coordinates(game), set(_uses(proof["pieces"]))
    rows = []
    for k, entry in enumerate(proof["sets"][:MOST_ROWS]):
        convex = Polyhedron(game.dimension, read_forms(entry["inequalities"], game.dimension))
        pieces = [Math(f"{name}_{{{piece + 1}}}") for used, piece in sorted(served) if used == k]
        reply = _reply(Response(game, convex, entry["cover"]))
        rows.append(
            [sets.in_line(convex, names), reply, notation.some(pieces) if proof["pieces"][1:] else Math(name)]
        )
    if not rows:
        return [say(f"No point of ${name}$ has a proximal normal other than 0.")]
    return [
        say(
            f"At each point $e$ of ${name}$ there is one of the convex sets below that lies in every "
            "half-space $⦃ z : ⟨p, z − e⟩ ≤ 0 ⦄$ whose $p$ is a proximal normal at $e$. The normals are "
            "the same along each stratum, a part of a face that meets the same pieces throughout, so this "
            "is a finite check. Each of these convex sets is approachable. Hence so is the half-space, and "
            "by the minimax theorem one mix keeps the payoff in it."
        ),
        Table(["convex set", "approached by", "serves on"], rows),
        *left_out(len(proof["sets"]), "convex sets"),
    ]


def _uses(pieces: Sequence[Json]) -> Iterator[tuple[int, int]]:
    """(convex set, piece) wherever a proof names the one for a stratum of the other."""
    pending = list(enumerate(pieces))
    for piece, step in pending:
        pending += [(piece, part) for part in (*step.get("faces", ()), *step.get("parts", ()))]
        if "set" in step:
            yield step["set"], piece


def _reply(response: Response) -> Inline:
    if fixed := response.fixed:
        return notation.mix(fixed, response.game.rows)
    return "a reply that depends on the opponent's mix"
