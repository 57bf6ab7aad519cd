"""The `proofs-check` command."""

import inspect
import json
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

import typer

from exactgames import InputError
from exactgames.cli import common, prepare_process
from exactgames.cli.options import DEFAULT_TIME_LIMIT, AsJson, Assignments, Rationalize, TimeLimit, parameters
from exactgames.cli.running import guarded
from exactgames.cli.status import ExitStatus
from exactgames.exact.errors import unknown
from exactgames.exact.words import plain
from proofs_check.catalogue import claims, sections
from proofs_check.kit.claims import MEANINGS, Claim, Status
from proofs_check.kit.domains import UserFile
from proofs_check.kit.findings import several
from proofs_check.kit.outcomes import SEARCH_EXAMPLES, Outcome, can_be_searched, takes_problems
from proofs_check.runner import Task, run_all

_WIDTH = 100  # of printed paragraphs

Patterns = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID]...", help="Ids, or patterns such as 'perchet.cor-1.1*'. None means all."),
]
Source = Annotated[
    Path | None,
    typer.Option(
        "--claims", metavar="FILE.py", help="Execute this Python file, and take its claims instead."
    ),
]

app = typer.Typer(
    help="Perchet 2014 and Sorin 2015, statement by statement, with what a computation establishes for each.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)


@app.command("list")
@guarded
def list_claims(
    patterns: Patterns = None,
    status: Annotated[Status | None, typer.Option(help="Only the claims recorded with this status.")] = None,
    source: Source = None,
    as_json: AsJson = False,
) -> None:
    """List claims with their recorded status. Nothing is run."""
    chosen = [claim for claim in select(patterns or (), source) if status in (None, claim.status)]
    if as_json:
        print(json.dumps({"claims": list(map(record, chosen))}))
        return
    width = max((len(claim.id) for claim in chosen), default=0)
    for claim, heading in zip(chosen, _headings(chosen, source)):
        print(f"{heading}  {claim.status:14} {plain(claim.id):{width}}  {plain(claim.reference)}")
    print(f"\n{totals(claim.status for claim in chosen)}." if chosen else "No claim has that status.")


@app.command()
@guarded
def show(
    patterns: Annotated[list[str], typer.Argument(metavar="ID...", help="Ids or patterns.")],
    source: Source = None,
    as_json: AsJson = False,
) -> None:
    """Print a claim: its statement, hypotheses, recorded status and the place of its check."""
    chosen = select(patterns, source)
    print(json.dumps({"claims": list(map(record, chosen))}) if as_json else "\n\n".join(map(card, chosen)))


@app.command()
@guarded
def run(
    patterns: Patterns = None,
    problem: Annotated[
        str | None, typer.Option(metavar="FILE", help="Check on this file or gallery example instead.")
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Look for a small counterexample instead.")
    ] = False,
    examples: Annotated[int, typer.Option(min=1, help="Instances that --search tries.")] = SEARCH_EXAMPLES,
    seed: Annotated[int, typer.Option(help="The seed of --search.")] = 0,
    assignments: Assignments = None,
    rationalize: Rationalize = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many processes. Default: one a core.")] = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    source: Source = None,
    as_json: AsJson = False,
) -> None:
    """Run claims, each within the time limit. Exit status 1 if an outcome differs from the recorded one."""
    if problem and search:
        raise InputError("--problem and --search each replace a claim's instances: give one of them")
    if not problem and (assignments or rationalize):
        raise InputError("--set and --rationalize are about the file of --problem, which is not given")
    chosen = select(patterns or (), source)
    file = UserFile(problem, parameters(assignments), rationalize) if problem else None
    if file or search:
        chosen = _suited(_able(chosen, takes_problems), file) if file else _able(chosen, can_be_searched)
    coming = run_all(chosen, Task(source, file, examples if search else 0, seed), jobs, time_limit)
    outcomes = list(_with_bar(coming, len(chosen)) if as_json else _printed(coming, chosen, source))
    differing = [outcome.id for outcome in outcomes if not outcome.as_recorded]
    if as_json:
        print(json.dumps({"claims": [outcome.to_json() for outcome in outcomes], "differing": differing}))
    else:
        ending = f"Not as recorded: {', '.join(differing)}." if differing else "None contradicts the record."
        print(f"\n{totals(outcome.status for outcome in outcomes)}.\n{wrapped(ending, '')}")
    raise typer.Exit(_exit_status(outcomes))


@app.command("report")
@guarded
def write_report(
    output: Annotated[Path, typer.Option("--output", metavar="OUT", help="An .html, .tex or .md file.")],
    patterns: Patterns = None,
    source: Source = None,
) -> None:
    """Write the statements, with their recorded statuses and corrections, as a handout."""
    from exactgames.reports import report
    from proofs_check.pages import handout

    report(handout(select(patterns or (), source), source), output)


def select(patterns: Sequence[str], source: Path | None = None) -> list[Claim]:
    """The claims that match any pattern, in reading order; all of them if there is no pattern."""
    available = claims(source)
    chosen = {id for pattern in patterns or ["*"] for id in _matching(pattern, available)}
    return [claim for id, claim in available.items() if id in chosen]


def _matching(pattern: str, ids: Iterable[str]) -> list[str]:
    """An id or a shell pattern; else the same without the text's name; else the start of some ids."""
    wanted = pattern.strip().casefold()
    for form in (wanted, f"*.{wanted}", f"{wanted.rstrip('.')}.*"):
        if found := [id for id in ids if fnmatchcase(id.casefold(), form)]:
            return found
    raise unknown("claim", pattern, ids)


def _able(chosen: list[Claim], able: Callable[[Claim], bool]) -> list[Claim]:
    if kept := list(filter(able, chosen)):
        return kept
    subject = chosen[0].id if len(chosen) == 1 else "each of these claims"
    reason = f"{subject} is checked on its own terms only"
    raise InputError(f"{reason}, so it takes neither --problem nor --search")


def _suited(chosen: list[Claim], file: UserFile) -> list[Claim]:
    """The claims that are about what the file holds. If none is, the first complaint is raised."""
    suited, complaints = [], []
    for claim in chosen:
        try:
            for read in filter(None, (domain.read for domain in claim.domains)):
                read(file)
            suited.append(claim)
        except InputError as error:
            complaints.append(error)
    if not suited:
        raise complaints[0]
    return suited


def _exit_status(outcomes: Sequence[Outcome]) -> ExitStatus:
    if any(not outcome.as_recorded and outcome.status is not Status.UNDECIDED for outcome in outcomes):
        return ExitStatus.FALSE
    undecided = any(outcome.status is Status.UNDECIDED for outcome in outcomes)
    return ExitStatus.UNDECIDED if undecided else ExitStatus.ANSWERED


def _headings(chosen: Sequence[Claim], source: Path | None) -> Iterator[str]:
    """For each claim, the title of its section if it is the first of that section."""
    titles = {claim.id: plain(section.heading) for section in sections(source) for claim in section.claims}
    previous = None
    for claim in chosen:
        title = titles[claim.id]
        gap = "" if previous is None else "\n"
        yield "" if title == previous else f"{gap}{title}\n"
        previous = title


def _printed(outcomes: Iterator[Outcome], chosen: Sequence[Claim], source: Path | None) -> Iterator[Outcome]:
    for done, (outcome, heading) in enumerate(zip(outcomes, _headings(chosen, source)), 1):
        headline, *lines = outcome.lines()
        print(f"{heading}[{done}/{len(chosen)}] {plain(headline)}")
        print(*(wrapped(line, "    ") for line in lines), sep="\n", flush=True)
        yield outcome


def _with_bar(outcomes: Iterator[Outcome], total: int) -> Iterator[Outcome]:
    with common.progress_display() as progress:
        for done, outcome in enumerate(outcomes, 1):
            progress(done / total, outcome.id)
            yield outcome


def record(claim: Claim) -> dict[str, Any]:
    """Everything that is declared about a claim, for JSON and for reports."""
    correction = claim.correction
    return {
        "id": claim.id,
        "status": claim.status,
        "reference": claim.reference,
        "statement": claim.check.statement,
        "hypotheses": claim.check.hypotheses,
        "case": claim.case,
        "reading": claim.reading,
        "note": claim.note,
        "step_of": claim.step_of,
        "computed_by": claim.computed_by,
        "corrected": correction and {"statement": correction.statement, "hypotheses": correction.hypotheses},
        "takes_problem": takes_problems(claim),
        "searchable": can_be_searched(claim),
    }


def card(claim: Claim) -> str:
    """The text of `show`."""
    function = claim.check.function
    options = {"--problem FILE": takes_problems(claim), "--search": can_be_searched(claim)}
    parts = [
        ("Statement", claim.check.statement),
        *claim.details,
        ("Recorded", f"{claim.status}: {MEANINGS[claim.status]}"),
        ("Check", f"{inspect.getfile(function)}:{function.__code__.co_firstlineno}"),
        ("Also takes", ", ".join(option for option, taken in options.items() if taken)),
    ]
    lines = (wrapped(words, f"  {heading + ':':16}") for heading, words in parts if words)
    return "\n".join([plain(f"{claim.id} ({claim.reference})"), *lines])


def wrapped(words: str, opening: str) -> str:
    """A paragraph that hangs from its opening."""
    return textwrap.fill(
        plain(words),
        _WIDTH,
        initial_indent=opening,
        subsequent_indent=" " * len(opening),
        break_long_words=False,
        break_on_hyphens=False,
    )


def totals(statuses: Iterable[Status]) -> str:
    """Such as "3 claims: 2 proved, 1 refuted"."""
    counts = Counter(statuses)
    parts = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    return f"{several(counts.total(), 'claim')}: {parts}"


def main() -> None:
    prepare_process()
    app()
