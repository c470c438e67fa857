"""Features of the fight between chains: captures, ataris, ladders, liberties, cuts and ko."""

from engine.go.board import EMPTY, NOWHERE, Board, is_enclosed, sides_holding
from engine.go.chains import is_caught_by
from engine.go.effects import Effect
from engine.go.genes import (
    ATARI,
    BREATH,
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
    SELF_ATARI,
    SQUEEZE,
    THROW_IN,
)
from engine.go.groups import SAFETY_LEVELS
from engine.go.survey import Survey
from engine.go.tally import Tally, note
from engine.kernels.jit import inlined, kernel


@inlined
def note_tactics(tally: Tally, survey: Survey, board: Board, effect: Effect) -> None:
    if effect.liberties.count == 1:
        if not effect.takes_ko:
            note(tally, SELF_ATARI + _size_class(effect.size), 1)
    else:
        note(tally, LIBERTIES + min(effect.liberties.count, 6) - 2, 1)
    if effect.captured:
        _note_captures(tally, survey, effect)
    if effect.enemies.count:
        _note_attack(tally, survey, board, effect)
    if effect.friends.count:
        _note_defence(tally, board, effect)


@inlined
def note_fate(tally: Tally, effect: Effect, laddered: bool) -> None:
    """Note all that depends on whether the move's own chain can be caught in a ladder."""
    if laddered:
        note(tally, LADDER_RUNS if effect.stones_in_atari else LADDER_ENTERS, 1)
    elif effect.liberties.count > 1:
        if effect.stones_in_atari:
            note(tally, ESCAPE + _size_class(effect.stones_in_atari), 1)
        if effect.stones_hunted:
            note(tally, LADDER_DEFENDS + _size_class(effect.stones_hunted), 1)
        if effect.enemies.count > 1:
            note(tally, CUT_CHAINS, 1)


@kernel
def _size_class(stones: int) -> int:
    return (stones >= 2) + (stones >= 3) + (stones >= 6)


@kernel
def _note_captures(tally: Tally, survey: Survey, effect: Effect) -> None:
    note(tally, CAPTURE + _size_class(effect.captured), 1)
    if effect.takes_ko:
        note(tally, KO_TAKES, 1)
    if effect.rescued:
        note(tally, CAPTURE_RESCUES + _size_class(effect.rescued), 1)
        return
    for place in range(effect.enemies.count):
        chain = survey.chains[effect.enemies.chains[place]]
        if chain.liberties.count == 1 and not chain.doomed:
            return
    note(tally, CAPTURE_DOOMED, 1)


@kernel
def _note_attack(tally: Tally, survey: Survey, board: Board, effect: Effect) -> None:
    ataris = threatened = caught = 0
    for place in range(effect.enemies.count):
        name = effect.enemies.chains[place]
        liberties = survey.chains[name].liberties.count
        if liberties == 2:
            ataris += 1
            threatened += board.chain_size[name]
            caught += board.chain_size[name] * is_caught_by(survey.chains[name], effect.point)
        elif 3 <= liberties <= 4:
            note(tally, SQUEEZE + (liberties - 3) * SAFETY_LEVELS + survey.groups.safety[name], 1)
    if effect.liberties.count == 1:
        note(tally, THROW_IN, min(ataris, 1))
        return
    if ataris:
        note(tally, ATARI + _size_class(threatened), 1)
        note(tally, DOUBLE_ATARI, min(ataris - 1, 1))
        note(tally, KO_THREAT, int(board.ko != NOWHERE))
    if caught:
        note(tally, LADDER_CATCHES + _size_class(caught), 1)


@kernel
def _note_defence(tally: Tally, board: Board, effect: Effect) -> None:
    fewest = effect.fewest_liberties
    if 2 <= fewest <= 4:
        note(tally, BREATH + (fewest - 2) * 4 + min(effect.liberties.count - fewest, 2) + 1, 1)
    if is_enclosed(board, effect.point, board.to_move):
        if effect.stones_in_atari <= 1:
            note(tally, KO_FILLS if effect.stones_in_atari else EYE_FILLS_FALSE, 1)
    elif effect.friends.count > 1:
        protected = effect.enemies.count == 0 and sides_holding(board, effect.point, EMPTY) == 1 and fewest > 1
        note(tally, CONNECT_PROTECTED if protected else CONNECT_CHAINS, 1)
