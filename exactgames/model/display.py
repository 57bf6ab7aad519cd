"""How results show themselves: as formulas and figures in Jupyter, and under the reading of their table."""

from exactgames.exact.result import Displayed
from exactgames.exact.words import plain
from exactgames.tables.choices import Reading, reading_json


class AboutATable(Displayed):
    """A result that says how its table was read: first in its text, and under the key `reading` of its JSON.

    A subclass writes `__repr__` and `to_json` for the answer alone, and has a `game` unless it overrides `reading`.
    """

    def __init_subclass__(cls) -> None:
        own = dict(vars(cls))
        additions = {
            "__repr__": lambda self: "\n".join([*map(plain, self.reading), own["__repr__"](self)]),
            "to_json": lambda self: own["to_json"](self) | reading_json(self.reading),
        }
        for name in additions.keys() & own.keys():
            setattr(cls, name, additions[name])

    @property
    def reading(self) -> Reading:
        return tuple(vars(self)["game"].reading)


def own_lines(result: object) -> list[str]:
    """A result's lines, without those on how its table was read."""
    return repr(result).splitlines()[len(getattr(result, "reading", ())) :]
