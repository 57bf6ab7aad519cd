"""Finding a file or a shipped example, reading its text, and writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from math import inf
from pathlib import Path
from typing import TextIO

from exactgames.exact.errors import InputError

FOLDER = Path(__file__).parent.parent / "examples"
SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".md", ".tex", ".m", ".r", *SHEET_SUFFIXES)
MAX_FILE_SIZE = 50_000_000  # bytes; as exact numbers they take many times that


def gallery() -> dict[str, Path]:
    """The file of each example, by name.

    >>> gallery()["pennies"].name
    'pennies.toml'
    """
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"), key=lambda path: path.stem)}


def lemma_gallery() -> dict[str, Path]:
    """The file of each shipped lemma, by name."""
    return {
        path.stem: path for path in sorted((FOLDER / "lemmas").glob("*.toml"), key=lambda path: path.stem)
    }


def locate(name: str | Path) -> Path:
    """The file at this path or, if there is none, the example of this name."""
    path, examples = Path(name), lemma_gallery() | gallery()
    if path.exists() and not (path.is_dir() and str(name) in examples):
        return path
    if str(name) in examples:
        return examples[str(name)]
    nearest = (
        get_close_matches(path.stem.lower(), examples, n=1, cutoff=0.7) if path.name == str(name) else []
    )
    advice = f"; did you mean the example {nearest[0]!r}?" if nearest else ""
    raise InputError(f"{name}: there is no such file or example{advice}")


def is_table(path: str | Path) -> bool:
    """Whether the file's name is that of a table, not of a document with keys."""
    return Path(path).suffix.lower() in _TABLE_SUFFIXES


def is_nfg(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".nfg"


def read_text(path: str | Path) -> str:
    """The text of a file in UTF-8, in UTF-16 with its mark, or else in Windows-1252. Errors omit the path."""
    from charset_normalizer import from_bytes

    try:
        with Path(path).open("rb") as stream:
            content = stream.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise InputError(error.strerror) from None
    if len(content) > MAX_FILE_SIZE:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_SIZE // 10**6} MB")
    # Tables of numbers are no prose, so the library's scores of plausibility are switched off: one byte is
    # sampled, and no language counts. The first encoding that decodes the file is taken, and UTF-8 is first.
    decoded = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=inf,
        language_threshold=inf,
        preemptive_behaviour=False,
    ).best()
    if decoded is None:
        raise InputError("the file is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def output_file(path: Path) -> Iterator[TextIO]:
    """A text stream whose content replaces the file at `path` only when the block ends without an error."""
    # A pipe or a device cannot be replaced.
    final = None if path.exists() and not path.is_file() else path.resolve()
    draft = final.with_name(f".exactgames-{os.urandom(6).hex()}.part") if final else path
    try:
        with draft.open("x" if final else "w", encoding="utf-8", newline="") as stream:
            yield stream
        if final:
            draft.replace(final)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # a write that fails names no file
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        if final and os.path.lexists(draft):
            draft.unlink()
