"""Reading lemmas, settling them, and telling the answer."""

import json
import pickle
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy
from typer.testing import CliRunner

import exactgames
from exactgames import InputError, Lemma, prove
from exactgames.cli import application
from exactgames.lemmas.prover import settle
from exactgames.limits.deadline import Deadline
from tests.lemmas.suites import suite

GALLERY, LEARNING, CLASSICAL = map(suite, ("gallery", "learning", "classical"))
# One for each method that the gallery does not use. tests/bench/lemmas.py runs all.
FURTHER = (
    "young-cubes", "cauchy", "reverse-triangle", "projection-unique", "parallelogram", "blackwell-mean",
    "variance-bounded", "blackwell-mean-false", "mean-norm-false", "integer-square", "integer-false", "powers-of-two",
    "harmonic", "exp-strict", "exp-far", "entropy-room", "entropy-simplex", "fenchel", "clipping", "hairline-true",
    "hairline-false", "strict-false", "nonzero", "three-unit-false", "robinson", "schur", "choi-lam-quartic",
    "discriminant", "harrison-box", "harrison-ideal", "degree-fourteen", "circle-irrational", "goldstein-price",
)  # fmt: skip
REDUCED = (
    "covariance-bound", "harmonic-stage", "log-over-root-far", "log-cosh-sandwich", "survival", "ratio-to-e",
    "exp-of-norm", "rm-plus-three-direct", "rm-plus-three-binary-sharp", "scheiderer-plus",
)  # fmt: skip
LISTED = suite("steps") | suite("fresh") | suite("harder") | suite("extra") | LEARNING | CLASSICAL
LEMMAS = GALLERY | {name: LISTED[name] for name in FURTHER + REDUCED}


def settled(claim, given=(), **names):
    return settle(Lemma.from_table({"claim": claim, "given": given, **names}, infer=True), Deadline.after(60))


@pytest.mark.parametrize("name", LEMMAS)
def test_known_answers(name):
    result = settle(lemma := LEMMAS[name], Deadline.after(120))
    assert (result.holds, result.evidence) == (lemma.expect["holds"], "certificate")
    assert exactgames.verify(json.loads(json.dumps(result.certificate))).valid
    assert lemma.is_subject_of(result.certificate) and not LEARNING["young"].is_subject_of(result.certificate)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_a_lemma_is_read_again_as_it_is_written():
    for lemma in (GALLERY | LEARNING | CLASSICAL).values():
        assert Lemma.from_table(lemma.to_json()).to_json() == lemma.to_json()


def test_a_counterexample_by_hand():
    result = prove("p(1-p) <= 1/5", "0 <= p <= 1")
    p = result.counterexample["p"]
    assert p * (1 - p) > Fraction(1, 5) and result.sides == (str(p * (1 - p)), "1/5")


def test_the_first_false_link():
    assert settled("0 <= x^2 <= x^2 + 1 <= 1000000 < x").link == 3
    assert settled("x(1-x) <= 1/4 - 1e-30 <= x").link == 1


def test_undefined_terms_and_contradictory_hypotheses():
    result = settled("1/(3x - 7)^2 > 0")
    assert (result.holds, result.counterexample) == (False, {"x": Fraction(7, 3)}) and result.undefined
    result = settled("x^2 >= 0", ["x > 1", "2x < 1"])
    assert result.is_contradictory and "never met" in exactgames.verify(result.certificate).statement
    assert settled("x >= 0", "1/0 > 1").is_contradictory
    assert settled("x^2 >= 1", "x > 1").example["x"] > 1


def test_the_statement_says_what_was_proved():
    assert exactgames.verify(settled("n^2 >= n", "n > 0", integers="n").certificate).statement == (
        "It is true that for all integers n: if n > 0, then n^2 >= n. Each term of the claim is defined there."
    )


def test_other_expectations_are_undecided():
    assert settled("norm(E[g]) <= E[norm(g)]", random="g").holds is None


