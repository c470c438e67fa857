from collections import Counter

import pytest

from engine.go.formats.contest import read_position
from engine.go.genes.static import STATIC_GENES
from engine.go.player.explain import rated_moves
from engine.go.rules.board import BLACK, WHITE, board_points, point_at
from engine.go.rules.state import PASSED
from engine.go.static.evaluator import Evaluator, static_move
from engine.go.static.games import Seat
from engine.go.tactics.effects import find_effect
from engine.go.tactics.life import SECURE
from engine.go.tactics.patterns import PATTERN_NAMES, pattern_at
from engine.kernels.jit import compiled
from tests.support.go import (
    SEKIS,
    best_move,
    coordinates,
    diagram,
    finished_game,
    moves_of,
    noisy_weights,
    static_champion,
    static_weights,
)
from tests.support.naive_go import NaiveGo

ANY_WEIGHTS = [static_weights(), *map(noisy_weights, range(6))]


def thought(board, weights):
    evaluator = Evaluator()
    compiled(static_move)(evaluator, board, weights)
    return evaluator


def features(board, move):
    evaluator = thought(board, static_weights(**{"pass": -1}))
    (rated,) = [rated for rated in rated_moves(evaluator, board) if coordinates(rated.point) == move]
    return {term.gene.name for term in rated.terms}


def positions(size, seed, every=1, ko_rule=True):
    """Yield the positions of a game between the champion and a clumsy player, each with the move played."""
    state = finished_game(size, Seat(weights=noisy_weights(seed)), Seat(weights=static_champion()), seed, ko_rule)
    naive = NaiveGo(size, ko_rule)
    for number, move in enumerate(moves_of(state)):
        if number >= 4 and number % every == 0:
            yield naive, read_position(naive.as_text(), "game"), move
        naive.play(move)


LADDER = """
    . . . . . . . . .
    . . X X . . . . .
    . X O . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . {} . .
    . . . . . . . . .
    . . . . . . . . .
"""
RUNNING = LADDER.replace(". X O . . . . . .\n    . . .", ". X O . . . . . .\n    . . X")


@pytest.mark.parametrize(("breaker", "works"), [(".", True), ("X", True), ("O", False)])
def test_ladders_are_read_across_the_board(breaker, works):
    assert ("ladder_catches_1" in features(diagram(LADDER.format(breaker)), (4, 3))) == works
    running = features(diagram(RUNNING.format(breaker), "O"), (3, 4))
    assert ("ladder_runs" in running, "escape_1" in running) == (works, not works)


@pytest.mark.parametrize(
    ("rows", "move", "expected"),
    [
        ("..... ..X.. .XOX. ..... .....", (4, 3), {"capture_1", "line_middlegame_2"}),
        ("OOX.. X.X.. X.... ..... .....", (2, 2), {"capture_2", "capture_doomed"}),
        ("XO... .X... ..... ..... .....", (1, 3), {"capture_1", "capture_rescues_1"}),
        (".X.X. XO.OX ..... ..... .....", (2, 3), {"atari_2", "atari_double", "cut_chains"}),
        (".O... ..... ..... ..... .....", (1, 1), {"self_atari_1"}),
        (".XO.. XO.O. .XO.. ..... .....", (2, 3), {"ko_takes", "capture_1"}),
        (".XO.. X.XO. .XO.. ..... .....", (2, 2), {"ko_fills", "escape_1"}),
        ("..... ..O.. .X.X. ..... .....", (3, 3), {"connect_chains", "liberties_6+"}),
        ("..... ..... .X... ..... ....O", (3, 4), {"jump_from_own", "knight_from_enemy"}),
    ],
)
def test_features_of_small_diagrams(rows, move, expected):
    assert expected <= features(diagram(rows.replace(" ", "\n")), move)


def test_every_family_of_genes_comes_up_in_play():
    seen = set()
    for size, seed in [(9, 1), (9, 2), (9, 3), (13, 4)]:
        for naive, board, _ in positions(size, seed, every=3):
            board.has_ko_rule = True
            kos = [at for at, stone in naive.stones.items() if not stone and not naive.after(at)]
            board.ko = point_at(*kos[0]) if kos else 0
            for rated in rated_moves(thought(board, static_weights(**{"pass": -1})), board):
                seen |= {term.gene.name for term in rated.terms}
    unseen = [family.name for family in STATIC_GENES.families if not seen & set(family.gene_names)]
    assert unseen == ["pass"]


def test_the_survey_agrees_with_naive_counts():
    alive_stones = 0
    for seed in range(6):
        for naive, board, _ in positions(7, seed, every=3, ko_rule=False):
            evaluator = thought(board, static_weights())
            for side in (evaluator.analysis.own, evaluator.analysis.enemy):
                stones = [point for point in board_points(7) if board.stone[point] == side.colour]
                alive = {coordinates(point) for point in stones if side.life.status[point] == SECURE}
                assert alive == naive.unconditionally_alive(side.colour)
                alive_stones += len(alive)
            for move in naive.legal_moves():
                find_effect(evaluator.effect, evaluator.analysis, board, point_at(*move))
                after = naive.after(move)
                chain, liberties = naive.chain(move, after)
                captured = sum(bool(naive.stones[at]) and not after[at] for at in after)
                found = evaluator.effect.size, min(evaluator.effect.liberties.count, 6), evaluator.effect.captured
                assert found == (len(chain), min(len(liberties), 6), captured)
    assert alive_stones > 100


