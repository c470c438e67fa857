"""How each guess would split the remaining codes: the size of the part that gives each reply."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.kernels.jit import compiled, kernel
from engine.mastermind.rules import MAX_PEGS, Codes, Numbers

Sizes = NDArray[np.int32 | np.uint8]  # By guess and then by reply.
Rows = NDArray[np.int16]

_BLOCK = 512  # Guesses at a time, whose parts then stay in the processor's cache.
_SCATTER = np.array([pow(48_271, reply + 9, 2**31 - 1) for reply in range((MAX_PEGS + 1) ** 2)])  # For hashing.


class Splits(NamedTuple):
    """Guesses that could be the secret come first, then the others, each from the lowest up."""

    guesses: Numbers
    sizes: Sizes


def split_sizes(codes: Codes, guesses: Numbers, remaining: Numbers) -> Sizes:
    sizes = np.zeros((len(guesses), codes.win + 1), np.int32)
    places, scratch = codes.places.take(guesses, axis=1), np.empty((2 + codes.shape.colours, _BLOCK), np.int16)
    secrets = codes.pegs.take(remaining, axis=0)
    compiled(_count_replies)(sizes, places, np.sort(secrets, axis=1), secrets, scratch)
    return sizes


def distinct_splits(codes: Codes, guesses: Numbers, remaining: Numbers) -> Splits:
    """Keep the first guess for each list of sizes, and none that would tell nothing."""
    could_win = np.zeros(len(codes.everything), np.bool_)
    could_win[remaining] = True
    guesses = guesses.take(np.argsort(~could_win.take(guesses), kind="stable"))
    sizes, kept = split_sizes(codes, guesses, remaining), np.empty(len(guesses), np.int32)
    seen = np.full(2 << len(guesses).bit_length(), -1, np.int32)
    kept = kept[: compiled(_list_telling_rows)(kept, sizes, len(remaining), seen)]
    return Splits(guesses.take(kept), sizes.take(kept, axis=0).astype(np.uint8 if len(remaining) < 256 else np.int32))


def _count_replies(sizes: Sizes, places: Rows, sorted_secrets: Rows, secrets: Rows, scratch: Rows) -> None:
    """`places` holds the guesses by place and then by guess, so that each loop over guesses runs in vectors."""
    black, common, of_colour = scratch[0], scratch[1], scratch[2:]
    for first in range(0, len(sizes), _BLOCK):
        block = sizes[first : first + _BLOCK]
        _count_colours(of_colour, places, first, len(block))
        for secret in range(len(secrets)):
            _clear(black)
            _clear(common)
            nth = 0
            for place in range(len(places)):
                _add_equal(black, places[place][first : first + _BLOCK], np.int16(secrets[secret, place]))
                colour = sorted_secrets[secret, place]
                nth = nth + 1 if place and colour == sorted_secrets[secret, place - 1] else 1
                _add_at_least(common, of_colour[colour], np.int16(nth))  # A colour's nth peg needs n in the guess.
            for guess in range(len(block)):
                block[guess, np.uint8((common[guess] * (common[guess] + 1) >> 1) + black[guess])] += 1


@kernel
def _count_colours(of_colour: Rows, places: Rows, first: int, count: int) -> None:
    for colour in range(len(of_colour)):
        _clear(of_colour[colour])
    for place in range(len(places)):
        for guess in range(count):
            of_colour[places[place, first + guess], guess] += 1


@kernel
def _clear(counts: Rows) -> None:
    for guess in range(len(counts)):
        counts[guess] = 0


@kernel
def _add_equal(counts: Rows, pegs: Rows, colour: np.int16) -> None:
    for guess in range(len(pegs)):
        counts[guess] += pegs[guess] == colour


@kernel
def _add_at_least(counts: Rows, amounts: Rows, least: np.int16) -> None:
    for guess in range(len(amounts)):
        counts[guess] += amounts[guess] >= least


def _list_telling_rows(kept: Numbers, sizes: Sizes, remaining: int, seen: Numbers) -> int:
    """Return how many are listed. `seen` is an empty hash table of rows, whose length is a power of two."""
    count = 0
    for row in range(len(sizes)):
        digest = largest = 0
        for reply in range(sizes.shape[1] - 1):
            digest, largest = digest + sizes[row, reply] * _SCATTER[reply], max(largest, sizes[row, reply])
        slot = digest >> 8 & len(seen) - 1
        while seen[slot] >= 0 and not _are_equal(sizes, seen[slot], row):
            slot = (slot + 1) & len(seen) - 1
        if seen[slot] < 0 and largest < remaining:
            seen[slot], kept[count] = row, row
            count += 1
    return count


@kernel
def _are_equal(sizes: Sizes, row: int, other: int) -> bool:
    for reply in range(sizes.shape[1]):
        if sizes[row, reply] != sizes[other, reply]:
            return False
    return True
