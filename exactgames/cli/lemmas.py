"""`exactgames prove`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import exactgames as eg
from exactgames.cli import common
from exactgames.cli.options import (
    DEFAULT_TIME_LIMIT,
    AsJson,
    Assignments,
    CertificatePath,
    Rationalize,
    TimeLimit,
    parameters,
)
from exactgames.cli.running import verdict_keys
from exactgames.exact.errors import InputError, located

if TYPE_CHECKING:
    from exactgames.lemmas.lemma import Lemma


Names = list[str] | None


@verdict_keys("holds", "evidence", "counterexample", "link")
def prove(
    claim: Annotated[
        str,
        typer.Argument(
            metavar="FILE|CLAIM", help="A lemma file, a gallery lemma, or a comparison in quotes."
        ),
    ],
    given: Annotated[Names, typer.Option(metavar="FORMULA", help="A hypothesis. May be repeated.")] = None,
    numbers: Annotated[Names, typer.Option(metavar="NAMES", help="Real variables, such as x,y.")] = None,
    integers: Annotated[Names, typer.Option(metavar="NAMES", help="Integer variables.")] = None,
    vectors: Annotated[Names, typer.Option(metavar="NAMES", help="Vectors of any dimension.")] = None,
    random: Annotated[Names, typer.Option(metavar="NAMES", help="Random vectors.")] = None,
    certificate: CertificatePath = None,
    latex: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write the lemma and its proof as LaTeX.")
    ] = None,
    assignments: Assignments = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    rationalize: Rationalize = False,
    as_json: AsJson = False,
) -> None:
    """Prove an inequality for all values of its variables, or find an exact counterexample.

    Put -- before a claim that starts with a minus sign.
    """
    from exactgames.formats.files import output_file

    options = {"given": given, "numbers": numbers, "integers": integers, "vectors": vectors, "random": random}
    lemma = _lemma(claim, {key: value for key, value in options.items() if value}, assignments, rationalize)
    for path in (certificate, latex):
        common.require_writable(path, claim)
    answer = eg.prove(lemma, time_limit=time_limit)
    common.write_certificate(certificate, answer.certificate)
    if latex:
        with output_file(latex) as stream:
            stream.write(answer.to_latex())
    common.finish(answer, as_json, common.status_of(undecided=answer.holds is None))


def _lemma(
    claim: str, options: dict[str, list[str]], assignments: list[str] | None, rationalize: bool
) -> "Lemma":
    from exactgames.formats.lemmas import load_lemma
    from exactgames.lemmas.lemma import Lemma

    values = parameters(assignments)
    if re.search("[<>=≤≥≠⩽⩾≦≧]", claim) and not os.path.isfile(claim):  # noqa: PTH113 (a long claim makes Path raise)
        return Lemma.from_table({**options, "claim": claim, "parameters": values}, infer=True)
    lemma = load_lemma(claim, values, rationalize)
    if options:
        with located(claim):
            raise InputError(f"--{next(iter(options))} goes with a typed claim; a file has its own")
    return lemma
