"""Each rule accepts a proof written by hand, and rejects one that is broken in the way that the rule guards against."""

import copy
import random
from fractions import Fraction

import mpmath
import pytest

from exactgames import checker
from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import tree
from exactgames.checker.lemma.values import Valuation
from exactgames.checker.reading import Invalid
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.prover import settle
from exactgames.limits.deadline import Deadline
from tests.lemmas.suites import suite

ENVELOPE = {"format": checker.FORMAT, "version": 1, "kind": "lemma"}
NAMES = {"numbers": "x y t0", "integers": "n", "vectors": "u v", "random": "g"}


def condition(formula):
    return Lemma.from_table({**NAMES, "numbers": "x y t", "claim": formula}).problem["claim"][0]


def term(formula):
    return condition(f"{formula} = 0")[1]


def summand(positive=(), nonnegative=(), square="1", weight="1"):
    factors = {"positive": list(map(term, positive)), "nonnegative": list(map(term, nonnegative))}
    return {"weight": weight, **factors, "square": term(square)}


def squares(*summands, equations=()):
    return {"rule": "squares", "sum": list(summands), "equations": [list(map(term, e)) for e in equations]}


def verdict(claim, given, link, steps=(), kind="holds", proof=None):
    problem = Lemma.from_table({**NAMES, "given": given, "claim": claim}).problem
    proof = proof or {"steps": list(steps), "links": [link]}
    return checker.check(ENVELOPE | {"claim": kind, "problem": problem, "proof": proof})


def by_fact(fact):
    return squares(summand([f"-({fact})"]), summand([], [fact]))


def mean_value(function, order="<="):
    ends = {"from": "0", "to": "x", "order": order, "defined": [], "smooth": []}
    return {"rule": "mean_value", "name": "t", "function": term(function), **ends}


def box(low, high, pieces=0):
    return {
        "rule": "intervals",
        "facts": [condition("exp(x) > 3")],
        "box": {"x": [low, high]},
        "pieces": pieces,
    }


SQUARE = squares(summand(["-x^2"]), summand(square="x^2"))
AVERAGE = {"rule": "average", "term": term("dot(g, u)"), "relation": ">="}
MEAN = by_fact("E[dot(g, u)]")
TANGENT = [{"rule": "known", "name": "exp-tangent", "terms": ["x", "0"]}, by_fact("exp(x) - 1 - x")]
GROWTH = squares(
    summand(["1 - exp(x)"]), summand(["exp(t)"], ["x"]), equations=[("exp(x) - 1 - x*exp(t)", "1")]
)
SUBSTITUTE = {"rule": "substitute", "name": "t", "function": term("exp(t)"), "from": "x", "to": "y"}
EQUAL = squares(summand(["exp(y) - exp(x)"]), equations=[("exp(x) - exp(y)", "1")])
INTEGER = [
    {"rule": "integer", "name": "n", "at_most": "0"},
    {
        "rule": "cases",
        "of": condition("n <= 0 or n >= 1"),
        "proofs": [[squares(summand(["n"]), summand([], ["-n"]))], [by_fact("n - 1")]],
    },
]
ABS = {
    "rule": "cases",
    "of": condition("abs(x) = x or abs(x) = -x"),
    "proofs": [
        [squares(summand(["abs(x) - 1"]), summand([], [f"1 - {x}"]), equations=[(f"abs(x) - {x}", "-1")])]
        for x in ("x", "(-x)")
    ],
}
LEMMA = {"rule": "lemma", "fact": condition("x^2 >= 0"), "proof": [SQUARE]}


@pytest.mark.parametrize(
    "proof",
    [
        ("x^2 >= 0", [], [SQUARE]),
        ("x^2 >= 0", [], [LEMMA, by_fact("x^2")]),
        ("exp(x) >= 1 + x", [], TANGENT),
        ("exp(x) >= 1", "x >= 0", [mean_value("exp(t)"), GROWTH]),
        ("exp(x) >= exp(y)", "x = y", [SUBSTITUTE, EQUAL]),
        ("n >= 1", "n > 0", INTEGER),
        ("abs(x) <= 1", "-1 <= x <= 1", [ABS]),
        ("exp(x) <= 3", "0 <= x <= 1", [box("0", "1", ["x", "1/2", 0, 0])]),
        ("E[dot(g, u)] >= 0", "dot(g, u) >= 0", [MEAN], [AVERAGE]),
    ],
)
def test_a_right_proof_is_accepted(proof):
    assert verdict(*proof).valid


