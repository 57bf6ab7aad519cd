"""The fixed parts of the pages."""

from pathlib import Path
from string import Template


def filled(name: str, **parts: str) -> str:
    return Template(Path(__file__).with_name(name).read_text(encoding="utf-8")).substitute(parts)
