import json
import re
import shlex
import sys

import chess.pgn
import pytest

from engine.game import UNTUNED, Pairing, Player, Setup
from engine.genes import Weights
from evolve.chess.game import UciGame
from evolve.games.loading import forget_games
from evolve.jobs.job import load_job
from tests.support.programs import heard, program
from tests.support.runs import champion


def test_a_uci_engine_gets_its_options_and_its_games_are_pgn(evolve, job, tmp_path):
    genes = {"Skill Level": {"low": 0, "high": 20, "default": 10}, "Bold": {"kind": "flag", "default": True}}
    path = job("uci", options={"settings": {"style": "B"}}, genes=genes)
    evolve("run", path, "--out", 'a "run"', "--jobs", 1)
    assert {"Skill Level value 10", "Bold value true", "Style value B"} < {line[15:] for _, line in heard(tmp_path)}
    evolve("export", 'a "run"', "--output", "options.txt")
    assert (
        tmp_path / "options.txt"
    ).read_text() == "setoption name Skill Level value 10\nsetoption name Bold value true\n"
    (path.parent / "fake.log").unlink()
    result = json.loads(evolve("match", 'a "run"', "defaults", "--pairs", 1, "--out", "m", "--json", "--jobs", 1).out)
    assert (result["wins"], result["losses"]) == (1, 1)
    assert "setoption name Skill Level value 3" in [line for _, line in heard(tmp_path)]
    games = [chess.pgn.read_game(record.open()) for record in (tmp_path / "m/games").glob("*.pgn")]
    assert [(game.headers["Result"], game.end().board().is_checkmate()) for game in games] == [("0-1", True)] * 2


def test_every_option_that_the_engine_would_not_take_is_named(evolve, job):
    genes = {"Skil Level": {"low": 0, "high": 5}, "Skill Level": {"low": 0, "high": 25}, "Bold": {"low": 0, "high": 1}}
    path = job("uci", options={"settings": {"Hash": 4}}, genes=genes)
    for command in ("check", "run"):
        error = evolve(command, path, status=2).err
        assert "genes.Skil Level: the engine has no such option. Did you mean 'Skill Level'?" in error
        assert "genes.Skill Level: 25 is out of the engine's range. Keep to 0 to 20." in error
        assert "{kind: flag}" in error
        assert "job.yaml, line 14: options.settings.Hash" in error


def sent(tmp_path):
    return [line for _, line in heard(tmp_path)]


def test_settings_are_sent_as_uci_spells_them(evolve, job, tmp_path):
    settings = {"Net File": None, "clear  hash": None, "Style": "b", "Bold": "True"}
    genes = {"Cpuct": {"low": 0, "high": 1, "default": 1e-05, "kind": "real"}}
    path = job("uci", options={"settings": settings}, genes=genes)
    (tmp_path / "w.json").write_text('{"format": 1, "game": "uci", "weights": {}}')
    evolve("match", "w.json", "defaults", "--job", path, "--pairs", 1)
    wanted = {"Net File value <empty>", "Clear Hash", "Style value B", "Bold value true", "Cpuct value 0.00001"}
    assert wanted < {line.removeprefix("setoption name ") for line in sent(tmp_path)}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"options": {"settings": {"Skill Level": None}}}, "has no value. Give one, or remove it"),
        ({"options": {"settings": {"Skill Level": "1e1"}}}, "Write it in plain digits"),
        ({"options": {"settings": {"Style": "A", "style": "B"}}}, "the same option as 'Style'"),
        ({"options": {"clock": "8+0,08"}}, "not a time control"),
        ({"genes": {"Cpuct": {"low": 0.5, "high": 3}}}, "`kind: real`"),
        ({"genes": {"Skill Level": {"low": 0, "high": 3, "shape": [2]}}}, "one number, not a table"),
        ({"genes": {"Style": {"choices": ["A", "C"]}}}, "the engine offers no 'C'"),
        ({"genes": {"Style": {"choices": ["A", "B"], "default": "C"}}}, "'C' is not a choice"),
        ({"genes": {"Style": {"low": 0, "high": 1}}}, "{choices: [A, B]}"),
        ({"yardsticks": {"players": ["defaults,Stile=B"]}}, "Did you mean 'Style'?"),
    ],
)
def test_what_the_engine_would_misread_is_refused(evolve, job, keys, message):
    assert message in evolve("run", job("uci", **keys), status=2).err


def test_a_gene_without_a_default_starts_at_the_engines_own_value(evolve, job, tmp_path):
    genes = {"Skill Level": {"low": 0, "high": 20}, "Cpuct": {"low": 0, "high": 4, "default": 2}}
    assert "Give the gene `kind: real`" in evolve("run", job("uci", genes=genes), "--out", "run").err
    assert "Give the gene" not in evolve("resume", "run", "--set", "generations=3").err
    assert dict(load_job(tmp_path / "run/job.yaml").start) == {"Skill Level": 3, "Cpuct": 2}