@pytest.mark.parametrize(
    ("proof", "complaint"),
    [
        (("x^2 >= 0", [], []), "without a contradiction"),
        (("x^2 > 0", [], [SQUARE]), "has not been shown"),
        (("x^2 > 0", [], [squares(summand([], ["-x^2"]), summand(square="x^2"))]), "without a contradiction"),
        (("x^2 >= 1", [], [squares(summand(["1 - x^2"]), summand(square="x^2"))]), "add up to 0"),
        (("x^2 <= 0", [], [squares(summand(["x^2"]), summand(square="x^2", weight="-1"))]), "not positive"),
        (("x^3 >= 0", [], [squares(summand(["-x^3"]), summand(square="x^3"))]), "square is expected"),
        (("x >= 0", [], [squares(summand(["-x"]), equations=[("x", "1")])]), "has not been shown"),
        (("x >= 0", [], [LEMMA | {"fact": condition("x >= 0"), "proof": []}, by_fact("x")]), "contradiction"),
        (("x^2 >= 0", [], [LEMMA | {"fact": condition("sqrt(x)^4 >= 0")}, SQUARE]), "x >= 0 is needed"),
        (("sqrt(x) >= 0", [], [by_fact("sqrt(x)")]), "x >= 0 is needed"),
        (("x/x >= 1", "x >= 0", [squares(summand(["1 - x/x"]))]), "is needed"),
        (("0*log(x) >= 0", "x >= 0", [squares(summand(["0"]))]), "x > 0 is needed"),
        (
            ("x >= 0", [], [{"rule": "known", "name": "log-tangent", "terms": ["x", "1"]}, by_fact("x")]),
            "needed",
        ),
        (("exp(x) >= 1", [], [mean_value("exp(t)"), GROWTH]), "x >= 0 is needed"),
        (("exp(x) >= 1", "x >= 0", [mean_value("exp(t)", "<"), GROWTH]), "x > 0 is needed"),
        (("x <= 1", "x >= 0", [mean_value("1/(t - 1)")]), "is needed"),
        (("x <= 1", "x >= 0", [mean_value("sqrt(t)")]), "is needed"),
        (("x <= 1", "x >= 0", [mean_value("abs(t - 1)")]), "no rule"),
        (("x <= 1", "x >= 0", [mean_value("x") | {"name": "y"}]), "declared twice"),
        (("exp(x) >= exp(y)", "x <= y", [SUBSTITUTE, EQUAL]), "is needed"),
        (("x >= 0", "x^n = 4", [by_fact("x")]), "x > 0 is needed"),
        (("n >= 1", "n > 0", INTEGER[1:]), "cover everything"),
        (("x >= 1", "x > 0", [INTEGER[0] | {"name": "x"}]), "integers are expected"),
        (("n >= 2", "n > 0", [INTEGER[0] | {"at_most": "1/2"}]), "integers are expected"),
        (("abs(x) <= 1", "-1 <= x <= 1", [ABS | {"proofs": ABS["proofs"][:1]}]), "1 entries in place of 2"),
        (("exp(x) <= 3", "0 <= x <= 2", [box("0", "1")]), "is needed"),
        (("exp(x) <= 3", "0 <= x <= 2", [box("0", "2", ["x", "1", 0, 0])]), "not excluded"),
        (("E[dot(g, u)] >= 0", [], [MEAN], [AVERAGE]), "is needed"),
        (("E[dot(g, u)] >= 0", "dot(g, u) >= 0", [AVERAGE, MEAN]), "some outcomes only"),
        (("E[dot(g, u)^2] <= dot(E[g], u)^2", [], [squares(summand(["0"]))]), "E has rules only"),
        (("dot(g, u) <= 0", [], [squares(summand(square="E[sqrt(dot(g, u))^2]"))]), "E has rules only"),
        (("x >= 0", "x >= 1", [], [], "contradictory"), "without a contradiction"),
        (("x^2 >= 0", [], [SQUARE], [], "true"), "unknown claim"),
        (("x^2 >= 0", [], [SQUARE, SQUARE]), "no such step"),
        (
            ("x^2 >= 0", [], [squares(summand(square="x^2") | {"square": ["^", ["^", "x", "9" * 30], "2"]})]),
            "limit of 200",
        ),
        (
            ("x^2 >= 0", [], [squares(summand(square="1") | {"square": ["^", ["^", "2", "1/201"], "2"]})]),
            "of a root",
        ),
        (("2^(10^9) >= 0", [], []), "digits"),
        (("x^2 >= 0", [], [squares(summand(["u"]))]), "a number is needed"),
        (
            ("x >= 0", [], [{"rule": "known", "name": "cauchy-schwarz", "terms": ["x", "y"]}]),
            "a vector is needed",
        ),
        (
            ("x >= 0", [], [{"rule": "cases", "of": condition("log(x) > 0 or log(x) <= 0"), "proofs": []}]),
            "x > 0 is needed",
        ),
        (("E[dot(g, u)] < 0", "dot(g, u) > 0", [], [AVERAGE | {"relation": "<"}]), "unknown comparison"),
        (("x <= 1", "x >= 0", [], [mean_value("t")]), "only inside a proof"),
        (("x <= 1", "x >= 0", [mean_value("t", ">=")]), "the order is"),
        (("x <= 1", "x >= 0", [mean_value("t") | {"defined": [SQUARE]}]), "has not been shown"),
        (("x <= 1", "x >= 0", [mean_value("log(t)*0")]), "t > 0 is needed"),
        (("x > 0", "x = y", [SUBSTITUTE | {"function": term("log(t)")}]), "x > 0 is needed"),
        (("x > 0", "x = y", [SUBSTITUTE | {"function": term("E[t dot(g, u)]")}]), "inside E"),
        (("exp(x) <= 3", "x <= 1", [box("0", "1")]), "x >= 0 is needed"),
        (("exp(x) <= 2", "0 <= x <= 1", [box("0", "1")]), "is needed"),
        (("exp(x) <= 3", "0 <= x <= 1", [box("0", "1", ["x", "-1", 0, 0])]), "outside its piece"),
        (("exp(x) <= 3", "0 <= x <= 1", [box("0", "1", ["x", "1/2", 1, 0])]), "out of range"),
        (("exp(x) <= 3", "0 <= x <= 1", [box("0", "1", False)]), "out of range"),
        (("exp(x) <= 3", "0 <= x <= 1", [box("0", "1") | {"facts": [condition("x = x")]}]), "an inequality"),
        (("exp(x) <= 3", "u = 0", [box("0", "1") | {"box": {"u": ["0", "0"]}}]), "bounds numbers"),
    ],
)
def test_a_broken_proof_is_rejected(proof, complaint):
    assert complaint in (answer := verdict(*proof)).statement and not answer.valid


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"claim": []}, "no claim"),
        ({"numbers": ["x + 1"]}, "cannot be a name"),
        ({"numbers": ["Log"]}, "cannot be a name"),
        ({"numbers": ["x\u3164"]}, "cannot be a name"),
        ({"given": [["or"]]}, "joins nothing"),
        ({"given": [["!=", "x", "0"]]}, "unknown comparison"),
        ({"given": [[">=", "u", "0"]]}, "can only equal"),
        ({"given": [["=", "u", "x"]]}, "can only equal"),
        ({"given": [["=", ["+"], "0"]]}, "number of operands"),
        ({"given": [["=", ["exp", "x", "x"], "0"]]}, "number of operands"),
        ({"given": [["=", ["dot", "x", "u"], "0"]]}, "takes vectors"),
        ({"given": [["=", ["+", "x", "u"], "0"]]}, "cannot be added"),
        ({"given": [["=", ["*", "u", "u"], "0"]]}, "cannot be multiplied"),
        ({"given": [["=", ["^", "u", "2"], "0"]]}, "takes numbers"),
        ({"given": [["=", "x", 0.5]]}, "a list is expected"),
        ({"given": [["=", "x", True]]}, "a list is expected"),
    ],
)
def test_a_malformed_lemma_is_rejected(changes, complaint):
    problem = Lemma.from_table({**NAMES, "claim": "x^2 >= 0"}).problem | changes
    proof = {"steps": [], "links": [[SQUARE]]}
    assert (
        complaint
        in checker.check(ENVELOPE | {"claim": "holds", "problem": problem, "proof": proof}).statement
    )


