"""Games of the prior alone, and learning from them by actor-critic."""

from collections import Counter

import numpy as np
import pytest

from engine.errors import SettingError
from engine.game import Pairing, Player, Setup
from engine.genes import Weights
from engine.go.formats.transcript import Transcript
from engine.go.game import GoGame
from engine.go.genes import GO_GENES
from engine.go.genes.critic import CRITIC_TABLES
from engine.go.rules.board import empty_board
from engine.go.search.searcher import Searcher, SearchRequest
from engine.weights import read_weights
from tests.support.go import CHAMPION


def games_of(weights, count, size=7, **options):
    game = GoGame(Setup({"size": size, "prior_games": True, **options}))
    return game, game.transcribe([Pairing((Player(weights), Player(weights)), seed) for seed in range(count)])


def test_a_move_is_drawn_as_often_as_the_search_s_prior_says():
    weights = Weights.of(GO_GENES, {"line_opening_2": 150, "line_opening_3": 400})
    _, results = games_of(weights, 600, size=5, opening_moves=0)
    drawn = Counter(Transcript.unpack(data).turns[0].move for data in results.transcripts)
    priors = Searcher(weights, 5).search(SearchRequest(empty_board(5)), 1).candidates
    expected = {one.move: 600 * one.prior for one in priors}
    assert max(expected.values()) > 3 * sorted(expected.values())[len(expected) // 2]
    assert all(abs(drawn[move] - count) < 4 * count**0.5 + 2 for move, count in expected.items())


def test_each_seat_keeps_its_own_prior_when_the_players_change_places():
    players, game = (
        (Player(CHAMPION), Player(Weights.of(GO_GENES, {}))),
        GoGame(Setup({"size": 7, "prior_games": True})),
    )
    pairings = [Pairing((players[n % 2], players[n // 3 % 2]), n) for n in range(12)]
    assert list(game.play(pairings).digests) == [game.play([pairing]).digests[0] for pairing in pairings]


def test_without_a_critic_a_move_s_advantage_is_the_faded_final_lead():
    weights = Weights.of(GO_GENES, {name: value for name, value in CHAMPION.items() if "critic" not in name})
    game, results = games_of(weights, 6, komi=0)
    assert {Transcript.unpack(data).shows_last_moves for data in results.transcripts} == {True, False}
    for data, (lead, _) in zip(results.transcripts, results.margins, strict=True):
        turns, (choices, values) = Transcript.unpack(data).turns, game.examples([data], weights)
        moves = np.array([number for number, turn in enumerate(turns) if turn.move and number >= 4])
        faded = lead * (-1) ** np.arange(len(turns)) * 0.98 ** np.arange(len(turns))[::-1]
        assert choices.advantages == pytest.approx(1.5 * faded[moves], abs=0.6)  # A hold can't be exactly a half.
        assert np.reshape(values.results, (-1, 49)).sum(axis=1) == pytest.approx(faded[len(turns) % 5 :: 5], abs=0.4)


def test_each_of_a_point_s_cells_lies_in_a_table_of_its_own_and_in_its_look_s_part():
    game, results = games_of(CHAMPION, 3, size=13)
    layout, later = CHAMPION.layout, [table.name for table in CRITIC_TABLES[9:]]
    starts = [layout.starts[table.name] for table in CRITIC_TABLES[:9]]
    starts += [layout.starts[name] + look * CHAMPION[name][0].size for look in range(3) for name in later]
    order, seen = np.argsort(starts), set()
    for each in list(game.examples(results.transcripts, CHAMPION))[1::2]:
        parts = order[np.searchsorted(np.sort(starts), each.features.cells, "right") - 1]
        seen |= {tuple(row) for row in np.split(parts, each.features.starts[1:-1])}
    kinds = [(looks, cells) for looks in (1, 2, 3, 4) for cells in (5, 9)]  # Of an empty point, and of a stone.
    assert seen == {tuple(9 * look + cell for look in range(looks) for cell in range(cells)) for looks, cells in kinds}


def test_a_prior_learns_from_zero_to_beat_its_start(evolve, tmp_path):
    (tmp_path / "job.yaml").write_text(
        "game: go\noptions: {size: 7, prior_games: true}\nlearning: self_play\ngenerations: 4\n"
        "optimizer: {population: 2}\ntournament: {rounds: 100}\nyardsticks: {pairs: 1, share: 0}\n"
        "playoff: {finalists: 0, past_champions: 0, pairs: 1, verdict_pairs: 100}"
    )
    evolve("run", "job.yaml", "--out", "run", "--jobs", 1)
    champion = read_weights(tmp_path / "run")
    verdict = {match["opponent"]: match for match in champion.provenance["stages"][0]["verdict"]}
    assert verdict["the start"]["wins"] > 140  # Of 200.
    assert not any(value for name, value in champion.values.items() if not name.startswith(("prior_", "critic_")))


@pytest.mark.parametrize("more", [{"playouts": 9}, {"teacher_playouts": 9}, {"policy_games": 9}, {"rules": "contest"}])
def test_games_of_the_prior_have_no_playouts_and_standard_rules(more):
    with pytest.raises(SettingError, match="Remove it"):
        GoGame(Setup({"prior_games": True, **more}))
