import json
import pickle
import random
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpq_poly

import exactgames
from exactgames.exact.errors import InputError
from exactgames.formats import documents, files
from exactgames.formats.files import gallery
from exactgames.formulas import formula
from exactgames.problems.problem import Problem
from exactgames.sets.convex import ConvexSet
from tests.corpus import corpus
from tests.formulas.membership import is_member

F = Fraction
GAME = "payoffs = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]\n"


@pytest.fixture
def load(tmp_path):
    def load(text, suffix=None, **options):
        path = tmp_path / f"problem{suffix or ('.json' if text.startswith('{') else '.toml')}"
        path.write_bytes(text.encode())
        return exactgames.load(path, **options)

    return load


@pytest.mark.parametrize("template", ["payoffs = [[{}]]", '{{"payoffs": [[{}]]}}'])
@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0.1", F(1, 10)),
        ("1e-400", F(1, 10**400)),
        ("0.1000000000000000000000001", F(10**24 + 1, 10**25)),
        ("0.123456789012345", F(123456789012345, 10**15)),
        ('"0.3333333333333333"', F(3333333333333333, 10**16)),
        ('"1/4 - 1e-30"', F(1, 4) - F(1, 10**30)),
        ("1" + "0" * 5000, F(10**5000)),
    ],
    ids=range(7),
)
def test_numbers_are_exact(load, template, written, value):
    problem = load(template.format(written))
    assert problem.game.payoffs == (((value,),),)
    assert Problem.from_table({"payoffs": problem.to_json()["payoffs"]}).game == problem.game


@pytest.mark.parametrize(
    ("written", "meant"),
    [("0.3333333333333333", "1/3"), ("0.30000000000000004", "3/10"), ("0.10000000000000001", "1/10")],
)
def test_rounded_numbers_need_a_choice(load, written, meant):
    text = f"payoffs = [[1, {written}]]\ntarget = {{ box = {{ lower = [-inf], upper = [{written}] }} }}"
    with pytest.raises(InputError, match=rf"payoffs\[0\]\[1\]: {written} .* {meant} .*quotes.*--rationalize"):
        load(text)
    problem = load(text, rationalize=True)
    assert problem.game.payoffs[0][1] == (F(meant),) and problem.target.support([1]) == F(meant)


TARGETS = [
    ({"halfspaces": {"A": [[1, "t"], [-1, 0]], "b": ["2t", 0]}}, "u + t v <= 2t and u >= 0"),
    ({"halfspaces": {"A": [], "b": []}}, "0 <= 0"),
    ({"vertices": [[0, 0], [1, 1]], "rays": [[1, 0]]}, "0 <= v <= min(1, u)"),
    ({"vertices": []}, "1 <= 0"),
    ({"box": {"lower": ["-inf", "-t"], "upper": [1, None]}}, "u <= 1 and v >= -t"),
    ({"box": {"upper": "s"}}, "max(u, v) <= 2t"),
    ({"ball": {"center": ["t", 0], "radius": "s"}}, "(u - t)^2 + v^2 <= 4t^2"),
    ({"ball": {"radius": "s", "norm": 1}}, "|u| + |v| <= 2t"),
    ({"ball": {"center": [1, 0], "radius": "t", "norm": "inf"}}, "max(|u - 1|, |v|) <= t"),
    ({"constraints": ["z1*z2 >= t", "u >= 0"]}, "u v >= t and v >= 0"),
    ({"union": ["u >= t", {"box": {"lower": [None, "t"]}}]}, "max(u, v) >= t"),
    ({"intersection": [{"union": ["u <= 0", "v <= 0"]}, "u + v >= -t"]}, "min(u, v) <= 0 <= u + v + t"),
    ({"union": ["u^4 + v^4 <= t", "u >= 1"]}, "u^4 + v^4 <= t or u >= 1"),
    (["u^4 + v^4 <= t", {"union": ["u <= 0", "v <= 0"]}], "u^4 + v^4 <= t and min(u, v) <= 0"),
    (["u <= t", {"ball": {"radius": 1}}], "u <= t and norm(u, v) <= 1"),
]


@pytest.mark.parametrize(("table", "text"), TARGETS, ids=[text for _, text in TARGETS])
def test_tables_at_fixed_and_free_parameters(load, table, text):
    source = {"payoffs": [[[0, 0]]], "coordinates": ["u", "v"], "parameters": {"t": 3, "s": "2t"}}
    problem = load(json.dumps(source | {"target": table}))
    joint = problem.joint_target("t")
    for t in (F(1, 2), F(1)):
        target, expected = problem.with_parameters(t=t).target, formula(text, ["u", "v"], {"t": t})
        for point in product([F(k, 2) for k in range(-3, 4)], repeat=2):
            assert is_member(target, point) == is_member(expected, point) == is_member(joint, (*point, t))


