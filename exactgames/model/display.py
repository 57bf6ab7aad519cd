"""Formulas and figures in Jupyter."""

from importlib import import_module
from typing import Any


class Displayed:
    """A notebook shows an instance as its report. The reports, a higher layer, are loaded only then."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": import_module("exactgames.reports.reporting").notebook_html(self)}
