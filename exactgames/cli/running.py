"""Running a command within its time limit, and turning each way in which it can end into words and a status."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import typer

from exactgames.cli import supervisor
from exactgames.cli.common import AsJson, Finished, note
from exactgames.cli.status import OUT_OF_TIME, Status
from exactgames.exact.errors import InputError
from exactgames.limits.deadline import NEVER, Deadline, OutOfTime
from exactgames.limits.processes import supervised
from exactgames.limits.watchdog import COMMAND_PATIENCE, PROCESS_PATIENCE, limited


def guarded(run: Callable[..., None], keys: Sequence[str] = ()) -> Callable[..., None]:
    """The command `run`, with bad input, spent limits and Ctrl-C turned into a message and a status.

    `keys` are those of its JSON that are null when the time runs out. A command without them has no limit as a
    whole: its --time-limit is for each file or answer.
    """

    @wraps(run)
    def command(**options: Any) -> None:
        as_json = any(options[name] for name, hint in run.__annotations__.items() if hint is AsJson)

        def work() -> None:
            deadline = Deadline.after(options["time_limit"]) if keys else NEVER
            if keys:
                undecided = json.dumps(dict.fromkeys(keys)) if as_json else ""
                supervised.set(
                    supervisor.start_the_clock(deadline.later(PROCESS_PATIENCE).timeout, undecided)
                )
            limited(deadline, lambda: run(**options), COMMAND_PATIENCE)

        try:
            text, status = _outcome(work, keys, as_json)
            supervisor.stop_the_clock()
            if text is not None:
                print(text)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader left, as `head` does; typer's status 1 would say "false"
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
            status = Status.CLOSED_PIPE
        except OSError as error:
            note(f"error: standard output: {error.strerror}")
            status = Status.BAD_INPUT
        raise typer.Exit(status)

    return command


def _outcome(work: Callable[[], None], keys: Sequence[str], as_json: bool) -> tuple[str | None, int]:
    """What is left to print, and the exit status."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: note(f"warning: {message}")
            work()
        return None, Status.ANSWERED
    except Finished as end:
        return end.text, end.status
    except typer.Exit as end:
        return None, end.exit_code
    except BrokenPipeError:
        raise
    except OutOfTime:
        return json.dumps(dict.fromkeys(keys)) if as_json else OUT_OF_TIME, Status.UNDECIDED
    except InputError as error:
        message, status = str(error), Status.BAD_INPUT
    except ChildProcessError as error:
        message, status = str(error), Status.UNDECIDED
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        status = Status.BAD_INPUT
    except MemoryError:
        message, status = "there was no answer within the memory available", Status.UNDECIDED
    except KeyboardInterrupt:
        message, status = "interrupted", Status.INTERRUPTED
    note(f"error: {message}")
    nulls = dict.fromkeys(keys if status == Status.UNDECIDED else ())
    return json.dumps(nulls | {"error": message}) if as_json else None, status
