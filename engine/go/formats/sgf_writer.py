"""A finished game as SGF."""

from sgfmill import sgf

from engine import __version__
from engine.game import Pairing
from engine.go.rules.board import PASS, STRIDE
from engine.go.rules.state import CAPPED, PASSED, REPEATED, GameState, Outcome

_ENDINGS = {PASSED: "Two passes.", REPEATED: "Drawn by a repeat.", CAPPED: "Scored as it stood at the move cap."}


def as_sgf(state: GameState, pairing: Pairing, komi: float, outcome: Outcome) -> str:
    size = state.board.size
    game = sgf.Sgf_game(size)
    ending = f"Forfeit at {outcome.forfeit}." if outcome.forfeit else _ENDINGS.get(state.ending, "Resigned.")
    black, white = (player.name.encode(errors="replace").decode() for player in pairing.players)
    properties = {
        "AP": ("Yenilmez", __version__),
        "PB": black,
        "PW": white,
        "KM": komi,
        "RU": "Chinese" if state.board.has_ko_rule else "Contest",
        "RE": _result(outcome),
        "C": f"Seed {pairing.seed}; the first {state.opening_moves} moves are its opening. {ending}",
    }
    for name, value in properties.items():
        game.get_root().set(name, value)
    for number, point in enumerate(state.moves[: state.move_count]):
        row, column = divmod(point, STRIDE)
        game.extend_main_sequence().set_move("bw"[number % 2], None if point == PASS else (size - row, column - 1))
    return str(game.serialise().decode())


def _result(outcome: Outcome) -> str:
    if outcome.lead == 0:
        return "0"
    margin = "F" if outcome.forfeit else "R" if outcome.resigned else f"{abs(outcome.lead):g}"
    return f"{'B' if outcome.lead > 0 else 'W'}+{margin}"
