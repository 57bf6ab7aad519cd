"""Proving a goal by one identity of squares, with cheap and small programs first.

If the goal has to be multiplied by something that may be 0, the identity only shows that this is 0 where the goal
fails. The search then goes on with that equation.
"""

from collections.abc import Iterator

from exactgames.checker.lemma.facts import Context, constant
from exactgames.checker.lemma.steps import vanishing
from exactgames.checker.lemma.terms import Condition, Term, difference, minus, negation, read_term
from exactgames.checker.reading import Invalid
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.linear import forced, usual_squares, weigh
from exactgames.lemmas.search.program import Decomposition, Element, Level, Program, ProgramTooLarge, Shapes
from exactgames.lemmas.search.system import System, sign_of, squares_step, summand_json
from exactgames.lemmas.search.trees import Json, Steps, calls

# Each round of new equations removes at least one variable, and lemmas seldom have more that need it.
_MOST_ROUNDS = 6
# With these many products of facts, a linear program takes about 30 ms and 300 ms.
_FEW_PRODUCTS, _MANY_PRODUCTS = 80, 700
_FEW_LEVELS = 3  # the next has too many monomials to be quick


def by_linear_identity(draft: Draft, goal: Condition) -> Steps | None:
    return _by_identity(draft, goal, 0)


def by_small_identity(draft: Draft, goal: Condition) -> Steps | None:
    """For use among many facts, of which few products are tried."""
    return _by_identity(draft, goal, 0, _FEW_PRODUCTS)


def by_semidefinite_identity(draft: Draft, goal: Condition) -> Steps | None:
    return _by_identity(draft, goal, draft.effort) if draft.effort else None


def by_known_fact(draft: Draft, goal: Condition) -> Steps | None:
    """The goal is 0 >= 0, or a fact."""
    term, relation = difference(goal)
    denied = difference(negation(goal, draft.context.sorts))[0]
    if relation == ">=" and draft.context.is_zero(draft.context.translate(term)):
        return [*draft.steps, squares_step([summand_json(1, [denied], [])])]
    if draft.knows(goal):
        sides = [([term], []), ([], [denied])] if relation == ">" else [([denied], []), ([], [term])]
        return [*draft.steps, squares_step([summand_json(1, *side) for side in sides])]
    return None


def sign_denominators(draft: Draft, goal: Condition) -> None:
    """Prove the sign of each denominator that has one, so that clearing it takes no square."""
    for i in draft.kinds(goal).get("reciprocal", ()):
        atom = draft.context.atoms[i]
        if atom.term[0] == "^" and not sign_of(draft.context, atom.arguments[0]):
            seen = draft.samples.signs(atom.term[1])
            for relation in [r for r, other in ((">", -1), ("<", 1)) if other not in seen]:
                if draft.show((relation, atom.term[1], 0), _without_own_denominators):
                    break


def _without_own_denominators(draft: Draft, goal: Condition) -> Steps | None:
    """Facts with a denominator of unknown sign are of no use in finding that sign, and would start this again."""
    context = draft.context
    unsigned = {
        i
        for i, a in enumerate(context.atoms)
        if a.kind == "reciprocal" and not sign_of(context, a.arguments[0])
    }
    context.facts = {
        k: f for k, f in context.facts.items() if unsigned.isdisjoint(i for m in f.polynomial for i in m)
    }
    return by_linear_identity(draft, goal)


def _levels(shapes: Shapes, effort: int) -> Iterator[Level]:
    """The shapes to try, from the goal's own degree up. The goal gets a multiplier where the plain shape has failed."""
    own = max(shapes.inequalities[0].degree, 1)
    top = max(extent.degree for extent in (*shapes.inequalities, *shapes.equations))
    even = max(top + top % 2, 2)
    if effort == 0:
        yield from (
            Level(own, is_capped=True),
            Level(even),
            Level(max(top, own + 1), has_multiplier=True),
            Level(own + 2, has_multiplier=True),
        )
    elif effort == 1:
        yield from (
            Level(own + own % 2, is_capped=True),
            Level(even),
            Level(max(top, own + 1), has_multiplier=True),
        )
        yield from (Level(even + 2), Level(max(even, own + 2), has_multiplier=True))
    else:
        yield from (Level(even + 2 * effort - 2, has_multiplier=True), Level(even + 2 * effort))