POINT = {"x": "1", "y": "0", "t0": "0", "n": "1", "u": ["1"], "v": ["0"], "g": [["1"], ["-1"]]}


@pytest.mark.parametrize(
    ("kind", "claim", "given", "changes", "valid"),
    [
        ("fails", "exp(x) <= 2.718281828", [], {}, True),
        ("fails", "exp(x) <= 2.718281829", [], {}, False),
        ("fails", "x < 1", [], {}, True),
        ("fails", "x <= 1", [], {}, False),
        ("fails", "x < 1", "y > 0", {}, False),
        ("fails", "x < 1", "x/y >= 0", {}, False),
        ("fails", "x < 1", "sqrt(2) = 1.41421356237309504880168872420969807856967", {}, False),
        ("fails", "n < 1", [], {"n": "3/2"}, False),
        ("fails", "dot(u, v) > 0", [], {"v": ["0", "1"]}, False),
        ("fails", "E[norm(g)] <= norm(E[g])", [], {}, True),
        ("fails", "E[dot(g, u)] > 0", "dot(g, u) > 0", {}, False),
        ("fails", "x < 1", [], {"z": "0"}, False),
        ("fails", "x < 1", "x > 1", {"g": []}, False),
        ("undefined", "(-x)^(1/3) <= 1", [], {}, True),
        ("undefined", "y^-1 <= 1", [], {}, True),
        ("undefined", "y^y <= 1", [], {}, False),
        ("undefined", "log(y) <= 1", [], {}, True),
        ("undefined", "sqrt(y) <= 1", [], {}, False),
        ("undefined", "(-1)^n <= 1", [], {}, False),
        ("undefined", "1/(sqrt(2)^2 - 2 + 1e-40) >= 0", [], {}, False),
    ],
)
def test_points(kind, claim, given, changes, valid):
    proof = {"point": POINT | changes, "link": 0, "digits": 20}
    assert verdict(claim, given, None, kind=kind, proof=proof).valid == valid


