"""Running a search from Python, and reading what it found."""

import ctypes
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from engine.genes import Weights
from engine.go.board import BLACK, PASS, Board, empty_board
from engine.go.search.mcts import BEGIN, LEARN, MAX_BATCH, PICK, PLAY_OUT, Search, advance
from engine.go.search.settings import constants_of, policy_of, prior_table_of
from engine.go.search.tree import Node
from engine.kernels.jit import compiled, reserve

MAX_PLAYOUTS = 4_000_000
_PLAYOUTS_A_TRIAL = 2_000  # A large search loses nothing by larger batches, which threads can share.


class Question(NamedTuple):
    """A position, and what else is known of the game. Without a ko rule, taking a ko offers a draw."""

    board: Board
    komi: float = 0
    last: int = PASS
    own_last: int = PASS
    banned: Collection[int] = ()


class Candidate(NamedTuple):
    move: int
    visits: int
    value: float  # From 0 to 1, for the side to move.
    prior: float
    offers_draw: bool


@dataclass(frozen=True)
class Findings:
    candidates: list[Candidate]  # The most visited first.
    ownership: list[float]  # Of each point, from -1 for the enemy's to 1 for the mover's.
    win_rate: float  # The mover's, over all the playouts.
    playouts: int


class Searcher:
    """One player's search on one size of board. Its tree takes memory only as it grows."""

    def __init__(self, weights: Weights, size: int, threads: int = 1) -> None:
        search = self._search = reserve(Search)
        search.blank, search.grower.mind.tally.table = empty_board(size), prior_table_of(weights)
        search.policy, search.constants = policy_of(weights), constants_of(weights, size)
        self._threads = threads

    def search(self, question: Question, playouts: int) -> Findings:
        self._pose(question, playouts)
        if min(self._threads, self._search.batch) > 1:
            self._search_in_threads(min(self._threads, self._search.batch))
        while not self._search.is_done:  # It comes back now and then, so that Ctrl-C works.
            compiled(advance)(self._search, PICK | PLAY_OUT | LEARN, 0, 1)
        return self._findings()

    def _pose(self, question: Question, playouts: int) -> None:
        search = self._search
        search.position, search.komi = question.board, question.komi
        search.last, search.own_last = question.last, question.own_last
        search.grower.ko_offers_draw = not question.board.has_ko_rule
        search.budget = playouts
        search.batch = min(1 << (playouts // _PLAYOUTS_A_TRIAL).bit_length(), MAX_BATCH)
        for part in (search.grower.banned, search.ownership, search.replies):
            ctypes.memset(ctypes.addressof(part), 0, ctypes.sizeof(part))  # type: ignore[arg-type]
        for point in question.banned:
            search.grower.banned[point] = 1
        compiled(advance)(search, BEGIN, 0, 1)

    def _search_in_threads(self, threads: int) -> None:
        search, step = self._search, compiled(advance)
        with ThreadPoolExecutor(threads - 1) as pool:
            while not search.is_done:
                step(search, PICK, 0, 1)
                others = [pool.submit(step, search, PLAY_OUT, thread, threads) for thread in range(1, threads)]
                step(search, PLAY_OUT, 0, threads)
                for other in others:
                    other.result()
                step(search, LEARN, 0, 1)

    def _findings(self) -> Findings:
        search = self._search
        root, playouts = search.tree.nodes[0], search.ownership.playouts
        children = search.tree.nodes[root.first_child : root.first_child + root.child_count]
        candidates = sorted(map(_candidate, children), key=lambda own: (-own.visits, -own.value, -own.prior))
        scale = playouts if search.root.to_move == BLACK else -playouts
        ownership = [owners / scale for owners in search.ownership.owners[:]]
        return Findings(candidates, ownership, (1 + search.ownership.wins / scale) / 2, playouts)


def _candidate(node: Node) -> Candidate:
    value = node.value / node.visits if node.visits else node.rave_value / (node.rave_visits or 1)
    return Candidate(node.move, node.visits, value, node.share, node.offers_draw)
