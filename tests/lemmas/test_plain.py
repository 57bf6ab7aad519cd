"""Identities of squares for plain polynomials, checked by expanding them."""

from fractions import Fraction

import pytest

from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import ring
from exactgames.lemmas.search.plain import as_squares
from exactgames.limits.deadline import NEVER

x, y, z = ring(3).gens()
HAIR = to_flint(Fraction(1, 10**30))
MEANS = (x + y + z) * (x * y + y * z + z * x) - 9 * x * y * z


@pytest.mark.parametrize(
    ("polynomial", "forms"),
    [
        (MEANS, [x, y, z]),
        (MEANS + HAIR * (x + y + z) ** 3, [x, y, z]),
        (x - x**3, [x, 1 - x]),
        ((2 * x - 3 * y) ** 2 + (y - 5 * z) ** 2, []),
        (z * (2 * x - 3 * y) ** 2 + x * (y - 5 * z) ** 2, [x, y, z]),
    ],
)
def test_the_terms_add_up_with_weights_that_are_not_negative(polynomial, forms):
    terms = as_squares(polynomial, forms, NEVER, [[x - y, y - z, z - x]])
    assert sum(weight * root**2 for weight, root in terms) == polynomial
    inside = [to_flint(Fraction(1, k)) for k in (2, 3, 7)]
    assert all(weight(*inside) > 0 for weight, _ in terms)


@pytest.mark.parametrize("polynomial", [MEANS - HAIR * x * y * z, -x * y, x - y])
def test_a_polynomial_with_negative_values_has_none(polynomial):
    assert as_squares(polynomial, [x, y, z], NEVER) is None
