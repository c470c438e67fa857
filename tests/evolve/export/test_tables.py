"""Constants for other languages, read back by those languages' own tools."""

import subprocess

import numpy as np
import pytest

from engine.weights import WeightsFile
from tests.support.programs import program

VALUES = {
    "tempo": -12,
    "King Safety": 0.1,
    "King_Safety": 7,
    "class": 2**40,
    "3 in a row */ \\": 1e-7,
    "größe": 3,
    "file": 4,
    "linux": 5,
    "pst": np.arange(-64, 64).reshape(2, 64),
    "blend": np.array([[0.5, 1], [-2, 1e30]]),
}
CELLS = [float(cell) for value in VALUES.values() for cell in np.ravel(value)]
NAMES = ["tempo", "King_Safety_2", "King_Safety", "class_", "w_3_in_a_row", "gr_e", "file", "linux_", "pst", "blend"]


@pytest.fixture
def exported(evolve, tmp_path):
    WeightsFile("my\ngame", VALUES).write(tmp_path / "weights.json")
    return lambda name: evolve("export", "weights.json", "--output", name)


def each_cell(names):
    shapes = (np.shape(value) for value in VALUES.values())
    return [
        name + "".join(f"[{n}]" for n in cell)
        for name, shape in zip(names, shapes, strict=True)
        for cell in np.ndindex(shape)
    ]


def printed_by(*command):
    return [float(word) for word in subprocess.check_output(command).split()]


def test_a_header_compiles_cleanly_and_holds_every_number(exported, tmp_path):
    exported("weights.h")
    prints = "".join(f'printf("%.17g\\n", (double) {cell});' for cell in each_cell(NAMES))
    checks = '_Static_assert(_Generic(pst[0][0], int: 1, default: 0), "whole numbers stay whole");'
    (tmp_path / "main.c").write_text(f'#include <stdio.h>\n#include "weights.h"\n{checks}\nint main(void) {{{prints}}}')
    subprocess.run([program("gcc", "gcc"), "-Wall", "-Wextra", "-Werror", "main.c"], check=True)
    assert printed_by("./a.out") == CELLS


@pytest.mark.parametrize("language", ["c", "c++"])
def test_a_header_compiles_after_the_standard_ones(evolve, tmp_path, language):
    names = ["index", "y1", "time", "gamma", "abs", "log", "random", "EOF", "FILE", "link", "SIGINT", "I", "ENDGAME"]
    WeightsFile("script", dict.fromkeys(names, 1)).write(tmp_path / "weights.json")
    evolve("export", "weights.json", "--output", "w.h")
    headers = ["string", "math", "time", "stdlib", "stdio", "unistd", "signal", *["complex"] * (language == "c")]
    text = "".join(f"#include <{name}.h>\n" for name in headers) + '#include "w.h"\nint f() { return y1_ + ENDGAME; }'
    subprocess.run([program("g++", "g++"), "-fsyntax-only", "-x", language, "-"], input=text.encode(), check=True)


def test_a_real_number_stays_real_and_a_missing_one_is_refused(evolve, tmp_path):
    WeightsFile("script", {"scale": 2.0}, {"job": {}}).write(tmp_path / "weights.json")
    evolve("export", "weights.json", "--output", "w.h")
    assert "double scale = 2.0" in (tmp_path / "w.h").read_text()
    WeightsFile("script", {"scale": None}).write(tmp_path / "weights.json")
    assert "Give a number" in evolve("export", "weights.json", "--output", "w.txt", status=2).err


def test_a_real_table_stays_real(evolve, tmp_path):
    genes = (
        "[Gene('a', 0, 1), *(Table(k, shape=(2,), low=0, high=9, kind=k, frozen=True) for k in ('real', 'integer'))]"
    )
    game = f"class G(Game):\n    seats, genes = 1, {genes}\n    def play_one(self, players, rng): return [0]"
    (tmp_path / "g.py").write_text(f"from engine.game import Game, Gene, Table\n{game}")
    (tmp_path / "job.yaml").write_text("game: g.py:G\ngenerations: 1\nplayoff: {pairs: 1, verdict_pairs: 1}")
    evolve("run", "job.yaml", "--out", "r")
    evolve("export", "r", "--output", "w.h")
    header = (tmp_path / "w.h").read_text()
    assert ("double real[2]" in header, "int integer[2]" in header) == (True, True)


def test_a_rust_module_compiles_cleanly_and_holds_every_number(exported, tmp_path):
    exported("weights.rs")
    cells = ", ".join(f"{cell} as f64" for cell in each_cell(rust_names()))
    main = f'mod weights; use weights::*; fn main() {{ for cell in [{cells}].iter() {{ println!("{{}}", cell); }} }}'
    (tmp_path / "main.rs").write_text(main)
    subprocess.run([program("rustc", "rustc"), "-D", "warnings", "main.rs"], check=True)
    assert printed_by("./main") == CELLS


def rust_names():
    names = [name.upper().rstrip("_") for name in NAMES]
    return [
        names[0],
        names[2],
        names[1],
        *names[3:],
    ]  # In capitals neither is its gene's own, so the first comes first.


@pytest.mark.parametrize("name", ["weights.js", "weights.mjs"])
def test_node_imports_every_number(exported, name):
    exported(name)
    cells = ", ".join(each_cell(f"weights.{name}".replace("linux_", "linux") for name in NAMES))
    script = f'import("./{name}").then(weights => console.log([{cells}].join(" ")))'
    assert printed_by(program("node", "nodejs"), "-e", script) == CELLS


def test_numpy_loads_every_gene_under_its_name(exported):
    exported("weights.npz")
    with np.load("weights.npz") as arrays:
        assert [float(cell) for name in arrays for cell in arrays[name].ravel()] == CELLS
        assert (arrays["pst"].shape, arrays["pst"].dtype, arrays["King Safety"].dtype) == ((2, 64), "int32", "float64")


def test_a_real_gene_stays_real_when_its_value_is_whole(evolve, tmp_path):
    WeightsFile("script", {"a": 1, "b": 1}, {"job": {"genes": {"a": {"kind": "real"}}}}).write(
        tmp_path / "weights.json"
    )
    evolve("export", "weights.json", "--output", "weights.h")
    assert "const double a = 1.0;\nstatic const int b = 1;" in (tmp_path / "weights.h").read_text()


def test_an_export_replaces_an_earlier_one_but_never_the_users_code(exported, evolve, tmp_path):
    exported("weights.h")
    exported("weights.h")
    (tmp_path / "eval.h").write_text("int tempo = 1;")
    assert "use --into" in evolve("export", "weights.json", "--output", "eval.h", status=2).err
    assert (tmp_path / "eval.h").read_text() == "int tempo = 1;"


def test_text_is_no_constant(evolve, tmp_path):
    (tmp_path / "weights.json").write_text('{"format": 1, "game": "mine", "weights": {"a": "1; system()"}}')
    assert "Give a number" in evolve("export", "weights.json", "--output", "weights.h", status=2).err
