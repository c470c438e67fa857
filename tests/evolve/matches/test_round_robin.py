"""`evolve tournament`, and the programs that enter the Go contest."""

import json
import shlex
import sys

import pytest

from tests.support.records import replay
from tests.support.runs import PATIENCE, running_in, wait_until

# Each plays the contest's format. FIRST takes the first point that has an empty point to its right.
FIRST = """
import sys
rows = sys.stdin.read().split()[:-3]
print(next((f"{r} {row.index('00') + 1}" for r, row in enumerate(rows, 1) if "00" in row), "pass"))
"""

RULE_BREAKERS = {
    "print(1, 1)": "on an occupied point",
    "print(0, 3)": "illegal answer '0 3'",
    "print('I resign')": "illegal answer",
    "import sys; print('pass'); sys.exit('out of stones')": "crashed with status 1, saying 'out of stones'",
    "import os, time; os.fork(); time.sleep(600)": "timed out",
    "while True: print('x' * 100000)": "flooded",
    "import os; n = len(os.listdir()); open(f'{n}.{os.getpid()}', 'w'); print(n % 5 + 1, 3)": "not deterministic",
}

CONTEST = ["--rules", "contest", "--set", "options.size=5", "--json"]


def entry(folder, name, source):
    (folder / name).write_text(source)
    return f"contest:{shlex.quote(sys.executable)} -S {shlex.quote(name)}"


def test_a_king_of_the_hill_plays_only_what_is_new(evolve, tmp_path):
    def standings(*players):
        result = json.loads(evolve("tournament", *players, *CONTEST, "--out", "hill", "--jobs", 1).out)
        assert sum(entry["points"] for entry in result["standings"]) == result["games"]
        return result["new_games"], {entry["player"]: entry["points"] for entry in result["standings"]}

    first, passer = entry(tmp_path, "first bot.py", FIRST), entry(tmp_path, "passer.py", "print('pass')")
    assert standings(first, passer) == (2, {first: 2, passer: 0})
    assert standings(passer, "champion", first) == (4, {"champion": 4, first: 2, passer: 0})
    assert standings(passer, "champion", first)[0] == 0
    entry(tmp_path, "passer.py", "print('PASS')")
    assert standings(passer, "champion", first)[0] == 4
    assert "points" in evolve("tournament", passer, "champion", *CONTEST[:-1], "--out", "hill").out


def test_programs_are_told_the_board_and_the_prisoners_and_a_repeat_is_a_draw(evolve, tmp_path):
    script = """
import sys
text = sys.stdin.read()
print(repr(text), file=open("seen.log", "a"))
*rows, black, white, side = text.split()
stones = sum(5 - row.count("0") for row in rows)
ko = "2 3" if side == "1" else "2 2"
print(["1 2", "1 3", "2 1", "2 4", "3 2", "3 3", "5 5", "2 2", ko][stones])
"""
    players = [entry(tmp_path, name, script) for name in ("a.py", "b.py")]
    result = json.loads(evolve("tournament", *players, *CONTEST, "--out", "hill", "--jobs", 1).out)
    assert [(entry["points"], entry["draws"]) for entry in result["standings"]] == [(1, 2), (1, 2)]
    assert repr("01200\n10120\n01200\n00000\n00001\n1 0 2\n") in (tmp_path / "seen.log").read_text()
    game, naive = replay(next((tmp_path / "hill/games").iterdir()), ko_rule=False)
    assert (game.get_root().get("RE"), naive.captures) == ("0", {1: 1, 2: 1})


@pytest.mark.parametrize(("source", "reason"), RULE_BREAKERS.items(), ids=RULE_BREAKERS.values())
def test_a_program_that_breaks_a_rule_forfeits_with_the_reason(evolve, tmp_path, source, reason):
    breaker = entry(tmp_path, "bot.py", source)
    seconds = 0.5 if reason == "timed out" else PATIENCE  # That one never answers, however long it is given.
    result = json.loads(evolve("tournament", breaker, "champion", *CONTEST, "--time-limit", seconds).out)
    assert [(entry["player"], entry["points"], entry["forfeits"]) for entry in result["standings"]] == [
        ("champion", 2, 0),
        (breaker, 0, 2),
    ]
    assert reason in result["forfeits"][0]["reason"]
    wait_until(lambda: not running_in(tmp_path))


def test_the_contest_is_on_the_full_board_and_an_entry_that_cannot_start_forfeits(evolve, tmp_path):
    provenance = {"job": {"options": {"size": 9}}}
    (tmp_path / "nine.json").write_text(
        json.dumps({"format": 1, "game": "go", "weights": {}, "provenance": provenance})
    )
    (tmp_path / "bot").write_bytes(b"#!/bin/sh\r\necho pass\r\n")
    (tmp_path / "bot").chmod(0o755)
    result = json.loads(
        evolve("tournament", "nine.json", "contest:./bot", "--rules", "contest", "--json", "--jobs", 1).out
    )
    assert (result["options"]["size"], result["standings"][0]["points"]) == (19, 2)
    assert "Unix line ends" in result["forfeits"][0]["reason"]


def test_a_suicide_forfeits(evolve, tmp_path):
    builder = entry(tmp_path, "a.py", "print(['1 2', '2 1', 'pass'][open(0).read()[:-6].count('1')])")
    jumper = entry(tmp_path, "b.py", "print('1 1' if open(0).read()[:-6].count('1') == 2 else 'pass')")
    result = json.loads(evolve("tournament", builder, jumper, *CONTEST, "--jobs", 1).out)
    assert result["forfeits"][0] == {
        "player": jumper,
        "opponent": builder,
        "reason": "move 4: made the illegal move 1 1, a suicide",
    }
