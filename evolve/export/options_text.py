"""A champion as text to paste into its engine. It comes from the weights file alone, and runs nothing."""

from engine.weights import WeightsFile
from evolve.export.into import found_in_run
from evolve.external.pasting import PASTE_FORMATS, plain_lines


def as_options(file: WeightsFile) -> str:
    """Raises SettingError for a name or a value that isn't one line."""
    lines = plain_lines(file) if found_in_run(file) else PASTE_FORMATS.get(file.game.lower(), plain_lines)(file)
    return "".join(f"{line}\n" for line in lines)
