import errno
import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from typer.testing import CliRunner

import exactgames
from exactgames import checker
from exactgames.checker import __main__ as standalone
from exactgames.cli import application, common
from exactgames.formats.files import output_file

PENNIES = "payoffs = [[1, -1], [-1, 1]]\n"
CHICKEN = 'NFG 1 R "Chicken" { "Ann" "Bob" } { 2 2 }\n6 6 7 2 2 7 0 0\n'


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(application(arguments[:1]), arguments, catch_exceptions=False)


def run_json(*arguments, status=0):
    result = run(*arguments, "--json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_decide_either_way():
    yes = run_json("decide", "two-machines")
    assert [yes[key] for key in ("approachable", "excludable", "evidence", "nature")] == [
        True,
        False,
        "certificate",
        None,
    ]
    no = run_json("decide", "two-machines", "--set", "t=1/4 - 1e-30")
    y = Fraction(no["nature"][0])
    assert no["excludable"] and y * (1 - y) > Fraction(1, 4) - Fraction(1, 10**30)


def test_decide_for_the_column_player():
    file = write("game.toml", "payoffs = [[0, 1]]")
    assert not run_json("decide", file, "--target", "z1 = 1")["approachable"]
    assert run_json("decide", file, "--target", "z1 = 1", "--player", "2")["approachable"]


def test_decide_lists_cases():
    assert any("play" in line for line in run_json("decide", "tracking", "--cases")["cases"])
    assert run_json("decide", "budget", "--cases")["cases"] is None


def test_decide_takes_a_subset():
    diagonal = "u + v = 1/2"
    write("diagonal.toml", f'payoffs = [[[0, 0]]]\ncoordinates = ["u", "v"]\ntarget = "{diagonal}"')
    for subset in (diagonal, "diagonal.toml"):
        assert run_json("decide", "either-or", "--subset", subset)["approachable"]
    assert "convex" in run_json("decide", "two-machines", "--subset", diagonal, status=2)["error"]


def test_undecided_leaves_the_certificate_file_alone():
    write("old.json", "old")
    result = run_json("decide", "three-machines", "--time-limit", "0", "--certificate", "old.json", status=3)
    assert result["approachable"] is None and Path("old.json").read_text() == "old"


def test_questions_are_answered_in_their_own_terms():
    assert run("decide", "calibration", "--set", "eps=1/9").stdout.startswith("No: the forecaster")
    assert run_json("decide", "calibration")["answer"]["possible"]


def test_gambit_and_csv_games():
    file = write("chicken.nfg", CHICKEN)
    assert run_json("show", file)["payoffs"] == [[["6", "2"], ["7", "0"]], [["6", "7"], ["2", "0"]]]
    assert [run_json("decide", file, "--target", f"u1 >= {t}")["approachable"] for t in (2, 2.1)] == [
        True,
        False,
    ]
    assert run_json("decide", file, "--regret", "Bob", "--certificate", "c.json")["approachable"]
    assert run_json("verify", "c.json", "--problem", file, "--regret", "2")["valid"]
    table = write("game.csv", "3;0\n0;1\n")
    assert [run_json("decide", table, "--target", f"z1 >= {t}")["approachable"] for t in (0.75, 0.76)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["decide", "absent.toml"], "absent.toml: there is no such file"),
        (["decide", "pennies", "--set", "t"], "NAME=VALUE"),
        (["decide", "pennies", "--set", "t=1", "--set", "t=2"], "two values"),
        (["decide", "pennies", "--time-limit", "nan"], "time limit"),
        (["decide", "pennies", "--certificate", "no/c.json"], "folder does not exist"),
        (["decide", "bare.toml", "--target", "z1 >= 0", "--certificate", "bare.toml"], "replace the input"),
        (["decide", "bare.toml"], "no target"),
        (["decide", "weather"], "chain"),
        (["verify", "bare.toml"], "JSON"),
        (["verify", "absent.json"], "absent.json: No such file"),
        (["examples", "penies"], "did you mean 'pennies'"),
    ],
)
def test_bad_input(arguments, message):
    write("bare.toml", PENNIES)
    assert message in run_json(*arguments, status=2)["error"]
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


