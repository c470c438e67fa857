"""What learning remembers between generations, beside what each individual inherits."""

from dataclasses import dataclass, field

from engine.genes import Vector


@dataclass
class Scales:
    value: float
    choice: float
    features: Vector  # Each gene's typical feature value, or 0 until one is seen.
    damping: float = 1.0  # Divides the rate.


@dataclass
class LearningState:
    games: list[list[bytes]] = field(default_factory=list)  # The transcripts of the latest generations, oldest first.
    scales: Scales | None = None
    genomes: list[Vector] = field(default_factory=list)  # If the games are pooled: what played them.
    records_checksum: int | None = None  # Only in runs that were begun before there was game-files.json.
