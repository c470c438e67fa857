"""One game under a referee, who asks each contestant for its moves."""

from collections.abc import Sequence

from engine.go.genes import GO_GENES
from engine.go.player.player import GoPlayer
from engine.go.referee.contestants import Contestant, Forfeit, GtpEngine
from engine.go.rules.board import BLACK, NOWHERE, remove_chain
from engine.go.rules.moves import Flood, black_lead
from engine.go.rules.random_play import move_cap
from engine.go.rules.state import PASSED, REPEATED, WAITING, GameState, Outcome, make_move, start_game
from engine.go.search.searcher import SearchRequest
from engine.weights import read_weights, shipped_champion

_HOPELESS = 0.15  # A win rate.


def referee(
    state: GameState, contestants: Sequence[Contestant], seed: int, komi: float, adjudicate: bool = False
) -> Outcome:
    """Play a game, whose moves stay in `state`."""
    start_game(state, seed)
    seen: set[bytes] = set()
    outcome = _play_on(state, contestants, seen, adjudicate)
    is_counted_by_agreement = state.board.has_ko_rule and any(isinstance(one, GtpEngine) for one in contestants)
    if outcome is None and state.ending == PASSED and is_counted_by_agreement:
        outcome = _settle_dead_stones(state, contestants, seen, komi)
    return outcome or Outcome(0 if state.ending == REPEATED else black_lead(state.board, Flood()) - komi)


def _play_on(state: GameState, contestants: Sequence[Contestant], seen: set[bytes], adjudicate: bool) -> Outcome | None:
    """Return the outcome if the game ends without a count."""
    board = state.board
    while state.ending == WAITING:
        mover, other = contestants[:: 1 if board.to_move == BLACK else -1]
        defeat = board.size**2 * (-1 if board.to_move == BLACK else 1)
        if board.has_ko_rule:
            seen.add(bytes(board.stone))
        try:
            point = mover.move(state, seen)
        except Forfeit as forfeit:
            return Outcome(defeat, f"move {state.move_count + 1}: {forfeit}")
        if point is None:
            return Outcome(defeat, resigned=True)
        if adjudicate and _agree_on_defeat(mover, other):  # The sooner, the wider the margin.
            return Outcome(defeat * board.empty_count / board.size**2, resigned=True)
        make_move(state, point)
    return None


def _agree_on_defeat(mover: Contestant, other: Contestant) -> bool:
    return mover.win_rate is not None and mover.win_rate < _HOPELESS and (other.win_rate or 0) > 1 - _HOPELESS


def _settle_dead_stones(
    state: GameState, contestants: Sequence[Contestant], seen: set[bytes], komi: float
) -> Outcome | None:
    """A GTP engine may pass with dead stones on the board. Take them off, unless the game ends some other way.

    If the two sides don't name the same chains, play goes on. The shipped champion judges any still in dispute then.
    """
    opinions = _dead_chains(state, contestants)
    if (None in opinions or opinions[0] != opinions[1]) and state.move_count < move_cap(state.board):
        state.ending, state.passes = WAITING, 0
        for contestant in contestants:
            contestant.start_cleanup()
        if outcome := _play_on(state, contestants, seen, adjudicate=False):
            return outcome
        opinions = _dead_chains(state, contestants)
    first, second = (chains or set() for chains in opinions)
    dead = first & second
    if disputed := first ^ second:
        champion = GoPlayer(read_weights(shipped_champion("go")).weights_for("go", GO_GENES), state.board.size)
        dead |= disputed.intersection(champion.dead_stones(SearchRequest(state.board, komi)))
    for chain in dead:
        remove_chain(state.board, chain)
    return None


def _dead_chains(state: GameState, contestants: Sequence[Contestant]) -> list[set[int] | None]:
    lists = (contestant.dead_stones(state) for contestant in contestants)
    return [None if stones is None else {state.board.chain[stone] for stone in stones} - {NOWHERE} for stones in lists]