def _by_identity(
    draft: Draft, goal: Condition, effort: int, most_products: int = _MANY_PRODUCTS
) -> Steps | None:
    system = System(draft.context, goal)
    shapes = Shapes(system)
    written = _written(shapes, goal) if effort == 0 else []
    levels = list(dict.fromkeys(_levels(shapes, effort)))
    for level in levels[:_FEW_LEVELS] if most_products == _FEW_PRODUCTS else levels:
        draft.deadline.check()
        try:
            program = Program(shapes, level._replace(most_products=most_products))
        except ProgramTooLarge:
            continue
        if not any(block.closes or block.has_goal for block in program.blocks):
            continue
        if solution := _solution(draft, program, written, effort):
            step = program.step(solution)
            if any(square.block.closes for _, square in solution.squares):
                return [*draft.steps, step]
            if proof := _with_equations(draft.copy(), goal, step, effort):
                return proof
    return None


def _solution(
    draft: Draft, program: Program, written: list[dict[Element, Rational]], effort: int
) -> Decomposition | None:
    """Different levels and goals often lead to one program, so those that failed are remembered."""
    blocks = [(tuple(b.polynomial.items()), tuple(b.basis), b.closes, b.has_goal) for b in program.blocks]
    key = (effort > 0, *blocks, *(tuple(column.items()) for column in program.free))
    if key in draft.memory:
        return None
    if effort:
        from exactgames.lemmas.search.semidefinite import solve_exactly

        solution = solve_exactly(program, draft.deadline)
    else:
        found = (forced(program), weigh(program, usual_squares(program, written), draft.deadline))
        solution = min(filter(None, found), key=_preference, default=None)
    draft.deadline.check()
    if solution is None:
        draft.memory[key] = None
    return solution


def _preference(solution: Decomposition) -> tuple[bool, int]:
    return not any(square.block.closes for _, square in solution.squares), len(solution.squares)


def _with_equations(draft: Draft, goal: Condition, step: Json, effort: int) -> Steps | None:
    """Only the terms that hold the goal's negation are followed up: the others vanish wherever the goal is sharp."""
    context, before = draft.context, System(draft.context, goal)
    for summand in step["sum"]:
        weak = [read_term(term, context.sorts) for term in summand["nonnegative"]]
        zero = vanishing(weak, read_term(summand["square"], context.sorts))
        if constant(context.translate(zero)):
            return [*draft.steps, step]
        if _is_with_goal(before, summand, context) or len(context.translate(zero)) <= 2:
            context.assume(("=", zero, 0))
    draft.steps.append(step)
    after = System(context, goal)
    is_new = (len(after.solved), len(after.equations)) > (len(before.solved), len(before.equations))
    if not is_new or draft.depth >= _MOST_ROUNDS:
        return None
    draft.depth += 1
    return by_linear_identity(draft, goal) or (_by_identity(draft, goal, effort) if effort else None)


def _is_with_goal(system: System, summand: Json, context: Context) -> bool:
    denied = system.inequalities[0]
    term = (*denied.nonnegative, *denied.positive)[0]
    return any(read_term(t, context.sorts) == term for t in (*summand["positive"], *summand["nonnegative"]))


def _written(shapes: Shapes, goal: Condition) -> list[dict[Element, Rational]]:
    """The vectors and the bases of powers in the goal and the facts, and the sums and differences in inner products."""
    system = shapes.system
    context = system.context
    everything = ("and", goal, *(fact.term for fact in context.facts.values()))
    terms: list[Term] = [call[1] for call in calls(everything, "norm", "^")]
    for _, u, v in calls(everything, "dot"):
        terms += [u, v, ("+", u, v), ("+", u, minus(v))]
    found = []
    for term in dict.fromkeys(terms):
        try:
            polynomial = context.translate(term)
        except Invalid:
            continue
        if len(polynomial) < 2 or any(i >= system.size for monomial in polynomial for i in monomial):
            continue
        expression: dict[Element, Rational] = {}
        for monomial, c in system.lower(system.reduced(system.cleared(polynomial)[0])).items():
            vector = next((i for i in monomial if context.atoms[i].kind == "vector"), None)
            expression[sum(shapes.units[i].packed for i in monomial if i != vector), vector] = c
        if expression:
            found.append(expression)
    return found
