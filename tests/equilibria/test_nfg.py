import json
from contextlib import suppress
from fractions import Fraction as F
from random import Random

import pytest
from hypothesis import given, strategies as st
from typer.testing import CliRunner

from exactgames.cli import application
from exactgames.exact.errors import InputError
from exactgames.formats.games import read_normal_form
from exactgames.formats.nfg import nfg_text, parse_nfg, read_nfg
from exactgames.formats.problems import load_problem
from exactgames.model.normal_form import NormalForm
from tests.chains.mutations import mistyped
from tests.corpus import corpus

HEAD = 'NFG 1 R "t" { "a" "b" } { 2 1 }\n'
THREE = 'NFG 1 R "" {"A" "B" "C"} {2 3 2}\n' + " ".join(f"{k} {100 + k} {200 + k}" for k in range(12))
OUTCOMES = (
    'NFG 1 D "say \\"é\\"\r\nagain"{"a""b"}{{"x""y""y"}{""}}"{,}"\r\n{{"" .5, 5.}{"o" -2/4 1.5E-2,}}\r\n2 0 1'
)


@corpus("nfg/*.nfg")
def test_corpus(path):
    expected = json.loads((path.parent / "expected.json").read_text())["games"][path.name]
    game = read_nfg(path)
    assert {key: game.to_json()[key] for key in expected} == expected
    assert parse_nfg(nfg_text(game)) == game


def test_every_spelling(tmp_path):
    (tmp_path / "a.nfg").write_bytes(b"\xef\xbb\xbf" + OUTCOMES.encode())
    game = read_nfg(tmp_path / "a.nfg")
    assert game.tables == ((F(-1, 2), 0, F(1, 2)), (F(3, 200), 0, 5))
    assert (game.title, game.notes, game.actions) == ('say "é"\nagain', "{,}", (("x", "y", "y"), ("",)))
    assert parse_nfg(HEAD + "0.333333333333333 0 0 0").tables[0][0] == F(333333333333333, 10**15)


def test_the_first_players_action_changes_fastest():
    game = parse_nfg(THREE)
    assert all(game.payoff((a, b, c))[1] == 100 + a + 2 * b + 6 * c for a, b, c in game.profiles())
    own = game.player_game("B")
    assert own.columns == ("1 1", "1 2", "2 1", "2 2")
    assert own.payoffs[1] == ((102,), (108,), (103,), (109,))
    assert game.vector_game(3).payoffs[1][3] == (7, 107, 207)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        *(
            (HEAD + f"1 {bad} 3 4", "line 2, column 3")
            for bad in ("-", ".", "1_000", "nan", "1/0", "1e99999", "٣")
        ),
        (HEAD + "1 2 3", "line 2, column 6: a payoff is needed, but the file ends"),
        (HEAD + "1 2 3 4\n5", "line 3, column 1: there are too many"),
        (HEAD + '{ { "" 1 2 } } 1 1.5', "line 2, column 18"),
        (HEAD + '{ { "" 1 2 } } 1 2', "from 0 to 1"),
        (HEAD + '{ { "" 1 } } 1 1', "line 2, column 10"),
        ('NFG 1 R "t', "never closed"),
        ('EFG 2 R "t"', "line 1, column 1"),
        ('NFG 1 R "" { } { }', "players"),
        ('NFG 1 R "" { "a" } { { } }', "no strategy"),
        ('NFG 1 R "" { "a" "b" } { 999999 999999 }', "limit"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(InputError, match=message):
        parse_nfg(source)


@given(st.text('\\"{} \na'), st.fractions())
def test_writing_and_reading_back(label, payoff):
    game = NormalForm(
        [[[payoff, 10**5000]], [[0, -payoff]]], [label, ""], [[label], ["a", label]], label, label
    )
    assert parse_nfg(nfg_text(game)) == game


def test_a_mistyped_file_is_refused_or_can_be_written_back():
    random = Random(0)
    for source in (THREE, OUTCOMES) * 1000:
        with suppress(InputError):
            game = parse_nfg(mistyped(source, random))
            assert nfg_text(parse_nfg(nfg_text(game))) == nfg_text(game)


@pytest.mark.parametrize("payoffs", [[], [[[1, 2]], [[1], [2]]], [[1, 2], [3, 4]], [[[1, "x"]], [[1, 2]]]])
def test_payoffs_of_the_wrong_shape(payoffs):
    with pytest.raises(InputError, match="payoffs"):
        NormalForm(payoffs)


def convert(*arguments):
    return CliRunner().invoke(application(("convert",)), ["convert", *map(str, arguments)]).exit_code


def test_converting(tmp_path):
    (source := tmp_path / "a.nfg").write_text(THREE)
    for name, options in (("a.toml", ()), ("a.json", ()), ("b.json", ("--own",)), ("a.csv", ())):
        assert convert(source, tmp_path / name, "--player", "B", *options) == 0
        view = NormalForm.player_game if options or name == "a.csv" else NormalForm.vector_game
        assert load_problem(tmp_path / name).game == view(parse_nfg(THREE), 2)
    assert convert(tmp_path / "a.csv", tmp_path / "b.nfg") == 0
    assert read_normal_form(tmp_path / "b.nfg").payoff((1, 1)) == (108, -108)
    assert convert(source, tmp_path / "a.xls") == convert(source, source) == 2
    assert not (tmp_path / "a.xls").exists() and source.read_text() == THREE


def test_only_quotes_are_escaped_as_in_gambit():
    game = NormalForm([[1]], [r"$\alpha$"], [['a "b"']], "C:\\")
    assert nfg_text(game).splitlines()[:2] == [r'NFG 1 R "C:\ " { "$\alpha$" }', r'{ { "a \"b\"" } }']
    assert parse_nfg(nfg_text(game)).title == "C:\\"
