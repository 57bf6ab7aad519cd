"""The package as a whole: its public names, and what importing it loads."""

import subprocess
import sys
from importlib import import_module

import pytest

import exactgames


@pytest.mark.parametrize("package", exactgames._PACKAGES)
def test_no_public_name_hides_another(package):
    module = import_module(f"exactgames.{package}")
    assert [name for name in module.__all__ if getattr(exactgames, name) is not getattr(module, name)] == [
        "replay"
    ] * (package == "replay")
    assert set(module.__all__) <= set(dir(exactgames))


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
