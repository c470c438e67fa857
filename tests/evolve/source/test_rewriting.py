"""Rewriting numbers, and nothing else."""

import json
import re
import subprocess
from random import Random

import numpy as np
import pytest

from evolve.source.constants import find_constant
from evolve.source.files import SourceFile
from evolve.source.rewriting import rewritten, rewritten_plainly, without_numbers
from tests.support.programs import program
from tests.support.sources import SUFFIXES, GeneratedSource


def with_values(path, values, rewrite=rewritten):
    file = SourceFile(path)
    return rewrite(file, {find_constant([file], name): numbers for name, numbers in values.items()})


def values_in(path, names):
    file = SourceFile(path)
    return {name: find_constant([file], name).values.tolist() for name in names}


def as_lists(values):
    return {name: numbers.tolist() for name, numbers in values.items()}


def masked(path, names):
    file = SourceFile(path)
    return without_numbers(file, [find_constant([file], name) for name in names])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_generated_sources_come_back_byte_for_byte_and_take_other_numbers(tmp_path, suffix):
    path = tmp_path / f"engine{suffix}"
    for seed in range(12):
        source = GeneratedSource(suffix, Random(seed), count=4)
        path.write_bytes(saved := source.saved())
        assert values_in(path, source.values) == as_lists(source.values), seed
        assert with_values(path, source.values) == saved, seed
        others, rest = source.other_values(), masked(path, source.values)
        plain = with_values(path, source.values, rewritten_plainly)
        path.write_bytes(with_values(path, others))
        assert with_values(path, source.values, rewritten_plainly) == plain, seed
        assert values_in(path, others) == as_lists(others), seed
        assert masked(path, others) == rest, seed
        assert re.sub(rb"[-+. \w'\0]", b"", path.read_bytes()) == re.sub(rb"[-+. \w'\0]", b"", saved), seed
        path.write_bytes(plain)
        assert values_in(path, source.values) == as_lists(source.values), seed


def rewritten_source(tmp_path, suffix):
    source, path = GeneratedSource(suffix, Random(1), count=40), tmp_path / f"weights{suffix}"
    path.write_text(source.text, encoding="utf-8")
    others = source.other_values()
    return with_values(path, others).decode(), others


def test_python_reads_what_was_written(tmp_path):
    text, values = rewritten_source(tmp_path, ".py")
    exec(text, names := {})
    assert {name: np.array(names[name]).tolist() for name in values} == as_lists(values)


def test_node_reads_what_was_written(tmp_path):
    text, values = rewritten_source(tmp_path, ".js")
    script = f"{text}\nconsole.log(JSON.stringify({{{', '.join(values)}}}))"
    assert json.loads(subprocess.check_output([program("node", "nodejs"), "-e", script])) == as_lists(values)


def test_gcc_reads_what_was_written(tmp_path):
    text, values = rewritten_source(tmp_path, ".c")
    cells = [
        name + "".join(f"[{place}]" for place in index) for name in values for index in np.ndindex(values[name].shape)
    ]
    prints = "".join(f'printf("%.17g\\n", (double) {cell});' for cell in cells)
    (tmp_path / "main.c").write_text(f"#include <stdio.h>\n{text}\nint main(void) {{{prints}}}", encoding="utf-8")
    subprocess.run([program("gcc", "gcc"), "main.c"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([tmp_path / "a.out"]).split()
    assert list(map(float, printed)) == [cell for numbers in values.values() for cell in numbers.ravel()]


@pytest.mark.parametrize(
    ("suffix", "before", "values", "after"),
    [
        (".c", "int w[] = {+1, -2, 0x0A, 0xff, 010, 3uL};", [5, 6, 27, -171, 9, 4], "{+5, 6, 0x1B, -0xab, 011, 4uL};"),
        (".cpp", "int w[] = {1'000, 2'000, 0b0011};", [1234567, 12, 5], "{1'234'567, 12, 0b0101};"),
        (".c", "float w[] = {1.50f, 1.50f, 1, 1, 1e-3};", [1.5, 2, 0.25, 3, 1e-7], "{1.50f, 2.0f, 0.25, 3, 1e-07};"),
        (".rs", "const w: [i16; 2] = [10i16, -3_i16];", [-200, 4], "[-200i16, 4_i16];"),
        (".java", "float[] w = {1, 1, 0.5f};", [0.25, 2, 1], "{0.25f, 2, 1.0f};"),
        (".c", "int v = 20;\nint w = 10;", 5, "int w = 5;"),
        (".c", "#define v 200\n#define w  10", -15, "#define w -15"),
        (".c", "int v = S(  82, 144);\nint w = S(1292,1623);", [999, 5], "S( 999,   5);"),
        (".py", "w = [\n      0,   0,\n     10, -20,\n]", [-15, 7, 3, 100], "[\n    -15,   7,\n      3, 100,\n]"),
        (".py", "w = [\n    1, 2,\n    3, 4,\n]", [1, -200, 30, 4], "[\n     1, -200,\n    30,    4,\n]"),
        (
            ".py",
            "w = [\n  1,   20,  3,\n  400, 5,   6]",
            [-10, 2, 3, 4, -5000, 6],
            "[\n  -10, 2,     3,\n  4,   -5000, 6]",
        ),
        (".py", "w = [\n\t1,\t2,\n\t30,\t4]", [100, 20, 3, 4], "[\n\t100,\t20,\n\t3,\t4]"),
        (".py", "w = [\n  1, 20, 3,\n  400, 5, 60]", [10, 2, 3, 4, 5, 6], "[\n  10, 2, 3,\n  4, 5, 6]"),
        (".c", "#define w-5", [5], "#define w 5"),
    ],
    ids=range(14),
)
def test_spellings_and_columns_are_kept(tmp_path, suffix, before, values, after):
    (path := tmp_path / f"engine{suffix}").write_text(before)
    assert with_values(path, {"w": values}).decode().endswith(after)
