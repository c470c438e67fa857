"""A source file, and what it and the files beside it define."""

import codecs
import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB
from evolve.source.syntax.declared_types import Types
from evolve.source.syntax.definitions import Definition, Kind, definitions
from evolve.source.syntax.expressions import label_of, literals_in
from evolve.source.syntax.statements import Statement, statements
from evolve.source.syntax.tokens import LANGUAGES, token_trees

MAX_BYTES = 8 * MIB

_WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\r\n]+)')
_HEADER_FOLDERS = (".", "..", "include", "../include", "../..", "../../include")
_MAX_NEIGHBOURS = 300


class SourceFile:
    """Its `text` has every character of the file, a byte order mark and bytes of unknown encodings included."""

    def __init__(self, path: Path) -> None:
        """Raises InputError."""
        if path.suffix.lower() not in LANGUAGES:
            raise InputError(f"{path}: its language is unknown. Give a file that ends in {', '.join(LANGUAGES)}.")
        self.path, self.language, self._read_at = path, LANGUAGES[path.suffix.lower()], path.absolute()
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
        self.types = Types(self.language, self._type_named)

    def encode(self, text: str) -> bytes:
        return text.encode(self._encoding, "surrogateescape")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r*\n|\r", self.text))]

    def line_of(self, place: int) -> int:
        return bisect_right(self.line_starts, place)

    def place_of(self, place: int) -> str:
        return f"{self.path}, line {self.line_of(place)}"

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        """By name, in the file's order."""
        by_name = defaultdict(list)
        found = (one for statement in self._statements for one in definitions(statement, self.language))
        for definition in sorted(found, key=lambda definition: definition.name.start):
            by_name[definition.name.text].append(definition)
        return dict(by_name)

    @cached_property
    def labelled(self) -> dict[str, list[Statement]]:
        """The statements that hold a literal, by their labels."""
        by_label = defaultdict(list)
        for statement in self._statements:
            if "assert" not in statement.tokens[0].text.lower() and literals_in(statement.tokens, self.language):
                by_label[label_of(statement, self.language)].append(statement)
        return dict(by_label)

    def declarations_of(self, name: str) -> list[Definition]:
        """Return a variable's or a field's, from this file, or else from those beside it."""
        return self._nearest(name, Kind.DECLARED, rf"\b{re.escape(name)}\b")

    def _type_named(self, name: str) -> list[Definition]:
        sign = rf"(typedef\b[^;]{{0,200}}|\}}\s*|(using|type|struct|class|record|define|const)\s+)\b{re.escape(name)}\b"
        return [] if self.language in ("python", "javascript") else self._nearest(name, Kind.TYPE, sign)

    def _nearest(self, name: str, kind: Kind, sign: str) -> list[Definition]:
        """Only a file that shows the `sign` is parsed."""
        if own := [one for one in self.definitions.get(name, ()) if one.kind == kind]:
            return own
        files = (file for file in self._neighbours if name in file.text and re.search(sign, file.text))
        found = (one for file in files for one in file.definitions.get(name, ()))
        return [one for one in found if one.kind == kind and not one.block.in_function]

    @cached_property
    def _statements(self) -> list[Statement]:
        found = statements(token_trees(self.text, self.language), self.language, self.text)
        return sorted(found, key=lambda statement: statement.tokens[0].start)

    @cached_property
    def _neighbours(self) -> list["SourceFile"]:
        """In C, the headers that it includes. In other languages, the files of its folder and the one above."""
        files = {self._read_at.resolve(): self}
        waiting = [self]
        while waiting:
            for path in waiting.pop()._used_paths():
                with suppress(InputError):
                    if path not in files and len(files) < _MAX_NEIGHBOURS:
                        files[path] = SourceFile(path)
                        waiting += [files[path]] * (self.language == "cpp")
        return list(files.values())[1:]

    def _used_paths(self) -> Iterator[Path]:
        folder = self._read_at.parent
        if self.language == "cpp":
            for name in _INCLUDE.findall(self.text):
                paths = (folder / place / name for place in _HEADER_FOLDERS)
                yield from [path.resolve() for path in paths if os.path.isfile(path)][:1]
        else:
            for pattern in ("*", "../*", "*/*"):
                yield from sorted(path.resolve() for path in folder.glob(pattern + self._read_at.suffix))
