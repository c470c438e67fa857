"""One game between two GTP engines, under standard rules. A breach of the protocol is a fault, never a result."""

from collections.abc import Sequence

from engine.conversation import Conversation
from engine.errors import shown
from engine.go.board import BLACK, EMPTY, PASS, Board, remove_chain
from engine.go.referee import Outcome
from engine.go.rules import Flood, black_lead, is_legal
from engine.go.selfplay import OUTSIDE, PASSED, WAITING, Bout, Seat, continue_bout, play_bout
from engine.go.vertex import format_vertex, read_vertex


class GtpEngine:
    """Every method raises ProgramFault."""

    def __init__(self, program: Conversation, seconds: float) -> None:
        self._program, self._seconds = program, seconds

    def ask(self, command: str, may_fail: bool = False) -> str:
        """Return the answer. If the command may fail and does, that is empty."""
        self._program.expect_silence()
        self._program.say(command, self._seconds)
        while not (first := self._program.hear()):
            pass
        if not first.startswith(("=", "?")):
            raise self._program.fault(f"answered {shown(command)} with {shown(first)}, which is not GTP")
        answer = "\n".join([first[1:], *iter(self._program.hear, "")]).strip()
        if first.startswith("?") and not may_fail:
            raise self._program.fault(f"refused {shown(command)}: {shown(answer)}")
        return answer if first.startswith("=") else ""

    def new_game(self, size: int, komi: float) -> None:
        for command in (f"boardsize {size}", "clear_board", f"komi {komi:g}"):
            self.ask(command)

    def move(self, board: Board) -> int | None:
        """Return a legal move, or None for a resignation."""
        answer = self.ask(f"genmove {'b' if board.to_move == BLACK else 'w'}")
        point = read_vertex(answer, board.size)
        if answer.lower() != "resign" and (point is None or (point != PASS and not is_legal(board, point))):
            raise self._program.fault(f"made the illegal move {shown(answer)}")
        return point

    def dead_stones(self, size: int) -> set[int]:
        points = (read_vertex(word, size) for word in self.ask("final_status_list dead", may_fail=True).split())
        return {point for point in points if point}


def referee_gtp(bout: Bout, engines: Sequence[GtpEngine], seed: int, komi: float) -> Outcome:
    """Play a game, whose moves stay in `bout`. After two passes, the chains that both call dead are taken off."""
    seat, board, known = Seat(kind=OUTSIDE), bout.board, [0, 0]
    play_bout(bout, seat, seat, seed)

    def caught_up(own: int) -> GtpEngine:
        for number in range(known[own], bout.move_count):
            engines[own].ask(f"play {'bw'[number % 2]} {format_vertex(bout.moves[number], board.size)}")
        known[own] = bout.move_count + 1  # It knows its own next move.
        return engines[own]

    while bout.ending == WAITING:
        point = caught_up(board.to_move - BLACK).move(board)
        if point is None:
            return Outcome(board.size**2 * (-1 if board.to_move == BLACK else 1), resigned=True)
        continue_bout(bout, seat, seat, point)
    if bout.ending == PASSED:
        for point in caught_up(0).dead_stones(board.size) & caught_up(1).dead_stones(board.size):
            if board.stone[point] != EMPTY:
                remove_chain(board, board.chain[point])
    return Outcome(black_lead(board, Flood()) - komi)
