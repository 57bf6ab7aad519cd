"""The shipped examples, which can be named wherever a file can."""

from pathlib import Path

from exactgames.exact.errors import InputError

FOLDER = Path(__file__).parent.parent / "examples"


def gallery() -> dict[str, Path]:
    """The file of each example, by name.

    >>> gallery()["pennies"].name
    'pennies.toml'
    """
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"), key=lambda path: path.stem)}


def locate(name: str | Path) -> Path:
    """The file at this path or, if there is none, the example of this name."""
    from difflib import get_close_matches

    path, examples = Path(name), gallery()
    if path.exists() and not (path.is_dir() and str(name) in examples):
        return path
    if str(name) in examples:
        return examples[str(name)]
    nearest = (
        get_close_matches(path.stem.lower(), examples, n=1, cutoff=0.7) if path.name == str(name) else []
    )
    advice = f"; did you mean the example {nearest[0]!r}?" if nearest else ""
    raise InputError(f"{name}: there is no such file or example{advice}")
