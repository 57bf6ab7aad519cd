"""Every public function that takes a table, crossed with every container."""

import inspect
import warnings
from fractions import Fraction as F

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sparse
import sympy

import exactgames as eg
from exactgames import InputError
from exactgames.tables.arguments import to_matrix, to_vector

# Not symmetric, so a transposition shows; 0.1 is no float of any width, so a detour through another shows.
TABLE = [[0.1, 3.0], [2.0, 0.5]]
EXACT = [[F(1, 10), 3], [2, F(1, 2)]]


def as_np_matrix(rows):
    with warnings.catch_warnings(action="ignore"):
        return np.matrix(rows)


CONTAINERS = {
    "tuples": lambda rows: tuple(map(tuple, rows)),
    "text": lambda rows: [list(map(str, row)) for row in rows],
    "rows of arrays": lambda rows: [np.array(row, np.float32) for row in rows],
    "rows of series": lambda rows: [pd.Series(rows[0], ["a", "b"]), pd.Series(rows[1], ["a", "b"])[::-1]],
    **{t: lambda rows, t=t: np.array(rows, t) for t in ("float16", "float32", "float64", "object", "str")},
    "longdouble": lambda rows: np.array(rows, str).astype(np.longdouble),
    "masked": lambda rows: np.ma.masked_less(rows, 0),
    "structured": lambda rows: np.array(list(map(tuple, rows)), [("a", "f4"), ("b", "f8")]),
    "np.matrix": as_np_matrix,
    "frame": pd.DataFrame,
    "labelled frame": lambda rows: pd.DataFrame(rows, ["a", "b"], ["a", "b"]),
    "mixed frame": lambda rows: pd.DataFrame(rows).astype({0: "float32", 1: "Float64"}),
    "frame with a column of labels": lambda rows: pd.DataFrame(rows, ["a", "b"], ["a", "b"]).reset_index(),
    **{
        f"{form}_{kind}": getattr(sparse, f"{form}_{kind}")
        for form in ("bsr", "coo", "csc", "csr", "dia", "dok", "lil")
        for kind in ("array", "matrix")
    },
    "sympy": sympy.Matrix,
    "sparse sympy": sympy.ImmutableSparseMatrix,
}
UNCLEAR = {
    "set": lambda rows: set(map(tuple, rows)),
    "generator": lambda rows: (row for row in rows),
    "zip": lambda rows: zip(*rows),
    "str": str,
    "dict_values": lambda rows: dict(enumerate(rows)).values(),
}

UNIFORM = [["1/4", "1/4"], ["1/4", "1/4"]]
ONES = [[1, 1], [1, 1]]


def reduced(reduction):
    return reduction.game.payoffs, reduction.target


def moves(name, table, **options):
    strategy = eg.make_strategy(name, table, **options)
    return eg.worst_case(strategy, 2).mean_square


