"""A result doesn't depend on which worker played it, or on what that worker played before."""

import numpy as np
import pytest

from engine.game import Pairing, Player, Table, Weights
from evolve.games.loading import GameSpec
from evolve.workers.playing import PlayGames
from evolve.workers.shipping import FolderStore, Shared, Shipper, pack, unpack
from tests.support.runs import champion

PLUG_INS = """
import numpy as np
from threadpoolctl import threadpool_info
from engine.game import Game, Gene, Results

class Negating(Game):
    genes = [Gene("a", 1, 9, 5)]

    def play(self, pairings):
        leads = []
        for (first, second), seed in pairings:
            leads.append(first["a"] - second["a"])
            first.weights.vector *= -1
        return Results.from_leads(leads, [False] * len(leads))

class Threads(Game):
    seats, exact, genes = 1, True, [Gene("a", 0, 9)]

    def play_one(self, players, rng):
        return [max(library["num_threads"] for library in threadpool_info())]
"""
SMALL = "generations: 5\noptimizer: {population: 12}\nplayoff: {pairs: 2, verdict_pairs: 4}\nyardsticks: {pairs: 2}"


def test_a_game_that_changes_its_players_reaches_no_other_game(evolve, tmp_path):
    (tmp_path / "games.py").write_text(PLUG_INS)
    (tmp_path / "job.yaml").write_text(f"game: games.py:Negating\n{SMALL}")
    evolve("run", "job.yaml", "--out", "run")
    assert champion(tmp_path / "run")["provenance"]["stages"][0]["verdict"][0]["wins"] == 8


@pytest.mark.real_worker
def test_a_lone_worker_has_one_thread_for_its_sums(evolve, tmp_path):
    (tmp_path / "games.py").write_text(PLUG_INS)
    (tmp_path / "job.yaml").write_text(f"game: games.py:Threads\n{SMALL}")
    evolve("run", "job.yaml", "--out", "run", "--jobs", 1)
    assert champion(tmp_path / "run")["provenance"]["stages"][0]["verdict"][0]["reward"] == 1


def test_a_large_table_goes_to_a_worker_once_and_is_dropped_when_long_unused(tmp_path):
    table = np.random.default_rng(0).random(100_000)
    weights, store = Weights.of([Table("table", 100_000, 0, 1)], {"table": table}), FolderStore()
    shipper = Shipper(store)
    shipper.stock([weights])
    task = pack(PlayGames(GameSpec.of("go", {}, tmp_path), [Pairing((Player(weights),), 1)]))
    first, second = (unpack(task, store.folder).pairings[0].players[0].weights for _ in range(2))
    assert len(task) < 2000
    assert first is second
    assert first == weights
    assert not first.vector.flags.writeable
    for _ in range(3):
        shipper.stock([])
    assert not list((folder := store.folder).iterdir())
    store.close()
    assert not folder.exists()


def test_the_lessons_shared_data_outlasts_other_batches_until_the_next_stage_s_replaces_it():
    store, first, second = FolderStore(), Shared("stage 0"), Shared("stage 1")
    shipper = Shipper(store)
    for shared in (first, second):
        for things in ([shared], [], [], [], []):
            shipper.stock(things)
        assert [path.name for path in store.folder.iterdir()] == [shared.key]
    store.close()


def test_a_task_s_games_arrive_as_they_were_sent(tmp_path):
    ann, bob = Player(fixed="random", name="ann"), Player(fixed="random", name="bob", options={"depth": 2})
    pairings = [Pairing((ann, bob), 2**70), Pairing((bob, ann), -1), Pairing((bob, bob), 0)]
    task = PlayGames(GameSpec.of("go", {}, tmp_path), pairings, record=True)
    assert unpack(pack(task), None) == task


def test_a_large_array_travels_as_a_file_that_is_gone_once_it_arrives(tmp_path):
    large, small = np.random.default_rng(0).random(200_000), np.arange(5)
    task = pack([large, small], tmp_path)
    assert len(task) < 2000
    arrived = unpack(task, tmp_path)
    assert [array.tolist() for array in arrived] == [large.tolist(), small.tolist()]
    assert arrived[0].flags.writeable
    assert not list(tmp_path.iterdir())
    assert len(pack([large])) > large.nbytes  # A cluster's workers may be on other machines.
