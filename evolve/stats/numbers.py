"""Numbers as a person reads them: in the terminal, on a plot and in the report."""


def format_number(value: float, digits: int = 6, signed: bool = False) -> str:
    """Give so many significant digits, but all of a whole part, so that only extremes need an exponent."""
    sign = "+" * signed
    return f"{value:{sign}.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:{sign}z.{digits}g}"


def format_count(count: float) -> str:
    """A count of games has a fraction where a game's exact odds are known."""
    return f"{count:,.1f}".removesuffix(".0")
