"""Whether a certificate that the checker has accepted speaks of a given problem."""

from pathlib import Path
from typing import Any

from exactgames.checker.games import read_setting
from exactgames.checker.sets import read_convex
from exactgames.exact.errors import InputError
from exactgames.formats import chains, games
from exactgames.formats.files import is_table, locate
from exactgames.formats.problems import holds_chain, holds_lemma, load, load_problem
from exactgames.lemmas.lemma import Lemma
from exactgames.model.chain import Chain
from exactgames.model.normal_form import NormalForm
from exactgames.model.question import to_chain
from exactgames.problems.problem import Problem
from exactgames.sets.combinations import convex_set, union_from_json
from exactgames.sets.target import Target
from exactgames.tables.choices import Read
from exactgames.tables.keys import Keys


def as_subject(
    certificate: Keys,
    problem: Any,
    parameters: Keys | None,
    rationalize: bool,
    origin: str | None,
    read: Read,
) -> Any:
    """The user's file or object, in the form in which it can be compared with the certificate."""
    if isinstance(problem, str | Path):
        return _loaded(certificate, problem, parameters, rationalize, origin, read)
    if isinstance(problem, Problem) and certificate["kind"] == "chain" and problem.target is None:
        return to_chain(problem, origin=origin, read=read)
    if isinstance(problem, Problem | Lemma) and parameters:
        return problem.with_parameters(**parameters)
    return problem


def _loaded(
    certificate: Keys,
    path: str | Path,
    parameters: Keys | None,
    rationalize: bool,
    origin: str | None,
    read: Read,
) -> Any:
    """The file as the kind of problem that the certificate speaks of. None if it is of another kind."""
    kind, table = certificate["kind"], is_table(locate(path))
    if kind == "lemma" or holds_lemma(path):
        return load(path, parameters, rationalize) if holds_lemma(path) else None
    if (not table and holds_chain(path) != (kind == "chain")) or (origin and kind != "chain"):
        return None
    if kind == "chain":
        symbols = certificate["problem"]["symbols"] if table else ()  # which cannot declare its own
        return chains.read_chain(
            path, parameters=parameters, rationalize=rationalize, origin=origin, symbols=symbols, read=read
        )
    if kind == "equilibrium":
        return games.read_normal_form(path, parameters=parameters, rationalize=rationalize, read=read)
    return load_problem(path, parameters, rationalize, read=read)


def difference(certificate: Keys, problem: Any) -> str | None:
    """What an accepted certificate speaks of, if that is not the problem."""
    kind = certificate["kind"]
    if not isinstance(
        problem := getattr(problem, "chain", problem), Problem | Chain | NormalForm | Lemma | None
    ):
        raise InputError("problem: the path of a file is needed, or what `load` gave")
    if kind == "equilibrium" and isinstance(problem, Problem) and problem.target is None:
        problem = NormalForm.from_game(problem.game)
    match kind, problem:
        case "chain", Chain():
            return None if chains.certificate_is_about(certificate, problem) else "another problem"
        case "equilibrium", NormalForm():
            return None if games.certificate_is_about(certificate, problem) else "another problem"
        case "lemma", Lemma():
            return None if problem.is_subject_of(certificate) else "another lemma"
        case _, Problem() if kind not in ("chain", "equilibrium", "lemma"):
            return _other_game_or_set(certificate["problem"], problem)
    return "another kind of problem"


def _other_game_or_set(written: Keys, problem: Problem) -> str | None:
    target = problem.required_target()
    if read_setting({**written, "player": 1}).game != problem.game.scaled:
        return "another game"
    if written["target"] == target.to_json() or _target(written["target"], target.dimension).same_set(target):
        return None
    return "another set, or one that is described too differently to be compared"


def _target(written: Keys, dimension: int) -> Target:
    if "convex" in written:
        conic = read_convex(written["convex"], dimension)
        return convex_set(dimension, conic.inequalities, conic.auxiliary, conic.cones, conic.matrices)
    return union_from_json(written["union"], dimension)
