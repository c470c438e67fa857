"""Text in which `{name}` stands for a gene's value. `{{` and `}}` are plain braces."""

import re
from collections.abc import Mapping

_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


def names_in(template: str) -> list[str]:
    return [name for name in _FIELD.findall(template) if name]


def filled(template: str, values: Mapping[str, object]) -> str:
    """A name without a value stays as it is."""
    return _FIELD.sub(lambda found: str(values.get(found[1], found[0])) if found[1] else found[0][0], template)
