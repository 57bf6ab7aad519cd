"""Lemma files."""

import os
from pathlib import Path

from exactgames.exact.errors import InputError, located
from exactgames.formats.documents import is_lemma, read_subject
from exactgames.formats.files import gallery, is_nfg, is_table, lemma_gallery, locate
from exactgames.lemmas.lemma import Lemma
from exactgames.tables.keys import Keys


def load_lemma(path: str | Path, parameters: Keys | None = None, rationalize: bool = False) -> Lemma:
    """The lemma in a TOML or JSON file or, if there is none, the shipped lemma of this name."""
    with located(str(path)[:200]):
        if not os.path.exists(path) and str(path) not in gallery() | lemma_gallery():  # noqa: PTH110 (a long name makes Path raise)
            raise InputError("there is no such file or gallery lemma, and a claim needs <=, <, >=, > or =")
        if is_table(file := locate(path)) or is_nfg(file):
            raise InputError("this is a table or a game, and a lemma is needed, in a TOML or JSON file")
        table = read_subject(file, rationalize)
        if not is_lemma(table) and table.keys() & {"payoffs", "question", "matrix"}:
            kind, command = ("chain", "invariant") if "matrix" in table else ("game", "decide")
            raise InputError(f"this is a {kind}, and a lemma is needed; `exactgames {command}` takes {kind}s")
        return Lemma.from_table(table, parameters)
