"""`engine othello`, its GTP, and `engine play othello`."""

import os
import subprocess
import sys

import pytest

from engine.othello.board import read_square, square_name
from tests.support import naive_othello
from tests.support.othello import SHORTEST_GAME, random_games, with_empties
from tests.support.programs import program

START = f"{naive_othello.START} X"


def test_a_board_as_one_word_or_two_or_on_standard_input(engine):
    answers = {engine("", "othello", *board, "--depth", 2).out for board in ([START], START.split())}
    assert answers == {engine(f"\n{START}\r\n", "othello", "--depth", 2).out}
    assert answers < {"d3\n", "c4\n", "f5\n", "e6\n"}


def test_each_line_is_answered_by_itself(engine):
    boards = [" ".join(position) for position in with_empties(35)] + ["OX" + "-" * 62 + " X", "O" * 64 + " O"]
    answers = engine("\n".join(boards), "othello", "--depth", 4).out.split()
    assert answers == engine("\n".join(boards[::-1]), "othello", "--depth", 4).out.split()[::-1]
    assert answers[-2:] == ["pass", "pass"]
    for board, answer in zip(boards[:-2], answers, strict=False):
        assert read_square(answer) in naive_othello.moves(*board.split())


def test_with_a_depth_it_solves_only_if_told_to(engine):
    boards = "\n".join(map(" ".join, with_empties(12)))
    by_default, solved, shallow = (
        engine(boards, "othello", *flags).out for flags in ([], ["--depth", 1, "--solve", 12], ["--depth", 1])
    )
    assert by_default == solved != shallow


@pytest.mark.parametrize(
    ("stdin", "arguments", "message"),
    [
        (f"{START}\n\n{START[1:]}", [], "stdin, line 3: the board and the side to move are 64 characters"),
        ("", [naive_othello.START], "BOARD: the board"),
        ("", ["--depth", 0], "--depth: 0 is out of range"),
        ("", ["--solve", 61], "--solve: 61 is out of range"),
        ("", ["--gtp", START], "Give no BOARD"),
    ],
)
def test_bad_input(engine, stdin, arguments, message):
    assert message in engine(stdin, "othello", "--depth", 1, *arguments, status=2).err


def test_the_bot_of_one_file_plays_the_same_moves_even_uncompiled(engine, evolve):
    evolve("export", "champion", "--job", "othello", "--output", "bot.py")
    boards = "\n".join(map(" ".join, with_empties(30)))
    command, uncompiled = [sys.executable, "-I", "bot.py", "--depth", "2"], os.environ | {"NUMBA_DISABLE_JIT": "1"}
    bot = subprocess.run(command, input=boards, text=True, capture_output=True, env=uncompiled)
    assert bot.stdout == engine(boards, "othello", "--depth", 2).out, bot.stderr


def replies(output):
    return [reply.strip() for reply in output.strip().split("\n\n")]


def test_gtp_answers_as_grhino_does(engine):
    commands = ["boardsize 9", "boardsize 8", "undo", "play black a1", "play white e3", "genmove white", "play b k9"]
    for game in random_games()[:5]:  # Some have passes, which are not told.
        commands += ["clear_board", "final_score"]
        for (_, side), square in zip(naive_othello.positions(game), game, strict=False):
            commands.append(f"play {'black' if side == 'X' else 'white'} {square_name(square)}")
        commands += ["undo", f"genmove {commands[-1].split()[1]}", "final_score", "genmove b", "genmove w"]
    script = "\n".join([*commands, "quit\n"])
    grhino = subprocess.run([program("gtp-rhino", "grhino"), "-l", "1"], input=script, text=True, capture_output=True)
    assert replies(engine(script, "othello", "--gtp", "--depth", 1).out) == replies(grhino.stdout)


def test_gtp_takes_a_pass_only_from_a_side_without_a_move(engine):
    plays = [f"play {'bw'[turn % 2]} {SHORTEST_GAME[2 * turn : 2 * turn + 2]}" for turn in range(9)]
    script = "\n".join(["play b pass", *plays, "play w pass", "7 final_score"])
    assert replies(engine(script, "othello", "--gtp").out) == ["? illegal move", *"=" * 10, "=7 B+64"]


@pytest.mark.parametrize("side", ["black", "white"])
def test_a_person_at_the_terminal(engine, side):
    every_square = "".join(f"{square_name(square).upper()}\n" for square in range(64))
    printed = engine("z9\n" + every_square * 60, "play", "othello", "--side", side, "--depth", 2).out
    assert "'z9' is not one of your moves" in printed
    assert printed.splitlines()[-1].startswith("I win by")
