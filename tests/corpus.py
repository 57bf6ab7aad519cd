"""Problems with known answers that are kept outside the repository, in the folder EXACTGAMES_CORPUS."""

import os
from pathlib import Path

import pytest


def corpus(*patterns):
    """Run a test once for each matching file, as its argument `path`. Without the folder it is skipped."""
    folder = os.environ.get("EXACTGAMES_CORPUS")
    paths = [path for pattern in patterns for path in sorted(Path(folder).glob(pattern))] if folder else []
    return pytest.mark.parametrize("path", paths, ids=[path.stem for path in paths])
