"""Checking and training a TurnGame."""

import json
import shutil

import pytest

from engine.game import Setup
from engine.turns.cli import bot_of
from engine.weights import read_weights
from tests.support import turn_games
from tests.support.turn_games import Nim

SMALL = "yardsticks: {players: [], pairs: 1}\nplayoff: {finalists: 0, past_champions: 0, pairs: 4, verdict_pairs: 2}"


@pytest.fixture
def job(tmp_path):
    """Write a job on a subclass of Coins with these further lines."""

    def write(lines, name="Mine"):
        source = f"from tests.support.turn_games import Coins\nclass {name}(Coins):\n    {lines}\n"
        (tmp_path / "mine.py").write_text(source)
        (tmp_path / "job.yaml").write_text(
            f"game: mine.py:{name}\ngenerations: 1\noptimizer: {{population: 2}}\n{SMALL}"
        )
        return "job.yaml"

    return write


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        ("def show(self, state): return print('noise') or ''", "no problem found"),
        ("def moves(self, state): return list({'left', 'right'})", "moves gives its moves in an order that varies"),
        (
            "def features(self, state, seat): return {'lead': hash(str(state)) % 9, 'passes': len(state[0])}",
            "features gives amounts that vary between processes",
        ),
        ("def moves(self, state): return []", "moves returned none"),
    ],
)
def test_check_finds_mistakes_before_it_plays(evolve, job, lines, finding):
    is_sound = finding == "no problem found"
    printed = evolve("check", job(lines), status=0 if is_sound else 1).out
    assert finding in printed
    assert ("Expected run time" if is_sound else "The position is at the start:") in printed


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"amount": 1000.0, "range": 0.01},
        {"amount": 0.001, "range": 10000.0},
        {"heap_amount": 1000.0, "depth": 1},
        {"heap_amount": 1000, "kind": "integer", "depth": 1},
        {"heap_amount": 1000, "default": 1},
        {"heap_amount": 0.001, "amount": 1000, "kind": "integer"},
    ],
    ids=str,
)
def test_learning_needs_no_setting_whatever_the_scales(evolve, tmp_path, options):
    shutil.copy(turn_games.__file__, tmp_path)
    lines = ["game: turn_games.py:Nim", f"options: {json.dumps(options)}", "learning: {from: self_play}"]
    (tmp_path / "job.yaml").write_text("\n".join([*lines, "generations: 5", "tournament: {rounds: 16}", SMALL]))
    evolve("run", "job.yaml", "--out", "run")
    bot = bot_of(Nim(Setup(options)), read_weights(tmp_path / "run"))
    assert [bot.best_move((heap, heap % 2)) for heap in range(1, 20) if heap % 4] == [1, 2, 3] * 5


def test_a_game_may_share_a_built_in_game_s_name(evolve, engine, job):
    assert "engine play tictactoe" not in evolve("run", job("pass", "TicTacToe"), "--out", "runs/mine").out
    assert (
        json.loads(evolve("match", "runs/mine,depth=3", "random", "--pairs", 2, "--json").out)["options"]["coins"] == 9
    )
    evolve("export", "runs/mine", "--output", "mine.json")
    evolve("export", "runs/mine", "--output", "bot.py")
    assert "runs/mine plays" in engine("left", "mine.py:TicTacToe").err


def test_a_run_refuses_a_state_that_is_changed_in_place(evolve, job):
    lines = [
        "def start(self): return list(super().start())",
        "def after(self, state, move): state[:] = super().after(state, move); return state",
    ]
    printed = evolve("run", job("\n    ".join(lines)), status=2).err
    assert "after changed its state in place" in printed


def test_a_default_that_a_job_cannot_spell_reaches_the_run_and_the_bot_as_it_is(evolve, job):
    lines = [
        "options = {**Coins.options, 'goal': (1, 2), 'worth': {1: 5}}",
        "def start(self): assert self.options['worth'][1] and self.options['goal'] == (1, 2); return super().start()",
    ]
    assert "warning" not in evolve("run", job("\n    ".join(lines)), "--out", "run").err
    evolve("export", "run", "--output", "bot.py")
