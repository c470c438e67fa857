"""Runs whose game has a new version."""

import json

import pytest

from engine.game import Pairing, Player
from engine.tictactoe.game import TicTacToe
from evolve.games.loading import GameSpec, has_built_in_version, load_game
from evolve.store.history import History
from evolve.workers.journal import Journal
from evolve.workers.pools import LocalPool
from evolve.workers.runner import GameRunner
from tests.support.runs import champion

JOB = {
    "game": "tictactoe",
    "generations": 3,
    "optimizer": {"population": 4},
    "yardsticks": {"pairs": 2, "every": 1, "share": 0.5},
}


def test_a_run_goes_on_when_a_built_in_games_version_is_raised(evolve, tmp_path, monkeypatch):
    (tmp_path / "job.yaml").write_text(json.dumps(JOB | {"playoff": {"pairs": 2, "verdict_pairs": 2}}))
    evolve("run", "job.yaml", "--out", "run", "--jobs", 1)
    old = TicTacToe.version
    monkeypatch.setattr(TicTacToe, "version", old + 1)
    assert "plays tictactoe differently" in evolve("resume", "run", "--set", "generations=6", "--jobs", 1).err
    assert champion(tmp_path / "run")["provenance"]["game_version"] == old + 1
    met = {tuple(match[:2]) for entry in History(tmp_path / "run").entries() for match in entry.notes["matches"]}
    assert {(2, 1), (5, 4)} <= met
    assert not any(newer >= 3 and 0 <= older < 3 for newer, older in met)
    monkeypatch.setattr(TicTacToe, "version", old)
    assert "can't be mixed" in evolve("resume", "run", "--set", "generations=7", status=2).err


@pytest.mark.parametrize(("step", "played"), [(0, 0), (1, 1)])
def test_journalled_games_of_an_older_version_are_played_again(tmp_path, monkeypatch, step, played):
    spec = GameSpec.of("tictactoe", {}, tmp_path)
    player = Player(fixed=next(iter(load_game(spec).fixed_players)))
    games = [Pairing((player, player), 1)]
    GameRunner(LocalPool(1), Journal(tmp_path / "journal")).play(spec, games)
    monkeypatch.setattr(TicTacToe, "version", TicTacToe.version + step)
    runner = GameRunner(LocalPool(1), Journal(tmp_path / "journal"))
    runner.play(spec, games)
    assert runner.games_played == played


def test_a_plug_in_owns_its_version_only_if_it_sets_one():
    inherits, sets = type("Inherits", (TicTacToe,), {}), type("Sets", (TicTacToe,), {"version": 7})
    assert [has_built_in_version(object.__new__(game)) for game in (TicTacToe, inherits, sets)] == [True, True, False]
