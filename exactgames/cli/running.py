"""Running a command within its time limit, and turning each way in which it can end into words and a status."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from functools import partial, wraps
from inspect import Signature, signature
from typing import Any, TypeVar

import typer

from exactgames.cli import supervisor
from exactgames.cli.common import Finished, note
from exactgames.cli.status import OUT_OF_TIME, ExitStatus
from exactgames.exact.errors import InputError
from exactgames.limits.deadline import NEVER, Deadline, OutOfTime
from exactgames.limits.processes import supervised
from exactgames.limits.watchdog import COMMAND_PATIENCE, PROCESS_PATIENCE, limited

T = TypeVar("T")
Command = Callable[..., None]


def verdict_keys(*keys: str) -> Callable[[Command], Command]:
    """`guarded`, for a command that keeps to one time limit. These keys of its JSON are null if that runs out."""
    return partial(guarded, keys=keys)


def guarded(run: Command, keys: Sequence[str] = ()) -> Command:
    """The command `run`, with bad input, spent limits and Ctrl-C turned into a message and a status.

    A command without `keys` has no limit as a whole: its --time-limit is for each file or answer.
    """
    flat = _with_fields_as_options(run)

    @wraps(flat)
    def command(**options: Any) -> None:
        as_json = options.get("as_json", False)

        def work() -> None:
            if keys:
                undecided = json.dumps(dict.fromkeys(keys)) if as_json else ""
                on_the_clock(options["time_limit"], undecided, lambda: flat(**options))
            else:
                limited(NEVER, lambda: flat(**options), COMMAND_PATIENCE)

        try:
            text, status = _outcome(work, keys, as_json)
            off_the_clock()
            if text is not None:
                print(text)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader left, as `head` does; typer's status 1 would say "false"
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
            status = ExitStatus.CLOSED_PIPE
        except OSError as error:
            note(f"error: standard output: {error.strerror}")
            status = ExitStatus.BAD_INPUT
        raise typer.Exit(status)

    return command


def on_the_clock(time_limit: float | None, undecided_json: str, work: Callable[[], T]) -> T:
    """The result of `work`, or OutOfTime. The supervisor ends a process that is later still, until `off_the_clock`."""
    deadline = Deadline.after(time_limit)
    supervised.set(supervisor.start_the_clock(deadline.later(PROCESS_PATIENCE).timeout, undecided_json))
    return limited(deadline, work, COMMAND_PATIENCE)


def off_the_clock() -> None:
    supervisor.stop_the_clock()
    supervised.set(False)


def _with_fields_as_options(run: Command) -> Command:
    """`run` as typer needs it: each parameter whose type is a dataclass gives way to that class's fields."""
    groups: dict[str, Any] = {name: hint for name, hint in run.__annotations__.items() if is_dataclass(hint)}

    @wraps(run)
    def flat(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{field.name: options.pop(field.name) for field in fields(group)})
        run(**options)

    parameters = [
        option.replace(kind=option.KEYWORD_ONLY)
        for name, parameter in signature(run).parameters.items()
        for option in (signature(groups[name]).parameters.values() if name in groups else [parameter])
    ]
    flat.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {option.name: option.annotation for option in parameters}
    return flat


def _outcome(work: Callable[[], None], keys: Sequence[str], as_json: bool) -> tuple[str | None, int]:
    """What is left to print, and the exit status."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: note(f"warning: {message}")
            work()
        return None, ExitStatus.ANSWERED
    except Finished as end:
        return end.text, end.status
    except typer.Exit as end:
        return None, end.exit_code
    except BrokenPipeError:
        raise
    except OutOfTime:
        return json.dumps(dict.fromkeys(keys)) if as_json else OUT_OF_TIME, ExitStatus.UNDECIDED
    except InputError as error:
        message, status = str(error), ExitStatus.BAD_INPUT
    except ChildProcessError as error:
        message, status = str(error), ExitStatus.UNDECIDED
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        status = ExitStatus.BAD_INPUT
    except MemoryError:
        message, status = "there was no answer within the memory available", ExitStatus.UNDECIDED
    except KeyboardInterrupt:
        message, status = "interrupted", ExitStatus.INTERRUPTED
    note(f"error: {message}")
    nulls = dict.fromkeys(keys if status == ExitStatus.UNDECIDED else ())
    return json.dumps(nulls | {"error": message}) if as_json else None, status
