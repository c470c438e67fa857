"""What each GTP command does. A refusal uses the protocol's own words, which clients look for."""

from collections.abc import Iterable
from pathlib import Path

from engine import __version__
from engine.errors import InputError
from engine.genes import Weights
from engine.go.board import BLACK, EMPTY, MAX_SIZE, MIN_SIZE, PASS, WHITE, Board, board_points, opponent, remove_chain
from engine.go.history import History
from engine.go.player import GoPlayer
from engine.go.rules import Flood, black_lead
from engine.go.search.searcher import Question
from engine.go.sgf_reader import read_sgf
from engine.go.vertex import drawing, format_vertex, read_vertex
from engine.gtp.clock import Clock
from engine.gtp.handicap import fixed_points, most_fixed_stones
from engine.gtp.protocol import SYNTAX_ERROR, Handler, read_colour, read_count, read_number

_PREFIX = "on_"
_RESIGN_BELOW = 0.03  # A win rate,
_PLAYOUTS_TO_RESIGN = 500  # over at least so many playouts.
_PLAYOUTS_TO_PLACE = 500


class Session:
    """A `courteous` engine passes as soon as that wins with the dead stones taken off, and resigns lost games."""

    def __init__(self, weights: Weights, playouts: int, threads: int, courteous: bool) -> None:
        self._weights, self._playouts, self._threads, self._courteous = weights, playouts, threads, courteous
        self._clock = Clock()
        self._begin(History(MAX_SIZE, 7.5))
        self.handlers: dict[str, Handler] = {
            name.removeprefix(_PREFIX): getattr(self, name) for name in dir(self) if name.startswith(_PREFIX)
        }

    def _begin(self, history: History) -> None:
        self._history, self._player = history, GoPlayer(self._weights, history.size, self._threads)
        self._clock.restart()

    # About the engine

    def on_protocol_version(self) -> int:
        return 2

    def on_name(self) -> str:
        return "Yenilmez"

    def on_version(self) -> str:
        return __version__

    def on_known_command(self, name: str) -> str:
        return str(name.lower() in self.handlers).lower()

    def on_list_commands(self) -> str:
        return "\n".join(self.handlers)

    def on_quit(self) -> None:
        """The protocol ends the session."""

    # Setting up

    def on_boardsize(self, size: str) -> None:
        if not MIN_SIZE <= read_count(size) <= MAX_SIZE:
            raise InputError("unacceptable size")
        self._begin(History(int(size), self._history.komi))

    def on_clear_board(self) -> None:
        self._begin(History(self._history.size, self._history.komi))

    def on_komi(self, komi: str) -> None:
        self._history.komi = read_number(komi)

    def on_fixed_handicap(self, count: str) -> str:
        self._check_handicap(read_count(count), most_fixed_stones(self._history.size))
        return self._place(fixed_points(self._history.size, int(count)))

    def on_place_free_handicap(self, count: str) -> str:
        """The fixed points come first. The engine picks the rest, and may place fewer than it is asked for."""
        size = self._history.size
        self._check_handicap(read_count(count), size * size - 1)
        points = fixed_points(size, min(int(count), most_fixed_stones(size)))
        while len(points) < int(count):
            self._place(points)
            findings = self._player.findings_on(self._history.question(BLACK), _PLAYOUTS_TO_PLACE)
            if not (moves := [own.move for own in findings.candidates if own.move != PASS]):
                break
            points.append(moves[0])
        return self._place(points)

    def on_set_free_handicap(self, *vertices: str) -> None:
        points = [self._point(vertex, "bad vertex list") for vertex in vertices]
        if PASS in points or not 2 <= len(set(points)) == len(points) < self._history.size**2:
            raise InputError("bad vertex list")
        self._check_handicap(len(points), len(points))
        self._place(points)

    def on_loadsgf(self, first_word: str, *words: str) -> str:
        """A file's name may have spaces in it."""
        has_number = bool(words) and words[-1].isascii() and words[-1].isdigit()
        path = Path(" ".join([first_word, *words[: len(words) - has_number]]))
        try:
            self._begin(read_sgf(path, max(read_count(words[-1]), 1) if has_number else None, self._history.komi))
        except InputError as error:
            raise InputError(f"cannot load file: {error}") from None
        return "black" if self._history.board.to_move == BLACK else "white"

    def _check_handicap(self, count: int, most: int) -> None:
        if not self._history.is_empty:
            raise InputError("board not empty")
        if not 2 <= count <= most:
            raise InputError("invalid number of stones")

    def _place(self, points: list[int]) -> str:
        self._history.set_up(dict.fromkeys(points, BLACK), WHITE)
        return self._vertices(points)

    # Playing

    def on_play(self, colour: str, vertex: str) -> None:
        side = read_colour(colour)
        if vertex.lower() == "resign":  # Some clients pass it on.
            return
        point = self._point(vertex, "illegal move" if read_vertex(vertex, MAX_SIZE) else SYNTAX_ERROR)
        try:
            self._history.play(side, point)
        except InputError:
            raise InputError("illegal move") from None

    def on_genmove(self, colour: str) -> str:
        vertex = self.on_reg_genmove(colour)
        self.on_play(colour, vertex)
        return vertex

    def on_reg_genmove(self, colour: str) -> str:
        history, side = self._history, read_colour(colour)
        question = history.question(side)
        if self._courteous and history.has_just_passed(opponent(side)) and self._wins_by_passing(question):
            return "pass"
        playouts = self._clock.playouts(question.board, self._playouts)
        point = self._player.move(question, playouts, history.seen())
        if self._courteous and playouts >= _PLAYOUTS_TO_RESIGN and self._is_hopeless():
            return "resign"
        return format_vertex(point, history.size)

    def on_undo(self) -> None:
        if not self._history.move_count:
            raise InputError("cannot undo")
        self._history.undo()

    def on_showboard(self) -> str:
        return "\n" + drawing(self._history.board)

    def on_time_settings(self, main: str, period: str, stones: str) -> None:
        self._clock.set(read_number(main), read_number(period), read_count(stones))

    def on_time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clock.tell(read_colour(colour), read_number(seconds), read_count(stones))

    def _wins_by_passing(self, question: Question) -> bool:
        lead = self._black_lead(question)
        return (lead if question.board.to_move == BLACK else -lead) > 0 and self._player.is_decided(question)

    def _is_hopeless(self) -> bool:
        """White is behind for most of a handicap game, so nobody resigns while half of the board is empty."""
        findings, history = self._player.findings, self._history
        is_late = 2 * history.board.empty_count < history.size**2
        return is_late and findings is not None and findings.win_rate < _RESIGN_BELOW

    # Counting

    def on_final_score(self) -> str:
        lead = self._black_lead(self._position())
        return f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"

    def on_final_status_list(self, status: str) -> str:
        """One chain a line. Stones in a seki are listed as alive."""
        if status.lower() not in ("alive", "dead", "seki"):
            raise InputError(SYNTAX_ERROR)
        board, dead = self._history.board, set(self._player.dead_stones(self._position()))
        chains: dict[int, list[int]] = {}
        for point in board_points(board.size):
            if board.stone[point] != EMPTY and status.lower() == ("dead" if point in dead else "alive"):
                chains.setdefault(board.chain[point], []).append(point)
        return "\n".join(map(self._vertices, chains.values()))

    def _black_lead(self, question: Question) -> float:
        board = Board.from_buffer_copy(question.board)
        for point in self._player.dead_stones(question):
            if board.stone[point] != EMPTY:
                remove_chain(board, board.chain[point])
        return black_lead(board, Flood()) - question.komi

    def _position(self) -> Question:
        return self._history.question(self._history.board.to_move)

    def _point(self, vertex: str, refusal: str) -> int:
        point = read_vertex(vertex, self._history.size)
        if point is None:
            raise InputError(refusal)
        return point

    def _vertices(self, points: Iterable[int]) -> str:
        return " ".join(format_vertex(point, self._history.size) for point in points)
