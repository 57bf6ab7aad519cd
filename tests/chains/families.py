"""Random stochastic matrices, as one {column: probability} for each row."""

from fractions import Fraction


def stochastic(weights):
    return [
        {j: Fraction(w, total) for j, w in row.items()} for row in weights for total in [sum(row.values())]
    ]


def dense(size, random, largest=100):
    """Each row is counts over their own total, as when a chain is estimated from data."""
    return stochastic([{j: random.randint(1, largest) for j in range(size)} for _ in range(size)])


def dense_decimals(size, random):
    """Every entry has six decimal places, so all rows share a denominator."""
    cuts = ([0, *sorted(random.sample(range(1, 10**6), size - 1)), 10**6] for _ in range(size))
    return stochastic([{j: row[j + 1] - row[j] for j in range(size)} for row in cuts])


def band(size, random, steps=(-1, 0, 1), largest=9):
    """With the default steps, birth and death."""
    rows = [{i + d: random.randint(1, largest) for d in steps if 0 <= i + d < size} for i in range(size)]
    return stochastic(rows)


def queue(size, random):
    """Birth and death at constant rates, whose weights are geometric and so have thousands of digits."""
    rates = {-1: random.choice([5, 7]), 0: 1, 1: random.choice([3, 4])}
    return stochastic([{i + d: w for d, w in rates.items() if 0 <= i + d < size} for i in range(size)])


def grid(height, width, random, largest=9):
    """A walk to the four neighbours at random rates, so that it is not reversible."""
    return stochastic(
        {
            (y + dy) * width + x + dx: random.randint(1, largest)
            for dy, dx in ((-1, 0), (0, -1), (0, 1), (1, 0))
            if 0 <= y + dy < height and 0 <= x + dx < width
        }
        for y in range(height)
        for x in range(width)
    )


def scattered(size, random, links=2):
    """A cycle with random links, which has no good order of elimination."""
    ends = ([(i + 1) % size, *random.sample(range(size), links)] for i in range(size))
    return stochastic([{j: random.randint(1, 9) for j in row} for row in ends])


def as_lists(rows):
    return [[row.get(j, 0) for j in range(len(rows))] for row in rows]
