"""Breaks a Mastermind code, or helps in a real game.

Given the turns so far, as arguments or as lines of standard input, it prints the next guess and how
many codes remain. A turn is a guess and its reply, in digits, letters or names:

  1123 1 0        RRGB 1 black 2 white        red red green blue: 2 red
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.console.command import command_parser, exit_status
from engine.errors import InputError
from engine.files import MIB, read_stream
from engine.mastermind.history import read_history, remaining_codes
from engine.mastermind.palette import Palette
from engine.mastermind.position import Positions, games_of
from engine.mastermind.rules import Codes, reply_to
from engine.mastermind.setting import Setting, add_setting_flags, read_setting
from engine.weights import WeightsFile


def main(arguments: Sequence[str], built_in: WeightsFile | None = None) -> int:
    parser = command_parser("engine mastermind", __doc__)
    parser.add_argument("turns", nargs="*", metavar="TURN", help="such as '1123 1 0'")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--secret", metavar="CODE", help="show the game against this code")
    task.add_argument("--all", action="store_true", help="break every code, and count the guesses")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_setting_flags(parser)
    options = parser.parse_intermixed_args(arguments)
    work = _break_codes if options.all or options.secret is not None else _advise
    return exit_status(lambda: work(options, read_setting(options, built_in)))


def _break_codes(options: argparse.Namespace, setting: Setting) -> None:
    if options.turns:
        raise InputError("--secret and --all play from the start. Leave out the turns.")
    codes = Codes(setting.shape)
    if options.all:
        secrets, palette = codes.everything, setting.palette or Palette.fitting([], setting.shape.colours)
    else:
        try:
            secret, palette = setting.read_code(options.secret)
        except InputError as error:
            raise InputError(f"--secret: {error}") from None
        secrets = np.array([codes.number_of(secret)], np.int32)
    games = games_of(Positions(codes).start(), setting.strategy, secrets)
    lengths = Counter(map(len, games.values()))
    total, worst = sum(map(len, games.values())), max(lengths)
    if options.json:
        written = {
            palette.write(codes[secret]): [palette.write(codes[g]) for g in game] for secret, game in games.items()
        }
        print(json.dumps({"games": written, "total": total, "worst": worst, "mean": total / len(games)}))
    elif options.all:
        print(f"{total} guesses for {len(games)} codes: {total / len(games):.4f} a code, and at most {worst}")
        print(", ".join(f"{lengths[length]} in {length}" for length in sorted(lengths)))
    else:
        for guess in games[int(secrets[0])]:
            print(palette.write(codes[guess]), "{} black {} white".format(*reply_to(codes[guess], secret)), sep="  ")


def _advise(options: argparse.Namespace, setting: Setting) -> None:
    turns, palette = read_history(_written_turns(options.turns), setting.shape, setting.palette)
    codes = Codes(setting.shape)
    remaining = remaining_codes(codes, turns)
    guess, count = palette.write(codes[setting.strategy(Positions(codes).of(remaining))]), len(remaining)
    if setting.palette is None and not palette.symbols[0].isdigit():
        print(f"Colours: {', '.join(palette.symbols)}. If yours differ, name them with --colours.", file=sys.stderr)
    words = f"{guess}\n{count} {'code remains' if count == 1 else 'codes remain'}"
    print(json.dumps({"guess": guess, "remaining": count}) if options.json else words)


def _written_turns(arguments: list[str]) -> list[tuple[str, str]]:
    if arguments and all(word.isalnum() for word in arguments):
        return [("the turn", " ".join(arguments))]  # One turn, typed without quotes.
    if arguments or sys.stdin.isatty():
        return [(f"turn {number}", text) for number, text in enumerate(arguments, 1)]
    lines = read_stream(sys.stdin.buffer, "stdin", MIB).split("\n")
    return [(f"stdin, line {number}", line) for number, line in enumerate(lines, 1)]
