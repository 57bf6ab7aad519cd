"""Gambit's .nfg files, for games in normal form."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice, product
from math import prod
from pathlib import Path

from exactgames.exact.decimals import read_decimal
from exactgames.exact.errors import InputError, located
from exactgames.exact.words import text
from exactgames.formats.files import read_text
from exactgames.model.normal_form import MAX_PLAYERS, NormalForm, nested

MAX_PAYOFFS = 20_000_000  # about what a file of the largest size can list

# A string, a brace, a comma, a word, or a quote that is never closed.
_TOKEN = re.compile(r'"(?:\\"|[^"])*+"|[{},]|[^\s{},"]+|"')
_NUMBER = re.compile(r"([-+]?[0-9]+)/([0-9]+)|[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def read_nfg(path: str | Path) -> NormalForm:
    """The game in one of Gambit's .nfg files, which lists either payoffs or outcomes."""
    with located(str(path)):
        return parse_nfg(read_text(path))


def parse_nfg(source: str) -> NormalForm:
    """The game in the text of a .nfg file. Its decimals are exact.

    >>> parse_nfg('NFG 1 R "" { "Ann" "Bob" } { 2 1 }  .5 0  1/3 -1').tables
    ((Fraction(1, 2), Fraction(1, 3)), (Fraction(0, 1), Fraction(-1, 1)))
    """
    tokens = _Tokens(source)
    tokens.expect("NFG")
    tokens.expect("1")
    tokens.expect("R", "D")
    title, players = tokens.string(), tokens.strings()
    if not 0 < len(players) <= MAX_PLAYERS:
        raise tokens.error(f"there must be from 1 to {MAX_PLAYERS} players")
    shape, actions = _strategies(tokens, len(players))
    notes = tokens.string() if tokens.next.startswith('"') else ""
    count = prod(shape)
    if tokens.next == "{":
        outcomes = _outcomes(tokens, len(players))
        listed = [outcomes[tokens.whole("an outcome's number", 0, len(outcomes) - 1)] for _ in range(count)]
    else:
        listed = [[tokens.number() for _ in players] for _ in range(count)]
    if tokens.take():
        raise tokens.error(f"there are too many entries for {count} profiles")
    by_profile = [listed[k] for k in _first_fastest(shape)]
    return NormalForm([nested(table, shape) for table in zip(*by_profile)], players, actions, title, notes)


def nfg_text(game: NormalForm) -> str:
    """The game as a .nfg file, with a line of exact payoffs for each profile.

    >>> print(nfg_text(NormalForm([["1/3", 2]], ["Ann"], [["stay", "go"]], "Alone")), end="")
    NFG 1 R "Alone" { "Ann" }
    { { "stay" "go" } }
    ""
    1/3
    2
    """
    lines = [
        f"NFG 1 R {_quoted(game.title)} {_listed(game.players)}",
        "{ " + " ".join(map(_listed, game.actions)) + " }",
        _quoted(game.notes),
    ]
    in_file_order = sorted(zip(_first_fastest(game.shape), zip(*game.tables)))
    return "\n".join(lines + [" ".join(map(text, payoff)) for _, payoff in in_file_order]) + "\n"


def _first_fastest(shape: Sequence[int]) -> list[int]:
    """For each of `NormalForm.profiles()`, its place in a file, where player 1's action changes fastest."""
    return list(
        map(sum, product(*(range(0, prod(shape[: i + 1]), prod(shape[:i])) for i in range(len(shape)))))
    )


def _quoted(label: str) -> str:
    """Gambit escapes only quotes. A space keeps a last backslash from escaping the one that closes."""
    return '"' + re.sub(r"\\ *\Z", r"\g<0> ", label).replace('"', r"\"") + '"'


def _listed(labels: Sequence[str]) -> str:
    return "{ " + " ".join(map(_quoted, labels)) + " }"


class _Tokens:
    """The tokens of a file, taken one by one. Past the end they are empty."""

    def __init__(self, source: str) -> None:
        self.source, self.tokens, self.taken = source, [*_TOKEN.findall(source), "", ""], 0
        self.numbers: dict[str, Fraction] = {}

    @property
    def next(self) -> str:
        return self.tokens[self.taken]

    def take(self) -> str:
        self.taken += 1
        return self.tokens[self.taken - 1]

    def error(self, message: object) -> InputError:
        """An error at the token last taken."""
        match = next(islice(_TOKEN.finditer(self.source), self.taken - 1, None), None)
        before = self.source[: match.start()] if match else self.source.rstrip()
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        return InputError(f"line {line}, column {column}: {message}")

    def unexpected(self, wanted: str) -> InputError:
        token = self.tokens[self.taken - 1]
        found = {"": "the file ends", '"': "a quote is never closed"}.get(token, f"there is {token[:40]!r}")
        return self.error(f"{wanted} is needed, but {found}")

    def expect(self, *words: str) -> None:
        if self.take() not in words:
            raise self.unexpected(" or ".join(map(repr, words)))

    def string(self) -> str:
        if len(token := self.take()) < 2 or token[0] != '"':
            raise self.unexpected("text in quotes")
        return re.sub(r"(\\ *) \Z", r"\1", token[1:-1].replace(r"\"", '"'))

    def strings(self) -> list[str]:
        self.expect("{")
        strings = []
        while self.next != "}":
            strings.append(self.string())
        self.take()
        return strings

    def whole(self, wanted: str, least: int, most: int) -> int:
        if not re.fullmatch("[0-9]{1,18}", token := self.take()) or not least <= int(token) <= most:
            raise self.unexpected(f"{wanted}, from {least} to {most},")
        return int(token)

    def number(self) -> Fraction:
        if (value := self.numbers.get(token := self.take())) is None:
            if not (match := _NUMBER.fullmatch(token)):
                raise self.unexpected("a payoff")
            try:
                value = read_decimal(match[1]) / read_decimal(match[2]) if match[2] else read_decimal(token)
            except (InputError, ZeroDivisionError) as error:
                raise self.error(error if isinstance(error, InputError) else "division by zero") from None
            self.numbers[token] = value
        return value


def _strategies(tokens: _Tokens, players: int) -> tuple[list[int], list[list[str]] | None]:
    """How many strategies each player has, and their labels if the file gives them."""
    tokens.expect("{")
    actions = [tokens.strings() for _ in range(players)] if tokens.next == "{" else None
    if actions is None:
        shape = [tokens.whole("a number of strategies", 1, MAX_PAYOFFS) for _ in range(players)]
    else:
        shape = list(map(len, actions))
    tokens.expect("}")
    if 0 in shape:
        raise tokens.error(f"player {shape.index(0) + 1} has no strategy")
    if players * prod(shape) > MAX_PAYOFFS:
        raise tokens.error(f"the game has more payoffs than the limit of {MAX_PAYOFFS}")
    return shape, actions


def _outcomes(tokens: _Tokens, players: int) -> list[list[Fraction]]:
    """Each outcome's payoffs, after those of outcome 0, which pays nothing."""
    outcomes = [[Fraction(0)] * players]
    tokens.expect("{")
    while tokens.next != "}":
        tokens.expect("{")
        tokens.string()
        outcomes.append([])
        for _ in range(players):
            outcomes[-1].append(tokens.number())
            if tokens.next == ",":
                tokens.take()
        tokens.expect("}")
    tokens.take()
    return outcomes
