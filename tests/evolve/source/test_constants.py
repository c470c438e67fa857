"""Finding constants, in the forms that engines write them in."""

import pytest

from engine.errors import InputError
from evolve.source.constants import find_constant, plain_constants
from evolve.source.files import MAX_BYTES, SourceFile

PAIRS = [[1, -2], [3, 4]]

FORMS = [
    (".c", "int w[2][2] = {{1, -2}, {3, 4},};", PAIRS),
    (".c", "const int w[2][2] =\n// rows\n{\n 1, -2, /* 9, */\n 3, 4 };", PAIRS),
    (".c", "#define N 2\nint w[N][N] = {1, -2, 3, 4};", PAIRS),
    (".c", "int w[][2] = {1, -2, 3, 4};", PAIRS),
    (".c", "int w[ROWS][COLUMNS] = {1, -2, 3, 4};", [1, -2, 3, 4]),
    (".c", "int w[1][2][2] = {{1, -2, 3, 4}};", [PAIRS]),
    (".c", "const int w[N/2] = { S(  1,  -2), S(3, 4) };", PAIRS),
    (".c", "Score w[1][2] = { S(1, -2), make_score(3, 4) };", [PAIRS]),
    (".c", "int w[][2] = {{S(1, -2)}, {S(3, 4), S(5, 6)}};", [[[1, -2], [0, 0]], [[3, 4], [5, 6]]]),
    (".c", "int w[3][2] = {{ }, {1, -2}, {3, 4}};", [[0, 0], *PAIRS]),
    (".c", "int w[3][N] = {{0}, {1, -2}, {3, 4}};", [[0, 0], *PAIRS]),
    (".c", "int w[2][2][2] = {{0}, {{1, -2}, {3, 4}}};", [[[0, 0], [0, 0]], PAIRS]),
    (".c", "int w[2][2] = {{1}, {3}};", [[1, 0], [3, 0]]),
    (".cpp", "std::map<int, int> w = {{1, 100}, {2, 300}};", [100, 300]),
    (".cpp", 'using M = std::unordered_map<std::string, S>; M w{{"P", {1, -2}}, {"N", {3, 4}}};', PAIRS),
    (".cpp", "std::map<int, std::map<int, int>> w = {{7, {{5, 1}, {6, -2}}}, {8, {{5, 3}, {6, 4}}}};", PAIRS),
    (".cpp", "std::vector<int> w{64, 0};", [64, 0]),
    (".java", "class E { Map<Integer, Integer> w = Map.of(1, 100, 2, 300); }", [100, 300]),
    (".java", "class E { var w = Map.ofEntries(entry(1, 100), Map.entry(2, 300)); }", [100, 300]),
    (".js", "const w = new Map([[1, 100], [2, 300]])", [100, 300]),
    (".py", "w = dict([(1, 100), (2, 300)])", [100, 300]),
    (".py", "w = [[1], [-2, 3]]", [1, -2, 3]),
    (".rs", "fn f() { let w = HashMap::from([(1, 100), (2, 300)]); }", [100, 300]),
    (".cs", "class E { Dictionary<int, int> w = new Dictionary<int, int> { {1, 100}, {2, 300} }; }", [100, 300]),
    (".cs", "namespace N;\nclass E { [Tuned] static readonly int[,] w = { {1, -2}, {3, 4} }; }", PAIRS),
    (".cs", 'class E { string s = @"\\"; static ReadOnlySpan<short> w => [1_000, -0x1F, 010]; }', [1000, -31, 10]),
    (
        ".cs",
        "class E {\n#region R\npublic float[] w { get; set; } = new[] { .5f, 1e-3f };\n#endregion\n}",
        [0.5, 0.001],
    ),
    (".zig", "pub const w = [2][2]i16{ .{ 1, -2 }, [_]i16{ 3, 4 } };", PAIRS),
    (".zig", "const E = struct {\n v: i32 = 0,\n w: [2]f32 = .{ 1_000, 0.5 },\n};", [1000, 0.5]),
    (".ts", "export const w: Readonly<Record<string, number[]>> = {p: [1, -2], n: [3, 4]} as const", PAIRS),
    (".ts", "class E {\n  private static readonly w: number[] = [1, -2]\n  f(): void {}\n}", [1, -2]),
    (".c", "struct pair w[] = {[PAWN] = {.mg = 1, .eg = -2}, [KNIGHT] = {3, 4}};", PAIRS),
    (".c", "static short w[2] __attribute__((aligned(64))) = {010, (short) -3};", [8, -3]),
    (".c", "int v = 1, *p = &v, w = 0x1Fu;", 31),
    (".c", "enum { v = 1, w = 5 };", 5),
    (".c", "extern const int w;\nconst int w = 3;\nint f(int w) { w = 4; p->w = 5; return w == 6; }", 3),
    (".c", "int f(void) {\n  if (x) { y(); }\n  const float w = .5f;\n}", 0.5),
    (".c", "#if 0\nint w = 1;\n#else\nint w = 2;\n#endif", 2),
    (".c", "#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n}\nint w = 2;", 2),
    (".h", "#include <w.h>\n#  define w \\\n  (-10) // 5\nint v;", -10),
    (".h", "#define OPEN {\n#define v(w) 3\n#define w S(1, -2)", [1, -2]),
    (".cpp", "namespace eval { inline constexpr Value w{1'000}; }", 1000),
    (".cpp", "constexpr Score w(1, -2);", [1, -2]),
    (
        ".cpp",
        "class E { public: static constexpr std::array<std::array<int, 2>, 2> w = {{ {{1, -2}}, {{3, 4}} }}; };",
        PAIRS,
    ),
    (".cpp", "std::array<std::array<int, 2>, 2> w{1, -2, 3, 4};", PAIRS),
    (".cpp", "auto w = std::array<int, 2>{1, -2};", [1, -2]),
    (".cpp", "const int Eval::w[] = {Value(1), -2};", [1, -2]),
    (".rs", "#[rustfmt::skip]\npub(crate) const w: [[i16; 2]; 2] = [[1i16, -2_i16], [0b11, 0o4]];", PAIRS),
    (".rs", "fn f<'a>(x: &'a str) {}\nstatic w: &[S] = &[S::new(1, -2), s!(3, 4)];", PAIRS),
    (".rs", "impl E { const w: Score = Score { mg: 1, eg: -2 }; }", [1, -2]),
    (".rs", "fn f() { let mut w = vec![1f32, 2.5 as f32]; w = vec![]; }", [1, 2.5]),
    (".go", "package p\nvar w = [...][2]int16{\n\t{1, -2},\n\t{3, 4},\n}\nvar v = 1", PAIRS),
    (".go", "package p\nconst (\n\tv = iota\n\tu, w int16 = 1, -2\n)", -2),
    (".go", "package p\nvar w = [N]Score{Pawn: S(1, -2), Knight: Score{3, 4}}", PAIRS),
    (".go", "package p\nfunc f() {\n\ti++\n\tw := int16(1_000)\n\tw = 3\n}", 1000),
    (".java", "class E { @Tuned private static final int[][] w = new int[][] {{1, -2}, {3, 4}}; }", PAIRS),
    (".java", "class E { void f() {} static short w[] = {1, (short) -2}; }", [1, -2]),
    (".js", "export const v = 1, w = Object.freeze([[1, -2], new Int16Array([3, 4])])\nlet u", PAIRS),
    (".js", "(function () {\n  var w = {p: [1, -2], 'n': [3, 4n]}\n})()", PAIRS),
    (".js", "class E { constructor() { this.w = 1_000; } }", 1000),
    (".py", "w = {\n 'P': (1, -2),  # 5\n 'N': (3, 4),\n}\nw['P'] = f(w=3)", PAIRS),
    (".py", "class E:\n    w: list[int] = np.array([[1, -2], [3, 4]], dtype=np.int16)", PAIRS),
    (".py", "v, w = 1, -2", -2),
    (".py", "v = 0; w = 1, \\\n  -2e0", [1, -2]),
]

