"""A number as source code spells it, and another number spelt the same way."""

import math
import re
from dataclasses import dataclass

from evolve.source.syntax.tokens import Language

LARGEST_WHOLE = 2**53  # A gene is a double.

_SUFFIX = r"(?P<suffix>_?[uU]?[lL]{0,2}[uU]?|n|_?[iu](?:8|16|32|64|128|size)|_?[fF](?:32|64)?|[dDmM]|_[A-Za-z]\w*)"
_DECIMALS = r"\d(?:[_']*\d)*"
_SPELLINGS = (
    (16, re.compile(rf"(?P<prefix>0[xX]_?)(?P<digits>[\da-fA-F](?:[_']*[\da-fA-F])*){_SUFFIX}", re.ASCII)),
    (8, re.compile(rf"(?P<prefix>0[oO]_?)(?P<digits>[0-7](?:[_']*[0-7])*){_SUFFIX}", re.ASCII)),
    (2, re.compile(rf"(?P<prefix>0[bB]_?)(?P<digits>[01](?:[_']*[01])*){_SUFFIX}", re.ASCII)),
    (
        10,
        re.compile(
            rf"(?P<prefix>)(?P<digits>(?:{_DECIMALS}(?:\.(?:{_DECIMALS})?)?|\.{_DECIMALS})(?:[eE][-+]?\d+)?){_SUFFIX}",
            re.ASCII,
        ),
    ),
)
_REAL_SUFFIX = re.compile(r"_?[fFdDmM](32|64)?")


@dataclass(frozen=True)
class Literal:
    start: int  # Of its sign, if it has one.
    end: int
    value: float
    is_whole: bool  # As it is spelt: 2.0 and 2f are not.
    sign: str
    prefix: str
    digits: str
    suffix: str
    base: int
    limits: tuple[int, int] | None = None  # Of its type, if that is known to be whole.
    fraction_suffix: str = ""  # Java and C# take 1 for a float, but not 1.5.

    def spell(self, value: float) -> str:
        """Return `value` with this literal's base, separators and suffix."""
        sign = "-" if value < 0 else "+" if self.sign == "+" else ""
        if not self.is_whole or value != int(value):
            return f"{sign}{abs(float(value))!r}{self.fraction_suffix if self.is_whole else self.suffix}"
        digits = format(abs(int(value)), {2: "b", 8: "o", 10: "d", 16: "x"}[self.base])
        groups = re.split(r"([_'])", self.digits)
        if self.base != 10 and self.digits.startswith("0"):
            digits = digits.zfill(len("".join(groups[::2])))
        if self.digits.upper() == self.digits:
            digits = digits.upper()
        if len(groups) > 1:
            digits = re.sub(rf"(?<=.)(?=(?:.{{{len(groups[-1])}}})+$)", groups[-2], digits)
        return f"{sign}{self.prefix}{digits}{self.suffix}"

    @property
    def is_always_whole(self) -> bool:
        """Would a fraction be cut off by its type, or be no literal at all with this base or suffix?"""
        return bool(self.limits) or (self.is_whole and (self.base != 10 or bool(self.suffix)))


def read_literal(sign: str, word: str, start: int, end: int, language: Language) -> Literal | None:
    """Return None for a spelling that isn't known, or a number that a gene can't hold exactly."""
    base, found = next(((base, found) for base, form in _SPELLINGS if (found := form.fullmatch(word))), (0, None))
    if not found or len(word) > 400:
        return None
    prefix, digits, suffix = found["prefix"], found["digits"], found["suffix"]
    bare = re.sub(r"[_']", "", digits)
    is_whole = base != 10 or (bare.isdigit() and not _REAL_SUFFIX.fullmatch(suffix))
    if (
        is_whole
        and base == 10
        and language not in ("rust", "python", "csharp", "zig")
        and re.fullmatch(r"0[0-7]+", bare)
    ):
        base, prefix, digits = 8, "0", digits[1:].lstrip("_'")
    size = int(bare, base) if is_whole else float(bare)
    if size > LARGEST_WHOLE if is_whole else math.isinf(size):
        return None
    return Literal(start, end, -size if sign == "-" else size, is_whole, sign, prefix, digits, suffix, base)
