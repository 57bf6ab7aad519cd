import csv
import io
import json
from contextlib import suppress
from fractions import Fraction as F
from random import Random

import pytest
from hypothesis import given, strategies as st
from typer.testing import CliRunner

from exactgames.chains.measures import invariant_measures
from exactgames.cli import application
from exactgames.exact.errors import InputError
from exactgames.formats.certificates import verify
from exactgames.formats.chains import read_chain
from exactgames.formats.csv.cells import parse_table, write_rows
from exactgames.formats.csv.games import game_from_table
from exactgames.reports import draw_chain
from tests.chains.mutations import mistyped

SOLUTION = [(F(2, 3), F(1, 3))]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="chain.csv"):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return save


def invariant(*arguments):
    return CliRunner().invoke(application(("invariant",)), ["invariant", *map(str, arguments)])


@pytest.mark.parametrize(
    "content",
    [
        "0.875,0.125\n0.25,0.75\n",
        "7/8, 1/8\r\n1/4, 3/4",
        "0,875;0,125\r0,25;0,75\r",
        '"0,875","0,125"\n"0,25","0,75"\n',
        "87,5 %;12,5\N{NO-BREAK SPACE}%\n25%;75%\n",
        "0,875\t0,125\n0,25\t0,75\n",
        "8.75e-01 1.25E-1\n2.5e-01  .75\n",
        "\ufeffWeather, daily; 2024\n\n;;\n;sun;rain\nsun;0,875;0,125\n;;\nrain;0,25;0,75\n\n",
        "Weather; daily\n0.875,0.125\n0.25,0.75\n",
        "sep=;\nsun;rain\n0,875;0,125\n0,25;0,75\n",
        "Exported,2024\nstate,sun,rain\nsun,0.875,0.125\nrain,0.25,0.75\n",
        ",,,\n,sun,0.875,0.125,\n,rain,0.25,0.75,\n",
        '"sun","rain"\n"sun",0.875,0.125\n"rain",0.25,0.75\n',
        ",0,1\n0,0.875,0.125\n1,0.25,0.75\n",
        "year,2,1\n1,0.125,0.875\n2,0.75,0.25\n",
        "From,RAIN,Sun\nsun,0.125,0.875\nrain,0.75,0.25\n",
        ",to sun,to rain\nsun,0.875,0.125\nrain,0.25,0.75\n",
        "to\\from,sun,rain\nsun,0.875,0.25\nrain,0.125,0.75\n",
        "−1;1\n2;−2\n",
        "1-1e-30,1e-30\n2e-30,1-2e-30\n",
        "0;1.000,5\n2.001;0\n",
    ],
)
def test_spreadsheets_give_the_clean_result(saved, content):
    assert invariant_measures(read_chain(saved(content))) == SOLUTION


def test_labels_and_title_are_kept(saved):
    file = read_chain(saved('Weather\n;"sun; hot";pluie é\n"sun; hot";1;0\npluie é;0;1\n'))
    assert (file.title, file.chain.states) == ("Weather", ("sun; hot", "pluie é"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\n0.5,0.5\n-0.1,1.1\n", "line 4, column 1: the rate is negative"),
        ("0.5,0.5,0\n0.5,0.5,0\n", "line 1: has 3 entries.*2 rows.*square"),
        ("1\n0.5,0.5\n", "line 1: has 1 entries"),
        ("1,0\n0,1\n1,0\n", "square"),
        ("a,b,c\n1,0\n0,1\n", "line 1: has 3 labels"),
        (",1,2\n1,,3\n2,3,\n", "line 2, column 2: a number is missing"),
        ("O.5,0.5\n0.5,0.5\n", "line 1, column 1: 'O.5' is not a number"),
        ("0,2024-01-02\n1,0\n", "not a number"),
        ("0,p\n1,0\n", "'p' is not a number"),
        ("0,1/0\n1,0\n", "divides by zero"),
        ("0;1.250\n1;0\n", "line 1, column 2: '1.250' is ambiguous"),
        ("0,0.333333333333333\n1,0\n", "line 1, column 2.*1/3"),
        ("0.875,0.25\n0.125,0.75\n", "columns sum to 1 and.*--from columns"),
        ("0.33,0.5\n0.66,0.5\n", "columns sum to about 1"),
        ("-1,2\n1,-2\n", "columns sum to 0"),
        (",rain,snow\nsun,1,0\nrain,0,1\n", "'rain' stands where 'sun'"),
        (",a,b,Total\na,1,0,1\nb,0,1,1\nTotal,1,2,3\n", "summary"),
        ("\n,,\n", "no table"),
        ('1,0\n0,"1\n1,1\n', "line 2: a quote is never closed"),
    ],
)
def test_csv_refusals_name_the_place_and_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_chain(saved(content))


