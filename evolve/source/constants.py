"""A source file, and the constants and arrays in it that genes name."""

import codecs
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from engine.errors import InputError, shown, suggest
from engine.files import MIB
from engine.genes import Vector
from evolve.source.definitions import Definition, definitions
from evolve.source.literals import Literal
from evolve.source.shapes import Shape, declared_shape, leaves, without_spare_braces, written_shape
from evolve.source.tokens import LANGUAGES, Token, token_trees
from evolve.source.values import Array, NotPlain, Value, read_value

MAX_BYTES = 8 * MIB

_WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_WHOLE_TYPE = re.compile(r"_?(?P<unsigned>u)?(?:int|i|(?<=u))(?P<bits>8|16|32|64|size)?(?:_t)?")
_BITS = {"char": 8, "byte": 8, "short": 16, "long": 64}
_UNSIGNED = {"unsigned", "size_t", "ul", "ull", "lu", "llu"}
_ARRAY_TYPE = re.compile(r"""["']?(u?int\d+)(?:(?:Clamped)?Array)?["']?""", re.IGNORECASE)


class MissingName(InputError):
    """None of the files defines the name."""


@dataclass(frozen=True, eq=False)
class Constant:
    name: str
    file: "SourceFile"
    line: int
    shape: Shape  # () for one number.
    literals: Sequence[Literal]
    keys: Sequence[str]  # Of its outermost items, if they have any.
    limits: tuple[int, int] | None  # Of its type, if that is known to be whole.
    fraction_suffix: str  # Java takes 1 for a float, but not 1.5.

    @property
    def values(self) -> Vector:
        return np.array([literal.value for literal in self.literals], dtype=np.float64).reshape(self.shape)

    @property
    def is_whole(self) -> bool:
        return all(literal.is_whole for literal in self.literals)

    @property
    def takes_fractions(self) -> bool:
        return not self.is_whole or not (self.limits or any(literal.is_always_whole for literal in self.literals))

    @property
    def place(self) -> str:
        return f"{self.file.path}, line {self.line}"


