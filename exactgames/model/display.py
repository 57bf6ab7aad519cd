"""Formulas and figures in Jupyter."""

from typing import Any

from exactgames.exact.notebook import mimebundle


class Displayed:
    """A notebook shows an instance as its report."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return mimebundle(self)