@pytest.mark.parametrize(
    ("digits", "changes", "complaint"),
    [(0, {}, "digits"), (True, {}, "digits"), (10**6, {}, "digits"), (20, {"g": []}, "no value")],
)
def test_a_malformed_point_is_rejected(digits, changes, complaint):
    proof = {"point": POINT | changes, "link": 0, "digits": digits}
    assert complaint in verdict("x < 1", [], None, kind="fails", proof=proof).statement


@pytest.mark.parametrize("formula", ["1/x", "sqrt(x)", "log(x)", "(-2)^x", "exp(10^5 x)"])
def test_no_enclosure_reaches_past_a_domain_or_a_limit(formula):
    with pytest.raises(Invalid):
        Valuation([{"x": [(-1, 1)]}], 20).of(tree(term(formula)))


@pytest.mark.parametrize("function", ["exp", "log", "sqrt", "cosh", "sinh", "tanh"])
def test_enclosures_hold_the_value_of_mpmath(function):
    generator = random.Random(1)
    with mpmath.workdps(80):
        for _ in range(50):
            x = Fraction(generator.randint(1, 10**6), generator.randint(10**4, 10**6))
            ((low, high),) = Valuation([{}], 12).of((function, x))
            value = getattr(mpmath, function)(mpmath.mpf(x.numerator) / x.denominator)
            low, high = (mpmath.mpf(end.numerator) / end.denominator for end in (low, high))
            assert low <= value <= high < low + 1e-8 * (1 + abs(value))


def places(data):
    for key, entry in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(entry, dict | list):
            yield from places(entry)


def rewritten(data, old, new):
    if data == old:
        return new
    if isinstance(data, dict):
        return {key: rewritten(entry, old, new) for key, entry in data.items()}
    return [rewritten(entry, old, new) for entry in data] if isinstance(data, list) else data


