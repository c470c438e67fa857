"""A small seeded generator whose state is explicit, and the same on every machine."""

from ctypes import Structure

from engine.jit import kernel, struct

# Multiply-with-carry: the state stays below 2**63, and the period is about 2**62.
_MULTIPLIER = 2083801278
_LOW_HALF = (1 << 32) - 1


@struct
class Dice(Structure):
    state: int


@kernel
def seed_dice(dice: Dice, seed: int) -> None:
    dice.state = (seed & (1 << 62) - 1) + 1
    for _ in range(8):  # Nearby seeds drift apart.
        roll(dice, 1)


@kernel
def roll(dice: Dice, sides: int) -> int:
    """Return a number from 0 to `sides` - 1."""
    dice.state = _MULTIPLIER * (dice.state & _LOW_HALF) + (dice.state >> 32)
    return (dice.state & _LOW_HALF) * sides >> 32