def test_both_readings_of_a_rounded_fraction_can_be_chosen(saved):
    rounded = read_chain(saved("0,0.333333333333333\n1,0\n"), rationalize=True)
    assert rounded.chain.entry(0, 1) == F(1, 3)
    assert read_chain(saved('0,"0.333333333333333"\n1,0\n')).chain.entry(0, 1) == F(333333333333333, 10**15)


def test_games_from_csv():
    game = game_from_table(parse_table("Game\nrow;L;C;R\n1;3;0;1,5\n2;0;-2;1\n"))
    assert (game.rows, game.columns) == (("1", "2"), ("L", "C", "R"))
    assert game.payoffs == (((3,), (0,), (F(3, 2),)), ((0,), (-2,), (1,)))
    assert game_from_table(parse_table("L,R\n0,1\n1,0\n")).payoffs == (((0,), (1,)), ((1,), (0,)))


@pytest.mark.parametrize(
    "content",
    ["T,1,x\nM,3,4\nB,5,6\n", "T,1\nM,3,4\nB,5,6\n", ",1,2\n,3,4,5\n,6,7,8\n", ",5,2\n3,4,1\n1,6,7\n"],
)
def test_a_faulty_first_row_is_not_dropped_as_a_heading(content):
    with pytest.raises(InputError, match="line 1"):
        game_from_table(parse_table(content))


@given(st.lists(st.text("=+-@'\",;|\t\n a1", max_size=5).map(str.strip), min_size=2, max_size=4))
def test_written_text_stays_text_and_reads_back(labels):
    rows = [["name", "value", *"ab"], *([label, F(-1, 3), 1, 2] for label in ["x", *labels])]
    write_rows(stream := io.StringIO(), rows)
    table = parse_table(stream.getvalue())
    assert [row.cells[0] for row in table.rows[2:]] == labels
    assert table.number(table.rows[-1], table.column("VALUE")) == F(-1, 3)
    assert all(cells[0][:1] not in list("=+-@") for cells in csv.reader(io.StringIO(stream.getvalue())))


def test_a_mistyped_csv_file_is_refused_or_keeps_its_size(saved):
    random = Random(0)
    for source in (
        "Title\n;a;b;c\na;0,5;50%;0\nb;1/2;0;1e-1\nc;1;2;3\n",
        "10,20,30\n40,50,60\n70,80,90\n",
    ) * 400:
        with suppress(InputError):
            assert len(read_chain(saved(mistyped(source, random))).chain.states) == 3