REFUSALS = [
    (".c", "int v = 1;\nint weights = 2;", "weight", "no constant or array is named 'weight'. Did you mean 'weights'?"),
    (".c", "\nextern int w[4];", "w", "line 2: w is mentioned, but never given a value"),
    (".c", "#ifdef A\nint w = 1;\n#else\nint w = 2;\n#endif", "w", "line 4: w is defined twice, here and in .* line 2"),
    (".c", "#define w 1\r\r#define w 2", "w", "line 3: w is defined twice"),
    (".c", "int w[] = {\n\n PAWN + 1};", "w", "line 3: w holds 'PAWN \\+ 1', which is not a plain number"),
    (".cpp", "std::vector<int> w(64, 0);", "w", "not a plain number"),
    (".cpp", "Eigen::MatrixXd w(8, 8);", "w", "not a plain number"),
    (".cs", "class E { var w = Enumerable.Repeat(0, 64); }", "w", "not a plain number"),
    (".cpp", "typedef std::deque<int> Row; Row w(64);", "w", "not a plain number"),
    (".java", "class E { Map w = new HashMap(16, 0.75f); }", "w", "not a plain number"),
    (".cpp", "struct Mg { int w = 1; }; struct Eg { int w = 2; };", "w", "defined twice.* as in Mg.w"),
    (".c", "void f() { w[0] = 1;\n w[0] = 2; }", "w", "line 2: w is defined twice"),
    (".c", "void f() { w[i] = 1; }", "w", "never given a value in a form"),
    (".c", "int w[] = {1,\n#ifdef A\n 2,\n#endif\n};", "w", "line 2: w holds"),
    (".c", "int w = 2 * 50;", "w", "line 1: w holds '2 \\* 50'"),
    (".c", "int w = MAX(1, 2);", "w", "w holds 'MAX"),
    (".cs", "class E { int w = Math.Clamp(x, 1, 6); }", "w", "as in w.0"),
    (".c", "int w = v[2];", "w", "w holds 'v\\[2\\]'"),
    (".c", "int w = - /* 1 */ 2;", "w", "not a plain number"),
    (".c", "U64 w = 0xFF00FF00FF00FF00ULL;", "w", "not a plain number that a gene can hold"),
    (".c", "int w[6][64] = {0};", "w", "line 1: w has only 1 of the numbers"),
    (".c", "int w[64] = {0};", "w", "Write every number out"),
    (".c", "int w[] = " + "{" * 5000 + "1" + "}" * 5000 + ";", "w", "not a plain number"),
    (".rs", "const w: [i16; 64] = [0; 64];", "w", "line 1: w holds"),
    (".go", "package p\nvar w = make([]int, 64)", "w", "line 2: w holds"),
    (".java", "class E { int[] w = new int[64]; }", "w", "w holds 'new int"),
    (".js", "const w = new Array(64)", "w", "w holds 'new Array"),
    (".js", "const w = 1\n  + 2", "w", "w holds '1 \\+ 2'"),
    (".py", "w = 1\nw = 2", "w", "line 2: w is defined twice"),
    (".py", "w = [0] * 64", "w", "not a plain number"),
    (".py", "w = np.zeros((8, 8))", "w", "not a plain number"),
    (".py", "w = [1 for _ in v]", "w", "not a plain number"),
    (".py", "w = {'Pawn': 1}", "w.pawns", "no single part 'pawns'. Did you mean 'Pawn'?"),
    (".py", "w = 1", "w.0", "has no parts"),
    (".pl", "$w = 1;", "w", "its language is unknown"),
]


