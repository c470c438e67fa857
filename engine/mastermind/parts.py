"""The parts into which one guess splits the remaining codes, and the guesses that finish a part at once."""

import numpy as np
from numpy.typing import NDArray

from engine.kernels.jit import compiled, kernel
from engine.mastermind.rules import Codes, Numbers

Pegs = NDArray[np.int16]  # By code and then by place.

NO_GUESS = -1


def decisive_guess(codes: Codes, remaining: Numbers) -> int:
    """Return the lowest remaining code that would tell all the others apart, or NO_GUESS. No guess can do better."""
    return int(compiled(_decisive)(codes.pegs, remaining, np.empty(codes.win + 1, np.int32)))


def parts_of(codes: Codes, guess: int, remaining: Numbers) -> tuple[Numbers, list[int], list[int]]:
    """Return the codes in the order of their replies, and for each reply where it ends and its decisive guess."""
    ordered, replies = np.empty((2, len(remaining)), np.int32)
    ends, decisive, scratch = np.zeros((3, codes.win + 1), np.int32)
    compiled(_sort_into_parts)(codes.pegs, guess, remaining, replies, ordered, ends)
    compiled(_decide_parts)(codes.pegs, ordered, ends, decisive, scratch)
    return ordered, ends.tolist(), decisive.tolist()


@kernel
def _reply(pegs: Pegs, guess: int, secret: int) -> int:
    black = common = matched = 0  # `matched` has a bit for each of the secret's pegs.
    for place in range(pegs.shape[1]):
        black += pegs[guess, place] == pegs[secret, place]
        for other in range(pegs.shape[1]):
            if pegs[guess, place] == pegs[secret, other] and not matched >> other & 1:
                matched, common = matched | 1 << other, common + 1
                break
    return common * (common + 1) // 2 + black


@kernel
def _decisive(pegs: Pegs, remaining: Numbers, last_given_by: Numbers) -> int:
    for reply in range(len(last_given_by)):
        last_given_by[reply] = NO_GUESS
    for guess in remaining[: len(remaining) if len(remaining) <= len(last_given_by) else 0]:
        for secret in remaining:
            reply = _reply(pegs, guess, secret)
            if last_given_by[reply] == guess:
                break
            last_given_by[reply] = guess
        else:
            return int(guess)
    return NO_GUESS


def _sort_into_parts(
    pegs: Pegs, guess: int, remaining: Numbers, replies: Numbers, ordered: Numbers, ends: Numbers
) -> None:
    """A counting sort, which keeps each part in order."""
    for place in range(len(remaining)):
        replies[place] = _reply(pegs, guess, remaining[place])
        ends[replies[place]] += 1
    start = 0
    for reply in range(len(ends)):
        ends[reply], start = start, start + ends[reply]
    for place in range(len(remaining)):
        ordered[ends[replies[place]]] = remaining[place]
        ends[replies[place]] += 1


def _decide_parts(pegs: Pegs, ordered: Numbers, ends: Numbers, decisive: Numbers, scratch: Numbers) -> None:
    for reply in range(len(ends)):
        decisive[reply] = _decisive(pegs, ordered[ends[reply - 1] if reply else 0 : ends[reply]], scratch)
