"""The package as a whole: its public names, and what importing it loads."""

import subprocess
import sys
from importlib import import_module

import pytest

import exactgames

PARTLY_AT_TOP = {"replay", "strategies", "reports"}


@pytest.mark.parametrize("package", exactgames._NAMES)
def test_public_names_are_those_of_the_packages(package):
    module = import_module(f"exactgames.{package}")
    for name in exactgames._NAMES[package].split():
        assert getattr(exactgames, name) is getattr(module, name)
    assert package in PARTLY_AT_TOP or set(module.__all__) <= set(exactgames.__all__)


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
