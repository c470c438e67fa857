import json

from tests.support.programs import heard


def test_a_uci_engine_gets_its_options_and_its_games_are_pgn(evolve, job, tmp_path):
    path = job("uci", options={"settings": {"style": "B"}})
    import chess.pgn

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
