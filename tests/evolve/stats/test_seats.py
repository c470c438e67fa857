"""Games of three and four seats."""

import itertools
import json
import sys
from collections import Counter
from statistics import NormalDist

import numpy as np
import pytest

from engine.conformance import check_game
from engine.game import Game, Gene, Player, Results, Setup
from evolve.games.seats import play_rotated
from evolve.stats.elo import Elo, elo_of_score
from evolve.stats.pairs import MatchScore, paired
from evolve.stats.ratings import on_shared_seeds
from tests.support.runs import champion

RACE = """
from engine.game import Game, Gene

class Race(Game):
    genes = [Gene("pace", -3, 3)]
    options = {"seats": 3}

    def __init__(self, setup):
        super().__init__(setup)
        self.seats = self.options["seats"]

    def play_one(self, players, rng):
        with open("log", "a") as log:
            print(*(player["pace"] for player in players), file=log)
        return [rng.gauss(seat == 0, 1) - abs(player["pace"] - 2) for seat, player in enumerate(players)]
"""


def test_a_game_counts_as_a_result_between_each_two_of_its_players():
    results = Results.from_scores([[5, 1, 5, 9]])
    assert (3 * results.odds[0]).tolist() == [[1, 1, 1], [0, 0, 3], [1, 1, 1], [3, 0, 0]]
    assert (3 * results.margins[0]).tolist() == [0, -16, 0, 16]
    methods = {"seats": 4, "genes": [Gene("a", 0, 1)], "play_one": lambda _, players, rng: [p["a"] for p in players]}
    assert check_game(type("Four", (Game,), methods)(Setup())) == []


@pytest.mark.parametrize(("seats", "lead", "pairs"), [(3, 0.0, 30), (3, 0.5, 60), (4, 0.0, 60), (4, 0.8, 30)])
def test_intervals_cover_the_truth_with_a_favoured_seat(seats, lead, pairs):
    """A seed gives luck to each seat, and also suits one player, so that its games are far from independent."""
    rng, matches, favour = np.random.default_rng(seats), 1000, np.eye(seats)[0] * 1.5
    strong, weak = Player(name="strong"), Player(name="weak")
    is_strong = []

    def layout(pairings):
        is_strong.extend([player is strong for player in players] for players, _ in pairings)
        return Results.from_scores(np.zeros((len(pairings), seats)))

    play_rotated(layout, paired(strong, weak, [0]), seats)
    seeds = matches * pairs
    scores = favour + rng.normal(size=(seeds, 1, seats)) + rng.normal(0, 0.5, (seeds, 2 * seats, seats))
    scores += np.array(is_strong) * rng.normal(lead, 0.5, (seeds, 1, 1))
    distinct, games = np.unique(
        scores.reshape(-1, seats).argsort().argsort() @ 4 ** np.arange(seats), return_inverse=True
    )
    table = Results.from_scores(distinct[:, np.newaxis] // 4 ** np.arange(seats) % 4)  # Each order of finishing.
    played = Results(table.odds[games], table.scores[games], table.margins[games], table.capped[games])
    odds = play_rotated(lambda _: played, paired(strong, weak, range(seeds)), seats).odds
    gap = NormalDist(0, (2 * 1 + 2 * 0.5**2 + 0.5**2) ** 0.5)
    truth = elo_of_score(np.mean([gap.cdf(lead + ours - theirs) for ours, theirs in itertools.permutations(favour, 2)]))
    elos = [MatchScore.of(match, seats).elo for match in np.split(odds, matches)]
    assert 0.93 <= np.mean([elo.low <= truth <= elo.high for elo in elos]) <= 0.97


@pytest.fixture
def race(tmp_path):
    (tmp_path / "race.py").write_text(RACE)
    (tmp_path / "job.yaml").write_text("game: race.py:Race\n")
    for name, pace in (("fast", 2), ("slow", 1)):
        (tmp_path / f"{name}.json").write_text(json.dumps({"format": 1, "game": "race", "weights": {"pace": pace}}))
    return lambda: [line.split() for line in (tmp_path / "log").read_text().splitlines()]


@pytest.mark.parametrize("seats", [3, 4])
def test_a_match_gives_each_player_every_seat_equally(evolve, race, seats):
    arguments = ["match", "fast.json", "slow.json", "--job", "job.yaml", "--set", f"options.seats={seats}"]
    result = json.loads(evolve(*arguments, "--pairs", 20, "--json").out)
    assert result["games"] == result["new_games"] == len(race()) == 40 * seats
    assert set(Counter(seated for game in race() for seated in enumerate(game)).values()) == {20 * seats}
    assert result["elo_low"] > 0
    assert "H1 accepted" in evolve(*arguments, "--sprt", "0,50").out


def test_a_tournament_ranks_players_at_three_seats(evolve, race):
    result = json.loads(evolve("tournament", "slow.json", "zero", "fast.json", "--job", "job.yaml", "--json").out)
    assert [entry["player"] for entry in result["standings"]] == ["fast.json", "slow.json", "zero"]
    assert result["games"] == len(race()) == sum(entry["points"] for entry in result["standings"])


def test_a_tournament_s_interval_counts_a_seed_once_however_many_rivals_played_it():
    elo, scores = Elo(10, 0, 20), np.array([0.0, 1.0, 0.5, np.nan])
    assert on_shared_seeds(elo, np.array([scores] * 4 + [[np.nan] * 4])) == Elo(10, -10, 30)
    assert on_shared_seeds(elo, np.array([[0, 1, 0, 1], [0, 0, 1, 1]])) == elo


@pytest.mark.parametrize("seats", [3, 4])
def test_a_run_finds_the_best_pace_and_counts_every_game(evolve, race, tmp_path, seats):
    evolve("run", "job.yaml", "--out", "run", "--set", f"options.seats={seats}", "--set", "budget.games=3000")
    made = champion(tmp_path / "run")
    assert made["weights"]["pace"] == pytest.approx(2, abs=0.5)
    assert 2500 < made["provenance"]["games"] == len(race()) <= 3000
    seated = ["--set", "seat=1", "--set", "tournament.opponents=[zero]"]
    assert "needs a game of two seats" in evolve("run", "job.yaml", *seated, status=2).err


def test_a_script_may_have_three_seats(evolve, race, tmp_path):
    answer = "print(json.dumps({'scores': [p['pace'] for p in json.loads(line)['players']]}), flush=True)"
    options = {"command": [sys.executable, "-c", f"import json, sys\nfor line in sys.stdin: {answer}"], "seats": 3}
    job = {"game": "script", "options": options, "genes": {"pace": {"low": 0, "high": 3, "default": 1}}}
    (tmp_path / "job.yaml").write_text(json.dumps(job))
    (tmp_path / "fast.json").write_text('{"format": 1, "game": "script", "weights": {"pace": 2}}')
    assert "6 games: 6 won" in evolve("match", "fast.json", "zero", "--job", "job.yaml", "--pairs", 1).out
