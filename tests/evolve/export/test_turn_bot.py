"""A TurnGame's exported bot."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from engine.game import Pairing, Player, Weights
from engine.weights import WeightsFile
from tests.support import turn_games
from tests.support.turn_games import EXAMPLES, breakthrough, random_positions

IMPORTS_THE_BOT = """
import json, sys
sys.path.insert(0, ".")
import bot
print(json.dumps([bot.move(names) for names in json.load(sys.stdin)]))
"""


def python(*arguments, stdin="", bare=True):
    """A bare Python can import no package."""
    return subprocess.run(
        [sys.executable, "-I", *["-S"] * bare, *arguments], input=stdin, capture_output=True, text=True
    )


def test_it_makes_the_trained_player_s_moves_with_no_package(evolve, tmp_path):
    game, rng = breakthrough(), np.random.default_rng(1)
    values = {"pawns": 0.7, "squares": np.tile(rng.normal(size=(2, 6, 1)), 6), "contact": rng.normal(size=(2, 6, 3, 3))}
    WeightsFile(game.name, values).write(tmp_path / "w.json")
    evolve("export", "w.json", "--job", EXAMPLES / "breakthrough/job.yaml", "--output", "bot.py")
    player = Player(Weights.of(game.genes, values))
    states, histories = zip(*random_positions(game, 500), strict=True)
    expected = [game.move_name(game.best_move(state, player)) for state in states]
    assert json.loads(python("-c", IMPORTS_THE_BOT, stdin=json.dumps(histories)).stdout) == expected
    assert python("bot.py", stdin=" ".join(histories[7]).upper()).stdout == expected[7] + "\n"
    assert len((tmp_path / "bot.py").read_text()) < 25_000
    deeper = Player(player.weights, options={"nodes": 300})
    (record,) = game.record([Pairing((deeper, deeper), 1)]).records
    names = record.text.split()
    looped = python(
        "bot.py", "--loop", "--nodes", "300", "--explain", stdin="\n".join([" ".join(names[:4]), *names[5::2]])
    )
    assert looped.stdout.split() == names[4::2]
    assert "best line" in looped.stderr
    refusal = python("bot.py", "a1a6")
    assert (refusal.returncode, refusal.stdout) == (2, "")


@pytest.fixture
def export_with(evolve, tmp_path, monkeypatch):
    """Export a game whose file has these further lines. Its rules are in a package beside it."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def export(lines, status=0, output="bot.py"):
        (tmp_path / "game/my_rules").mkdir(parents=True)
        shutil.copy(turn_games.__file__, tmp_path / "game/my_rules/small.py")
        (tmp_path / "game/my_extras.py").write_text("")
        (tmp_path / "game/book.txt").write_text("")
        source = "from pathlib import Path\nfrom my_rules.small import Coins\nclass Mine(Coins):\n    genes = []\n"
        (tmp_path / "game/my game.py").write_text(source + lines)
        genes = "{lead: {low: -9, high: 9}, passes: {low: 0, high: 9}}"
        (tmp_path / "game/job.yaml").write_text(f"game: my game.py:Mine\noptions: {{coins: 4}}\ngenes: {genes}")
        (tmp_path / "w.json").write_text('{"format": 1, "game": "mine", "weights": {"lead": 2}}')
        return evolve("export", "w.json", "--job", "game/job.yaml", "--output", output, status=status).err

    yield export
    for name in ("my_rules", "my_rules.small", "my_extras"):
        sys.modules.pop(name, None)


def test_it_takes_in_helper_modules_and_the_job_s_options_and_genes(export_with, tmp_path):
    export_with("")
    shutil.rmtree(tmp_path / "game")
    assert python("bot.py", "left", "left", "left", bare=False).stdout == "left\n"
    assert "the game is over" in python("bot.py", "left left left left", bare=False).stderr


@pytest.mark.parametrize(
    ("lines", "is_bare"),
    [
        ("    def evaluate(self, state, seat, player): return player['contact'][0, 1][len(state[0]) % 3][1]", True),
        ("    def evaluate(self, state, seat, player): return player['squares'][seat].sum()", False),
        ("from engine.learning import LearningPlan", False),
    ],
)
def test_only_a_game_that_uses_more_of_the_engine_needs_numpy(evolve, tmp_path, lines, is_bare):
    (tmp_path / "mine.py").write_text((EXAMPLES / "breakthrough/breakthrough.py").read_text() + lines)
    (tmp_path / "job.yaml").write_text("game: mine.py:Breakthrough\noptions: {depth: 1}")
    evolve("export", EXAMPLES / "breakthrough/counter.json", "--job", "job.yaml", "--output", "bot.py")
    assert python("bot.py", "b2b3", bare=is_bare).stdout == "a5b4\n"
    assert ("numpy" in (tmp_path / "bot.py").read_text()) != is_bare


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("BOOK = Path(__file__).with_name('book.txt').read_text()", "book.txt"),
        ("import importlib\nimportlib.import_module('my_extras')", "No module named 'my_extras'"),
        ("    def files(self): return [Path(__file__).with_name('book.txt')]", "which one file can't hold"),
        ("import evolve", "my game.py, line 5: it imports the trainer"),
    ],
)
def test_a_bot_that_would_not_work_is_refused_with_the_cause(export_with, tmp_path, lines, cause):
    assert cause in export_with(lines, status=2)
    assert not (tmp_path / "bot.py").exists()


@pytest.mark.parametrize("output", ["game/my game.py", "game/my_rules/small.py"])
def test_the_bot_never_replaces_the_game_s_own_code(export_with, tmp_path, output):
    assert "the game's own code" in export_with("", status=2, output=output)
    assert "BUNDLE" not in (tmp_path / output).read_text()
