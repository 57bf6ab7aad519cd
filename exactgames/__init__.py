"""Exact decisions, with checkable proofs, for Blackwell approachability, regret and calibration."""

from importlib import import_module
from typing import Any

_PACKAGES = "exact model formats approach approach.margin approach.threshold approach.nonconvex chains equilibria reductions grading reports".split()


def __getattr__(name: str) -> Any:
    from importlib.util import find_spec

    if not name.startswith("_") and not find_spec(f"exactgames.{name}"):
        for package in _PACKAGES:
            if find_spec(f"exactgames.{package}"):
                module = import_module(f"exactgames.{package}")
                if name in getattr(module, "__all__", ()):
                    return getattr(module, name)
    raise AttributeError(f"module 'exactgames' has no attribute {name!r}")
