"""Putting a proof into a certificate. Nothing leaves here that the checker has not accepted."""

from exactgames import checker
from exactgames.exact.errors import CheckerRejected
from exactgames.exact.result import Json
from exactgames.exact.words import rows_json
from exactgames.model.game import Game
from exactgames.sets.target import Target


def certify(kind: str, claim: str, problem: Json, proof: Json) -> Json:
    certificate = {
        "format": checker.FORMAT,
        "version": checker.VERSION,
        "kind": kind,
        "claim": claim,
        "problem": problem,
        "proof": proof,
    }
    if not (verification := checker.check(certificate)):
        raise CheckerRejected(verification.statement)
    return certificate


def problem_json(game: Game, target: Target, player: int = 1) -> Json:
    """The `problem` of a certificate about approaching a set. `game` is as the user gave it."""
    payoffs = game.scaled.payoffs if game.scaled.denominator == 1 else game.payoffs  # ints are quicker
    return {
        "payoffs": list(map(rows_json, payoffs)),
        "player": player,
        "coordinates": list(game.coordinates),
        "target": target.to_json(),
    }
