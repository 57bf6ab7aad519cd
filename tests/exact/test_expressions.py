import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from flint import fmpq_poly

from exactgames.exact.decimals import rounded_fraction
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import condition, constant, evaluate, quantity
from exactgames.exact.linear import to_flint
from exactgames.formulas import formula

F = Fraction
VALUES = {"u": F(3), "v": F(-2), "e": F(7), "α": F(1, 2), "u'": F(5)}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", F(1, 10)),
        (" -2/4 ", F(-1, 2)),
        ("1.5/20", F(3, 40)),
        (".5 + 5.", F(11, 2)),
        ("1/4 - 1e-30", F(1, 4) - F(1, 10**30)),
        ("2e-3", F(1, 500)),
        ("2e", 14),
        ("2 e-3", 11),
        ("2u + v", 4),
        ("2u^2", 18),
        ("u^2v", -18),
        ("-u^2", -9),
        ("2^3^2", 512),
        ("2**-1", F(1, 2)),
        ("u² − v³", 17),
        ("10⁻²", F(1, 100)),
        ("u(v + 1)(v - 1)", 9),
        ("u - v - 1", 4),
        ("u/v/2", F(-3, 4)),
        ("(1/2)u + 1/(2u)", F(5, 3)),
        ("u × v · α ÷ 3", -1),
        ("u' - u", 2),
        ("2|v| + ||u| - 4|", 5),
        ("|u||v|", 6),
        ("Max{u, v, 1} + MIN[u, v] + abs(v)", 3),
        ("norm(u, 2v) + ‖u, 4‖", 10),
        ("norm([u, v], 1) + norm((u, v), inf)", 8),
        ("sqrt(9/4) + √(4) + 4^(3/2)", F(23, 2)),
    ],
)
def test_values(text, value):
    assert constant(text, VALUES) == value


def test_long_numbers_are_exact():
    assert constant("1/1" + "0" * 5000) == F(1, 10**5000) == constant("10^-5000") == constant("1e-5000")
    assert constant("1/1" + "0" * 120_000) == F(1, 10**120_000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1/2u", "column 2: a quotient like 1/2u is ambiguous"),
        ("1/-2u", "ambiguous"),
        ("u/2(v + 1)", "ambiguous"),
        ("1/0", "division by zero"),
        ("1/(u - 3)", "division by zero"),
        ("nan", "unknown name 'nan'"),
        ("u + V", "column 5: unknown name 'V'; did you mean 'v'"),
        ("maxi(u, v)", "unknown function 'maxi'; did you mean 'max'"),
        ("1 000", "column 3: an operator is missing"),
        ("1_000", "unknown name"),
        ("0,5", "write decimals with a point"),
        ("(u + 1", "column 1: '(' is never closed"),
        ("(u + 1]", "column 7"),
        ("u +", "ends too early"),
        ("u + * v", "column 5: '*' is not expected"),
        ("u $ v", "column 3: '$' has no meaning"),
        ("uv", "unknown name 'uv'; for a product, write u*v"),
        ("u in [0, 1]", "column 3: 'in' has no meaning here; write an interval as"),
        ("u ∈ [0, 1]", "write an interval as"),
        (r"\frac{u}{2}", "in place of LaTeX"),
        ("max(u; v)", "separate arguments by commas"),
        ("50%", "write 50% as 0.5"),
        ("", "empty"),
        ("sqrt(2)", "no exact value"),
        ("sqrt(v)", "no square root"),
        ("2^(1/3)", "exponent"),
        ("abs(u, v)", "one argument"),
        ("u <= 1", "a quantity is needed"),
        ("__import__('os')", "no meaning"),
        ("1e999999999", "limit"),
        ("1e" + "9" * 30, "limit"),
        ("9^9^9^9", "limit"),
        ("*".join(["10^19000"] * 500), "limit"),
        ("(" * 20_000 + "1" + ")" * 20_000, "limit of 100"),
        ("-" * 20_000 + "u", "limit of 100"),
        ("u^" * 2_000 + "u", "limit of 100"),
        ("1" * 300_000, "limit"),
        ("1+" * 50_000 + "1", "limit"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals(text, message):
    with pytest.raises(InputError) as refusal:
        constant(text, VALUES)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("u < 1", "column 3: a strict inequality"),
        ("u != 1", "strict"),
        ("u + v", "a comparison"),
        ("0 <= u, v <= 1", "column 7: the comma is ambiguous"),
        ("u, v >= 0", "ambiguous"),
        ("v <= 0,5 <= u", "decimals"),
        ("u >= 0, v >= 0 or u = v", "ambiguous"),
        ("u <= 1 and v", "a comparison is needed"),
        ("(u <= 1) + 1 >= 0", "not a quantity"),
        ("1/u <= v", "division by a variable"),
        ("exp(u) <= 1", "exp"),
        ("u^v <= 1", "exponent"),
        ("u^201 <= 1", "degree"),
        ("((u^20)^20)^20 <= 1", "degree"),
        ("(u + v + z3 + z4 + z5 + z6 + 1)^100 <= 1", "limit"),
        ("(10^19000 u + v + 1)^200 <= 1", "limit"),
        (" + ".join(f"|u - {k}|" for k in range(40)) + " >= v", "limit"),
        (" + ".join(f"norm(u - {k}, v)" for k in range(12)) + " >= 1", "limit"),
    ],
    ids=lambda value: value[:24],
)
def test_refused_targets(text, message):
    with pytest.raises(InputError) as refusal:
        formula(text, ["u", "v", "z3", "z4", "z5", "z6"])
    assert message in str(refusal.value)


