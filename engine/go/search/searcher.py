"""Running a search from Python, and reading what it found."""

import ctypes
import math
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.genes import Weights
from engine.go.genes.search import SEARCH_GENES, TREE_REUSE
from engine.go.playouts.odds import policy_of
from engine.go.rules.board import BLACK, PASS, Board, empty_board
from engine.go.rules.moves import after_move, is_legal
from engine.go.rules.record import GameRecord
from engine.go.search.mcts import BACK_UP, BEGIN, MAX_BATCH, PLAY_OUT, SELECT, Search, advance
from engine.go.search.prior import set_weights
from engine.go.search.subtree import copy_subtree, plant
from engine.go.search.tree import ROOT, Tree, rows_of
from engine.kernels.jit import compiled, reserve

MAX_PLAYOUTS = 4_000_000
_PLAYOUTS_A_BATCH_STEP = 2_000  # A large search loses nothing by larger batches, which threads can share.
_AMPLE_PLAYOUTS = 1.75  # For each point of the board. Fewer tell little, so the forecast counts for more.
_HOPELESS = 0.1  # A win rate.
_MOVES_TO_LEARN = 24


class SearchRequest(NamedTuple):
    """A position, and what else is known of the game. Without a ko rule, taking a ko offers a draw."""

    board: Board
    komi: float = 0
    last: int = PASS
    own_last: int = PASS
    banned: Collection[int] = ()

    @classmethod
    def of(cls, record: GameRecord, colour: int) -> "SearchRequest":
        """Return a game's last position, with `colour` to move."""
        return cls(record.with_turn(colour), record.full_komi, *record.last_moves(colour))


class Candidate(NamedTuple):
    move: int
    visits: int
    value: float  # From 0 to 1, for the side to move.
    prior: float
    offers_draw: bool


@dataclass(frozen=True)
class SearchResult:
    candidates: list[Candidate]  # The most visited first.
    ownership: list[float]  # Of each point, from -1 for the enemy's to 1 for the mover's.
    win_rate: float  # The mover's, over all the playouts.
    playouts: int

    def telling_visits(self) -> dict[int, int]:
        """Return the visits of the favourite moves, for learning. In a decided game they tell nothing."""
        if not _HOPELESS < self.win_rate < 1 - _HOPELESS or self.candidates[0].move == PASS:
            return {}
        return {move: visits for move, visits, *_ in self.candidates[:_MOVES_TO_LEARN] if visits > 1}


class Searcher:
    """One player's search on one size of board. Its tree takes memory only as it grows."""

    def __init__(self, weights: Weights, size: int, threads: int = 1) -> None:
        search = self._search = reserve(Search)
        search.blank, search.policy = empty_board(size), policy_of(weights)
        set_weights(search.prior, weights, size)
        self._forecast_weight = search.prior.constants.forecast_weight
        self._threads, self._reuses_tree = threads, weights[SEARCH_GENES.genes[TREE_REUSE].name] > 0

    def search(self, request: SearchRequest, playouts: int) -> SearchResult:
        self._begin(request, playouts)
        if min(self._threads, self._search.batch) > 1:
            self._search_in_threads(min(self._threads, self._search.batch))
        while not self._search.is_done:  # It comes back now and then, so that Ctrl-C works.
            compiled(advance)(self._search, SELECT | PLAY_OUT | BACK_UP, 0, 1)
        return self._result()

    def _begin(self, request: SearchRequest, playouts: int) -> None:
        search, line = self._search, self._line_to(request)
        subtree = copy_subtree(search.tree, line) if line else None
        search.position, search.komi = request.board, request.komi
        search.last, search.own_last = request.last, request.own_last
        search.prior.allows_cycles = not request.board.has_ko_rule
        search.budget, scarcity = playouts, _AMPLE_PLAYOUTS * search.blank.empty_count / playouts
        search.prior.constants.forecast_weight = self._forecast_weight * math.sqrt(max(scarcity, 1))
        search.prior.constants.playouts = playouts
        search.batch = min(1 << (playouts // _PLAYOUTS_A_BATCH_STEP).bit_length(), MAX_BATCH)
        for part in (search.banned, search.ownership, search.replies):
            ctypes.memset(ctypes.addressof(part), 0, ctypes.sizeof(part))  # type: ignore[arg-type]
        for point in request.banned:
            search.banned[point] = 1
        compiled(advance)(search, BEGIN, 0, 1)
        if subtree is not None and len(subtree["move"]) > 1:
            plant(search.tree, subtree)

    def _line_to(self, request: SearchRequest) -> list[int]:
        """Return the moves that lead from the last search's position to this one, or none if its tree is of no use."""
        search = self._search
        if not self._reuses_tree or request.banned or request.komi != search.komi or not search.tree.size:
            return []
        board = search.position
        line = [request.own_last, request.last] if board.to_move == request.board.to_move else [request.last]
        for move in line:
            if not is_legal(board, move):  # Nor is a pass, after which the tree may count the game as over.
                return []
            board = after_move(board, move)
        return line if (bytes(board.stone), board.ko) == (bytes(request.board.stone), request.board.ko) else []

    def _search_in_threads(self, threads: int) -> None:
        search, step = self._search, compiled(advance)
        with ThreadPoolExecutor(threads - 1) as pool:
            while not search.is_done:
                step(search, SELECT, 0, 1)
                others = [pool.submit(step, search, PLAY_OUT, thread, threads) for thread in range(1, threads)]
                step(search, PLAY_OUT, 0, threads)
                for other in others:
                    other.result()
                step(search, BACK_UP, 0, 1)

    def _result(self) -> SearchResult:
        search = self._search
        candidates, playouts = _candidates(search.tree), search.ownership.playouts
        scale = playouts if search.root.to_move == BLACK else -playouts
        ownership = [owners / scale for owners in search.ownership.owners[:]]
        return SearchResult(candidates, ownership, (1 + search.ownership.wins / scale) / 2, playouts)


def _candidates(tree: Tree) -> list[Candidate]:
    first, count = tree.nodes.first_child[ROOT], tree.nodes.child_count[ROOT]
    rows = {name: row[first : first + count] for name, row in rows_of(tree).items()}
    visits = np.where(rows["visits"], rows["visits"], rows["rave_visits"]).astype(float)
    values = np.where(rows["visits"], rows["value"], rows["rave_value"]) / np.where(visits, visits, 1)
    order = np.lexsort((-rows["share"], -values, -rows["visits"]))
    columns = rows["move"], rows["visits"], values, rows["share"], rows["offers_draw"]
    return list(map(Candidate, *(column[order].tolist() for column in columns)))