CALLS = {
    "Game": lambda t: eg.Game(t).payoffs,
    "NormalForm": lambda t: eg.NormalForm([ONES, t]).tables,
    "Chain": lambda t: eg.Chain(t).rates,
    "Grid": lambda t: eg.Grid(t, outcomes=[[0, 0], [4, 0], [0, 4], [4, 4]]).points,
    "Problem": lambda t: eg.Problem.from_table({"payoffs": t, "parameters": {"t": 1}}).game.payoffs,
    "to_matrix": to_matrix,
    "rationalize": lambda t: to_matrix(eg.rationalize(t)),
    "game_value": eg.game_value,
    "linear_program": lambda t: eg.linear_program([1, 1], t, [1, 2]).point,
    "hull": eg.hull,
    "hull rays": lambda t: eg.hull([[0, 0]], t),
    "halfspaces": lambda t: eg.halfspaces(t, [1, 2]),
    "as_target": lambda t: eg.as_target({"vertices": t}, 2),
    "decide": lambda t: eg.decide(t, "z1 >= 2").certificate["problem"]["payoffs"],
    "margin": lambda t: eg.margin(t, "z1 >= 2").lower,
    "bset": lambda t: eg.bset(t, "z1 >= 2").game.payoffs,
    "check_pair": lambda t: eg.check_pair(t, "z1 >= 2", [2], [-1]).value,
    "finite_horizon_value": lambda t: eg.finite_horizon_value(t, "z1 >= 2", 1).value,
    "invariant_measures": lambda t: list(eg.invariant_measures(t)),
    "invariant_weights": eg.invariant_weights,
    "spanning_trees": lambda t: eg.spanning_trees(t).weights,
    "zero_sum_value": lambda t: eg.zero_sum_value(t).row,
    "in_hannan_set": lambda t: eg.in_hannan_set(t, UNIFORM).deviation,
    "is_correlated_equilibrium": lambda t: eg.is_correlated_equilibrium(t, UNIFORM).deviation,
    "optimal_correlated_equilibrium": lambda t: eg.optimal_correlated_equilibrium(t, "u1").value,
    "optimal_hannan_distribution": lambda t: eg.optimal_hannan_distribution(t, "u1").value,
    "an objective": lambda t: eg.optimal_hannan_distribution([[3, 0], [0, 1]], t).value,
    **{
        name: lambda t, name=name: reduced(getattr(eg, name)(t))
        for name in ("external_regret_game", "internal_regret_game", "swap_regret_game", "blackwell_game")
    },
    "phi_regret_game": lambda t: reduced(eg.phi_regret_game(t, [[1, 0]])),
    "activation_game": lambda t: reduced(eg.activation_game(t, "z1 <= 1", np.eye(2, dtype=bool))),
    "duration_game": lambda t: reduced(eg.duration_game(ONES, "z1 <= 1", t)),
    "information_game": lambda t: reduced(eg.information_game(t, "z1 <= 1")),
    "polytope_game": lambda t: reduced(eg.polytope_game([[3, 0], [0, 1]], "z1 <= 1", player=t)),
    "incomplete_information_game": lambda t: reduced(eg.incomplete_information_game([t, ONES], [1, 1])),
    "self_play": lambda t: eg.self_play(t, "regret-matching", 5).external_regrets,
    "make_strategy": lambda t: moves("blackwell", t, target="z1 >= 1"),
    "RegretMatching": lambda t: eg.RegretMatching(t).scalar_game.payoffs,
    "Foster": lambda t: len(eg.Foster(t, 2).columns),
}


@pytest.fixture(scope="module")
def expected():
    return {name: call(EXACT) for name, call in CALLS.items()}


@pytest.mark.parametrize("container", CONTAINERS)
def test_every_function_reads_every_container_alike(container, expected):
    for name, call in CALLS.items():
        assert call(CONTAINERS[container](TABLE)) == expected[name], name


def test_the_expected_values_are_right(expected):
    assert expected["game_value"].value == (6 - F(1, 20)) / (5 - F(6, 10))
    assert expected["invariant_measures"] == [(F(2, 5), F(3, 5))]


@pytest.mark.parametrize("container", UNCLEAR)
def test_unclear_containers_are_refused(container):
    for name, call in CALLS.items():
        if (name, container) not in {("an objective", "str")}:  # that is a formula
            with pytest.raises(InputError):
                call(UNCLEAR[container](TABLE))
    with pytest.raises(InputError, match=f"this {container}"):
        eg.game_value(UNCLEAR[container](TABLE))


def test_no_function_that_takes_a_table_is_left_out():
    functions = {name: f for name in eg.__all__ if inspect.isfunction(f := getattr(eg, name))}
    takers = {
        name
        for name, function in functions.items()
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name in ("game", "matrix", "rows", "vertices", "A", "states") and "Any" in str(parameter)
    }
    assert takers - CALLS.keys() <= {"semidefinite", "decide_nonconvex"}


