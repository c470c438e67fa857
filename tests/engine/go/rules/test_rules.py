import random
import subprocess
from collections import Counter

import pytest

from engine.go.formats.contest import format_position
from engine.go.rules.board import BLACK, PASS, WHITE, board_points, empty_board, point_at
from engine.go.rules.moves import Flood, black_lead, is_legal, play
from engine.go.rules.random_play import RandomPlayouts, play_random_playouts, random_move
from engine.go.rules.state import CAPPED, PASSED, REPEATED
from engine.kernels.jit import compiled
from engine.kernels.rng import Rng, seed_rng
from tests.support.go import RANDOM, coordinates, diagram, finished_game, moves_of
from tests.support.naive_go import NaiveGo

GTP_COLUMNS = "ABCDEFGHJKLMNOPQRST"


def legal_moves(board):
    return {coordinates(point) for point in board_points(board.size) if compiled(is_legal)(board, point)}


def wild_game(board, moves, seed):
    """Play any legal moves, eyes included, and some passes. Yield each before it is made."""
    rng = random.Random(seed)
    for _ in range(moves):
        legal = sorted(legal_moves(board))
        move = rng.choice(legal) if legal and rng.random() > 0.03 else None
        yield move
        compiled(play)(board, point_at(*move) if move else PASS)


@pytest.mark.parametrize("ko_rule", [True, False])
@pytest.mark.parametrize(("size", "moves"), [(5, 1500), (6, 600), (9, 400), (13, 300), (19, 600)])
def test_rules_agree_with_the_naive_ones_move_by_move(size, moves, ko_rule):
    board, naive = empty_board(size, ko_rule), NaiveGo(size, ko_rule)
    for number, move in enumerate(wild_game(board, moves, seed=size)):
        assert format_position(board) == naive.as_text()
        if size < 13 or board.ko or number % 10 == 0:
            assert legal_moves(board) == naive.legal_moves()
        if size < 9 or number % 50 == 49:
            assert compiled(black_lead)(board, Flood()) == naive.black_lead()
        naive.play(move)
    assert sum(naive.captures.values()) > 20


@pytest.mark.parametrize("ko_rule", [True, False])
@pytest.mark.parametrize(("size", "moves"), [(5, 450), (9, 450), (19, 700)])
def test_rules_agree_with_gnu_go_move_by_move(gnugo, size, moves, ko_rule):
    def vertex(move):
        return f"{GTP_COLUMNS[move[1] - 1]}{size + 1 - move[0]}" if move else "pass"

    board, script = empty_board(size, ko_rule), [(f"boardsize {size}", set())]
    for move in wild_game(board, moves, seed=100 + size):
        colour = "black" if board.to_move == BLACK else "white"
        script.append((f"all_legal {colour}", set(map(vertex, legal_moves(board)))))
        for name, number in (("black", BLACK), ("white", WHITE)):
            stones = {vertex(coordinates(point)) for point in board_points(size) if board.stone[point] == number}
            script += [(f"list_stones {name}", stones), (f"captures {name}", {str(board.captures[number])})]
        script.append((f"play {colour} {vertex(move)}", set()))
    command = [gnugo, "--mode", "gtp", "--chinese-rules", *([] if ko_rule else ["--no-ko"])]
    output = subprocess.run(command, input="".join(f"{line}\n" for line, _ in script), capture_output=True, text=True)
    for (line, expected), reply in zip(script, output.stdout.strip().split("\n\n"), strict=True):
        assert set(reply.split()) == {"=", *expected}, line


KO = """
    . X O . .
    X O . O .
    . X O . .
    . . . . .
    . . . . .
"""


@pytest.mark.parametrize("ko_rule", [True, False])
def test_only_standard_rules_bar_taking_a_ko_straight_back(ko_rule):
    board = diagram(KO, ko_rule=ko_rule)
    play(board, point_at(2, 3))
    assert is_legal(board, point_at(2, 2)) != ko_rule
    play(board, PASS)
    play(board, PASS)
    assert is_legal(board, point_at(2, 2))


@pytest.mark.parametrize("size", [4, 20])
def test_sizes_outside_the_range_are_refused(size):
    with pytest.raises(ValueError, match="5 to 19"):
        empty_board(size)


def test_the_random_player_is_uniform_over_legal_moves_outside_its_eyes():
    board = diagram("""
        . X . O .
        X X . O O
        . . . . .
        O X O X O
        . . . . .
    """)
    rng = Rng()
    seed_rng(rng, 1)
    counts = Counter(coordinates(compiled(random_move)(board, rng)) for _ in range(12_000))
    assert set(counts) == legal_moves(board) - {(1, 1)}
    assert len(counts) == 12
    assert all(880 < count < 1120 for count in counts.values())


def test_compiled_playouts_equal_the_same_source_run_by_python():
    leads = []
    for run in (play_random_playouts, compiled(play_random_playouts)):
        playouts = RandomPlayouts()
        seed_rng(playouts.rng, 7)
        leads.append((run(playouts, empty_board(9), 5), playouts.moves, format_position(playouts.board)))
    assert leads[0] == leads[1]


def test_contest_games_end_on_two_passes_or_at_the_first_repeat():
    endings = Counter()
    for seed in range(150):
        state, naive = finished_game(5, RANDOM, RANDOM, seed, ko_rule=False), NaiveGo(5, ko_rule=False)
        moves, seen = moves_of(state), []
        for move in moves:
            seen.append((naive.stones, naive.to_move))
            assert seen[-1] not in seen[:-1]
            naive.play(move)
        repeated = (naive.stones, naive.to_move) in seen
        assert state.ending == (PASSED if moves[-2:] == [None, None] else REPEATED if repeated else CAPPED)
        assert state.ending != CAPPED or len(moves) == 75
        assert state.black_lead == naive.black_lead()
        endings[state.ending] += 1
    assert endings[PASSED] > 10
    assert endings[REPEATED] > 10