def test_patterns_are_the_same_turned_mirrored_and_with_colours_swapped():
    assert Counter(name.count("#") for name in PATTERN_NAMES) == {0: 954, 3: 135, 5: 18}  # By Burnside's lemma.
    naive, board, _ = next(positions(9, 1, every=40))
    rows = naive.as_text().split()[:9]
    turned = "\n".join("".join(column) for column in zip(*rows[::-1], strict=True)).translate(str.maketrans("12", "21"))
    mirrored = "\n".join(rows[::-1])
    for text, to_move, place in [
        (turned, 3 - board.to_move, lambda row, column: point_at(column, 10 - row)),
        (mirrored, board.to_move, lambda row, column: point_at(10 - row, column)),
    ]:
        other = read_position(f"{text}\n0 0 {to_move}", "other")
        for point in board.empties[: board.empty_count]:
            assert pattern_at(board, point) == pattern_at(other, place(*coordinates(point)))


@pytest.mark.parametrize(("size", "seed"), [(5, 1), (9, 2), (9, 3), (19, 4)])
def test_the_bare_position_gives_the_move_that_training_played(size, seed):
    tables = {BLACK: noisy_weights(seed), WHITE: static_champion()}
    for _, board, move in positions(size, seed, ko_rule=False):
        assert best_move(board, tables[board.to_move]) == move


def test_the_explanation_ranks_the_chosen_move_first():
    """The explanation reads every ladder, uncompiled, so this also checks the compiled player's shortcuts."""
    for _, board, _ in positions(9, 5, every=4):
        for weights in (static_champion(), noisy_weights(9)):
            rated = rated_moves(thought(board, weights), board)
            assert best_move(board, weights) == (coordinates(rated[0].point) if rated else None)


@pytest.mark.parametrize("weights", ANY_WEIGHTS)
def test_any_weights_pass_rather_than_spoil_their_own_life(weights):
    settled = "..XO.O. XXXOOOO ..XO..O XXXOOOO XXXO... XXXOOOO XXXOOOO".replace(" ", "\n")
    for colour in "XO":
        assert best_move(diagram(settled, colour), weights) is None


@pytest.mark.parametrize("weights", [static_weights(), static_champion()])
@pytest.mark.parametrize(
    "rows",
    [
        ".X.X... XXXX.O. XXXX... XXXXXXX XXXXXXX XXXXXXX XXXXXXX",
        "..OX.X. OOOXXXX XXXXXXX XXXXXXX XXXXXXX XXXXXXX XXXXXXX",
        "...OX.X OOOOXXX XXXXX.X XXXXXXX XXXXXXX XXXXXXX XXXXXXX",
        "..OX.X. ..OXXXX OOOXXXX XXXXXXX XXXXXXX XXXXXXX XXXXXXX",
    ],
)
def test_dead_stones_are_captured_before_a_pass(rows, weights):
    naive = NaiveGo(7, ko_rule=False)
    naive.stones = {
        (r, c): ".XO".index(stone) for r, row in enumerate(rows.split(), 1) for c, stone in enumerate(row, 1)
    }
    while move := best_move(read_position(naive.as_text(), "game"), weights):
        naive.play(move)
        naive.play(None)
    assert naive.black_lead() == 49


@pytest.mark.parametrize("seki", SEKIS.values(), ids=SEKIS)
def test_a_seki_is_left_alone(seki):
    for weights in (static_weights(), static_champion()):
        for colour in "XO":
            assert best_move(diagram(seki.replace(" ", "\n"), colour), weights) is None


@pytest.mark.parametrize(("filler", "takes"), [("X", False), ("O", True)])
def test_under_contest_rules_a_ko_is_taken_only_when_behind(filler, takes):
    rows = f".XO.... XO.O... .XO.... ....... {filler * 7} {filler * 7} .{filler}.{filler}.{filler}.".replace(" ", "\n")
    loves_kos = static_weights(ko_takes=9000)
    assert (best_move(diagram(rows), loves_kos) == (2, 3)) == takes
    assert best_move(diagram(rows, ko_rule=True), loves_kos) == (2, 3)


def test_under_contest_rules_the_leader_never_lets_the_board_be_brought_back():
    draw_offers = Counter()
    for seed in range(80):
        for naive, _, move in positions(7, seed, ko_rule=False):
            after = naive.after(move) if move else None
            taken = [at for at in naive.stones if after and naive.stones[at] and not after[at]]
            if len(taken) == 1 and naive.chain(move, after) == ({move}, set(taken)):
                draw_offers[naive.black_lead() * (1 if naive.to_move == BLACK else -1) > 0] += 1
    assert draw_offers[True] == 0
    assert draw_offers[False] > 3


@pytest.mark.parametrize(("size", "games"), [(5, 200), (9, 200), (19, 20)])
def test_the_champion_finishes_its_games(size, games):
    champion = Seat(weights=static_champion())
    endings = [finished_game(size, champion, champion, seed).ending for seed in range(games)]
    assert endings.count(PASSED) >= 0.94 * games


@pytest.mark.parametrize(
    "text", ["....... " * 7, "....... " * 3 + "...X... " + "....... " * 3], ids=["empty", "one stone"]
)
def test_an_open_board_is_nobody_s_territory(text):
    assert best_move(diagram(text.replace(" ", "\n")), static_weights()) is not None