def test_and_binds_tighter_than_or():
    either = formula("u >= 1 OR v >= 1 AND u <= 0", ["u", "v"])
    assert (2, 0) in either and (0, 1) in either and (F(1, 2), 1) not in either


def test_strict_inequalities_on_request():
    assert condition("u < 1", strict=True) == condition("1 > u", strict=True) != condition("1 >= u")


def test_evaluation_in_polynomials():
    values = {"t": fmpq_poly([0, 1]), "u": F(3)}
    value = evaluate(quantity("(t - 1)^2 / max(u, 2) + u"), values, lambda c: fmpq_poly([to_flint(c)]))
    assert value == fmpq_poly([10, -2, 1], 3)


def test_plain_numbers_do_not_load_the_grammar():
    code = "import sys, exactgames; exactgames.Game([['-1/3', '1e-30']]); sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_fuzzed_formulas_are_read_or_refused():
    words = [
        "u",
        "v",
        "0",
        "1",
        "2",
        ".5",
        "+",
        "-",
        "*",
        "/",
        "^",
        "²",
        "(",
        ")",
        "(",
        ")",
        "[",
        "]",
        "|",
        "|",
        ",",
        "<=",
        ">=",
        "=",
        "<",
        "and",
        "or",
        "max(",
        "min(",
        "norm(",
        "sqrt(",
        "abs(",
        "‖",
        "inf",
    ]
    starts = [
        "max ( u , v ) <= 1",
        "| u | + norm( [ u , v ] , 1 ) <= 2 , u >= 0",
        "0 <= u ^ 2 <= sqrt( v ) or u = 1",
    ]
    draw, read = random.Random(0), 0
    for _ in range(3000):
        tokens = draw.choice(starts).split()
        for _ in range(draw.randint(1, 3)):
            at = draw.randrange(len(tokens))
            tokens[at : at + draw.randint(0, 1)] = draw.choices(words, k=draw.randint(0, 2))
        try:
            read += formula(" ".join(tokens), ["u", "v"]).dimension == 2
        except InputError:
            continue
    assert 100 < read < 2500


def test_rounded_fractions_are_those_of_the_definition():
    draw, found = random.Random(0), 0
    for _ in range(2000):
        small = draw.randint(-(10 ** draw.randint(1, 12)), 10**4) / draw.randint(1, 12_000)
        written = Decimal(repr(small * (1 + draw.choice([0, 1e-15, 9e-15, 2e-14, 1e-9]))))
        literal, nearest = F(written), F(written).limit_denominator(10_000)
        long = 15 <= len(written.normalize().as_tuple().digits) <= 17
        expected = nearest if long and 0 < abs(nearest - literal) <= abs(literal) / 10**14 else None
        assert rounded_fraction(written) == expected
        found += expected is not None
    assert 500 < found < 1500
