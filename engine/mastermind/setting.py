"""The board, the colours and the codebreaker that a command's flags ask for."""

import argparse
from dataclasses import dataclass
from typing import Any

from engine.console.command import chosen_weights
from engine.errors import InputError, SettingError, shown
from engine.mastermind.baselines import baselines_for
from engine.mastermind.breaker import Breaker
from engine.mastermind.genes import MASTERMIND_GENES
from engine.mastermind.palette import Palette, take_code, words_of
from engine.mastermind.position import Strategy
from engine.mastermind.rules import Code, Shape
from engine.options import one_of
from engine.weights import WeightsFile, shipped_champion

_GENERAL_CHAMPION = "mastermind-5x8"  # It has no genes that are fitted to one board's positions.


@dataclass(frozen=True)
class Setting:
    shape: Shape
    palette: Palette | None  # None if the colours were only counted.
    strategy: Strategy

    def read_code(self, text: str, palette: Palette | None = None) -> tuple[Code, Palette]:
        """Return a code of the board, and the palette in which it is written."""
        palette = palette or self.palette
        known = [symbol.lower() for symbol in palette.symbols] if palette else []
        colours, rest = take_code(words_of(text), self.shape.pegs, known)
        palette = palette or Palette.fitting(colours, self.shape.colours)
        code = palette.read(colours)
        if rest or not (self.shape.repeats or len(set(code)) == len(code)):
            kind = "pegs" if self.shape.repeats else "pegs of different colours"
            raise InputError(f"{shown(text)} is not a code. Give {self.shape.pegs} {kind}.")
        return code, palette


def add_setting_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pegs", type=int, metavar="N", help="default: what the weights evolved on, or 4")
    parser.add_argument("--colours", "--colors", metavar="N|LIST", help="how many, or which: RGBYOP or red,green,...")
    parser.add_argument("--repeats", action=argparse.BooleanOptionalAction, help="may a code repeat a colour?")
    parser.add_argument("--strategy", metavar="NAME", help=f"instead of weights: {', '.join(baselines_for(True))}")


def read_setting(options: argparse.Namespace, built_in: WeightsFile | None = None) -> Setting:
    """Raises InputError."""
    file = chosen_weights(options, "", built_in) if options.weights or built_in else None
    text = options.colours
    is_count = text is None or (text.isascii() and text.isdigit() and len(text) < 4 and not text.startswith("0"))
    palette = None if is_count else Palette.named(text)
    colours = len(palette.symbols) if palette else text and int(text)
    flags = {"pegs": options.pegs, "colours": colours, "repeats": options.repeats}
    trained: dict[str, Any] = file.trained_options() if file else {}
    try:
        shape = Shape.of(
            Shape()._asdict() | trained | {key: value for key, value in flags.items() if value is not None}
        )
        if options.strategy:
            baselines = baselines_for(shape.repeats)
            return Setting(shape, palette, baselines[one_of(vars(options), "strategy", baselines)])
    except SettingError as error:
        raise InputError(f"--{error}") from None
    weights = (file or chosen_weights(options, _champion_for(shape))).weights_for("mastermind", MASTERMIND_GENES)
    return Setting(shape, palette, Breaker(weights, shape))


def _champion_for(shape: Shape) -> str:
    name = "mastermind" if shape == Shape() else f"mastermind-{shape.pegs}x{shape.colours}"
    return name if shape.repeats and shipped_champion(name).exists() else _GENERAL_CHAMPION
