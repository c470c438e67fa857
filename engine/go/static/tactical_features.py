"""Features of the fight between chains: captures, ataris, ladders, liberties, cuts and ko."""

from engine.go.genes.static import (
    ATARI,
    CAPTURE,
    CAPTURE_DOOMED,
    CAPTURE_RESCUES,
    CONNECT_CHAINS,
    CONNECT_PROTECTED,
    CUT_CHAINS,
    DOUBLE_ATARI,
    ESCAPE,
    EYE_FILLS_FALSE,
    KO_FILLS,
    KO_TAKES,
    KO_THREAT,
    LADDER_CATCHES,
    LADDER_DEFENDS,
    LADDER_ENTERS,
    LADDER_RUNS,
    LIBERTIES,
    LIBERTY_CHANGE,
    SELF_ATARI,
    SQUEEZE,
    THROW_IN,
)
from engine.go.rules.board import EMPTY, NOWHERE, Board, is_enclosed, sides_holding
from engine.go.static.score import Score, add_feature
from engine.go.tactics.analysis import Analysis
from engine.go.tactics.chains import is_caught_by
from engine.go.tactics.effects import Effect
from engine.go.tactics.groups import SAFETY_LEVELS
from engine.kernels.jit import inlined, kernel


@inlined
def add_tactical_features(score: Score, analysis: Analysis, board: Board, effect: Effect) -> None:
    if effect.liberties.count == 1:
        if not effect.takes_ko:
            add_feature(score, SELF_ATARI + _size_class(effect.size), 1)
    else:
        add_feature(score, LIBERTIES + min(effect.liberties.count, 6) - 2, 1)
    if effect.captured:
        _add_captures(score, analysis, effect)
    if effect.enemies.count:
        _add_attack(score, analysis, board, effect)
    if effect.friends.count:
        _add_defence(score, board, effect)


@inlined
def add_ladder_features(score: Score, effect: Effect, laddered: bool) -> None:
    """Add the features that depend on whether the move's own chain can be caught in a ladder."""
    if laddered:
        add_feature(score, LADDER_RUNS if effect.stones_in_atari else LADDER_ENTERS, 1)
    elif effect.liberties.count > 1:
        if effect.stones_in_atari:
            add_feature(score, ESCAPE + _size_class(effect.stones_in_atari), 1)
        if effect.stones_hunted:
            add_feature(score, LADDER_DEFENDS + _size_class(effect.stones_hunted), 1)
        if effect.enemies.count > 1:
            add_feature(score, CUT_CHAINS, 1)


@kernel
def _size_class(stones: int) -> int:
    return (stones >= 2) + (stones >= 3) + (stones >= 6)


@kernel
def _add_captures(score: Score, analysis: Analysis, effect: Effect) -> None:
    add_feature(score, CAPTURE + _size_class(effect.captured), 1)
    if effect.takes_ko:
        add_feature(score, KO_TAKES, 1)
    if effect.rescued:
        add_feature(score, CAPTURE_RESCUES + _size_class(effect.rescued), 1)
        return
    for place in range(effect.enemies.count):
        chain = analysis.chains[effect.enemies.chains[place]]
        if chain.liberties.count == 1 and not chain.doomed:
            return
    add_feature(score, CAPTURE_DOOMED, 1)


@kernel
def _add_attack(score: Score, analysis: Analysis, board: Board, effect: Effect) -> None:
    ataris = threatened = caught = 0
    for place in range(effect.enemies.count):
        name = effect.enemies.chains[place]
        liberties = analysis.chains[name].liberties.count
        if liberties == 2:
            ataris += 1
            threatened += board.chain_size[name]
            caught += board.chain_size[name] * is_caught_by(analysis.chains[name], effect.point)
        elif 3 <= liberties <= 4:
            add_feature(score, SQUEEZE + (liberties - 3) * SAFETY_LEVELS + analysis.groups.safety[name], 1)
    if effect.liberties.count == 1:
        add_feature(score, THROW_IN, min(ataris, 1))
        return
    if ataris:
        add_feature(score, ATARI + _size_class(threatened), 1)
        add_feature(score, DOUBLE_ATARI, min(ataris - 1, 1))
        add_feature(score, KO_THREAT, int(board.ko != NOWHERE))
    if caught:
        add_feature(score, LADDER_CATCHES + _size_class(caught), 1)


@kernel
def _add_defence(score: Score, board: Board, effect: Effect) -> None:
    fewest = effect.fewest_liberties
    if 2 <= fewest <= 4:
        add_feature(score, LIBERTY_CHANGE + (fewest - 2) * 4 + min(effect.liberties.count - fewest, 2) + 1, 1)
    if is_enclosed(board, effect.point, board.to_move):
        if effect.stones_in_atari <= 1:
            add_feature(score, KO_FILLS if effect.stones_in_atari else EYE_FILLS_FALSE, 1)
    elif effect.friends.count > 1:
        protected = effect.enemies.count == 0 and sides_holding(board, effect.point, EMPTY) == 1 and fewest > 1
        add_feature(score, CONNECT_PROTECTED if protected else CONNECT_CHAINS, 1)
