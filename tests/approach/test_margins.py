"""Margins, against closed forms."""

from fractions import Fraction
from random import Random

import pytest

from exactgames import InputError, ball, decide, margin, verify
from exactgames.approach import margins
from exactgames.approach.margins import bounds_so_far
from exactgames.limits.deadline import Deadline
from exactgames.model.question import read_question
from tests.approach.convex import families

MACHINES = families.diagonal([1, 1])


def assert_encloses(lower, upper, square, precision):
    assert lower >= 0
    assert lower**2 <= square <= upper**2
    assert upper - lower <= Fraction(precision)


@pytest.mark.parametrize("precision", ["1e-3", "1e-9", "1e-30"])
@pytest.mark.parametrize(
    ("payoffs", "target", "norm", "square"),
    [
        ([[1, -1], [-1, 1]], "z1 >= 1/3", 2, Fraction(1, 9)),
        (MACHINES, "max(z1, z2) <= 1/5", "inf", Fraction(1, 400)),
        (MACHINES, "max(z1, z2) <= 1/5", 2, Fraction(1, 200)),
        (families.diagonal([1, 1, 1]), "max(z1, z2, z3) <= 0", 2, Fraction(1, 27)),
        (families.diagonal([1, 8]), "z1 = 0 and z2 = 0", 2, Fraction(64, 125)),
        (families.diagonal([1, 1, 1, 1]), ball([0] * 4, "1/10"), 2, Fraction(1, 1600)),
        ([[[3, 4], [0, 1]]], ball([0, 0], 2), 2, 9),
    ],
)
def test_margins(payoffs, target, norm, square, precision):
    found = margin(payoffs, target, norm=norm, precision=precision)
    assert found.settled
    assert_encloses(found.lower, found.upper, square, precision)
    assert all(verify(certificate).valid for certificate in found.certificates)


@pytest.mark.parametrize("precision", ["1e-6", "1e-15"])
def test_margin_of_an_ellipse(precision):
    """The farthest payoff is (3, 0), on the long axis."""
    found = margin([[[3, 0], [-1, 1]]], "z1^2 + 4 z2^2 <= 1", precision=precision)
    assert_encloses(found.lower, found.upper, 4, precision)


@pytest.mark.parametrize(
    ("target", "norm", "square"),
    [
        ("max(z1, z2) <= 1/4", 2, 0),
        ("max(z1, z2) <= 1/3", 2, Fraction(1, 144)),
        ("z1 + z2 <= 1", 2, Fraction(1, 8)),
        ("z1 + z2 <= 1", "inf", Fraction(1, 16)),
    ],
)
def test_room(target, norm, square):
    found = margin(MACHINES, target, norm=norm)
    assert found.lower == found.upper == 0
    assert_encloses(*found.room, square, "1e-6")


def test_a_simple_margin_is_its_own_upper_bound():
    assert margin([[4, 1], [2, 3]], "z1 >= 3").upper == Fraction(1, 2)


def test_room_in_curved_sets():
    four = families.diagonal([1, 1, 1, 1])
    assert_encloses(*margin(four, ball([0] * 4, "1/4")).room, Fraction(1, 64), "1e-6")
    # The centre lies 1/2 deep in this ellipse.
    assert_encloses(*margin([[[0, 0]]], "z1^2 + 4 z2^2 <= 1").room, Fraction(1, 4), "1/4")
    assert margin(MACHINES, {"box": {"lower": [None, None]}}).room == (0, None)


def test_a_random_game_changes_verdict_at_its_margin():
    payoffs = families.random_game(Random(1), 8, 8, 3)
    found = margin(payoffs, families.orthant(3, -5), norm="inf")
    assert decide(payoffs, families.orthant(3, found.upper - 5)).approachable
    assert not decide(payoffs, families.orthant(3, found.lower - 5)).approachable
    euclidean = margin(payoffs, families.orthant(3, -5))
    assert euclidean.settled
    assert found.lower <= euclidean.upper <= 2 * found.upper


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("z1 <= 0 and z1 >= 1", {}, "empty"),
        ("z1 <= 0 or z2 <= 0", {}, "convex"),
        ("z1 <= 0", {"precision": 0}, "precision"),
        ("z1 <= 0", {"norm": 3}, "norm"),
    ],
)
def test_bad_questions_are_refused(target, options, cause):
    with pytest.raises(InputError, match=cause):
        margin(MACHINES, target, **options)


def without_proofs(monkeypatch, verdict):
    """Make every such verdict arrive as Z3's does: right, but with no proof."""
    search_convex = margins.search_convex

    def by_solver(*arguments, **options):
        outcome = search_convex(*arguments, **options)
        return outcome._replace(proof=None) if outcome.approachable is verdict else outcome

    monkeypatch.setattr(margins, "search_convex", by_solver)


def test_a_lower_bound_needs_a_certificate(monkeypatch):
    without_proofs(monkeypatch, False)
    found = margin(MACHINES, "max(z1, z2) <= 1/5")
    assert (found.lower, found.nature, found.settled) == (0, None, False)
    assert margin(MACHINES, "max(z1, z2) <= 1/3").room[1] is None


def test_an_upper_bound_from_the_solver_is_labelled(monkeypatch):
    without_proofs(monkeypatch, True)
    assert margin(MACHINES, "max(z1, z2) <= 1/5").evidence == "solver"


@pytest.mark.parametrize("verdict", [False, True])
def test_what_is_proved_so_far_has_a_certificate(monkeypatch, verdict):
    without_proofs(monkeypatch, verdict)
    bounds = bounds_so_far(*read_question(MACHINES, "max(z1, z2) <= 1/4"), 1, Deadline.after(0.2))
    assert bounds[verdict] is None
    assert bounds[not verdict] is not None
