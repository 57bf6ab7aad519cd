"""What Jupyter shows of a result."""

from importlib import import_module


def mimebundle(result: object) -> dict[str, str]:
    """The result as its report. The reports, a higher layer, are loaded only now."""
    return {"text/html": import_module("exactgames.reports.reporting").notebook_html(result)}
