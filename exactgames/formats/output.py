"""Output files, written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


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
