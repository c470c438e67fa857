"""Handicap stones: their fixed points, as GTP defines them, and what White gets for them."""

from engine.go.rules.board import point_at

# For each set of area-scoring rules, how many handicap stones earn White no point. None: no stone earns one.
FREE_STONES = {"chinese": 0, "aga": 1, "new_zealand": None, "tromp_taylor": None}


def rules_named(text: str) -> str | None:
    """Return the key of FREE_STONES that a client or an SGF file means, if any."""
    name = "_".join(text.lower().replace("-", " ").split())
    return {"nz": "new_zealand", "cn": "chinese"}.get(name, name if name in FREE_STONES else None)


def compensation(rules: str | None, stones: int) -> int:
    """Return the points that White gets beside the komi."""
    free = FREE_STONES[rules] if rules else None
    return 0 if free is None or stones < 2 else stones - free


def most_fixed_stones(size: int) -> int:
    return 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9


def fixed_points(size: int, count: int) -> list[int]:
    """`count` is from 2 to `most_fixed_stones`."""
    near = 3 if size < 13 else 4
    middle, far = (size + 1) // 2, size + 1 - near
    corners = [(far, near), (near, far), (near, near), (far, far)]
    sides = [(middle, near), (middle, far), (far, middle), (near, middle)]
    has_centre = count > 4 and count % 2 == 1
    places = [*corners, *sides][: count - has_centre] + [(middle, middle)] * has_centre
    return [point_at(*place) for place in places]
