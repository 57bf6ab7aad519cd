"""Exact decisions, with checkable proofs, for Blackwell approachability, regret and calibration.

The public names are listed once, with their modules, in `__init__.pyi`. Each is loaded on first use, so that
start-up is short and importing the checker loads nothing else.
"""

from functools import cache
from importlib import import_module
from typing import Any


@cache
def _public_names() -> dict[str, str]:
    """The module of each name."""
    import ast
    from pathlib import Path

    listing = ast.parse(Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    return {
        alias.name: str(line.module)
        for line in listing.body
        if isinstance(line, ast.ImportFrom)
        for alias in line.names
    }


def __getattr__(name: str) -> Any:
    from importlib.util import find_spec

    if name == "__all__":
        return __dir__()
    if name in _public_names():
        globals()[name] = getattr(import_module(_public_names()[name]), name)
        return globals()[name]
    if name.isidentifier() and not name.startswith("_") and find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(_public_names())
