"""No damaged certificate proves a false statement, and none raises an exception."""

import json
from fractions import Fraction
from random import Random

import pytest

from exactgames import Game, Polyhedron, decide
from exactgames.checker import check
from tests.approach.convex import families
from tests.bench.peers import by_z3, violations
from tests.checker.test_rules import SOUND

REPLACEMENTS = [
    "0",
    "1",
    "-1",
    "2",
    "1/2",
    "-3",
    "7",
    0,
    1,
    2,
    -1,
    None,
    True,
    [],
    {},
    "",
    "x",
    1.5,
    [["1", []]],
]


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


def damaged(certificate, random):
    copy = json.loads(json.dumps(certificate))
    for _ in range(random.randint(1, 3)):
        parent, key = random.choice(list(places(copy)))
        if random.random() < 0.1:
            del parent[key]
        else:
            parent[key] = random.choice(REPLACEMENTS[:7] if random.random() < 0.8 else REPLACEMENTS)
    return copy


def truth(problem):
    game = Game(problem["payoffs"]).for_player(problem["player"])
    forms = tuple(
        tuple(int(Fraction(entry)) for entry in form) for form in problem["target"]["convex"]["inequalities"]
    )
    return "approachable" if by_z3(violations(game, Polyhedron(game.dimension, forms))) else "excludable"


@pytest.mark.parametrize(
    "problem",
    [
        families.loads([1, 2]),
        families.loads([1, 2], Fraction(1, 50)),
        families.calibration(families.even_grid(2), Fraction(1, 4)),
        families.regret([[1, 0], [0, 2]], families.external_swaps(2)),
        families.tracking(Random(0), 1),
    ],
)
def test_whatever_is_still_accepted_is_true(problem):
    certificate, random, accepted = decide(*problem).certificate, Random(0), 0
    for _ in range(600):
        if check(copy := damaged(certificate, random)).valid:
            accepted += 1
            assert truth(copy["problem"]) == copy["claim"]
    assert 0 < accepted < 300


@pytest.mark.parametrize("name", SOUND)
def test_damage_to_any_rule_gets_an_answer(name):
    random = Random(name)
    assert sum(check(damaged(SOUND[name], random)).valid for _ in range(300)) < 150


@pytest.mark.parametrize("nonsense", [None, 3, "", [], {}, {"format": []}])
def test_nonsense_is_not_valid(nonsense):
    assert not check(nonsense).valid
