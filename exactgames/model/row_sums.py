"""What the sums of a chain's rows show: a matrix the wrong way round, a slip in one row, or rates.

Nothing here settles an answer. It only refuses, or says how the matrix was read.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import repeat
from math import lcm
from typing import TYPE_CHECKING

from exactgames.exact.errors import InputError
from exactgames.exact.words import text
from exactgames.tables.choices import Reading, two_readings

if TYPE_CHECKING:
    from exactgames.model.chain import Chain

# Lines that sum to these are those of a stochastic matrix, of one in per cent, and of a generator.
_TOTALS = (1, 100, 0)
# Rounded entries may miss a total by one part in this many.
_ROUNDING = 50
_SMALL = 20  # of a numeric chain with more states, only two columns are tried before all are
_WRONG_WAY = (
    'the matrix is ambiguous: {} and its rows do not, but rows are read as "from". State which are "from" with '
    '--from columns or --from rows, with origin="columns" or "rows" in Python, with the key from = "columns" or '
    '"rows", or in the corner of a table with to\\from or from\\to'
)


class RowSums:
    """The sum of row i is tops[i]/denominators[i]."""

    def __init__(self, chain: "Chain") -> None:
        self.chain, self.tops = chain, [sum(row.values()) for row in chain.rates]

    def all_at(self, total: int, roughly: bool = False) -> bool:
        return all(self._hits(total, roughly))

    def missing(self, total: int, roughly: bool = True) -> list[int]:
        """The rows that have another sum."""
        return [i for i, hit in enumerate(self._hits(total, roughly)) if not hit]

    def _hits(self, total: int, roughly: bool) -> Iterator[bool]:
        if roughly and not self.chain.symbols:
            return map(_is_near, self.tops, self.chain.denominators, repeat(total))
        return (total * bottom == top for top, bottom in zip(self.tops, self.chain.denominators))

    def slip(self) -> tuple[int, int] | None:
        """A total that at least half of the rows share out among several states, and a row that misses it."""
        rates, denominators = self.chain.rates, self.chain.denominators
        for total in _TOTALS:
            if not 0 < len(off := self.missing(total)) <= len(rates) / 2 or not any(rates[i] for i in off):
                continue
            split = sum(len(row) > 1 for row in rates) - sum(len(rates[i]) > 1 for i in off)
            # One such row may be chance among whole numbers, but hardly among probabilities.
            if split > 1 or (split and total == 1 and any(denominators[i] != 1 for i in off)):
                return total, next(i for i in off if rates[i])
        return None

    def in_words(self, i: int) -> str:
        total = self.chain.quotient(self.tops[i] + 0 * self.chain.denominators[i], self.chain.denominators[i])
        written = text(total) if isinstance(total, Fraction) else str(total)
        return f"the row {self.chain.states[i][:40]!r} sums to {written if len(written) <= 40 else 'another number'}"


def check_direction(rows: RowSums) -> None:
    """Refuse a matrix whose columns have the sums that its rows should have."""
    chain = rows.chain
    if any(map(rows.all_at, _TOTALS)) or not _may_be_transposed(chain):
        return
    columns = RowSums(chain.transposed())
    for total in _TOTALS:
        for roughly in (False, True):
            if columns.all_at(total, roughly) and not rows.all_at(total, roughly):
                about = "about " if roughly else ""
                raise InputError(_WRONG_WAY.format(f"its columns sum to {about}{total}"))
    slip = None if chain.symbols else columns.slip()
    if slip and len(rows.missing(slip[0])) == len(chain.states) > 2 * len(columns.missing(slip[0])):
        raise InputError(_WRONG_WAY.format(f"most of its columns sum to {slip[0]}"))


def _may_be_transposed(chain: "Chain") -> bool:
    """A quick test of the columns' sums, which spares most matrices the work of being transposed."""
    rows, size = list(zip(chain.rates, chain.denominators)), len(chain.rates)
    columns, needed = (range(size), size // 2 + 1) if size <= _SMALL or chain.symbols else (range(2), 1)
    if chain.symbols:  # a sum that holds identically holds at any one point
        point = range(2, 2 + len(chain.symbols))
        rows = [({j: int(rate(*point)) for j, rate in row.items()}, int(d(*point))) for row, d in rows]
    rows = [(row, d) for row, d in rows if not row.keys().isdisjoint(columns)]
    if not (common := lcm(*(d for _, d in rows))):
        return True
    sums = [sum([row[j] * (common // d) for row, d in rows if j in row]) for j in columns]
    return any(sum(map(_is_near, sums, repeat(common), repeat(total))) >= needed for total in _TOTALS)


def _is_near(top: int, bottom: int, total: int) -> bool:
    return abs(top - total * bottom) * _ROUNDING <= total * bottom


def as_rates(rows: RowSums) -> Reading:
    """What to say of rows that are taken as rates without the user's word. A likely slip is refused."""
    if rows.all_at(1) or rows.all_at(0):
        return ()
    if rows.all_at(100):
        return ("Every row sums to 100, as percentages do.",)
    if slip := rows.slip():
        raise two_readings(
            f"{rows.in_words(slip[1])}, though others sum to {slip[0]}, which may be a slip",
            {"rates": "to take the entries as they are", "counts": "to scale each row to sum to 1"},
        )
    sentence = (
        f"Read as rates, since the rows do not all sum to 1: {rows.in_words(rows.missing(1, False)[0])}."
    )
    if rows.chain.symbols:
        return (sentence,)
    return (f'{sentence} To scale each row to sum to 1, give --read counts (read="counts").',)