@pytest.mark.parametrize(
    "vector",
    [
        np.array([0.1, 2], np.float32),
        pd.Series([0.1, 2]),
        sympy.Matrix([0.1, 2]),
        as_np_matrix([0.1, 2]),
        sparse.csr_array([[0.1, 2]]),
        pd.DataFrame([0.1, 2]),
    ],
)
def test_vectors(vector):
    assert to_vector(vector) == (F(1, 10), 2)
    assert eg.box(vector) == eg.box(["1/10", 2]) and eg.ball(vector, 1) == eg.ball(["1/10", 2], 1)
    assert eg.linear_program(vector, np.eye(2), vector).value == F(401, 100)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.ma.masked_equal([[1, 2], [3, 4]], 3), r"\[1\]\[0\] is masked"),
        (np.array([[1, 2], [3, 4]], "timedelta64[ns]"), "not numbers"),
        (np.array([[1j, 2], [3, 4]]), "not a rational"),
        (pd.DataFrame([[1, None], [3, 4]], dtype="Int64"), r"\[0\]\[1\]"),
        (pd.DataFrame([[1, 1 / 3], [3, 4]]), "1/3"),
        (np.float64(3), "list of rows"),
        ([{1, 2}, {3, 4}], r"\[0\]"),
    ],
)
def test_faulty_entries_are_named(table, message):
    for call in (eg.Game, eg.game_value, eg.hull, eg.invariant_measures):
        with pytest.raises(InputError, match=message):
            call(table)