class SourceFile:
    """Its `text` has every character of the file, a byte order mark and bytes of unknown encodings included."""

    def __init__(self, path: Path) -> None:
        """Raises InputError."""
        if path.suffix.lower() not in LANGUAGES:
            raise InputError(f"{path}: its language is unknown. Give a file that ends in {', '.join(LANGUAGES)}.")
        self.path, self.language = path, LANGUAGES[path.suffix.lower()]
        try:
            with path.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path}: can't be read ({error.strerror}). Check the path.") from None
        if len(data) > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES // MIB} MiB. Move the tables out of it.")
        self._encoding = _WIDE_ENCODINGS.get(data[:2], "utf-8")
        try:
            self.text = data.decode(self._encoding, "surrogateescape")
        except UnicodeDecodeError:
            raise InputError(f"{path}: is damaged UTF-16 text. Save it as UTF-8.") from None
        if "\0" in self.text:
            raise InputError(f"{path}: holds NUL bytes, so it is binary or UTF-16 without a BOM. Save it as UTF-8.")

    def encode(self, text: str) -> bytes:
        return text.encode(self._encoding, "surrogateescape")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r*\n|\r", self.text))]

    def line_of(self, place: int) -> int:
        return bisect_right(self.line_starts, place)

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        """By name, in the file's order."""
        by_name = defaultdict(list)
        found = definitions(token_trees(self.text, self.language), self.language)
        for definition in sorted(found, key=lambda definition: definition.name.start):
            by_name[definition.name.text].append(definition)
        return dict(by_name)

    def constant(self, name: str, definition: Definition) -> Constant:
        """Read a definition, or the part of it that a name such as `pst.P` picks. Raises InputError."""
        line, parts = self.line_of(definition.name.start), name.split(".")[1:]
        value = read_value(definition.value, self.language)
        if self.language == "cpp" and definition.declaration:
            value = without_spare_braces(value, definition)
        for part in parts:
            value = self._part(value, part, f"{self.path}, line {line}: {name}")
        literals = self._literals(name, value)
        shape = written_shape(value) if parts else declared_shape(value, definition, self._whole_number)
        if shape is None:
            raise InputError(
                f"{self.path}, line {line}: {name} has only {len(literals):,} of the numbers that its dimensions "
                "call for. Write every number out."
            )
        keys = value.keys if isinstance(value, Array) and any(value.keys) else []
        line = self.line_of(literals[0].start) if parts else line
        is_float = self.language == "java" and "float" in _words(definition.declaration)
        return Constant(name, self, line, shape, literals, keys, self._limits(definition, literals), "f" * is_float)

    def _part(self, value: Value, part: str, subject: str) -> Value:
        if not isinstance(value, Array):
            raise InputError(f"{subject}: what comes before .{part} has no parts. Name the whole of it.")
        keys = [key or str(place) for place, key in enumerate(value.keys)]
        if keys.count(part) != 1:
            raise InputError(f"{subject}: there is no single part {shown(part)}. {suggest(part, keys)}")
        return value.items[keys.index(part)]

    def _literals(self, name: str, value: Value) -> list[Literal]:
        found = leaves(value)
        for leaf in found:
            if isinstance(leaf, NotPlain):
                words = shown(" ".join(self.text[leaf.start : leaf.end][:200].split()))
                key = _plain_part(value)
                part = f", or name a part that has only those, as in {name}.{key}" * bool(key)
                raise InputError(
                    f"{self.path}, line {self.line_of(leaf.start)}: {name} holds {words}, which is not a plain number "
                    f"that a gene can hold. Write out plain numbers{part}."
                )
        return [leaf for leaf in found if isinstance(leaf, Literal)]

    def _whole_number(self, name: str) -> int | None:
        found = self.definitions.get(name, [])
        value = read_value(found[0].value, self.language) if len(found) == 1 else None
        return int(value.value) if isinstance(value, Literal) and value.is_whole and value.value > 0 else None

    def _limits(self, definition: Definition, literals: Sequence[Literal]) -> tuple[int, int] | None:
        """A type is spelt in the declaration, before the value's brackets, as a `dtype`, or as a suffix."""
        if not all(literal.is_whole for literal in literals):
            return None
        if self.language in ("python", "javascript"):  # Only their arrays have types that can overflow.
            spelt = _words([*definition.value[:-1], *definition.value[-1].inside])
            words = {found[1].lower() for word in spelt if (found := _ARRAY_TYPE.fullmatch(word))}
        else:
            words = {*_words([*definition.declaration, *definition.value[:-1]]), literals[0].suffix.lower()}
        sized = [found for word in words if (found := _WHOLE_TYPE.fullmatch(word))]
        bits = [_BITS[word] for word in words & _BITS.keys() if "double" not in words]
        bits += [int(found["bits"]) for found in sized if (found["bits"] or "").isdigit()]
        is_unsigned = bool(words & _UNSIGNED) or any(found["unsigned"] for found in sized)
        if not (sized or bits or is_unsigned):
            return None
        is_unsigned |= self.language == "go" and "byte" in words
        span = 2 ** min(bits, default=32 if self.language != "go" and words & {"int", "unsigned"} else 64)
        return (0, span - 1) if is_unsigned else (-span // 2, span // 2 - 1)


def _words(tokens: Sequence[Token]) -> list[str]:
    """Return the names in a type, and of Rust's `[[i16; 64]; 6]` those before the lengths."""
    words = []
    for token in tokens:
        while token.text == "[" and any(inner.text == ";" for inner in token.inside):
            token = token.inside[0]
        words.append(token.text)
    return words


def _plain_part(value: Value) -> str:
    """Return the key or the index of the first array in `value` that holds only numbers, or ""."""
    for place, item in enumerate(value.items if isinstance(value, Array) else ()):
        if isinstance(value, Array) and isinstance(item, Array) and NotPlain not in map(type, leaves(item)):
            return value.keys[place] or str(place)
    return ""


def find_constant(files: Sequence[SourceFile], name: str) -> Constant:
    """Return the one constant of that name in any of the files. Raises InputError."""
    base = name.partition(".")[0]
    found = [(file, definition) for file in files for definition in file.definitions.get(base, ())]
    found = [(file, definition) for file, definition in found if definition.is_declaration] or found
    if not found:
        raise _missing(files, base)
    if len(found) > 1:
        first, second = (f"{file.path}, line {file.line_of(definition.name.start)}" for file, definition in found[:2])
        raise InputError(f"{second}: {base} is defined twice, here and in {first}. Rename or remove one of them.")
    return found[0][0].constant(name, found[0][1])


def plain_constants(files: Sequence[SourceFile]) -> list[Constant]:
    """Return all that are declared once, and made of plain numbers."""
    constants = []
    for file in files:
        for name, found in file.definitions.items():
            with suppress(InputError):
                constants += [find_constant(files, name)] if any(one.is_declaration for one in found) else []
    return constants


def _missing(files: Sequence[SourceFile], name: str) -> MissingName:
    for file in files:
        if mention := re.search(rf"(?<!\w){re.escape(name)}(?!\w)", file.text) if name else None:
            return MissingName(
                f"{file.path}, line {file.line_of(mention.start())}: {name} is mentioned, but never given a value. "
                "Name the file that defines it."
            )
    names = [constant.name for constant in plain_constants(files)]
    paths = ", ".join(str(file.path) for file in files[:5]) + ", ..." * (len(files) > 5)
    cure = suggest(name, names) if names else "Name the file that defines it."
    return MissingName(f"{paths}: no constant or array is named {shown(name)}. {cure}")


def shape_words(shape: Sequence[int]) -> str:
    return f"of shape {list(shape)}" if shape else "one number"
