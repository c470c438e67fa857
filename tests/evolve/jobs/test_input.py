"""Jobs, weights and positions as people really save them, and as they get them wrong."""

import json

import pytest

from engine.errors import InputError
from engine.go.contest import format_position, read_position
from engine.go.search.genes import GO_GENES
from engine.weights import read_weights
from evolve.jobs.job import load_job
from evolve.jobs.resolve import ResolvedJob

JOB = "# Café\ngame: go\noptions:\n  size: 9\noptimizer: {mutation: {sigma: 1e-1}}\nrewards:\n  margin_tiebreak: no\n"
WEIGHTS = '{\n"format": 1,\n"game": "go",\n"weights": {\n"capture_1": 500,\n"atari_1": -3.0\n}\n}\n'
# The contest's own example: the black stones capture at 6 5.
POSITION = ("0" * 19 + "\n") * 6 + "0001210000000000000\n0000100000000000000\n" + ("0" * 19 + "\n") * 11 + "0 0 1\n"

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing space": lambda text: text.replace("\n", " \t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "capitals": lambda text: text.replace("go\n", "GO\n").replace('"go"', '"Go"').encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_every_reader_gives_the_clean_result(tmp_path, engine, save):
    path = tmp_path / "mon fichier é"
    path.write_text(JOB, encoding="utf-8")
    clean = ResolvedJob(load_job(path)).recipe
    assert (clean["optimizer"]["mutation"]["sigma"], clean["rewards"]["margin_tiebreak"]) == (0.1, False)
    path.write_bytes(save(JOB))
    assert ResolvedJob(load_job(path)).recipe == clean
    path.write_bytes(save(WEIGHTS))
    weights = read_weights(path).weights_for("go", GO_GENES)
    assert {name: value for name, value in weights.items() if value} == {"capture_1": 500, "atari_1": -3}
    assert engine(save(POSITION), "go", "--weights", path, "--playouts", 0).out == "6 5\n"


def test_a_position_may_have_spaces_between_its_digits():
    spaced = "\n".join(" ".join(line) for line in POSITION.splitlines()[:-1]) + "\n0  0\tBlack"
    assert format_position(read_position(spaced, "spaced")) == POSITION


