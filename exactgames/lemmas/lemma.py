"""A lemma: its variables, hypotheses and claim, its parameters, and the answer that is expected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from exactgames.checker.lemma.notation import sentence, written
from exactgames.checker.lemma.terms import SORTS, Condition, Sorts, Statement, declare, read_statement
from exactgames.checker.reading import Invalid, at
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import Node
from exactgames.exact.result import Displayed
from exactgames.exact.words import plain, text
from exactgames.lemmas.reading import conditions, parse, undeclared_numbers, vector_names
from exactgames.lemmas.search.trees import Json, calls, names, to_json
from exactgames.lemmas.spelling import require_one_reading
from exactgames.tables.keys import Keys, known_keys, read_parameters, read_text_entry

KEYS = ("title", *SORTS, "given", "claim", "parameters", "expect", "notes")
MAX_NAMES = 100
MAX_CONDITIONS = 200


@dataclass(frozen=True, repr=False)
class Lemma(Displayed):
    """For all values of the variables that meet the hypotheses, the claim is defined and holds.

    >>> lemma = Lemma.from_table({"numbers": ["p"], "claim": "p(1 - p) <= c", "parameters": {"c": "1/4"}})
    >>> lemma.with_parameters(c="1/5")
    For all real p: p*(1 - p) <= 1/5.
    """

    statement: Statement
    title: str = ""
    parameters: Mapping[str, Fraction] = field(default_factory=dict)
    expect: Mapping[str, bool] = field(default_factory=dict)
    notes: str = ""
    source: Keys = field(default_factory=dict, compare=False)

    @classmethod
    def from_trees(cls, sorts: Sorts, given: Sequence[Condition], claim: Sequence[Condition]) -> "Lemma":
        """From the checker's trees, such as ("<=", ("^", "x", 2), 1). `sorts` maps each name to its key of a file."""
        try:
            with at("lemma"):
                return cls(read_statement(_problem(Statement(dict(sorts), tuple(given), tuple(claim)))))
        except Invalid as error:
            raise InputError(str(error)) from None

    @classmethod
    def from_table(cls, table: Keys, parameters: Keys | None = None, *, infer: bool = False) -> "Lemma":
        """Read the keys of a lemma file. With `infer`, a name that is not declared may be a real number."""
        known_keys(table, KEYS, ["claim"])
        values = read_parameters(table.get("parameters"), parameters)
        source = {**table, "parameters": {**table["parameters"], **parameters}} if parameters else table
        statement, sorts = _read(table, values, infer)
        expect = known_keys(table.get("expect", {}), ["holds"])
        if not all(isinstance(answer, bool) for answer in expect.values()):
            raise InputError("expect.holds: true or false is needed")
        title, notes = read_text_entry(table, "title"), read_text_entry(table, "notes")
        return cls(statement, title, values, dict(expect), notes, {**source, **sorts})

    def with_parameters(self, /, **values: Any) -> "Lemma":
        """The same lemma, read again at other values of some parameters."""
        return self.from_table(self.source or self.to_json(), values)

    def with_claim(self, claim: Sequence[Condition]) -> "Lemma":
        return replace(self, statement=self.statement._replace(claim=tuple(claim)), source={}, parameters={})

    @property
    def problem(self) -> Json:
        """As a certificate holds it."""
        return _problem(self.statement)

    def is_subject_of(self, certificate: Keys) -> bool:
        """Whether an accepted certificate is about this lemma, whatever the order of its variables and hypotheses."""
        if certificate["kind"] != "lemma":
            return False
        own, other = self.statement, read_statement(certificate["problem"])
        return (own.sorts, {*own.given}, own.claim) == (other.sorts, {*other.given}, other.claim)

    def to_json(self) -> Json:
        """The lemma as it was read, with the parameters' values in its formulas. It can be read again."""
        sorts, given, claim = self.statement
        return {
            "title": self.title,
            **_by_sort(sorts),
            "given": list(map(written, given)),
            "claim": written(claim[0] if len(claim) == 1 else ("and", *claim)),
            "parameters": {name: text(value) for name, value in self.parameters.items()},
            "expect": dict(self.expect),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        words = sentence(self.statement)
        words = words[0].upper() + words[1:] if words.startswith(("for all ", "if ")) else words
        return f"{plain(self.title)}\n{words}." if self.title else f"{words}."


def _by_sort(sorts: Sorts) -> Json:
    return {sort: [name for name in sorts if sorts[name] == sort] for sort in SORTS}


def _problem(statement: Statement) -> Json:
    sorts, given, claim = statement
    return {**_by_sort(sorts), "given": list(map(to_json, given)), "claim": list(map(to_json, claim))}


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _read(table: Keys, parameters: Mapping[str, Fraction], infer: bool) -> tuple[Statement, Json]:
    sorts: dict[str, str] = {}
    for sort in SORTS:
        for entry in _listed(table.get(sort)):
            with located(sort):
                if not isinstance(entry, str):
                    raise InputError('a list of names in quotes is needed, such as ["x", "y"]')
                for name in entry.replace(",", " ").split():
                    _declare(sorts, name, sort, parameters)
    entries = [(f"given[{k}]", entry) for k, entry in enumerate(_listed(table.get("given")))]
    entries += [("claim", entry) for entry in _listed(table["claim"])]
    if not any(place == "claim" for place, _ in entries):
        raise InputError("claim: it is empty")
    if len(entries) > MAX_CONDITIONS:
        raise InputError(f"there are more formulas than the limit of {MAX_CONDITIONS}")
    entries += _take_symbols([entry for _, entry in entries if _is_from_sympy(entry)], sorts, parameters)
    formulas = []
    for place, entry in entries:
        with located(place):
            formulas.append(_formula(entry, sorts, parameters))
    if infer:
        for name in undeclared_numbers([pair for pair in formulas if pair[0]], sorts, parameters):
            _declare(sorts, name, "numbers", parameters)
    given: list[Condition] = []
    claim: list[Condition] = []
    for (place, _), (typed, formula) in zip(entries, formulas):
        with located(place):
            require_one_reading(typed, formula, {*sorts, *parameters} - vector_names(sorts))
            (claim if place == "claim" else given).extend(conditions(formula, sorts, parameters))
    _require_one_meaning_of_e(sorts, (*given, *claim))
    return Lemma.from_trees(sorts, given, claim).statement, _by_sort(sorts)


def _declare(sorts: dict[str, str], name: str, sort: str, parameters: Mapping[str, Fraction]) -> None:
    if name in parameters:
        raise InputError(f"{name} is both a variable and a parameter")
    if len(sorts) >= MAX_NAMES:
        raise InputError(f"there are more variables than the limit of {MAX_NAMES}")
    try:
        declare(sorts, name, sort)
    except Invalid as error:
        raise InputError(str(error)) from None


def _is_from_sympy(entry: Any) -> bool:
    return isinstance(entry, bool) or type(entry).__module__.startswith("sympy.")


def _take_symbols(
    relations: list[Any], sorts: dict[str, str], parameters: Mapping[str, Fraction]
) -> list[tuple[str, Any]]:
    """Declare the symbols of sympy's relations, and give their assumptions as hypotheses."""
    if not relations:
        return []
    from exactgames.lemmas.foreign import symbols

    hypotheses = []
    for name, sort, assumed in symbols(relations):
        if name in parameters and (assumed or sort != "numbers"):
            raise InputError(f"the parameter {name} must be a symbol without assumptions")
        if sorts.get(name, sort) not in (sort, "integers"):
            raise InputError(
                f"{name} is declared among the {sorts[name]}, but its sympy symbol is among the {sort}"
            )
        if name not in sorts and name not in parameters:
            _declare(sorts, name, sort, parameters)
        hypotheses += [(f"the symbol {name}", relation) for relation in assumed]
    return hypotheses


def _formula(entry: Any, sorts: Sorts, parameters: Mapping[str, Fraction]) -> tuple[str, Node]:
    """The text, if there is one, and the tree."""
    if isinstance(entry, str):
        return parse(entry, sorts, parameters)
    if isinstance(entry, Node):
        return "", entry
    if not _is_from_sympy(entry):
        raise InputError('a comparison in quotes is needed, such as "x >= 0"')
    from exactgames.lemmas.foreign import relation

    return "", relation(entry)


def _require_one_meaning_of_e(sorts: Sorts, formulas: tuple[Condition, ...]) -> None:
    """The mean of what is not random is itself, so E on it is a slip, or a product."""
    for mean in calls(("and", *formulas), "E"):
        if "E" in sorts or "random" not in map(sorts.get, names(mean)):
            raise InputError("E[...] is an expectation: declare the `random` vectors, and name no variable E")