def test_verify_ties_a_certificate_to_its_problem():
    run("decide", "two-machines", "--set", "t=1/3", "--certificate", "c.json")
    assert "can approach" in run_json("verify", "c.json")["statement"]
    target = 'target = { vertices = [["1/3", "1/3"]], rays = [[-1, 0], [0, -1]] }'
    same = write("same.toml", f"payoffs = [[[1.0, 0], [0, 0]], [[0, 0], [0, 1]]]\n{target}")
    other = write("other.toml", f"payoffs = [[[1, 0], [0, 0]], [[0, 0], [0, 2]]]\n{target}")
    assert run_json("verify", "c.json", "--problem", same)["valid"]
    assert run_json("verify", "c.json", "--problem", "two-machines", "--set", "t=1/3")["valid"]
    for file, difference in [
        (other, "game"),
        ("pennies", "game"),
        ("two-machines", "set"),
        ("either-or", "set"),
    ]:
        assert (
            f"another {difference}" in run_json("verify", "c.json", "--problem", file, status=1)["statement"]
        )
    assert not run_json("verify", "c.json", "--problem", "weather", status=1)["valid"]


@pytest.mark.parametrize(
    ("command", "name", "other"),
    [
        ("invariant", "weather", "gamblers-ruin"),
        ("bset", "either-or", "disc"),
        ("decide", "disc", "fair-shares"),
    ],
)
def test_verify_takes_every_kind(command, name, other):
    run(command, name, "--certificate", "c.json")
    assert run_json("verify", "c.json", "--problem", name)["valid"]
    for file in (other, "pennies"):
        assert not run_json("verify", "c.json", "--problem", file, status=1)["valid"]


def test_a_second_set_does_not_tie_a_certificate_to_another_problem():
    union, other = exactgames.load("either-or"), exactgames.load("two-machines", {"t": 0})
    certificate = exactgames.decide(union.game, union.target).certificate
    assert exactgames.verify(certificate, union)
    certificate["problem"]["target"] |= other.target.to_json()
    assert not exactgames.verify(certificate, other)


def test_the_checker_runs_on_a_bare_python():
    run("decide", "two-machines", "--certificate", "good.json")
    write("bad.json", Path("good.json").read_text().replace('"approachable"', '"excludable"'))
    shutil.copytree(Path(checker.__file__).parent, "checker")
    for program in (["-I", "-S", "checker"], ["-m", "exactgames.checker"]):
        for file, status, start in [("good.json", 0, "Valid"), ("bad.json", 1, "Not valid"), ("none", 2, "")]:
            done = subprocess.run([sys.executable, *program, file], capture_output=True, text=True)
            assert (
                done.returncode == status and done.stdout.startswith(start) and "Traceback" not in done.stderr
            )


def test_limits_on_certificates(monkeypatch):
    assert "JSON" in run_json("verify", write("deep.json", "[" * 100_000), status=2)["error"]
    assert not run_json("verify", write("list.json", "[1, 2]"), status=1)["valid"]
    monkeypatch.setattr(standalone, "MAX_CERTIFICATE_BYTES", 5)
    assert "limit" in run_json("verify", "list.json", status=2)["error"]


def counts(report):
    return [report[key] for key in ("passed", "failed", "undecided", "unreadable", "skipped")]


def test_check_counts_and_statuses():
    write("suite/right.toml", PENNIES + 'target = "z1 >= 0"\nexpect = { approachable = true, b_set = true }')
    write("suite/silent.toml", PENNIES)
    write("suite/other.json", '{"format": "something else"}')
    assert counts(run_json("check", "suite", "weather")) == [2, 0, 0, 0, 2]
    assert counts(run_json("check", "three-machines", "--time-limit", "0", status=3)) == [0, 0, 1, 0, 0]
    write("suite/misspelt.toml", PENNIES + 'target = "z1 >= 0"\nexpcet = { approachable = true }')
    assert counts(run_json("check", "suite", status=2)) == [1, 0, 0, 1, 2]
    write("suite/wrong.toml", PENNIES + 'target = "z1 >= 0"\nexpect = { excludable = true }')
    write("suite/chain.toml", "matrix = [[1, 0], [0, 1]]\nexpect = { measures = [[1, 0]] }")
    assert counts(run_json("check", "suite", "--jobs", "2", status=1)) == [1, 2, 0, 1, 2]


