"""Whole runs that learn Nim."""

import re
import shutil
import zlib
from random import Random

import numpy as np
import pytest

from engine.weights import read_weights
from evolve.jobs.job import load_job
from evolve.learning.records import read_records
from evolve.learning.teacher import Teacher
from evolve.run.trainer import Trainer
from evolve.store.checkpoint import load_checkpoint, save_checkpoint
from tests.support.learning_game import PILE, is_perfect
from tests.support.programs import SUPPORT
from tests.support.runs import everything_but_times, rows


@pytest.fixture
def nim(tmp_path):
    def write(*lines):
        shutil.copy(SUPPORT / "learning_game.py", tmp_path)
        usual = ["generations: 12", "learning: {from: self_play}", "tournament: {rounds: 12}", "yardsticks: {pairs: 2}"]
        usual.append("playoff: {pairs: 20, verdict_pairs: 4, finalists: 1, past_champions: 0}")
        keys = {line.partition(":")[0]: line for line in ["game: learning_game.py:Nim", *usual, *lines]}
        (tmp_path / "nim.yaml").write_text("\n".join(keys.values()))
        return "nim.yaml"

    return write


def perfect_games(count):
    rng = Random(0)
    for _ in range(count):
        piles = [rng.randint(1, PILE)]
        while pile := piles[-1]:
            piles.append(pile - (pile % 4 or rng.randint(1, 3)))
        yield " ".join(map(str, piles))


def curve(folder, name, unit):
    readings = rows(folder / "yardsticks.csv")
    return [float(row["value"]) for row in readings if (row["yardstick"], row["unit"]) == (name, unit)]


@pytest.mark.parametrize(
    "options", ["{}", "{kind: real, range: 0.001, feature: 5000}", "{kind: real, range: 1e6, feature: 0.0001}"]
)
def test_self_play_finds_the_exact_answer_at_any_scale(evolve, nim, tmp_path, options):
    evolve("run", nim(f"options: {options}", "generations: 25"), "--out", "run")
    champion = read_weights(tmp_path / "run").values
    assert is_perfect(champion["leaves"])
    assert champion["mood"] != 0, "a gene that learning can't reach mutates"
    assert champion["padding"].tolist() == [0], "a learnt weight gets no noise"
    losses = curve(tmp_path / "run", "training", "value loss")
    assert losses[-1] < losses[0] / 2


def test_two_pupils_with_half_of_the_games_each_miss_none(evolve, nim, monkeypatch):
    played, taught, play, lesson = [], [], Teacher.play, Teacher._lesson
    monkeypatch.setattr(Teacher, "play", lambda *given: played.append(play(*given)) or played[-1])
    monkeypatch.setattr(Teacher, "_lesson", lambda *given: taught.extend(given[3]) or lesson(*given))
    evolve("run", nim("generations: 2", "learning: {share: 0.5, held_out: 0}"), "--out", "run")
    assert sorted(taught) == sorted(played[0].transcripts)


def test_records_teach_the_first_generation_and_damaged_ones_are_counted(evolve, nim, tmp_path):
    (tmp_path / "games/old").mkdir(parents=True)
    (tmp_path / "games/old/A.NIM").write_text("\n".join([*perfect_games(200), "three two one"]))
    (tmp_path / "games/b.nim").write_bytes(b"\xff\xfe\xfd")
    (tmp_path / "games/notes.txt").write_text("not a record")
    job = nim("options: {loss: choice}", "learning: {from: [games], held_out: 0.2, share: 1}", "generations: 1")
    assert "skipped 2 damaged of 202 records" in evolve("run", job, "--out", "run").err
    champion = read_weights(tmp_path / "run")
    assert is_perfect(champion.values["leaves"])
    assert champion.provenance["stages"][0].items() >= {"records": 200, "records_skipped": 2}.items()
    assert curve(tmp_path / "run", "held-out", "top-move accuracy")[0] > 0.55
    assert curve(tmp_path / "run", "held-out", "choice loss")[0] < np.log(3)


def test_frozen_cells_and_genes_that_the_job_leaves_out_do_not_learn(evolve, nim, tmp_path):
    job = nim('genes: {"leaves[4:6]": {value: 7}}', "learning: {genes: [leaves]}", "generations: 4")
    evolve("run", job, "--out", "run")
    latest = read_weights(tmp_path / "run/latest.json").values
    assert latest["leaves"][4:6].tolist() == [7, 7]
    assert latest["leaves"][0] > 0
    assert latest["padding"][0] != 0


