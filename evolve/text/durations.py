"""Lengths of time as people write them."""

import re

_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_PART = r"(\d+(?:\.\d+)?) *(d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?) *"


def parse_duration(text: str) -> float | None:
    """Return the seconds in 90s, 1.5h, 1h30m or 2 hours. A bare number could mean anything, so it gives None."""
    text = text.strip().lower()
    if not re.fullmatch(f"(?:{_PART})+", text):
        return None
    return sum(float(number) * _UNITS[unit[0]] for number, unit in re.findall(_PART, text))


def format_duration(seconds: float) -> str:
    """Give the largest unit and the next, in a form that `parse_duration` reads."""
    left = round(seconds)
    parts: list[str] = []
    for unit, size in _UNITS.items():
        if left >= size or parts:
            parts.append(f"{left // size}{unit}")
            left %= size
    return "".join(part for part in parts[:2] if not part.startswith("0")) or "0s"
