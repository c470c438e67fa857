"""Learning the prior: transcripts, the examples that they give, and whole runs on self-play and on records."""

import json
from itertools import pairwise

import numpy as np
import pytest

from engine.errors import InputError
from engine.game import Pairing, Player, Setup
from engine.genes import Weights
from engine.go.formats.transcript import Transcript, Turn
from engine.go.game import GoGame
from engine.go.genes import GO_GENES
from engine.go.genes.prior import PRIOR_TABLES
from engine.go.genes.static import LINE, PATTERN, PATTERN_END
from engine.go.learning.choices import choice_examples, rated_positions
from engine.go.rules.board import BLACK, PASS, WHITE, empty_board, point_at
from engine.go.rules.moves import after_move
from engine.go.search.searcher import Searcher, SearchRequest
from engine.go.tactics.patterns import pattern_at
from engine.weights import read_weights
from evolve.jobs.job import load_job
from evolve.jobs.resolve import ResolvedJob
from tests.support.go import CHAMPION, coordinates

TINY = """
game: go
options: {size: 7, playouts: 20, adjudicate: true}
generations: 2
optimizer: {population: 2}
tournament: {rounds: 1}
yardsticks: {players: [], pairs: 1}
playoff: {finalists: 0, past_champions: 0, pairs: 1, verdict_pairs: 1}
"""


def self_play(**options):
    game = GoGame(Setup({"size": 7, "playouts": 30, **options}))
    return game.transcribe([Pairing((Player(CHAMPION), Player(CHAMPION)), 1)]).transcripts[0]


def test_a_transcript_keeps_its_turns_and_the_proportions_of_huge_counts():
    game = Transcript(9, False, [Turn(WHITE, 30, {}), Turn(BLACK, 31, {31: 9, 32: 2}), Turn(BLACK, PASS, {})])
    assert Transcript.unpack(game.pack()) == game
    (turn,) = Transcript.unpack(Transcript(9, True, [Turn(BLACK, 31, {31: 3_000_000, 32: 1_000_000})]).pack()).turns
    assert turn.choices[31] / turn.choices[32] == pytest.approx(3, 1e-3)


def test_only_the_games_that_teach_get_the_teacher_s_playouts():
    assert self_play(teacher_playouts=60) == self_play(playouts=60) != self_play()
    pairings = [Pairing((Player(CHAMPION), Player(CHAMPION)), 1)]
    usual, taught = (GoGame(Setup({"size": 7, "playouts": 30, "teacher_playouts": count})) for count in (0, 60))
    assert list(usual.play(pairings).digests) == list(taught.play(pairings).digests)


@pytest.mark.parametrize("has_critic", [False, True])
def test_an_example_s_softmax_is_the_prior_that_the_search_had(has_critic):
    """Under contest rules, so that neither sees the last move."""
    kept = {name: value for name, value in CHAMPION.items() if has_critic or "critic" not in name}
    weights = Weights.of(GO_GENES, {**kept, "rating_contrast": 0})
    data, board, searcher, expected = self_play(rules="contest"), empty_board(7), Searcher(weights, 7), []
    for turn in Transcript.unpack(data).turns[:12]:
        if turn.choices:
            expected.append(sorted(one.prior for one in searcher.search(SearchRequest(board), 1).candidates)[-3:])
        board = after_move(board, turn.move)
    examples = next(choice_examples([Transcript.unpack(data)], weights))
    rows = examples.features
    sums = rows.offsets + np.add.reduceat(weights.vector[rows.cells] * rows.values, rows.starts[:-1])
    assert len(expected) > 3
    for priors, (first, end) in zip(expected, pairwise(examples.position_starts), strict=False):
        odds = 2 ** (sums[first:end] / 100)
        odds = np.maximum(odds, odds.max() / 1024)  # The search's floor.
        assert sorted(odds / odds.sum())[-3:] == pytest.approx(priors, 0.05)
        assert examples.targets[first:end].sum() == pytest.approx(1)


def test_a_move_with_twice_the_visits_has_eight_times_the_target():
    often, seldom = point_at(4, 4), point_at(3, 3)
    game = Transcript(7, False, [Turn(BLACK, often, {often: 20, seldom: 10})])
    assert sorted(next(choice_examples([game], CHAMPION)).targets)[-3:] == pytest.approx([0, 1 / 9, 8 / 9])


