"""`exactgames examples`."""

import io
import sys
from typing import Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import unknown


def run(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Print this example's file, to copy and change.")
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """List the gallery. An example's name can stand wherever a file can."""
    from exactgames.formats.documents import read_document, read_text
    from exactgames.formats.shipped import gallery

    files = gallery()
    if name is not None:
        if name not in files:
            raise unknown("example", name, files)
        source = read_text(files[name])
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # it is going to a file, and TOML is always UTF-8
        common.finish(common.Output({"name": name, "source": source}, source.rstrip()), as_json)
    titles = {example: read_document(path)["title"] for example, path in files.items()}
    entries = [{"name": name, "title": title, "path": str(files[name])} for name, title in titles.items()]
    lines = (f"{name:<{max(map(len, files))}}  {title}" for name, title in titles.items())
    common.finish(common.Output({"examples": entries}, "\n".join(lines)), as_json)
