"""How a command ends."""

from enum import IntEnum

OUT_OF_TIME = "Undecided: the time limit was reached. Raise --time-limit."


class ExitStatus(IntEnum):
    ANSWERED = 0
    FALSE = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141
