"""Proving a goal by applying an increasing function to both sides, so that a root, log or exp is undone."""

from fractions import Fraction
from functools import partial

from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import Condition, Term, difference, minus, negation
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.exact.vectors import primitive
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.identities import by_linear_identity
from exactgames.lemmas.search.system import Ring, atoms_under, squares_step, summand_json
from exactgames.lemmas.search.trees import Steps, calls, names, term_of, times

# Each squaring doubles the degree.
_MOST_SQUARINGS = 3
# A product of more factors than this has too high a degree.
_MOST_FACTORS = 8


def by_squaring(draft: Draft, goal: Condition) -> Steps | None:
    """P >= Q follows from P >= 0 and P² >= Q². One of the two sides is a multiple of a square root."""
    if draft.depth >= _MOST_SQUARINGS:
        return None
    context = draft.context
    polynomial = context.translate(difference(goal)[0])
    algebra = Ring(context)
    cleared, denominators = algebra.cleared(polynomial)
    f = context.times(algebra.lower(cleared))
    roots = {i for m in f for i in m if context.atoms[i].kind == "root" and context.atoms[i].indices == (2,)}
    parts = [_separated(f, i) for i in sorted(roots, reverse=True) if names(context.atoms[i].term)]
    # A root alone on the smaller side is best, since the sign of the other side is then usually plain.
    for larger, rest in [*(part[::-1] for part in parts), *parts]:
        p, q = term_of(context, larger), term_of(context, combine([(-1, rest)]))
        if -1 not in draft.samples.signs(p) and draft.show((">=", p, 0), deeper=1):
            squared = partial(_by_squares_of_sides, p=p, q=q, denominators=denominators)
            if -1 in draft.samples.signs(_gap_of_squares(context, p, q)):
                return draft.split((">=", q, 0), goal, squared, deeper=0)
            return squared(draft, goal)
    return None


def _separated(f: Polynomial, atom: int) -> tuple[Polynomial, Polynomial]:
    """The terms with the atom, and those without."""
    return {m: c for m, c in f.items() if atom in m}, {m: c for m, c in f.items() if atom not in m}


def _gap_of_squares(context: Context, p: Term, q: Term) -> Term:
    return term_of(context, context.translate(("+", ("^", p, 2), minus(("^", q, 2)))))


def _by_squares_of_sides(
    draft: Draft, goal: Condition, p: Term, q: Term, denominators: list[Term]
) -> Steps | None:
    """With D = Q − P, which is the goal's negation times its denominators, D² + 2DP + (P² − Q²) = 0."""
    if draft.knows(("<", q, 0)):
        return by_linear_identity(draft, goal)
    gap, relation = _gap_of_squares(draft.context, p, q), difference(goal)[1]
    if not draft.show((relation, gap, 0), deeper=1):
        return None
    d = [difference(negation(goal, {}))[0], *denominators]
    if relation == ">":
        summands = [summand_json(1, [gap], []), summand_json(1, [], d + d), summand_json(2, [], [*d, p])]
    else:
        summands = [summand_json(1, d + d, []), summand_json(2, d, [p]), summand_json(1, [], [gap])]
    return [*draft.steps, squares_step(summands)]


def by_exponentiating(draft: Draft, goal: Condition) -> Steps | None:
    """r + Σ k log u >= 0, with whole numbers k, follows from exp(r) Π u^k >= 1.

    This is tried if it leaves no more exponentials than there were: if r is 0, or some u has an exponential.
    """
    context, (term, relation) = draft.context, difference(goal)
    f = context.translate(term)
    logs = {m: c for m, c in f.items() if any(context.atoms[i].kind == "log" for i in m)}
    if not logs or any(len(m) > 1 for m in logs) or not any(names(context.atoms[i].term) for (i,) in logs):
        return None
    counts = dict(zip(logs, primitive(list(logs.values()))))
    scale = next(Fraction(counts[m]) / c for m, c in logs.items())
    rest = {m: scale * c for m, c in f.items() if m not in logs}
    has_exp = any(context.atoms[i].kind == "exp" for i in atoms_under(context, [logs]))
    if (rest and not has_exp) or sum(map(abs, counts.values())) > _MOST_FACTORS:
        return None
    larger, smaller = (
        [context.atoms[i].term[1] for (i,), k in counts.items() for _ in range(sign * k)] for sign in (1, -1)
    )
    if rest:
        larger.append(("exp", term_of(context, rest)))
    p, q = times(*larger), times(*smaller)
    if not draft.show((relation, p, q), deeper=1):
        return None
    for factors in (larger, smaller):
        if len(factors) > 1:
            draft.known("log-product", *factors)
    return _by_tangent(draft, goal, "log-tangent", q, p)


def by_logarithm(draft: Draft, goal: Condition) -> Steps | None:
    """Π exp u >= Π exp v follows from Σ u >= Σ v."""
    context, (term, relation) = draft.context, difference(goal)
    f = context.translate(term)
    if len(f) != 2 or sum(f.values()) or not any(names(context.atoms[i].term) for m in f for i in m):
        return None
    factors = [[context.atoms[i].term for i in m] for m in sorted(f, key=f.__getitem__, reverse=True)]
    if any(calls(factor, "exp")[:1] != [factor] for side in factors for factor in side):
        return None
    u, v = (("+", 0, *(factor[1] for factor in side)) for side in factors)
    if not draft.show((relation, term_of(context, context.translate(("+", u, minus(v)))), 0), deeper=1):
        return None
    for side in factors:
        if len(side) > 1:
            draft.known("exp-sum", *(factor[1] for factor in side))
    return _by_tangent(draft, goal, "exp-tangent", u, v)


def _by_tangent(draft: Draft, goal: Condition, name: str, u: Term, at: Term) -> Steps | None:
    """A function whose tangents rise, and lie all on one side of it, is increasing."""
    draft.known(name, u, at)
    return by_linear_identity(draft, goal)
