"""Finding the constant that a name means.

A name is a path. It may begin with any of the file, classes and functions that hold a definition, goes on with the
definition's own name or a statement's label, and may end in parts of the value: `Weights.table.2`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError, shown, suggest
from engine.genes import Vector
from evolve.source.files import SourceFile
from evolve.source.syntax.definitions import Definition, Kind
from evolve.source.syntax.expressions import literals_in
from evolve.source.syntax.literals import Literal
from evolve.source.syntax.shapes import Shape, cells_of, declared_shape, with_zeros, without_spare_braces, written_shape
from evolve.source.syntax.tokens import texts
from evolve.source.syntax.values import ZERO, Array, NotPlain, Value, leaves, read_value

SEPARATOR = r"\.|::|->"

_Match = tuple[SourceFile, Definition]


@dataclass(frozen=True, eq=False)
class Constant:
    """A cell that is no literal, such as `INF`, is never written, and reads as 0."""

    name: str
    file: SourceFile
    line: int
    shape: Shape  # () for one number.
    literals: Sequence[Literal]
    cells: NDArray[np.intp]  # The flat place of each literal.
    zeros: Sequence[int]  # Those of the cells that C fills in.
    keys: Sequence[str]  # Of its outermost items, if they have any.
    written: "Constant | None" = None  # Without the zeros that C fills in, if there are any.

    @property
    def values(self) -> Vector:
        values = np.zeros(self.shape)
        values.flat[self.cells] = [literal.value for literal in self.literals]
        return values

    @property
    def is_whole(self) -> bool:
        return all(literal.is_whole or literal.limits for literal in self.literals)

    @property
    def takes_fractions(self) -> bool:
        limited = (literal.limits or (self.is_whole and literal.is_always_whole) for literal in self.literals)
        return not any(limited)

    @property
    def limits(self) -> tuple[int, int] | None:
        """What the types of all its cells can hold, if any is known to be whole."""
        known = {literal.limits for literal in self.literals if literal.limits}
        return (max(low for low, _ in known), min(high for _, high in known)) if known else None

    @property
    def place(self) -> str:
        return f"{self.file.path}, line {self.line}"


def look_up(files: Sequence[SourceFile], name: str) -> Constant | None:
    """Return None if none of the files defines the name. Raises InputError if it can't be a gene."""
    path, failure = re.split(SEPARATOR, name), None
    for end in range(1, len(path) + 1):
        for reading in _readings(files, path[:end], name):
            try:
                return _filled_constant(name, *reading(), path[end:])
            except InputError as error:
                failure = error
    if failure:
        raise failure
    return None


def shape_words(shape: Sequence[int]) -> str:
    return f"of shape {list(shape)}" if shape else "one number"


def _readings(
    files: Sequence[SourceFile], path: Sequence[str], name: str
) -> Iterator[Callable[[], tuple[SourceFile, int, Value, Definition | None]]]:
    """Yield what the path may mean: its one definition, the elements that are assigned, or a statement's literals."""
    *outer, last = path
    labelled = [(file, one) for file in files if "@" in last for one in file.labelled.get(last, ())]
    if labelled := [(file, one) for file, one in labelled if _is_within(outer, file, one.block.scope)]:
        places = [(file, one.block.scope, one.tokens[0].start) for file, one in labelled]
        literals = [literal for file, one in labelled for literal in literals_in(one.tokens, file.language)]
        yield partial(_statement_literals, name, places, literals)
    named = [(file, one) for file in files for one in file.definitions.get(last, ()) if one.value]
    named = [(file, one) for file, one in named if _is_within(outer, file, (*one.block.scope, *one.owners))]
    if whole := [(file, one) for file, one in named if one.kind < Kind.ELEMENT and not _is_filled_later(file, one)]:
        best = min(one.kind for _, one in whole)
        yield partial(_definition, name, outer, [(file, one) for file, one in whole if one.kind == best])
    if elements := [(file, one) for file, one in named if one.kind == Kind.ELEMENT and _has_literal(file, one)]:
        yield partial(_elements, name, elements)


def _is_within(outer: Sequence[str], file: SourceFile, scope: Sequence[str]) -> bool:
    rest = iter((file.path.stem, *scope))
    return all(name in rest for name in outer)


