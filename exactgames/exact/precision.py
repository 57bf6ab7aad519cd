"""Arb's working precision, which python-flint keeps in one variable for all threads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

STEADY = RLock()
"""While a thread holds this, the precision is the one that it set itself, or else the user's."""

if hasattr(os, "register_at_fork"):  # a child would wait for ever for a thread that it does not have
    os.register_at_fork(before=STEADY.acquire, after_in_parent=STEADY.release, after_in_child=STEADY.release)


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    with STEADY, ctx.workprec(bits):
        yield


def working_bits() -> int:
    with STEADY:
        return int(ctx.prec)
