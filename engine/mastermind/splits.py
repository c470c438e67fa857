"""How each guess would split the remaining codes: the size of the part that gives each reply."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.jit import compiled, kernel
from engine.mastermind.rules import Codes, Numbers

Sizes = NDArray[np.int32 | np.uint8]  # By guess and then by reply.
Rows = NDArray[np.int16]

_BLOCK = 512  # Guesses at a time, whose parts then stay in the processor's cache.


class Splits(NamedTuple):
    """Guesses that could be the secret come first, then the others, each from the lowest up."""

    guesses: Numbers
    sizes: Sizes


def split_sizes(codes: Codes, guesses: Numbers, remaining: Numbers) -> Sizes:
    sizes = np.zeros((len(guesses), codes.win + 1), np.int32)
    places, scratch = np.ascontiguousarray(codes.pegs[guesses].T), np.zeros((3, _BLOCK), np.int16)
    compiled(_count_replies)(sizes, places, np.sort(codes.pegs[remaining], axis=1), codes.pegs[remaining], scratch)
    return sizes


def distinct_splits(codes: Codes, guesses: Numbers, remaining: Numbers) -> Splits:
    """Keep the first guess for each list of sizes, and none that would tell nothing."""
    could_win = np.zeros(len(codes.everything), np.bool_)
    could_win[remaining] = True
    guesses = np.concatenate([guesses[could_win[guesses]], guesses[~could_win[guesses]]])
    sizes, keep = split_sizes(codes, guesses, remaining), np.zeros(len(guesses), np.bool_)
    compiled(_mark_firsts)(keep, sizes, np.full(4 << len(guesses).bit_length(), -1, np.int32))
    guesses, sizes = guesses[keep], sizes[keep]
    tells = (sizes[:, :-1] < len(remaining)).all(axis=1)
    return Splits(guesses[tells], sizes[tells].astype(np.uint8 if len(remaining) < 256 else np.int32))


def _count_replies(sizes: Sizes, places: Rows, sorted_secrets: Rows, secrets: Rows, scratch: Rows) -> None:
    """`places` holds the guesses by place and then by guess, so that each loop over guesses runs in vectors."""
    black, common, of_colour = scratch[0], scratch[1], scratch[2]
    for first in range(0, len(sizes), _BLOCK):
        count = min(_BLOCK, len(sizes) - first)
        for secret in range(len(secrets)):
            _clear(black)
            _clear(common)
            repeats = 0
            for place in range(len(places)):
                _add_matches(black, places[place, first : first + count], secrets[secret, place])
                colour = sorted_secrets[secret, place]
                if place == 0 or colour != sorted_secrets[secret, place - 1]:
                    repeats = 0
                    _clear(of_colour)
                    for other in range(len(places)):
                        _add_matches(of_colour, places[other, first : first + count], colour)
                repeats += 1
                for guess in range(count):  # A secret's nth peg of a colour is matched if the guess has n of them.
                    common[guess] += of_colour[guess] >= np.int16(repeats)
            for guess in range(count):
                sizes[first + guess, common[guess] * (common[guess] + 1) // 2 + black[guess]] += 1


@kernel
def _clear(counts: Rows) -> None:
    for guess in range(len(counts)):
        counts[guess] = 0


@kernel
def _add_matches(counts: Rows, pegs: Rows, colour: int) -> None:
    for guess in range(len(pegs)):
        counts[guess] += pegs[guess] == colour


def _mark_firsts(is_first: NDArray[np.bool_], sizes: Sizes, seen: Numbers) -> None:
    """`seen` is an empty hash table of rows, whose length is a power of two."""
    for row in range(len(sizes)):
        digest = 0
        for size in sizes[row]:
            digest = (digest * 1_000_003 + size) & 0xFFFFFFFFFF
        slot = (digest ^ digest >> 19) & len(seen) - 1
        while seen[slot] >= 0 and not _are_equal(sizes, seen[slot], row):
            slot = (slot + 1) & len(seen) - 1
        if seen[slot] < 0:
            seen[slot], is_first[row] = row, True


@kernel
def _are_equal(sizes: Sizes, row: int, other: int) -> bool:
    for reply in range(sizes.shape[1]):
        if sizes[row, reply] != sizes[other, reply]:
            return False
    return True