def test_one_free_parameter():
    source = {"payoffs": [["s^2", 1]], "parameters": {"t": 1, "s": "1 - t", "r": 2}}
    problem = Problem.from_table(source | {"target": {"ball": {"center": ["r"], "radius": "t"}}})
    assert problem.payoff_polynomials("t") == [[[fmpq_poly([1, -2, 1])], [fmpq_poly([1])]]]
    assert problem.with_parameters(s=3).payoff_polynomials("t")[0][0] == [fmpq_poly([9])]
    assert problem.joint_target("t").same_set(formula("|z1 - 2| <= z2", 2))
    with pytest.raises(InputError, match="vertices"):
        Problem.from_table(source | {"target": {"vertices": [["t"]]}}).joint_condition("t")
    with pytest.raises(InputError, match="division"):
        Problem.from_table(source | {"payoffs": [["1/t"]]}).payoff_polynomials("t")


def test_problems_can_be_sent_to_other_processes():
    problem = pickle.loads(pickle.dumps(exactgames.load("two-machines")))
    assert problem.with_parameters(t=1).target.same_set(exactgames.box(upper=[1, 1]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("payoffs = [[1, 2], [3]]", "payoffs[1]: has 1 columns"),
        ("payoffs = [[[1, 2], [3]]]", "payoffs[0][1]: has length 1"),
        ('payoffs = [[1, "1/0"]]', "payoffs[0][1]: '1/0': column 3: division by zero"),
        ("payoffs = [[nan]]", "payoffs[0][0]: NaN is not a finite number"),
        ('{"payoffs": [[Infinity]]}', "payoffs[0][0]: Infinity is not a finite number"),
        ("payoffs = [[true]]", "not a number"),
        ("payoffs = [[2024-01-02]]", "not a rational number"),
        ("payoffs = [[1/3]]", 'a fraction needs quotes, as in "1/3"'),
        ("payoffs = [[(1, 0), (0, 1)]]", "a vector needs square brackets"),
        ('{"payoffs": [[1, -.5]]}', "a digit before its point"),
        ("title = “Two”", "straight quotes"),
        ("payoffs = [[1e999999999]]", "payoffs[0][0]: an exponent is beyond the limit"),
        ("payoffs = [[1" + "0" * 200_000 + "]]", "limit of 200000 digits"),
        ("payoffs = " + "[" * 20_000 + "]" * 20_000, "limit of 100"),
        ('{"payoffs": ' + "[" * 500 + "]" * 500 + "}", "limit of 100"),
        ("", "empty"),
        ("title = 'Two'", "'payoffs' is missing"),
        (GAME + "target = z1 <= 1", "a formula needs quotes"),
        (GAME + "target = { box = { upper = [1, null] } }", 'unbounded side as "inf"'),
        ("payoffs\xa0= [[1]]", "no-break"),
        ('{"payoffs": [[1]],}', "comma"),
        ("payofs = [[1]]", "unknown key 'payofs'; did you mean 'payoffs'?"),
        (GAME + GAME, "given twice"),
        ('{"payoffs": [[1]], "target": "z1 <= 0", "target": "z1 >= 0"}', "'target' is given twice"),
        (GAME + 'target = "z1 < 1"', "target: 'z1 < 1': column 4: a strict inequality"),
        (GAME + 'target = "z3 <= 1"', "unknown name 'z3'"),
        (GAME + 'coordinates = ["z0", "z1"]\ntarget = "z2 <= 1"', "unknown name 'z2'"),
        (GAME + 'coordinates = ["u", "u"]\ntarget = "u <= 1"', "names two coordinates"),
        (GAME + 'parameters = { z1 = 1 }\ntarget = "z1 <= 1"', "both a coordinate and a parameter"),
        (GAME + 'rows = ["a"]', "rows: has 1 labels"),
        (GAME + "target = { box = { upper = [1] } }", "target: box: upper: has length 1"),
        (GAME + "target = { box = { uper = [1, 1] } }", "did you mean 'upper'"),
        (GAME + "target = { ball = { center = [0], radius = 1 } }", "ball: has dimension 1"),
        (GAME + "target = { halfspaces = { A = [[1, 0]] } }", "'b' is missing"),
        (GAME + "target = { rays = [[1, 0]] }", "'vertices' is missing"),
        (GAME + 'target = { box = {}, constraints = ["z1 <= 0"] }', "exactly one"),
        (
            GAME + 'target = { union = ["z1 <= 0", { vertices = [[1]] }] }',
            "union[1]: vertices[0]: has length 1",
        ),
        (GAME + 'expect = { approachable = "yes" }', "expect: approachable: must be true or false"),
        (GAME + "expect = false", "expect: a table is needed"),
        (GAME + "expect = { aproachable = true }", "did you mean 'approachable'"),
        (GAME + '[parameters]\nt = 1\ntarget = "z1 <= t"', "above the line [parameters]"),
    ],
    ids=lambda value: value.removeprefix(GAME)[:30],
)
def test_bad_input_is_refused_with_its_place(load, text, message):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert message in str(refusal.value) and "problem." in str(refusal.value)