def test_check_with_an_executor():
    with ThreadPoolExecutor(1) as executor:
        assert exactgames.check_files(["pennies", "weather"], executor=executor).count("passed") == 2
    assert not exactgames.check_files(write("silent.toml", PENNIES))


def test_check_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        assert (
            run_json("check", "pennies", "weather", "--scheduler", cluster.scheduler_address)["passed"] == 2
        )
        assert cluster.workers[0].state.executed_count == 2


@pytest.mark.parametrize("name", exactgames.gallery())
def test_gallery(name):
    write("copy.toml", run("examples", name).stdout)
    assert run_json("show", "copy.toml")["title"] in run("show", name).stdout
    assert run_json("check", name)["passed"] == 1


def test_every_command_is_offered_and_documented():
    root = Path(__file__).parent.parent.parent
    manual = (root / "docs/commands.md").read_text(encoding="utf-8")
    overview = CliRunner().invoke(application(), ["--help"]).stdout
    for module in (root / "exactgames/cli").glob("*.py"):
        for function in re.findall(
            r"@(?:guarded|verdict_keys.*)\ndef (\w+)", module.read_text(encoding="utf-8")
        ):
            name = function.replace("_", "-")
            assert f"  {name} " in overview and f"`{name} " in manual, name


def test_version():
    done = subprocess.run([Path(sys.executable).with_name("exactgames"), "--version"], capture_output=True)
    assert done.stdout.startswith(b"exactgames 0.")


def test_output_files_are_whole_or_absent():
    path = Path(write("out.txt", "old"))
    with pytest.raises(KeyboardInterrupt), output_file(path) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(Path().iterdir()) == [path]
    with output_file(path) as stream:
        stream.write("new")
    assert path.read_text() == "new" and list(Path().iterdir()) == [path]


@pytest.mark.parametrize(
    ("terminal", "seconds", "shown"), [(True, 2, True), (True, 0.5, False), (False, 2, False)]
)
def test_progress_shows_on_a_terminal_after_a_second(monkeypatch, capsys, terminal, seconds, shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(common, "time", SimpleNamespace(monotonic=iter([0, seconds]).__next__))
    with common.progress_display() as progress:
        progress(0.5, "[cells]")
    output = capsys.readouterr()
    assert ("[cells]" in output.err, output.out) == (shown, "")


@pytest.mark.parametrize(
    "command",
    [
        "threshold mine.toml t --between -1 1 --certificates low.json mine.toml",
        "threshold mine.toml t --between -1 1 --certificates low.json missing/high.json",
        "threshold mine.toml t --between -1 1 --certificates low.json ./low.json",
        "decide pennies --subset mine.toml --certificate mine.toml",
    ],
)
def test_outputs_are_refused_before_any_is_written(command):
    source = PENNIES + 'target = "z1 >= t"\nparameters = { t = 0 }'
    write("mine.toml", source)
    assert run(*command.split()).exit_code == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"mine.toml": source}


def test_ctrl_c_during_start_up_leaves_no_traceback():
    script = (
        "import sys\n"
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] == 'typer': raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)\n"
        "from exactgames.cli import main; main()"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (130, b"")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_quiet_and_is_not_a_failed_check(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [sys.executable, "-c", "from exactgames.cli import main; main()", "show", "pennies"],
        stdout=writer,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        check=False,
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("decide proof.json", 2, "this is a certificate"),
        ("invariant proof.json", 2, "this is a certificate"),
        ("invariant chicken.nfg", 2, "this is a game"),
        ("invariant calibration", 2, "this is a game"),
        ("check chicken.nfg pennies", 0, "chicken.nfg: it has no `expect`"),
        ("decide internal-regret --regret 1", 2, "without `question`"),
    ],
)
def test_a_file_of_another_kind_is_named_as_such(command, status, message):
    write("chicken.nfg", CHICKEN)
    run("decide", "pennies", "--certificate", "proof.json")
    result = run(*command.split())
    assert result.exit_code == status and message in result.output


