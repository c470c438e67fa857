import pytest

from evolve.text.durations import format_duration, parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("1.5h", 5400), ("1h 30m", 5400), ("2 Hours", 7200), ("90", None), ("5ms", None), ("1:30", None)],
)
def test_times_as_people_write_them(text, seconds):
    assert parse_duration(text) == seconds


def test_times_are_shown_in_their_two_largest_units():
    assert [format_duration(seconds) for seconds in (0, 59.6, 3661, 90_000)] == ["0s", "1m", "1h1m", "1d1h"]
