"""Those whom the referee asks for moves: weights, the random player, and programs in the contest's format or GTP."""

from collections.abc import Container

from engine.errors import shown
from engine.external.pipes import Subprocess
from engine.external.processes import ProgramFault, ask_once
from engine.game import Program
from engine.genes import Weights
from engine.go.formats.contest import format_move, format_position, read_move
from engine.go.formats.transcript import Visits
from engine.go.player.player import GoPlayer
from engine.go.rules.board import BLACK, EMPTY, PASS, Board
from engine.go.rules.moves import is_legal, would_repeat
from engine.go.rules.random_play import random_move
from engine.go.rules.state import GameState, last_moves
from engine.go.rules.vertex import format_vertex, read_vertex
from engine.go.search.searcher import SearchRequest
from engine.gtp.client import GtpClient

# To check that it is deterministic, a program is asked twice on its first moves and on every tenth.
_FIRST_MOVES_CHECKED, _CHECK_EVERY = 3, 10
_RANDOM_TRIES = 20
_CLEANUP = "kgs-genmove_cleanup"


class Forfeit(Exception):
    """A contestant broke the contest's rules, and loses."""


class Contestant:
    win_rate: float | None = None  # As it saw its last move, if it tells.

    def move(self, state: GameState, seen: Container[bytes]) -> int | None:
        """Return a legal move, or None to resign. `seen` holds the boards that superko would bar."""
        raise NotImplementedError

    def dead_stones(self, state: GameState) -> set[int] | None:
        """Return the stones that it calls dead at the end of a game, or None if it has no opinion."""
        return None

    def start_cleanup(self) -> None:
        """The game goes on after a dispute. From now on, it should capture the stones that it calls dead."""


class WeightsContestant(Contestant):
    def __init__(self, weights: Weights, playouts: int, size: int, komi: float, visits: Visits) -> None:
        self._player, self._playouts, self._komi = GoPlayer(weights, size), playouts, komi
        self._visits = visits  # It adds those of each search.

    def move(self, state: GameState, seen: Container[bytes]) -> int:
        # The contest shows an entry the bare position.
        last, own_last = last_moves(state) if state.board.has_ko_rule else (PASS, PASS)
        point = self._player.move(SearchRequest(state.board, self._komi, last, own_last), self._playouts, seen)
        if result := self._player.result:
            self.win_rate = result.win_rate
            self._visits[state.move_count] = result.telling_visits()
        return point

    def dead_stones(self, state: GameState) -> set[int]:
        return set(self._player.dead_stones(SearchRequest(state.board, self._komi)))


class RandomContestant(Contestant):
    def move(self, state: GameState, seen: Container[bytes]) -> int:
        points = (random_move(state.board, state.rng) for _ in range(_RANDOM_TRIES))
        return next((point for point in points if not would_repeat(state.board, point, seen)), PASS)


class ContestProgram(Contestant):
    """One process a move. `move` raises Forfeit."""

    def __init__(self, program: Program, seconds: float) -> None:
        self._program, self._seconds = program, seconds

    def move(self, state: GameState, seen: Container[bytes]) -> int:
        point, turn = self._ask(state.board), (state.move_count - state.opening_moves) // 2
        if (turn < _FIRST_MOVES_CHECKED or turn % _CHECK_EVERY == 0) and (again := self._ask(state.board)) != point:
            raise Forfeit(f"is not deterministic: one position got {format_move(point)}, then {format_move(again)}")
        return point

    def _ask(self, board: Board) -> int:
        try:
            output = ask_once(self._program, format_position(board), self._seconds)
        except ProgramFault as fault:
            raise Forfeit(str(fault)) from None
        point = read_move(output, board.size)
        if point is None:
            raise Forfeit(
                f"gave the illegal answer {shown(output.strip())}, which is no point of the board and no pass"
            )
        if point != PASS and not is_legal(board, point):
            why = "a suicide" if board.stone[point] == EMPTY else "on an occupied point"
            raise Forfeit(f"made the illegal move {format_move(point)}, {why}")
        return point


class GtpEngine(GtpClient, Contestant):
    """A GTP engine at the start of a game. A breach of the protocol raises ProgramFault, and is never a result."""

    def __init__(self, program: Subprocess, seconds: float, size: int, komi: float) -> None:
        super().__init__(program, seconds)
        self._moves_known, self._genmove = 0, "genmove"
        for command in (f"boardsize {size}", "clear_board", f"komi {komi:g}"):
            self.ask(command)

    def move(self, state: GameState, seen: Container[bytes]) -> int | None:
        self._catch_up(state)
        answer = self.ask(f"{self._genmove} {'b' if state.board.to_move == BLACK else 'w'}")
        self._moves_known += 1
        point = read_vertex(answer, state.board.size)
        if answer.lower() != "resign" and (point is None or (point != PASS and not is_legal(state.board, point))):
            raise self._program.fault(f"made the illegal move {shown(answer)}")
        return point

    def dead_stones(self, state: GameState) -> set[int] | None:
        self._catch_up(state)
        if not self._knows("final_status_list"):
            return None
        words = self.ask("final_status_list dead", may_fail=True).split()
        return {point for word in words if (point := read_vertex(word, state.board.size))}

    def start_cleanup(self) -> None:
        if self._knows(_CLEANUP):
            self._genmove = _CLEANUP

    def _knows(self, command: str) -> bool:
        return self.ask(f"known_command {command}", may_fail=True).lower() == "true"

    def _catch_up(self, state: GameState) -> None:
        for number in range(self._moves_known, state.move_count):
            self.ask(f"play {'bw'[number % 2]} {format_vertex(state.moves[number], state.board.size)}")
        self._moves_known = state.move_count
