"""The codebreaker's genes. A guess costs the sum of its parts' costs, and the cheapest guess is played.

A part's cost is `size * curve(size) * (1 + factor / 1000) + offset`, where the curve stands for the guesses that each
of its codes will still take, and the factor and the offset belong to its reply. The `any` genes always count; to them
are added those of the band in which the number of remaining codes lies.
"""

from engine.genes import Gene

KNOTS = (1, 2, 3, 4, 6, 9, 14, 22, 40, 80, 200, 600, 4000, 100_000)  # The part sizes at which the curve can bend.
BAND_TOPS = (4, 6, 9, 13, 20, 30, 45, 68, 100, 150, 225, 340, 1000, 4000, 100_000)
MOST_REPLY_PEGS = 5  # The replies of a longer code are scaled down to these.
REPLIES = [(black, pegs - black) for pegs in range(MOST_REPLY_PEGS + 1) for black in range(pegs + 1)]

# Each band has the same genes, at these places.
LOG, PART, COULD_WIN, CURVE = range(4)
FACTOR = CURVE + len(KNOTS)
OFFSET = FACTOR + len(REPLIES)
BAND_LENGTH = OFFSET + len(REPLIES)

_LIMIT = 1_000_000  # Costs then fit in 64 bits.


def _band(name: str, when: str, top: int) -> list[Gene]:
    def gene(suffix: str, meaning: str, step: int, unused: bool = False) -> Gene:
        return Gene(f"{name}_{suffix}", -_LIMIT, _LIMIT, 0, "integer", f"{when}: {meaning}", name, step, frozen=unused)

    whole_part = 100 if name == "any" else 100 + 4 * min(top, 4000)  # A large position has large costs.
    knots = zip((0, *KNOTS), KNOTS, strict=False)
    return [
        gene("log", "what the curve rises by when a part's size doubles", 100 if name == "any" else 20),
        gene("part", "the cost of any part", whole_part),
        gene("could_win", "the cost of a guess that could be the secret", whole_part),
        *(
            gene(f"curve_{size}", f"the curve at a size of {size}", 20, unused=below >= top - 1)
            for below, size in knots
        ),
        *(gene(f"factor_{b}b{w}w", f"the factor for {b} black and {w} white", 20) for b, w in REPLIES),
        *(gene(f"offset_{b}b{w}w", f"the offset for {b} black and {w} white", whole_part) for b, w in REPLIES),
    ]


MASTERMIND_GENES = _band("any", "always", BAND_TOPS[-1]) + [
    gene for top in BAND_TOPS for gene in _band(f"upto{top}", f"in the band up to {top} codes", top)
]
