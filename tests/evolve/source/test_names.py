"""Naming the numbers of real engines, and writing only what their types can hold."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML

from engine.weights import WeightsFile
from evolve.jobs.job import load_job
from evolve.source.constants import all_constants, find_constant
from evolve.source.files import SourceFile
from evolve.source.found import Found
from tests.support.programs import program

# Each name means the numbers that are written between « and », and no other.
NAMES = [
    (".c", "void init() { e.Y = 1; e.X = «30»; }", "e.X", "X", "init.e.X"),
    (".c", "struct E { int X = 0; }; void init() { if (a) p->X = «30»; }", "p->X", "p.X"),
    (".go", "package p\nfunc (e *E) init() {\n\te.X = «30»\n\te.Y = 1\n}", "e.X", "X", "init.X"),
    (".py", "class E:\n    def __init__(self):\n        self.x = «30»", "x", "self.x", "E.x"),
    (".js", "class E { constructor() { this.x = «30»; } }", "x", "this.x"),
    (".c", "int v[6]; void f() { v[0] = «100»; v[1] = «300»; v[i] = 0; v[2] = g(); }", "v"),
    (".c", "int v[6] = {0}; void f() { v[0] = «100»; v[1] = 300; }", "v.0"),
    (".c", "void f() { e.v[MG][0] = «1»; e.v[MG][1] = «2»; e.v[EG][0] = 3; }", "e.v.MG"),
    (".py", "v = [0] * 6\nv[0] = «100»\nv[1] = «300»", "v"),
    (".cpp", "struct W { int pawn, n; W() : n{3}, pawn(«100») {} };", "pawn", "W.pawn", "W::pawn"),
    (".rs", "impl Default for W { fn default() -> Self { Self { pawn: «100», n: 3 } } }", "pawn", "W.pawn"),
    (".cpp", "struct Mg { int pawn = «100»; }; struct Eg { int pawn = 120; };", "Mg.pawn", "Mg::pawn"),
    (".cpp", "namespace Mg { int pawn = 100; } namespace A::Eg { int pawn = «120»; }", "Eg::pawn"),
    (".py", "class Mg:\n    pawn = «100»\nclass Eg:\n    pawn = 120\npawn = 1", "Mg.pawn"),
    (".c", "int bonus = «1»; int f() { int bonus = 2; }", "bonus"),
    (".c", "struct W { int pawn, knight; }; struct W w = {100, «300»};", "w.knight", "w.1"),
    (".c", "typedef struct { int mg, eg; } S; S w[2] = {{1, 2}, {«3», 4}};", "w.1.mg"),
    (".c", "struct W w = {0}; void f() { w.pawn = «100»; }", "w.pawn"),
    (".go", "package p\ntype W struct {\n\tpawn, n int\n}\nvar w = W{100, «300»}", "w.n"),
    (".cpp", "TUNE_INT(other, 1, 0, 9)\nTUNE_INT(margin, «30», 0, 100);", "margin"),
    (".c", "int v[6] = {«100», «300», «300», «500», «900», INF};", "v"),
    (".c", "int v[3] = {PAWN, «300», 2 * 250};", "v", "v.1"),
    (".c", "int v[3] = {PAWN, 300, 2 * «250»};", "v.2.1"),
    (".rs", "const w: [[S; 2]; 2] = [[S(0, 0); 2], [S(«1», «2»), S(«3», «4»)]];", "w", "w.1"),
    (".c", "int knight = 3 * PAWN + «25»;", "knight.1"),
    (".c", "Score s = -S(«1», «2»);", "s"),
    (".cs", "class E { public const int Tempo = «30»; }", "Tempo", "E.Tempo"),
    (".zig", "pub const tempo: i32 = «30»;", "tempo"),
    (".ts", "const tempo: number = «30»;", "tempo"),
]
TOO_NARROW = [
    (".c", "typedef signed char Small; Small w[2] = {3, 4};", [3, 200]),
    (".c", '#include "types.h"\nByte w = 3;', 256),
    (".c", "#define Score short\nScore w = 3;", 40000),
    (".cpp", "using Score = int16_t; Score w = 3;", 40000),
    (".cpp", "enum Value : int8_t { w = 3 };", 200),
    (".cpp", "struct W { char w; W() : w(3) {} };", 200),
    (".rs", "type Score = i8; const w: [Score; 1] = [3];", [300]),
    (".rs", "struct S(i8, i16); const w: S = S(1, 2);", [300, 1]),
    (".go", "package p\ntype Score int8\nvar w = [1]Score{3}", [300]),
    (".c", "struct { unsigned char mg, eg; } w = {3, 4};", [1, -1]),
    (".c", "struct S { short mg; int eg; }; struct S w[] = {{3, 4}};", [[40000, 1]]),
    (".c", "struct S { short mg; int eg; }; struct S w[] = {3, 4};", [40000, 1]),
    (".c", "struct { int mg : 4, eg : 4; } w = {3, 4};", [8, 1]),
    (".c", "struct { double scale; int tempo; } w = {0.5, 4};", [1.5, 4.5]),
    (".c", "int_least8_t w = 3;", 300),
    (".c", "s16 w = 3;", 40000),
    (".cpp", "std::map<int, int8_t> w = {{1000, 3}};", [300]),
    (".java", "class E { List<Short> w = List.of(1, 2); }", [1, 40000]),
    (".rs", "static w: AtomicI8 = AtomicI8::new(3);", 300),
    (".c", "int w[] = {(char) 3};", [300]),
    (".c", "char w[2]; void f() { w[0] = 3; }", [300]),
    (".c", "struct E { char w; } e; void f() { e.w = 3; }", 300),
    (".c", "typedef int Score; Score w = 3.0;", 3.5),
    (".cs", "class E { byte w = 3; }", -1),
    (".zig", "const Score = u7; const w: Score = 3;", 128),
    (".c", "int w[2][2] = {{ }, {1, 2}};", [[5, 0], [1, 2]]),
]
ENGINE = """\
int printf(const char *, ...);
#define BONUS(x) ((x) * 4)
struct { int tempo; } e;
int v[3] = {100, BONUS(sizeof(char)), -7};
int pair(int both) { return both ? 30 : -1; }
int main(void) {
    int score = 3*v[0]-25;
    e.tempo = 9;
    if (e.tempo) { score += 10; }
    if (!e.tempo) { score += 11; }
    for (int i = 0; i < 3; i++) score += v[i];
    printf("%d", score + pair(!e.tempo) + pair(e.tempo) + e.tempo);
}
"""


@pytest.fixture
def export(evolve, tmp_path):
    def run(suffix, text, values, status=0):
        arrays = {name: np.array(value) if np.ndim(value) else float(value) for name, value in values.items()}
        WeightsFile("script", arrays).write(tmp_path / "w.json")
        (tmp_path / f"engine{suffix}").write_text(text)
        evolve("export", "w.json", "--into", f"engine{suffix}", status=status)
        return (tmp_path / f"engine{suffix}").read_text()

    return run


def source(tmp_path, suffix, text):
    (tmp_path / f"engine{suffix}").write_text(text)
    return SourceFile(tmp_path / f"engine{suffix}")


@pytest.mark.parametrize("case", NAMES, ids=range(len(NAMES)))
def test_an_export_changes_what_a_name_means_and_nothing_else(export, tmp_path, case):
    suffix, marked, *names = case
    text = re.sub("[«»]", "", marked)
    for name in names:
        shape = find_constant([source(tmp_path, suffix, text)], name).shape
        assert export(suffix, text, {name: np.full(shape, 77)}) == re.sub("«.*?»", "77", marked), name


@pytest.mark.parametrize(("suffix", "text", "value"), TOO_NARROW, ids=range(len(TOO_NARROW)))
def test_what_the_program_would_not_hold_is_refused(export, tmp_path, suffix, text, value):
    (tmp_path / "types.h").write_text("typedef unsigned char U8;\ntypedef U8 Byte;")
    assert export(suffix, text, {"w": value}, status=2) == text
    assert export(suffix, text, {"w": find_constant([source(tmp_path, suffix, text)], "w").values}) == text


def test_each_field_has_its_own_limits(export):
    assert export(".c", "struct { char a; int b; } w = {3, 4};", {"w": [5, 9000]}).endswith("{5, 9000};")


def test_a_maps_keys_set_no_limit(export):
    text = "std::map<char, int> w = {{'p', 100}, {'n', 300}};"
    assert export(".cpp", text, {"w": [100, 325]}) == text.replace("300", "325")


def test_every_listed_number_reaches_the_compiled_program(evolve, export, tmp_path):
    source(tmp_path, ".c", ENGINE)
    listing = evolve("genes", "engine.c").out
    assert re.search(r"- v +# line 4, shape \[3\]: 100, -7\n", listing)
    names = YAML(typ="safe").load(listing)["genes"]
    values = [[1, 0, 2], -9, 5, -30, 2, 6, -20, -100, 1000]
    tuned = export(".c", ENGINE, dict(zip(names, values, strict=True)))
    assert {constant.name for constant in all_constants([source(tmp_path, ".c", tuned)])} == set(names)
    subprocess.run([program("gcc", "gcc"), "engine.c"], check=True)
    assert int(subprocess.check_output("./a.out")) == 6 * 1 + 20 - 100 + (1 + 5 + 2) - 30 + 2 - 9


def test_a_literals_name_survives_edits_around_it(tmp_path):
    names = {one.name: one.values.tolist() for one in all_constants([source(tmp_path, ".c", ENGINE)])}
    edited = ENGINE.replace("    if (e.", "    score += 1;\n    if (v[1]) { score += 2; }\n    if (  e.")
    file = source(tmp_path, ".c", "int other(void) { return 0 ? 1 : 2; }\n" + edited)
    assert {name: find_constant([file], name).values.tolist() for name in names} == names


def test_a_run_of_an_older_release_keeps_its_flat_table(tmp_path):
    constant = find_constant([source(tmp_path, ".c", "int v[3][2] = {{0}, {1, 2}, {3, 4}};")], "v")
    assert Found("engine.c", [5], "integer").fit(constant).values.tolist() == [0, 1, 2, 3, 4]


def test_a_job_needs_only_names_and_a_range_must_fit_the_type(evolve, tmp_path):
    text = "typedef char Small; Small PassedMg[3] = {10, 120, INF}, PassedEg = -8; float scale = 2.0; int other = 1;"
    source(tmp_path, ".c", text)
    Path("job.yaml").write_text(
        "game: script\noptions: {command: ./engine, seats: 1}\nsource: {files: [engine.c]}\n"
        'genes:\n- "Passed*"\n- scale: {low: 1}\n'
    )
    stage = load_job(Path("job.yaml")).stages[0]
    ranges = {gene.name: (gene.low, gene.high) for gene in stage.genes}
    assert (ranges, stage.free_count) == ({"PassedMg": (-110, 127), "PassedEg": (-32, -1), "scale": (1, 8)}, 4)
    assert load_job(Path("job.yaml"), ["genes.PassedMg.low=10"]).start["PassedMg"].tolist() == [10, 120, 10]
    assert "only holds -128 to 127" in evolve("check", "job.yaml", "--set", "genes.PassedEg.high=200", status=2).err
    Path("job.yaml").write_text(Path("job.yaml").read_text() + "- scales\n")
    assert "line 7: genes.scales" in evolve("check", "job.yaml", status=2).err


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            ".go",
            "var t = [2][8]int{{4}}\nfunc f() {\nfor b := 1; b < 64; b.Clear(3) {\ns += 40 + b&7\nb &= b - 1\n}\n}",
        ),
        (".rs", "const T: [i32; 1] = [4]; fn f() { for b in 0..max(64, n) { s += 40 + (b & 7); } }"),
        (".c", "int t[1] = {4}; void f(void) { for (b = 1; b < 64; b++) { s += 40 + (b | 7); b &= b - 1; } }"),
        (".cpp", "int t[1] = {4}; void f() { std::array<int, 3> a; s += 40; }"),
        (".zig", "const t = Score.init(1, 3); fn f() void { s += 40 + g(blank ** 8); }"),
    ],
)
def test_lengths_masks_and_a_loops_bounds_are_not_listed(tmp_path, suffix, text):
    table, literal = all_constants([source(tmp_path, suffix, text)])
    assert (table.values.sum(), literal.values, literal.name[:4]) == (4, 40, "f.s@")


@pytest.mark.parametrize("pattern", ["f.s@*", "f.s?*"])
def test_a_pattern_matches_literals_if_it_has_an_at_sign_or_matches_nothing_else(tmp_path, pattern):
    source(tmp_path, ".c", "int f(int a) { int s = 1; s += 4 * a; s -= 2 * a * a; return s; }")
    (tmp_path / "job.yaml").write_text(
        f"game: script\noptions: {{command: ./engine, seats: 1}}\nsource: {{files: [engine.c]}}\ngenes: ['{pattern}']\n"
    )
    assert load_job(tmp_path / "job.yaml").start.vector.tolist() == [4, 2]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".cpp", "void init() { set(std::vector<int>({1, -2, 3, 4, 5}), PAWN); }"),
        (".rs", "fn value(kind: Kind) -> i32 { match kind { P => 1, N => -2, B => 3, R => 4, Q => 5, } }"),
    ],
)
def test_a_list_without_a_name_is_one_table(export, tmp_path, suffix, text):
    (table,) = all_constants([source(tmp_path, suffix, text)])
    assert table.values.tolist() == [1, -2, 3, 4, 5]
    assert export(suffix, text, {table.name: [1, 7, 3, 4, 5]}) == text.replace("-2", "7")
