"""Finding claims: those of the two texts, or those of a user's module."""

import pkgutil
import runpy
import sys
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from traceback import extract_tb
from typing import Any, NamedTuple

from exactgames import InputError
from proofs_check.kit.claims import Claim

TEXTS = {"sorin": "Sorin 2015", "perchet": "Perchet 2014"}


class TextSection(NamedTuple):
    """The claims of one module, in its order, under the first line of its docstring and the paragraphs after it."""

    module: str
    text: str
    title: str
    notation: list[str]
    claims: list[Claim]

    @property
    def heading(self) -> str:
        return f"{self.text}, {self.title}"


@cache
def sections(source: Path | None = None) -> list[TextSection]:
    """The sections of both texts, whose modules sort in reading order; or the one that `source` defines.

    `source` is a Python file, and is executed.
    """
    if source:
        return [_section(source.name, _execute(source))]
    found = [
        _section(text, vars(import_module(f"proofs_check.{package}.{module.name}")))
        for package, text in TEXTS.items()
        for module in pkgutil.iter_modules(import_module(f"proofs_check.{package}").__path__)
    ]
    return [section for section in found if section.claims]


def _execute(source: Path) -> dict[str, Any]:
    """The names that a file defines. As for a script, its neighbours can be imported."""
    if not source.is_file():
        raise InputError(f"{source}: there is no such file")
    sys.path.insert(0, str(source.parent.resolve()))
    try:
        return runpy.run_path(str(source))
    except Exception as error:
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(source)]
        place = f"{source}, line {lines[-1]}" if lines else source
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None


def _section(text: str, names: Mapping[str, Any]) -> TextSection:
    title, *notation = (" ".join(part.split()) for part in (names["__doc__"] or "claims").split("\n\n"))
    declared = (value for value in names.values() if isinstance(value, Claim))
    own = [claim for claim in declared if claim.check.function.__module__ == names["__name__"]]
    return TextSection(names["__name__"], text, title.removesuffix("."), notation, own)


def claims(source: Path | None = None) -> dict[str, Claim]:
    """Every claim by its id, in reading order.

    >>> claims()["sorin.geometric.induction"].status
    <Status.PROVED: 'proved'>
    """
    by_id: dict[str, Claim] = {}
    for section in sections(source):
        for claim in section.claims:
            if by_id.setdefault(claim.id, claim) is not claim:
                raise InputError(f"two claims have the id {claim.id!r}")
    if not by_id:
        raise InputError(f"{source}: it declares no claim")
    return by_id
