"""Table files as users have them give the right answer, or a refusal whose way out works."""

import datetime
import json
import re
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings, strategies as st
from typer.testing import CliRunner

import exactgames as eg
from exactgames import InputError
from exactgames.cli import application
from exactgames.formats.documents import read_text
from exactgames.formats.problems import holds_chain

FILES = Path(__file__).with_name("misread")
WEATHER = [(F(5, 6), F(1, 6))]  # of the rows (0.9, 0.1) and (0.5, 0.5)
GUESS = (((3,), (0,)), ((0,), (1,)))
ZERO_SUM = (((3, -3), (0, 0)), ((0, 0), (1, -1)))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="table.txt"):
    Path(name).write_text(content, encoding="utf-8")
    return name


def run(command, *arguments):
    return CliRunner().invoke(application((command,)), [command, *map(str, arguments)])


def answer(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.mark.parametrize(
    "path",
    [
        *sorted(FILES.glob("pasted-*")),
        FILES / "utf-16.txt",
        FILES / "windows-1252.csv",
        FILES / "workbook.xlsx",
    ],
    ids=lambda path: path.name,
)
def test_ordinary_files_work_wherever_csv_does(path):
    assert eg.invariant_measures(eg.load(path)) == WEATHER
    assert answer("invariant", path, "--certificate", "proof.json")["measures"] == [["5/6", "1/6"]]
    assert answer("verify", "proof.json", "--problem", path)["valid"]
    assert answer("value", path)["value"] == "1/2"
    assert answer("show", path)["matrix"] == [["9/10", "1/10"], ["1/2", "1/2"]]


@pytest.mark.parametrize(
    "content",
    [
        "from,to,p\nsun,sun,0.9\nsun,rain,0.1\nrain,sun,0.5\nrain,rain,0.5\n",
        "to;from;p\nsun;sun;0,9\nrain;sun;0,1\nsun;rain;0,5\nrain;rain;0,5\n",
        "sun rain 0.1\nsun sun 0.9\nrain sun 0.5\nrain rain 0.5\n",
        ",source,target,weight\n0,2,2,0.5\n1,1,2,0.1\n2,2,1,0.5\n3,1,1,0.9\n",
        '"","V1","V2"\n"1",0.9,0.1\n"2",0.5,0.5\n',
        "state,X2,X1\n1,0.1,0.9\n2,0.5,0.5\n",
        '"rain" "sun"\n"sun" 0.1 0.9\n"rain" 0.5 0.5\n',
        "     0    1\n0  0.9  0.1\n1  0.5  0.5\n",
        "next  rain  sun\nprev\nsun  0.1  0.9\nrain  0.5  0.5\n",
        "      from\nto     sun rain\n  sun    9    5\n  rain   1    5\n",
        ",from sun,from rain\nto sun,9,5\nto rain,1,5\n",
        ",a,b,check\na,0.9,0.1,1\nb,0.5,0.5,1\n",
        ",sun,rain\nsun,0.9,0.1\nrain,0.5,0.5\nTotal,1.4,0.6\n\nSource: my window\n",
        "```csv\n0.9,0.1\n0.5,0.5\n```\n",
        "2\n0.9 0.1\n0.5 0.5\n",
        "0,1\n0.9,0.1\n0.5,0.5\n",
        "# the weather from day to day\n0.9 0.1\n0.5 0.5\n",
        ">> P\n\nP =\n\n    9/10    1/10\n    1/2    1/2\n\n>> ",
        "2×2 Matrix{Float64}:\n 0.9  0.1\n 0.5  0.5\n",
        "P = [0.9, ...\n 0.1 % sun\n     0.5, 0.5];",
        ">>> P\narray([[0.9, 0.1],\n       [0.5, 0.5]], dtype=float32)\n",
        "import numpy as np\nP = np.array([[0.9, 0.1],  # sun\n [0.5, 0.5]])\n",
        "[[Fraction(9, 10), Fraction(1, 10)], ['1/2', '1/2']]",
        "[0.9, 0.1],\n[0.5, 0.5]\n",
        "{{9/10, 1/10}, {1/2, 1/2}}",
        "P <- matrix(c(0.9, 0.5, 0.1, 0.5), nrow = 2)",
        "matrix(c(0.9, 0.1,\n 0.5, 0.5), 2, 2, byrow = TRUE)",
        "rbind(c(0.9, 0.1), c(0.5, 0.5))",
        "cbind(c(0.9, 0.5), c(0.1, 0.5))",
        r"\[ \mathbf{P} = \begin{bmatrix} .9 & 0{,}1 \\[2pt] \dfrac{1}{2} & \frac12 \end{bmatrix}. \]",
        r"\begin{tabular}{l|cc} & a & b \\ \hline a & 90\% & 10\% \\ b & 50\% & 50\% \\ \end{tabular}",
        "0.9 & 0.1 \\\\\n0.5 & 0.5\n",
        "# Weather\n\n| from \\ to | **sun** | rain |\n|:--|--:|--:|\n"
        "| sun | $\\frac{9}{10}$ | 0.1 |\n| rain | .5 | .5 |",
    ],
)
def test_chains_as_users_have_them(content):
    assert eg.invariant_measures(eg.read_chain(saved(content))) == WEATHER
    assert eg.invariant_measures(eg.load(saved(content))) == WEATHER


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[0.9 0.5; 0.1 0.5]'", "reading stopped"),
        (r"\frac{1}{10}\begin{pmatrix} 9 & 1 \\ 5 & 5 \end{pmatrix}", "reading stopped"),
        (r"\begin{pmatrix} 1\frac{1}{2} & 1 \\ 5 & 5 \end{pmatrix}", "not a number"),
        ("A = [3 0; 0 1]\nB = [3 0; 0 1]", "line 1.*one pasted matrix"),
        ("[0,9 0,1; 0,5 0,5]", "both commas and spaces"),
        ("[1 - 2; 3 4]", "not a number"),
        ("[[1 2]\n ...\n [3 4]]", "line 2"),
        ("matrix(c(1, 2, 3), nrow = 2)", "do not fill"),
        ("P =\n\n   1.0e+03 *\n\n  1.0 2.0\n  3.0 4.0\n", "scaled"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 0.1\n2 1 0.5\n", "mmread"),
        ("2-Jan,3-Jan\n3,0\n0,1\n", "line 1, column 1.*date"),
        ("#DIV/0!,#DIV/0!\n3,0\n0,1\n", "line 1, column 1"),
        (",L,R,\nT,3,0,7\nB,0,1,9\n", "no label"),
        ("from,to,p\na,b,1\nb,c,1\n", "unknown state 'c'|edges of a chain"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(content, message):
    for reader in (eg.read_chain, eg.read_csv_game):
        with pytest.raises(InputError, match=message):
            reader(saved(content))


@pytest.mark.parametrize(
    ("content", "payoffs"),
    [
        (",L,R,min\nT,3,0,0\nB,0,1,0\ncol max,3,1,\n", GUESS),
        ("L,R,Total\n3,0,3\n0,1,1\n", GUESS),
        (",L,R,avg\nT,3,0,1.5\nB,0,1,0.5\n", GUESS),
        ("L,R\nT,3,0\nB,0,1\n", GUESS),
        ("Unnamed: 0,0,1\n0,3,0\n1,0,1\n", GUESS),
        ("p\\q,10,20\n5,3,0\n15,0,1\n", GUESS),
        ("row,column,payoff\nT,L,3\nB,R,1\nT,R,0\nB,L,0\n", GUESS),
        (',C,D\nC,"3,-3","0,0"\nD,"0,0","1,-1"\n', ZERO_SUM),
        (",C,D\nC,(3,-3),(0,0)\nD,(0,0),(1,-1)\n", ZERO_SUM),
        ("[[(3, -3), (0, 0)], [(0, 0), (1, -1)]]", ZERO_SUM),
    ],
)
def test_games_as_users_have_them(content, payoffs):
    game = eg.load(saved(content)).game
    assert game.payoffs == payoffs and game.reading


@pytest.mark.parametrize(
    ("content", "word", "payoffs"),
    [
        ("0,1\n3,0\n0,1\n", "header", GUESS),
        ("2 2\n3 0\n0 1\n", "header", GUESS),
        ("2023,2024\n3,0\n0,1\n", "header", GUESS),
        ("demand,10,20\nlow,3,0\nhigh,0,1\n", "header", GUESS),
        ("0,3,0\n1,0,1\n", "row-labels", GUESS),
        ("price,low,high\n10,3,0\n20,0,1\n", "row-labels", GUESS),
        (",20,10\n5,3,0\n1,0,1\n", "header,row-labels", GUESS),
        (",L,R,Garantie\nT,3,0,0\nB,0,1,0\n", "drop-margins", GUESS),
        (",L,R,Total\nT,3,0,3.1\nB,0,1,1\n", "drop-margins", GUESS),
        ("3,0,3\n0,1,1\n3,1,4\n", "drop-margins", GUESS),
        (",L,all\nT,3,0\nB,0,1\n", "keep-margins", GUESS),
        ("i,j,v\n1,1,3\n1,2,0\n2,1,0\n2,2,1\n", "edges", GUESS),
        ("3,0;0,0\n0,0;1,0\n", "decimals", GUESS),
        ("3 0\n0 1\n\n-3 0\n0 -1\n", "players", ZERO_SUM),
        ("[[[3, 0], [0, 1]], [[-3, 0], [0, -1]]]", "players", ZERO_SUM),
    ],
)
def test_two_readings_are_refused_and_each_can_be_chosen(content, word, payoffs):
    with pytest.raises(InputError, match=f"--read {word} ") as refusal:
        eg.load(saved(content))
    assert eg.load(saved(content), read=word).game.payoffs == payoffs
    for other in set(re.findall(r"--read (\S+)", str(refusal.value))) - {word, "no-header,no-row-labels"}:
        assert eg.load(saved(content), read=other).game.payoffs != payoffs


@pytest.mark.parametrize("content", ["0,1\n1,0\n", "1,2,3\n4,5,6\n7,8,9\n", "0,-1,1\n1,0,-1\n-1,1,0\n"])
def test_a_plain_matrix_needs_no_words(content):
    game = eg.load(saved(content)).game
    assert len(game.rows) == content.count("\n") and not game.reading


@pytest.mark.parametrize(
    ("name", "options", "value"),
    [
        ("pandas-header.csv", ["--read", "header"], "-5/3"),
        ("size-line.txt", [], "3/4"),
        ("row-min.csv", [], "3/4"),
        ("numeric-labels.csv", [], "3/4"),
        ("savetxt.csv", ["--rationalize"], "3/10"),
    ],
)
def test_values_of_files_with_more_than_entries(name, options, value):
    assert answer("value", FILES / name, *options)["value"] == value
    assert not options or options[0] in answer("value", FILES / name)["error"]


def test_pairs_with_commas_are_the_prisoners_dilemma():
    path = FILES / "pairs-with-commas.csv"
    assert "--read pairs" in answer("equilibrium", path)["error"]
    assert answer("equilibrium", path, "--read", "pairs")["payoffs"] == ["1", "1"]


def test_overprinted_floats():
    assert answer("decide", FILES / "savetxt.csv", "--target", "z1 >= 0.3", "--rationalize")["approachable"]
    for dtype in (np.float64, np.float32):
        np.savetxt("m.txt", np.array([[0.123456, 0.5]], dtype))
        with pytest.raises(InputError, match="rationalize"):
            eg.load("m.txt")
        assert eg.load("m.txt", rationalize=True).game.payoffs == (((F("0.123456"),), (F(1, 2),)),)
    assert eg.load(saved("0.30000000000000000001")).game.payoffs == (((F(3, 10) + F(1, 10**20),),),)


def test_rates_counts_and_slips():
    counts = saved("90,10\n10,10\n")
    first, *_ = run("invariant", counts).stdout.splitlines()
    assert "rates" in first and "--read counts" in first
    assert answer("invariant", counts)["reading"] == [first]
    assert repr(eg.invariant_measures([[90, 10], [10, 10]])).startswith(first)
    assert answer("invariant", counts)["measures"] == [["1/2", "1/2"]]
    assert answer("invariant", counts, "--read", "counts")["measures"] == [["5/6", "1/6"]]
    assert eg.invariant_measures(eg.load(counts), read="counts") == WEATHER
    assert (
        eg.invariant_measures(eg.load(saved('matrix = [[9, 1], [1, 1]]\nread = "counts"', "c.toml")))
        == WEATHER
    )
    assert "row 'flat' sums to 8/5" in answer("invariant", FILES / "one-row-off.csv")["error"]
    # In tenths, the flows out of the three states are 8·9, 8·12 and 6·8, and so are those into them.
    rates = eg.read_chain(FILES / "one-row-off.csv", read="rates")
    assert eg.invariant_measures(rates) == [(F(9, 29), F(12, 29), F(8, 29))]


def test_a_crosstab_and_an_edge_list():
    assert answer("invariant", FILES / "crosstab-all.csv")["measures"] == [["3/11", "4/11", "4/11"]]
    assert eg.invariant_measures(eg.load(FILES / "edge-list.csv")) == [(F(3, 7), F(4, 7))]
    two = saved("from,to,n,p\nA,A,90,0.9\nA,B,10,0.1\nB,A,10,0.5\nB,B,10,0.5\n")
    log = saved("day,from,to\n1,A,A\n2,A,B\n3,B,A\n", "log.csv")
    assert "--read weight=1" in answer("invariant", log)["error"]
    assert answer("invariant", log, "--read", "counts, weight=1")["measures"] == [["2/3", "1/3"]]
    assert "--read weight=p" in answer("invariant", two)["error"]
    assert answer("invariant", two, "--read", "weight=p")["measures"] == [["5/6", "1/6"]]


@pytest.mark.parametrize(
    "command",
    [
        "show", "value", "equilibrium", "convert out.nfg", "self-play --stages 3", "decide --regret 1",
        "decide --target z1>=0", "margin --target z1>=0", "bset --target z1>=0",
        "weak-value --horizon 1 --target z1>=0", "report -o out.md --target z1>=0",
        "replay --strategy regret-matching --nature greedy --stages 2",
        "worst-case --strategy regret-matching --horizon 1",
        "grade answer.txt --target z1>=0", "verify proof.json --problem",
    ],
)  # fmt: skip
def test_every_command_takes_the_choice_and_says_how_it_read(command):
    name, *options = command.split()
    path, sentence = saved("0,1\n3,0\n0,1\n"), "Read as a 2 x 2 table, with labels on line 1."
    saved("x = (1/2, 1/2)", "answer.txt")
    run("value", path, "--read", "header", "--certificate", "proof.json")
    arguments = [*options, path] if name == "verify" else [path, *options]
    assert "--read header" in answer(name, *arguments)["error"]
    assert answer(name, *arguments, "--read", "header")["reading"] == [sentence]
    lines = run(name, *arguments, "--read", "header").stdout.splitlines()
    assert lines[0] == sentence and sentence not in lines[1:]
    assert name != "report" or sentence in Path("out.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (",L,R\nT,3,1\nB,1,2\n", False),
        ("1,-1\n-1,1\n", False),
        ("1,2,4\n4,5,6\n", False),
        (",a,b\na,3,1\nb,1,2\n", None),
        ("1-p,p\nq,1-q\n", None),
        ("0.9,0.1\n0.5,0.5\n", True),
        ("from,to,n\na,b,3\nb,a,2\n", True),
    ],
)
def test_a_table_is_a_chain_or_a_game(content, kind):
    assert holds_chain(saved(content)) is kind
    assert holds_chain(saved(content), "game") is False


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_spreadsheets(suffix):
    def book(**sheets):
        with pd.ExcelWriter(path := f"book{suffix}") as writer:
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False, startrow=1)
        return path

    path = book(Empty=[], Game=[[1.125, "0,5"], [2, "1/3"]])
    assert eg.load(path).game.payoffs == (((F(9, 8),), (F(1, 2),)), ((2,), (F(1, 3),)))
    path = book(First=[[1]], Second=[[1 / 3]])
    assert "--read sheet=Second" in answer("value", path)["error"]
    assert "line 2, column 1" in answer("value", path, "--read", "sheet=Second")["error"]
    assert answer("value", path, "--read", "sheet=Second", "--rationalize")["value"] == "1/3"
    assert "did you mean 'First'" in answer("value", path, "--read", "sheet=Frist")["error"]
    assert "date" in answer("value", book(Dates=[[datetime.date(2024, 1, 2)] * 2, [1, 2], [3, 4]]))["error"]
    assert "spreadsheet" in answer("value", saved("1,2", f"text{suffix}"))["error"]


def test_percent_cells_and_errors_in_a_workbook():
    from openpyxl import Workbook

    sheet = (book := Workbook()).active
    for row in ([0.9, 0.1], [0.5, 0.5]):
        sheet.append(row)
    sheet["A1"].number_format = "0%"
    book.save("book.xlsx")
    assert eg.invariant_measures(eg.load("book.xlsx")) == WEATHER
    sheet.append(["#DIV/0!", "#N/A"])
    book.save("book.xlsx")
    assert "line 3, column 1: '#DIV/0!'" in answer("value", "book.xlsx")["error"]
    sheet["A3"], sheet["B3"] = "=A1/2", "=B1/2"
    book.save("book.xlsx")
    assert "never been worked out" in answer("value", "book.xlsx")["error"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")))
@example("Ã©")
@example("# coding: cp1252\né")
def test_valid_utf_8_is_read_as_utf_8(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        Path("text").write_bytes(text.encode(encoding))
        assert read_text("text") == text


def test_a_word_of_read_is_checked():
    assert "did you mean 'header'" in answer("value", saved("1"), "--read", "heder")["error"]
    assert "contradict" in answer("invariant", saved("1"), "--read", "rates,counts")["error"]


@pytest.mark.parametrize(
    ("content", "message", "mended"),
    [
        ("end,start,n\nrain,sun,1\nsun,rain,5\n", "end of each edge", ("end,start", "to,from")),
        (
            "new state,old state,n\nrain,sun,1\nsun,rain,5\n",
            "end of each",
            ("new state,old state", "to,from"),
        ),
        ("nach,von,p\na,a,.9\nb,a,.1\na,b,.5\nb,b,.5\n", "--from columns", {"origin": "columns"}),
        ("0 1 0.1\n1 0 0.5\n", "--read edges", {"read": "edges"}),
        ("i,j,rate\n1,2,1\n2,1,5\n", "--read edges", {"read": "edges"}),
        (",R,S\nSun,.1,.9\nRain,.5,.5\n", "'R' stands where 'Sun'", ("R,S", "Rain,Sun")),
        (",P(rain),P(sun)\nsun,.1,.9\nrain,.5,.5\n", "stands where", ("P(rain),P(sun)", "rain,sun")),
        (",rainy,sunny\nsun,.1,.9\nrain,.5,.5\n", "stands where", ("rainy,sunny", "rain,sun")),
    ],
)
def test_a_chain_is_not_read_backwards(content, message, mended):
    with pytest.raises(InputError, match=message):
        eg.read_chain(saved(content))
    content, options = (content, mended) if isinstance(mended, dict) else (content.replace(*mended), {})
    assert eg.invariant_measures(eg.read_chain(saved(content), **options)) == WEATHER


@pytest.mark.parametrize(
    "content", ["to_id,from_id,n\n2,1,1\n1,2,5\n", ",S,R\nSun,.9,.1\nRain,.5,.5\n", "0,.9,.1\n1,.5,.5\n"]
)
def test_a_chain_with_reworded_labels(content):
    assert eg.invariant_measures(eg.read_chain(saved(content))) == WEATHER


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (",L,R,p\nT,3,0,0.25\nB,0,1,0.75\n", "keep-margins"),
        (",L,R\nProbability,.9,.1\nT,3,0\nB,0,1\n", "keep-margins"),
        ("T: 3, 0\nB: 0, 1\n", "row-labels"),
        (",left,right,min payoff\nup,1,0,0\ndown,0,1,0\n", "keep-margins"),
        (",L,R,Garantie\nT,1,0,0\nB,0,1,0\n", "keep-margins"),
        ("i,L,R\n0,1,0\n1,0,1\n", "row-labels"),
        ("0,0,1\n0,1,0\n1,0,0\n1,1,1\n", "edges"),
    ],
)
def test_what_is_written_beside_a_game_is_no_payoff(content, word):
    with pytest.raises(InputError, match=f"--read {word} "):
        eg.read_csv_game(saved(content))
    assert eg.read_csv_game(saved(content), read=word)


@pytest.mark.parametrize(("height", "width"), [(2, 3), (3, 2), (3, 3)])
def test_every_small_game_of_zeros_and_ones_is_read(height, width):
    for rows in product(product((0, 1), repeat=width), repeat=height):
        frame = pd.DataFrame(rows, ["up", "down", "stay"][:height], ["left", "right", "centre"][:width])
        for labelled in (False, True):
            read = "no-header" if rows[0] == (0, 1) and not labelled else None  # as pandas numbers columns
            game = eg.read_csv_game(saved(frame.to_csv(header=labelled, index=labelled)), read=read)
            assert game.payoffs == tuple(tuple((entry,) for entry in row) for row in rows)


def test_a_slight_doubt_is_said():
    path = saved("0,1\n1,0\n0,0\n")
    assert "--read header" in answer("value", path)["error"]  # this one is not slight
    assert answer("value", path, "--read", "no-header")["value"] == "1/2"
    assert answer("value", path, "--read", "header")["value"] == "0"
    assert "Kept the numbers in column 1" in answer("value", saved("0,1,0\n1,0,0\n"))["reading"][0]
    assert "Kept line 4 as a row" in answer("value", saved("3,0\n0,1\n\n0.25,0.75\n"))["reading"][0]


@pytest.mark.parametrize("heading", ["occurrences", "days", "n_obs", "number of forecasts"])
def test_a_count_under_another_heading_is_not_ignored(heading):
    path = saved(f"forecast,outcome,{heading}\n0.8,1,4\n0.8,0,1\n")
    assert "--count" in answer("score", path)["error"]
    assert eg.read_forecasts(path, count=heading).brier() == F(4, 25)
