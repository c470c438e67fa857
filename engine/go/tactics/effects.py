"""What one move would do to the chains that it touches."""

from ctypes import Structure, c_int16
from typing import Annotated

from engine.go.rules.board import EMPTY, SIDES, Board, in_atari, is_enclosed, opponent, touches_earlier
from engine.go.tactics.analysis import Analysis
from engine.go.tactics.chains import MANY_LIBERTIES, Liberties, add_liberty
from engine.kernels.jit import inlined, kernel, struct


@struct
class Touched(Structure):
    """The distinct chains of one colour beside a point."""

    count: int
    chains: Annotated[list[int], c_int16 * 4]


@struct
class Effect(Structure):
    point: int
    friends: Touched
    enemies: Touched
    size: int  # Of the chain that the move makes.
    liberties: Liberties  # Of that chain. From six up, the count only means plenty.
    fewest_liberties: int  # Among the friends.
    stones_in_atari: int  # Among the friends.
    stones_hunted: int  # Among the friends, those that a ladder would catch.
    captured: int
    rescued: int  # Own stones in atari beside the captured ones.
    takes_ko: bool


@inlined
def find_effect(effect: Effect, analysis: Analysis, board: Board, point: int) -> None:
    """Describe a legal move."""
    effect.point = point
    effect.friends.count = effect.enemies.count = effect.liberties.count = 0
    for side in range(4):
        neighbour, is_new = point + SIDES[side], not touches_earlier(board, point, side)
        colour, chain = board.stone[neighbour], board.chain[neighbour]
        effect.liberties.points[effect.liberties.count] = neighbour
        effect.liberties.count += colour == EMPTY
        _touch(effect.friends, chain, is_new & (colour == board.to_move))
        _touch(effect.enemies, chain, is_new & (colour == opponent(board.to_move)))
    _join_friends(effect, analysis, board)
    effect.captured = effect.rescued = 0
    for place in range(effect.enemies.count):
        if analysis.chains[effect.enemies.chains[place]].liberties.count == 1:
            _capture(effect, board, effect.enemies.chains[place])
    effect.takes_ko = effect.captured == 1 and is_enclosed(board, point, opponent(board.to_move))


@kernel
def _touch(touched: Touched, chain: int, is_wanted: bool) -> None:
    touched.chains[touched.count] = chain
    touched.count += is_wanted


@inlined
def _join_friends(effect: Effect, analysis: Analysis, board: Board) -> None:
    effect.size, effect.fewest_liberties = 1, MANY_LIBERTIES
    effect.stones_in_atari = effect.stones_hunted = 0
    for place in range(effect.friends.count):
        size, chain = board.chain_size[effect.friends.chains[place]], analysis.chains[effect.friends.chains[place]]
        liberties = chain.liberties
        effect.size += size
        effect.fewest_liberties = min(effect.fewest_liberties, liberties.count)
        effect.stones_in_atari += size * (liberties.count == 1)
        effect.stones_hunted += size * (chain.caught_by_first | chain.caught_by_second)
        if liberties.count == MANY_LIBERTIES or effect.liberties.count == MANY_LIBERTIES:
            effect.liberties.count = MANY_LIBERTIES
            continue
        for index in range(liberties.count):
            if liberties.points[index] != effect.point:
                add_liberty(effect.liberties, liberties.points[index])


@kernel
def _capture(effect: Effect, board: Board, prey: int) -> None:
    """Count the prey, the liberties that it leaves to the move's chain, and the largest chain that it frees."""
    effect.captured += board.chain_size[prey]
    stone = prey
    for _ in range(board.chain_size[prey]):
        for step in SIDES:
            chain = board.chain[stone + step]
            if stone + step == effect.point or _includes(effect.friends, chain):
                add_liberty(effect.liberties, stone)
            if board.stone[stone + step] == board.to_move and in_atari(board, chain):
                effect.rescued = max(effect.rescued, board.chain_size[chain])
        stone = board.next_stone[stone]


@kernel
def _includes(touched: Touched, chain: int) -> bool:
    for place in range(touched.count):
        if touched.chains[place] == chain:
            return True
    return False
