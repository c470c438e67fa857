"""Play Mastermind. As the breaker you guess a code; as the maker you think of one, and reply to the champion."""

import argparse
import random
from collections.abc import Sequence
from functools import partial

from engine.console.command import command_parser
from engine.console.prompt import ask, sit_down
from engine.mastermind.history import Turn, read_reply, remaining_codes
from engine.mastermind.palette import Palette
from engine.mastermind.position import Positions
from engine.mastermind.rules import Code, Codes, reply_to
from engine.mastermind.setting import Setting, add_setting_flags, read_setting
from engine.options import whole


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("engine play mastermind", __doc__)
    parser.add_argument("--side", type=str.lower, choices=["breaker", "maker"], help="yours (default: breaker)")
    parser.add_argument("--rows", type=int, default=10, metavar="N", help="the most guesses (default: 10)")
    parser.add_argument("--seed", type=int, metavar="N", help="picks the code that you are to break")
    add_setting_flags(parser)
    options = parser.parse_args(arguments)
    return sit_down(lambda: _play(options, read_setting(options)))


def _play(options: argparse.Namespace, setting: Setting) -> None:
    rows, codes = whole(vars(options), "rows", 1, 1000), Codes(setting.shape)
    palette = setting.palette or Palette.fitting([], setting.shape.colours)
    repeats = "may" if setting.shape.repeats else "may not"
    print(f"A code has {setting.shape.pegs} pegs of {' '.join(palette.symbols)}, which {repeats} repeat. {rows} rows.")
    print(
        "A reply has a black peg for each right colour in the right place, and a white one for each in the wrong place."
    )
    if options.side == "maker":
        _break_theirs(setting, codes, palette, rows)
    else:
        _hide(codes[random.Random(options.seed).randrange(len(codes.everything))], setting, palette, rows)


def _hide(secret: Code, setting: Setting, palette: Palette, rows: int) -> None:
    for row in range(1, rows + 1):
        guess = ask(f"Guess {row}:", lambda text: setting.read_code(text, palette)[0])
        print("{} black, {} white".format(*reply_to(guess, secret)))
        if guess == secret:
            print(f"You broke it in {row}.")
            return
    print(f"Out of rows. The code was {palette.write(secret)}.")


def _break_theirs(setting: Setting, codes: Codes, palette: Palette, rows: int) -> None:
    positions, turns = Positions(codes), list[Turn]()
    print("Think of a code. Reply with black then white, as in '1 2', or type undo to take back your last reply.")

    def read(guess: Code, text: str) -> list[Turn]:
        if text.lower() == "undo":
            return turns[:-1]
        more = [
            *turns,
            Turn(guess, read_reply(text, len(guess)), f"row {len(turns) + 1} ({palette.write(guess)} {text})"),
        ]
        remaining_codes(codes, more)
        return more

    while len(turns) < rows:
        guess = codes[setting.strategy(positions.of(remaining_codes(codes, turns)))]
        turns = ask(f"Guess {len(turns) + 1}: {palette.write(guess)}. Your reply:", partial(read, guess))
        if turns and turns[-1].reply.number == codes.win:
            print(f"I broke it in {len(turns)}.")
            return
    print("Out of rows: you win.")
