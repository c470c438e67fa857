"""No game or rating of old rules counts with those of new ones."""

import json
import shutil
import subprocess
import sys

import pytest

from evolve.games.digests import named_files
from evolve.games.named_data import named_data, option_words
from evolve.games.scripts import with_imports
from tests.support.runs import champion

NIM = """\
import rules
from engine.game import Gene, TurnGame


class Nim(TurnGame):
    genes = [Gene(f"left_{n}", -9, 9) for n in range(4)]
    options = {"depth": 1, "opening_moves": 2}

    def start(self): return 15, 0
    def to_move(self, state): return state[1]
    def moves(self, state): return list(range(1, min(state[0], rules.TAKE) + 1))
    def after(self, state, move): return state[0] - move, 1 - state[1]
    def scores(self, state): return None if state[0] else [state[1], 1 - state[1]]
    def features(self, state, seat): return {f"left_{state[0] % 4}": 1}
"""
JOB = {
    "game": "nim.py:Nim",
    "generations": 2,
    "optimizer": {"population": 4},
    "yardsticks": {"pairs": 1},
    "playoff": {"pairs": 2, "verdict_pairs": 2},
}
READS = "import pathlib\nTAKE = int(pathlib.Path(__file__).with_name('take.txt').read_text()[-1])"
LAZY = "def __getattr__(name):\n    return int("
# What rules.py says, and the file that holds the rule itself.
WAYS = {
    "imported": ("TAKE = 3", "rules.py"),
    "in a package": ("from parts.deep import TAKE", "parts/deep.py"),
    "in a function": ("def __getattr__(name):\n    import late\n    return getattr(late, name)", "late.py"),
    "by its name": ("import importlib\nTAKE = importlib.import_module('la' + 'te').TAKE", "late.py"),
    "read": (READS, "take.txt"),
    "read in play": (
        f"import pathlib\n{LAZY}(pathlib.Path(__file__).parent / 'parts' / 'a.txt').read_text()[-1])",
        "parts/a.txt",
    ),
    "run by its path": ("import runpy\nTAKE = runpy.run_path('late.py')['TAKE']", "late.py"),
}


@pytest.fixture
def project(tmp_path):
    (tmp_path / "nim.py").write_text(NIM)
    (tmp_path / "rules.py").write_text("TAKE = 3")
    (tmp_path / "job.yaml").write_text(json.dumps(JOB))
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("rules", "name"), WAYS.values(), ids=WAYS)
def test_a_changed_rule_is_noticed_wherever_it_is(evolve, project, rules, name):
    def match(folder):
        return json.loads(evolve("match", "r", "random", "--pairs", 10, "--out", folder, "--json").out)

    (project / "rules.py").write_text(rules)
    (project / "parts").mkdir()
    (project / name).write_text("TAKE = 3")
    evolve("run", "job.yaml", "--out", "r")
    old, before = match("m"), contents(project / "r")
    assert match("m")["new_games"] == 0
    (project / name).write_text("TAKE = 9")
    assert match("m") == match("fresh") != old
    refusal = evolve("resume", "r", "--set", "generations=3", status=2).err
    assert f"a change to {name}," in refusal
    assert name in evolve("export", "r", "--output", "bot.py", status=2).err
    assert name in evolve("export", "r/champion.json", "--job", "job.yaml", "--output", "bot.py", status=2).err
    assert contents(project / "r") == before
    evolve(*refusal.partition("begin anew: evolve ")[2].split(), "--out", "anew")
    assert name in evolve("compare", "anew", "r", status=2).err
    (project / name).write_text("TAKE = 3")
    evolve("resume", "r", "--set", "generations=3")


def test_a_sweep_compares_no_runs_of_two_games(evolve, project, monkeypatch):
    monkeypatch.setattr("evolve.run.sweep._plot", lambda key, outcomes: b"")
    evolve("sweep", "job.yaml", "seed", 1, "--out", "s")
    for checkpoint in project.glob("s/*/*.npz"):
        checkpoint.unlink()
    evolve("sweep", "job.yaml", "seed", 1, "--out", "s")
    (project / "rules.py").write_text("TAKE = 4")
    assert "a change to rules.py" in evolve("sweep", "job.yaml", "seed", 1, 2, "--out", "s", status=2).err
    assert not (project / "s/seed_2").exists()


