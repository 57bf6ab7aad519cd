import json
from fractions import Fraction as F
from random import Random

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
import sympy
from flint import fmpq, fmpq_mat
from hypothesis import given, strategies as st

from exactgames import checker
from exactgames.chains import balance
from exactgames.chains.elimination import elimination_order
from exactgames.chains.measures import invariant_measures
from exactgames.chains.trees import spanning_trees
from exactgames.chains.weights import invariant_weights
from exactgames.exact.errors import InputError
from exactgames.formats.chains import read_chain
from exactgames.limits.deadline import NEVER, OutOfTime
from exactgames.model.chain import Chain
from tests.chains import families
from tests.corpus import corpus


def squares(largest, entries):
    def of_size(n):
        return st.lists(st.lists(entries, min_size=n, max_size=n), min_size=n, max_size=n)

    return st.integers(1, largest).flatmap(of_size)


RATES = st.sampled_from([0, 0, 0, 0, 1, 2, F(1, 3), F(5, 7)])


def by_plain_solve(rows):
    size = len(rows)
    matrix = fmpq_mat(size, size)
    for i, row in enumerate(rows):
        for j, rate in row.items():
            matrix[j, i] += fmpq(rate.numerator, rate.denominator)
            matrix[i, i] -= fmpq(rate.numerator, rate.denominator)
    for i in range(size):
        matrix[0, i] = 1
    solution = matrix.solve(fmpq_mat(size, 1, [1] + [0] * (size - 1)))
    return tuple(F(int(x.p), int(x.q)) for x in solution.entries())


@corpus("chains/*.json")
def test_corpus(path):
    expected = [list(map(F, measure)) for measure in json.loads(path.read_text())["expect"]["measures"]]
    assert invariant_measures(read_chain(path)) == expected


@pytest.mark.parametrize("matrix", [[[1, 0], [0, 1]], [[0, 0], [0, 0]]])
def test_a_reducible_chain_has_every_point_mass(matrix):
    assert invariant_measures(matrix) == [(1, 0), (0, 1)]


def test_nearly_decomposable():
    assert invariant_measures([["1 - 1e-30", 1e-30], [2e-30, "1 - 2e-30"]]) == [(F(2, 3), F(1, 3))]


def test_numbers_past_pythons_digit_limit():
    n = 10**5000
    result = invariant_measures([[1 - F(1, n), F(1, n)], [1, 0]])
    assert result == [(F(n, n + 1), F(1, n + 1))]
    assert checker.check(json.loads(json.dumps(result.certificate)))
    assert result.to_json()["measures"][0][1] == "1/1" + "0" * 4999 + "1"
    assert "0" * 4999 in repr(result)


def test_the_result_is_a_sequence_with_its_structure():
    result = invariant_measures(
        [[0, 0, 0, 1], [1, 0, 1, 0], [0, 0, 5, 0], [1, 0, 0, 0]], ["a", "b", "c", "d"]
    )
    half = F(1, 2)
    assert result == ((half, 0, 0, half), (0, 0, 1, 0)) == result.measures == tuple(result) == result[:]
    assert result != [(0, 0, 1, 0)] and len(result) == 2 and result[-1] == (0, 0, 1, 0)
    assert {type(mass) for measure in result for mass in measure} == {F}
    assert (result.classes, result.transient, result.periods) == (((0, 3), (2,)), (1,), (2, 1))
    assert "Transient: b" in repr(result)


def test_a_generator_is_aperiodic_and_its_diagonal_plays_no_part():
    result = invariant_measures([[-1, 1], [3, -3]])
    assert result == invariant_measures([[7, 1], [3, 0]]) == [(F(3, 4), F(1, 4))]
    assert result.periods == (1,)


@given(squares(5, RATES))
def test_the_tree_formula_agrees(matrix):
    assert invariant_measures(matrix) == spanning_trees(matrix).measures


def test_the_complete_graph_has_cayleys_number_of_trees():
    assert spanning_trees([[1] * 5] * 5).weights == (5**3,) * 5
    with pytest.raises(InputError, match="small chains"):
        spanning_trees([[1] * 7] * 7)


