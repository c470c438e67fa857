"""What each GTP command does. A refusal uses the protocol's own words, which clients look for."""

from collections.abc import Iterable
from pathlib import Path

from engine.errors import InputError
from engine.genes import Weights
from engine.go.formats.sgf_reader import read_sgf
from engine.go.gtp.clock import Clock
from engine.go.player.player import GoPlayer
from engine.go.rules.board import (
    BLACK,
    EMPTY,
    MAX_SIZE,
    MIN_SIZE,
    PASS,
    WHITE,
    Board,
    board_points,
    opponent,
    remove_chain,
)
from engine.go.rules.handicap import FREE_STONES, fixed_points, most_fixed_stones, rules_named
from engine.go.rules.moves import Flood, black_lead
from engine.go.rules.record import GameRecord
from engine.go.rules.vertex import drawing, format_vertex, read_vertex
from engine.go.search.searcher import SearchRequest
from engine.gtp.protocol import SYNTAX_ERROR, BaseSession, read_colour, read_count, read_number

_RESIGN_BELOW = 0.03  # A win rate,
_PLAYOUTS_TO_RESIGN = 500  # over at least so many playouts.
_PLAYOUTS_TO_PLACE = 500


class Session(BaseSession):
    """A `courteous` engine passes as soon as that wins with the dead stones taken off, and resigns lost games."""

    def __init__(self, weights: Weights, playouts: int, threads: int, courteous: bool, rules: str | None) -> None:
        super().__init__()
        self.handlers |= {"kgs-rules": self._set_rules, "kgs-genmove_cleanup": self._generate_cleanup}
        self._rules = rules
        self._weights, self._playouts, self._threads, self._courteous = weights, playouts, threads, courteous
        self._clock = Clock()
        self._begin(GameRecord(MAX_SIZE, 7.5))

    def _begin(self, record: GameRecord) -> None:
        self._record, self._player = record, GoPlayer(self._weights, record.size, self._threads)
        record.rules = record.rules or self._rules
        self._clock.restart()

    # Setting up

    def on_boardsize(self, size: str) -> None:
        if not MIN_SIZE <= read_count(size) <= MAX_SIZE:
            raise InputError("unacceptable size")
        self._begin(GameRecord(int(size), self._record.komi))

    def on_clear_board(self) -> None:
        self._begin(GameRecord(self._record.size, self._record.komi))

    def on_komi(self, komi: str) -> None:
        self._record.komi = read_number(komi)

    def _set_rules(self, name: str) -> None:
        if not (rules := rules_named(name)):
            raise InputError(f"unsupported rules: this engine scores by area, as {', '.join(FREE_STONES)} do")
        self._rules = self._record.rules = rules

    def on_fixed_handicap(self, count: str) -> str:
        self._check_handicap(read_count(count), most_fixed_stones(self._record.size))
        return self._place(fixed_points(self._record.size, int(count)))

    def on_place_free_handicap(self, count: str) -> str:
        """The fixed points come first. The engine picks the rest, and may place fewer than it is asked for."""
        size = self._record.size
        self._check_handicap(read_count(count), size * size - 1)
        points = fixed_points(size, min(int(count), most_fixed_stones(size)))
        while len(points) < int(count):
            self._place(points)
            result = self._player.search(SearchRequest.of(self._record, BLACK), _PLAYOUTS_TO_PLACE)
            if not (moves := [candidate.move for candidate in result.candidates if candidate.move != PASS]):
                break
            points.append(moves[0])
        return self._place(points)

    def on_set_free_handicap(self, *vertices: str) -> None:
        points = [self._point(vertex, "bad vertex list") for vertex in vertices]
        if PASS in points or not 2 <= len(set(points)) == len(points) < self._record.size**2:
            raise InputError("bad vertex list")
        self._check_handicap(len(points), len(points))
        self._place(points)

    def on_loadsgf(self, first_word: str, *words: str) -> str:
        """A file's name may have spaces in it."""
        has_number = bool(words) and words[-1].isascii() and words[-1].isdigit()
        path = Path(" ".join([first_word, *words[: len(words) - has_number]]))
        try:
            self._begin(read_sgf(path, max(read_count(words[-1]), 1) if has_number else None, self._record.komi))
        except InputError as error:
            raise InputError(f"cannot load file: {error}") from None
        return "black" if self._record.board.to_move == BLACK else "white"

    def _check_handicap(self, count: int, most: int) -> None:
        if not self._record.is_empty:
            raise InputError("board not empty")
        if not 2 <= count <= most:
            raise InputError("invalid number of stones")

    def _place(self, points: list[int]) -> str:
        self._record.set_up(dict.fromkeys(points, BLACK), WHITE)
        return self._vertices(points)

    # Playing

    def on_play(self, colour: str, vertex: str) -> None:
        side = read_colour(colour)
        if vertex.lower() == "resign":  # Some clients pass it on.
            return
        point = self._point(vertex, "illegal move" if read_vertex(vertex, MAX_SIZE) else SYNTAX_ERROR)
        try:
            self._record.play(side, point)
        except InputError:
            raise InputError("illegal move") from None

    def on_genmove(self, colour: str) -> str:
        vertex = self.on_reg_genmove(colour)
        self.on_play(colour, vertex)
        return vertex

    def on_reg_genmove(self, colour: str) -> str:
        record, side = self._record, read_colour(colour)
        request = SearchRequest.of(record, side)
        if self._courteous and record.has_just_passed(opponent(side)) and self._wins_by_passing(request):
            return "pass"
        point = self._search_move(request)
        if self._courteous and self._playouts_for(request) >= _PLAYOUTS_TO_RESIGN and self._is_hopeless():
            return "resign"
        return format_vertex(point, record.size)

    def _generate_cleanup(self, colour: str) -> str:
        """The players disagree on the dead stones, so even a courteous engine captures them."""
        record, side = self._record, read_colour(colour)
        point = self._search_move(SearchRequest.of(record, side))
        record.play(side, point)
        return format_vertex(point, record.size)

    def on_undo(self) -> None:
        if not self._record.move_count:
            raise InputError("cannot undo")
        self._record.undo()

    def on_showboard(self) -> str:
        return "\n" + drawing(self._record.board)

    def on_time_settings(self, main: str, period: str, stones: str) -> None:
        self._clock.set(read_number(main), read_number(period), read_count(stones))

    def on_time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clock.tell(read_colour(colour), read_number(seconds), read_count(stones))

    def _search_move(self, request: SearchRequest) -> int:
        return self._player.move(request, self._playouts_for(request), self._record.seen())

    def _playouts_for(self, request: SearchRequest) -> int:
        return self._clock.playouts(request.board, self._playouts)

    def _wins_by_passing(self, request: SearchRequest) -> bool:
        lead = self._black_lead(request)
        return (lead if request.board.to_move == BLACK else -lead) > 0 and self._player.is_decided(request)

    def _is_hopeless(self) -> bool:
        """White is behind for most of a handicap game, so nobody resigns while half of the board is empty."""
        result, record = self._player.result, self._record
        is_late = 2 * record.board.empty_count < record.size**2
        return is_late and result is not None and result.win_rate < _RESIGN_BELOW

    # Counting

    def on_final_score(self) -> str:
        lead = self._black_lead(self._position())
        return f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"

    def on_final_status_list(self, status: str) -> str:
        """One chain a line. Stones in a seki are listed as alive."""
        if status.lower() not in ("alive", "dead", "seki"):
            raise InputError(SYNTAX_ERROR)
        board, dead = self._record.board, set(self._player.dead_stones(self._position()))
        chains: dict[int, list[int]] = {}
        for point in board_points(board.size):
            if board.stone[point] != EMPTY and status.lower() == ("dead" if point in dead else "alive"):
                chains.setdefault(board.chain[point], []).append(point)
        return "\n".join(map(self._vertices, chains.values()))

    def _black_lead(self, request: SearchRequest) -> float:
        board = Board.from_buffer_copy(request.board)
        for point in self._player.dead_stones(request):
            if board.stone[point] != EMPTY:
                remove_chain(board, board.chain[point])
        return black_lead(board, Flood()) - request.komi

    def _position(self) -> SearchRequest:
        return SearchRequest.of(self._record, self._record.board.to_move)

    def _point(self, vertex: str, refusal: str) -> int:
        point = read_vertex(vertex, self._record.size)
        if point is None:
            raise InputError(refusal)
        return point

    def _vertices(self, points: Iterable[int]) -> str:
        return " ".join(format_vertex(point, self._record.size) for point in points)
