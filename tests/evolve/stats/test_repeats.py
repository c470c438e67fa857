import json
import math
from random import Random

import numpy as np
import pytest

from engine.chance import TracedRandom
from engine.game import Game, Player, Results, book_place
from evolve.stats.pairs import describe, play_against_each, score_from
from evolve.stats.seeds import Seeds, Stream

FEW_OPENINGS = """
import random
from engine.game import Game, Gene

class Few(Game):
    seats, genes, fixed_players = {seats}, [Gene("size", 0, 9)], ("weak",)

    def play_one(self, players, rng):
        luck = {luck}
        return [0 if player.fixed else 1 + luck for player in players]
"""


class Booked(Game):
    """Each opening has a fixed result from each seat, which a clock may overturn."""

    def __init__(self, leads, noise):
        self.leads, self.noise = leads, noise

    def book_size(self):
        return len(self.leads)

    def play(self, pairings):
        seats = np.array([players[0].name == "second" for players, _ in pairings], dtype=int)
        leads = self.leads[[book_place(seed, len(self.leads)) for _, seed in pairings], seats] + self.noise(len(seats))
        return Results.from_leads(np.where(abs(leads) < 0.4, 0, leads) * (1 - 2 * seats), [False] * len(seats))


@pytest.mark.parametrize(
    ("openings", "pairs", "noise", "most"),
    [(100, 100, 0, 0.97), (25, 25, 0, 0.97), (40, 60, 0, 1), (10, 50, 0, 1), (20, 50, 0.7, 1)],
)
def test_the_interval_covers_the_strength_over_all_openings_that_a_book_is_drawn_from(openings, pairs, noise, most):
    rng, lead, spread = np.random.default_rng(1), 0.2, math.hypot(0.8, 0.6, noise)
    score = np.mean([(1 + math.erf((lead + edge) / spread / math.sqrt(2))) / 2 for edge in (0.4, -0.4)])
    truth, covered = 400 * math.log10(score / (1 - score)), []
    for seed in range(1000):
        leads = lead + rng.normal(0, 0.8, (openings, 1)) * [1, -1] + rng.normal(0, 0.6, (openings, 2))
        game = Booked(leads, lambda games: rng.normal(0, noise, games))
        seeds = Seeds(seed, book_size=openings).take(Stream.MATCH, pairs)
        (match,) = play_against_each(game.play, game, Player(name="first"), [Player(name="second")], seeds)
        covered.append(match.elo.low <= truth <= match.elo.high)
    assert 0.93 <= np.mean(covered) <= most
    assert score_from(json.loads(json.dumps(describe(match)))).elo.low == pytest.approx(match.elo.low)


def test_a_traced_generator_draws_as_random_does_and_tells_equal_draws():
    def draws(rng):
        return rng.randrange(3), rng.choice("ab"), tuple(rng.sample(range(3), 2))

    traced = [TracedRandom(seed) for seed in range(300)]
    found = [draws(rng) for rng in traced]
    assert found == [draws(Random(seed)) for seed in range(300)]
    digests = [rng.digest() for rng in traced]
    assert len(set(found)) == len(set(digests)) == len(set(zip(found, digests, strict=True))) == 36


@pytest.mark.parametrize("draw", ["rng.random()", "rng.getrandbits(9)", "rng.getstate()", "rng.randrange(2**60)"])
def test_other_draws_give_no_digest(draw):
    rng = TracedRandom(1)
    eval(draw)
    assert rng.digest() == 0


def match_of(evolve, tmp_path, luck, *more, seats=2, command="match"):
    (tmp_path / "few.py").write_text(FEW_OPENINGS.format(luck=luck, seats=seats))
    (tmp_path / "few.yaml").write_text("game: few.py:Few")
    printed = evolve(command, "zero", "weak", "--job", "few.yaml", "--json", *more)
    return json.loads(printed.out), printed.err


def test_a_plug_in_with_four_openings_gives_the_interval_of_four_pairs(evolve, tmp_path):
    result, warnings = match_of(evolve, tmp_path, "rng.randrange(4)", "--pairs", 200)
    assert (result["pairs"], result["effective_pairs"]) == (200, 4)
    assert result["elo_low"] == pytest.approx(400 * math.log10(4 / 1.96**2), abs=0.1)  # Wilson's bound for 4 of 4.
    assert "200 pairs count as only 4 distinct ones" in warnings
    test = match_of(evolve, tmp_path, "rng.randrange(4)", "--sprt", "0,5")[0]["sprt"]
    assert (test["verdict"], test["out_of_openings"]) == ("undecided", True)
    few, warnings = match_of(evolve, tmp_path, "rng.randrange(4)", "--pairs", 200, command="tournament")
    assert few["standings"][0]["elo_low"] == pytest.approx(result["elo_low"] / 2, abs=0.1)  # The two average 0.
    assert "only 4 distinct" in warnings


def test_a_puzzle_with_four_seeds_gives_the_interval_of_four(evolve, tmp_path):
    result, warnings = match_of(evolve, tmp_path, "rng.randrange(4)", "--pairs", 200, seats=1)
    best = result["standings"][0]
    assert best["points_high"] - best["points"] == pytest.approx(3.182 * np.std(range(4), ddof=1) / 2, rel=0.1)
    assert "200 seeds count as only 4" in warnings


@pytest.mark.parametrize("luck", ["rng.random()", "rng.randrange(4) + random.random()"])
def test_games_that_differ_all_count(evolve, tmp_path, luck):
    result, warnings = match_of(evolve, tmp_path, luck, "--pairs", 200)
    assert ("effective_pairs" in result, warnings) == (False, "")
