"""A small seeded generator whose state is explicit, and the same on every machine."""

from ctypes import Structure

from engine.kernels.jit import kernel, struct

# Multiply-with-carry: the state stays below 2**63, and the period is about 2**62.
_MULTIPLIER = 2083801278
_LOW_HALF = (1 << 32) - 1


@struct
class Rng(Structure):
    state: int


@kernel
def seed_rng(rng: Rng, seed: int) -> None:
    rng.state = (seed & (1 << 62) - 1) + 1
    for _ in range(8):  # Nearby seeds drift apart.
        random_below(rng, 1)


@kernel
def random_below(rng: Rng, limit: int) -> int:
    """Return a number from 0 to `limit` - 1."""
    rng.state = _MULTIPLIER * (rng.state & _LOW_HALF) + (rng.state >> 32)
    return (rng.state & _LOW_HALF) * limit >> 32
