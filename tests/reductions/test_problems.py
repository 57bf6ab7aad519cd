"""A builder answers for a loaded file as it does for the file's game and target, and says how it was read."""

import pickle

import pytest

import exactgames as eg

PAYOFFS, TARGET = [[3, 0], [0, 1]], "z1 >= 1"
BUILDERS = [
    (eg.external_regret_game, (), {}),
    (eg.internal_regret_game, (), {}),
    (eg.swap_regret_game, (), {"tolerance": -1}),
    (eg.phi_regret_game, (), {"maps": [[1, 0]]}),
    (eg.blackwell_game, (), {}),
    (eg.incomplete_information_game, (), {"guarantee": ["1/2"]}),
    (eg.activation_game, (TARGET,), {"active": [[1, 1], [1, "1/2"]]}),
    (eg.duration_game, (TARGET,), {"durations": [[9, 1], [1, 9]]}),
    (eg.polytope_game, (TARGET,), {}),
    (eg.information_game, (TARGET,), {}),
]


@pytest.mark.parametrize(("builder", "target", "keys"), BUILDERS)
def test_a_problem_will_do(builder, target, keys):
    reading = ("Set aside a note.",)
    problem = eg.Problem.from_table({"payoffs": PAYOFFS, "target": TARGET}).with_reading(reading)
    answer, plain = builder(problem, **keys).decide(), builder(eg.Game(PAYOFFS), *target, **keys).decide()
    assert answer.possible is plain.possible is not None
    assert answer.reading == reading and str(answer) == f"{reading[0]}\n{plain}"
    assert answer.to_json() == plain.to_json() | {"reading": list(reading)}
    assert answer.to_json()["evidence"] == "certificate" and eg.verify(answer.certificate).valid
    assert pickle.loads(pickle.dumps(answer)).to_json() == answer.to_json()


def test_a_files_question_keeps_the_reading():
    problem = eg.Problem.from_table({"payoffs": PAYOFFS, "question": "external-regret"})
    assert problem.with_reading(("A note.",)).reduction.decide().reading == ("A note.",)


def test_a_table_after_a_problem_goes_by_name():
    with pytest.raises(eg.InputError, match="durations="):
        eg.duration_game(eg.load("two-machines"), [[1, 1], [1, 1]])


def test_a_target_may_use_the_problems_names():
    problem = eg.Problem.from_table({"payoffs": PAYOFFS, "coordinates": ["u"], "parameters": {"t": 2}})
    assert eg.as_target("u <= t", problem) == eg.box(upper=[2])


def test_a_report_has_the_assumption_and_the_obstacle():
    assert "Assumption: this covers" in eg.render(
        eg.activation_game([[2, 5]], "z1 <= 3", [[1, 0]]).decide(), "md"
    )
    assert "If Nature plays" in eg.render(eg.external_regret_game(PAYOFFS, tolerance=-1).decide(), "md")
