"""`exactgames check`."""

from typing import Annotated

import typer

from exactgames.cli import common
from exactgames.cli.common import Status


def run(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders or gallery examples.")
    ],
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    jobs: common.Jobs = 1,
    scheduler: common.Scheduler = None,
    rationalize: common.Rationalize = False,
    as_json: common.AsJson = False,
) -> None:
    """Run files against their `expect`, as a regression suite."""
    from exactgames.batch_jobs.check import check_files
    from exactgames.limits.pool import Pool

    workers = Pool(jobs) if jobs > 1 and scheduler is None else common.cluster(scheduler, time_limit)
    with workers as executor, common.progress_display() as progress:
        suite = check_files(
            paths, time_limit=time_limit, rationalize=rationalize, executor=executor, progress=progress
        )
    if suite.count("failed"):
        common.finish(suite, as_json, Status.FALSE)
    if suite.count("unreadable"):
        common.finish(suite, as_json, Status.BAD_INPUT)
    common.finish(suite, as_json, Status.UNDECIDED if suite.count("undecided") else Status.ANSWERED)
