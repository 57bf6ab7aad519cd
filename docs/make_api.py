"""Writes the API reference from the docstrings: `uv run python docs/make_api.py`."""

import re
from collections import defaultdict
from pathlib import Path

import griffe
from griffe2md import render_object_docs

import exactgames

DOCS = Path(__file__).parent
# For each page, its title and the packages whose public names it holds.
PAGES = {
    "problems": ("Games, sets and files", ["model", "sets", "formulas", "problems", "formats", "tables"]),
    "decisions": ("Decisions, margins and thresholds", ["approach", "thresholds", "exact", "limits"]),
    "lemmas": ("Lemmas", ["lemmas"]),
    "builders": ("Builders", ["reductions"]),
    "chains-and-games": ("Chains, values and equilibria", ["chains", "equilibria", "solvers"]),
    "strategies": ("Strategies and scores", ["strategies"]),
    "replays": ("Replays and worst cases", ["replay"]),
    "classroom": ("Grades, checks and reports", ["grading", "batch_jobs", "reports"]),
}
INTRODUCTION = """# API reference

Each name is `exactgames.NAME`, and [Python](python.md) has the rules that they share. These pages are made
from the docstrings with griffe, by `uv run python docs/make_api.py`.

| page | names |
|---|---|"""
STYLE = {
    "heading_level": 2,
    "show_root_full_path": False,
    "show_root_members_full_path": False,
    "show_object_full_path": False,
    "show_if_no_docstring": False,
    "show_bases": True,
    "inherited_members": False,
    "members_order": "source",
    "separate_signature": False,
    "summary": False,
}


def _tidied(text):
    """Short headings above the signatures, fenced examples, and no links to what has no page."""
    text = re.sub(r"\[([^][]+)\]\(#[\w.]+\)", r"\1", text).replace("<code>", "`").replace("</code>", "`")
    text = re.sub(r"(?m)^(#+) `(\w+)(\(.*)`$", r"\1 `\2`\n\n`\2\3`", text)
    # The tests run docstrings in their own modules, so these are not `pycon` blocks.
    text = re.sub(r"(?m)^>>> .*(?:\n.+)*", lambda example: f"```python\n{example[0]}\n```", text)
    return re.sub(r"\n{3,}", "\n\n", text.strip())


def pages():
    """The text of each page, by its path."""
    package = griffe.load("exactgames", search_paths=[DOCS.parent])
    page_of = {owner: page for page, (_, owners) in PAGES.items() for owner in owners}
    entries = defaultdict(dict)
    for name, module in sorted(exactgames._public_names().items(), key=lambda item: item[0].lower()):
        own_name = getattr(exactgames, name).__name__
        entry = package[f"{module.removeprefix('exactgames.')}.{own_name}"]
        text = render_object_docs(entry, STYLE).replace(f"`{own_name}", f"`{name}", 1)
        entries[page_of[module.split(".")[1]]][name] = _tidied(text)
    written = {
        DOCS / "api" / f"{page}.md": "\n\n".join([f"# {title}", *entries[page].values()]) + "\n"
        for page, (title, _) in PAGES.items()
    }
    rows = [
        f"| [{title}](api/{page}.md) | {', '.join(f'`{name}`' for name in entries[page])} |"
        for page, (title, _) in PAGES.items()
    ]
    return written | {DOCS / "api.md": "\n".join([INTRODUCTION, *rows]) + "\n"}


if __name__ == "__main__":
    for path, text in pages().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
