"""Engines that crash or run out of time in a match."""

import json
import shlex
import sys
from pathlib import Path

import chess
import pytest

ENGINE = f"uci:{shlex.quote(sys.executable)} -S fake_engine.py uci"


@pytest.fixture
def arguments(job, monkeypatch):
    monkeypatch.chdir(job("uci").parent)
    Path("book.epd").write_text("\n".join(f"{chess.STARTING_FEN[:-1]}{move}" for move in range(2, 5)))
    return ["--set", "options={depth: 1, book: book.epd}", "--pairs", 3, "--out", "m"]


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_an_opponent_that_keeps_crashing_in_one_game_costs_that_pair(evolve, arguments, command):
    printed = evolve(command, ENGINE, f"{ENGINE} crash-at-3", *arguments)
    result = json.loads(Path("m/result.json").read_text())
    assert (result["games"], len(list(Path("m/games").iterdir()))) == (4, 4)
    assert ["ended with status 3" in pair["reason"] for pair in result["unscored_pairs"]] == [True]
    assert "Its pair is not scored" in printed.err
    assert f"Not scored: the pair with seed {result['unscored_pairs'][0]['seed']}" in printed.out


def test_an_opponent_that_always_crashes_stops_the_match(evolve, arguments):
    assert "5 of 5 games have failed" in evolve("match", ENGINE, f"{ENGINE} crash", *arguments, status=1).err
    assert "failed 3 times" in evolve("match", ENGINE, f"{ENGINE} crash", *arguments, "--pairs", 1, status=1).err


def test_a_record_is_written_as_its_game_ends(evolve, arguments, monkeypatch):
    written = []
    monkeypatch.setattr(
        "evolve.report.progress.Progress.games_finished",
        lambda *_: written.append(len(list(Path("m").glob("games/*")))),
    )
    evolve("match", ENGINE, f"{ENGINE} -", *arguments)
    assert written == [1, 2, 3, 4, 5, 6]


def test_losses_on_time_are_scored_counted_and_warned_of(evolve, arguments):
    slow = f"{ENGINE} hang,clock=600"
    printed = evolve("match", ENGINE, slow, *arguments, "--pairs", 1)
    assert "2 games: 2 won" in printed.out
    assert f"{slow} ran out of time in 2 games" in printed.out
    assert "in 2 of 2 games. So many distort the result" in printed.err
    assert all('[Termination "time forfeit"]' in record.read_text() for record in Path("m/games").iterdir())
