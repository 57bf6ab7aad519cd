"""Check a certificate with nothing installed: `python checker cert.json` on a copy of this folder."""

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
            return json.loads(stream.read(MAX_CERTIFICATE_BYTES))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"a certificate is a JSON file, and this is not one: {error}") from None


def main(arguments: list[str]) -> int:
    """Exit with 0 if the certificate is valid, 1 if it is not, and 2 if it cannot be read."""
    if len(arguments) != 1:
        print("usage: python checker CERTIFICATE", file=sys.stderr)
        return 2
    folder, path = Path(__file__).resolve().parent, Path(arguments[0])
    if not __package__:  # run as a folder, so it is not yet imported as a package
        sys.path[0] = str(folder.parent)
    try:
        certificate = read_certificate(path)
    except (OSError, ValueError) as error:
        print(f"error: {path}: {error}", file=sys.stderr)
        return 2
    verification = import_module(__package__ or folder.name).check(certificate)
    print(verification)
    return 0 if verification.valid else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
