from fractions import Fraction

import sympy
from flint import fmpz_poly
from hypothesis import given, strategies as st

from exactgames.exact.algebraic import Algebraic


@given(st.lists(st.integers(-30, 30), min_size=2, max_size=6).filter(lambda c: c[-1]))
def test_roots_agree_with_sympy(coefficients):
    factors = fmpz_poly(coefficients).factor()[1]
    roots = sorted(root for factor, _ in factors for root in Algebraic.real_roots(factor))
    expected = list(dict.fromkeys(sympy.Poly(coefficients[::-1], sympy.Symbol("x")).real_roots()))
    assert len(roots) == len(expected)
    for root, value in zip(roots, expected):
        assert abs(sympy.sympify(str(root)).evalf(30) - value.evalf(30)) < 1e-25
        assert root.compare(Fraction(1, 2)) == sympy.sign(value.evalf(30) - sympy.Rational(1, 2))
