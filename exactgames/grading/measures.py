"""Grading invariant measures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice, permutations

from exactgames.chains.classes import closed_classes
from exactgames.chains.measures import invariant_measures
from exactgames.exact.errors import InputError, unknown
from exactgames.exact.expressions import exact_value
from exactgames.exact.expressions.tree import number, variable
from exactgames.exact.vectors import Vector, normalized
from exactgames.exact.words import text
from exactgames.grading.comparisons import grade_comparison
from exactgames.grading.conclusion import ClaimGrade, graded, tentative, together, unchecked
from exactgames.grading.reading.claims import Assertion, ClaimedVector, Compared, Remark, Unread
from exactgames.grading.reading.vectors import (
    TypedVector,
    VectorReader,
    is_mix,
    not_a_mix,
    read_condition,
    unrounded,
)
from exactgames.grading.result import Grade
from exactgames.limits.deadline import Deadline
from exactgames.model.chain import Chain
from exactgames.model.rational_functions import Quotient

Edges = Sequence[tuple[int, int, Fraction]]

_TRIALS = 30  # values of the symbols at which a counterexample is sought; a wrong formula fails at nearly all


def grade_on_chain(chain: Chain, claims: Sequence[Assertion], deadline: Deadline) -> list[ClaimGrade]:
    """Any vector in an answer on a chain is a measure."""
    reader = VectorReader(chain.states, ("mu", "pi", "nu", "p", "x", "state"))
    claims = [end for claim in claims for end in _ends(claim, reader)]
    outright = [claim for claim in claims if isinstance(claim, ClaimedVector) and claim.where is None]
    vectors = [claim for claim in outright if claim.role != "point" and not claim.supposed]

    def check(given: Sequence[ClaimedVector], complete: bool) -> Grade:
        return grade_measures(chain, list(map(reader.typed, given)), complete)

    found = [graded(v, "measure", partial(check, [v], False)) for v in vectors if v.role != "measures"]
    if whole := [v for v in vectors if v.role == "measures"]:
        found.insert(0, graded(together(whole), "measures", partial(check, whole, True)))
    for claim in claims:
        if isinstance(claim, Compared) and claim.where is None:
            compare = partial(grade_comparison, claim, {}, 1, [], deadline)
            found.append(tentative(graded(claim, "remark", compare)))
        elif isinstance(claim, Remark) and claim.where is None:
            remark = partial(_grade_remark, chain, claim.name, bool(vectors))
            found.append(graded(claim, "remark", remark, claim.name))
        elif not any(claim is vector for vector in vectors):
            cause = "it was not read" if isinstance(claim, Unread) else "it is not about a chain"
            found.append(unchecked(claim, cause))
    return found


def _ends(claim: Assertion, reader: VectorReader) -> list[Assertion]:
    """A segment of measures, as in "(a, 0, 1 - a) for 0 <= a <= 1", is given by its two ends."""
    if not isinstance(claim, ClaimedVector) or not claim.where or claim.unless:
        return [claim]
    with suppress(InputError):
        where, entries = read_condition(claim.where), reader.typed(claim).entries
        if len(names := list(where.names)) == 1 and where == read_condition(f"0 <= {names[0]} <= 1"):
            a = variable(names[0])
            ends = [[exact_value(entry, {a.name: Fraction(k)}) for entry in entries] for k in (0, 1)]
            between = [number(first) + a * number(last - first) for first, last in zip(*ends)]
            if all(Quotient.of(e, names) == Quotient.of(b, names) for e, b in zip(entries, between)):
                return [replace(claim, written=end, where=None) for end in ends]
    return [claim]


def _grade_remark(chain: Chain, name: str, has_measure: bool) -> Grade:
    if name == "works" and has_measure:
        return Grade("right", "this is checked with the measure.")
    if name not in ("irreducible", "unique"):
        return Grade("review", "it was not shown")
    classes = closed_classes(chain.rates)
    holds = len(classes) == 1 and (name == "unique" or len(classes[0]) == len(chain.states))
    listed = ", ".join("{" + ", ".join(chain.states[i] for i in states) + "}" for states in classes)
    subject = "the closed classes are" if len(classes) > 1 else "the closed class is"
    return Grade("right" if holds else "wrong", f"{subject} {listed}.")


def grade_measures(chain: Chain, claimed: Sequence[TypedVector], complete: bool) -> Grade:
    """Each must be invariant. If the list is claimed to be `complete`, it must hold just the extreme ones."""
    if chain.symbols:
        return _grade_symbolic(chain, claimed, complete)
    return _grade_numeric(chain, [typed.values({}) for typed in claimed], complete)


def _grade_numeric(chain: Chain, measures: Sequence[Vector], complete: bool) -> Grade:
    edges = list(chain.edges())
    for measure in measures:
        if not _is_invariant(edges, measure):
            fault = _imbalance(chain, edges, measure) if is_mix(measure) else not_a_mix(measure)
            return Grade("wrong", fault, {"measure": measure}, tuple(_slips(edges, measure)))
    if not complete:
        return Grade("right", "as much flows into each state as out of it.")
    classes = closed_classes(chain.rates)
    supports = [tuple(i for i, mass in enumerate(measure) if mass) for measure in measures]
    for measure, support in zip(measures, supports):
        if support not in classes:
            why = f"{_on(chain, support)} is invariant, but not extreme."
            return Grade("wrong", why, {"measure": measure})
    if missing := [k for k, states in enumerate(classes) if states not in supports]:
        example = {"measure": invariant_measures(chain)[missing[0]]}
        return Grade("wrong", f"{_on(chain, classes[missing[0]])} is missing.", example, ("missing class",))
    return Grade("right", "these are all the extreme invariant measures.")


def _on(chain: Chain, states: Sequence[int]) -> str:
    return f"the measure on {{{', '.join(chain.states[i] for i in states)}}}"


def _flows(edges: Edges, measure: Vector) -> list[tuple[Fraction, Fraction]]:
    """What flows into and out of each state."""
    entering, leaving = [Fraction(0)] * len(measure), [Fraction(0)] * len(measure)
    for i, j, rate in edges:
        if i != j:
            entering[j] += (flow := measure[i] * rate)
            leaving[i] += flow
    return list(zip(entering, leaving))


def _is_invariant(edges: Edges, measure: Vector) -> bool:
    return is_mix(measure) and all(entering == leaving for entering, leaving in _flows(edges, measure))


def _imbalance(chain: Chain, edges: Edges, measure: Vector) -> str:
    flows = zip(chain.states, _flows(edges, measure))
    state, entering, leaving = next((state, into, out) for state, (into, out) in flows if into != out)
    return f"the flow into the state {state} is {text(entering)}, but the flow out of it is {text(leaving)}."


def _slips(edges: Edges, measure: Vector) -> Iterator[str]:
    if sum(measure) and _is_invariant(edges, normalized(measure)):
        yield "not normalised"
    if _is_invariant(edges, unrounded(measure)):
        yield "rounded"
    totals, drifts = [Fraction(0)] * len(measure), [Fraction(0)] * len(measure)
    for i, j, rate in edges:
        totals[i] += max(rate, Fraction(0))
        drifts[i] += rate * (measure[j] - measure[i])
    # Either the arrows were reversed, or Mμ = μ was solved in place of μM = μ.
    if _is_invariant([(j, i, rate) for i, j, rate in edges], measure) or (any(measure) and not any(drifts)):
        yield "transposed"
    if _is_invariant([(i, j, rate / totals[i]) for i, j, rate in edges if rate > 0], measure):
        yield "jump chain"


def _grade_symbolic(chain: Chain, claimed: Sequence[TypedVector], complete: bool) -> Grade:
    """Right if the formulas are those of extreme measures, and wrong if they fail at some values."""
    names = [symbol.name for symbol in chain.symbols]
    for name in {name for typed in claimed for entry in typed.entries for name in entry.names} - {*names}:
        raise unknown("name", name, names)
    given = [[Quotient.of(entry, names) for entry in typed.entries] for typed in claimed]
    extreme = [[Quotient.of(mass, names) for mass in measure] for measure in invariant_measures(chain)]
    if all(measure in extreme for measure in given) and (not complete or all(m in given for m in extreme)):
        return Grade("right", f"the balance holds as an identity in {', '.join(names)}.")
    small = [Fraction(1, k) for k in range(3, len(names) + 8)]
    for trial in islice(permutations(small, len(names)), _TRIALS):
        values = dict(zip(names, trial))
        try:
            there, measures = chain.at(values), [typed.values(values) for typed in claimed]
        except InputError:  # a rate is negative there, or a divisor is 0
            continue
        rows = enumerate(zip(there.rates, chain.rates))
        same_edges = all(a.keys() - {i} == b.keys() - {i} for i, (a, b) in rows)
        if same_edges and (grade := _grade_numeric(there, measures, complete)).correct is False:
            where = ", ".join(f"{name} = {text(value)}" for name, value in values.items())
            return replace(grade, explanation=f"with {where}, {grade.explanation}")
    return Grade("undecided", "it is no extreme measure, but it holds at the values that were tried.")
