"""Text in which `{name}` stands for a gene's value. `{{` and `}}` are plain braces."""

import re
from collections.abc import Mapping

import numpy as np

from engine.genes.values import narrowest

_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


def names_in(template: str) -> list[str]:
    return [name for name in _FIELD.findall(template) if name]


def as_text(value: object) -> str:
    """A table is written as nested lists, as a script gets it."""
    return str(narrowest(value).tolist() if isinstance(value, np.ndarray) else value)


def filled(template: str, values: Mapping[str, object]) -> str:
    """A name without a value stays as it is."""
    return _FIELD.sub(lambda found: as_text(values.get(found[1], found[0])) if found[1] else found[0][0], template)