def test_each_position_is_learnt_without_its_last_moves_and_with_them():
    first, reply = point_at(4, 4), point_at(3, 3)
    game = Transcript(7, True, [Turn(BLACK, first, {}), Turn(WHITE, reply, {reply: 1})])
    (examples,), unknown = (choice_examples([game], CHAMPION), CHAMPION.layout.starts["prior_distance"])
    entries = examples.features.starts[examples.position_starts]
    assert [unknown in examples.features.cells[first:end] for first, end in pairwise(entries)] == [True, False]


def test_a_feature_counts_by_shape_only_where_that_shape_is():
    by_shape = np.zeros((PATTERN_END - PATTERN, PATTERN))
    by_shape[pattern_at(empty_board(7), point_at(4, 4)), LINE + 2] = 100  # No stones around, and on line 3.
    game = Transcript(7, True, [Turn(BLACK, point_at(3, 3), {}), Turn(WHITE, PASS, {PASS: 1})])
    ((moves, _),) = rated_positions([game], Weights.of(GO_GENES, {"prior_features_by_shape": by_shape}), True)
    favoured = {coordinates(moves.points[n]) for n in range(moves.count) if moves.ratings[n] == 100}
    assert favoured == {(3, 5), (4, 5), (5, 3), (5, 4), (5, 5)}


def test_a_run_learns_its_tables_from_self_play(evolve, tmp_path):
    genes = 'genes: {"*": {frozen: true}, "prior_*": {frozen: false}}'
    (tmp_path / "job.yaml").write_text(f"{TINY}learning: self_play\n{genes}")
    evolve("run", "job.yaml", "--out", "run")
    learnt = read_weights(tmp_path / "run/latest.json").values
    assert learnt["prior_patterns"].any()
    assert not any(value for name, value in learnt.items() if not name.startswith("prior_"))


def test_a_job_s_rule_freezes_what_learning_would_free_and_a_stored_job_keeps_its_meaning(tmp_path):
    def free(rules, more=""):
        (path := tmp_path / "job.yaml").write_text(f"{TINY}learning: self_play\ngenes: {{{rules}}}\n{more}")
        job = load_job(path)
        (tmp_path / "stored.yaml").write_text(ResolvedJob(job).to_yaml())
        assert load_job(tmp_path / "stored.yaml").stages[0].free_count == job.stages[0].free_count
        return {each.gene.name for each in job.stages[0].configured_genes if not each.frozen}

    only_one = '"*": {frozen: true}, search_lean: {frozen: false}'
    for rules in (
        only_one,
        '"*": {value: 0}, search_lean: {frozen: false}',
        f'"prior_*": {{frozen: false}}, {only_one}',
    ):
        with pytest.raises(InputError, match="every gene that it could reach is frozen"):
            free(rules)
    assert free(only_one + ", prior_patterns: {frozen: false}") == {"search_lean", "prior_patterns"}
    assert free(only_one, "format: 1\nfolder: .") == {"search_lean", *(table.name for table in PRIOR_TABLES)}


def test_a_run_learns_a_user_s_moves_and_counts_a_damaged_file(evolve, tmp_path):
    (tmp_path / "mine").mkdir()
    for name, reply in zip("abcdef", ["cc", "dd", "ee", "ce", "ec", "bb"], strict=True):
        (tmp_path / f"mine/{name}.sgf").write_text(f"(;SZ[7];B[bb];W[{reply}])")
    (tmp_path / "job.yaml").write_text(TINY + "learning: {from: mine, passes: 5}")
    assert "skipped 1 damaged of 6" in evolve("run", "job.yaml", "--out", "run").err
    tables = {
        name: value for name, value in read_weights(tmp_path / "run/latest.json").values.items() if "prior_" in name
    }
    found = Searcher(Weights.of(GO_GENES, tables), 7).search(SearchRequest(empty_board(7)), 1)
    assert coordinates(max(found.candidates, key=lambda one: one.prior).move) in {(2, 2), (2, 6), (6, 2), (6, 6)}


def test_a_pattern_that_an_older_job_gave_leaves_the_tables_alone(tmp_path):
    for pattern, are_free in {"*": False, "p*": False, "prior_*": True}.items():
        (tmp_path / "job.yaml").write_text(json.dumps({"game": "go", "genes": {pattern: {"frozen": False}}}))
        (stage,) = load_job(tmp_path / "job.yaml").stages
        assert {not each.frozen for each in stage.configured_genes if each.gene in PRIOR_TABLES} == {are_free}
