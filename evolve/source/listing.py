"""`evolve genes`: every number that a job can name, as a list to paste."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from evolve.source.constants import all_constants, plain_constants
from evolve.source.files import SourceFile
from evolve.source.names import Constant

_VALUES_SHOWN = 8
_CODE_SHOWN = 70
_NAME_COLUMN = 32


def list_genes(paths: Sequence[Path]) -> str:
    """Raises InputError."""
    files = list({path.resolve(): SourceFile(path) for path in paths}.values())
    constants, plain = all_constants(files), {constant.name for constant in plain_constants(files)}
    if not constants:
        raise InputError(f"{paths[0]}: holds no number that a gene can be. Give the files of the evaluation.")
    lines = ["genes:"]
    for is_plain, title in ((True, "Constants and tables"), (False, "Other numbers")):
        for file in files:
            entries = [
                _entry(one, is_plain) for one in constants if one.file is file and (one.name in plain) == is_plain
            ]
            lines += [f"  # {title} in {_printable(str(file.path))}", *entries] * bool(entries)
    return "\n".join(lines)


def _entry(constant: Constant, is_plain: bool) -> str:
    is_word = re.fullmatch(r"[A-Za-z_][\w.@]*", constant.name) and constant.name.lower() not in (
        "null",
        "true",
        "false",
    )
    name = constant.name if is_word else json.dumps(constant.name)
    values = [f"{literal.value:.15g}" for literal in constant.literals[:_VALUES_SHOWN]]
    value = ", ".join(values) + ", ..." * (len(constant.literals) > _VALUES_SHOWN)
    shape = f", shape {list(constant.shape)}" * bool(constant.shape)
    file, line = constant.file, constant.line
    if not is_plain:  # Its name says little, so its line is shown.
        line = file.line_of(constant.literals[0].start)
        code = _printable(file.text[file.line_starts[line - 1] :][:1000].splitlines()[0])
        value += f" in `{code[:_CODE_SHOWN]}{'...' * (len(code) > _CODE_SHOWN)}`"
    return f"  - {name:<{_NAME_COLUMN}} # line {line}{shape}: {value}"


def _printable(text: str) -> str:
    return "".join(letter if letter.isascii() and letter.isprintable() else "?" for letter in " ".join(text.split()))