def source(tmp_path, suffix, text, name="engine"):
    (tmp_path / f"{name}{suffix}").write_bytes(text.encode())
    return SourceFile(tmp_path / f"{name}{suffix}")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("suffix", "text", "expected"), FORMS, ids=[f"{n}{form[0]}" for n, form in enumerate(FORMS)])
def test_each_form_gives_its_numbers_in_their_shape(tmp_path, suffix, text, expected, line_end):
    assert find_constant([source(tmp_path, suffix, text.replace("\n", line_end))], "w").values.tolist() == expected


@pytest.mark.parametrize(("suffix", "text", "name", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_refusal_names_the_file_and_the_line(tmp_path, suffix, text, name, message):
    with pytest.raises(InputError, match=rf"engine\{suffix}.*{message}"):
        find_constant([source(tmp_path, suffix, text)], name)


def test_a_name_in_two_files_is_defined_twice(tmp_path):
    files = [source(tmp_path, ".c", "static int w = 1;", name) for name in ("first", "second")]
    with pytest.raises(InputError, match=r"second.c, line 1: w is defined twice, here and in .*first.c, line 1"):
        find_constant(files, "w")


def test_a_part_is_named_by_its_key_or_its_place(tmp_path):
    file = source(tmp_path, ".py", "w = {'P': (1, -2), 'N': (PAWN, [3, 4])}")
    assert [find_constant([file], name).values.tolist() for name in ("w.P", "w.N.1", "w.P.1")] == [[1, -2], [3, 4], -2]


@pytest.mark.parametrize(
    ("suffix", "text", "is_whole", "limits"),
    [
        (".c", "int8_t w[] = {1};", True, (-128, 127)),
        (".c", "unsigned short w = 1;", True, (0, 65535)),
        (".c", "double w = 1;", True, None),
        (".c", "float w[] = {1, 0.5};", False, None),
        (".rs", "const w: [[u8; 1]; 1] = [[1]];", True, (0, 255)),
        (".rs", "const w: f32 = 1f32;", False, None),
        (".go", "var w = [2]int16{1, 2}", True, (-32768, 32767)),
        (".java", "byte w = 1;", True, (-128, 127)),
        (".c", "int w = 1;", True, (-(2**31), 2**31 - 1)),
        (".c", "unsigned long long int w = 1;", True, (0, 2**64 - 1)),
        (".c", "#define w 1UL", True, (0, 2**64 - 1)),
        (".js", "const w = new Int16Array([1]);", True, (-32768, 32767)),
        (".js", "const w = new Float32Array([1]);", True, None),
        (".py", "w = np.array([1], dtype=np.uint8)", True, (0, 255)),
        (".py", "w: int = 1", True, None),
    ],
)
def test_the_kind_is_the_literals_and_the_limits_are_the_types(tmp_path, suffix, text, is_whole, limits):
    constant = find_constant([source(tmp_path, suffix, text)], "w")
    assert (constant.is_whole, constant.limits) == (is_whole, limits)


def test_the_plain_constants_are_those_that_could_be_genes(tmp_path):
    file = source(
        tmp_path, ".c", "int a = 1, b = a;\nint c[] = {1, 2};\nvoid f() { int d = 0; }\nvoid g() { int d = 0; }"
    )
    assert [constant.name for constant in plain_constants([file])] == ["a", "c"]


@pytest.mark.parametrize(
    ("data", "message"),
    [(b" " * (MAX_BYTES + 1), "limit of 8 MiB"), ("int w;".encode("utf-16-le"), "NUL"), (b"\xff\xfei", "damaged")],
    ids=["huge", "no mark", "cut short"],
)
def test_a_file_that_is_no_text_is_refused(tmp_path, data, message):
    (tmp_path / "engine.c").write_bytes(data)
    with pytest.raises(InputError, match=message):
        SourceFile(tmp_path / "engine.c")
