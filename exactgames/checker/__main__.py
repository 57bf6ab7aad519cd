"""Check a certificate with nothing installed: `python checker cert.json` on a copy of this folder."""

import io
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

MAX_CERTIFICATE_BYTES = 500_000_000


def read_certificate(path: Path) -> Any:
    """The JSON in a file. Raises OSError or ValueError."""
    with path.open(encoding="utf-8-sig") as stream:
        if path.stat().st_size > MAX_CERTIFICATE_BYTES:
            raise ValueError(f"the file is larger than the limit of {MAX_CERTIFICATE_BYTES // 10**6} MB")
        try:
            return json.loads(stream.read(MAX_CERTIFICATE_BYTES), object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"a certificate is a JSON file, and this is not one: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two values for one key, a referee might read the first and the checker the second."""
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return table


def main(arguments: list[str]) -> int:
    """Exit with 0 if the certificate is valid, 1 if not, 2 if it cannot be read, and 3 if it is too costly."""
    files = [argument for argument in arguments if argument != "--unlimited"]
    if len(files) != 1:
        print("usage: python checker CERTIFICATE [--unlimited]", file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack the letters of a coordinate's name
        sys.stdout.reconfigure(errors="backslashreplace")
    folder, path = Path(__file__).resolve().parent, Path(files[0])
    if not __package__:  # run as a folder, so it is not yet imported as a package
        sys.path[0] = str(folder.parent)
    package = __package__ or folder.name
    limits = import_module(f"{package}.limits")
    try:
        with limits.limited(path, unlimited=files != arguments):
            verification = import_module(package).check(read_certificate(path))
    except (OSError, ValueError) as error:
        print(f"error: {path}: {error}", file=sys.stderr)
        return 2
    except limits.TooCostly as stop:
        print(stop)
        return 3
    print(verification)
    return 0 if verification.valid else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
