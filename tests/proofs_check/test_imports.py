"""The catalogue is written as a user's theorems would be: on the public names of exactgames."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

import proofs_check

PACKAGE = Path(proofs_check.__file__).parent
LISTING_THEIR_NAMES = {
    "exactgames",
    "exactgames.reductions",
    "exactgames.replay",
    "exactgames.reports",
    "exactgames.strategies",
}
BALLS = "exactgames.exact.balls"
# The command is built like `exactgames` itself, and words its output and errors alike.
FOR_THE_COMMAND = (
    "exactgames.cli.",
    "exactgames.limits.",
    "exactgames.exact.errors.unknown",
    "exactgames.exact.words.plain",
)


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def is_public(dotted):
    module, _, name = dotted.rpartition(".")
    if module in LISTING_THEIR_NAMES:
        return name in import_module(module).__all__
    return BALLS in (module, dotted) and not name.startswith("_")


@pytest.mark.parametrize(
    "file", sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))
)
def test_only_public_names_are_imported(file):
    names = [name for name in imported_names(PACKAGE / file) if name.startswith("exactgames")]
    if file in ("cli.py", "runner.py"):
        names = [name for name in names if not name.startswith(FOR_THE_COMMAND)]
    assert [name for name in names if not is_public(name)] == []
