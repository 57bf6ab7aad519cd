"""Each rule for convex targets accepts a sound proof, and rejects it once it is broken."""

import copy
import json
from pathlib import Path

import pytest

from exactgames.checker import check

STORED = sorted((Path(__file__).parent / "stored").glob("*.json"))


def strings(value):
    return [strings(entry) for entry in value] if isinstance(value, list) else str(value)


def certificate(payoffs, target, proof):
    problem = {
        "payoffs": strings(payoffs),
        "player": 1,
        "coordinates": ["u", "v"][: len(payoffs[0][0])],
        "target": {"convex": target},
    }
    claim = "approachable" if "steps" in proof else "excludable"
    return {
        "format": "exactgames-certificate",
        "version": 1,
        "kind": "convex",
        "claim": claim,
        "problem": problem,
        "proof": proof,
    }


def facets(*forms, **more):
    return {"inequalities": strings(list(forms)), **more}


def linear(*response, **more):
    return {
        "rule": "linear",
        "response": strings(list(response)),
        **{key: strings(value) for key, value in more.items()},
    }


def cover(over, *steps):
    return {"over": over, "steps": list(steps)}


def constant(action):
    return [[["1", []]] if a == action else [] for a in range(2)]


MACHINES = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]
QUARTER = facets([-4, 0, 1], [0, -4, 1])
DISC = facets(
    cones=[
        {
            "left": ["0", "0", "1"],
            "right": ["0", "0", "1"],
            "weights": ["9", "9"],
            "terms": strings([[1, 0, 0], [0, 1, 0]]),
        }
    ]
)
HALVE = {"rule": "cut", "at": ["1", "1"]}
SQUARE = {"weight": [["1", []]], "square": [["1", [0]], ["-1", [1]]]}
EIGENVALUES = facets(matrices=[strings([[[-2, 0, 1], [0, 0, 0]], [[0, 0, 0], [0, -2, 1]]])])
LIFTED = facets([-1, 0, 1, 0], [0, -1, 1, 0], [0, 0, -2, 1], auxiliary=1)

SOUND = {
    "cut": certificate(
        MACHINES, QUARTER, cover("mixes", HALVE, linear([1, 1], [1, 0]), linear([0, 1], [1, 1]))
    ),
    "normals": certificate(
        MACHINES, QUARTER, cover("normals", HALVE, linear([1, 1], [1, 0]), linear([0, 1], [1, 1]))
    ),
    "squares": certificate(
        MACHINES,
        QUARTER,
        cover(
            "mixes",
            {
                "rule": "polynomial",
                "response": [[["1", [1]]], [["1", [0]]]],
                "terms": [{"condition": k, **SQUARE} for k in (2, 3)],
            },
        ),
    ),
    "largest": certificate(
        [[[1], [-1]], [[-1], [1]]],
        facets([1, 0]),
        cover(
            "mixes",
            {"rule": "largest", "forms": [["1", "0"], ["0", "1"]]},
            *(
                {
                    "rule": "polynomial",
                    "response": constant(a),
                    "terms": [{"condition": 2, "weight": [["1", []]], "forms": [1 - a]}],
                }
                for a in (0, 1)
            ),
        ),
    ),
    "cone": certificate(
        MACHINES,
        DISC | {"cones": [DISC["cones"][0] | {"weights": ["4", "4"]}]},
        cover("mixes", linear([1, 1], [1, 1])),
    ),
    "quadratic": certificate(
        MACHINES,
        DISC | {"cones": [DISC["cones"][0] | {"weights": ["4", "4"]}]},
        cover("mixes", {"rule": "polynomial", "response": [[["1", []]]] * 2}),
    ),
    "matrix": certificate(
        MACHINES, EIGENVALUES, cover("mixes", {"rule": "polynomial", "response": [[["1", []]]] * 2})
    ),
    "auxiliary": certificate(
        MACHINES, LIFTED, cover("mixes", linear([1, 1], [1, 1], auxiliary=[[2], [2], [2]]))
    ),
    "points": certificate(
        MACHINES, LIFTED, cover("normals", linear([1, 1], [1, 1], points=[["1/2"], ["1/2"]]))
    ),
    "directions": certificate(
        [[[1], [-1]], [[-1], [1]]],
        facets([1, 0], [-1, 0]),
        cover("directions", linear([1, 1], [1, 1], points=[[0], [0]])),
    ),
    "exclusion": certificate(
        MACHINES, facets([-5, 0, 1], [0, -5, 1]), {"nature": ["1/2", "1/2"], "multipliers": ["1", "1"]}
    ),
    "dual cone": certificate(
        MACHINES, DISC, {"nature": ["1/2", "1/2"], "multipliers": ["1/2", "1/2", "-21/10", "-21/10"]}
    ),
    "dual lift": certificate(
        MACHINES,
        facets([-1, 0, 1, 0], [0, -1, 1, 0], [0, 0, -5, 1], auxiliary=1),
        {"nature": ["1/2", "1/2"], "multipliers": ["5", "5", "2"]},
    ),
    "dual matrix": certificate(
        [[[1, 1]]], EIGENVALUES, {"nature": ["1"], "multipliers": ["1", "0", "0", "1"]}
    ),
}