@pytest.mark.parametrize("playouts", [0, 200])
def test_explain_gives_terms_that_add_up(engine, playouts):
    printed = engine(POSITION, "go", "--explain", "--playouts", playouts)
    moves = []
    for line in printed.err.splitlines()[bool(playouts) :]:
        if line.startswith(" "):
            product, _, weight, _, amount, *_ = line.split()
            assert int(product) == int(weight) * int(amount)
            moves[-1][2].append(int(product))
        else:
            moves.append((*line.split(": score "), []))
    assert len(moves) == 5
    assert moves[0][0] + "\n" == printed.out == engine(POSITION, "go", "--playouts", playouts).out
    assert all(int(score.partition(",")[0]) == sum(products) for _, score, products in moves)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "stdin: no position"),
        (POSITION.replace("0 0 1\n", ""), "line 19: found"),
        (POSITION.replace("0 0 1", "0 0 3"), "line 20: found '0 0 3'"),
        (POSITION.replace("0 0 1", "-1 0 1"), "line 20"),
        (POSITION.replace("121", "1x1"), "line 7: found 'x'"),
        (POSITION.replace("121", "12"), "line 7: 18 digits"),
        (POSITION[20:], "19 digits, but the board has 18 rows"),
        ("000\n" * 3 + "0 0 1", "3 rows. Give 5 to 19"),
        ("21000\n10000\n00000\n00000\n00000\n0 0 1", "line 1: the chain at row 1, column 1 has no liberty"),
        ("0" * 2_000_000, "limit of 1 MiB"),
        (b"\xe9\xff", "Save it as UTF-8"),
    ],
    ids=range(11),
)
def test_bad_positions(engine, text, message):
    printed = engine(text, "go", status=2)
    assert message in printed.err
    assert printed.out == ""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("capture_1", "captrue_1", "line 5: captrue_1: no such gene. Did you mean 'capture_1'?"),
        ("500", "NaN", "line 5: capture_1: NaN"),
        ("500", "1e999", "line 5: capture_1: NaN and infinity"),
        ("500", "1.5", "line 5: capture_1: 1.5 is not a whole number"),
        ("500", "1,5", "line 5: Expecting property name enclosed in double quotes. That is a decimal comma"),
        ("500", '"500"', "line 5: capture_1: '500' is not a number"),
        ("500", "true", "is not a number"),
        ("500", "9" * 400, "out of range"),
        ("500", "[" * 100_000, "nested too deeply"),
        ("atari_1", "capture_1", "capture_1: duplicate key"),
        ('"go"', '"chess"', "line 3: game: these weights are for 'chess'"),
        ('"format": 1', '"format": 2', "Upgrade"),
        ('"weights"', '"wieghts"', "Did you mean 'weights'?"),
        ("500", " " * (17 << 20), "limit of 16 MiB"),
    ],
    ids=range(14),
)
def test_bad_weights(tmp_path, engine, old, new, message):
    (tmp_path / "bad.json").write_text(WEIGHTS.replace(old, new))
    error = engine(POSITION, "go", "--weights", tmp_path / "bad.json", status=2).err
    assert "bad.json" in error
    assert message in error


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(30))
BAD_JOBS = [
    ("generatoins: 5", "line 2: generatoins: unknown key. Did you mean 'generations'?"),
    ("optimizer:\n  kind: ga\n  populaton: 5", "line 4: optimizer.populaton: unknown key. Did you mean 'population'?"),
    ("optimizer: {kind: twin}", "Did you mean 'twins'?"),
    ("optimizer: {crossover: blnd}", "optimizer.crossover.kind: 'blnd' is unknown. Did you mean 'blend'?"),
    ("optimizer: {population: 1}", "line 2: optimizer.population: found 1"),
    ("optimizer: {population: 4, elites: 4}", "optimizer.elites: leaves no room"),
    ("optimizer: {kind: twins, population: 5}", "multiple of 2"),
    ("optimizer: {population: 90000}\ntournament: {pairing: round_robin}", "won't fit in memory"),
    ("generations: 0", "greater than or equal to 1"),
    ("generations: true", "give a number"),
    ("generations: 2.5", "generations: found 2.5"),
    ("seed: 2026-13-01", "line 2: seed: found '2026-13-01'"),
    ("seed: 1\nseed: 2", "line 3: seed: duplicate key"),
    ("rewards: {loss: .nan}", "line 2: rewards.loss: NaN"),
    ("rewards: {loss: -inf}", "finite"),
    ("rewards: {loss: 7}", "A penalty is negative"),
    ("options:\n  komi: 6,5", "line 3: options.komi: '6,5' has a decimal"),
    ("options: {komi: 6,5}", "line 2: options.komi: has a decimal"),
    ("options:\n\tsize: 9", "line 3: a tab"),
    ("options: {size: 25}", "line 2: options.size: 25 is out of range"),
    ("options: {sise: 9}", "Did you mean 'size'?"),
    ("options: {rules: contest, komi: 7.5}", "the contest has no komi"),
    ("options: {size: 9\nseed: 2", "line 3"),
    ("genes:\n  captur_1: {frozen: true}", "line 3: genes.captur_1: no such gene. Did you mean 'capture_1'?"),
    ("genes: {capture_1: {low: 5, high: 1}}", "`low` is above `high`"),
    ("genes: {capture_1: {high: 99999}}", "genes.capture_1.high: 99999.0 is out of range"),
    ("genes: {'*': {frozen: true}}", "every gene is frozen"),
    ("start: missing.json", "line 2: start: 'missing.json' is not a built-in player, and there is no file"),
    ("start: random", "starts from weights alone"),
    ('start: "C:\\new.json"', "use single quotes"),
    ('start: "C:\\Users\\x.json"', "use single quotes"),
    ("tournament:\n  opponents:\n    - zero\n    - randon", "line 5: tournament.opponents.1: 'randon'"),
    ("yardsticks: {players: ['champion,playout=3']}", "Did you mean 'playouts'?"),
    ("stages:\n  - {}\n  - options: {size: 4}", "line 4: stages.1.options.size"),
    ("stages:\n  - seed: 4", "line 3: stages.0.seed: unknown key"),
    ("format: 2", "Upgrade"),
    ("name: !!python/object/apply:os.getcwd []", "is not allowed"),
    ("name: " + "[" * 60 + "]" * 60, "50 levels"),
    ("name: " + "[" * 5000, "50 levels"),
    ("name: &loop [*loop]", "50 levels"),
    (BOMB, "1 MiB"),
    ("#" * (1 << 20), "limit of 1 MiB"),
    ("---\ngame: go", "line 2"),
]


