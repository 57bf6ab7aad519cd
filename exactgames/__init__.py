"""Exact decisions, with checkable proofs, for Blackwell approachability, regret and calibration.

The public names of the packages below are loaded on first use, so that start-up is short and importing the
checker loads nothing else. `exactgames.replay` is a package; its function is `exactgames.replay.replay`.
"""

# ruff: noqa: F403
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

# A name is looked for in this order, so the most used and quickest to load come first.
_PACKAGES = (
    "exact", "model", "formats", "approach", "chains", "approach.nonconvex", "approach.margin",
    "approach.threshold", "equilibria", "reductions", "grading", "strategies", "replay", "strategies.regret",
    "strategies.calibration", "reports",
)  # fmt: skip

if TYPE_CHECKING:
    from exactgames.approach import *
    from exactgames.approach.margin import *
    from exactgames.approach.nonconvex import *
    from exactgames.approach.threshold import *
    from exactgames.chains import *
    from exactgames.equilibria import *
    from exactgames.exact import *
    from exactgames.formats import *
    from exactgames.grading import *
    from exactgames.model import *
    from exactgames.reductions import *
    from exactgames.replay import *
    from exactgames.reports import *
    from exactgames.strategies import *
    from exactgames.strategies.calibration import *
    from exactgames.strategies.regret import *
else:

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return __dir__()
        if name.isidentifier() and not name.startswith("_"):
            if find_spec(f"{__name__}.{name}"):
                return import_module(f"{__name__}.{name}")
            for package in _PACKAGES:
                if name in (module := import_module(f"{__name__}.{package}")).__all__:
                    globals()[name] = getattr(module, name)
                    return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted(
            {name for package in _PACKAGES for name in import_module(f"{__name__}.{package}").__all__}
        )
