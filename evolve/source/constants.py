"""The constants that a job can name in some files: one by its name, or all of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from engine.errors import InputError, shown, suggest
from evolve.source.files import SourceFile
from evolve.source.names import SEPARATOR, Constant, look_up
from evolve.source.syntax.definitions import Definition, Kind
from evolve.source.syntax.expressions import literals_in
from evolve.source.syntax.literals import Literal
from evolve.source.syntax.tokens import split
from evolve.source.syntax.values import NotPlain, leaves, read_value

_SHORTEST_LIST = 5


def find_constant(files: Sequence[SourceFile], name: str) -> Constant:
    """Return the one constant of that name in any of the files. Raises InputError."""
    if constant := look_up(files, name):
        return constant
    raise _missing(files, name)


def plain_constants(files: Sequence[SourceFile]) -> list[Constant]:
    """Return the numbers and tables that a pattern can match, each under its shortest name."""
    return [constant for constant, definition in _named(files) if not _is_working_variable(constant, definition)]


def all_constants(files: Sequence[SourceFile]) -> list[Constant]:
    """Return every number that can be named, once, in the files' order."""
    found = [constant for constant, _ in _named(files)]
    taken = {(constant.file, literal.start) for constant in found for literal in constant.literals}
    for file in files:
        for names, literals, is_list in _expressions(file):
            starts = {(file, literal.start) for literal in literals}
            if is_list and not starts & taken and (table := _first_to_mean(files, names, file, literals[0])):
                found.append(table)
                taken |= starts
            for place, literal in enumerate(literals):
                parts = (f"{name}.{place}" if len(literals) > 1 or "@" not in name else name for name in names)
                if (file, literal.start) not in taken and (constant := _first_to_mean(files, parts, file, literal)):
                    found.append(constant)
                    taken.add((file, literal.start))
    return sorted(found, key=lambda constant: (files.index(constant.file), constant.literals[0].start))


def _missing(files: Sequence[SourceFile], name: str) -> InputError:
    for file in files:
        spelt = r"\s*(?:\.|::|->)\s*".join(map(re.escape, re.split(SEPARATOR, name)))
        if mention := re.search(rf"(?<!\w){spelt}(?!\w)", file.text) if name else None:
            return InputError(
                f"{file.place_of(mention.start())}: {name} is mentioned, but never given a value in a form that a "
                f"gene can have. Name the file that defines it, or see `evolve genes {file.path}`."
            )
    names = [constant.name for constant in (all_constants if "@" in name else plain_constants)(files)]
    paths = ", ".join(str(file.path) for file in files[:5]) + ", ..." * (len(files) > 5)
    cure = suggest(name, names) if names else "Name the file that defines it."
    return InputError(f"{paths}: no constant or array is named {shown(name)}. {cure}")


def _named(files: Sequence[SourceFile]) -> Iterator[tuple[Constant, Definition]]:
    for file in files:
        taken: set[int] = set()
        for one in _in_order(file):
            first = next(
                (
                    leaf
                    for leaf in leaves(read_value(one.value, file.language, file.types.apply))
                    if isinstance(leaf, Literal)
                ),
                None,
            )
            if (
                first
                and first.start not in taken
                and (constant := _first_to_mean(files, _names(file, one), file, first, one))
            ):
                taken.update(literal.start for literal in constant.literals)
                yield constant, one


def _expressions(file: SourceFile) -> Iterator[tuple[list[str], list[Literal], bool]]:
    """Yield the names of each expression, its literals, and whether they are a table, as a call's or a match's are."""
    for one in _in_order(file):
        if one.kind < Kind.ELEMENT and isinstance(read_value(one.value, file.language, file.types.apply), NotPlain):
            yield _names(file, one), literals_in(one.value, file.language), False
    for label, statements in file.labelled.items():
        for scope in dict.fromkeys(one.block.scope for one in statements):
            same = [one.tokens for one in statements if one.block.scope == scope]
            literals = [literal for tokens in same for literal in literals_in(tokens, file.language)]
            items = [item for tokens in same for item in split(tokens, ",") if item]
            is_list = len(literals) >= _SHORTEST_LIST and all(item[-1].kind == "number" for item in items)
            yield _qualified(file, scope[:-1], [*scope[-1:], label]), literals, is_list and len(items) == len(literals)


def _in_order(file: SourceFile) -> list[Definition]:
    found = (one for named in file.definitions.values() for one in named if one.value)
    return sorted(found, key=lambda one: one.name.start)


def _names(file: SourceFile, definition: Definition) -> list[str]:
    return _qualified(file, definition.block.scope, [*definition.owners, definition.name.text])


def _qualified(file: SourceFile, scope: Sequence[str], path: Sequence[str]) -> list[str]:
    outer = [file.path.stem, *scope]
    return [".".join([*outer[first:], *path]) for first in range(len(outer), -1, -1)]


def _first_to_mean(
    files: Sequence[SourceFile],
    names: Iterable[str],
    file: SourceFile,
    literal: Literal,
    within: Definition | None = None,
) -> Constant | None:
    """Return the constant of the first name that leads to this literal, or into that definition."""
    start, end = (within.value[0].start, within.value[-1].end) if within else (literal.start, literal.end)
    for name in names:
        with suppress(InputError):
            constant = look_up(files, name)
            if constant and constant.file is file and start <= constant.literals[0].start < end:
                return constant
    return None


def _is_working_variable(constant: Constant, definition: Definition) -> bool:
    """In a function, a sum starts at 0, and a counter shares its name with others."""
    is_shared = not definition.owners and constant.name != definition.name.text and definition.kind == Kind.DECLARED
    return definition.block.in_function and (is_shared or not (constant.shape or constant.values))
