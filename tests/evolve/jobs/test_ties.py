"""Weights that a job ties, and those that a source keeps alike."""

import json

import numpy as np
import pytest

from engine.errors import InputError
from engine.genes import Weights
from evolve.games.loading import forget_games
from evolve.jobs.genes.ties import with_source_ties
from evolve.jobs.job import load_job
from evolve.optimizers.genome import Genome

RANKS = np.arange(64).reshape(8, 8) ** 2 % 37
MIRRORED = np.hstack([RANKS[:, :4], RANKS[:, 3::-1]])


@pytest.fixture
def load(tmp_path, build_cache):
    def loaded(numbers, genes=None):
        (tmp_path / "w.py").write_text("".join(f"{k} = {np.array(v).tolist()}\n" for k, v in numbers.items()))
        job = {"game": "script", "options": {"command": "./x", "seats": 1}, "source": {"files": "w.py"}}
        (tmp_path / "job.yaml").write_text(json.dumps(job | {"genes": {name: {} for name in numbers} | (genes or {})}))
        return load_job(tmp_path / "job.yaml")

    yield loaded
    forget_games()


def evolved(job, start=None):
    """Return the count of free weights, the start, and weights that have all moved."""
    genome = Genome(job.stages[0].configured_genes, start or job.start)
    moved = genome.freeze(np.random.default_rng(0).uniform(1, 9, genome.size))
    return genome.size, genome.freeze(np.zeros(genome.size)), moved


@pytest.mark.parametrize(
    ("table", "free", "twin"),
    [
        ([0, 2, 4, 5, 5, 4, 2, 0], 4, lambda t: t[::-1]),
        (MIRRORED.ravel(), 32, lambda t: t.reshape(8, 8)[:, ::-1].ravel()),
        ([0, 100, 325, 330, 550, 990, 9, 100, 325, 330, 550, 990, 9], 7, lambda t: t[[0, *range(7, 13), *range(1, 7)]]),
        ([[1, 3, 4, 5, 9, 7, -1, -3, -4, -5, -9, -7]], 6, lambda t: -np.roll(t, 6)),
        ([1, 1, 3, 3, 4, 4, 5, 5, 9, 9, 0, 0], 6, lambda t: t.reshape(6, 2)[:, ::-1].ravel()),
        ([[0, 25, 30, 35, 40, 45, 50, 0], [0, 50, 45, 40, 35, 30, 25, 0]], 8, lambda t: t[::-1, ::-1]),
        ([MIRRORED.ravel(), -MIRRORED[::-1].ravel()], 32, lambda t: -t.reshape(2, 8, 8)[::-1, ::-1, ::-1]),
        ([[100, 300, 320, 500, 900]] * 2, 10, None),  # Two phases, as likely as two colours.
        ([0] * 64, 64, None),
        ([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8], 12, None),
    ],
)
def test_what_a_table_keeps_alike_stays_so(load, table, free, twin):
    job = load({"t": table})
    size, start, moved = evolved(job)
    assert (size, job.stages[0].free_count, start) == (free, free, job.start)
    assert not twin or (moved != start and (twin(moved["t"]).ravel() == moved["t"].ravel()).all())
    assert evolved(load({"t": table}, {"t": {"tied": False}}))[0] == np.size(table)


def test_blacks_genes_follow_whites_unless_the_start_differs(load):
    job = load({"BlackPawns": RANKS[::-1], "WhitePawns": RANKS, "white_tempo": 10, "black_tempo": -10, "mg": 10})
    size, _, moved = evolved(job)
    assert size == 66
    assert (moved["BlackPawns"] == moved["WhitePawns"][::-1]).all()
    assert moved["white_tempo"] == -moved["black_tempo"] != 10
    other = Weights.of(job.stages[0].genes, {"black_tempo": -7})
    assert evolved(job, other)[:2] == (67, other)


def test_a_table_that_learns_keeps_its_colours_too(load):
    stage = load({"t": [[0, 12, 8, 4, 2, 0, 0, 0], [0, 0, 0, 2, 4, 8, 12, 0]], "u": [[1, 2, 3], [-1, -2, -3]]}).stages[
        0
    ]
    learning = with_source_ties(stage.configured_genes, stage.source_ties, learnt={"t", "u"})
    assert [gene.free_count for gene in learning] == [8, 6]  # Opposites are left to the game.


def test_a_job_ties_genes_and_parts_within_both_ranges(load):
    genes = {
        "a": {"tied": "b", "high": 22},
        "b": {"tied": "-c"},
        "v[2:]": {"tied": "v[1::-1]"},
        "w": {"tied": "v[0]"},
        "y": {"tied": "x"},
        "x": {"frozen": True},
    }
    job = load({"a": 10, "b": 15, "c": -20, "v": [1, 2, 3, 4], "w": [7, 8], "x": 5, "y": 6}, genes)
    size, start, moved = evolved(job)
    assert start.plain() == {"a": 20, "b": 20, "c": -20, "v": [1, 2, 2, 1], "w": [1, 1], "x": 5, "y": 5}
    assert (size, job.stages[0].starts_as_source) == (3, False)
    assert (moved["a"], moved["b"], moved["c"], moved["y"]) == (22, 22, -22, 5)
    assert moved["v"][3] == moved["v"][0] == moved["w"][1] != 1


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"a": {"tied": "bb"}}, "genes.a.tied: name one of the job's genes, or a part of one. Did you mean 'b'"),
        ({"a": {"tied": "v"}}, r"the shape \[3\] doesn't fit \[\]"),
        ({"a": {"tied": "v[5]"}}, "names no cell"),
        ({"a": {"tied": "real"}}, "two integers or two reals"),
        ({"a": {"tied": "-b"}}, "would start outside its range"),
    ],
)
def test_a_tie_that_cant_hold_is_refused(load, rule, message):
    with pytest.raises(InputError, match=message):
        load({"a": 1, "b": 2, "v": [1, 2, 3], "real": 0.5}, rule)
