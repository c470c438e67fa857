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
from engine.go.terms import Terms, note
from engine.jit import kernel


@kernel
def note_tactics(terms: Terms, survey: Survey, board: Board, effect: Effect) -> None:
    if effect.liberties.count == 1:
        if not effect.takes_ko:
            note(terms, SELF_ATARI + _size_class(effect.size), 1)
    else:
        note(terms, LIBERTIES + min(effect.liberties.count, 6) - 2, 1)
    if effect.captured:
        _note_captures(terms, survey, effect)
    if effect.enemies.count:
        _note_attack(terms, survey, board, effect)
    if effect.friends.count:
        _note_defence(terms, survey, board, effect)
    elif effect.laddered:
        note(terms, LADDER_ENTERS, 1)


@kernel
def _size_class(stones: int) -> int:
    return (stones >= 2) + (stones >= 3) + (stones >= 6)


@kernel
def _note_captures(terms: Terms, survey: Survey, effect: Effect) -> None:
    note(terms, CAPTURE + _size_class(effect.captured), 1)
    if effect.takes_ko:
        note(terms, KO_TAKES, 1)
    if effect.rescued:
        note(terms, CAPTURE_RESCUES + _size_class(effect.rescued), 1)
        return
    for place in range(effect.enemies.count):
        chain = survey.chains[effect.enemies.chains[place]]
        if chain.liberties.count == 1 and not chain.doomed:
            return
    note(terms, CAPTURE_DOOMED, 1)


@kernel
def _note_attack(terms: Terms, survey: Survey, board: Board, effect: Effect) -> None:
    ataris = threatened = caught = 0
    for place in range(effect.enemies.count):
        name = effect.enemies.chains[place]
        liberties = survey.chains[name].liberties.count
        if liberties == 2:
            ataris += 1
            threatened += board.chain_size[name]
            caught += board.chain_size[name] * is_caught_by(survey.chains[name], effect.point)
        elif 3 <= liberties <= 4:
            note(terms, SQUEEZE + (liberties - 3) * SAFETY_LEVELS + survey.groups.safety[name], 1)
    if effect.liberties.count == 1:
        note(terms, THROW_IN, min(ataris, 1))
        return
    if ataris:
        note(terms, ATARI + _size_class(threatened), 1)
        note(terms, DOUBLE_ATARI, min(ataris - 1, 1))
        note(terms, KO_THREAT, min(board.ko - NOWHERE, 1))
    if caught:
        note(terms, LADDER_CATCHES + _size_class(caught), 1)
    if effect.enemies.count > 1 and not effect.laddered:
        note(terms, CUT_CHAINS, 1)


@kernel
def _note_defence(terms: Terms, survey: Survey, board: Board, effect: Effect) -> None:
    in_atari = hunted = 0
    fewest = survey.chains[effect.friends.chains[0]].liberties.count
    for place in range(effect.friends.count):
        name = effect.friends.chains[place]
        chain = survey.chains[name]
        fewest = min(fewest, chain.liberties.count)
        in_atari += board.chain_size[name] * (chain.liberties.count == 1)
        hunted += board.chain_size[name] * (chain.caught_by_first | chain.caught_by_second)
    if effect.laddered:
        note(terms, LADDER_RUNS if in_atari else LADDER_ENTERS, 1)
    elif effect.liberties.count > 1:
        if in_atari:
            note(terms, ESCAPE + _size_class(in_atari), 1)
        if hunted:
            note(terms, LADDER_DEFENDS + _size_class(hunted), 1)
    if 2 <= fewest <= 4:
        note(terms, BREATH + (fewest - 2) * 4 + min(effect.liberties.count - fewest, 2) + 1, 1)
    if is_enclosed(board, effect.point, board.to_move):
        note(terms, KO_FILLS if in_atari else EYE_FILLS_FALSE, 1 if in_atari <= 1 else 0)
    elif effect.friends.count > 1:
        protected = effect.enemies.count == 0 and sides_holding(board, effect.point, EMPTY) == 1
        note(terms, CONNECT_PROTECTED if protected and not in_atari else CONNECT_CHAINS, 1)
