"""The problems of a small exercise sheet."""

from exactgames.formats.problems import from_table

LOADS = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]


def problem(payoffs, target, **keys):
    return from_table({"payoffs": payoffs, "target": target, **keys})


def machines(target="max(u, v) <= 1/4", payoffs=LOADS):
    return problem(payoffs, target, rows=["T", "B"], columns=["L", "R"], coordinates=["u", "v"])
