"""Writing a champion into the user's own source files."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError, SettingError
from engine.files import open_atomically
from engine.weights import WeightsFile, read_weights
from evolve.export.edits import KnownNumbers
from evolve.export.tables import tables_of
from evolve.report.outcome import verdict_sentence, verdict_table
from evolve.source.constants import find_constant
from evolve.source.files import SourceFile
from evolve.source.found import Found, check_no_overlap, found_in_run
from evolve.source.names import Constant, look_up
from evolve.source.rewriting import rewritten
from evolve.text.tables import aligned

_NAMES_SHOWN = 10


class Written(NamedTuple):
    changed: dict[Path, int]  # How many numbers, in each file.
    left_out: list[str]  # The genes that none of the files defines.
    edited: list[str]  # Those in which the user has edited numbers that the run left alone.
    verdict: str  # What the run's last games proved, or nothing if these numbers are not its champion.

    def __str__(self) -> str:
        lines = [f"{path}: {count:,} number{'s' * (count != 1)} changed" for path, count in self.changed.items()]
        notes = {"Not defined there, and so not written": self.left_out, "Your edits are kept in": self.edited}
        for note, names in notes.items():
            lines += [f"{note}: {', '.join(names[:_NAMES_SHOWN])}" + ", ..." * (len(names) > _NAMES_SHOWN)] * bool(
                names
            )
        if not self.verdict:
            return "\n".join([*lines, "These are not a finished run's champion, so nothing is proven of them."])
        caveat = "This verdict is on the whole champion, and not on these files as they now stand."
        return "\n".join([*lines, self.verdict, *[caveat] * any(notes.values())])


def export_into(source: Path, paths: Sequence[Path]) -> Written:
    """Every file is checked before any is written. Raises InputError."""
    champion = read_weights(source)
    try:
        tables = tables_of(champion)
    except SettingError as error:
        raise InputError(f"{champion.path}: {error}") from None
    files = list({path.resolve(): SourceFile(path) for path in paths}.values())
    in_run = found_in_run(champion)
    constants = [
        _in_shape(one, tables[one.name], in_run.get(one.name)) for one in _constants(files, list(tables), in_run)
    ]
    check_no_overlap(constants)
    fitted = {constant: _fitted(constant, tables[constant.name], in_run.get(constant.name)) for constant in constants}
    known = KnownNumbers(champion)
    values = {constant: known.with_edits_kept(constant, numbers) for constant, numbers in fitted.items()}
    by_file = {file: {one: numbers for one, numbers in values.items() if one.file is file} for file in files}
    for file, numbers in by_file.items():
        if not numbers:
            raise InputError(f"{file.path}: defines none of the genes of {champion.path}. Give the file that does.")
        if not (os.access(file.path, os.W_OK) and os.access(file.path.resolve().parent, os.W_OK)):
            raise InputError(f"{file.path}: it or its folder is read-only. Allow writing, and export again.")
    changed = {file.path: sum(int((one.values != new).sum()) for one, new in by_file[file].items()) for file in files}
    known.record()
    _write_all({file.path: rewritten(file, numbers) for file, numbers in by_file.items() if changed[file.path]})
    written = {constant.name for constant in constants}
    edited = [constant.name for constant in constants if (values[constant] != fitted[constant]).any()]
    return Written(changed, [name for name in tables if name not in written], edited, _verdict(champion))


def _verdict(champion: WeightsFile) -> str:
    try:
        outcome = champion.provenance["stages"][-1]
        if len(champion.provenance["stages"]) < len(champion.provenance["job"].get("stages", [outcome])):
            return ""
        return "\n".join([verdict_sentence(outcome), *aligned(verdict_table(outcome), indent="  ")])
    except (LookupError, TypeError, AttributeError):  # Provenance is free-form in a file made by hand.
        return ""


def _constants(files: Sequence[SourceFile], names: Sequence[str], in_run: dict[str, Found]) -> list[Constant]:
    """A gene may be missing only if it could be in a file that wasn't given."""
    run_files = {found.file for found in in_run.values()}
    constants = []
    for name in names:
        home = PurePosixPath(in_run[name].file).parts if name in in_run else None
        homes = [file for file in files if home and file.path.absolute().parts[-len(home) :] == home]
        is_owed = bool(homes) or (name in in_run and len(files) >= len(run_files))
        if constant := look_up(homes, name) or look_up(files, name):  # It may have moved to another of the files.
            constants.append(constant)
        elif is_owed:
            find_constant(files, name)  # Which says what is missing.
    return constants


def _in_shape(constant: Constant, table: NDArray[Any], found: Found | None) -> Constant:
    is_as_in_run = found is not None and np.prod(found.shape) == table.size
    return (found if found and is_as_in_run else Found("", table.shape, "")).fit(constant)


def _fitted(constant: Constant, table: NDArray[Any], found: Found | None) -> NDArray[Any]:
    """Return the gene's numbers in the constant's shape, if the constant can hold them."""
    subject, numbers = f"{constant.place}: {constant.name}", table.ravel()[constant.cells]
    if not (found and found.fixed) and table.ravel()[list(constant.zeros)].any():
        raise InputError(f"{subject} leaves out zeros where the champion has other numbers. Write every number out.")
    was_made_real = found is not None and found.kind == "integer"  # The job gave whole literals `kind: real`.
    may_be_real = not constant.is_whole or (was_made_real and constant.takes_fractions)
    for literal, number in zip(constant.literals, numbers.tolist(), strict=True):
        if number % 1 and (literal.limits or not may_be_real):
            cure = "Give it a real type" if literal.limits else "Write them as reals, as in 1.0"
            raise InputError(f"{subject} holds whole numbers, and the champion's are not. {cure}.")
        if literal.limits and not literal.limits[0] <= number <= literal.limits[1]:
            problem = "has a type that only holds {:,} to {:,}".format(*literal.limits)
            raise InputError(f"{subject} {problem}, and the champion has {number:,}. Widen it.")
    fitted = np.zeros(constant.shape)
    fitted.flat[constant.cells] = numbers
    return fitted


def _write_all(texts: dict[Path, bytes]) -> None:
    """Each file's draft is on the disk before any is replaced. A link stays a link."""
    with ExitStack() as drafts:
        for path, data in texts.items():
            stream = drafts.enter_context(open_atomically(path.resolve(), mode=path.stat().st_mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
