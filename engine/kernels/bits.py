"""Operations on a bitboard: a signed 64-bit number with a bit for each square, or for each member of any small set.

Each function is one machine instruction in a kernel, and gives the same answer in Python.
"""

from collections.abc import Callable, Iterable
from typing import Any

from numba import extending, types
from numba.core import cgutils

from engine.kernels.jit import Function

_ALL = (1 << 64) - 1
_SIGN = 1 << 63


def _instruction(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Let kernels call a function of whole numbers, as the code that `emit` makes with an LLVM builder."""

    def register(function: Function) -> Function:
        arguments = [types.int64] * function.__code__.co_argcount
        extending.type_callable(function)(lambda context: _typer(len(arguments)))
        extending.lower_builtin(function, *arguments)(lambda context, builder, _, values: emit(builder, *values))
        return function

    return register


def _typer(count: int) -> Callable[..., Any]:
    signature = types.int64(*[types.int64] * count)
    return (lambda bits: signature) if count == 1 else (lambda bits, places: signature)


@_instruction(lambda builder, bits, places: builder.shl(bits, places))
def shift_up(bits: int, places: int) -> int:
    return ((bits << places) + _SIGN & _ALL) - _SIGN


@_instruction(lambda builder, bits, places: builder.lshr(bits, places))
def shift_down(bits: int, places: int) -> int:
    """Zeros come in at the top."""
    return shift_up((bits & _ALL) >> places, 0)


@_instruction(lambda builder, bits: builder.ctpop(bits))
def popcount(bits: int) -> int:
    return (bits & _ALL).bit_count()


@_instruction(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
def first_bit(bits: int) -> int:
    """Return 64 if there is none."""
    return popcount(~bits & bits - 1)


@_instruction(lambda builder, bits: builder.ctlz(bits, cgutils.false_bit))
def leading_zeros(bits: int) -> int:
    return 64 - (bits & _ALL).bit_length()


@_instruction(lambda builder, bits: builder.and_(bits, builder.sub(bits, bits.type(1))))
def without_first(bits: int) -> int:
    return shift_up(bits & bits - 1, 0)


def bitboard(squares: Iterable[int]) -> int:
    return shift_up(sum(1 << square for square in set(squares)), 0)


def squares_of(bits: int) -> list[int]:
    return [square for square in range(64) if bits >> square & 1]