@pytest.mark.parametrize(
    ("claim", "names", "complaint"),
    [
        ("1/2u <= 1", {}, "ambiguous"),
        ("nz <= n + z", {}, r"write n\*z"),
        ("e^x >= 1 + x", {}, r"exp\(x\)"),
        ("sin(x) <= 1", {}, "no known function"),
        ("f(x) <= 1", {}, "no known function"),
        ("norm(u + v) <= 1", {}, "declare the vectors"),
        ("|v| <= 1", {"vectors": "v"}, "norm"),
        ("u*v <= 1", {"vectors": "u v"}, "dot"),
        ("u <= v", {"vectors": "u v"}, "can only equal"),
        ("E(1 - E) <= 1", {"numbers": "E"}, "declared as a variable"),
        ("E[x] <= 1", {"numbers": "x"}, "expectation"),
        ("log(2) <= 1", {"numbers": "log"}, "cannot be a name"),
        ("x <= 1", {"numbers": "x", "vectors": "x"}, "twice"),
        ("x^1000 >= 0", {}, "limit of 200"),
        ("__import__('os') >= 0", {}, "claim"),
        ("(x + y + z + w + 1)^60 >= 0", {}, "more terms"),
        ("x + 1", {}, "comparison"),
    ],
)
def test_refused_text(claim, names, complaint):
    with pytest.raises(InputError, match=complaint):
        prove(claim, **names)


def test_notation():
    table = {"vectors": ["e", "v"], "numbers": ["E", "L"], "claim": "L(1-L)^2 E ≤ ⟨e, v⟩ + ||v|| − ‖e‖²/2"}
    assert Lemma.from_table(table).to_json()["claim"] == "L*(1 - L)^2*E <= ⟨e, v⟩ + ‖v‖ - ‖e‖^2/2"
    with pytest.raises(InputError, match="unknown name 'y'"):
        Lemma.from_table({"numbers": ["x"], "claim": "x <= y"})


def test_sympy():
    x, y, n = sympy.Symbol("x", positive=True), sympy.Symbol("y"), sympy.Symbol("n", integer=True)
    assert settled(x + 1 / x >= 2).holds and settled(n**2 >= n).holds
    assert settled(y**2 >= y).holds is False
    for claim, complaint in (
        (sympy.sin(y) <= 1, "sin"),
        (x > 0, "already True"),
        (sympy.Symbol("k", even=True) >= 1, "even"),
        (x + sympy.Symbol("x") >= 0, "two different"),
    ):
        with pytest.raises(InputError, match=complaint):
            prove(claim)


def test_the_command(tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(application(("prove", "verify")), [*arguments, "--json"])
        return result.exit_code, json.loads(result.stdout)

    status, answer = run("prove", "hairline", "--certificate", str(path := tmp_path / "c.json"))
    assert (status, answer["holds"], answer["counterexample"], answer["link"]) == (0, False, {"p": "1/2"}, 1)
    assert run("verify", str(path))[1]["valid"]
    assert run("prove", "x >= c", "--given", "x > 1", "--set", "c=1")[1]["holds"]
    assert run("prove", "hoeffding", "--time-limit", "0")[0] == 3
    assert run("prove", "missing.toml")[0] == run("prove", "hairline", "--given", "p > 0")[0] == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    results = [
        settle(GALLERY[name], Deadline.after(60)) for name in ("prod", "triangle", "adagrad", "hairline")
    ]
    results.append(settled("E[norm(g)^2] + η^2 + x_1'^2 >= 0", random="g"))
    preamble = (
        r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}\newtheorem{lemma}{Lemma}\begin{document}"
    )
    (tmp_path / "a.tex").write_text(preamble + "\n".join(r.to_latex() for r in results) + r"\end{document}")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout[-500:]


@pytest.mark.parametrize(("relation", "bound", "holds"), [("<=", 1, True), ("<", 2, True), ("<", 1, False)])
def test_a_claim_that_is_linear_in_each_of_many_names(relation, bound, holds):
    given = ["0 <= a <= 1", "0 <= b <= a", "0 <= c <= 1", "d <= c^2", "f <= b^2"]
    result = prove(f"(a*d + b*f)*c/2 {relation} {bound}", given)
    assert (result.holds, result.evidence) == (holds, "certificate")