def test_a_frames_labels_are_not_its_payoffs():
    frame = pd.DataFrame([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    assert eg.game_value(frame).value == 0 and [0, 0, 0] in eg.hull(frame)
    game = eg.Game(pd.DataFrame([[3, 0], [0, 1]], ["T", "B"], ["L", "R"]), rows=["B", "T"])
    assert (game.rows, game.columns, game.payoffs) == (("B", "T"), ("L", "R"), (((0,), (1,)), ((3,), (0,))))


def test_narrow_floats_mean_their_own_shortest_decimal():
    assert eg.decide(np.array([[0.1]], np.float32), "z1 <= 0.1").approachable


def test_labels_are_matched_across_arguments():
    frame = pd.DataFrame([[3, 0], [0, 1]], ["T", "B"], ["L", "R"])
    assert eg.linear_program(pd.Series({"R": 1, "L": 0}), frame, pd.Series({"B": 5, "T": 7})).value == 5
    assert eg.halfspaces(frame, pd.Series({"B": 5, "T": 6})) == eg.halfspaces(np.eye(2), [2, 5])
    assert eg.Game(frame).payoff(pd.Series({"B": 0, "T": 1}), pd.Series({"R": 0, "L": 1})) == (3,)
    optimal = pd.DataFrame([[9, 3], [3, 1]], ["B", "T"], ["R", "L"]) / 16
    assert eg.is_correlated_equilibrium(frame, optimal).member
    with pytest.raises(InputError, match="'B' stands where 'T'"):
        eg.duration_game(frame, "z1 <= 1", pd.DataFrame(ONES, ["B", "X"], ["L", "R"]))


def test_a_sets_labels_must_not_contradict_the_games():
    game, point = eg.Game([[[1, 0]]], coordinates=["u", "v"]), pd.DataFrame({"v": [0], "u": [1]})
    assert eg.decide(game, eg.hull(point[["u", "v"]])).approachable
    for target in (eg.hull(point), {"vertices": point}, eg.union(eg.ball(point.iloc[0], 0), eg.box([5, 5]))):
        with pytest.raises(InputError, match="put them as u, v"):
            eg.decide(game, target)


def test_a_matrix_for_each_player():
    a = np.array([[6, 2], [7, 0]])
    first = pd.DataFrame(a, ["yield", "dare"], ["yield", "dare"])
    for game in ((a, a.T), [a, a.T], (first, first.T[::-1]), eg.rationalize((a, a.T))):
        best = eg.optimal_correlated_equilibrium(game)
        assert best.value == F(21, 2) and repr(best).startswith("Read as one matrix for each player")
    assert eg.decide((a, a.T), "u1 >= 2").approachable and not eg.decide((a, a.T), "u1 >= 3").approachable
    assert eg.zero_sum_value([[[3, 0, 5], [0, 1, 5]], [[-3, 0, -5], [0, -1, -5]]]).value == F(3, 4)
    assert eg.optimal_correlated_equilibrium(np.ones((3, 2, 2, 2))).value == 3


def test_two_matrices_of_two_columns_may_be_two_rows_of_pairs():
    both = [[[6, 2], [7, 0]], [[6, 7], [2, 0]]]
    for given in (both, tuple(both), np.array(both)):
        with pytest.raises(InputError, match=r"--read players.*--read rows"):
            eg.optimal_correlated_equilibrium(given)
        assert eg.optimal_correlated_equilibrium(eg.Game(given, read="players")).value == F(21, 2)
        assert eg.optimal_correlated_equilibrium(eg.Game(given, read="rows")).value == 13


def test_python_checks_a_chain_as_a_file_does():
    by_column = np.array([[0.9, 0.5], [0.1, 0.5]])
    with pytest.raises(InputError, match='origin="columns"'):
        eg.invariant_measures(by_column)
    assert eg.invariant_measures(by_column, origin="columns") == [(F(5, 6), F(1, 6))]
    assert eg.invariant_measures(by_column, origin="rows") == [(F(1, 6), F(5, 6))]
    with pytest.raises(InputError, match="columns sum to 1"):
        eg.Chain(sparse.diags_array([[0.5] * 99, [0.5] * 99 + [1]], offsets=[-1, 0]))
    with pytest.raises(InputError, match="row '2' sums to 8/5"):
        eg.spanning_trees([[0.2, 0.8, 0], [0.4, 0.8, 0.4], [0.3, 0.3, 0.4]])
    assert eg.invariant_measures([[2 / 3, 1 / 3], [1, 0]], rationalize=True) == [(F(3, 4), F(1, 4))]


def test_a_frames_states_are_matched():
    with pytest.raises(InputError, match="'B' stands where 'A'"):
        eg.invariant_measures(pd.DataFrame(np.ones((3, 3)), [*"ABC"], [*"BCD"]))
    swapped = eg.invariant_measures(pd.DataFrame([[0.1, 0.9], [0.5, 0.5]], [1, 2], ["2", "1"]))
    assert (swapped.states, swapped[0]) == (("1", "2"), (F(5, 6), F(1, 6)))


def test_a_crosstab_keeps_its_direction_and_loses_its_margins():
    days = pd.Series([*"aaaabaab" * 3, "a"])
    steps = pd.DataFrame({"from": days[:-1], "to": days.shift(-1)[:-1]})
    shares = [(F(3, 4), F(1, 4))]  # a closed walk spends these shares of its time in the states
    for first, second in (("from", "to"), ("to", "from")):
        result = eg.invariant_measures(pd.crosstab(steps[first], steps[second], margins=True), read="counts")
        assert result == shares and "Set aside the row 'All' as a margin." in result.reading
    assert eg.invariant_measures(steps, read="counts") == shares
    with pytest.raises(InputError, match="drop-margins"):
        eg.invariant_measures(pd.crosstab(steps["from"], steps["to"], margins=True).to_numpy())


def test_a_result_without_words_does_not_drop_a_margin_unasked():
    frame = pd.DataFrame([[3, 0, 0], [0, 1, 0]], columns=["L", "R", "row min"])
    for call in (eg.game_value, eg.hull):
        with pytest.raises(InputError, match=r"margin|summary"):
            call(frame)
    assert eg.game_value(frame, read="drop-margins").value == eg.zero_sum_value(frame).value == F(3, 4)
    assert eg.decide(frame, "z1 >= 3/4").to_json()["reading"] == [
        "Set aside the column 'row min' as a margin."
    ]


def test_a_graphs_rates_are_named():
    graph = nx.DiGraph([("a", "b", {"probability": 0.1}), ("b", "a", {"probability": 0.5})])
    with pytest.raises(InputError, match="weight='probability'"):
        eg.invariant_measures(graph)
    assert eg.invariant_measures(graph, weight="probability") == [(F(5, 6), F(1, 6))]
    assert eg.invariant_measures(graph, weight=1) == [(F(1, 2), F(1, 2))]


def test_three_edges_may_be_a_matrix():
    for edges in (
        [("a", "b", 0.1), ("b", "a", 0.5), ("a", "a", 0.9)],
        [(0, 1, 0.1), (1, 0, 0.5), (0, 0, 0.9)],
    ):
        with pytest.raises(InputError, match="--read edges"):
            eg.invariant_measures(edges)
        assert eg.invariant_measures(edges, read="edges, rates") == [(F(5, 6), F(1, 6))]


def test_a_table_may_ask_a_question():
    problem = eg.Problem.from_table({"payoffs": [[1, 0], [0, 1]], "question": "external-regret"})
    assert problem.reduction.decide().possible


def test_a_tuple_of_arrays_that_may_be_rows_is_refused():
    for payoffs in (np.arange(12).reshape(2, 3, 2), np.arange(12).reshape(3, 2, 2)):
        with pytest.raises(InputError, match=r"--read players.*--read rows"):
            eg.Game(tuple(payoffs))
        assert eg.Game(tuple(payoffs), read="rows").payoffs == eg.Game(payoffs).payoffs
        assert eg.Game(tuple(payoffs), read="players").payoffs[0][0] == tuple(payoffs[:, 0, 0])


@pytest.mark.parametrize("parameters", [{}, {"t": 1}])
def test_a_series_in_a_target_table_keeps_its_labels(parameters):
    def target(table):
        keys = {"payoffs": [[[1, 0]]], "coordinates": ["u", "v"], "parameters": parameters}
        return eg.Problem.from_table(keys | {"target": table}).target

    point = pd.Series({"v": 0, "u": 1})
    for table in ({"box": {"upper": point}}, {"ball": {"center": point, "radius": 0}}):
        with pytest.raises(InputError, match="put them as u, v"):
            target(table)
    normals = pd.DataFrame(np.eye(2), ["u", "v"])
    assert target({"halfspaces": {"A": normals, "b": point}}) == eg.box(upper=[1, 0])


def test_a_mix_may_be_a_dict_of_labels():
    game = eg.Game([[3, 0], [0, 1]], ["T", "B"], ["L", "R"])
    assert game.payoff({"B": 0.75, "T": 0.25}, {"R": 1}) == (F(3, 4),)


@pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="a long double is a double here")
def test_a_widened_double_is_refused():
    widened = np.array([[0.1, 0.5]], np.longdouble)
    with pytest.raises(InputError, match="1/10 rounded"):
        eg.Game(widened)
    assert eg.rationalize(widened) == [[F(1, 10), F(1, 2)]]


def test_a_verification_has_the_forms_of_a_result():
    verification = eg.verify(eg.decide([[1]], "z1 >= 1").certificate)
    assert verification.to_json() == {
        "valid": True,
        "statement": verification.statement,
        "evidence": "certificate",
    }
    assert eg.verify({}).evidence is None


def test_a_threshold_reads_a_targets_frames():
    table = {"A": pd.DataFrame([[1], [-1]], ["top", "bottom"]), "b": pd.Series({"bottom": 5, "top": "t"})}
    keys = {"payoffs": [[3, 0], [0, 1]], "parameters": {"t": 1}, "target": {"halfspaces": table}}
    assert eg.threshold(eg.Problem.from_table(keys), "t", 0, 2).to_json()["exact"] == "3/4"
