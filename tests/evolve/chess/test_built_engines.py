"""What an engine that is built from its source is spared."""

import json
import sys
from collections import Counter

import pytest

from engine.external.processes import ProgramFault
from engine.game import Pairing, Player
from engine.genes import Weights
from evolve.games.loading import forget_games
from evolve.jobs.job import load_job

ENGINE = """\
import sys
skill = 5
for line in sys.stdin:
    if line == "uci\\n":
        print("option name Hash type spin default 64 min 4 max 128\\noption name CPU type spin default 8 min 1 max 8")
        print("option name Clear Hash type button\\nuciok", flush=True)
    elif line == "isready\\n":
        print("readyok", flush=True)
    elif line.startswith("setoption"):
        print(line[15:], end="", file=open(LOG, "a"))
    elif line.startswith("position"):
        move = "g8f6" if "moves" in line else "g1f3"
    elif line.startswith("go"):
        print("bestmove", move if skill else "a8a8", flush=True)
"""


@pytest.fixture
def stage(tmp_path, build_cache):
    def load(**options):
        (folder := tmp_path / "engine").mkdir()
        (folder / "engine.py").write_text(ENGINE.replace("LOG", repr(str(tmp_path / "log"))))
        options |= {"command": [sys.executable, "-S", "engine.py"], "opening_moves": 0, "max_moves": 1}
        job = {"game": "uci", "options": options, "source": {"files": ["engine.py"]}, "genes": {"skill": {"low": 0}}}
        (folder / "job.yaml").write_text(json.dumps(job))
        return load_job(folder / "job.yaml").stages[0]

    yield load
    forget_games()


def game_of(stage, *skills):
    return Pairing(tuple(Player(Weights.of(stage.genes, {"skill": skill})) for skill in skills), 0)


@pytest.mark.parametrize(
    ("options", "sent"),
    [
        ({}, {"Hash value 4": 4, "CPU value 1": 2, "Clear Hash": 4}),
        ({"depth": 9}, {"CPU value 1": 2, "Clear Hash": 4}),
        ({"settings": {"Hash": 16, "CPU": 2}}, {"Hash value 16": 2, "CPU value 2": 2, "Clear Hash": 4}),
    ],
)
def test_it_gets_one_thread_and_a_small_clean_hash_table(stage, tmp_path, options, sent):
    loaded = stage(**options)
    loaded.game.play([game_of(loaded, 5, 5)] * 2)
    assert Counter((tmp_path / "log").read_text().splitlines()) == sent


def test_a_rare_illegal_move_loses_the_game_and_many_stop_the_games(stage):
    loaded = stage()
    results = loaded.game.play([game_of(loaded, 5, 0), game_of(loaded, 0, 5)])
    assert results.odds[:, 0].tolist() == [[1, 0, 0], [0, 0, 1]]
    assert results.forfeits == [[False, True], [True, False]]
    with pytest.raises(ProgramFault, match="illegal move 'a8a8'"):
        loaded.game.play([game_of(loaded, 0, 5)])
