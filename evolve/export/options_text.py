"""A champion as text to paste into its engine. It comes from the weights file alone, and runs nothing."""

import numpy as np

from engine.errors import SettingError
from engine.weights import WeightsFile
from evolve.export.option_formats import OPTION_FORMATS, plain_lines
from evolve.external.programs import one_line
from evolve.source.found import found_in_run


def as_options(file: WeightsFile) -> str:
    """Raises SettingError for a name or a value that isn't one line."""
    lines = plain_lines(file) if found_in_run(file) else OPTION_FORMATS.get(file.game.lower(), plain_lines)(file)
    return "".join(f"{line}\n" for line in lines)


def as_parameter_list(file: WeightsFile) -> str:
    """Return OpenBench's `name, value` lines. A table has a line for each cell, named as in C. Raises SettingError."""
    lines = []
    for name, values in file.values.items():
        if "," in one_line(name, name) or name.startswith(("=", "+", "-", "@")):
            raise SettingError((name,), "a list can't hold a name with a comma, or like a formula. Export to .json.")
        for cell, value in np.ndenumerate(np.asarray(values, dtype=np.float64)):
            lines.append(f"{name}{''.join(f'[{i}]' for i in cell)}, {np.format_float_positional(value, trim='-')}\n")
    return "".join(lines)
