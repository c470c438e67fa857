"""Checking the game records that matches keep."""

from sgfmill import sgf

from tests.support.naive_go import NaiveGo


def replay(path, ko_rule):
    """Play an SGF file through by the naive rules, and return the record and the final position."""
    game = sgf.Sgf_game.from_bytes(path.read_bytes())
    naive = NaiveGo(game.get_size(), ko_rule)
    for node in game.get_main_sequence()[1:]:
        colour, move = node.get_move()
        assert colour == " bw"[naive.to_move]
        naive.play(move and (naive.size - move[0], move[1] + 1))
    return game, naive
