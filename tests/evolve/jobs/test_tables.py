"""Tables that a job declares, through whole runs."""

import numpy as np
import pytest

from engine.weights import read_weights
from evolve.jobs.job import load_job

GAME = """
import numpy as np
from engine.game import Game

class Nearest(Game):
    seats, exact = 1, True

    def play_one(self, players, rng):
        return [-sum(np.abs(players[0][name] - np.float64(3)).sum() for name in players[0].weights)]
"""
GRID = "grid: {shape: [3, 4], low: -5, high: 5, kind: integer, symmetry: mirror}"


@pytest.fixture
def job(tmp_path):
    def write(*genes, more=""):
        (tmp_path / "nearest.py").write_text(GAME)
        text = f"game: nearest.py:Nearest\n{more}\ngenes:\n" + "".join(f"  {gene}\n" for gene in genes)
        (tmp_path / "job.yaml").write_text(text)
        return tmp_path / "job.yaml"

    return write


@pytest.mark.parametrize("optimizer", ["ga", "ga, crossover: two_point", "twins", "cma"])
def test_every_optimiser_finds_the_best_table_around_its_frozen_parts(evolve, job, tmp_path, optimizer):
    genes = [GRID, '"grid[0, 0]": {value: -2}', "row: {default: [0, 1], low: 0, high: 9, kind: integer}"]
    more = f"generations: 60\noptimizer: {{kind: {optimizer}, population: 24}}\nstages: [{{generations: 2}}, {{}}]"
    evolve("run", job(*genes, '"row[1:]": {frozen: true}', more=more), "--out", "run")
    champion = read_weights(tmp_path / "run").values
    assert champion["grid"].tolist() == [[-2, 3, 3, -2], [3] * 4, [3] * 4]
    assert champion["row"].tolist() == [3, 1]


def test_a_few_genes_evolve_beside_a_large_frozen_table(evolve, job, tmp_path):
    genes = ["big: {shape: [200, 100], low: 0, high: 9, default: 2, kind: integer, frozen: true}"]
    genes += ['"big[5, :2]": {frozen: false}', "last: {low: 0, high: 9, kind: integer}"]
    evolve("run", job(*genes, more="generations: 8\noptimizer: {population: 16}"), "--out", "run")
    champion = read_weights(tmp_path / "run").values
    assert (np.argwhere(champion["big"] != 2).tolist(), champion["last"]) == ([[5, 0], [5, 1]], 3)


@pytest.mark.parametrize(
    ("rules", "free"),
    [
        ([], 6),
        (['"grid[*, 3]": {frozen: true}'], 3),
        (['"grid[-1][1]": {frozen: true}'], 5),
        (['"grid[1:]": {frozen: true}', '"grid[2, 0]": {frozen: false}'], 3),
        (['"g*": {frozen: [[true, false, false, false], [false, false, false, false], [0, 0, 1, 0]]}'], 4),
    ],
)
def test_a_frozen_part_takes_its_mirror_with_it(job, rules, free):
    assert load_job(job(GRID, *rules)).stages[0].free_count == free


def test_a_later_stage_may_loosen_a_symmetry_but_not_tighten_it(evolve, job):
    def staged(first, second):
        stages = ", ".join(f"{{genes: {{t: {{symmetry: {symmetry}}}}}}}" for symmetry in (first, second))
        return job("t: {shape: [4, 4], low: 0, high: 9}", more=f"stages: [{stages}]")

    assert [stage.free_count for stage in load_job(staged("square", "mirror")).stages] == [3, 8]
    assert "stages.1.genes.t.symmetry: ties cells" in evolve("run", staged("mirror", "square"), status=2).err


def test_weights_that_a_stage_freezes_as_integers_are_rounded(evolve, job, tmp_path):
    more = "generations: 2\noptimizer: {population: 4}\nstages: [{}, {genes: {t: {kind: integer, frozen: true}}}]"
    evolve("run", job("t: {shape: 3, low: 0, high: 90}", "u: {low: 0, high: 9}", more=more), "--out", "run")
    real, whole = (read_weights(tmp_path / "run" / name).values["t"] for name in ("stage-0.json", "champion.json"))
    assert real.tolist() != whole.tolist() == np.rint(real).tolist()


def test_brackets_in_a_pattern_are_plain_unless_they_match_as_a_set(job):
    genes = [f'"{name}": {{low: 0, high: 9}}' for name in ("Attack[0]", "Attack[1]", "king_a1", "king_b1", "king_c1")]
    stage = load_job(job(*genes, '"Attack[*]": {frozen: true}', '"king_[ab]?": {frozen: true}')).stages[0]
    assert [configured.frozen for configured in stage.configured_genes] == [True, True, True, True, False]


@pytest.mark.parametrize(
    ("genes", "message"),
    [
        (["t: {shape: [0], low: 0, high: 1}"], "line 4: genes.t.shape: found [0]"),
        (["t: {shape: [4000, 4000], low: 0, high: 1}"], "limit of 10,000,000"),
        (["t: {shape: [2, 3], low: 0, high: 1, symmetry: square}"], "last two axes"),
        (["t: {low: 0, high: 1, symmetry: mirror}"], "only a table"),
        (["t: {shape: 3, default: [1, 2], low: 0, high: 9}"], "genes.t.default: found the shape [2]"),
        (["t: {default: [[1, 2], [3]], low: 0, high: 9}"], "rows of equal length"),
        (["t: {default: [1, 2], low: 0, high: 9, symmetry: mirror}"], "cells [0] and [1] differ"),
        (["t: {default: [1, 2], low: 0, high: 9, frozen: [true]}"], "genes.t.frozen"),
        (["t: {default: [1, 2], low: 0, high: 9, frozen: [0, 2]}"], "a mask of those"),
        (["t: {default: lots, low: 0, high: 9}"], "genes.t.default: found 'lots'"),
        (["t: {shape: 2, kind: flag}"], "real or integer"),
        ([GRID, '"grid[3]": {frozen: true}'], "line 5: genes.grid[3]: names no cell"),
        ([GRID, '"grid[0]": {low: 1}'], "a part of a table takes"),
        ([GRID, '"grid[0]": {value: 6}'], "out of range"),
    ],
)
def test_bad_tables_are_refused(evolve, job, genes, message):
    assert message in evolve("run", job(*genes), status=2).err
