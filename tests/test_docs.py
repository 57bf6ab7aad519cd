"""Runs the examples of the manual and of the docstrings.

Each page runs in an empty folder, from top to bottom. A block whose info string has title="NAME" is saved
under that name, a `pycon` block is a doctest, and in a `console` block each `$ ` line is run and must print
the lines below it. `...` stands for any text.
"""

import doctest
import os
import re
import subprocess
import sys
import textwrap
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("exactgames", "proofs_check")
    for path in sorted((ROOT / package).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
FENCE = re.compile(r"^( *)```(?P<info>[^\n]*)\n(?P<body>.*?)^\1```$", re.MULTILINE | re.DOTALL)
# Commands that install something, or run the tests, belong in `sh` blocks, which are not run.
PROGRAMS = ("exactgames", "proofs-check", "python", "cat", "head", "echo", "cp", "mkdir", "ls")


def run_console(body):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    before, *steps = re.split(r"^\$ ", body.replace("\\\n", " "), flags=re.MULTILINE)
    assert steps and not before.strip(), "a console block starts with `$ `"
    status = 0
    for step in steps:
        command, _, expected = step.partition("\n")
        assert command.split()[0] in PROGRAMS, command
        run = subprocess.run(
            f"(exit {status}); {command}",  # so that `echo $?` shows the last status
            shell=True,
            env=os.environ | {"PATH": path, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        status = run.returncode
        matches = doctest.OutputChecker().check_output(expected, run.stdout, FLAGS)
        assert matches and "Traceback" not in run.stdout, f"$ {command}\n{run.stdout}\nexpected:\n{expected}"


def run_doctest(test):
    report = []
    failed, _ = doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)


def run_page(text, name):
    names = {}
    for block in FENCE.finditer(text):
        language, body = block["info"].partition(" ")[0], textwrap.dedent(block["body"])
        if title := re.search(r'title="([^"]+)"', block["info"]):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(body, encoding="utf-8")
        elif language == "console":
            run_console(body)
        elif language == "pycon":
            line = text.count("\n", 0, block.start("body"))
            run_doctest(test := doctest.DocTestParser().get_doctest(body, names, name, name, line))
            names = test.globs


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_page(page):
    run_page(page.read_text(encoding="utf-8"), page.name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    links = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", FENCE.sub("", page.read_text(encoding="utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("module", MODULES)
def test_docstrings(module):
    for test in doctest.DocTestFinder().find(import_module(module)):
        run_doctest(test)


@pytest.mark.parametrize("block", ["pycon\n>>> 1 + 1\n3", "console\n$ echo 2\n3", "console\n$ echo 2"])
def test_a_wrong_example_fails(block):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```", "wrong")
