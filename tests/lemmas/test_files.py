"""Lemma files in the functions and commands that take any file."""

import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import exactgames as eg
from tests.corpus import corpus

PREAMBLE = (
    r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}\newtheorem{lemma}{Lemma}\begin{document}"
)
NAMES = ["η_t'", "x1", "x_1", "lambda", "Δ₂''", "é", "step_size_", "ж"]


def run(*arguments):
    command = [
        sys.executable,
        "-c",
        "from exactgames.cli import main; main()",
        *map(str, arguments),
        "--json",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout or "{}"), done.stderr


def with_odd_names(bound):
    claim = f"{' + '.join(f'{name}^2' for name in NAMES)} + sqrt(abs(x1)) >= {bound}"
    title = r'<b>"50%" & \input{x} $]'
    return eg.prove(eg.Lemma.from_table({"title": title, "numbers": NAMES, "claim": claim}))


@corpus("lemmas/*.toml")
def test_corpus(path):
    assert eg.check_files(path)


def test_check_compares_with_expect(tmp_path):
    for name, holds in (("right", "true"), ("wrong", "false")):
        (tmp_path / f"{name}.toml").write_text(f'numbers = ["x"]\nclaim = "x^2 >= 0"\nexpect.holds = {holds}')
    (tmp_path / "slip.toml").write_text('numbers = ["x"]\nclam = "x^2 >= 0"\nexpect.holds = true')
    assert [file.status for file in eg.check_files(tmp_path).files] == ["passed", "unreadable", "failed"]


def test_a_certificate_is_valid_only_for_its_lemma():
    lemma = eg.load("best-variance")
    certificate = eg.prove(lemma).certificate
    assert eg.verify(certificate, lemma).valid
    assert eg.verify(certificate, "best-variance").valid
    for other in (lemma, "best-variance"):
        assert not eg.verify(certificate, other, parameters={"c": "1/5"}).valid
    for other in ("prod", "pennies", "weather", eg.load("pennies")):
        assert not eg.verify(certificate, other).valid
    for other in (lemma, "best-variance"):
        assert not eg.verify(eg.decide(eg.load("pennies")).certificate, other).valid


def test_each_kind_of_file_is_named():
    for function in (eg.decide, eg.invariant_measures, eg.zero_sum_value):
        with pytest.raises(eg.InputError, match="this is a lemma"):
            function(eg.load("prod"))
    with pytest.raises(eg.InputError, match="this is a game"):
        eg.prove(eg.load("pennies"))
    for arguments, kind in ((("decide", "prod"), "lemma"), (("prove", "weather"), "chain")):
        status, content, errors = run(*arguments)
        assert status == 2
        assert f"this is a {kind}" in f"{content}{errors}"


def test_commands(tmp_path):
    assert run("show", "best-variance", "--set", "c=1/3")[1]["claim"] == "p*(1 - p) <= 1/3"
    assert "prod" in [entry["name"] for entry in run("examples")[1]["lemmas"]]
    assert "log(1+x)" in run("examples", "prod")[1]["source"]
    assert run("report", "best-variance", "--set", "c=1/5", "-o", tmp_path / "a.md")[1]["holds"] is False
    assert r"$p = \frac{1}{2}$" in (tmp_path / "a.md").read_text(encoding="utf-8")
    (tmp_path / "answer.txt").write_text("False: take p = 1/2.")
    assert run("grade", "best-variance", tmp_path / "answer.txt", "--set", "c=1/5")[1]["status"] == "right"
    assert run("threshold", "best-variance", "c", "--between", 0, 1)[1]["exact"] == "1/4"


@pytest.mark.parametrize("bound", [0, 1])
def test_a_notebook_shows_well_formed_mathematics(bound):
    html = with_odd_names(bound)._repr_mimebundle_()["text/html"]
    assert "<b>" not in html
    assert "<msqrt>" in html
    for formula in html.split("<math")[1:]:
        ElementTree.fromstring(f"<math{formula.partition('</math>')[0]}</math>")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_fragments_and_reports_compile(tmp_path):
    results = [with_odd_names(0), with_odd_names(1), *(eg.prove(eg.load(n)) for n in ("triangle", "prod"))]
    results.append(eg.prove("E[norm(g)^2] <= norm(E[g])^2", random="g"))
    fragments = "\n".join(result.to_latex() for result in results)
    sources = [PREAMBLE + fragments + r"\end{document}", *(eg.render(r, "tex") for r in results[:2])]
    for k, source in enumerate(sources):
        assert source.isascii()
        (tmp_path / f"{k}.tex").write_text(source)
        done = subprocess.run(["pdflatex", "-halt-on-error", f"{k}.tex"], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout[-500:]