def changed(name, path, value):
    whole = place = copy.deepcopy(json.loads(json.dumps(SOUND[name])))
    *inner, last = (int(key) if key.lstrip("-").isdigit() else key for key in path.split("."))
    for key in inner:
        place = place[key]
    place[last] = value
    return whole


@pytest.mark.parametrize("name", SOUND)
def test_sound_proofs_are_accepted(name):
    assert check(SOUND[name]).valid, check(SOUND[name]).statement


@pytest.mark.parametrize("path", STORED, ids=[path.stem for path in STORED])
def test_stored_certificates_of_version_1_stay_valid(path):
    assert check(json.loads(path.read_text())).valid


@pytest.mark.parametrize(
    ("name", "path", "value", "complaint"),
    [
        ("cut", "version", 2, "version"),
        ("cut", "claim", "excludable", "missing"),
        ("cut", "problem.player", 3, "player"),
        ("cut", "problem.payoffs.0.0.0", "2", "step"),
        ("cut", "problem.payoffs.0.0.0", 1.0, "format"),
        ("cut", "problem.payoffs.0.0.0", "1/0", "zero"),
        ("cut", "problem.payoffs.1", [["0", "0"]], "entries"),
        ("cut", "problem.target.convex.equations", [], "does not know"),
        ("cut", "proof.steps", [], "not covered"),
        ("cut", "proof.steps", SOUND["cut"]["proof"]["steps"][:2], "not covered"),
        ("cut", "proof.steps", [*SOUND["cut"]["proof"]["steps"], HALVE], "no cell"),
        ("cut", "proof.steps.0.at", ["0", "0"], "not all zero"),
        ("cut", "proof.steps.0.at", ["2", "-1"], "non-negative"),
        ("cut", "proof.steps.1", linear([0, 0], [0, 0]), "zero"),
        ("cut", "proof.steps.1", linear([1, 1], [1, -1]), "negative"),
        ("cut", "proof.steps.1", linear([1, 1], [9, 0]), "between vertices 0 and 1"),
        ("cut", "proof.steps.1.rule", "trust", "unknown rule"),
        ("normals", "proof.steps.2", linear([1, 0], [1, 1]), "step 3"),
        ("normals", "proof.over", "nothing", "over"),
        ("normals", "problem.target.convex", facets(), "need a facet"),
        ("normals", "problem.target.convex.matrices", [[[["0", "0", "-1"]]]], "has no variable"),
        ("normals", "problem.target.convex", DISC, "inequalities only"),
        ("squares", "proof.steps.0.terms", [], "condition 2"),
        ("squares", "proof.steps.0.response", [[], [["1", [0]], ["-1", [0]]]], "zero"),
        ("squares", "proof.steps.0.response.0", [["-1", [1]]], "condition 0"),
        ("squares", "proof.steps.0.terms.0.weight", [["-1", []]], "negative weight"),
        ("squares", "proof.steps.0.terms.0.condition", -1, "out of range"),
        ("squares", "proof.steps.0.response.0", [["1", [0] * 10**6]], "degree"),
        ("largest", "proof.steps.0.forms", [], "at least one"),
        ("largest", "proof.steps.0.forms", [["0", "1"], ["1", "0"]], "condition 2"),
        ("largest", "proof.steps.0.forms", [["0", "0"], ["0", "0"]], "condition 2"),
        ("cone", "problem.target.convex.cones.0.weights", ["5", "4"], "fails"),
        ("cone", "problem.target.convex.cones.0.weights", ["-1", "4"], "positive"),
        (
            "cone",
            "problem.target.convex.cones.0",
            DISC["cones"][0] | {"left": ["0", "0", "-9"], "right": ["0", "0", "-9"]},
            "fails",
        ),
        ("quadratic", "problem.target.convex.cones.0.weights", ["5", "4"], "condition 4"),
        (
            "quadratic",
            "problem.target.convex.cones.0",
            DISC["cones"][0] | {"left": ["0", "0", "-9"], "right": ["0", "0", "-9"]},
            "condition 2",
        ),
        ("matrix", "problem.target.convex.matrices.0.0.0", ["-3", "0", "1"], "semidefinite"),
        ("matrix", "problem.target.convex.matrices.0.0.1", ["0", "0", "1"], "symmetric"),
        (
            "matrix",
            "problem.target.convex.matrices.0",
            strings([[[0, 0, 0], [0, 0, 1]], [[0, 0, 1], [0, 0, 0]]]),
            "semidefinite",
        ),
        ("auxiliary", "proof.steps.0.auxiliary.0", ["3"], "fails"),
        ("points", "proof.steps.0.points.0", ["1"], "outside"),
        ("points", "proof.steps.0.points.0", ["0"], "fails"),
        ("points", "proof.steps.0", {"rule": "polynomial", "response": constant(0)}, "cannot choose"),
        ("directions", "proof.steps.0.points.0", ["1"], "outside"),
        ("directions", "proof.steps.0.response.0", ["1", "0"], "fails"),
        ("exclusion", "proof.multipliers", ["0", "0"], "not separated"),
        ("exclusion", "proof.multipliers", ["-1", "-1"], "dual cone"),
        ("exclusion", "proof.nature", ["1", "1"], "sum to 1"),
        ("exclusion", "proof.nature", ["2", "-1"], "non-negative"),
        ("exclusion", "problem.target.convex", QUARTER, "not separated"),
        ("dual cone", "proof.multipliers.2", "-3", "dual cone"),
        ("dual cone", "proof.multipliers", ["-1", "-1", "0", "0"], "dual cone"),
        ("dual lift", "proof.multipliers.2", "0", "cancel"),
        ("dual matrix", "proof.multipliers", ["1", "2", "2", "1"], "dual cone"),
        ("dual matrix", "proof.multipliers", ["1", "0", "9", "1"], "dual cone"),
    ],
)
def test_broken_proofs_are_rejected(name, path, value, complaint):
    verification = check(changed(name, path, value))
    assert not verification.valid
    assert complaint in verification.statement


def test_a_cover_of_half_the_mixes_is_rejected():
    half = certificate([[[0], [1]]], facets([-2, 1]), cover("mixes", HALVE, linear([1], [1])))
    assert not check(half).valid
    half["proof"]["steps"].append(linear([1], [1]))
    assert "step 2" in check(half).statement


def test_labels_cannot_rewrite_the_statement():
    statement = check(changed("cut", "problem.coordinates", ["u <= 0} and {\x1b[2J u", "v"])).statement
    assert "{4 z1 <= 1, 4 z2 <= 1}" in statement
