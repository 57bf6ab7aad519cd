"""Running one check, and the status that its facts earn."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from textwrap import shorten
from typing import NamedTuple

from proofs_check.kit.claims import StatementCheck, Status
from proofs_check.kit.domains import Instance
from proofs_check.kit.facts import Fact, Facts, Role, holds, provided
from proofs_check.kit.reals import in_words

_LISTED_VALUES = 4  # more values of a case are only counted, so that a clause stays short
_LONGEST_INSTANCE = 600  # characters, so that a large game does not bury the false fact
_IF_FALSE = {
    Role.CONCLUSION: (Status.REFUTED, "The conclusion fails"),
    Role.HYPOTHESIS: (Status.INAPPLICABLE, "A hypothesis does not hold"),
    Role.ASIDE: (Status.FAILED, "A fact beside the statement fails"),
}


class Finding(NamedTuple):
    """A status, and in words what was checked or what failed."""

    status: Status
    evidence: str

    @property
    def is_false(self) -> bool:
        return self.status in (Status.REFUTED, Status.FAILED)


def examine(
    check: StatementCheck,
    instances: Sequence[Instance] | None = None,
    variant: Mapping[str, object] | None = None,
    *,
    finite_case: bool = False,
) -> Finding:
    """Run a check on its own instances or on these, up to its first false fact. `variant` goes to its
    function.

    A statement is proved only if every fact of its conclusion is general, and it has neither instances nor a
    finite case. A fact that is not settled leaves it undecided, unless a later one refutes it.
    """
    if instances is None:
        instances = check.on.instances if check.on else [Instance("", ())]
    conclusions: dict[str, list[Fact]] = defaultdict(list)
    asides, unsettled = 0, None
    for instance in instances:
        for fact in _facts(check, instance, variant or {}):
            if fact.holds is False:
                return _witness(*_IF_FALSE[fact.role], fact, instance)
            if fact.holds is None:
                unsettled = unsettled or _witness(Status.UNDECIDED, "Not settled", fact, instance)
                if fact.role is Role.HYPOTHESIS:
                    break
            elif fact.role is Role.CONCLUSION:
                conclusions[instance.name].append(fact)
            elif fact.role is Role.ASIDE:
                asides += fact.count
    if unsettled:
        return unsettled
    if not conclusions:
        return Finding(Status.VACUOUS if check.on else Status.NOT_CHECKABLE, "There is nothing to compare.")
    status, words = _earned(conclusions, may_be_proved=not check.on and not finite_case)
    return Finding(status, words + (f" Beside the statement, {several(asides, 'fact')}." if asides else ""))


def _facts(check: StatementCheck, instance: Instance, variant: Mapping[str, object]) -> Facts:
    for hypothesis in check.given:
        if isinstance(hypothesis, str):
            continue
        met = hypothesis.test(*instance.arguments)
        if hypothesis.technical and not met:
            yield provided(Fact(None, f"this check runs only where {hypothesis.words}"))
        yield provided(holds(met, hypothesis.words))
    for fact in check.function(*instance.arguments, **variant) or ():
        if not isinstance(fact, Fact):
            raise TypeError(f"a check yields facts, such as at_most(...) or holds(...), not {fact!r}")
        yield fact


def _witness(status: Status, opening: str, fact: Fact, instance: Instance) -> Finding:
    place = f" in {instance.name} ({shorten(str(instance), _LONGEST_INSTANCE)})" if instance.name else ""
    return Finding(status, f"{opening}{place}: {str(fact).removesuffix('.')}.")


def _earned(conclusions: Mapping[str, Sequence[Fact]], may_be_proved: bool) -> Finding:
    """What true facts add up to. Instances with the same scope share one clause."""
    facts = [fact for part in conclusions.values() for fact in part]
    count = sum(fact.count for fact in facts)
    if may_be_proved and all(fact.general for fact in facts):
        return Finding(Status.PROVED, f"All cases, by {several(count, 'symbolic or certified fact')}.")
    by_scope = defaultdict(list)
    for name, part in conclusions.items():
        by_scope[_scope(part)].append(name)
    clauses = (f"{', '.join(names)} {scope}".strip() for scope, names in by_scope.items())
    link = " in " if any(conclusions) else " "  # the sole instance of a check without a domain has no name
    words = (several(count, "comparison") + link + "; ".join(clauses)).strip()
    return Finding(Status.VACUOUS if all(fact.vacuous for fact in facts) else Status.VERIFIED, words + ".")


def _scope(facts: Sequence[Fact]) -> str:
    """The cases of the facts that say something, or of all if none does."""
    informative = [fact for fact in facts if not fact.vacuous]
    cases: dict[str, dict[object, None]] = defaultdict(dict)
    for fact in informative or facts:
        for name, value in fact.where.items():
            cases[name][value if isinstance(value, int | str) else in_words(value)] = None
    parts = [_range(name, values) for name, values in cases.items()]
    if any(fact.tight for fact in informative):
        parts.append("with equality")
    if len(informative) < len(facts):
        parts.append("vacuous in other cases" if informative else "vacuous")
    return f"[{'; '.join(parts)}]" if parts else ""


def _range(name: str, found: Iterable[object]) -> str:
    values = list(found)
    numbers = sorted(value for value in values if isinstance(value, int))
    whole = len(numbers) == len(values)
    if whole and len(values) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{name} = {numbers[0]} to {numbers[-1]}"
    if len(values) <= _LISTED_VALUES:
        return f"{name} = {', '.join(map(str, numbers if whole else values))}"
    return f"{len(values)} values of {name}" + (f" up to {numbers[-1]}" if whole else "")


def several(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
