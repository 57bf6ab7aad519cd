"""Section 1.1.2, proximal normals and the necessary condition."""

from collections.abc import Callable
from itertools import product

from sympy import symbols

from exactgames import Game, Target, check_pair
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    VERIFIED,
    Facts,
    agree,
    beside,
    certified,
    claim,
    equal,
    identity,
    problems,
    provided,
    vectors,
)
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import b_subset, is_b_subset, normal_pairs
from proofs_check.shared.hypotheses import NOT_EMPTY, POLYHEDRAL
from proofs_check.shared.notation import (
    b_set,
    corners,
    decision,
    dot,
    minus,
    pieces,
    plus,
    probes,
    projected_value,
    square,
    squared_distance,
)


@claim(
    "perchet.def-1.3",
    "Definition 1.3",
    VERIFIED,
    given=[POLYHEDRAL, NOT_EMPTY],
    on=problems(on.MACHINES, on.CHEVRON, on.TWO_POINTS, on.TWO_SEGMENTS),
    broken={"reach": 2},
    computed_by="exactgames.check_pair",
)
def proximal_normals(game: Game, target: Target, reach: int = 1) -> Facts:
    """p is a proximal normal at e if e + p is at distance ‖p‖ from the set. This is so if and only if the
    open ball of centre e + p and radius ‖p‖ misses the set.
    """
    for e, z in product(corners(target)[:4], probes(game, 8)):
        if any(p := minus(z, e)):
            parts = (piece for piece in pieces(target) if not piece.is_empty)
            missed = all(piece.squared_distance(plus(e, p, reach)) >= reach**2 * square(p) for piece in parts)
            yield agree(check_pair(game, target, e, p).proximal, missed, "proximal ⇔ empty ball", e=e, p=p)


@claim(
    "perchet.lem-1.2",
    "Lemma 1.2",
    VERIFIED,
    given=[POLYHEDRAL, NOT_EMPTY],
    on=problems(*on.B_SETS, on.MIXED_EXCLUSION, on.CROSS, on.GAP, on.TWO_SEGMENTS),
    broken={"room": 1},
)
def b_set_from_inside(game: Game, target: Target, room: int = 0) -> Facts:
    """A closed set is a B-set if and only if min_x max_y ⟨p, g(x, y) − e⟩ ≤ 0 at each of its points e, for
    each proximal normal p.
    """
    pairs = normal_pairs(game, target)
    yield from beside(equal(squared_distance(target, plus(e, p)), square(p)) for e, p in pairs)
    inside = all(projected_value(game, p, e) <= room for e, p in pairs)
    yield agree(b_set(game, target).b_set, inside, "B-set ⇔ (4) holds at each pair")


@claim(
    "perchet.lem-1.3",
    "Lemma 1.3",
    NOT_CHECKABLE,
    note="It is about infinite families: a finite one has its last set as intersection.",
    reading="In the proof, some set of the sequence lies in the ε/2-neighbourhood of the limit, not the "
    "reverse.",
)
def decreasing_intersection() -> None:
    """If non-empty compact sets decrease and each can be approached to within every ε, so can their intersection."""


@claim(
    "perchet.prop-1.4",
    "Proposition 1.4",
    NOT_CHECKABLE,
    note="It rests on Zorn's lemma. See perchet.thm-1.2.",
)
def minimal_set() -> None:
    """A closed set that can be approached to within every ε contains a B-set (Spinat 2002)."""


@claim("perchet.prop-1.4.step", "Proposition 1.4, (6)", PROVED, broken={"two": 1})
def into_the_ball(two: int = 2) -> Facts:
    """For λ > 0, the point (1−λ)e + λg is in the open ball of centre e + p and radius ‖p‖ if and only if
    λ‖g − e‖² < 2⟨p, g − e⟩.
    """
    s, (e, g, p) = symbols("lambda"), vectors("e g p")
    yield identity(
        square((1 - s) * e + s * g - e - p) - square(p), s * (s * square(g - e) - two * dot(p, g - e))
    )


@claim(
    "perchet.thm-1.2",
    "Theorem 1.2",
    VERIFIED,
    given=[POLYHEDRAL],
    on=problems(on.LOOSE_POINT, on.CROSS, on.GAP, on.TWO_SEGMENTS, on.OUT_OF_REACH),
    broken={"inner": lambda game, target: target},
    case="the B-set is exhibited; where there is none, the set and each of its pieces are tested",
)
def contains_a_b_set(game: Game, target: Target, inner: Callable[[Game, Target], Target] = b_subset) -> Facts:
    """A closed set is approachable if and only if it contains a B-set."""
    found = decision(game, target)
    if found.approachable:
        yield from is_b_subset(game, inner(game, target), target)
        return
    yield provided(certified(found, approachable=False))
    for part in (target, *pieces(target)):
        yield certified(b_set(game, part), b_set=False)
