"""The examples, against real programs. The dear ones run at small sizes."""

import json
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from sgfmill import sgf

from engine.conformance import check_game
from engine.errors import InputError
from engine.weights import read_weights
from evolve.jobs.job import load_job
from tests.support.programs import library, program
from tests.support.runs import champion
from tests.support.turn_games import breakthrough, random_player, random_positions

EXAMPLES = Path(__file__).parent.parent / "examples"
TINY = ["generations=1", "optimizer.population=2", "yardsticks.pairs=1", "playoff={pairs: 1, verdict_pairs: 1}"]


def trained(evolve, example, *overrides):
    evolve("run", EXAMPLES / example / "job.yaml", "--out", "run", "--jobs", 1, *(f"--set={key}" for key in overrides))
    return champion(Path("run"))["provenance"]["stages"][-1]


@pytest.mark.parametrize("example", ["connect_four", "network"])
def test_the_plug_ins_conform(example):
    assert check_game(load_job(EXAMPLES / example / "job.yaml").stages[0].game) == []


def test_connect_four_finds_the_fours_that_a_naive_search_does(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "connect_four")
    from connect_four import winning_cells

    cells, rng = [(column, row) for column in range(7) for row in range(6)], Random(1)
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)]
    fours = [{(column + n * across, row + n * up) for n in range(4)} for column, row in cells for across, up in steps]

    def bits(some):
        return sum(1 << 7 * column + row for column, row in some)

    for _ in range(100):
        own = set(rng.sample(cells, 15))
        naive = {cell for four in fours if len(four - own) == 1 for cell in four - own if cell in cells}
        assert winning_cells(bits(own), bits(own)) == bits(naive)


def test_connect_four_wins_nine_games_in_ten_against_its_start(evolve):
    start = trained(evolve, "connect_four", "generations=10", "playoff.pairs=20")["verdict"][0]
    assert start["wins"] >= 0.9 * start["games"]


def test_the_network_cannot_be_beaten(evolve):
    figures = {own["name"]: own["value"] for own in trained(evolve, "network")["figures"]}
    assert (figures["ways to beat X"], figures["ways to beat O"]) == (0, 0)


def test_the_perl_game_learns_when_to_hold(evolve):
    program("perl", "perl")
    assert trained(evolve, "script", "generations=10", "playoff.pairs=20")["verdict"][0]["elo_low"] > 0


def test_the_contest_bot_plays_three_at_a_time_and_needs_its_room(evolve, tmp_path, build_cache):
    program("cc", "gcc")
    weights = {"format": 1, "game": "referee", "weights": {"W_ROOM": -10}}
    (tmp_path / "cramped.json").write_text(json.dumps(weights))
    match = ["match", "defaults", "cramped.json", "--job", EXAMPLES / "contest/job.yaml", "--pairs", 2, "--json"]
    result = json.loads(evolve(*match).out)
    assert (result["games"], "forfeited" in result) == (12, False)
    assert result["score"] > 0.8


def test_toga_repeats_its_games_and_needs_its_material(evolve, tmp_path):
    program("toga2", "toga2")
    library("chess", "chess")
    job = EXAMPLES / "chess/job.yaml"
    assert "no problem found" in evolve("check", job).out
    trained(evolve, "chess", *TINY)
    (tmp_path / "blind.json").write_text('{"format": 1, "game": "uci", "weights": {"Material": 0}}')
    result = json.loads(
        evolve("match", "defaults", "blind.json", "--job", job, "--pairs", 8, "--json", "--jobs", 1).out
    )
    assert result["score"] > 0.75
    assert "Did you mean 'Material'?" in evolve("run", job, "--set", "genes.Materiel={low: 0, high: 9}", status=2).err


def test_gnu_go_is_tuned_through_a_template_and_its_games_are_scored(evolve, tmp_path, gnugo):
    trained(evolve, "gtp", *TINY, "options.size=5", "options.opening_moves=1")
    evolve("export", "run", "--output", "options.txt")
    assert f"--depth {champion(tmp_path / 'run')['weights']['depth']} " in (tmp_path / "options.txt").read_text()
    evolve("match", "run", "zero", "--pairs", 2, "--out", "match", "--jobs", 1)
    for record in (tmp_path / "match/games").iterdir():
        game = sgf.Sgf_game.from_bytes(record.read_bytes())
        assert [node.get_move()[1] for node in game.get_main_sequence()[-2:]] == [None, None]
        assert game.get_winner() in ("b", "w")