def test_the_champion_is_the_same_on_two_workers_and_across_a_stop(evolve, nim, tmp_path, monkeypatch):
    job = nim("options: {padding: 20000}", "learning: {window: 2, evolve: [rate, lambda]}", "generations: 6")
    evolve("run", job, "--out", "one")
    evolve("run", job, "--out", "two", "--jobs", 2)
    evolve("run", job, "--out", "stopped", "--set", "generations=3")
    record = Trainer._record

    def fail_in_generation_4(trainer, generation, *more):
        if generation.number == 4:
            raise OSError("the disk is full")
        record(trainer, generation, *more)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "_record", fail_in_generation_4)
        evolve("resume", "stopped", "--set", "generations=6", status=1)
    evolve("resume", "stopped")
    assert everything_but_times(tmp_path / "one") == everything_but_times(tmp_path / "two")
    assert everything_but_times(tmp_path / "one") == everything_but_times(tmp_path / "stopped")
    assert len(set(curve(tmp_path / "one", "lambda", "learner's setting"))) == 5


@pytest.mark.parametrize(("rate", "selection"), [(1e4, "truncation"), (1e300, "truncation"), (1e300, "null")])
def test_divergence_stops_the_run_at_its_last_good_generation(evolve, nim, tmp_path, rate, selection):
    job = nim(f"learning: {{rate: {rate}}}")
    error = evolve("run", job, "--set", f"optimizer.selection={selection}", "--out", "run", status=1).err
    failed = int(re.search(r"learning diverged in generation (\d+).*learning.rate", error)[1])
    assert "evolve resume" not in error
    assert "latest.json" in error
    state = load_checkpoint(tmp_path / "run")
    assert state.generation == failed == len(rows(tmp_path / "run/history.csv"))
    assert read_weights(tmp_path / "run/latest.json").values["leaves"].tolist() == state.current.mean[1:-1].tolist()


def test_a_game_that_gives_no_examples_is_warned_of_once(evolve, nim):
    assert evolve("run", nim("options: {flaw: silence}", "generations: 3")).err.count("learnt nothing") == 1


def test_a_run_of_an_older_release_is_refused_once_its_records_have_changed(evolve, nim, tmp_path):
    (records := tmp_path / "a.nim").write_text(sound := "\n".join(perfect_games(20)))
    evolve("run", nim("learning: {from: a.nim}", "generations: 1"), "--out", "run")
    job, state = load_job(tmp_path / "nim.yaml"), load_checkpoint(tmp_path / "run")
    state.current.learning.records_checksum = zlib.crc32(b"".join(read_records(job.stages[0].learning, job.start)[0]))
    save_checkpoint(state, tmp_path / "run")
    (tmp_path / "run/game-files.json").unlink()
    records.write_text(f"{sound}\n3 0")
    for _ in range(2):
        assert "a change to its records" in evolve("resume", "run", "--set", "generations=2", status=2).err
    records.write_text(sound)
    evolve("resume", "run", "--set", "generations=2")


def test_a_match_needs_none_of_the_jobs_records(evolve, nim):
    evolve("match", "zero", "zero", "--job", nim("learning: {from: gone}"), "--pairs", 1)


def test_a_fault_in_the_examples_is_named(evolve, nim):
    assert "`cells` must be places" in evolve("run", nim("options: {flaw: cell}"), status=1).err


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["learning: {from: nowhere}"], "line 3: learning.from: "),
        (["learning: {from: [empty]}"], "holds no usable record. Give .nim files"),
        (["learning: {from: [bad.nim]}"], "bad.nim, line 1: not piles"),
        (["learning: {lamda: 1}"], "Did you mean 'lambda'?"),
        (["learning: {genes: [mood]}"], "learning reaches no such gene"),
        (["optimizer: twins"], "works only within `ga`"),
        (["genes: {leaves: {frozen: true}, padding: {frozen: true}}"], "is frozen"),
        (["game: tictactoe"], "gives no positions"),
        (["game: learning_game.py:HalfTaught"], "Give the game `examples` too"),
        (["options: {flaw: scale}"], "scales must be finite and above 0"),
        (["options: {flaw: size}"], "`feature_sizes` must be finite and above 0"),
        (["options: {flaw: sized gene}"], "Did you mean 'leaves'?"),
        (["options: {flaw: sizes}"], "of shape (2,) for 'leaves'"),
        (["options: {flaw: text}", "learning: {from: [bad.nim]}"], "read_records gave 'x'. Give bytes"),
    ],
)
def test_bad_jobs_are_refused_before_any_work(evolve, nim, tmp_path, lines, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "bad.nim").write_text("x")
    assert message in evolve("run", nim(*lines), "--out", "run", status=2).err
    assert not (tmp_path / "run").exists()
