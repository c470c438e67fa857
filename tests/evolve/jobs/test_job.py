"""Jobs as people really save them, and as they get them wrong."""

import pytest

from evolve.jobs.job import load_job
from evolve.jobs.resolve import ResolvedJob
from tests.support.inputs import SAVED_AS, WEIGHTS

JOB = "# Café\ngame: go\noptions:\n  size: 9\noptimizer: {mutation: {sigma: 1e-1}}\nrewards:\n  margin_tiebreak: no\n"


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_job_however_saved_gives_the_clean_result(tmp_path, save):
    path = tmp_path / "mon fichier é"
    path.write_text(JOB, encoding="utf-8")
    clean = ResolvedJob(load_job(path)).recipe
    assert (clean["optimizer"]["mutation"]["sigma"], clean["rewards"]["margin_tiebreak"]) == (0.1, False)
    path.write_bytes(save(JOB))
    assert ResolvedJob(load_job(path)).recipe == clean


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
    ("---\ngame: go", "error: bad.yaml, line 3: a second document"),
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


def test_paths_are_relative_to_the_job_unless_typed_on_the_command_line(tmp_path, monkeypatch):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs/job.yaml").write_text("game: go\nstart: w.json")
    (tmp_path / "jobs/w.json").write_text(WEIGHTS)
    (tmp_path / "w.json").write_text(WEIGHTS.replace("500", "7"))
    monkeypatch.chdir(tmp_path)
    assert load_job(tmp_path / "jobs/job.yaml").start["capture_1"] == 500
    assert load_job(tmp_path / "jobs/job.yaml", ["start=w.json"]).start["capture_1"] == 7
