"""Numbers too long for a line: formulas give them names, and a last section has all their digits."""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from exactgames.reports.document import Document, Math, Paragraph, Section
from exactgames.reports.figure import Drawing

_LONG = re.compile(r"[0-9]{41,}")


def with_long_numbers_named(document: Document) -> Document:
    names: dict[str, str] = {}

    def name(digits: re.Match[str]) -> str:
        return names.setdefault(digits[0], f"N_{{{len(names) + 1}}}")

    def named(part: Any) -> Any:
        if isinstance(part, Math):
            return Math(_LONG.sub(name, part.source))
        if type(part) in (list, tuple):
            return list(map(named, part))
        if is_dataclass(part) and not isinstance(part, type | Drawing):
            return replace(part, **{field.name: named(getattr(part, field.name)) for field in fields(part)})
        return part

    blocks = named(document.blocks)
    lines = [
        Paragraph([Math(n), " = ", " ".join(re.findall(".{1,10}", digits))]) for digits, n in names.items()
    ]
    return Document(
        document.title, [*blocks, Section("Long numbers", lines, folded=True)] if names else blocks
    )