def test_a_combo_is_a_choice_among_its_words(evolve, job, tmp_path):
    evolve("run", job("uci", genes={"Style": {"choices": ["b", "A"]}}), "--out", "run")
    assert {"setoption name Style value A", "setoption name Style value B"} < set(sent(tmp_path))
    evolve("resume", "run", "--set", "generations=3")
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text() == "setoption name Style value A\n"  # No choice plays better.


def test_an_engine_that_keeps_scores_from_other_options_is_started_afresh(job):
    path = job("uci", "stale")
    stage = load_job(path).stages[0]
    players = [Player(Weights.of(stage.genes, {"Skill Level": level})) for level in range(5)]
    games = [stage.game._play_one(Pairing((player, player), 0)) for player in players]
    forget_games()
    assert [game.scores[0] for game in games] == list(range(5))


@pytest.mark.parametrize(("default", "opponents"), [(3, []), (4, ["defaults"])])
def test_a_start_that_is_the_engines_defaults_is_played_once(evolve, job, tmp_path, default, opponents):
    path = job("uci", genes={"Skill Level": {"low": 0, "high": 20, "default": default}})
    assert "Give the gene" not in evolve("run", path, "--out", "run").err
    verdict = champion(tmp_path / "run")["provenance"]["stages"][0]["verdict"]
    assert [entry["opponent"] for entry in verdict] == ["the start", "generation 0's best", *opponents]


def test_the_engines_defaults_are_the_measure_even_if_no_yardstick_is_asked_for(evolve, job):
    genes = {"Skill Level": {"low": 0, "high": 20, "default": 9}}
    summary = evolve("run", job("uci", genes=genes, yardsticks={"players": [], "pairs": 1}), "--out", "run").out
    assert "your own engine (defaults)" in summary.splitlines()[0]


def test_two_engines_meet_with_no_job_and_each_has_its_own_options(evolve, job, tmp_path, monkeypatch):
    monkeypatch.chdir(job("uci").parent)
    engine = f"uci:{shlex.quote(sys.executable)} -S fake_engine.py uci - 'a,b=c'"
    players = [f"{engine},Skill Level=7,option.Net File=nets/1.10,clock=40/60", f"{engine},Cpuct=1.10"]
    sets = ["--set", "options={opening_moves: 0, nodes: 5, settings: {Bold: true}}"]
    result = json.loads(evolve("match", *players, *sets, "--pairs", 1, "--json").out)
    assert (result["game"], result["wins"], result["losses"]) == ("uci", 1, 1)
    by_process = {}
    for process, line in heard(tmp_path):
        by_process.setdefault(process, set()).add(re.sub(r"setoption name |(?<=time) \d+| movestogo \d+", "", line))
    assert list(dict.fromkeys(map(frozenset, by_process.values()))) == [
        {"Bold value true", "Skill Level value 7", "Net File value nets/1.10", "go wtime btime"},
        {"Bold value true", "Cpuct value 1.10", "go nodes 5"},
    ]
    assert "--set options.depth=" in evolve("match", engine, engine, status=2).err
    assert "99 is out of the engine's range" in evolve("match", engine, f"{engine},Skill Level=99", *sets, status=2).err
    assert "Add --job" in evolve("match", engine, "defaults", *sets, status=2).err


def test_an_engine_beside_the_job_is_a_yardstick_from_any_folder(evolve, job, tmp_path):
    path = job("uci", yardsticks={"players": ["uci:./old,depth=9"], "pairs": 1})
    (path.parent / "old").write_text(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -S fake_engine.py uci\n")
    (path.parent / "old").chmod(0o755)
    assert "uci:./old,depth=9" in evolve("run", path, "--out", "run").out
    assert "go depth 9" in sent(tmp_path)


@pytest.mark.parametrize(
    ("book", "settings"),
    [("1r2k2r/8/8/8/8/8/8/R4KR1 w GAhb - 0 1", {}), ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", {"UCI_Chess960": True})],
)
def test_chess960_is_played_with_castling_in_its_own_notation(tmp_path, book, settings):
    (tmp_path / "a.pgn").write_text(f'[FEN "{book}"]\n1. O-O O-O-O *')
    options = {"command": [program("stockfish", "stockfish")], "depth": 2, "book": "a.pgn", "max_moves": 6}
    game = UciGame(Setup(options | {"settings": {"Hash": 1, **settings}}, tmp_path))
    (record,) = game.record([Pairing((UNTUNED, UNTUNED), 1)]).records
    assert '[Variant "Chess960"]' in record.text
    assert "1. O-O O-O-O 2. " in record.text


def test_with_multipv_a_game_is_adjudicated_on_the_best_line(tmp_path):
    (tmp_path / "a.epd").write_text("6k1/5pp1/7p/3q4/8/7P/3Q1PP1/6K1 w - -")
    options = {"command": [program("stockfish", "stockfish")], "depth": 3, "book": "a.epd", "resign_score": 200}
    game = UciGame(Setup(options | {"settings": {"Hash": 1, "MultiPV": 2}, "resign_moves": 1}, tmp_path))
    assert re.search(r"\n1\. Qxd5 \S+ 1-0\n", game.record([Pairing((UNTUNED, UNTUNED), 1)]).records[0].text)