@pytest.mark.parametrize(("text", "message"), BAD_JOBS, ids=[text[:30] for text, _ in BAD_JOBS])
def test_bad_jobs_are_refused_before_any_work(evolve, tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(f"game: go\n{text}\n")
    error = evolve("run", "bad.yaml", status=2).err
    assert error.startswith("error: bad.yaml")
    assert message in error
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a job is a mapping"),
        ("seed: 1", "game: missing"),
        ("game: goo", "Did you mean 'go'?"),
        ("game: a.py:f", "a.py"),
    ],
)
def test_a_job_needs_a_game(evolve, tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(text)
    assert message in evolve("run", "bad.yaml", status=2).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["go9-quik"], "Did you mean 'go9-quick'?"),
        (["go9-quick", "--set", "generations"], "write KEY=VALUE"),
        (["go9-quick", "--set", "optimiser.population=8"], "--set optimiser: unknown key. Did you mean 'optimizer'?"),
        (["go9-quick", "--set", "options.size=3"], "--set options.size: 3 is out of range"),
        (["go9-quick", "--set", "stages.0.generations=3"], "no such stage"),
        (["go9-quick", "--jobs", "0"], "--jobs"),
    ],
)
def test_bad_arguments(evolve, arguments, message):
    assert message in evolve("run", *arguments, status=2).err


def test_set_overrides_any_key_in_every_stage(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text(
        "game: go\noptimizer: &ga {elites: 3, population: 8}\nstages:\n- generations: 5\n- optimizer: {<<: *ga}"
    )
    sets = ["optimizer.sigma=2", "optimizer.kind=twins", "generations=7", "stages.1.options={size: 5}"]
    stages = load_job(path, [*sets, "genes.pattern_*.frozen=true"]).stages
    assert [(stage.settings.generations, stage.game.options["size"]) for stage in stages] == [(7, 19), (7, 5)]
    assert {
        (s.settings.optimizer.kind, s.settings.optimizer.sigma, s.settings.optimizer.population) for s in stages
    } == {("twins", 2, 8)}
    assert sum(not gene.frozen for gene in stages[0].configured_genes) == 198


def test_paths_are_relative_to_the_job_unless_typed_on_the_command_line(tmp_path, monkeypatch):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs/job.yaml").write_text("game: go\nstart: w.json")
    (tmp_path / "jobs/w.json").write_text(WEIGHTS)
    (tmp_path / "w.json").write_text(WEIGHTS.replace("500", "7"))
    monkeypatch.chdir(tmp_path)
    assert load_job(tmp_path / "jobs/job.yaml").start["capture_1"] == 500
    assert load_job(tmp_path / "jobs/job.yaml", ["start=w.json"]).start["capture_1"] == 7


def test_too_many_genes_are_refused(tmp_path):
    (tmp_path / "w.json").write_text(
        json.dumps({"format": 1, "game": "go", "weights": dict.fromkeys(range(100_001), 0)})
    )
    with pytest.raises(InputError, match="100,000 genes"):
        read_weights(tmp_path / "w.json")


def test_a_lone_word_is_a_kind_and_null_drops_a_gene_rule(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text("game: go\noptimizer: {population: 8, mutation: {rate: 0.5}}\ngenes: {pass: {value: 1}}")
    (twins,), (reset,) = (
        load_job(path, [key, "genes.pass=null"]).stages for key in ("optimizer=twins", "optimizer.mutation=reset")
    )
    assert (twins.settings.optimizer.population, reset.settings.optimizer.mutation.rate, reset.settings.genes) == (
        8,
        0.5,
        {},
    )