def test_a_move_or_a_comment_changes_nothing_and_the_user_can_vouch_for_more(evolve, project, tmp_path_factory):
    evolve("run", "job.yaml", "--out", "r")
    moved = shutil.copytree(project, tmp_path_factory.mktemp("elsewhere") / "project")
    (moved / "rules.py").write_text("# At most.\r\nTAKE  =  3\r\nif __name__ == '__main__':\r\n    print(TAKE)\r\n")
    evolve("resume", moved / "r", "--set", "generations=3")
    (moved / "rules.py").write_text("TAKE = 1 + 2")
    evolve("resume", moved / "r", "--set", "generations=4", status=2)
    evolve("resume", moved / "r", "--set", "generations=4", "--same-play")
    evolve("resume", moved / "r", "--set", "generations=5")
    evolve("resume", "r", "--set", "generations=5")
    assert champion(moved / "r") == champion(project / "r")


def test_a_run_that_failed_in_its_first_generation_goes_on_once_the_game_is_mended(evolve, project):
    (project / "rules.py").write_text("TAKE = None")
    evolve("run", "job.yaml", "--out", "r", status=1)
    (project / "rules.py").write_text("TAKE = 3")
    evolve("resume", "r")


@pytest.mark.parametrize("generations", [[], ["--set", "generations=1"]])
def test_a_run_with_results_and_no_checkpoint_keeps_them(evolve, project, generations):
    evolve("run", "job.yaml", "--out", "r")
    for checkpoint in project.glob("r/*.npz"):
        checkpoint.unlink()
    before = contents(project / "r")
    assert "`start:`" in evolve("resume", "r", *generations, status=2).err
    assert contents(project / "r") == before


@pytest.mark.parametrize(
    ("script", "text", "imported"),
    [
        ("game.py", "if __name__ == '__main__':\n    from lib import rules", "lib/rules.py"),
        ("game", "#!/usr/bin/env python3\nimport rules", "rules.py"),
        ("game.js", "const rules = require('./lib/rules');", "lib/rules.js"),
        ("game.pl", "use lib 'lib'; use Pig::Rules;", "lib/Pig/Rules.pm"),
        ("game.lua", "local rules = require 'lib.rules'", "lib/rules.lua"),
        ("game", '#!/bin/sh\n. "$(dirname "$0")/rules.sh"', "rules.sh"),
    ],
)
def test_a_script_is_also_what_it_imports(tmp_path, script, text, imported):
    (tmp_path / imported).parent.mkdir(parents=True, exist_ok=True)
    for name in (imported, "other" + (tmp_path / imported).suffix):
        (tmp_path / name).write_text("")
    (tmp_path / script).write_text(text)
    assert with_imports([tmp_path / script]) == [tmp_path / script, tmp_path / imported]


@pytest.mark.parametrize(
    ("command", "text", "found"),
    [
        ("node game.js", "read(`${__dirname}/map.json`)\n// See 'notes.txt'.", ["map.json"]),
        ("perl game.pl", "open(F, '<', 'map.json');\nopen(G, '>>', 'notes.txt');", ["map.json"]),
        ("sh game.sh", "exec python3 sim/main.py 2> notes.txt", ["map.json", "sim/main.py"]),
        ("./game", "\0main.c\0map.json\0", ["map.json"]),
        ("python -m sim.main", "", ["map.json", "sim/main.py"]),
        ("java -cp sim Game", "", ["sim/Game.class"]),
    ],
)
def test_a_program_is_also_the_files_that_it_names(tmp_path, command, text, found):
    (tmp_path / "sim").mkdir()
    for name in ("map.json", "notes.txt", "main.c", "sim/Game.class"):
        (tmp_path / name).touch()
    (tmp_path / "sim/main.py").write_text("open('map.json')")
    code = [tmp_path / word for word in command.split() if "game" in word]
    for script in code:
        script.write_text(text)
        script.chmod(0o700)
    words = option_words({"command": command.split(), "Debug Log File": "notes.txt"})
    assert sorted(named_data(code, words, tmp_path).files) == [tmp_path / name for name in found]


