"""The bot carries on no long ladder that fails, unless the move has another use."""

import pytest

from engine.go.player.chases import vain_chases
from engine.go.player.player import GoPlayer
from engine.go.rules.board import point_at
from engine.go.search.searcher import SearchRequest
from tests.support.go import champion_weights, diagram

ATARI = point_at(14, 8)
LADDER = """
    .....X.
    ....XOO
    ...XOOX
    ..XOOX.
    ...XX..
"""
RESCUE = """
    .....X......
    ....XOO.XX..
    ...XOOXXOOO.
    ..XOOXOXXXXO
    ...XXXOOOOOO
"""
DOUBLE_ATARI = """
    .....X.....
    ....XOO.X..
    ...XOOXOXXX
    ..XOOXXOOOO
    ...XX..XXXX
"""
CAPTURE = """
    .....X.....
    ....XOO.X..
    ...XOOXOX..
    ..XOOXXX...
    ...XX......
"""


def position(fight, breaker="O"):
    """The fight begins on row 13, and its ladder runs towards the breaker at the top right."""
    rows = [""] * 4 + ["." * 14 + breaker] + [""] * 7 + fight.split() + [""] * 2
    return diagram("\n".join(row.ljust(19, ".") for row in rows), "X", False)


@pytest.mark.parametrize(("breaker", "works"), [("O", False), (".", True)], ids=["broken", "working"])
def test_it_carries_on_a_long_ladder_only_if_that_works(breaker, works):
    request = SearchRequest(position(LADDER, breaker), 7.5, last=point_at(14, 7))
    assert GoPlayer(champion_weights(), 19, thorough=False).move(request, 1000) == ATARI
    player = GoPlayer(champion_weights(), 19)
    played = player.move(request, 1000)
    assert (played == ATARI) == works
    assert ("it leaves out 14 8" in player.explain(request.board, played)) != works


@pytest.mark.parametrize("fight", [RESCUE, DOUBLE_ATARI, CAPTURE], ids=["rescue", "double atari", "capture"])
def test_a_chase_with_another_use_is_left_to_the_search(fight):
    assert ATARI not in vain_chases(position(fight))


def test_a_broken_ladder_costs_no_second_search(monkeypatch):
    player, asked = GoPlayer(champion_weights(), 19), []
    search = player.search
    monkeypatch.setattr(player, "search", lambda request, count: asked.append(request) or search(request, count))
    player.move(SearchRequest(position(LADDER), 7.5, last=point_at(14, 7)), 1000)
    assert [list(request.banned) for request in asked] == [[ATARI]]
