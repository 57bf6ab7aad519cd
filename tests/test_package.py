"""The package as a whole: its public names, and what importing it loads."""

import re
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from runpy import run_path

import pytest

import exactgames

ROOT = Path(__file__).parent.parent
DOTTED = re.compile(r"(?<![\w/.])(?:exactgames|proofs_check)(?:\.[A-Za-z_]\w*)+")


@pytest.mark.parametrize("name", dir(exactgames))
def test_each_public_name_loads_and_hides_no_package(name):
    assert getattr(exactgames, name) is not None and find_spec(f"exactgames.{name}") is None


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda p: p.name
)
def test_each_dotted_name_in_the_manual_exists(page):
    if page.name != "changelog.md":  # it names what has gone
        for name in set(DOTTED.findall(page.read_text(encoding="utf-8"))) - {"exactgames.NAME"}:
            assert resolve_name(name) is not None


def test_each_public_name_has_a_docstring_of_its_own():
    things = {name: getattr(exactgames, name) for name in dir(exactgames)}
    bare = [name for name, thing in things.items() if (thing.__doc__ or f"{name}(").startswith(f"{name}(")]
    assert bare == []


def test_the_api_reference_is_that_of_the_docstrings():
    pages = run_path(str(ROOT / "docs" / "make_api.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `uv run python docs/make_api.py`"


def test_each_class_name_has_one_meaning():
    sources = [path for package in ("exactgames", "proofs_check") for path in (ROOT / package).rglob("*.py")]
    outside_checker = (path.read_text(encoding="utf-8") for path in sources if "checker" not in path.parts)
    names = Counter(name for text in outside_checker for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert [name for name, count in names.items() if count > 1] == []


def test_importing_the_checker_loads_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); from exactgames import checker\n"
        "for kind in checker.KINDS: __import__(f'exactgames.checker.{kind}')\n"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    outside = {name for name in loaded if name.split(".")[0] not in sys.stdlib_module_names}
    assert {name for name in outside if not name.startswith("exactgames.checker")} == {"exactgames"}