def test_a_file_that_an_option_names_is_part_of_the_game(evolve, project):
    (project / "nim.py").write_text(NIM.replace('"depth": 1', '"map": "", "depth": 1'))
    (project / "islands.txt").write_text("1")
    evolve("run", "job.yaml", "--set", "options.map=islands.txt", "--out", "r")
    (project / "islands.txt").write_text("2")
    assert "a change to islands.txt" in evolve("resume", "r", "--set", "generations=3", status=2).err


def test_a_file_that_the_game_writes_is_no_part_of_it(evolve, project):
    tally = (
        "TALLY = 'tally.csv'\ndef __getattr__(name):\n    with open(TALLY, 'a') as file: file.write('x')\n    return 3"
    )
    (project / "rules.py").write_text(tally)
    (project / "tally.csv").touch()
    evolve("run", "job.yaml", "--out", "r")
    evolve("match", "r", "random", "--pairs", 1)
    evolve("resume", "r", "--set", "generations=3")


def test_a_match_is_played_again_when_a_variable_that_the_game_reads_has_changed(evolve, project, monkeypatch):
    (project / "rules.py").write_text(f"import os\n{LAZY}os.environ.get('TAKE', 3))")
    command = ("match", "zero", "random", "--job", "job.yaml", "--pairs", 1, "--out", "m", "--json")
    assert [json.loads(evolve(*command).out)["new_games"] for _ in range(2)] == [2, 0]
    monkeypatch.setenv("TAKE", "4")
    assert json.loads(evolve(*command).out)["new_games"] == 2


def test_a_programs_log_is_no_part_of_it(tmp_path):
    for name in ("book.txt", "engine.log"):
        (tmp_path / name).touch()
    assert named_files(["--book=book.txt", "--log", "engine.log"], tmp_path) == [tmp_path / "book.txt"]


def test_a_game_that_is_named_as_a_module_is_all_that_it_imports_too(evolve, project, monkeypatch):
    monkeypatch.syspath_prepend(project)
    evolve("run", "job.yaml", "--set", "game=nim:Nim", "--out", "r")
    (project / "rules.py").write_text("TAKE = 4")
    assert "a change to rules.py" in evolve("resume", "r", "--set", "generations=3", status=2).err


FAST = """\
import numba, rules
from engine.game import Game, Gene

@numba.njit(cache=True)
def score():
    return rules.TAKE

class Fast(Game):
    genes, seats = [Gene("a", 0, 1)], 1

    def play_one(self, players, rng):
        return [score()]
"""


def test_numbas_cache_serves_a_moved_game_and_its_author_but_not_other_rules(evolve, tmp_path):
    def reward(folder):
        result = evolve("tournament", "zero", "./w.json", "--job", f"{folder}/job.yaml", "--pairs", 1, "--json").out
        return json.loads(result)["standings"][0]["points"]

    (first := tmp_path / "first").mkdir()
    (first / "fast.py").write_text(FAST)
    (first / "rules.py").write_text("TAKE = 3")
    (first / "job.yaml").write_text("game: fast.py:Fast")
    (tmp_path / "w.json").write_text('{"format": 1, "game": "fast", "weights": {"a": 1}}')
    assert reward("first") == 3
    moved = first.rename(tmp_path / "moved")
    assert reward("moved") == 3
    own = "import fast; fast.score(); print(sum(fast.score.stats.cache_hits.values()))"
    assert subprocess.run([sys.executable, "-c", own], cwd=moved, capture_output=True, text=True).stdout == "1\n"
    (moved / "rules.py").write_text("TAKE = 4")
    assert reward("moved") == 4
