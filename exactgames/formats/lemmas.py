"""Lemma files."""

import os
from pathlib import Path

from exactgames.exact.errors import InputError, located
from exactgames.formats.documents import read_subject
from exactgames.formats.files import FOLDER
from exactgames.lemmas import Lemma
from exactgames.tables.keys import Keys


def lemma_gallery() -> dict[str, Path]:
    """The file of each shipped lemma, by name."""
    return {path.stem: path for path in sorted((FOLDER / "lemmas").glob("*.toml"))}


def load_lemma(path: str | Path, parameters: Keys | None = None, rationalize: bool = False) -> Lemma:
    """The lemma in a TOML or JSON file or, if there is none, the shipped lemma of this name."""
    with located(str(path)[:200]):
        is_there = os.path.exists(path) and not Path(path).is_dir()  # noqa: PTH110 (a long name makes Path raise)
        if not is_there and str(path) not in lemma_gallery():
            raise InputError("there is no such file or gallery lemma, and a claim needs <=, <, >=, > or =")
        return Lemma.from_table(
            read_subject(path if is_there else lemma_gallery()[str(path)], rationalize), parameters
        )
