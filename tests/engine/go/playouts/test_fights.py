"""The playouts' rules for life and death, on fights whose answers GNU Go confirms."""

import subprocess

import pytest

from engine.genes import Weights
from engine.go.genes import GO_GENES
from engine.go.rules.board import BLACK, EMPTY, board_points, point_at
from engine.go.rules.vertex import format_vertex
from tests.support.go import CHAMPION, UNRULED, rows
from tests.support.go_fights import FIGHTS, share_judged_right

RULES = {
    "living eye spaces": "fight_eyes",
    "dead eye spaces": "fight_eyes",
    "races won by a move": "fight_races",
    "races that end in seki": "fight_races",
    "sekis between big eyes": "fight_races",
    "sekis between walls": "fight_sekis",
}


@pytest.mark.parametrize("kind", FIGHTS)
def test_gnu_go_agrees_on_which_chains_live(kind, gnugo):
    commands, expected = ["boardsize 13"], []
    for fight in FIGHTS[kind]:
        board = rows(fight.text)
        commands.append("clear_board")
        for point in board_points(13):
            if board.stone[point] != EMPTY:
                commands.append(f"play {'b' if board.stone[point] == BLACK else 'w'} {format_vertex(point, 13)}")
        commands += [f"1 dragon_status {format_vertex(point_at(*at), 13)}" for at in fight.lives]
        expected += ["=1 alive" if lives else "=1 dead" for lives in fight.lives.values()]
    done = subprocess.run([gnugo, "--mode", "gtp"], input="\n".join([*commands, ""]), capture_output=True, text=True)
    assert [line.strip() for line in done.stdout.splitlines() if line.startswith(("=1", "?"))] == expected


@pytest.mark.parametrize("kind", FIGHTS)
def test_a_rule_cures_most_of_the_playouts_mistakes_in_its_fights(kind):
    ruled, playouts = Weights.of(GO_GENES, {**UNRULED, RULES[kind]: 1}), 400 // len(FIGHTS[kind])
    without, alone, together = (1 - share_judged_right(FIGHTS[kind], w, playouts) for w in (UNRULED, ruled, CHAMPION))
    assert max(alone, together) < min(without / 3, 0.1)