def _is_filled_later(file: SourceFile, definition: Definition) -> bool:
    """Is it `{0}` or `{}`, with the real numbers assigned to its elements or its fields?"""
    name = definition.name.text
    if definition.value[-1].text != "{" or texts(definition.value[-1].inside) not in ([], ["0"]):
        return False
    others = (one for found in file.definitions.values() for one in found)
    return any((one.name.text == name and one.indexes) or name in one.owners for one in others)


def _has_literal(file: SourceFile, definition: Definition) -> bool:
    return Literal in map(type, leaves(read_value(definition.value, file.language, file.types.apply)))


def _twice(name: str, places: Sequence[tuple[SourceFile, Sequence[str], int]]) -> InputError:
    (first, scope, start), (second, other_scope, other_start) = places[:2]
    holders = [holder for holder in (first.path.stem, *scope) if holder not in (second.path.stem, *other_scope)]
    holders += [holder for holder in other_scope if holder not in scope and not holders]
    cure = f"Say which, as in {holders[-1]}.{name}" if holders else f"`evolve genes {first.path}` lists other names"
    return InputError(
        f"{second.place_of(other_start)}: {name} is defined twice, here and in {first.place_of(start)}. {cure}."
    )


def _definition(name: str, outer: Sequence[str], found: Sequence[_Match]) -> tuple[SourceFile, int, Value, Definition]:
    """Of several, the one that the name spells out in full is meant."""
    paths = [[*one.block.scope, *one.owners] for _, one in found]
    exact = [
        match for match, path in zip(found, paths, strict=True) if list(outer) in (path, [match[0].path.stem, *path])
    ]
    if len(exact or found) > 1:
        raise _twice(name, [(file, (*one.block.scope, *one.owners), one.name.start) for file, one in exact or found])
    file, definition = (exact or found)[0]
    value = read_value(definition.value, file.language, file.types.apply)
    declarations = [definition] if definition.declaration else _declarations(file, definition)
    if file.language == "cpp" and declarations:
        if texts(definition.value) == ["("] and file.types.is_sized(declarations[0].declaration):
            value = NotPlain(definition.value)
        value = without_spare_braces(value, declarations[0], file.types.is_sized(declarations[0].declaration))
    return file, definition.name.start, _typed(file, value, declarations), definition


def _elements(name: str, found: Sequence[_Match]) -> tuple[SourceFile, int, Value, None]:
    """Make one table of `v[0] = 100; v[1] = 300`, in the order written."""
    file, first = found[0]
    seen: dict[tuple[str, ...], _Match] = {}
    for other_file, one in found:
        same = (file, first) if (other_file, one.owners) != (file, first.owners) else seen.get(one.indexes)
        if same:
            raise _twice(
                name, [(at, (*it.block.scope, *it.owners), it.name.start) for at, it in (same, (other_file, one))]
            )
        seen[one.indexes] = other_file, one

    def table(elements: Sequence[Definition], depth: int) -> Value:
        if len(elements[0].indexes) == depth:
            return read_value(elements[0].value, file.language, file.types.apply)
        rows = defaultdict(list)
        for one in elements:
            rows["".join(one.indexes[depth : depth + 1])].append(one)
        return Array([table(row, depth + 1) for key, row in rows.items() if key], [key for key in rows if key], False)

    return file, first.name.start, _typed(file, table([one for _, one in found], 0), _declarations(file, first)), None


def _statement_literals(
    name: str, places: Sequence[tuple[SourceFile, Sequence[str], int]], literals: Sequence[Literal]
) -> tuple[SourceFile, int, Value, None]:
    """Statements of one function that differ only in their numbers share a label."""
    if others := [place for place in places if place[:2] != places[0][:2]]:
        raise _twice(name, [places[0], others[0]])
    return places[0][0], places[0][2], literals[0] if len(literals) == 1 else _row(literals), None


def _row(literals: Sequence[Literal]) -> Array:
    return Array(list(literals), [""] * len(literals), False)


