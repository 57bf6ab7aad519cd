"""The process in which Z3 answers one question of `solver.satisfy`."""

import json
import sys

import z3

_MEMORY_MEGABYTES = 900


def main() -> None:
    script, variables, digits, seconds = json.load(sys.stdin)
    z3.set_param("memory_max_size", _MEMORY_MEGABYTES)
    solver = z3.SolverFor("QF_NRA")
    if seconds is not None:  # so that the process ends even if its parent is killed
        solver.set("timeout", min(2**31, int(1000 * seconds) + 1000))
    solver.from_string(script)
    status = solver.check()
    values = []
    if status == z3.sat:
        for i in range(variables):
            value = solver.model().eval(z3.Real(f"v{i}"), model_completion=True)
            values.append((value.approx(digits) if z3.is_algebraic_value(value) else value).as_string())
    json.dump([str(status), values], sys.stdout)


if __name__ == "__main__":
    main()
