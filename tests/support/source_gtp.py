"""A GTP engine that fills so many rows of a 5x5 board from its own side, and then passes."""

import sys

ROWS = 1

for line in sys.stdin:
    command, *arguments = line.lower().split()
    answer = ""
    if command == "clear_board":
        played = 0
    elif command == "genmove":
        row = played // 5 + 1 if arguments[0].startswith("b") else 5 - played // 5
        answer = f"{'ABCDE'[played % 5]}{row}" if played < 5 * ROWS else "pass"
        played += 1
    print(f"= {answer}\n", flush=True)