@pytest.mark.parametrize("seed", range(60))
def test_classes_and_periods_agree_with_networkx(seed):
    graph = nx.gnm_random_graph(9, 8 + seed % 8, seed=seed, directed=True)
    result = invariant_measures(graph)
    assert list(result.classes) == sorted(tuple(sorted(c)) for c in nx.attracting_components(graph))
    for states, period in zip(result.classes, result.periods):
        assert period == np.gcd.reduce([len(c) for c in nx.simple_cycles(graph.subgraph(states))] or [1])


@given(squares(7, st.sampled_from([-3, 0, 0, 0, 1, 4, 10**30])))
def test_the_quick_weights_are_those_of_the_class_that_ends_first(matrix):
    result = invariant_measures([[max(entry, 0) for entry in row] for row in matrix])
    weights = invariant_weights(matrix)
    first = min(range(len(result)), key=lambda c: result.classes[c][-1])
    assert tuple(F(weight, sum(weights)) for weight in weights) == result[first]
    assert np.gcd.reduce(np.array(weights, dtype=object)) == 1


@pytest.mark.parametrize(
    "family",
    [
        lambda random: families.dense(30, random),
        lambda random: families.band(150, random),
        lambda random: families.queue(150, random),
        lambda random: families.band(150, random, steps=(-1, 1, 2)),
        lambda random: families.grid(11, 12, random),
        lambda random: families.grid(10, 11, random, largest=10**12),
        lambda random: families.scattered(160, random),
        lambda random: families.scattered(120, random, links=12),
    ],
)
def test_larger_chains_agree_with_a_plain_solve(family):
    rows = family(Random(5))
    [measure] = invariant_measures(rows)
    assert measure == by_plain_solve(rows)


@pytest.mark.parametrize("seed", range(40))
def test_lifting_survives_pivots_that_its_prime_divides(seed):
    random = Random(seed)
    size, choices = random.randint(2, 14), [1, 2, 10**30, balance.FIRST_PRIME, balance.FIRST_PRIME - 1]
    rates = [
        {j: random.choice(choices) for j in {(i + 1) % size, random.randrange(size)} - {i}}
        for i in range(size)
    ]
    flows = balance.lifted_flows(rates, elimination_order(rates, NEVER)[: seed % size], NEVER)
    assert tuple(F(int(y), int(sum(flows))) for y in flows) == by_plain_solve(rates)


def test_a_large_sparse_chain_stays_sparse():
    size = 20_000  # a dense matrix would have 400 million entries
    cycle = scipy.sparse.coo_array(([1] * size, (range(size), [*range(1, size), 0])))
    result = invariant_measures(cycle)
    assert set(result[0]) == {F(1, size)} and result.periods == (size,)


TENTHS = [[0.9, 0.1], [0.3, 0.7]]


@pytest.mark.parametrize(
    "matrix",
    [
        TENTHS,
        np.array(TENTHS),
        np.array(TENTHS, dtype=np.float32),
        np.array([[0, 2**61], [3 * 2**61, 0]]),
        np.array([["9/10", "1/10"], ["3/10", "7/10"]]),
        [[0, F(np.int64(2**61), np.int64(3))], [F(np.int64(2**61)), F(np.int64(1), np.int64(2**62 - 1))]],
        scipy.sparse.csr_array(TENTHS),
        scipy.sparse.csr_matrix(TENTHS).todense(),
        scipy.sparse.coo_array(([0.1, 0.1, 0.2], ([0, 1, 1], [1, 0, 0]))),
        sympy.Matrix(TENTHS),
        sympy.SparseMatrix([[0, sympy.Rational(1, 3)], [1, 0]]),
        [{1: 1}, {0: 3}],
        {"a": {"b": "1/10"}, "b": {"a": 0.3}},
        nx.MultiDiGraph([("a", "b"), ("b", "a"), ("b", "a"), ("b", "a")]),
        Chain(TENTHS),
    ],
)
def test_every_container(matrix):
    assert invariant_measures(matrix) == [(F(3, 4), F(1, 4))]


def test_a_data_frames_columns_are_matched_by_label():
    frame = pytest.importorskip("pandas").DataFrame([[0.1, 0.9], [0.7, 0.3]], ["a", "b"], ["b", "a"])
    assert invariant_measures(frame) == [(F(3, 4), F(1, 4))]


