"""The time to grade a class's answers of each kind. Run as python -m tests.bench.grading."""

import tempfile
import time
from pathlib import Path

from exactgames.batch_jobs.grade import grade_folder
from exactgames.formats.problems import from_table
from exactgames.model.chain import Chain
from tests.bench.thresholds import drawn, loads

STUDENTS = 40


def problem(payoffs, bound):
    return from_table({"payoffs": payoffs, "target": {"box": {"upper": bound}}})


def weights(k, size):
    return (
        "(" + ", ".join([f"{k}/{STUDENTS}", *[f"{STUDENTS - k}/{STUDENTS * (size - 1)}"] * (size - 1)]) + ")"
    )


REGRET = from_table({"payoffs": [[0, -1, 1], [1, 0, -1], [-1, 1, 0]], "question": "external-regret"})
BEST_REPLY = "if y3 >= 1/3 and y2 <= 1/3 + {}: row 1\nif y1 >= 1/3 and y3 <= 1/3: row 2\nelse: row 3"
LOADS_3 = "if y1 = 0: (1, 0, 0)\nif y2 = 0: (0, 1, 0)\nelse: x ∝ ({}*y2*y3, y1*y3, y1*y2)"
SHEETS = {
    "fixed mix, 2 x 2": (problem(loads(1, 1), "1/2"), lambda k: f"x = {weights(k, 2)}"),
    "fixed mix, 30 x 30": (problem(drawn(30, 30, 3), 2), lambda k: f"x = {weights(k, 30)}"),
    "excluding mix, 2 x 2": (problem(loads(1, 1), "1/5"), lambda k: f"y = {weights(k, 2)}"),
    "excluding mix, 30 x 30": (problem(drawn(30, 30, 3), -2), lambda k: f"y = {weights(k, 30)}"),
    "formula, 2 columns": (problem(loads(1, 1), "1/4"), lambda k: f"x ∝ ({1 + k % 2}y2, y1)"),
    "linear cases, 3 columns": (REGRET, lambda k: BEST_REPLY.format(f"{k % 2}/100")),
    "formula, 3 columns (Z3)": (problem(loads(1, 1, 1), "1/9"), lambda k: LOADS_3.format(1 + k % 2)),
    "measure, 30 states": (Chain([[1] * 30] * 30), lambda k: f"pi = {weights(k, 30)}"),
}


def main():
    print(f"| answers ({STUDENTS} each) | right | wrong | milliseconds for one |\n|---|---|---|---|")
    for name, (subject, answer) in SHEETS.items():
        with tempfile.TemporaryDirectory() as folder:
            for k in range(STUDENTS):
                Path(folder, f"{k}.txt").write_text(answer(k), encoding="utf-8")
            start = time.perf_counter()
            counts = grade_folder(subject, folder).counts
            each = 1000 * (time.perf_counter() - start) / STUDENTS
        print(f"| {name} | {counts['right']} | {counts['wrong']} | {each:.1f} |", flush=True)


if __name__ == "__main__":
    main()