def _declarations(file: SourceFile, assignment: Definition) -> list[Definition]:
    """Return those that may give an assigned name its type: of its own function, or else of any class or file."""
    found = [one for one in file.declarations_of(assignment.name.text) if one.name is not assignment.name]
    if assignment.kind == Kind.DECLARED:
        return []
    is_field = bool(assignment.owners) or assignment.kind == Kind.MEMBER
    local = [one for one in found if one.block.scope == assignment.block.scope and not is_field]
    return local or [one for one in found if not one.block.in_function]


def _typed(file: SourceFile, value: Value, declarations: Sequence[Definition]) -> Value:
    for one in declarations:
        made_by = [*one.value[:-1], *one.value[-1].inside[-3:] * (file.language == "python")] if one.value else []
        value = file.types.apply(value, one.declaration or made_by)
    return value


def _filled_constant(
    name: str, file: SourceFile, start: int, value: Value, definition: Definition | None, parts: Sequence[str]
) -> Constant:
    may_fill = file.language == "cpp" and not parts
    filled = with_zeros(value, definition, partial(_whole_number, file)) if definition and may_fill else value
    constant = _constant(name, file, start, filled, definition, parts)
    with suppress(InputError):
        if constant.zeros:
            return replace(constant, written=_constant(name, file, start, value, definition, parts))
    return constant


def _constant(
    name: str, file: SourceFile, start: int, value: Value, definition: Definition | None, parts: Sequence[str]
) -> Constant:
    subject = f"{file.place_of(start)}: {name}"
    shape: Shape | None
    if definition and not parts:
        shape = declared_shape(value, definition, partial(_whole_number, file))
    else:
        for part in parts:
            value = _part(file, value, part, subject)
        shape = written_shape(value)
    cells = cells_of(value)
    others = [cell for cell in cells if isinstance(cell, NotPlain)]
    places = [place for place, cell in enumerate(cells) if isinstance(cell, Literal)]
    conditional = [cell for cell in others if any(token.kind == "directive" for token in cell.tokens)]
    if conditional or not places:
        raise _not_plain(name, file, start, (conditional or others or [ZERO])[0], value)
    if shape is None:
        raise InputError(
            f"{subject} has only {len(cells):,} of the numbers that its dimensions call for. Write every number out."
        )
    literals = [file.types.suffix_limits(cell) for cell in cells if isinstance(cell, Literal)]
    zeros = [place for place, cell in enumerate(cells) if cell is ZERO]
    keys = value.keys if isinstance(value, Array) and any(value.keys) else []
    line = file.line_of(literals[0].start if parts else start)
    return Constant(name, file, line, shape, literals, np.array(places), zeros, keys)


def _part(file: SourceFile, value: Value, part: str, subject: str) -> Value:
    """An expression's parts are its literals."""
    if isinstance(value, NotPlain) and (literals := literals_in(value.tokens, file.language)):
        value = _row(literals)
    if not isinstance(value, Array):
        raise InputError(f"{subject}: what comes before .{part} has no parts. Name the whole of it.")
    keys = [key or str(place) for place, key in enumerate(value.keys)]
    if part not in keys and not any(key.isdigit() for key in keys):
        keys = [part if part == str(place) else key for place, key in enumerate(keys)]
    if keys.count(part) != 1:
        raise InputError(f"{subject}: there is no single part {shown(part)}. {suggest(part, keys)}")
    return value.items[keys.index(part)]


def _not_plain(name: str, file: SourceFile, start: int, cell: NotPlain, value: Value) -> InputError:
    if not cell.tokens:
        return InputError(f"{file.place_of(start)}: {name} holds no table of plain numbers. Write every number out.")
    words = shown(" ".join(file.text[cell.tokens[0].start : cell.tokens[-1].end][:200].split()))
    part = f", or name one number in it, as in {name}.0" * bool(
        cell is value and literals_in(cell.tokens, file.language)
    )
    return InputError(
        f"{file.place_of(cell.tokens[0].start)}: {name} holds {words}, which is not a plain number that a gene can "
        f"hold. Write out plain numbers{part}."
    )


def _whole_number(file: SourceFile, name: str) -> int | None:
    found = [one for one in file.definitions.get(name, ()) if one.value]
    value = read_value(found[0].value, file.language, file.types.apply) if len(found) == 1 else None
    return int(value.value) if isinstance(value, Literal) and value.is_whole and value.value > 0 else None