def test_a_graph_keeps_its_labels():
    graph = nx.DiGraph([("up", "down", {"weight": 0.1}), ("down", "up", {"weight": F(3, 10)})])
    result = invariant_measures(graph, ["down", "up"])
    assert (result.states, result[0]) == (("down", "up"), (F(1, 4), F(3, 4)))
    assert invariant_measures(nx.path_graph(3)) == [(F(1, 3),) * 3]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, -1], [0, 1]], r"matrix\[0\]\[1\].* is -1"),
        ([[1, 0], [1]], r"matrix\[1\]: has 1 entries.*square"),
        (np.ones((2, 3)), "square"),
        (np.array([[0, np.nan], [1, 0]]), r"matrix\[0\]\[1\].*finite"),
        ([[0, 1 / 3], [1, 0]], r"matrix\[0\]\[1\].*1/3"),
        ([[0, None], [1, 0]], r"matrix\[0\]\[1\]"),
        ([[0, "n/a"], [1, 0]], "not a number"),
        ([[0, "sqrt(2)"], [1, 0]], "not a rational"),
        ([[0, "sqrt(p)"], [1, 0]], r"matrix\[0\]\[1\].*no exact value"),
        ([[0, sympy.sin(sympy.Symbol("p"))], [1, 0]], "no quotient"),
        ([[0, "1/(p - p)"], [1, 0]], "division by zero"),
        ([[0, "-1"], ["p", 0]], "only the diagonal"),
        ([[0, 1, 1], [1, 0, 0], ["p", "-p", 0]], "cannot all be positive"),
        ([[f"p{i}_{j}" for j in range(8)] for i in range(8)], "limits"),
        ([], "0 states"),
        ("abc", "list of rows"),
        ([{2: 1}, {}], "from 0 to 1"),
        ({"sun": {"rian": 1}, "rain": {}}, "did you mean 'rain'"),
        (nx.DiGraph([(0, 1, {"weight": 2}), (1, 0)]), "no weight"),
    ],
)
def test_refusals(matrix, message):
    with pytest.raises(InputError, match=message):
        invariant_measures(matrix)


def test_limits_on_time_and_room(monkeypatch):
    with pytest.raises(OutOfTime):
        invariant_measures(families.grid(12, 12, Random(0)), time_limit=0)
    with pytest.raises(OutOfTime):  # long work must not be one call that nothing interrupts
        invariant_measures(families.dense(40, Random(0), largest=10**2500), time_limit=0.2)
    monkeypatch.setattr(balance, "MAX_ANSWER_BITS", 10_000)
    for rows in (families.queue(200, Random(0)), families.grid(12, 12, Random(0))):
        with pytest.raises(InputError, match="limit"):
            invariant_measures(rows)


def test_symbols_are_the_users_own():
    p, q = sympy.symbols("p q", positive=True)
    result = invariant_measures(sympy.Matrix([[1 - p, p], [0.1 * q, 1 - 0.1 * q]]))
    assert result == [(q / (10 * p + q), 10 * p / (10 * p + q))]
    assert list(map(str, result.conditions)) == ["p > 0", "q > 0"]
    assert result.at(p=0, q=0) == [(1, 0), (0, 1)]
    given_values = invariant_measures([[0, 0.1 * p], ["q", 0]], parameters={"p": "1/3", "q": 1})
    assert given_values == [(F(30, 31), F(1, 31))]


@pytest.mark.parametrize("seed", range(15))
def test_symbolic_measures_hold_where_their_conditions_do(seed):
    random = Random(seed)
    entries = ["0"] * 6 + ["p", "1 - p", "q/(1 + p)", "1/2", "p q^2", "1/(q - 2)^2"]
    matrix = [[random.choice(entries) for _ in range(4)] for _ in range(4)]
    matrix[0][0] = "p + q"
    result, values = (
        invariant_measures(matrix),
        {"p": F(random.randint(1, 8), 9), "q": F(random.randint(1, 9), 5)},
    )
    assert all(condition.subs(values) for condition in result.conditions)
    expected = list(invariant_measures(matrix, parameters=values))
    for measures in (result, spanning_trees(matrix).measures):
        assert [tuple(mass.subs(values) for mass in measure) for measure in measures] == expected
