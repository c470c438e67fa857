"""What the bots' commands share: the `--weights` flag, and how errors reach the user."""

import argparse
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

from engine.errors import InputError
from engine.weights import WeightsFile, named_weights, read_weights, shipped_champion


def command_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name, description=description, allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--weights", type=Path, metavar="F", help="a weights file, a run folder or a shipped name (default: champion)"
    )
    return parser


def chosen_weights(options: argparse.Namespace, champion: str, built_in: WeightsFile | None = None) -> WeightsFile:
    """Return the file that the user named, else an exported bot's own weights, else a shipped champion."""
    if options.weights:
        return read_weights(named_weights(options.weights, champion))
    return built_in or read_weights(shipped_champion(champion))


def exit_status(work: Callable[[], None]) -> int:
    if sys.stdin is None:  # It was closed, and so is as good as empty.
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    try:
        work()
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0
