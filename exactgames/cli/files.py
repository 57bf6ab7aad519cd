"""The commands on files of any kind: verify, show, check and examples."""

import io
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import exactgames as eg
from exactgames.cli.common import Output, cluster, finish, progress_display, status_of
from exactgames.cli.options import (
    DEFAULT_TIME_LIMIT,
    AsJson,
    File,
    Jobs,
    ProblemOrChainOptions,
    Rationalize,
    Scheduler,
    TimeLimit,
)
from exactgames.cli.running import guarded
from exactgames.cli.status import ExitStatus
from exactgames.exact.errors import InputError, unknown
from exactgames.formats.files import is_table, lemma_gallery, read_text


@guarded
def verify(
    certificate: Annotated[Path, typer.Argument(metavar="CERTIFICATE", help="A certificate file.")],
    options: ProblemOrChainOptions,
    problem: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Accept the certificate only if it is about this problem."),
    ] = None,
    unlimited: Annotated[
        bool, typer.Option("--unlimited", help="Lift the limits on time and memory.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check a certificate, and say what it proves or at which step it fails."""
    from exactgames.checker.limits import TooCostly, limited
    from exactgames.formats.certificates import verify_as_read

    if problem is None and (options.assignments or options.asks_of_a_game):
        raise InputError("--set, --target and --regret change the problem, so they need --problem FILE")
    if problem is None and options.asks_of_a_chain:
        raise InputError("--from is for a chain, given with --problem FILE, and so is --symbols")
    try:
        with limited(certificate, unlimited=unlimited):
            if problem is not None and options.asks_of_a_game:
                verification, reading = verify_as_read(certificate, options.problem(problem))
            elif problem is not None and options.symbols:
                verification, reading = verify_as_read(certificate, options.chain(problem))
            else:  # the certificate says what kind of problem the file must hold
                verification, reading = verify_as_read(
                    certificate, problem, origin=options.origin, **options.keywords()
                )
    except TooCostly as stop:
        finish(Output({"valid": None, "statement": str(stop)}, str(stop)), as_json, ExitStatus.UNDECIDED)
    output = Output(verification.to_json(), str(verification))
    finish(output, as_json, status_of(false=not verification.valid), reading)


@guarded
def show(file: File, options: ProblemOrChainOptions, as_json: AsJson = False) -> None:
    """Print a problem, a chain, a game or a lemma as it was read."""
    from exactgames.formats.problems import holds_chain

    subject: Any
    if options.asks_of_a_game:
        subject = options.problem(file)
    elif options.asks_of_a_chain or (is_table(file) and holds_chain(file, options.read)):
        subject = options.chain(file)
    else:
        subject = eg.load(file, **options.keywords())
    finish(subject, as_json, reading=getattr(subject, "reading", ()))


@guarded
def check(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders or gallery examples.")
    ],
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    rationalize: Rationalize = False,
    as_json: AsJson = False,
) -> None:
    """Run files against their `expect`, as a regression suite."""
    from exactgames.limits.pool import Pool

    workers = Pool(jobs) if jobs > 1 and scheduler is None else cluster(scheduler, time_limit)
    with workers as executor, progress_display() as progress:
        suite = eg.check_files(
            paths, time_limit=time_limit, rationalize=rationalize, executor=executor, progress=progress
        )
    if suite.count("unreadable") and not suite.count("failed"):
        finish(suite, as_json, ExitStatus.BAD_INPUT)
    finish(suite, as_json, status_of(false=suite.count("failed"), undecided=suite.count("undecided")))


@guarded
def examples(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Print this example's file, to copy and change.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the gallery. An example's name can stand wherever a file can."""
    from exactgames.formats.documents import read_document

    groups = {"examples": eg.gallery(), "lemmas": lemma_gallery()}
    files = groups["examples"] | groups["lemmas"]
    if name is not None:
        if name not in files:
            raise unknown("example", name, files)
        source = read_text(files[name])
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # it is going to a file, and TOML is always UTF-8
        finish(Output({"name": name, "source": source}, source.rstrip()), as_json)
    titles = {example: read_document(path)["title"] for example, path in files.items()}
    entries = {
        key: [{"name": name, "title": titles[name], "path": str(path)} for name, path in group.items()]
        for key, group in groups.items()
    }
    lists = (
        "\n".join(f"{name:<{max(map(len, group))}}  {titles[name]}" for name in group)
        for group in groups.values()
    )
    finish(Output(entries, "\n\nLemmas, for `exactgames prove`:\n".join(lists)), as_json)