def damaged(certificate, generator):
    """One part is dropped, or replaced by another: in one place, or everywhere, so that the proof stays consistent."""
    certificate = copy.deepcopy(certificate)
    spots = list(places(certificate["problem" if generator.random() < 0.6 else "proof"]))
    (holder, key), (other, other_key) = generator.choice(spots), generator.choice(spots)
    new = copy.deepcopy(
        generator.choice([other[other_key], "0", "1", "-1", "2", "1/2", "<", ">", ">=", "<=", []])
    )
    if (choice := generator.random()) < 0.25:
        del holder[key]
    elif choice < 0.6:
        holder[key] = new
    else:
        certificate = rewritten(certificate, holder[key], new)
    return certificate


@pytest.mark.parametrize(
    "name",
    [
        "root-sum",
        "cauchy",
        "variance-bounded",
        "integer-gap",
        "exp-negative",
        "exp-half",
        "positive-part",
        "nonzero",
    ],
)
def test_no_damaged_certificate_proves_a_false_lemma(name):
    """What is still accepted is searched for a counterexample, which uses none of the rules of proofs."""
    from exactgames.checker.lemma import failing_outcome, undefined_term
    from exactgames.checker.lemma.terms import negation, read_statement
    from exactgames.lemmas.search.points import Finder

    original = settle(LEARNING[name], Deadline.after(60)).certificate
    generator, rejected, seen = random.Random(name), 0, [original["problem"]]
    for _ in range(250):
        certificate = damaged(original, generator)
        if not checker.check(certificate):
            rejected += 1
        elif certificate["problem"] not in seen:
            seen.append(certificate["problem"])
            statement = read_statement(certificate["problem"])
            for link in statement.claim:

                def is_false(outcomes, statement=statement, link=link):
                    return failing_outcome(statement, link, outcomes) or undefined_term(link, outcomes)

                assert Finder(statement, negation(link, statement.sorts), is_false).draw(Deadline()) is None
    assert rejected > 125


LEARNING = suite("learning")


def test_what_is_equal_at_one_outcome_is_not_equal_in_the_mean():
    """Where ⟨g, u⟩ > 0, clearing a denominator shows that the norm in E is ‖u‖. At other outcomes it is not."""
    positive, zero = "(norm(dot(g, u)*u) + dot(g, u) norm(u))", "(norm(dot(g, u)*u) - dot(g, u) norm(u))"
    two = f"2 + (y/y - 1)/{positive}"
    gap = f"E[norm(({zero} + sqrt(2)^2 - 1)*u)] - norm(u)"
    steps = [
        {
            "rule": "lemma",
            "fact": condition(f"{two} >= 0"),
            "proof": [squares(summand([f"-({two})"]), summand(weight="2"))],
        },
        {"rule": "known", "name": "exp-sum", "terms": [term(f"sqrt({two})")]},
        {
            "rule": "cases",
            "of": condition(either := f"{gap} > 0 or {gap} > 0"),
            "proofs": [[squares(summand([gap]))]] * 2,
        },
    ]
    lemma = (f"{positive} <= 0", ["y > 0", either])
    assert verdict(*lemma, None, kind="fails", proof={"point": POINT | {"y": "1"}, "link": 0, "digits": 20})
    assert "E has rules only" in verdict(*lemma, steps).statement


def test_a_fixed_term_is_not_taken_for_a_random_one():
    context = Context({"x": "numbers", "y": "numbers", "u": "vectors", "g": "random"})
    context.assume(("and", (">", "y", 0), (">", tree(term("exp(x + (y/y - 1) dot(g, u))")), 2)))
    assert not any(context.atoms[i].is_random for i in next(iter(context.translate(("exp", "x")))))


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["x", "х"], r"x < \u0445"),
        (["x", "xᐩ1"], r"x < x\u14291"),
        (["x", "①"], r"x < \u2460"),
        (["v", "ν"], "The names v, ν are all different."),
        (["η₁", "ℓ_t'"], "η₁ < ℓ_t' fails."),
    ],
)
def test_no_name_passes_for_something_else(names, words):
    problem = Lemma.from_trees(dict.fromkeys(names, "numbers"), [], [("<", *names)]).problem
    proof = {"point": dict.fromkeys(names, "0"), "link": 0, "digits": 1}
    assert words in checker.check(ENVELOPE | {"claim": "fails", "problem": problem, "proof": proof}).statement
