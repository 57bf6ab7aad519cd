"""Parsing one sentence whole, by the rules of sentences.lark."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.grammar import Rule
from lark.lexer import Lexer

from exactgames.grading.reading.tokens import Word

MAX_WORDS = 250

# Nothing tells a name from other words, so a name is short, and has no word of the grammar and none like these.
_NO_NAME = re.compile(
    r"(in|un)?(correct|true|valid|sure|certain|finished|complete|solved|proved|proven|known|clear|likely|possible)"
    r"|(wrong|fals|ignor|disregard|retract|withdr|cancel|delet|scratch|scrap|strik|cross|forget|skip|omit|reject"
    r"|mistak|err|oops|sorry|jok|kidd|guess|doubt|suppos|assum|hypothe|conjectur|pretend|imagin|attempt|draft|rough"
    r"|fail|flaw|bogus|fake|nonsens|rubbish|garbage|junk|opposit|negat|contra|revers|counter|misconce|obsolet|supersed|refut"
    r"|disprov|quot|copi|exampl|tentativ|maybe|perhaps|probabl|possibl|actual|never|nothing|nope|todo|previous)\w*"
    r"|bad|old|lie|lies|lying|void|wait|try|trial|idea|below|above|next|none|up|dont|idk|nah|lol|jk|work|all|myth"
)


class _Given(Lexer):
    """The tokens are made before parsing starts."""

    def __init__(self, tokens: Any) -> None:
        self.tokens = tokens

    def lex(self, *_: Any) -> Iterator[Token]:
        yield from self.tokens


@cache
def _lark() -> Lark:
    rules = files(__package__).joinpath("sentences.lark").read_text(encoding="utf-8")
    return Lark(
        rules, start=["start", "caption"], lexer=_Given, keep_all_tokens=True, maybe_placeholders=False
    )


@cache
def _rules() -> list[tuple[Rule, set[str]]]:
    """Each with the terminals in it."""
    return [(rule, {symbol.name for symbol in rule.expansion if symbol.is_term}) for rule in _lark().rules]


def _earley(present: frozenset[str]) -> Any:
    """Lark's parser, for tokens whose type is the set of their kinds.

    It predicts only the rules whose terminals are all `present` in the sentence, which is ten times as fast.
    """
    parser = copy(_lark().parser.parser)
    parser.term_matcher = lambda terminal, token: terminal.name in token.type
    parser.predictions = defaultdict(list)
    for rule, terminals in _rules():
        if terminals <= present:
            parser.predictions[rule.origin].append(rule)
    return parser


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {terminal.name: re.compile(terminal.pattern.to_regexp()) for terminal in _lark().terminals}


@lru_cache(maxsize=4096)
def _kinds(word: Word) -> frozenset[str]:
    spelling = word.text.casefold()
    kinds = {name for name, pattern in _patterns().items() if pattern.fullmatch(spelling[:200])}
    if word.text.isalpha() and (len(spelling) == 1 or not kinds) and not _NO_NAME.fullmatch(spelling):
        kinds |= {"WORD", "PROPER"} if word.text[0].isupper() else {"WORD"}
    return word.kinds | kinds


@lru_cache(maxsize=4096)
def parse(sentence: Sequence[Word], start: str = "start") -> Tree[Token] | None:
    """The tree of the whole sentence, or None."""
    if len(sentence) > MAX_WORDS:
        return None
    kinds: list[Any] = list(map(_kinds, sentence))
    if not all(kinds):
        return None
    tokens = [Token(kind, word.text) for kind, word in zip(kinds, sentence)]
    try:
        tree: Tree[Token] = _earley(frozenset().union(*kinds)).parse(_Given(tokens), start)
    except UnexpectedInput:
        return None
    return tree
