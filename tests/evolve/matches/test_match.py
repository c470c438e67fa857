import json
import re

import pytest

from evolve.stats.elo import SPRT_BOUND, log_likelihood_ratio
from tests.support.records import replay
from tests.support.runs import journalled, start, wait_until


def test_a_match_keeps_sgf_that_replays_to_its_result(evolve, tmp_path):
    name = "a]b\\ é.json"
    (tmp_path / name).write_text('{"format": 1, "game": "go", "weights": {"capture_1": 50}}')
    arguments = ["match", name, "zero", "--set", "options.size=7", "--pairs", 8, "--out", "match", "--jobs", 1]
    result = json.loads(evolve(*arguments, "--json").out)
    winners = []
    for path in (tmp_path / "match/games").glob("*.sgf"):
        game, naive = replay(path, ko_rule=True)
        lead = naive.black_lead() - game.get_komi()
        assert game.get_root().get("RE") == f"{'B' if lead > 0 else 'W'}+{abs(lead):g}"
        winners.append(game.get_player_name(game.get_winner()))
    assert (len(winners), winners.count(name), winners.count("zero")) == (16, result["wins"], result["losses"])
    assert sum(result["pentanomial"]) == 8
    assert f"{result['wins']} won" in evolve(*arguments).out


@pytest.mark.parametrize(
    ("rules", "komi", "changed", "expected"),
    [
        ("standard", 7.5, "rules=contest", 0),
        ("contest", 0, "rules=standard", 7.5),
        ("standard", 5.5, "size=5", 5.5),
        ("standard", "none", "komi=1", 1),
    ],
)
def test_a_default_of_a_files_training_follows_a_changed_option(evolve, tmp_path, rules, komi, changed, expected):
    provenance = {"job": {"options": {"size": 7, "rules": rules, "komi": komi}}}
    (tmp_path / "mine.json").write_text(
        json.dumps({"format": 2, "game": "go", "weights": {}, "provenance": provenance})
    )
    arguments = ["--set", f"options.{changed}", "--pairs", 1, "--json", "--jobs", 1]
    assert json.loads(evolve("match", "mine.json", "zero", *arguments).out)["options"]["komi"] == expected


def test_a_player_against_itself_splits_every_pair(evolve):
    result = json.loads(evolve("match", "champion", "champion", "--set", "options.size=7", "--json", "--jobs", 1).out)
    assert (result["pentanomial"], result["elo"]) == ([0, 0, 100, 0, 0], 0)


@pytest.mark.parametrize(("players", "verdict"), [(["run", "blind"], "H1"), (["blind", "run"], "H0")])
def test_the_sequential_test_stops_at_the_first_pair_that_decides(evolve, toy_job, players, verdict):
    evolve("run", toy_job(), "--out", "run", "--jobs", 1)
    one, two = (json.loads(evolve("match", *players, "--sprt", "0,30", "--json", "--jobs", n).out) for n in (1, 2))
    assert one["sprt"]["verdict"] == verdict
    assert {**one, "new_games": 0} == {**two, "new_games": 0}
    assert abs(log_likelihood_ratio([max(count - 1, 0) for count in one["pentanomial"]], 0, 30)) < SPRT_BOUND
    assert "undecided" in evolve("match", *players, "--sprt", "0,30", "--pairs", 2, "--jobs", 1).out


def test_a_sequential_test_on_exact_odds_gives_plain_words_and_whole_pairs_that_add_up(evolve):
    printed = evolve("match", "champion", "random", "--job", "tictactoe", "--sprt", "500,1000").out
    games, pairs = re.search(r"(\d+) games: .*\n.* and 2: ([\d, ]+)\n", printed).groups()
    assert 2 * sum(map(int, pairs.split(","))) == int(games)
    assert "the lead is nearer to 500 Elo than to 1000" in printed


def test_a_stopped_match_continues(evolve, toy_job, tmp_path):
    job = toy_job("options: {seconds: 0.001, log: true}")
    arguments = ["match", "zero", "blind", "--job", job, "--pairs", 150, "--json"]
    (tmp_path / "hold").write_text("250")
    process = start(*arguments, "--out", "match", "--jobs", 2)
    wait_until(lambda: journalled(tmp_path / "match/results.journal") > 50)
    process.kill()
    process.communicate()
    (tmp_path / "hold").unlink()
    kept = journalled(tmp_path / "match/results.journal")
    continued, whole = (json.loads(evolve(*arguments, *more).out) for more in (["--out", "match"], []))
    assert (continued.pop("new_games"), whole.pop("new_games")) == (300 - kept, 300)
    assert continued == whole


def test_a_match_of_one_repeated_pair_says_so(evolve):
    options = "options={size: 5, opening_moves: 0}"
    assert "count as only one" in evolve("match", "champion", "zero", "--set", options, "--pairs", 9, "--jobs", 1).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["match", "zero", "champoin"], "Did you mean 'champion'?"),
        (["match", "zero", "random", "--sprt", "5,0"], "the lower first"),
        (["match", "zero", "random", "--sprt", "nan,5"], "--sprt"),
        (["match", "zero", "contest:no-such-program"], "no program that can run"),
        (["match", "zero", "contest:sh 'oops"], "Check the quotes"),
        (["match", "zero", "contets:sh"], "Did you mean 'contest'?"),
        (["match", "zero", "random", "--out", ".."], "not an empty folder"),
        (["tournament", "zero"], "at least two"),
        (["tournament", "zero", "zero"], "entered twice"),
        (["tournament", "zero", "random", "--rules", "contets"], "Did you mean 'contest'?"),
    ],
)
def test_bad_arguments(evolve, arguments, message):
    assert message in evolve(*arguments, status=2).err


def test_a_folder_does_not_hide_a_built_in_player(evolve, tmp_path):
    (tmp_path / "zero").mkdir()
    assert "2 games" in evolve("match", "zero", "random", "--set", "options.size=5", "--pairs", 1, "--jobs", 1).out
