"""The critic's forecast. Each look adds its cells to the odds that the mover will own a point, and 100 doubles them."""

from ctypes import Structure, c_int16, c_int32
from typing import Annotated

import numpy as np

from engine.genes import Weights
from engine.go.critic.first_look import take_first_look
from engine.go.critic.later_looks import take_later_look
from engine.go.critic.maps import draw_maps
from engine.go.critic.scene import CHAIN_CELLS, POINT_CELLS, SURE, Look, Scene, set_scene
from engine.go.genes import load_tables
from engine.go.genes.critic import CRITIC_CELLS, CRITIC_TABLES, LOOKS
from engine.go.playouts.odds import EVEN_ODDS, as_odds
from engine.go.rules.board import FIRST_POINT, POINTS, Board
from engine.go.tactics.analysis import Analysis
from engine.kernels.jit import kernel, struct

_LONGEST_ODDS = 1_000
_ODDS = as_odds(np.arange(-_LONGEST_ODDS, _LONGEST_ODDS + 1))
_HOLD = ((SURE + 1) * _ODDS // (_ODDS + EVEN_ODDS)).astype(np.uint8)


@struct
class Critic(Structure):
    """One critic serves one size of board."""

    is_trained: bool
    tables: Annotated[list[int], c_int16 * CRITIC_CELLS]
    looks: Annotated[list[Look], Look * LOOKS]
    scene: Scene
    sums: Annotated[list[int], c_int32 * POINTS]
    chain_sums: Annotated[list[int], c_int32 * POINTS]


def set_tables(critic: Critic, weights: Weights) -> None:
    critic.is_trained = bool(load_tables(critic.tables, weights, CRITIC_TABLES).any())


@kernel
def forecast(critic: Critic, analysis: Analysis, board: Board) -> float:
    """Return the mover's likely lead in the end, and leave the holds in the scene. The stones have been analysed."""
    scene = critic.scene
    set_scene(scene, board)
    for point in range(FIRST_POINT, board.end):
        critic.sums[point] = 0
    take_first_look(critic.looks[0], scene, analysis, board)
    _add_look(critic, critic.looks[0], board)
    for later in range(LOOKS - 1):
        draw_maps(scene, board)
        take_later_look(critic.looks[1 + later], later, scene, analysis.chains, board)
        _add_look(critic, critic.looks[1 + later], board)
    lead = 0
    for point in range(FIRST_POINT, board.end):
        lead += scene.own.hold[point] - scene.enemy.hold[point]
    return lead / SURE


@kernel
def _add_look(critic: Critic, look: Look, board: Board) -> None:
    scene = critic.scene
    for number in range(scene.chain_count):
        chain, total = scene.chains[number], 0
        for place in range(CHAIN_CELLS):
            total += critic.tables[look.chains[place][chain]]
        critic.chain_sums[chain] = total
    for point in range(FIRST_POINT, board.end):
        total = critic.sums[point] + critic.chain_sums[board.chain[point]]
        for place in range(POINT_CELLS):
            total += critic.tables[look.points[place][point]]
        critic.sums[point] = total
        hold, on_board = int(_HOLD[min(max(total + _LONGEST_ODDS, 0), 2 * _LONGEST_ODDS)]), scene.on_board[point]
        scene.own.hold[point], scene.enemy.hold[point] = hold * on_board, (SURE - hold) * on_board