def test_a_write_that_fails_names_its_file():
    with pytest.raises(OSError) as failure, output_file(Path("proof.json")):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert failure.value.filename == "proof.json" and not any(Path().iterdir())


def test_every_command_that_loads_a_problem_takes_the_same_options():
    names = "decide margin threshold bset weak-value verify show replay worst-case grade report"
    for name in names.split():
        words = run(name, "--help").stdout.split()
        assert {"--set", "--target", "--regret", "--rationalize", "--read"} <= set(words), name
    write("chicken.nfg", CHICKEN)
    assert run_json("margin", "chicken.nfg", "--regret", "Bob")["upper"] == "0"
    assert run_json("replay", "chicken.nfg", "--regret", "Bob", "--stages", "9")["violations"] == []
    assert "for a chain" in run_json("show", "weather", "--from", "rows", "--regret", "1", status=2)["error"]


def never_ends(*_, **__):
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize("answers", ["answers/a.txt", "answers"])
def test_grade_counts_the_loading_of_its_problem(monkeypatch, answers):
    write("answers/a.txt", "It is approachable.")
    monkeypatch.setattr("exactgames.formats.problems.load_problem", never_ends)
    assert run_json("grade", "pennies", answers, "--time-limit", "0", status=3)["status"] == "undecided"


def test_check_counts_the_reading_of_each_file(monkeypatch):
    monkeypatch.setattr("exactgames.batch_jobs.check.read_document", never_ends)
    assert run_json("check", "pennies", "weather", "--time-limit", "0", status=3)["undecided"] == 2


def test_a_history_and_a_distribution_can_pick_a_sheet():
    book = openpyxl.Workbook()
    for name, rows in {"play": [["nature"], ["L"], ["R"], ["R"]], "q": [["1/3", "1/3"], ["1/3", 0]]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    replay = ["replay", "two-machines", "--nature", "recorded:book.xlsx"]
    assert "--read-history sheet=play" in run_json(*replay, status=2)["error"]
    typed = run_json("replay", "two-machines", "--nature", "cycle:L,R,R", "--stages", "3")
    reading = {"reading": ["Read Nature's actions from 'nature'."]}
    assert run_json(*replay, "--read-history", "sheet=play") == typed | reading
    test = ["equilibrium", write("chicken.nfg", CHICKEN), "--distribution", "book.xlsx"]
    assert "--read-distribution sheet=q" in run_json(*test, status=2)["error"]
    assert run_json(*test, "--read-distribution", "sheet=q")["member"] is True


@pytest.mark.parametrize(
    "command", ["replay --plot", "worst-case --horizon 1 --attaining", "report --output"]
)
def test_no_output_replaces_the_file_of_a_strategy(command):
    write("mine.py", "from exactgames import Blackwell")
    name, *options = command.split()
    output = Path({"replay": "out.svg", "worst-case": "out.csv", "report": "out.md"}[name])
    output.hardlink_to("mine.py")
    refusal = run_json(
        name, "two-machines", "--strategy", "mine.py:Blackwell", *options, str(output), status=2
    )
    assert "would replace the input" in refusal["error"]


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        ("value game.csv", "flint lark numpy exactgames.formulas"),
        ("invariant weather", "lark numpy networkx exactgames.formulas exactgames.formats.csv"),
        ("decide two-machines", "sympy scipy networkx exactgames.model.chain exactgames.formats.csv"),
    ],
)
def test_a_small_question_loads_only_what_it_needs(command, unneeded):
    write("game.csv", "1,-1,2\n-1,1,0\n")
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import exactgames.cli as c; c.main()"
    done = subprocess.run([sys.executable, "-c", script, *command.split()], capture_output=True, check=True)
    assert not set(unneeded.split()) & set(done.stdout.decode().split())


def test_verifying_without_a_problem_loads_no_reader():
    script = (
        "import sys, exactgames as eg; assert not eg.verify({}).valid\n"
        "sys.exit('lark' in sys.modules or 'exactgames.formats.problems' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
