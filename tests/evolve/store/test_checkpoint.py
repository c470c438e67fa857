import numpy as np

from evolve.store.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from evolve.training.state import PastChampion, StageState


def test_players_that_share_a_large_table_take_little_room_and_come_back_whole(tmp_path):
    rng = np.random.default_rng(0)
    start, other = rng.random((2, 50_000))
    players = np.tile(start, (6, 1))
    players[np.arange(6), rng.integers(len(start), size=6)] = -1
    past = [PastChampion(3, players[5])]
    stage = StageState(start, first_best=other, mean=players[0], finalists=list(players[1:5]), hall_of_fame=past)
    save_checkpoint(Checkpoint({}, 1, [], stage), tmp_path)
    assert (tmp_path / "checkpoint.npz").stat().st_size < 2.1 * start.nbytes
    read = load_checkpoint(tmp_path).current
    assert np.array_equal([read.mean, *read.finalists, read.hall_of_fame[0].weights], players)
    assert np.array_equal([read.start, read.first_best], [start, other])
