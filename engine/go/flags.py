"""The flags that every Go command takes for its search."""

import argparse

from engine.errors import InputError
from engine.go.search.searcher import MAX_PLAYOUTS

DEFAULT_PLAYOUTS = 45_000


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    budget = f"the most for a search (default: {DEFAULT_PLAYOUTS}); 0: the static player, with no search"
    parser.add_argument("--playouts", type=int, default=DEFAULT_PLAYOUTS, metavar="N", help=budget)
    parser.add_argument(
        "--threads", type=int, default=1, metavar="N", help="more find the same move sooner (default: 1)"
    )


def search_flags(options: argparse.Namespace) -> tuple[int, int]:
    """Return the playouts and the threads. Raises InputError."""
    if not 0 <= options.playouts <= MAX_PLAYOUTS:
        raise InputError(f"--playouts: {options.playouts} is out of range. Give 0 to {MAX_PLAYOUTS}.")
    if options.threads < 1:
        raise InputError(f"--threads: {options.threads} is too few. Give 1 or more.")
    return options.playouts, options.threads
