"""The protocol's fixed handicap points."""

from engine.go.rules.board import point_at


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
