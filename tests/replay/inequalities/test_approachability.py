"""Each inequality holds for its strategy, fails for a wrong one, and is the same on arrays as singly."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from exactgames.exact.balls import Ball, exp, sqrt
from exactgames.exact.errors import InputError
from exactgames.model.game import Game
from exactgames.replay import Inequality, Rate, replay, standard_inequalities, worst_case
from exactgames.replay.inequalities import distance
from exactgames.sets.combinations import union
from exactgames.sets.shapes import ball, box, halfspaces, hull
from exactgames.strategies import Blackwell, make_strategy
from tests.replay.plain import MACHINES, ORIGIN, PENNIES, QUARTERS, games

THIRDS = box(upper=["1/3", "1/3"])
LOPSIDED = Game([[1, 1], [-1, -1]])
RIGHT = {
    "blackwell": ("blackwell", MACHINES, QUARTERS, {}),
    "restricted": ("blackwell", MACHINES, QUARTERS, {"restrict": "yes"}),
    "b-set": ("blackwell", Game([[0, 1], [3, 4]]), union(box(0, 2), box(2, 4), box(7, 8)), {}),
    "disc": ("blackwell", MACHINES, ball([0, 0], "9/25"), {}),
    "biased": ("biased", MACHINES, box(upper=[0, 0]), {"margin": "9/25"}),
    "in-law": ("in-law", MACHINES, QUARTERS, {}),
    "coarse": ("in-law", PENNIES, ORIGIN, {"resolution": 5}),
    "weighted": ("weighted", MACHINES, QUARTERS, {"weights": "1/n + n"}),
    "durations": ("durations", MACHINES, THIRDS, {"durations": "1, 1; 3/2, 3/2"}),
    "activation": ("activation", MACHINES, box(upper=["1/2", "1/2"]), {"active": "1, 1; 1, 0 1"}),
    "bounded-memory": ("bounded-memory", MACHINES, QUARTERS, {"memory": 3}),
    "restarts": ("restarts", MACHINES, QUARTERS, {"memory": 3}),
    "potential": ("potential", MACHINES, QUARTERS, {"potential": "u^2 + v^2", "level": "1/8"}),
    "strong": ("potential", PENNIES, ORIGIN, {"potential": "z1^2", "beta": 2}),
    "weak": (
        "potential",
        PENNIES,
        ORIGIN,
        {"potential": lambda z: (z[0] ** 4, [4 * z[0] ** 3]), "beta": "1/2", "kappa": 24},
    ),
    "cumulative": ("cumulative-potential", MACHINES, QUARTERS, {"potential": "(u - v)^2"}),
    "soft-max": ("soft-max", MACHINES, box([0, None], ["1/4", "1/4"]), {}),
    "information": ("information", MACHINES, QUARTERS, {}),
    "minimax": ("minimax", Game([[3, 0, 1], [0, 2, 1], [1, 1, 0]]), None, {}),
}


def built(case):
    name, game, target, options = case
    return make_strategy(name, game, target, **options)


@pytest.mark.parametrize("case", RIGHT)
def test_the_proofs_hold(case):
    strategy = built(RIGHT[case])
    results = [replay(strategy, nature, 40) for nature in ("random", "greedy")]
    results += [worst_case(strategy, 4, eta="1/4", since=2, free_moves=free) for free in ("uniform", "worst")]
    for result in results:
        assert {tally.status for tally in result.tallies.values()} == {"holds"}
    assert {verdict.status for result in results[2:] for verdict in result.bounds.values()} <= {
        "holds",
        "vacuous",
    }


def sabotaged(strategy, **changes):
    """The strategy with other constants, or playing its first row for ever; in its guide too."""
    for part in (strategy, getattr(strategy, "guide", strategy)):
        vars(part).update(changes)
    return strategy


def first_row(state):
    return (1, 0)


TINY = Fraction(1, 1000)
BLACKWELL = "separation one-step recursion cosh-step"
WRONG = [
    (
        ("constant", Game([[1, 3], [-1, -3]]), ORIGIN, {"mix": "row 1"}),
        {},
        "supermartingale-W supermartingale-Z",
    ),
    (
        ("blackwell", LOPSIDED, ORIGIN, {}),
        {"weights": first_row},
        BLACKWELL + " mean-square variance doob-tail cosh-tail",
    ),
    (
        ("blackwell", PENNIES, ORIGIN, {"kappa": 1 - Fraction(1, 10**30)}),
        {},
        "one-step cosh-step mean-square",
    ),
    (("blackwell", MACHINES, ball([0, 0], "1/3"), {"kappa": TINY}), {}, "separation one-step mean-square"),
    (
        ("biased", LOPSIDED, ORIGIN, {"margin": "1/10"}),
        {"weights": first_row},
        "separation one-step mean-distance",
    ),
    (RIGHT["weighted"], {"kappa": TINY}, "one-step mean-square"),
    (RIGHT["in-law"], {"kappa": TINY, "squared_norm": TINY}, "one-step every-path mean-square"),
    (RIGHT["coarse"], {"error": lambda state: 0}, "separation"),
    (RIGHT["in-law"], {"squared_distance": lambda state: state[0]}, "every-path"),
    (("restarts", LOPSIDED, ORIGIN, {"memory": 4}), {"weights": first_row}, BLACKWELL + " mean-square"),
    (("bounded-memory", LOPSIDED, ORIGIN, {"memory": 2}), {"weights": first_row}, "separation"),
    (RIGHT["durations"], {"stretch": TINY}, "transfer mean-square"),
    (RIGHT["activation"], {"stretch": TINY}, "transfer mean-square"),
    (RIGHT["information"], {"stretch": TINY}, "transfer mean-square"),
    (
        ("minimax", Game([[1, 0], [0, 1]]), None, {"level": 1}),
        {},
        "separation recursion one-step every-path mean-square",
    ),
    (
        ("potential", LOPSIDED, ORIGIN, {"potential": "z1^2", "kappa": 1}),
        {"weights": first_row},
        "descent potential-step potential-rate",
    ),
    (RIGHT["strong"], {"kappa": TINY}, "taylor potential-step"),
    (RIGHT["cumulative"], {"weights": first_row}, "descent potential-step potential-rate"),
    (
        ("soft-max", LOPSIDED, ORIGIN, {}),
        {"weights": first_row, "size": Fraction(1, 4)},
        "descent potential-step mean-distance soft-max-tail",
    ),
]


@pytest.mark.parametrize(
    ("case", "changes", "names"), WRONG, ids=[f"{case[0]}-{k}" for k, (case, _, _) in enumerate(WRONG)]
)
def test_a_wrong_strategy_or_constant_is_caught(case, changes, names):
    strategy = sabotaged(built(case), **changes)
    result = worst_case(strategy, 8 if case[1] is LOPSIDED else 5, eta="1/2" if case[0] == "soft-max" else 1)
    violated = {
        name for name, found in (result.tallies | result.bounds).items() if found.status == "violated"
    }
    assert violated >= set(names.split())


def test_a_wrong_distance_breaks_the_triangle():
    strategy = built(RIGHT["in-law"])
    strategy.squared_distance = lambda state: 4
    assert [check.name for check in replay(strategy, "random", 5).violations] == ["triangle"]


def test_every_standard_inequality_has_a_failing_case():
    claimed = {claim.name for case in RIGHT.values() for claim in standard_inequalities(built(case))}
    caught = {name for _, _, names in WRONG for name in names.split()}
    assert claimed - caught == {"triangle", "convex-tail"}  # each has a test of its own


@pytest.mark.parametrize(
    ("game", "target"),
    [
        (MACHINES, box(upper=["1/5", "1/5"])),
        (Game([[1]]), box(100, 101)),
        (Game([[0, 1]]), union(box(0, 0), box(1, 1))),
        (MACHINES, ball([0, 0], "1/3")),
    ],
)
def test_separation_is_what_fails_without_a_b_set(game, target):
    assert replay(Blackwell(game, target), "random", 5000).violations[0].name == "separation"


def exactly(check):
    return None if isinstance(check.left + check.right, Ball) or check.name == "cosh-step" else check.slack


@settings(max_examples=30)
@given(games(), st.integers(0, 3), st.sampled_from(["blackwell", "weighted", "in-law", "potential"]))
def test_arrays_agree_with_single_stages(scaled, shape, name):
    game, scale = scaled
    triangle = hull([[0, 0], [2 * scale, scale], [-scale, 3 * scale]])
    target = [
        box([-scale, None], [scale, 0]),
        triangle,
        halfspaces([[1, 1], [-1, -1]], [0, 0]),
        union(triangle, box(upper=[-scale] * 2)),
    ]
    strategy = make_strategy(
        name, game, target[shape], **({"potential": "z1^2 z2 + z2"} if name == "potential" else {})
    )
    together = [claim for claim in standard_inequalities(strategy) if isinstance(claim, Inequality)]
    singly = [replace(claim, vectorized=False, screen=None) for claim in together]

    def summary(result):
        return [
            (
                t.status,
                t.checks,
                t.violation and t.violation.n,
                t.tightest and exactly(t.tightest),
            )
            for t in result.tallies.values()
        ]

    assert summary(worst_case(strategy, 3, inequalities=together)) == summary(
        worst_case(strategy, 3, inequalities=singly)
    )
    first, second = (
        replay(strategy, "random", 12, inequalities=claims, keep=True) for claims in (together, singly)
    )
    assert summary(first) == summary(second)
    for one, other in zip(first.records, second.records, strict=True):
        for name, check in one.checks.items():
            assert exactly(check) == exactly(other.checks[name])
            if name == "cosh-step":
                assert float(check.slack) == pytest.approx(float(other.checks[name].slack), abs=1e-6)


@pytest.mark.parametrize("share", [Fraction(1, 3), Fraction(1, 10**15), Fraction(1, 10**40)])
def test_short_and_long_weights(share):
    strategy = make_strategy("constant", MACHINES, box([0, 0], [0, 0]), mix=[share, 1 - share])
    check = worst_case(strategy, 2).tallies["separation"].tightest
    assert (check.left, check.column) == (1 - share, 1)


def test_the_cosh_step_is_proved_an_equality_in_pennies():
    tally = replay(Blackwell(PENNIES, ORIGIN), "random", 30).tallies["cosh-step"]
    assert tally.status == "holds" and tally.tightest.slack == 0


def test_the_cosh_step_beyond_the_range_of_floats():
    steep = [distance.cosh_step(Fraction(kappa), rate=10**6) for kappa in (2, "1/2")]
    assert [
        bool(replay(Blackwell(PENNIES, ORIGIN), "random", 9, inequalities=[each]).violations)
        for each in steep
    ] == [False, True]


@pytest.mark.parametrize(
    ("sides", "status"),
    [
        (lambda at: (1, exp(Fraction(1, 10**300))), "holds"),
        (lambda at: (1, exp(Fraction(-1, 10**300))), "violated"),
        (lambda at: (sqrt(2) * sqrt(2), 2), "undecided"),
        (lambda at: None, "vacuous"),
    ],
)
def test_irrational_sides(sides, status):
    mine = Inequality("mine", sides, over="state")
    assert (
        replay(Blackwell(PENNIES, ORIGIN), "random", 2, inequalities=[mine]).tallies["mine"].status == status
    )


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("(n+1)^2 next_d2 = n^2 d^2 + kappa", "holds"),
        ("next_d2 ≤ d2 + 1/(n+2)^2", "violated"),
        ("separation = 0", "holds"),
        ("d >= |z1|", "holds"),
        ("max(z1, -z1) <= min(1, 9/sqrt(n))", "holds"),
        ("d <= 1/sqrt(2n)", "violated"),
        ("d2 <= 9/(n - 1)", "holds"),
        ("log(n + 1) <= exp(d) * n", "holds"),
        ("d2 <= 1/(n - n)", "vacuous"),
    ],
)
def test_formulas(text, status):
    assert (
        replay(Blackwell(PENNIES, ORIGIN), "random", 20, inequalities=[text]).tallies[text].status == status
    )


def test_formulas_on_expectations():
    bounds = worst_case(
        Blackwell(PENNIES, ORIGIN), 3, inequalities=["mean_d <= 1/2", "mean_d2 <= M2/(n + 1)"]
    ).bounds
    assert [(verdict.value, verdict.status) for verdict in bounds.values()] == [
        (Fraction(1, 2), "holds"),
        (Fraction(1, 3), "violated"),
    ]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("__import__('os').getcwd() <= 1", "column"),
        ("dd2 <= 1", "did you mean 'd2'"),
        ("d2 + 1", "comparison"),
        ("0 <= d2 <= 1", "one comparison"),
        ("log(d2 - 1) <= 1", "at n = 1: log is not defined"),
        ("mean_d2 <= d2", "cannot use d2"),
        (Inequality("mine", lambda at, b: (0.1, 1)), "float"),
        (Inequality("mine", lambda at, b: True), "both sides"),
        (Inequality("separation", lambda at, b: (0, 1)), "two inequalities are named"),
        (Rate("mean-square", lambda n: 1), "two inequalities are named"),
    ],
)
def test_bad_inequalities(claim, message):
    with pytest.raises(InputError, match=message):
        replay(Blackwell(PENNIES, ORIGIN), "random", 3, also=[claim])