def test_files_as_they_are_saved(load):
    source = gallery()["two-machines"].read_text(encoding="utf-8")
    clean = load(source).to_json()
    assert load("\ufeff" + source.replace("\n", "\r\n"), ".TOML").to_json() == clean
    assert load("\n" + json.dumps(load(source).source), ".problem").to_json() == clean


def test_unreadable_files(load, tmp_path, monkeypatch):
    (binary := tmp_path / "binary.toml").write_bytes(b"\x81\x90\xff")
    for path, message in [
        (binary, "UTF-8"),
        (tmp_path, "irectory|denied"),
        ("penies", "the example 'pennies'"),
    ]:
        with pytest.raises(InputError, match=message):
            exactgames.load(path)
    with pytest.raises(InputError, match="unknown parameter 'T'; did you mean 't'"):
        exactgames.load("pennies", {"T": 1})
    monkeypatch.setattr(files, "MAX_FILE_SIZE", len(GAME) - 1)
    with pytest.raises(InputError, match="limit"):
        load(GAME)


def test_labels_stay_text(load):
    shown = str(load(GAME + 'title = "\\u001b[2J[red]"\nrows = ["a\\nb", 2]'))
    assert "\\x1b[2J[red]" in shown and "a\\nb" in shown and "\x1b" not in shown


def damaged(draw, value):
    """The value with one part, at a random depth, replaced or removed."""
    junk = [
        None,
        True,
        0,
        -1,
        "",
        "t",
        "inf",
        "1/0",
        "z1 <= t",
        [],
        {},
        [[]],
        [1],
        [[1, 2]],
        {"box": {}},
        1e308,
    ]
    if not value or not isinstance(value, list | dict) or draw.random() < 0.15:
        return draw.choice(junk)
    copy, key = value.copy(), draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = damaged(draw, value[key])
    if draw.random() < 0.05:
        del copy[key]
    return copy


def fuzz(load, seed, count):
    sources = [
        json.loads(json.dumps(documents.read_document(path), default=str)) for path in gallery().values()
    ]
    base = {"payoffs": [[[0, "t"]]], "coordinates": ["u", "v"], "parameters": {"t": 3, "s": "2t"}}
    draw, read = random.Random(seed), 0
    for _ in range(count):
        whole, part = damaged(draw, draw.choice(sources)), damaged(draw, draw.choice(TARGETS)[0])
        try:
            content = load(json.dumps(draw.choice([whole, base | {"target": part}])), ".json")
            read += bool(str(content) and json.dumps(content.to_json()))
            if isinstance(content, Problem):
                content.joint_target("t"), content.payoff_polynomials("t")
        except InputError:
            continue
    return read


def test_fuzzed_files_are_read_or_refused(load):
    assert 50 < fuzz(load, 0, 800) < 600


@corpus("classic/*.json", "tight/*.json", "curved/*.json", "nonconvex/makespan.json")
def test_convex_problems_are_read_as_convex(path):
    problem = exactgames.load(path)
    assert isinstance(problem.target, ConvexSet)
    first = json.loads(path.read_text(encoding="utf-8"))["payoffs"][0][0]
    assert problem.game.payoffs[0][0] == tuple(map(F, first if isinstance(first, list) else [first]))


@pytest.mark.parametrize("first", ["exactgames.replay.learners", "exactgames.strategies.regret"])
def test_public_names_are_functions_whatever_was_imported_first(first):
    script = (
        "import sys, exactgames as eg; eg.load('pennies'); assert 'exactgames.grading' not in sys.modules\n"
        f"import {first}\n"
        "names = eg.self_play, eg.grade_folder, eg.read_answer, eg.GradeSheet, eg.read_forecasts\n"
        "assert all(map(callable, names))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
