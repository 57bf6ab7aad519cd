"""The errors that users meet."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be read as it stands. The message names the place and the cause."""


class CheckerRejected(RuntimeError):
    """The search proposed a proof that the checker does not accept: a fault in the search, never a verdict."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a misspelt key or name, with the nearest valid one."""
    from difflib import get_close_matches

    by_folded = {option.casefold(): option for option in valid}
    folded = name[:100].casefold()
    if close := get_close_matches(folded, by_folded, n=1, cutoff=0.5 if len(folded) > 2 else 0):
        advice = f"; did you mean {by_folded[close[0]]!r}?"
    else:
        valid = [by_folded[option] for option in get_close_matches(folded, by_folded, n=6, cutoff=0)]
        nearest = ", ".join(map(repr, valid))
        advice = nearest and f"; the nearest valid ones are {nearest}"
    return InputError(f"unknown {kind} {name[:100]!r}{advice}")
