"""Who plays whom in a run, seen from the games that it asks for."""

import pytest

from evolve.workers.runner import GameRunner
from tests.support.runs import SMALL_PLAYOFF
from tests.support.toy_game import TARGET


@pytest.fixture
def pairings(monkeypatch):
    asked, play = [], GameRunner.play

    def note(runner, spec, batch, *arguments, **options):
        asked.extend(batch)
        return play(runner, spec, batch, *arguments, **options)

    monkeypatch.setattr(GameRunner, "play", note)
    return asked


def test_every_individual_meets_the_latest_past_champions(evolve, toy_job, pairings):
    evolve("run", toy_job("generations: 4", "tournament: {past_champions: 2}", SMALL_PLAYOFF))
    for place in range(16):
        name = f"individual {place} of generation 3"
        met = {second.name for (first, second), _ in pairings if first.name == name}
        assert {other for other in met if "individual" not in other} == {"generation 1's mean", "generation 2's mean"}


def test_the_finalists_are_the_last_generations_best(evolve, toy_job, pairings):
    playoff = "playoff: {finalists: 2, pairs: 1, verdict_pairs: 1}"
    evolve("run", toy_job("generations: 1", "tournament: {pairing: round_robin}", playoff))
    misses = {
        player.name: sum(abs(player[gene] - TARGET[gene]) for gene in ("x", "y", "count"))
        + 2 * (player["dart"] != TARGET["dart"])
        for players, _ in pairings
        for player in players
        if player.weights is not None
    }
    population = sorted(miss for name, miss in misses.items() if name.startswith("individual"))
    assert {misses[f"generation 0's number {rank}"] for rank in (1, 2)} < set(population[:4])