def test_documents(saved):
    toml = 'parameters = { t = "1/8" }\nfrom = "columns"\nmatrix = [["1 - t", "2t"], ["t", "1 - 2t"]]'
    assert invariant_measures(read_chain(saved(toml, "a.toml"))) == SOLUTION
    assert read_chain(saved(toml, "a.toml"), parameters={"t": "1/3"}).chain.entry(1, 0) == F(2, 3)
    sparse = "[matrix]\nsun = { rain = 0.1 }\nrain = { sun = 0.2 }"
    assert invariant_measures(read_chain(saved(sparse, "a.toml"))) == SOLUTION
    symbolic = saved('{"matrix": [[0, "lambda"], ["rate", 0]], "symbols": ["rate"]}', "a.json")
    assert invariant_measures(read_chain(symbolic, parameters={"lambda": 1, "rate": 2})) == SOLUTION


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"matrix": [[0, "half"], [1, 0]]}', r"matrix\[0\]\[1\]: 'half' is not a number"),
        ('{"matrix": [["1 - p", "q"], ["p", "1 - q"]]}', "columns sum to 1"),
        ('{"matrix": [[1]], "state": ["a"]}', "did you mean 'states'"),
        ('{"matrix": [[1]], "states": ["a", "b"]}', "2 labels"),
        ('{"matrix": [[1]], "from": "left"}', "rows"),
        ('{"matrix": [[true]]}', "not a number"),
        ('{"payoffs": [[1]]}', "this is a game"),
    ],
)
def test_document_refusals(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_chain(saved(content, "a.json"))


def test_a_certificate_is_tied_to_its_matrix_whatever_the_labels(saved):
    certificate = invariant_measures([["1/2", "1/2"], [1, 0]], ["a", "b"]).certificate
    assert verify(certificate, saved("0.5,0.5\n1,0\n")).valid
    assert not verify(certificate, saved("0.75,0.25\n0.5,0.5\n")).valid


def test_the_command(saved, tmp_path):
    n = "1" + "0" * 5000
    file = saved(f'{{"matrix": [["1 - 1/{n}", "1/{n}"], [1, 0]]}}', "a.json")
    result = invariant(
        file, "--json", "--trees", "--certificate", tmp_path / "c.json", "--draw", tmp_path / "a.svg"
    )
    assert json.loads(result.stdout)["measures"] == [[f"{n}/{n[:-1]}1", f"1/{n[:-1]}1"]]
    assert verify(json.loads((tmp_path / "c.json").read_text()), file).valid
    assert (tmp_path / "a.svg").read_text().rstrip().endswith("</svg>")

    columns = saved("1-p,q\np,1-q\n")
    assert invariant(columns, "--symbols", "p,q").exit_code == 2
    assert "1: q/(p + q)" in invariant(columns, "--symbols", "p,q", "--from", "columns").stdout
    late = invariant(saved("0,1\n1,0\n"), "--time-limit", 0, "--json")
    assert (late.exit_code, json.loads(late.stdout)["measures"]) == (3, None)


def test_the_drawing_shows_states_masses_and_rates_as_plain_text():
    figure = draw_chain(invariant_measures([[0, 1, 0], [2, 0, 0], [3, 0, 4]], ["$\\frac$", "b", "c"]))
    figure.savefig(io.BytesIO(), format="png")
    shown = sorted(text.get_text() for text in figure.axes[0].texts)
    assert shown == sorted(["$\\frac$", "b", "c", "2/3", "1/3", "1", "2", "3", "4"])


def test_a_certificate_is_tied_to_a_symbolic_table(saved, tmp_path):
    path = saved(",off,on\noff,1-p,p\non,rate,1-rate\n")
    assert invariant(path, "--symbols", "p,rate", "--certificate", tmp_path / "proof.json").exit_code == 0
    certificate = json.loads((tmp_path / "proof.json").read_text())
    assert verify(certificate, path).valid
    assert not verify(certificate, saved(",off,on\noff,1-rate,rate\non,p,1-p\n")).valid


def test_a_certificate_is_tied_to_a_table_whose_columns_are_from(saved, tmp_path):
    path, proof = saved("0.5,0.25\n0.5,0.75\n"), tmp_path / "proof.json"
    assert invariant(path, "--from", "columns", "--certificate", proof).exit_code == 0
    command = ["verify", str(proof), "--problem", str(path)]
    statuses = [
        CliRunner().invoke(application(("verify",)), command + options).exit_code
        for options in (["--from", "columns"], ["--from", "rows"], [])
    ]
    assert statuses == [0, 1, 2]