def spiel_game(name):
    library("pyspiel", "openspiel")
    return load_job(EXAMPLES / "open_spiel/job.yaml", [f"options.name={json.dumps(name)}"]).stages[0].game


def test_breakthrough_has_open_spiel_s_rules():
    """OpenSpiel's first player begins at the top, so its board is ours upside down."""
    ours, theirs, rng = breakthrough(), spiel_game("breakthrough(rows=6,columns=6)"), Random(1)
    upside_down = str.maketrans("123456", "654321", "*")
    for _ in range(30):
        state, other = ours.start(), theirs.start()
        while theirs.scores(other) is None:
            twins = {theirs.move_name(move).translate(upside_down): move for move in theirs.moves(other)}
            assert (ours.scores(state), sorted(map(ours.move_name, ours.moves(state)))) == (None, sorted(twins))
            move = rng.choice(ours.moves(state))
            state, other = ours.after(state, move), theirs.after(other, twins[ours.move_name(move)])
        assert list(ours.scores(state)) == [score > 0 for score in theirs.scores(other)]


@pytest.mark.parametrize("name", ["connect_four", "othello"])
def test_an_open_spiel_game_s_value_is_its_tensor_times_the_seat_s_table(name):
    game = spiel_game(name)
    player = random_player(game)
    for number, (state, _) in enumerate(random_positions(game, 70)):
        seat = number // 2 % 2
        tensor, first = (np.reshape(each.observation_tensor(seat), (3, -1)) for each in (state, game.start()))
        weights = player["cells"][seat].reshape(3, -1) + player["planes"][seat][:, None]
        expected = np.sum(weights * (tensor - first)) + player["turn"][seat] * (-1) ** (seat + state.current_player())
        assert game.evaluate(state, seat, player) == pytest.approx(expected)


def test_an_open_spiel_game_trains_and_can_meet_mcts(evolve):
    spiel_game("connect_four")
    trained(evolve, "open_spiel", *TINY, "generations=2", "tournament.rounds=2")
    assert read_weights(Path("run/latest.json")).values["cells"].any()
    match = evolve("match", "mcts", "random", "--job", "run/job.yaml", "--pairs", 3, "--json")
    assert json.loads(match.out)["score"] == 1


@pytest.mark.parametrize(
    ("name", "need"), [("backgammon", "no chance"), ("chequers", "has no game"), ("hex(x=1)", "Unknown parameter")]
)
def test_an_unsuitable_open_spiel_game_is_refused(name, need):
    with pytest.raises(InputError, match=f"options.name.*{need}"):
        spiel_game(name)


def naive_tetris_features(cells):
    """`cells[row][column]` from the floor up, walled in."""
    walled = np.pad(cells, ((1, 0), (1, 1)), constant_values=1)
    tops = [max((row + 1 for row in range(10) if column[row]), default=0) for column in cells.T]
    holes = [(row, x) for x in range(10) for row in range(tops[x]) if not cells[row, x]]
    wells = [(row, x) for row, x in np.argwhere(cells == 0) if walled[row + 1, x] and walled[row + 1, x + 2]]
    return (
        np.abs(np.diff(walled[1:], axis=1)).sum(),
        np.abs(np.diff(np.pad(walled[:, 1:-1], ((0, 1), (0, 0))), axis=0)).sum(),
        len(holes),
        sum(np.append(cells[row::-1, x], 1).argmax() for row, x in wells),
        sum(any(x == at and low < row for low, at in holes) for row, x in np.argwhere(cells)),
        len({row for row, _ in holes}),
        len({step for step in np.diff(tops) if abs(step) <= 2}),
    )


def test_tetris_has_the_naive_features_and_learns_to_clear_lines(evolve):
    found = trained(evolve, "tetris", "budget.games=60")
    tetris, rng = sys.modules["tetris"], np.random.default_rng(1)
    for _ in range(50):
        cells = ((rng.random((10, 10)) < 0.8) & (np.arange(10)[:, None] < rng.integers(11, size=10))).astype(int)
        assert tetris.board_features(2 ** np.arange(10) @ cells) == naive_tetris_features(cells)
    assert (tetris.SHAPES[..., 0] > 0).sum(axis=1).tolist() == [2, 1, 4, 4, 4, 2, 2]
    assert found["verdict"][0]["gain"] > 20
