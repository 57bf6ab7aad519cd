"""The proof that a set is a B-set, or a normal that shows that it is not."""

from collections.abc import Iterator, Sequence

from exactgames.approach.convex.response import Response
from exactgames.approach.nonconvex.bsets.decide import BSet
from exactgames.approach.nonconvex.bsets.pairs import FailingPair
from exactgames.checker.regions import read_forms
from exactgames.exact.result import Json
from exactgames.exact.vectors import dot
from exactgames.model.game import Game
from exactgames.reports.content import notation, sets
from exactgames.reports.content.exclusions import against, excludable
from exactgames.reports.content.notation import MOST_ROWS, left_out, number, vector
from exactgames.reports.content.responses import approachable
from exactgames.reports.content.setting import is_drawn, letter
from exactgames.reports.document import Block, Figure, Inline, Math, Paragraph, Section, Table, prose, say
from exactgames.reports.pictures import games as pictures
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target

DEFINITION = (
    "A vector $p$ is a proximal normal at a point $e$ of a closed set if the open ball with centre $e + p$ "
    "and radius $‖p‖$ misses the set. A non-empty set is a **B-set** if each such pair has an answer: a "
    "mix $x$ with $⟨p, g(x, y) − e⟩ ≤ 0$ for every $y$ (Perchet 2014, Def 1.3 and Lemma 1.2)."
)


def b_set_proof(result: BSet) -> list[Block]:
    game, target = result.game.for_player(result.player), result.target
    proof = result.certificate and result.certificate["proof"]
    blocks: list[Block] = [say(DEFINITION)]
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
        blocks += strata(game, proof, "E")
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


def strata(game: Game, proof: Json, name: str) -> list[Block]:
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
