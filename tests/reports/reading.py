"""Reading reports back, with tools that share no code with the writers."""

import re
import shutil
import subprocess
from dataclasses import fields, is_dataclass
from html.parser import HTMLParser

import pytest
import sympy

from exactgames.reports.document import Math, spans
from exactgames.reports.figure import Drawing

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
VOID = {"meta", "wbr", "input", "img"}


class Page(HTMLParser):
    """The tags, the attributes' names and the text of HTML, whose elements must nest."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.open = [], set(), "", []
        self.feed(html)
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        self.open += [tag] * (tag not in VOID)

    def handle_endtag(self, tag):
        assert tag in VOID or self.open.pop() == tag

    def handle_data(self, data):
        self.text += data * (not {"style", "script"} & set(self.open))


def compiled(path):
    """The log of pdflatex, which must succeed."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=300)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
    log = path.with_suffix(".log").read_text(errors="replace")
    assert "Missing character" not in log
    return log


def found(part, kind):
    """Everything of one kind in a document."""
    if isinstance(part, kind):
        yield part
    elif is_dataclass(part) and not isinstance(part, Drawing):
        yield from found([getattr(part, field.name) for field in fields(part)], kind)
    elif isinstance(part, list | tuple):
        for entry in part:
            yield from found(entry, kind)


def words(text):
    return "".join(
        s if isinstance(s, str) else s.source if isinstance(s, Math) else s.text for s in spans(text)
    )


def value(text):
    """A formula as sympy reads it. y_{1} becomes y1."""
    source = re.sub(r"\\math..\{(\w+)\}", r"\1", words(text))
    source = re.sub(r"\^\{(\d+)\}", r"**\1", re.sub(r"_\{(\w+)\}", r"\1", source))
    source = re.sub(r"\\frac\{([^{}]+)\}\{([^{}]+)\}", r"((\1)/(\2))", source)
    for sign, typed in {"−": "-", "⋅": "*", "≤": "<=", "≥": ">=", " = ": " == "}.items():
        source = source.replace(sign, typed)
    return sympy.sympify(re.sub(r"(?<=[\w)]) (?=[\w(])", "*", source))
