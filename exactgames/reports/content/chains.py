"""The proof that a chain has these extreme invariant measures, and no others."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from exactgames.chains.measures import InvariantMeasures
from exactgames.exact.polynomials import monomial_of
from exactgames.model.chain import Chain
from exactgames.reports.content import notation
from exactgames.reports.content.notation import MOST_ROWS, counted, label, left_out
from exactgames.reports.content.setting import evidence
from exactgames.reports.document import (
    Block,
    Display,
    Figure,
    Inline,
    Math,
    Paragraph,
    Rows,
    Section,
    Table,
    Verdict,
    joined,
    prose,
    say,
)
from exactgames.reports.pictures.chains import graph

# What is larger than these would not fit the width of a page, or would fill pages that nobody reads.
_MOST_STATES_DRAWN = 12
_LARGEST_MATRIX = 10
_MOST_CLASSES = 8
_MOST_MEASURES_STATED = 3
_MOST_INFLOWS = 4
_LONGEST_FORMULA = 600

Writer = Callable[[Any], str]


def chain_blocks(result: InvariantMeasures, command: str | None = None) -> list[Block]:
    write, size = writer(result.chain.symbols), len(result.states)
    claim = (
        "exactly one invariant measure"
        if len(result) == 1
        else f"exactly {len(result):,} extreme invariant measures"
    )
    statement: list[Inline] = [f"The chain has {claim}"]
    if result.conditions:
        statement += [", wherever ", notation.some([Math(f"{write(c.lhs)} > 0") for c in result.conditions])]
    if len(result) <= _MOST_MEASURES_STATED and size <= _LARGEST_MATRIX:
        stated = [notation.listed(list(map(write, measure))) for measure in result]
        if sum(map(len, stated)) <= _LONGEST_FORMULA // 2:
            statement += [": ", joined(list(map(Math, stated)))]
    statement.append(". The others are their mixtures." if len(result) > 1 else ".")
    chain = matrix_blocks(result.chain)
    if size <= _MOST_STATES_DRAWN:
        chain.append(Figure(graph(result), "Each closed class has a colour, and shows its measure."))
    return [
        Verdict(statement, "yes"),
        Section("The chain", chain),
        Section("The measures", _measures(result, write)),
        *evidence("certificate", command),
    ]


def writer(symbols: Sequence[Any]) -> Writer:
    """Numbers, or quotients of polynomials in the symbols."""
    names = [notation.symbol(symbol.name) or "" for symbol in symbols]
    if len(set(names)) < len(names) or any(name[:1] in ("", "π", "M", "N", "i", "j") for name in names):
        names = notation.indexed("θ", len(names))

    def write(value: Any) -> str:
        if isinstance(value, int | Fraction):
            return notation.number(value)
        top, bottom = (_polynomial(part, symbols, names) for part in value.as_numer_denom())
        written = top if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}"
        return written if len(written) <= _LONGEST_FORMULA else "…"

    return write


def _polynomial(expression: Any, symbols: Sequence[Any], names: Sequence[str]) -> str:
    terms = expression.as_poly(*symbols).terms()
    return notation.polynomial({monomial_of(powers): int(c) for powers, c in terms}, names)


def matrix_blocks(chain: Chain) -> list[Block]:
    write, shown = writer(chain.symbols), range(min(len(chain.states), _LARGEST_MATRIX))
    rows: Rows = [[label(chain.states[i]), *(Math(write(chain.entry(i, j))) for j in shown)] for i in shown]
    blocks: list[Block] = [
        say("The entry $M(i, j)$, in row $i$ and column $j$, is the rate from state $i$ to state $j$."),
        Table(["", *(label(chain.states[j]) for j in shown)], rows),
    ]
    renamed: Rows = [
        [Math(write(s)), f" is “{label(s.name)}”"]
        for s in chain.symbols
        if write(s) != notation.symbol(s.name)
    ]
    if renamed:
        blocks.append(Paragraph(["Here ", notation.some(renamed), "."]))
    return blocks + left_out(len(chain.states), "states", _LARGEST_MATRIX)


def _measures(result: InvariantMeasures, write: Writer) -> list[Block]:
    blocks: list[Block] = [
        say(
            "A probability $π$ on the states is invariant if, at each state $j$, the flows in and out "
            "balance:"
        ),
        Display(Math("∑_{i ≠ j} π(i) M(i, j) = π(j) ∑_{i ≠ j} M(j, i).")),
        say(
            "A closed class is a set of states that all lead to one another, and to no other. Each carries "
            "exactly one invariant measure, and no invariant measure gives weight to a state outside them."
        ),
    ]
    if result.transient:
        states = notation.some([label(result.states[i]) for i in result.transient])
        blocks.append(
            Paragraph(["Transient, since each leads to a closed class and is in none: ", states, "."])
        )
    for c in range(min(len(result), _MOST_CLASSES)):
        period = "aperiodic" if result.periods[c] == 1 else f"of period {result.periods[c]}"
        title = f"Closed class {c + 1}: {counted(len(result.classes[c]), 'state')}, {period}"
        blocks.append(Section(title, _balance(result, dict(zip(result.classes[c], result.masses[c])), write)))
    return blocks + left_out(len(result), "closed classes", _MOST_CLASSES)


def _balance(result: InvariantMeasures, mass: dict[int, Any], write: Writer) -> list[Block]:
    """Both flows at each state as products to be checked, if they are short enough to be."""
    chain = result.chain

    def times(*factors: Any) -> str:
        return " ⋅ ".join(
            w if w.startswith(r"\frac") or " " not in w else f"({w})" for w in map(write, factors)
        )

    rows: Rows = []
    for j in list(mass)[:MOST_ROWS]:
        sources = [i for i in mass if i != j and j in chain.rates[i]]
        leaving = chain.quotient(
            sum(r for k, r in chain.rates[j].items() if k != j) + 0 * chain.denominators[j],
            chain.denominators[j],
        )
        inflow = " + ".join(times(mass[i], chain.entry(i, j)) for i in sources[: _MOST_INFLOWS + 1]) or "0"
        rows.append(
            [label(chain.states[j]), Math(write(mass[j])), Math(inflow), Math(times(mass[j], leaving))]
        )
        if len(sources) > _MOST_INFLOWS or len(inflow) > _LONGEST_FORMULA // 2 or "…" in inflow:
            rows[-1][2:] = []
    header: list[Inline] = [prose("state $j$"), Math("π(j)"), "flow in", "flow out"]
    del header[min(map(len, rows)) :]
    return [Table(header, [row[: len(header)] for row in rows]), *left_out(len(mass), "states")]
