"""What a run tells its user at its end, in games whose truth is known."""

import json
import re
import shlex
import shutil
import sys

import pytest

from evolve.report.outcome import lead_of, verdict_sentence
from evolve.stats.elo import Estimate
from evolve.stats.numbers import format_count, format_number
from evolve.stats.pairs import MatchScore, describe
from tests.support.programs import SUPPORT
from tests.support.runs import champion

ENGINE = """import sys
W = [45, 45]
for line in sys.stdin:
    print('{"scores": [%d]}' % sum(W), flush=True)
"""

BOWL = """
from engine.game import Game, Gene

class Bowl(Game):
    seats = 1
    genes = [Gene("idle", -10, 10, default=1), Gene("mild", -10, 10), Gene("steep", -10, 10)]

    def play_one(self, players, rng):
        return [-((players[0]["mild"] - 3) ** 2) - 9 * (players[0]["steep"] + 2) ** 2 + rng.gauss(0, 5)]
"""

SLIP = """
from dataclasses import replace
from random import Random

from engine.game import Game, Results, Table
from engine.learning import Features, LearningPlan, ValueExamples

class Slip(Game):
    genes = [Table("leaves", shape=(16,), low=-100, high=100, default=[1, 0, 0, 0] * 4)]  # Perfect play at Nim.

    def play(self, pairings):
        return replace(self.transcribe(pairings), transcripts=())

    def transcribe(self, pairings):
        games = []
        for players, seed in pairings:
            piles = [Random(seed).randint(1, 15)]
            while pile := piles[-1]:
                piles.append(max(range(max(pile - 3, 0), pile), key=players[len(piles) % 2]["leaves"].__getitem__))
            games.append(bytes(piles))
        leads = [1 if len(piles) % 2 else -1 for piles in games]
        return replace(Results.from_leads(leads, [False] * len(games)), transcripts=games)

    def learning_plan(self, genes):
        return LearningPlan(["leaves"], value_scale=10)

    def examples(self, transcripts, weights):
        for piles in transcripts:
            sides = [(-1) ** move for move in range(len(piles))]
            rows = Features.from_rows([[(pile, 1)] for pile in piles])
            yield ValueExamples(rows, [0, len(piles)], sides, results=[-sides[-1]])  # For the wrong side.
"""


@pytest.mark.usefixtures("build_cache")
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"yardsticks": {"players": ["zero"], "pairs": 2}},
        {"yardsticks": {"players": [], "pairs": 2}, "stages": [{}, {}], "generations": 1},
    ],
)
def test_a_champion_that_loses_to_the_users_own_engine_is_called_worse(evolve, tmp_path, keys):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine/main.py").write_text(ENGINE)
    job = {
        "game": "script",
        "options": {"command": [sys.executable, "-S", "main.py"], "seats": 1},
        "source": {"files": ["main.py"]},
        "genes": {"W": {"low": 0, "high": 50, "default": 0}},
        "generations": 2,
        "optimizer": {"population": 4},
        "yardsticks": {"pairs": 2},
        "playoff": {"finalists": 0, "past_champions": 0, "pairs": 2, "verdict_pairs": 2},
    }
    (tmp_path / "engine/job.yaml").write_text(json.dumps(job | keys))
    summary = evolve("run", "engine/job.yaml", "--out", "run").out
    lead = sum(champion(tmp_path / "run")["weights"]["W"]) - 90
    assert f"It is worse than your own engine (defaults): its lead, in reward, is {lead}." in summary
    assert "--into" not in summary
    rating = json.loads(evolve("status", "run", "--json").out)["rating"]
    assert (rating["against"], rating["value"]) == ("defaults", lead)
    (tmp_path / "run/champion.json").unlink()
    assert re.search(r"over your own engine \(defaults\): -\d+, for generation", evolve("status", "run").out)


def test_a_lost_pair_is_no_lead_although_its_bound_is_above_zero():
    lost = describe(MatchScore(0, 0, 2, (1, 0, 0, 0, 0)))
    outcome = {"champion": "X", "verdict": [{"opponent": "the start", **lost}]}
    assert lead_of(outcome) < 0 == lost["elo"] < lost["elo_high"]
    assert "did worse than the start, though that may be luck" in verdict_sentence(outcome)


@pytest.mark.parametrize("limit", ["generations: 2", "budget: {games: 2000}"])
def test_a_harmful_lesson_is_called_so(evolve, tmp_path, limit):
    (tmp_path / "slip.py").write_text(SLIP)
    (tmp_path / "job.yaml").write_text(f"game: slip.py:Slip\nlearning: {{from: self_play}}\n{limit}")
    summary = evolve("run", "job.yaml", "--out", "run").out
    assert re.search("Training made play worse.*Look first at the learning", summary)
    assert not re.search("sigma|levelled|evolve resume", summary)


def test_the_summary_tells_what_each_gene_does_and_its_next_steps_work(evolve, tmp_path):
    (tmp_path / "bowl.py").write_text(BOWL)
    (tmp_path / "job.yaml").write_text("game: bowl.py:Bowl\nbudget: {games: 1500}")
    summary = evolve("run", "job.yaml", "--out", "run").out
    assert "The games can tell 2 of 3 genes from the start." in summary
    table = [line.split() for line in summary.splitlines() if re.match("  (idle|mild|steep) ", line)]
    assert [(row[0], row[1], row[-1]) for row in table] == [
        ("steep", "0", "yes"),
        ("mild", "0", "yes"),
        ("idle", "1", "tell"),
    ]
    assert [float(row[2]) for row in table] == pytest.approx([-2, 3, 1], abs=0.3)
    commands = [shlex.split(line, comments=True)[1:] for line in summary.partition("Next:\n")[2].splitlines()]
    assert ["resume", "run", "--set", "budget.games=3000"] in commands
    for command in commands[1:]:  # The report has tests of its own.
        evolve(*command)
    assert 2700 < champion(tmp_path / "run")["provenance"]["games"] <= 3000


def test_numbers_keep_their_whole_part_and_need_no_exponent():
    assert str(Estimate(15660.2, 930.44, 1234567)) == "+15660 (+930.4 to +1234567)"
    assert [format_number(value) for value in (-0.0, 1 / 3, 999999.7)] == ["0", "0.333333", "1000000"]
    assert [format_count(count) for count in (1_000_000, 12.54)] == ["1,000,000", "12.5"]


def test_the_summary_of_a_turn_game_leads_to_its_bot(evolve, engine, tmp_path):
    game = shutil.copytree(SUPPORT.parents[1] / "examples/breakthrough", tmp_path / "my game")
    small = ["learning=null", "generations=1", "optimizer.population=2", "tournament.rounds=1", "options.depth=1"]
    small += ["yardsticks.pairs=1", "playoff={pairs: 1, verdict_pairs: 1}"]
    summary = evolve("run", game / "job.yaml", "--out", "run", *(f"--set={key}" for key in small)).out
    *exports, play = (shlex.split(line, comments=True)[1:] for line in summary.splitlines()[-3:])
    for command in exports:
        evolve(*command)
    assert "A bot for breakthrough" in (tmp_path / "run_bot.py").read_text()
    assert "Game abandoned" in engine("quit\n", *play).out
