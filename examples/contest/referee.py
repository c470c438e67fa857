"""Light cycles for two to four bots: each leaves a wall behind it, and the last to hit a wall wins.

    python3 referee.py -p1 ./bot -p2 ./bot -p3 ./bot -d seed=1

On its turn a bot reads one line: its own seat, and the board row by row, where a dot is free, # is a wall and a digit
is that seat's cycle. It answers N, E, S or W. The referee prints each bot's score: the moves that it made, or -1 if it
ended, was too slow, or gave another answer.
"""

import select
import subprocess
import sys
from contextlib import suppress
from random import Random

SIZE, SECONDS = 12, 5
STEPS = {b"N": -SIZE, b"E": 1, b"S": SIZE, b"W": -1}


def ask(bot: subprocess.Popen[bytes], question: str) -> int | None:
    assert bot.stdin
    assert bot.stdout
    with suppress(BrokenPipeError):
        bot.stdin.write(question.encode())
        if select.select([bot.stdout], [], [], SECONDS)[0]:
            return STEPS.get(bot.stdout.read(100).strip())
    return None


def play(bots: list[subprocess.Popen[bytes]], rng: Random) -> list[int]:
    edges = (0, SIZE - 1)
    board = ["#" if row in edges or column in edges else "." for row in range(SIZE) for column in range(SIZE)]
    heads = dict(enumerate(rng.sample([at for at, cell in enumerate(board) if cell == "."], len(bots))))
    scores = [0] * len(bots)
    for seat, at in heads.items():
        board[at] = str(seat)
    while heads:
        for seat, at in list(heads.items()):
            step = ask(bots[seat], f"{seat} {''.join(board)}\n")
            board[at] = "#"
            if step and board[at + step] == ".":
                heads[seat], board[at + step] = at + step, str(seat)
                scores[seat] += 1
            else:
                del heads[seat]
                scores[seat] = scores[seat] if step else -1
    return scores


if __name__ == "__main__":
    flags, pipe = dict(zip(sys.argv[1::2], sys.argv[2::2], strict=True)), subprocess.PIPE
    commands = [flags[flag].split() for flag in sorted(flags) if flag.startswith("-p")]
    players = [subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) for command in commands]
    print(*play(players, Random(flags.get("-d"))), sep="\n")
    for player in players:
        player.kill()
